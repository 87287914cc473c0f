cimport cython
from libc.stdint cimport uint64_t
from lootwright.sampling.sampler cimport Sampler

cdef class SumArray(Sampler):
    cdef double[::1] _sums

    @cython.locals(index=Py_ssize_t, running=double)
    cdef int _build(self) except -1
    @cython.locals(target=double, low=Py_ssize_t, span=Py_ssize_t, half=Py_ssize_t)
    cdef Py_ssize_t _locate(self, uint64_t bits) noexcept
