cimport cython
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Room
from lootwright.dungeon.planning.plots cimport Plot, wish
from lootwright.dungeon.grid.shapes cimport bell, between, rectangle
from lootwright.sampling.stream cimport Stream

cdef unsigned char _ROCK, _FLOOR
cdef int _FEWEST_CELLS, _STRAIGHT_ON
cdef bytes _CHOICES

@cython.final
@cython.no_gc
cdef class _Stretch:
    cdef int id, size, node, column, row, left, right, top, bottom

@cython.final
cdef class _Carver:
    cdef Layout dungeon
    cdef Stream stream
    cdef int floor, columns, rows, span, begun
    cdef unsigned char[::1] free, came_by

    @cython.locals(row=int, node=int, room=Room)
    cdef survey(self)
    @cython.locals(x=int, y=int)
    cdef keep_clear(self, Room room, int margin)
    @cython.locals(stretches=list, growing=list, _=int, node=int, stretch=_Stretch, width=int, height=int, room=Room)
    cdef carve(self, int count)
    @cython.locals(ways=int, stretch=_Stretch, index=int)
    cdef _Stretch begin(self, int node)
    @cython.locals(dungeon=Layout, node=int, column=int, row=int, index=int, _=int, ways=int, way=int, draw=int,
                   sign=int, across=int, down=int, step=int)
    cdef bint grow(self, _Stretch stretch, int moves) except -1
    @cython.locals(ways=int)
    cdef inline int ways_from(self, int node) noexcept
    cdef inline int index_of(self, int column, int row) noexcept

@cython.locals(plot=Plot)
cpdef dig_rooms(Layout dungeon, request, Stream stream)
@cython.locals(carver=_Carver)
cpdef dig_corridors(Layout dungeon, request, Stream stream)
@cython.locals(staying=double, width=int, grid=cython.uchar[::1], kept=bytearray, ends=list, floor=int, y=int, index=int,
               room=Room, step=int)
cpdef prune(Layout dungeon, request, Stream stream)
@cython.locals(side=int, first=int, last=int)
cdef tuple _odd_span(int start, int length, request, Stream stream)
@cython.locals(east=int, west=int, south=int, north=int, is_end=int)
cdef int _only_way(Layout dungeon, int index) noexcept
