cimport cython
from lootwright.dungeon.graph cimport Groups
from lootwright.dungeon.layout cimport Layout
from lootwright.dungeon.routes cimport Route, dig_route
from lootwright.sampling.stream cimport Stream

@cython.locals(joined=Groups, missing=int, route=Route)
cpdef dig_hallways(Layout dungeon, request, Stream stream)
