cimport cython
from lootwright.dealing.book cimport Book
from lootwright.dealing.memory cimport Memory, Record
from lootwright.dealing.plan cimport Plan, Rule
from lootwright.dealing.roll cimport Roll
from lootwright.sampling.stream cimport Stream
from lootwright.tables.drop cimport Drop

cdef object _NO_DEFAULT

cdef class Dealer:
    cdef public object seed
    cdef readonly Book _book
    cdef readonly Memory _memory
    cdef public tuple _keys
    cdef readonly dict _streams
    cdef tuple _recent
    cdef Dealer _parent
    cdef public dict _forks, _unused_streams
    cdef object __weakref__

    @cython.locals(fork=Dealer)
    cpdef Dealer _fork(self, tuple keys, Dealer parent)
    @cython.locals(roll=Roll, line=tuple, plan=Plan, stream=Stream, inputs=dict, drops=list, mark=tuple, calls_out=bint, is_shared=bint, is_done=bint, memory=Memory)
    cdef list _deal(self, table, dict given, only, exclude, bint explaining, bint single)
