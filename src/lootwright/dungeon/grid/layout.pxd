cimport cython
from lootwright.dungeon.grid.model cimport Hallway, Plan, Room, Stairs
from lootwright.dungeon.grid.shapes cimport Footprint

cdef bint IN_PYTHON
cdef unsigned char _ROCK, _FLOOR, _HALLWAY, _DOOR

cdef class Layout:
    cdef readonly object seed, _bytes, _ids
    cdef readonly int width, height, floors
    cdef public list rooms, hallways, stairs, locks, keys, main_path, secrets, barred
    cdef public str style, name
    cdef public bint rough
    cdef public object entrance
    cdef readonly Plan plan
    cdef public dict _terrain
    cdef object _start, _goal
    cdef unsigned char[::1] _grid
    cdef int[::1] _owners

    cpdef Py_ssize_t index(self, place) except -1
    cpdef Py_ssize_t _locate(self, place) except -2
    @cython.final
    cdef Py_ssize_t _index_of(self, place) except -2
    cpdef cell(self, Py_ssize_t index)
    @cython.locals(room=Room, cells=set)
    cpdef set occupied(self)
    @cython.locals(corner=int, best=int, nearest=int, x=int, y=int, index=int, across=int, down=int,
                   distance=int, passed=list)
    cpdef middle(self, Room room, occupied)
    @cython.locals(found=list, y=int, first=int, index=int)
    cpdef list _indexes(self, Room room, set but)
    @cython.locals(runs=list, is_shared=bint, x=int, y=int, first=int, length=int, owner=int)
    cpdef list _runs(self, Room room)
    @cython.locals(number=int, width=int, mask=bytes, room=Room, size=int, row=int, column=int, first=int)
    cpdef Room _add_room(self, int floor, int x, int y, Footprint footprint)
    @cython.locals(index=int, first_door=int, last_door=int)
    cpdef Hallway _add_hallway(self, int first, int second, list path)
    @cython.locals(hallway=Hallway)
    cpdef Hallway _link(self, int first, int second, list path)
    @cython.locals(index=int)
    cpdef _remove_hallway(self, Hallway hallway)
    @cython.locals(room=Room)
    cpdef _fill(self, int index)
    @cython.locals(room=Room)
    @cython.final
    cdef Room _room(self, int number)
    @cython.final
    cdef inline bint _holds(self, Room room) noexcept
    @cython.locals(x=int, y=int, row=int)
    cpdef bint _is_solid(self, int index) noexcept
    @cython.locals(y=int, first=int, index=int, has_terrain=bint)
    cdef bint _is_rock(self, int floor, int left, int top, int right, int bottom) noexcept
