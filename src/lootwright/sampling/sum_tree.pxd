cimport cython
from libc.stdint cimport uint64_t
from lootwright.sampling.sampler cimport Sampler

cdef class SumTree(Sampler):
    cdef double[::1] _nodes
    cdef long long[::1] _starts
    cdef Py_ssize_t _levels

    @cython.locals(count=Py_ssize_t, level=Py_ssize_t, index=Py_ssize_t, end=Py_ssize_t)
    cdef int _build(self) except -1
    @cython.locals(level=Py_ssize_t)
    cdef int _set(self, Py_ssize_t index, double weight) except -1
    cdef inline double _child(self, Py_ssize_t level, Py_ssize_t index) noexcept
    @cython.locals(first=Py_ssize_t, total=double)
    cdef inline double _add_up(self, Py_ssize_t level, Py_ssize_t index) noexcept
    @cython.locals(target=double, level=Py_ssize_t, index=Py_ssize_t, first=Py_ssize_t, child=Py_ssize_t,
                   running=double, passed=double, beyond=bint)
    cdef Py_ssize_t _locate(self, uint64_t bits) noexcept
