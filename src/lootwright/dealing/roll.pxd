cimport cython
from libc.stdint cimport int64_t, uint64_t
from lootwright.dealing.liveness cimport Liveness
from lootwright.dealing.memory cimport Memory, Record
from lootwright.dealing.plan cimport Plan, Rule
from lootwright.dealing.term cimport Term
from lootwright.dealing.turn cimport Turn
from lootwright.dealing.weighing cimport Weighing
from lootwright.sampling.stream cimport Stream
from lootwright.tables.drop cimport Drop

cdef Py_ssize_t _NO_CAP, _SHALLOW, _DEEPEST, _MOST_DROPS, _MOST_STEPS, _MOST_PICKS
cdef uint64_t _MOST_NUMBERS
cdef object _NOTHING_TAKEN, _ONE

@cython.final
cdef class Roll:
    cdef object _dealer, _taken
    cdef Memory _memory
    cdef Stream _stream
    cdef uint64_t _first_number
    cdef Py_ssize_t _steps, _drops, _depth, _cards
    cdef bint _explaining, _is_watched

    @cython.locals(out=list)
    cdef list _run(self, dealer, Memory memory, Stream stream, Plan plan, dict inputs, guard, bint explaining)
    cdef inline int _nested(self, Plan plan, dict inputs, guard, list out, Py_ssize_t cap) except -1
    @cython.locals(record=Record, start=Py_ssize_t, drop=Drop)
    cdef int _table(self, Plan plan, dict inputs, guard, list out, Py_ssize_t cap) except -1
    @cython.locals(weighing=Weighing, turn=Turn, rule=Rule, scope=dict, budget=int64_t, rate=double,
                   number=Py_ssize_t, index=Py_ssize_t, succeeds=bint)
    cdef int _entries(self, Plan plan, Record record, dict inputs, guard, list out, Py_ssize_t cap) except -1
    cdef int64_t _picks(self, Plan plan, dict scope) except -1
    @cython.locals(start=Py_ssize_t)
    cdef inline int _hit(self, Rule rule, Turn turn, dict inputs, dict scope, guard, list out, Py_ssize_t cap,
                  Py_ssize_t number, double rate) except -1
    @cython.locals(drop=Drop)
    cdef inline int _give(self, Rule rule, dict inputs, dict scope, guard, list out, Py_ssize_t cap) except -1
    @cython.locals(start=Py_ssize_t, times=Py_ssize_t, index=Py_ssize_t, _=Py_ssize_t)
    cdef int _roll_child(self, Rule rule, Plan child, quantity, dict inputs, dict scope, guard, list out,
                         Py_ssize_t cap) except -1
    @cython.locals(drop=Drop)
    cdef inline Drop _new_drop(self, Rule rule, quantity)
    @cython.locals(term=Term, values=dict)
    cdef dict _values(self, Rule rule, dict scope)
    @cython.locals(drop=Drop, index=Py_ssize_t)
    cdef int _pass_down(self, Rule rule, list out, Py_ssize_t start, dict scope) except -1
    @cython.locals(start=Py_ssize_t)
    cdef int _follow(self, Rule rule, dict inputs, dict scope, list out, Py_ssize_t cap) except -1
    @cython.locals(drop=Drop, child=Plan, parts=list)
    cdef int _card(self, Plan plan, dict inputs, guard, list out) except -1
    cdef bint _take(self, outcome) except -1
    cdef inline int _step(self, Plan plan) except -1

cdef _past_limit(Plan plan, uint64_t limit, str things)
