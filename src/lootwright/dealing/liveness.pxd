cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.memory cimport Memory, Record
from lootwright.dealing.plan cimport Plan, Rule
from lootwright.dealing.weighing cimport Weighing

cdef Py_ssize_t _SHALLOW, _DEEPEST

@cython.final
cdef class Liveness:
    cdef Memory _memory
    cdef set _tried
    cdef Py_ssize_t _depth
    cdef readonly dict refusals
    cdef readonly tuple blocked

    cpdef bint entry(self, Rule rule, dict inputs, dict scope, guard, taken, tuple spent) except -1
    @cython.locals(record=Record)
    cpdef bint table(self, Plan plan, dict inputs, guard, taken, tuple spent) except -1
    @cython.locals(live=bint)
    cdef bint _inside(self, Plan plan, Record record, dict inputs, guard, taken, tuple spent) except -1
    @cython.locals(weighing=Weighing, rule=Rule, start=Py_ssize_t, step=Py_ssize_t, place=Py_ssize_t,
                   left=int64_t, misses=int64_t)
    cdef bint _any_entry(self, Plan plan, Record record, dict inputs, guard, taken, tuple spent) except -1
    cdef bint _then(self, outcome, guard, tuple spent) except -1
    cdef bint _first_time(self, Plan plan, key) except -1
    cdef bint _noted(self, outcome) except -1
    cpdef bint slots(self, seat, taken, tuple spent) except -1

cdef int64_t _left(Rule rule, Record record, tuple spent) except? -1
