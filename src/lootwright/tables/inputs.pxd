cdef _kind(defaults, name)
