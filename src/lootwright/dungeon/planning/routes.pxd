cimport cython
from lootwright.dungeon.grid.layout cimport Layout
from lootwright.dungeon.grid.model cimport Room
from lootwright.sampling.stream cimport Stream

cdef unsigned char _ROCK, _FLOOR, _DOOR
cdef int _CORNER, _CHANCE, _NARROW, _GAP
cdef dict _GAP_COSTS

@cython.final
cdef class Route:
    cdef readonly int first, second, start, bend, end, cost

@cython.locals(routes=list, number=int, room=Room, route=Route)
cpdef list find_routes(Layout layout, Stream stream, bint lattice)
@cython.locals(walls=dict, count=cython.longlong, pair=cython.longlong, latest=int[::1], latest_walls=list, owners=int[::1],
               width=int, index=int, here=int, there=int, way=int, step=int,
               routes=list, cells=list, door=int, first=Room, second=Room, spread=int, cost=int)
cpdef list find_gaps(Layout layout, Stream stream, bint lattice)
@cython.locals(side=int)
cdef bint _is_gap(Layout layout, int index, int step) noexcept
@cython.locals(first_step=int, last_step=int, step=int, index=int, path=list)
cpdef bint dig_route(Layout layout, Route route) except -1
@cython.locals(dearest=int, route=Route, places=int[::1], cost=int, ordered=list)
cdef list _cheapest_first(list routes)
@cython.locals(size=int)
cdef int _step(Layout layout, int start, int end) noexcept
@cython.locals(side=int, way=int, corner=int, along=int)
cpdef bint is_clear(Layout layout, int door, int step, int inward) noexcept
@cython.locals(route=Route)
cdef Route _route(int first, int second, int start, int bend, int end, int cost)
@cython.locals(corner=int, length=int, index=int, _=int)
cpdef int door_in(Layout layout, Room room, int lane, int step) noexcept
@cython.locals(x=int, y=int, side=int, most=int, length=int)
cpdef int reach_from(Layout layout, int door, int step) noexcept
@cython.locals(step=int, side=int, lanes=int, best=Route, best_score=int, lane=int, door=int, length=int,
               landing=int, other=Room, line=int, here=int, there=int, cost=int, score=int)
cdef _add_straight(Layout layout, Room room, bint east, bint lattice, list routes)
cdef int _off_middle(Room room, int line, bint east) noexcept
@cython.locals(cost=int)
cdef int _door_cost(Layout layout, Room room, int inside, int side, int off_middle) noexcept
@cython.locals(uprights=int[::1], room=Room, way=int, step=int, door=int, distance=int, bend=int, end=int,
               other=int, length=int)
cdef _add_bent(Layout layout, list routes)
