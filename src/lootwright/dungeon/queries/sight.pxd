cimport cython
from lootwright.dungeon.grid.layout cimport Layout

cdef unsigned char _ROCK, _DOOR
cdef int _FARTHEST

@cython.no_gc
cdef class _Sweep:
    cdef Layout layout
    cdef int origin, radius, ahead, side, last_row, first_column, last_column
    cdef bint all_closed, has_terrain
    cdef set closed

    cdef aim(self, Layout layout, origin, radius, closed)
    @cython.locals(width=int, height=int, x=int, y=int)
    cdef void face(self, int quarter) noexcept
    @cython.locals(quarter=int)
    cdef void look_around(self) noexcept
    @cython.locals(first=int, last=int, reach=int, index=int, column=int, end=int, end_run=int, start=int,
                   start_run=int, is_open=bint, any_open=bint, shows=bint)
    cdef void sweep(self, int row, int low, int low_run, int high, int high_run) noexcept
    cdef void see(self, int index) noexcept

cdef class _Cells(_Sweep):
    cdef bytearray seen
    cdef int floor_start
    cdef void see(self, int index) noexcept

cdef class _Rooms(_Sweep):
    cdef set seen
    cdef int latest
    @cython.locals(owner=int)
    cdef void see(self, int index) noexcept

cdef class _Target(_Sweep):
    cdef int target
    cdef bint seen
    cdef void see(self, int index) noexcept

@cython.locals(cell=cython.uchar)
cdef bint _blocks(_Sweep sweep, int index) noexcept

@cython.locals(sweep=_Cells, area=int)
cpdef bytearray cells_in_view(Layout layout, origin, radius, closed)
cpdef field_of_view(Layout layout, origin, radius, closed)
@cython.locals(sweep=_Rooms)
cpdef set visible_rooms(Layout layout, origin, radius, closed)
@cython.locals(sweep=_Target, across=int, down=int, quarter=int, row=int, column=int)
cpdef bint line_of_sight(Layout layout, origin, target, radius, closed) except -1
