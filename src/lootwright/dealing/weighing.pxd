cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.plan cimport Plan, Rule
from lootwright.sampling.alias_table cimport AliasTable
from lootwright.sampling.stream cimport Stream

@cython.final
cdef class Weighing:
    cdef readonly Plan plan
    cdef readonly dict scope, overrides
    cdef readonly Weighing base
    cdef readonly list candidates, always, chances, steady, rising
    cdef readonly AliasTable alias
    cdef readonly bint drains, is_blind
    cdef readonly int64_t cheapest
    cdef list _rates, _memos, _series, _pooled

    @staticmethod
    @cython.locals(weighing=Weighing)
    cdef Weighing of(Plan plan, dict scope, bint blind)
    @cython.locals(rule=Rule)
    cdef int _weigh(self) except -1
    @cython.locals(memo=dict)
    cdef _fixed_rate(self, Rule rule, override)
    @cython.locals(memo=dict, key=object, rate=object)
    cdef double _rate_in_state(self, Rule rule, int64_t misses, int64_t left) except -2
    @cython.locals(series=list, count=int64_t, rate=object)
    cpdef double rate(self, Rule rule, int64_t misses, int64_t left) except -2
    cdef double pool_weight(self, Rule rule, int64_t left) except -1
    cdef Rule draw(self, Stream stream)

cpdef exact_rate(Rule rule, dict scope, override, bint blind)
