cimport cython
from lootwright.formulas cimport arithmetic
from lootwright.formulas.nodes cimport Node
from lootwright.sampling.stream cimport Stream

@cython.final
cdef class PlacedFormula:
    cdef readonly object formula, origin
    cdef readonly Node _root
    cdef readonly object _read
    cdef public bint reads_only_inputs
    cdef readonly bint reads_only_variables
    cdef readonly tuple variables
    cpdef value(self, dict scope, Stream stream)
