cimport cython

cdef bint IN_PYTHON
cdef frozenset _WITH_AXES

@cython.final
cdef class Room:
    cdef readonly int id, floor, x, y, width, height
    cdef public int size, elevation, depth
    cdef readonly str shape
    cdef bint _has_axes
    cdef public bint sealed
    cdef public str role, name, text
    cdef public list links, contents
    cdef _place(self, int id, int floor, int x, int y, int width, int height, str shape)

cdef class Link:
    cdef readonly int first, second
    cdef public bint _shut
    cpdef int other(self, int room) noexcept

@cython.final
cdef class Hallway(Link):
    cdef readonly list _path
    cdef public str text
    cdef int _width, _height
    cdef _lay(self, int first, int second, list path, int width, int height)

@cython.final
cdef class Stairs(Link):
    cdef readonly object top, bottom

@cython.final
cdef class Plan:
    cdef public int start, goal
    cdef public dict keys, doors, markers
    cdef public set kept
    cdef public list hidden

cpdef cell_of(Py_ssize_t index, Py_ssize_t width, Py_ssize_t height)
