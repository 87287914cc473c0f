cimport cython
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry

cdef class Guard

cdef object _FIRST_BIT, _REFUSED
cdef tuple _UNSEEN
cdef Guard _EMPTY

@cython.final
cdef class Taken:
    cdef readonly tuple seen, parts, bans
    cdef public tuple handed
    cdef object fits
    cdef list room
    cdef dict _moves
    cdef tuple _key

    cpdef tuple key(self)
    @cython.locals(taken=Taken)
    cpdef Taken changed(self, tuple seen, tuple parts, tuple bans)
    cpdef Taken close_distinct(self, Py_ssize_t place)
    @cython.locals(taken=Taken, depth=Py_ssize_t)
    cpdef Taken within(self, Guard guard)

@cython.final
cdef class Guard:
    cdef readonly frozenset only, exclude, tags
    cdef readonly tuple limits, distinct, cards, hands
    cdef readonly Py_ssize_t open
    cdef readonly str slot
    cdef readonly object ahead
    cdef tuple _key

    cpdef tuple key(self)
    @cython.locals(twin=Guard)
    cdef Guard copy(self)

cpdef Guard or_empty(Guard guard)
@cython.locals(below=Guard)
cpdef Guard through(Guard guard, CompiledEntry entry)
@cython.locals(inside=Guard)
cpdef tuple open_distinct(Guard guard, Taken taken, CompiledTable table)
@cython.locals(inside=Guard)
cpdef Guard inside_card(Guard guard, frozenset slots)
@cython.locals(seated=Guard)
cpdef Guard in_slot(Guard guard, str slot, ahead=*, tuple hands=*)
@cython.locals(move=tuple)
cpdef admit_entry(Guard guard, Taken taken, CompiledEntry entry, opening=*)
@cython.locals(is_item=bint, seen=tuple, parts=tuple, bans=tuple, around=tuple, marks=object, place=Py_ssize_t, depth=Py_ssize_t)
cdef _admit(Guard guard, Taken taken, str name, serial, frozenset tags, tuple limits, opening)
@cython.locals(depth=Py_ssize_t)
cdef Py_ssize_t _innermost(tuple cards, str slot) except -2
@cython.locals(place=Py_ssize_t)
cdef _bits(tuple listed, frozenset tags)
