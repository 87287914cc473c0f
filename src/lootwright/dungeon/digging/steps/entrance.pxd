cimport cython
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Room
from lootwright.dungeon.planning.routes cimport door_in, is_clear, reach_from

@cython.locals(width=int, stairs=set, ways=list, side=int, step=int, lanes=int, lane=int, door=int, x=int, y=int,
               length=int)
cpdef list way_out(Layout dungeon, Room room)
