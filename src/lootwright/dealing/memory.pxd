cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.plan cimport Plan, Rule
from lootwright.dealing.weighing cimport Weighing
from lootwright.sampling.sum_tree cimport SumTree

@cython.final
cdef class Record:
    cdef readonly Plan plan
    cdef public dict hits, overrides
    cdef public list misses
    cdef public list kept
    cdef public Rule forced
    cdef public Py_ssize_t spent, witness
    cdef SumTree _pool
    cdef Weighing _pool_weighing, _own_weighing

    @cython.locals(hits=int64_t)
    cpdef int64_t left(self, Rule rule) except? -1
    @cython.locals(rule=Rule)
    cdef SumTree pool(self, Weighing weighing)
    cdef int reshelve(self, Rule rule, int64_t left) except -1
    @cython.locals(rule=Rule)
    cpdef int reshelve_all(self, indexes) except -1
    @cython.locals(before=int64_t, after=int64_t)
    cpdef int add_hits(self, Rule rule, int64_t count) except -1
    cdef Weighing overridden(self, Weighing weighing)

@cython.final
cdef class Memory:
    cdef readonly dict records
    cdef public dict orphans
    cdef public object hooks, maker
    cdef public bint is_overridden, is_simulated
    cdef Record _recent
    cdef object _lock
    cdef bint _is_held_briefly
    cdef readonly Py_ssize_t calls
    cdef tuple _journal

    @cython.locals(record=Record)
    cpdef Record record(self, Plan plan)
    cpdef Weighing weighing(self, Plan plan, Record record, dict scope, bint blind)
    cpdef int add_hits(self, Record record, Rule rule, int64_t count) except -1
    @cython.locals(index=Py_ssize_t, misses=list)
    cdef int count_misses(self, Record record, tuple hit) except -1
    cpdef int refill(self, Record record) except -1
    cpdef int change(self, owner, str field, value) except -1
    cdef tuple begin(self, bint may_call_out)
    cdef int end(self) except -1
    cdef int undo(self, tuple mark) except -1
    @cython.locals(record=Record)
    cdef int abandon(self, tuple mark) except -1
