cimport cython
from lootwright.dealing.plan cimport Plan, Rule

@cython.final
cdef class Book:
    cdef readonly object deck, names
    cdef readonly dict plans, defaults
    cdef readonly list items
    cdef public object odds
    cdef dict _serials, _known_inputs, _known_filters
    cdef tuple _recent_inputs
    cdef object _lock

    cpdef Plan plan(self, name)
    @cython.locals(recent=tuple)
    cpdef dict inputs(self, dict given)

cdef bint _are_identical(dict given, dict known) except -1
cpdef Book book_of(deck)
