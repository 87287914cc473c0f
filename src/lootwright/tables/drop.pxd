cimport cython

cpdef copy_data(value)

@cython.final
@cython.freelist(64)
cdef class Drop:
    cdef public object item, quantity, entry
    cdef public frozenset tags
    cdef public tuple path
    cdef object _data
    cdef dict _parts
    cdef public tuple _limits
    cdef public Py_ssize_t _serial

    @cython.locals(twin=Drop)
    cpdef Drop copy(self)
