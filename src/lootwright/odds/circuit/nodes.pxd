cimport cython

cdef class Node:
    cdef public object mass
    cdef readonly Py_ssize_t rank

@cython.final
cdef class Leaf(Node):
    cdef readonly object key, mean
    cdef readonly dict amounts

@cython.final
cdef class Mix(Node):
    cdef readonly list terms
    cdef public object rest

    @cython.locals(first=Node, second=Node, terms=list)
    cpdef weigh(self)

@cython.final
cdef class Repeat(Node):
    cdef readonly Node body
    cdef readonly object counts

@cython.final
cdef class Link(Node):
    cdef public Node body
    cdef readonly object label

cpdef Node mix(list terms)
cpdef bint is_blank(Node node) except -1
