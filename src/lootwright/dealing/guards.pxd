cimport cython
from lootwright.dealing.plan cimport Plan, Rule

cpdef through(guard, Rule rule)
@cython.locals(is_item=bint, seen=tuple, parts=tuple, bans=tuple, distinct=tuple, cards=tuple, marks=object)
cdef _admit(guard, taken, str name, serial, frozenset tags, tuple limits, opening)
