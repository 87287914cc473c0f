cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.state.dealer_state cimport DealerState, TableState
from lootwright.dealing.engine.cards cimport Seat, open_card
from lootwright.dealing.program.guards cimport Guard, Taken, admit_entry, through
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.dealing.program.weights cimport Weights

cdef Py_ssize_t _SHALLOW, _LEVELS, _DEEPEST
cdef bint IN_PYTHON

@cython.final
cdef class Liveness:
    cdef DealerState _state
    cdef set _tried
    cdef Py_ssize_t _depth
    cdef readonly tuple refusals, blocked

    cdef Liveness _start(self, DealerState state)
    cpdef bint entry(self, CompiledEntry entry, dict inputs, dict scope, Guard guard, Taken taken, tuple spent) except -1
    @cython.locals(table_state=TableState)
    cpdef bint table(self, CompiledTable table, dict inputs, Guard guard, Taken taken, tuple spent) except -1
    @cython.locals(live=bint)
    cdef bint _inside(self, CompiledTable table, TableState table_state, dict inputs, Guard guard, Taken taken, tuple spent) except -1
    @cython.locals(weights=Weights, entry=CompiledEntry, start=Py_ssize_t, step=Py_ssize_t, place=Py_ssize_t,
                   left=int64_t, misses=int64_t)
    cdef bint _any_entry(self, CompiledTable table, TableState table_state, dict inputs, Guard guard, Taken taken, tuple spent) except -1
    cdef bint _slot(self, Seat seat, Taken taken, tuple spent) except -1
    cdef bint _then(self, outcome, Guard guard, tuple spent) except -1
    cdef bint _first_time(self, CompiledTable table, key) except -1
    cdef bint _refused(self, outcome) except -1
    cpdef must_fit(self, CompiledTable card, Seat seat, Taken taken)
    @cython.locals(fitting=set, relevant=Taken, live=bint)
    cpdef bint slots(self, Seat seat, Taken taken, tuple spent) except -1

cdef int64_t _left(CompiledEntry entry, TableState table_state, tuple spent) except? -1
