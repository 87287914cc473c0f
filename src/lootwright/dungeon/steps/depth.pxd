cimport cython
from lootwright.dungeon.graph cimport Tree
from lootwright.dungeon.layout cimport Layout
from lootwright.dungeon.model cimport Room
from lootwright.sampling.stream cimport Stream

@cython.locals(tree=Tree, start=int, goal=int, position=int, number=int, room=Room, occupied=set)
cpdef measure_depth(Layout dungeon, request, Stream stream)
@cython.locals(can_shut=bytearray, best=Room, room=Room, position=int, is_deeper=bint, is_better=bint)
cdef int _goal(Layout dungeon, Tree tree, bint behind_a_lock) except -1
