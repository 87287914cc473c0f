cdef dict _KNOWN

cpdef days(value)
cpdef bint is_date(value) except -1
