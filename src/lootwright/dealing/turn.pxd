cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.liveness cimport Liveness
from lootwright.dealing.memory cimport Memory, Record
from lootwright.dealing.plan cimport Plan, Rule
from lootwright.dealing.weighing cimport Weighing
from lootwright.sampling.sampler cimport Sampler
from lootwright.sampling.stream cimport Stream
from lootwright.sampling.sum_tree cimport SumTree

@cython.final
cdef class _Notes:
    cdef set used
    cdef dict wasted
    cdef SumTree thinned

@cython.final
cdef class Turn:
    cdef Memory memory
    cdef Record record
    cdef Weighing weighing
    cdef dict inputs, scope
    cdef object guard
    cdef list _misses
    cdef tuple _counted
    cdef _Notes _notes

    cdef int _start(self, Memory memory, Record record, Weighing weighing, dict inputs, dict scope, guard) except -1
    cdef inline int64_t left(self, Rule rule) except? -1
    cdef inline int64_t misses(self, Rule rule) except? -1
    @cython.locals(left=int64_t)
    cdef double rate(self, Rule rule) except -2
    cdef _Notes _noted(self)
    cdef int count_misses(self) except -1
    cdef dict scope_of(self, Rule rule)
    @cython.locals(live=bint, follows_inputs=bint)
    cdef bint can_give(self, Rule rule, taken) except -1
    cdef inline bint is_used(self, Rule rule) except -1
    cdef int note_hit(self, Rule rule, bint is_picked) except -1
    @cython.locals(rule=Rule, pool=SumTree, thinned=SumTree, steady=Sampler, retries=Py_ssize_t, index=Py_ssize_t,
                   steady_total=double, pooled=double, loose=double, target=double, refused=dict)
    cdef Rule pick(self, int64_t budget, taken, Stream stream)
    @cython.locals(rule=Rule, total=double, weight=double)
    cdef double _loose_total(self, int64_t budget, dict refused) except -1
    @cython.locals(rule=Rule, total=double, weight=double)
    cdef Rule _loose_at(self, double target, int64_t budget, dict refused)
    cdef double _loose_weight(self, Rule rule, int64_t budget, dict refused) except -1
    @cython.locals(rule=Rule, index=Py_ssize_t)
    cdef int _restore(self, dict refused) except -1

cdef double _shrunk(double weight) noexcept
cdef double _share(Sampler sampler) noexcept
