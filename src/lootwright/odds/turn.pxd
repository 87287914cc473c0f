cimport cython
from lootwright.dealing.plan cimport Plan, Rule
from lootwright.odds.circuit cimport Leaf, mix
