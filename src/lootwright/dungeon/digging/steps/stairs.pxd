cimport cython
from lootwright.dungeon.grid.graph cimport Tree
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Room
from lootwright.sampling.stream cimport Stream

cdef unsigned char _FLOOR

@cython.locals(arrival=int, landing=int, floor=int, tree=Tree, top=int, attempt=int, room=Room)
cpdef dig_stairs(Layout dungeon, request, Stream stream)
@cython.locals(area=int, found=int, count=int, y=int, first=int, index=int)
cpdef int find_spot(Layout dungeon, Room room, int taken, bint in_the_open, Stream stream) except -2
cdef bint _is_open(Layout dungeon, int index) noexcept
