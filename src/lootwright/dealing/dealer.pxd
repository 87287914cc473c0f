cimport cython
from lootwright.dealing.program.deck cimport Program
from lootwright.dealing.state.dealer_state cimport DealerState, TableState
from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.dealing.engine.interpreter cimport Roll
from lootwright.sampling.stream cimport Stream
from lootwright.tables.drop cimport Drop

cdef object _NO_DEFAULT
cdef Roll _ONLY_ROLL
cdef bint IN_PYTHON

cdef class Dealer:
    cdef public object seed
    cdef readonly Program _program
    cdef readonly DealerState _state
    cdef public tuple _keys
    cdef readonly dict _streams
    cdef tuple _recent
    cdef Dealer _parent
    cdef readonly Dealer _world
    cdef public dict _forks, _unused_streams
    cdef object __weakref__

    cdef Dealer _start(self, Program program, seed, world)
    @cython.locals(fork=Dealer)
    cpdef Dealer _fork(self, tuple keys, Dealer parent)
    @cython.locals(roll=Roll, line=tuple, table=CompiledTable, stream=Stream, inputs=dict, drops=list, mark=tuple, calls_out=bint, is_shared=bint, is_done=bint, state=DealerState)
    cdef list _deal(self, name, dict given, only, exclude, bint explaining, bint single, list out)
