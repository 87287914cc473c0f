cimport cython
from lootwright.formulas cimport dates

cdef object _LARGEST, _SMALLEST

cpdef number(value)
cpdef plain(value)
cpdef bint truth(value) except -1
cpdef floor(value)
cdef bint _is_in(value, values) except -1
cdef bint _are_equal(left, right) except -1
cdef _days(value)
cdef _tidy(value)
@cython.locals(low=double, high=double, middle=double, rate=double, waiting=double, rolls=double, step=double)
cdef double _solve_prd(double rate) except -1
