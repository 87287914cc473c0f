cimport cython
from libc.stdint cimport uint64_t
from lootwright.sampling.stream cimport Stream

@cython.locals(value=double)
cpdef double checked_weight(weight) except -1
cdef double scale_for(double heaviest) noexcept

cdef tuple _SMALL_INDEXES
cdef bint IN_PYTHON

cdef class Sampler:
    cdef readonly Stream stream
    cdef double[::1] _weights
    cdef Py_ssize_t _size
    cdef double _total, _scale
    cdef bint _stale

    @cython.locals(index=Py_ssize_t, copy=double[::1])
    cdef int _copy(self, weights, Py_ssize_t room) except -1
    @cython.locals(index=Py_ssize_t, weight=double, total=double, heaviest=double, valid=bint)
    cdef int _measure(self) except -1
    @cython.locals(index=Py_ssize_t)
    cdef _draw(self)
    cdef int _build(self) except -1
    cdef int _ready(self) except -1
    cdef int _set(self, Py_ssize_t index, double weight) except -1
    cdef Py_ssize_t _index(self, Py_ssize_t index) except -1
    cdef Py_ssize_t _locate(self, uint64_t bits) noexcept
    @cython.locals(index=Py_ssize_t)
    cdef void _locate_all(self, unsigned long long[::1] out, Py_ssize_t start, Py_ssize_t stop) noexcept
    @cython.locals(start=Py_ssize_t, stop=Py_ssize_t)
    cdef int _draw_into(self, unsigned long long[::1] out, Py_ssize_t count) except -1
