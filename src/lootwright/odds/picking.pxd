cimport cython
from lootwright.dealing.plan cimport Plan, Rule
from lootwright.odds.circuit cimport Leaf, Node, is_blank, mix

cpdef bit(place)
