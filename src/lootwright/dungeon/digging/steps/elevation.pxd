cimport cython
from lootwright.dungeon.grid.graph cimport Tree
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Room
from lootwright.sampling.stream cimport Stream

cdef int _HIGHEST, _ONE_IN

@cython.locals(tree=Tree, position=int, room=Room, parent=Room, rise=int)
cpdef raise_rooms(Layout dungeon, request, Stream stream)
