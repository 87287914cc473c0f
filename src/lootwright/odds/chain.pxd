cimport cython
from lootwright.odds.circuit cimport Leaf
