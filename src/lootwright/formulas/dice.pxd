from lootwright.sampling.stream cimport Stream
from lootwright.formulas cimport arithmetic
from lootwright.formulas.nodes cimport Node

cdef class Dice:
    cdef readonly object formula
    cdef readonly Stream stream
    cdef Node _root
    cdef dict _inputs
