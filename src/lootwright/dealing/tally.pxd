cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.program.deck cimport Program
from lootwright.dealing.dealer cimport Dealer
from lootwright.dealing.state.dealer_state cimport DealerState
from lootwright.dealing.program.table cimport CompiledTable
from lootwright.dealing.engine.interpreter cimport Roll
from lootwright.sampling.stream cimport Stream
from lootwright.tables.drop cimport Drop

cdef object _ONE

@cython.final
cdef class Count:
    cdef public int64_t trials
    cdef public double total, squares
    cdef public dict histogram
    cdef double _now
    cdef Count _next

@cython.final
cdef class _Line:
    cdef CompiledTable table
    cdef Stream stream
    cdef int64_t times

@cython.final
cdef class Tally:
    cdef readonly int64_t trials, empty, effort
    cdef readonly dict tags
    cdef readonly object measured
    cdef object _measure
    cdef Dealer _dealer
    cdef list _counts
    cdef Count _touched
    cdef bint _detailed, _goes_on

    @cython.locals(state=DealerState, line=_Line, values=dict, roll=Roll, mark=tuple,
                   _trial=int64_t, _roll=int64_t, _time=int64_t, drops=list, held=list)
    cdef int _run(self, list lines, dict inputs, int64_t trials, int64_t rolls, guard) except -1
    @cython.locals(drop=Drop, serial=Py_ssize_t, count=Count)
    cdef int _count(self, list drops) except -1
    cdef inline void _add(self, Count count, double quantity) noexcept
    @cython.locals(count=Count)
    cdef int _close_trial(self) except -1
