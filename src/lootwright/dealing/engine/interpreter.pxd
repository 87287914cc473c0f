cimport cython
from libc.stdint cimport int64_t, uint64_t
from lootwright.dealing.engine.liveness cimport Liveness
from lootwright.dealing.state.dealer_state cimport DealerState, TableState
from lootwright.dealing.engine.cards cimport Seat, open_card
from lootwright.dealing.program.guards cimport Guard, Taken, admit_entry, open_distinct, through
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.dealing.program.placed_formula cimport PlacedFormula
from lootwright.dealing.engine.picker cimport Picker
from lootwright.dealing.engine.race cimport Race
from lootwright.dealing.program.weights cimport Weights
from lootwright.sampling.stream cimport Stream
from lootwright.tables.drop cimport Drop

cdef Py_ssize_t _NO_CAP, _SHALLOW, _LEVELS, _DEEPEST, _MOST_DROPS, _MOST_STEPS, _MOST_PICKS
cdef uint64_t _MOST_NUMBERS
cdef bint IN_PYTHON
cdef object _ONE
cdef Taken _NOTHING_TAKEN

@cython.final
cdef class Roll:
    cdef object _dealer, _assigned, _forecast
    cdef Taken _taken
    cdef DealerState _state
    cdef Stream _stream
    cdef uint64_t _first_number
    cdef Py_ssize_t _steps, _drops, _depth, _cards
    cdef bint _explaining, _is_watched, _is_terse

    cdef inline int _start(self, dealer, DealerState state, Stream stream, bint explaining) except -1
    @cython.locals(out=list, mark=tuple)
    cpdef list rehearse(self, forecast, CompiledTable table, CompiledEntry entry, dict inputs, dict scope, Guard guard)
    cdef bint _are_apart(self, CompiledTable table, Py_ssize_t cap) except -1
    @cython.locals(is_item=bint)
    cdef _rolled(self, CompiledEntry entry, PlacedFormula quantity, dict scope)
    @cython.locals(weights=Weights, _=int64_t)
    cdef list _run(self, dealer, DealerState state, Stream stream, CompiledTable table, dict inputs, Guard guard, bint explaining, list out)
    cdef inline int _nested(self, CompiledTable table, dict inputs, Guard guard, list out, Py_ssize_t cap) except -1
    @cython.locals(table_state=TableState, start=Py_ssize_t, drop=Drop)
    cdef int _table(self, CompiledTable table, dict inputs, Guard guard, list out, Py_ssize_t cap) except -1
    @cython.locals(weights=Weights, picker=Picker, race=Race, outer=Stream, entry=CompiledEntry, scope=dict, budget=int64_t, rate=double,
                   number=Py_ssize_t, index=Py_ssize_t, succeeds=bint, opens_distinct=bint)
    cdef int _entries(self, CompiledTable table, TableState table_state, dict inputs, Guard guard, list out, Py_ssize_t cap) except -1
    cdef int64_t _picks(self, CompiledTable table, dict scope) except -1
    @cython.locals(start=Py_ssize_t)
    cdef inline int _hit(self, CompiledEntry entry, Picker picker, Race race, dict inputs, dict scope, Guard guard, list out, Py_ssize_t cap,
                  Py_ssize_t number, double rate) except -1
    @cython.locals(drop=Drop)
    cdef inline int _give(self, CompiledEntry entry, dict inputs, dict scope, Guard guard, list out, Py_ssize_t cap) except -1
    @cython.locals(start=Py_ssize_t, times=Py_ssize_t, index=Py_ssize_t, _=Py_ssize_t)
    cdef int _roll_child(self, CompiledEntry entry, CompiledTable child, quantity, dict inputs, dict scope, Guard guard, list out,
                         Py_ssize_t cap) except -1
    @cython.locals(drop=Drop)
    cdef inline Drop _new_drop(self, CompiledEntry entry, quantity)
    @cython.locals(placed=PlacedFormula, values=dict)
    cdef dict _values(self, CompiledEntry entry, dict scope)
    @cython.locals(drop=Drop, index=Py_ssize_t)
    cdef int _pass_down(self, CompiledEntry entry, list out, Py_ssize_t start, dict scope) except -1
    @cython.locals(start=Py_ssize_t, below=CompiledEntry)
    cdef int _follow(self, CompiledEntry entry, dict inputs, dict scope, list out, Py_ssize_t cap) except -1
    @cython.locals(drop=Drop, card=CompiledEntry, child=CompiledTable, parts=list, given=dict, seat=Seat, search=Liveness, filled=dict)
    cdef int _card(self, CompiledTable table, dict inputs, dict scope, Guard guard, list out) except -1
    @cython.locals(variables=dict, placed=PlacedFormula)
    cdef int _set(self, piece, tuple sets, dict scope) except -1
    cdef inline _quantity(self, CompiledEntry entry, dict scope)
    cdef int _switch(self, Stream stream) except -1
    cdef int _read(self, CompiledTable card, str slot, list parts, dict scope, Seat seat) except -1
    @cython.locals(values=dict, read=dict, part=Drop)
    cdef int _finish(self, Drop drop, CompiledEntry entry, dict scope) except -1
    cdef bint _take(self, outcome) except -1
    cdef inline int _step(self, CompiledTable table) except -1

cdef _past_limit(CompiledTable table, uint64_t limit, str things)
