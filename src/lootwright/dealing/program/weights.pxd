cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.sampling.alias_table cimport AliasTable
from lootwright.sampling.stream cimport Stream

cdef bint IN_PYTHON

@cython.final
cdef class Weights:
    cdef readonly CompiledTable table
    cdef readonly dict scope, overrides
    cdef readonly Weights base
    cdef readonly list candidates, always, chances, weighted, steady, rising
    cdef readonly AliasTable alias
    cdef readonly bint drains, is_blind
    cdef readonly int64_t cheapest
    cdef list _rates, _memos, _series, _pooled

    @staticmethod
    @cython.locals(weights=Weights)
    cdef Weights of(CompiledTable table, dict scope, bint blind)
    @staticmethod
    @cython.locals(weights=Weights)
    cdef Weights _by_values(CompiledTable table, dict scope, bint blind)
    @cython.locals(entry=CompiledEntry)
    cdef int _weigh(self) except -1
    @cython.locals(memo=dict)
    cdef _fixed_rate(self, CompiledEntry entry, override)
    @cython.locals(memo=dict, key=object, rate=object)
    cdef double _rate_in_state(self, CompiledEntry entry, int64_t misses, int64_t left) except -2
    @cython.locals(series=list, count=int64_t, rate=object)
    cpdef double rate(self, CompiledEntry entry, int64_t misses, int64_t left) except -2
    cdef double pool_weight(self, CompiledEntry entry, int64_t left) except -1
    @cython.locals(entry=CompiledEntry)
    cpdef list steady_rates(self)
    cdef CompiledEntry draw(self, Stream stream)

cpdef exact_rate(CompiledEntry entry, dict scope, override, bint blind)
cpdef value_key(value)
cdef _key_of(CompiledTable table, dict scope, bint blind)
