cimport cython
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Hallway, Room
from lootwright.dungeon.planning.routes cimport door_in, is_clear
from lootwright.dungeon.grid.shapes cimport between
from lootwright.sampling.stream cimport Stream

cdef unsigned char _ROCK, _HALLWAY, _DOOR
cdef int _TRIES

cpdef wind_hallways(Layout dungeon, request, Stream stream)
cpdef bend_hallways(Layout dungeon, request, Stream stream)
@cython.locals(first=Room, second=Room, _=int, out=int, back=int, start=int, end=int, path=list)
cdef _dig_again(Layout dungeon, Hallway hallway, bint curved, Stream stream)
@cython.locals(index=int)
cdef _mark(Layout dungeon, list path, unsigned char glyph)
@cython.locals(across=int, down=int)
cdef int _toward(Layout dungeon, Room room, Room other, Stream stream) except? 0
@cython.locals(lanes=int, lane=int, door=int)
cdef int _mouth(Layout dungeon, Room room, int step, Stream stream) except -1
@cython.locals(width=int, here=int, across=int, down=int, length=int, turn=int, bend=int, legs=int, side=int, leg=int,
               swing=int, x=int, y=int)
cdef bint _wander(Layout dungeon, list path, int target, bint curved, bint level, Stream stream) except -1
@cython.locals(width=int, index=int, across=int, down=int, gone_across=int, gone_down=int)
cdef bint _walk(Layout dungeon, list path, int target) except -1
@cython.locals(width=int, dug=int, index=int, beside=int)
cdef bint _is_single_file(Layout dungeon, list path) except -1
