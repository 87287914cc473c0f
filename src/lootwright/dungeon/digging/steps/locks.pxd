cimport cython
from lootwright.dungeon.grid.graph cimport Tree
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Hallway, Room
from lootwright.sampling.stream cimport Stream

cdef dict _RANKS

@cython.locals(start=Room, goal=Room, room=Room, tree=Tree, locked=bytearray, zones=list, zone_of=int[::1],
               position=int, number=int, planned=int, hiding_places=list)
cpdef place_locks(Layout dungeon, request, Stream stream)
@cython.locals(ends_behind=int[::1], position=int, number=int, on_the_way=list, locked=bytearray,
               ends=cython.longlong, wanted=int, missing=int, placed=int, vaults=list, others=list, rooms=list)
cdef bytearray _choose(Layout dungeon, Tree tree, int goal, int count, Stream stream)
