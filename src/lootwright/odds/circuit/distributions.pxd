cimport cython
from lootwright.odds.circuit.nodes cimport Leaf, Link, Mix, Node, Repeat

@cython.final
cdef class Distributions:
    cdef object _read, _add, _budget
    cdef dict _known

    cpdef dict value(self, Node node)
    @cython.locals(group=list)
    cpdef work_out(self, groups, dict telling)
    @cython.locals(terms=list, total=dict, shares=dict, steps=Py_ssize_t, first=Node, second=Node, term=tuple)
    cdef dict _evaluate(self, Node node, dict telling)
    cdef dict _repeat(self, dict body, counts)

@cython.locals(order=list)
cdef _horner(body, counts, times)
cdef _add_to(dict total, chance, dict shares)
@cython.locals(row=list)
cdef _to_array(dict shares, stride)
cdef dict _from_array(row, stride)
