cdef _value_of(drop, str key)
