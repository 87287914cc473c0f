cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.engine.liveness cimport Liveness
from lootwright.dealing.state.dealer_state cimport DealerState, TableState
from lootwright.dealing.program.guards cimport Guard, Taken
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.dealing.program.weights cimport Weights
from lootwright.sampling.sampler cimport Sampler
from lootwright.sampling.stream cimport Stream
from lootwright.sampling.sum_tree cimport SumTree

cdef bint IN_PYTHON

@cython.final
cdef class _Notes:
    cdef set used
    cdef dict wasted, cooled
    cdef SumTree thinned

@cython.final
cdef class Picker:
    cdef DealerState state
    cdef TableState table_state
    cdef Weights weights
    cdef dict inputs, scope
    cdef Guard guard
    cdef list _misses
    cdef tuple _counted
    cdef _Notes _notes

    cdef int _start(self, DealerState state, TableState table_state, Weights weights, dict inputs, dict scope, Guard guard) except -1
    cdef inline int64_t left(self, CompiledEntry entry) except? -1
    cdef inline int64_t misses(self, CompiledEntry entry) except? -1
    @cython.locals(left=int64_t)
    cdef double rate(self, CompiledEntry entry) except -2
    cdef CompiledEntry _chosen(self, int64_t budget, Taken taken, chooser)
    @cython.locals(entry=CompiledEntry, weights=Weights)
    cdef _listed(self, int64_t budget, Taken taken, chooser)
    cdef _Notes _noted(self)
    cdef int count_misses(self) except -1
    @cython.locals(waits=dict)
    cdef int count_waits(self) except -1
    cdef dict scope_of(self, CompiledEntry entry)
    @cython.locals(live=bint, search=Liveness, follows_inputs=bint)
    cdef bint can_give(self, CompiledEntry entry, Taken taken) except -1
    cdef inline bint is_used(self, CompiledEntry entry) except -1
    cdef int note_hit(self, CompiledEntry entry, bint is_picked) except -1
    @cython.locals(entry=CompiledEntry, pool=SumTree, thinned=SumTree, steady=Sampler, retries=Py_ssize_t, index=Py_ssize_t,
                   steady_total=double, pooled=double, loose=double, target=double, refused=dict)
    cdef CompiledEntry pick(self, int64_t budget, Taken taken, Stream stream)
    @cython.locals(entry=CompiledEntry, total=double, weight=double)
    cdef double _loose_total(self, int64_t budget, dict refused) except -1
    @cython.locals(entry=CompiledEntry, total=double, weight=double)
    cdef CompiledEntry _loose_at(self, double target, int64_t budget, dict refused)
    cdef double _loose_weight(self, CompiledEntry entry, int64_t budget, dict refused) except -1
    @cython.locals(entry=CompiledEntry, index=Py_ssize_t)
    cdef int _restore(self, dict refused) except -1

cdef double _shrunk(double weight) noexcept
cdef double _share(Sampler sampler) noexcept
