cimport cython
from lootwright.sampling.stream cimport Stream

@cython.final
@cython.no_gc
cdef class Footprint:
    cdef readonly str shape
    cdef readonly int width, height
    cdef readonly bytes mask

@cython.locals(span=int, middle=int, x=int, y=int, index=int, around=int, is_floor=int, _=int, down=double, across=double,
               cells=bytearray, grown=bytearray)
cpdef Footprint cave(int width, int height, Stream stream)

@cython.locals(left=int, right=int, top=int, bottom=int, first=int, last=int, index=int, beside=int, side=int,
               width=int, height=int, x=int, y=int, pending=list, mask=bytearray)
cdef Footprint _piece(str shape, bytearray cells, int span, int origin)
