"""Tells a game which rooms to have in memory as the player moves."""

from copy import copy
from typing import NamedTuple

from lootwright.dungeon.grid.layout import Place
from lootwright.dungeon.planning.values import whole
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.dungeon.queries.proof import trace_passages


class Change(NamedTuple):
    """Room ids, in order."""

    load: list[int]
    unload: list[int]


class RoomStreamer:
    """Keeps loaded every room in sight, and those within `ahead` links of the player, who may see them next.

    A room stays for `linger` more moves, so that pacing in a doorway does not load it again and again.
    Doors count as open, secret ones too, so opening one never shows a missing room.
    """

    def __init__(self, dungeon: DungeonMap, *, radius: int | None = None, ahead: int = 1, linger: int = 8) -> None:
        self.dungeon = dungeon
        self._opened = copy(dungeon) if dungeon.secrets else dungeon
        self._opened.secrets = []
        self.radius = radius
        self.ahead = whole("ahead", ahead)
        self.linger = whole("linger", linger)
        self._moves = 0
        self._last_needed: dict[int, int] = {}
        self._beside = {index: rooms for cells, rooms in trace_passages(dungeon) for index in cells}

    @property
    def loaded(self) -> set[int]:
        return set(self._last_needed)

    def move(self, place: Place) -> Change:
        """The player is now here, whether by a step or a jump."""
        needed = self._opened.visible_rooms(place, self.radius) | self._near(place)
        self._moves += 1
        load = sorted(needed - self._last_needed.keys())
        self._last_needed.update(dict.fromkeys(needed, self._moves))
        unload = sorted(room for room, move in self._last_needed.items() if self._moves - move > self.linger)
        for room in unload:
            del self._last_needed[room]
        return Change(load, unload)

    def _near(self, place: Place) -> set[int]:
        dungeon = self.dungeon
        if room := dungeon.room_at(place):
            near, links = {room.id}, self.ahead
        elif ends := self._beside.get(dungeon.index(place)):
            near, links = set(ends), self.ahead - 1
        else:
            return set()
        edge = near
        for _ in range(min(links, len(dungeon.rooms))):
            edge = {other for number in edge for other in dungeon.rooms[number].neighbours} - near
            near = near | edge
        return near
