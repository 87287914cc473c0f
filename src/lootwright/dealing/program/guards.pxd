cimport cython
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry

cpdef through(guard, CompiledEntry entry)
@cython.locals(is_item=bint, seen=tuple, parts=tuple, bans=tuple, distinct=tuple, cards=tuple, marks=object)
cdef _admit(guard, taken, str name, serial, frozenset tags, tuple limits, opening)
