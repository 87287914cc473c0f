"""Winding: each hallway is filled in, and dug again by a less direct way. If none is found, it stays as it was."""

from lootwright.dungeon.grid import model
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Hallway, Room
from lootwright.dungeon.grid.shapes import between
from lootwright.dungeon.planning.request import Request
from lootwright.dungeon.planning.routes import door_in, is_clear
from lootwright.sampling.stream import Stream

_ROCK, _HALLWAY, _DOOR = model.ROCK, model.HALLWAY, model.DOOR
_TRIES = 12


def wind_hallways(dungeon: Layout, request: Request, stream: Stream) -> None:
    """In curves."""
    for hallway in dungeon.hallways:
        _dig_again(dungeon, hallway, True, stream)


def bend_hallways(dungeon: Layout, request: Request, stream: Stream) -> None:
    """At right angles, two in three of them."""
    for hallway in dungeon.hallways:
        if stream._below(3):
            _dig_again(dungeon, hallway, False, stream)


def _dig_again(dungeon: Layout, hallway: Hallway, curved: bool, stream: Stream) -> None:
    first, second = dungeon._room(hallway.first), dungeon._room(hallway.second)
    if first.shape == "vault" or second.shape == "vault" or hallway._shut or len(hallway._path) < 3:
        return
    _mark(dungeon, hallway._path, _ROCK)
    for _ in range(_TRIES):
        out, back = _toward(dungeon, first, second, stream), _toward(dungeon, second, first, stream)
        start, end = _mouth(dungeon, first, out, stream), _mouth(dungeon, second, back, stream)
        if start and end:
            path = [start, start + out]
            if _wander(dungeon, path, end + back, curved, abs(out) == 1, stream):
                path.append(end)
                if _is_single_file(dungeon, path):
                    hallway._path[:] = path
                    break
    _mark(dungeon, hallway._path, _HALLWAY)
    start, end = hallway._path[0], hallway._path[len(hallway._path) - 1]
    dungeon._grid[start] = dungeon._grid[end] = _DOOR


def _mark(dungeon: Layout, path: list[int], glyph: int) -> None:
    for index in path:
        dungeon._grid[index] = glyph


def _toward(dungeon: Layout, room: Room, other: Room, stream: Stream) -> int:
    """A step out of the room: across or down, the likelier as the other room lies more that way."""
    across = 2 * other.x + other.width - 2 * room.x - room.width
    down = 2 * other.y + other.height - 2 * room.y - room.height
    if between(stream, 0, abs(across) + abs(down)) < abs(across):
        return 1 if across > 0 else -1
    return dungeon.width if down > 0 else -dungeon.width


def _mouth(dungeon: Layout, room: Room, step: int, stream: Stream) -> int:
    """A place for a door in that wall, with solid rock beyond it; or 0."""
    lanes = room.height if abs(step) == 1 else room.width
    lane = lanes // 2 if room._has_axes else between(stream, 1, max(1, lanes - 2))
    door = door_in(dungeon, room, lane, step) if lane < lanes else 0
    return door if door and dungeon._is_solid(door + step) and is_clear(dungeon, door, step, -step) else 0


def _wander(dungeon: Layout, path: list[int], target: int, curved: bool, level: bool, stream: Stream) -> bool:
    """Extends the path to the target, through points that swing to either side of the straight line."""
    width, here = dungeon.width, path[len(path) - 1]
    across, down = target % width - here % width, target // width - here // width
    length = abs(across) + abs(down)
    if not curved:
        turn = here + (across // 2 if level else down // 2 * width)
        bend = turn + (down * width if level else across)
        return _walk(dungeon, path, turn) and _walk(dungeon, path, bend) and _walk(dungeon, path, target)
    legs, side = 2 + length // 7, 2 * between(stream, 0, 1) - 1
    for leg in range(1, legs if length > 2 else 1):
        swing = side * between(stream, 1, 2 + min(length, 12) // 4)
        x = here % width + across * leg // legs - swing * down // length
        y = down * leg // legs + swing * across // length
        if not (0 < x < width and _walk(dungeon, path, here - here % width + y * width + x)):
            return False
        side = -side
    return _walk(dungeon, path, target)


def _walk(dungeon: Layout, path: list[int], target: int) -> bool:
    """As straight as steps to the four neighbours can go, and only through solid rock."""
    width, index = dungeon.width, path[len(path) - 1]
    if target < 0:
        return False
    across, down = target % width - index % width, target // width - index // width
    gone_across = gone_down = 0
    while index != target:
        if (2 * gone_across + 1) * abs(down) < (2 * gone_down + 1) * abs(across):
            index += 1 if across > 0 else -1
            gone_across += 1
        else:
            index += width if down > 0 else -width
            gone_down += 1
        if not dungeon._is_solid(index):
            return False
        path.append(index)
    return True


def _is_single_file(dungeon: Layout, path: list[int]) -> bool:
    """Whether no cell of it comes twice, or beside an earlier one other than the last."""
    width, dug = dungeon.width, 0
    for index in path:
        beside = (dungeon._grid[index - 1] == _HALLWAY) + (dungeon._grid[index + 1] == _HALLWAY)
        beside += (dungeon._grid[index - width] == _HALLWAY) + (dungeon._grid[index + width] == _HALLWAY)
        if dungeon._grid[index] != _ROCK or beside > 1:
            break
        dungeon._grid[index] = _HALLWAY
        dug += 1
    _mark(dungeon, path[:dug], _ROCK)
    return dug == len(path)
