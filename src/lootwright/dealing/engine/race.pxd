cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.engine.picker cimport Picker
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.sampling.stream cimport Stream

@cython.final
cdef class Race:
    cdef int64_t _number
    cdef Stream _scratch
    cdef double[::1] _fuses, _rates
    cdef long long[::1] _turns

    cdef int _start(self, CompiledTable table, Stream stream) except -1
    cdef Stream stream_for(self, CompiledEntry entry)
    @cython.locals(weighted=list, winner=CompiledEntry, entry=CompiledEntry, soonest=double, time=double, at=Py_ssize_t,
                   is_used=bint)
    cdef CompiledEntry pick(self, Picker picker, int64_t budget, taken)
    cdef Stream _restarted(self, Stream stream, CompiledEntry entry)

@cython.locals(rest=double, halvings=double, ratio=double, square=double, series=double, term=int)
cdef double _exponential(double uniform) noexcept
