cimport cython
from lootwright.dealing.plan cimport Plan, Rule
