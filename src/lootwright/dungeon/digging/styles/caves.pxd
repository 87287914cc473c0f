cimport cython
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Hallway, Room
from lootwright.dungeon.grid.shapes cimport between
from lootwright.sampling.stream cimport Stream

cdef unsigned char _ROCK, _FLOOR, _HALLWAY, _DOOR
cdef int _WIDEST, _SMALLEST_CRACKED

@cython.final
cdef class _Erosion:
    cdef Layout dungeon
    cdef Stream stream
    cdef int[::1] passages
    cdef int number, first, second

    @cython.locals(index=int, reach=int, position=int, is_mouth=bint, _=int)
    cdef widen(self, list path, int first, int second)
    @cython.locals(width=int, steps=int, x=int, y=int)
    cdef wear_round(self, int middle, int reach)
    @cython.locals(width=int, cells=list, free=int, ahead=int, aside=int, turn=int, _=int)
    cdef burrow(self, int index)
    @cython.locals(dungeon=Layout, width=int, has_terrain=bint, y=int, near=int, glyph=cython.uchar, owner=int)
    cdef bint may_wear(self, int index) except -1
    @cython.locals(width=int, dungeon=Layout)
    cdef wear(self, int index)

@cython.locals(erosion=_Erosion, hallway=Hallway, path=list, first=int, second=int)
cpdef erode(Layout dungeon, request, Stream stream)
@cython.locals(water=double, chasms=double, kept=set, hallway=Hallway, number=int, room=Room)
cpdef flood_and_crack(Layout dungeon, request, Stream stream)
@cython.locals(radius=int, middle_x=int, middle_y=int, corner=int, _=int, x=int, y=int, index=int, is_near=bint,
               slant=int, across=int, down=int)
cdef _flood(Layout dungeon, Room room, Stream stream)
@cython.locals(upright=bint, along=int, across=int, length=int, breadth=int, corner=int, bridge=int, middle=int,
               lean=int, lanes=list, _=int, line=int, lane=int, index=int)
cdef _crack(Layout dungeon, Room room, set kept, Stream stream)
@cython.locals(pieces=int, ahead=int, aside=int, _=int, side=cython.uchar, corner=cython.uchar,
               following=cython.uchar)
cdef bint _can_spare(Layout dungeon, int index) noexcept
