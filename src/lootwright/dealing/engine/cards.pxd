cimport cython
from lootwright.dealing.program.guards cimport Guard, Taken, or_empty
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry

@cython.final
cdef class Seat:
    cdef readonly CompiledTable card, table
    cdef readonly str slot
    cdef readonly dict inputs
    cdef readonly Guard guard
    cdef readonly object reach
    cdef readonly set fitting

@cython.locals(recent=tuple)
cpdef tuple open_card(CompiledTable card, dict inputs, Guard guard, Taken taken)
cdef bint _is_same(Taken one, Taken other) except -1
