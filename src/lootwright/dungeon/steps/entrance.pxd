cimport cython
from lootwright.dungeon.layout cimport Layout
from lootwright.dungeon.model cimport Room
from lootwright.dungeon.routes cimport door_in, is_clear, reach_from

@cython.locals(width=int, stairs=set, ways=list, side=int, step=int, lanes=int, lane=int, door=int, x=int, y=int,
               length=int)
cpdef list way_out(Layout dungeon, Room room)
