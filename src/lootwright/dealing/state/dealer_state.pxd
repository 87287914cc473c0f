cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.dealing.program.weights cimport Weights
from lootwright.sampling.sum_tree cimport SumTree

cdef bint IN_PYTHON

@cython.final
cdef class TableState:
    cdef readonly CompiledTable table
    cdef public dict hits, waits, overrides
    cdef public list misses
    cdef public list kept
    cdef public CompiledEntry forced
    cdef public Py_ssize_t spent, witness
    cdef SumTree _pool
    cdef Weights _pool_weights, _own_weights
    cdef dict _idle
    cdef list _moved

    @cython.locals(hits=int64_t)
    cpdef int64_t left(self, CompiledEntry entry) except? -1
    cdef SumTree pool(self, Weights weights)
    @cython.locals(entry=CompiledEntry, pool=SumTree, idle=tuple)
    cdef SumTree _switch_pool(self, Weights weights)
    @cython.locals(entry=CompiledEntry)
    cdef list _shelved(self, Weights weights)
    cdef int reshelve(self, CompiledEntry entry, int64_t left) except -1
    @cython.locals(entry=CompiledEntry)
    cpdef int reshelve_all(self, indexes) except -1
    @cython.locals(before=int64_t, after=int64_t)
    cpdef int add_hits(self, CompiledEntry entry, int64_t count) except -1
    cdef Weights overridden(self, Weights weights)

@cython.final
cdef class DealerState:
    cdef readonly dict tables
    cdef public dict orphans, variables
    cdef readonly DealerState world
    cdef public object hooks, maker, recorder
    cdef public bint is_overridden, is_simulated
    cdef TableState _recent
    cdef cython.pymutex _lock
    cdef object _thread
    cdef Py_ssize_t _waiting
    cdef bint _is_locked
    cdef readonly Py_ssize_t calls
    cdef tuple _journal

    @cython.locals(table_state=TableState)
    cpdef TableState of(self, CompiledTable table)
    cpdef Weights weights(self, CompiledTable table, TableState table_state, dict scope, bint blind)
    cpdef int add_hits(self, TableState table_state, CompiledEntry entry, int64_t count) except -1
    @cython.locals(index=Py_ssize_t, misses=list)
    cdef int count_misses(self, TableState table_state, tuple hit) except -1
    cpdef dict with_variables(self, dict scope)
    cpdef int assign(self, dict variables) except -1
    cpdef int refill(self, TableState table_state) except -1
    cpdef int change(self, owner, str field, value) except -1
    cdef inline int _note(self, owner, field, value) except -1
    cdef tuple begin(self, bint may_call_out)
    cdef int end(self) except -1
    cdef int _wait(self) except -1
    cdef int undo(self, tuple mark) except -1
    @cython.locals(table_state=TableState)
    cdef int abandon(self, tuple mark) except -1
