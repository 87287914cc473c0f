cimport cython
from lootwright.sampling.stream cimport Stream

cdef int _DEAD_ENDS, _PATIENCE

@cython.final
cdef class _Stack:
    cdef object _array
    cdef int[::1] _items
    cdef Py_ssize_t length
    cdef push(self, int first, int second)
    cdef int pop(self) noexcept

@cython.final
cdef class Fitter:
    cdef int _width, _height, _spent, _most_ends
    cdef double[::1] _weights
    cdef int[::1] _scarce, _stock, _used, _options, _corners, _having
    cdef _Stack _undo
    cdef list _changed
    cdef readonly long long steps

    @cython.locals(present=int, kind=int, cell=int, allowed=int, way=int)
    cpdef bint fence(self) except -1
    @cython.locals(choices=_Stack, place=int, farthest=int, failures=int, retreat=Py_ssize_t, blamed=int, cell=int,
                   kind=int, kept=Py_ssize_t)
    cpdef int search(self, list order, Stream stream, long long most_steps) except -1
    @cython.locals(options=int, total=double, kind=int, point=double)
    cdef int _pick(self, int cell, Stream stream) noexcept
    cdef double _weight(self, int kind) noexcept
    @cython.locals(x=int, y=int)
    cdef int _beside(self, int cell, int way) noexcept
    @cython.locals(before=int, after=int, ends=int, kind=int, way=int, other=int)
    cdef bint _narrow(self, int cell, int allowed) except -1
    @cython.locals(spent=int, cell=int, way=int, other=int, facing=int, allowed=int)
    cdef bint _settle(self) except -1
    @cython.locals(x=int, y=int, first=int, second=int)
    cdef bint _wall(self, int cell, int way) except -1
    @cython.locals(corner=int)
    cdef int _leader(self, int x, int y) noexcept
    @cython.locals(before=int, cell=int)
    cdef _go_back(self, Py_ssize_t length)

cdef bint _is_decided(int options) noexcept
@cython.locals(kind=int)
cdef int _lowest(int options) noexcept
