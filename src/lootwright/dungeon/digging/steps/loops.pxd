cimport cython
from lootwright.dungeon.grid.graph cimport Tree
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Room
from lootwright.dungeon.planning.routes cimport Route
from lootwright.sampling.stream cimport Stream

@cython.locals(missing=int, tree=Tree, spare=int, room=int, routes=list, route=Route, fewest=int, most=int,
               allowed=int, dearest=int, opens_dead_ends=bint, first=Room, second=Room, bridges=int)
cpdef dig_loops(Layout dungeon, request, Stream stream)
