cimport cython
from lootwright.sampling.stream cimport Stream

cdef unsigned char _FLOOR

@cython.final
@cython.no_gc
cdef class Footprint:
    cdef readonly str shape
    cdef readonly int width, height
    cdef readonly bytes mask

@cython.locals(footprint=Footprint)
cpdef Footprint rectangle(int width, int height)
@cython.locals(span=int, middle=int, x=int, y=int, is_floor=int, down=double, across=double, cells=bytearray)
cpdef Footprint cave(int width, int height, Stream stream)
@cython.locals(span=int, cells=bytearray, lobe=int, across=int, down=int, middle_x=int, middle_y=int, x=int, y=int,
               right=double, below=double, column=int, _=int)
cpdef Footprint cavern(int width, int height, bint lobed, Stream stream)
cpdef int bell(int low, int high, Stream stream) noexcept
@cython.locals(drawn=int)
cpdef int between(Stream stream, int low, int high) except? -1000000
@cython.locals(mask=bytearray, x=int, y=int)
cpdef bytearray cut_out(bytes grid, int span, int corner, int width, int height)

@cython.locals(grown=bytearray, x=int, y=int, index=int, around=int, _=int)
cdef Footprint _worn(str shape, bytearray cells, int span, int middle)
@cython.locals(left=int, right=int, top=int, bottom=int, first=int, last=int, index=int, beside=int, side=int,
               width=int, height=int, x=int, y=int, pending=list, mask=bytearray)
cdef Footprint _piece(str shape, bytearray cells, int span, int origin)
