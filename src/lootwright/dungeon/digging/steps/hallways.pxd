cimport cython
from lootwright.dungeon.grid.graph cimport Groups
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.planning.routes cimport Route, dig_route
from lootwright.sampling.stream cimport Stream

@cython.locals(joined=Groups, missing=int, route=Route)
cpdef dig_hallways(Layout dungeon, request, Stream stream)
