cimport cython

cpdef copy_data(value)

@cython.final
cdef class Label:
    cdef readonly object item, entry
    cdef readonly frozenset tags
    cdef readonly tuple limits
    cdef public tuple path
    cdef public str text
    cdef readonly dict parts
    cdef readonly Py_ssize_t serial
    cdef readonly tuple _recent

    @cython.locals(twin=Label)
    cdef Label copy(self)
    @cython.locals(recent=tuple, merged=Label)
    cdef Label under(self, Label outer)

@cython.final
cdef class Drop:
    cdef public object quantity
    cdef public Label _label
    cdef object _data

    cdef Label _own_label(self)
    @cython.locals(twin=Drop)
    cpdef Drop copy(self)

@cython.locals(drop=Drop)
cpdef Drop labelled(Label label, quantity, data=*)
cpdef set_text(Drop drop, str text)
