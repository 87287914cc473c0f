cimport cython
from lootwright.odds.circuit.nodes cimport Leaf

cpdef key_of(entry)
