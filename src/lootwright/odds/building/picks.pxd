cimport cython
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.odds.circuit.nodes cimport Leaf, Node, is_blank, mix

cpdef bit(place)
