cimport cython
from libc.stdint cimport uint64_t

cdef uint64_t _MASK_32, _MASK_64, _WARM_UP
cdef bint IN_PYTHON

cpdef str seed_text(seed)

@cython.final
cdef class Stream:
    cdef uint64_t _a, _b, _c, _counter
    cdef readonly object seed
    cdef tuple _keys
    cdef public object _chooser

    cdef int _hash(self, list parts) except -1
    @cython.locals(a=uint64_t, b=uint64_t, c=uint64_t, result=uint64_t)
    cdef inline uint64_t _next(self) noexcept
    cdef Stream _restart(self, uint64_t a, uint64_t b, uint64_t c)
    cdef inline void _set(self, uint64_t a, uint64_t b, uint64_t c) noexcept
    @cython.locals(_=Py_ssize_t)
    cdef void _skip(self, Py_ssize_t count) noexcept
    # `out` is not uint64_t, so that the compiler knows it is not the state, and keeps that in registers.
    @cython.locals(index=Py_ssize_t)
    cdef void _fill(self, unsigned long long[::1] out, Py_ssize_t start, Py_ssize_t stop) noexcept
    @cython.locals(product=uint64_t, uneven=uint64_t)
    cdef uint64_t _below(self, uint64_t bound) noexcept
    @cython.locals(total=uint64_t, _=Py_ssize_t)
    cdef uint64_t _dice(self, Py_ssize_t count, uint64_t sides) except? 0
    cdef inline bint _succeeds(self, double chance) except -1
    cpdef double random(self) noexcept
    cpdef below(self, bound)
    @cython.locals(index=Py_ssize_t, other=Py_ssize_t)
    cpdef shuffle(self, items)
