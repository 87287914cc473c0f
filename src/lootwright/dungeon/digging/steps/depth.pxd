cimport cython
from lootwright.dungeon.grid.graph cimport Tree
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Link, Room
from lootwright.sampling.stream cimport Stream

@cython.locals(tree=Tree, start=int, goal=int, position=int, number=int, room=Room, outer=Room, link=Link,
               occupied=set)
cpdef measure_depth(Layout dungeon, request, Stream stream)
@cython.locals(tree=Tree, plain=list, vaults=list, position=int, room=Room)
cpdef list starts(Layout dungeon, request, int enough)
@cython.locals(tree=Tree, start=int, goal=int)
cdef Tree _tree_from_the_start(Layout dungeon, request)
@cython.locals(number=int)
cdef int _first_open_room(Layout dungeon) except -1
@cython.locals(can_shut=bytearray, best=Room, room=Room, position=int, is_deeper=bint, is_better=bint)
cdef int _goal(Layout dungeon, Tree tree, bint behind_a_lock) except -1
