cimport cython
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry

cdef bint IN_PYTHON

@cython.final
cdef class Program:
    cdef readonly object deck, names
    cdef readonly dict tables, defaults, variables, families, memo
    cdef readonly list items
    cdef readonly dict _serials, _known_inputs, _known_filters
    cdef readonly tuple _recent_inputs
    cdef object _lock

    cpdef CompiledTable table(self, name)
    @cython.locals(recent=tuple)
    cpdef dict inputs(self, dict given)

cdef bint _are_identical(dict given, dict known) except -1
cpdef Program program_of(deck)
