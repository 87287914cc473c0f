cimport cython
from lootwright.odds.circuit.nodes cimport Node, mix
