cimport cython
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Hallway, Link

@cython.final
cdef class Groups:
    cdef int[::1] _leaders
    @cython.locals(found=int, following=int)
    cpdef int leader(self, int member) noexcept
    cpdef bint join(self, int member, int to) noexcept

@cython.final
cdef class Tree:
    cdef int[::1] order, parents, depths
    cdef int reached, _hidden
    cdef readonly list entrances
    cdef Groups _cycles

    @cython.locals(block=int[::1], count=int, position=int, room=int, other=int, link=Link, spare=list)
    cdef _grow(self, Layout layout, int root)
    @cython.locals(room=int)
    cdef require_all(self)
    cdef bint can_lock(self, int room) noexcept
    @cython.locals(count=int)
    cdef int bridges_between(self, int first, int second, int most) noexcept
    cdef void close_cycle(self, int first, int second) noexcept
