cimport cython
from lootwright.sampling.stream cimport Stream

ctypedef long long wide

cdef int _MARGIN, _SMALLEST_PLOT

@cython.final
@cython.no_gc
cdef class Plot:
    cdef readonly int x, y, width, height, room_width, room_height
    cdef bint rigid, required
    cdef readonly object shape

@cython.locals(plot=Plot)
cpdef Plot wish(shape, int width, int height, bint required)
@cython.locals(plot=Plot, is_short=bint)
cpdef share_floor(list plots, int width, int height, Stream stream)
@cython.locals(plot=Plot)
cpdef list reserve(list plots, int width, int height, Stream stream, bint at_the_end)
cpdef int _largest_first(Plot plot)

@cython.locals(wishes=wide[::1], widest=int, tallest=int, number=int, plot=Plot, full_width=wide,
               full_height=wide, used_width=wide, used_height=wide, enough=wide, in_one_row=bint, x=int, y=int)
cpdef divide(list plots, int width, int height, Stream stream)
@cython.locals(plot=Plot)
cpdef line_up(list plots, int width, int height, int columns, int rows, int side)
@cython.locals(count=wide, plot=Plot, upright=bint, length=wide, breadth=wide, strips=wide, share=wide,
               before=wide, abreast=wide, middle=int, cut=wide, lowest=wide, highest=wide)
cdef _cut(list plots, wide[::1] wishes, int first, int stop, int x, int y, int width, int height, Stream stream)
cdef int _least_length(int count, int abreast) noexcept
@cython.locals(longest=int, number=int, plot=Plot)
cdef int _wanted_length(list plots, int first, int stop, bint upright) except -1
