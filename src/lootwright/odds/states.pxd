cimport cython
from lootwright.odds.circuit cimport Node, mix
