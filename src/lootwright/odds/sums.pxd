cimport cython
from lootwright.odds.circuit cimport Leaf, Link, Mix, Node, Repeat
