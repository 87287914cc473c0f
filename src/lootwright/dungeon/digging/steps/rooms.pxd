cimport cython
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.planning.plots cimport Plot, share_floor
from lootwright.dungeon.grid.shapes cimport Footprint, bell, cave, cavern, rectangle
from lootwright.sampling.stream cimport Stream

cdef int _MARGIN, _SMALLEST_ROOM, _SMALLEST_SHAPE

@cython.locals(plots=list, share=list, plot=Plot, lattice=bint, vaults=list)
cpdef dig_rooms(Layout dungeon, request, Stream stream)
@cython.locals(plot=Plot)
cdef list _with_vaults(list plots, list vaults, bint lattice, Stream stream)
@cython.locals(low=int, high=int, plots=list, required=list, drawn=Footprint, plot=Plot, width=int, height=int)
cdef list _wishes(Layout dungeon, request, Stream stream)
@cython.locals(free_width=int, free_height=int, footprint=Footprint, x=int, y=int)
cdef _dig_room(Layout dungeon, int floor, Plot plot, bint lattice, Stream stream)
@cython.locals(width=int, height=int)
cdef Footprint _footprint(Plot plot, int free_width, int free_height, bint lattice, Stream stream)
