cimport cython
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.odds.circuit.nodes cimport Leaf, Link, is_blank, mix
