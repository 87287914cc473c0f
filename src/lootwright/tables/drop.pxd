cimport cython

cpdef copy_data(value)

@cython.final
@cython.freelist(64)
cdef class Drop:
    cdef public object item, quantity, entry
    cdef public frozenset tags
    cdef public tuple path
    cdef object _data, _limits
    cdef dict _parts
    cdef Py_ssize_t _serial

    @cython.locals(twin=Drop)
    cpdef Drop copy(self)
