cimport cython

cdef frozenset _WITH_AXES

@cython.final
cdef class Room:
    cdef readonly int id, floor, x, y, width, height
    cdef public int size, elevation, depth
    cdef readonly str shape
    cdef bint _has_axes
    cdef public str role
    cdef public list links, contents

cdef class Link:
    cdef readonly int first, second
    cpdef int other(self, int room) noexcept

@cython.final
cdef class Hallway(Link):
    cdef readonly list _path
    cdef int _width, _height

@cython.final
cdef class Stairs(Link):
    cdef readonly object top, bottom

cpdef cell_of(Py_ssize_t index, Py_ssize_t width, Py_ssize_t height)
