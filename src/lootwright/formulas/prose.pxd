cpdef str spelled(value)
cdef str _within_limit(str text)
cdef str _but_last(str text)
