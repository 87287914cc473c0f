cimport cython
from lootwright.odds.circuit.nodes cimport Leaf, Link, Mix, Node, Repeat

@cython.final
cdef class Distributions:
    cdef object _read, _add, _budget, _most
    cdef bint _is_plain
    cdef dict _known

    cpdef dict value(self, Node node)
    @cython.locals(group=list)
    cpdef work_out(self, groups, dict telling)
    @cython.locals(terms=list, total=dict, shares=dict, steps=Py_ssize_t, first=Node, second=Node, term=tuple)
    cdef dict _evaluate(self, Node node, dict telling)
    cdef dict _repeat(self, dict body, counts)
    @cython.locals(cells='double[:, ::1]', factor='double[::1]', size=Py_ssize_t, now=Py_ssize_t, _time=Py_ssize_t,
                   chance=double)
    cdef dict _repeat_in_arrays(self, double[::1] body, double first, list steps, stride)

@cython.locals(order=list, at=Py_ssize_t)
cdef list _horner_steps(counts)
@cython.locals(length=Py_ssize_t, place=Py_ssize_t, shift=Py_ssize_t, share=double)
cdef Py_ssize_t _multiply(double[::1] first, Py_ssize_t size, double[::1] second, double[::1] product)
cdef _add_to(dict total, chance, dict shares)
@cython.locals(row=list)
cdef _to_array(dict shares, stride)
@cython.locals(place=Py_ssize_t)
cdef dict _from_array(double[::1] row, stride)

@cython.final
cdef class KeyDistributions:
    cdef Node _root
    cdef list _groups
    cdef bint _has_loops
    cdef dict _places
    cdef object _above
