cimport cython
from libc.stdint cimport uint32_t, uint64_t
from lootwright.sampling.sampler cimport Sampler

cdef uint64_t _MASK_32, _MASK_64

cdef class AliasTable(Sampler):
    cdef uint64_t[::1] _cells
    cdef uint64_t _alias_bits

    @cython.locals(size=Py_ssize_t, light=Py_ssize_t, heavy=Py_ssize_t, lights=Py_ssize_t, index=Py_ssize_t,
                   is_light=bint, order=uint32_t[::1], cells=uint64_t[::1], weights=double[::1],
                   factor=double, scale=double, share=double, rest=double, giver=uint64_t, taker=uint64_t,
                   threshold=uint64_t, high_bits=uint64_t)
    cdef int _build(self) except -1
    @cython.locals(size=uint64_t, column=uint64_t, cell=uint64_t, alias=uint64_t, stays=uint64_t)
    cdef Py_ssize_t _locate(self, uint64_t bits) noexcept
    @cython.locals(index=Py_ssize_t)
    cdef void _locate_all(self, unsigned long long[::1] out, Py_ssize_t start, Py_ssize_t stop) noexcept
