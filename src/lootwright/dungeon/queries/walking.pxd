cimport cython
from lootwright.dungeon.grid.layout cimport Layout

cdef unsigned char _ROCK

@cython.final
cdef class Walker:
    cdef Layout layout
    cdef int[::1] came_from
    cdef dict _stairs

    cpdef bar(self, int index)
    @cython.locals(width=int, height=int, x=int, y=int, found=list)
    cpdef list neighbours(self, int index)
    @cython.locals(reached=list, index=int, other=int)
    cpdef list flood(self, int origin, int until=*)

@cython.locals(found=list, index=Py_ssize_t)
cpdef list cells_with(Layout layout, unsigned char glyph)
@cython.locals(walker=Walker, first=int, index=int)
cpdef find_path(Layout layout, origin, target, keys)
