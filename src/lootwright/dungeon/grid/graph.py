"""Distances and bridges in the graph of rooms. A bridge is a link that no way leads round."""

from array import array

from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Hallway, Link, NoFit

_UNSET = array("i", [-1])


class Groups:
    """Numbers from 0 up, in groups that can be joined."""

    def __init__(self, count: int) -> None:
        self._leaders: array[int] = _UNSET * count

    def leader(self, member: int) -> int:
        found = member
        while self._leaders[found] >= 0:
            found = self._leaders[found]
        while member != found:
            following = self._leaders[member]
            self._leaders[member] = found
            member = following
        return found

    def join(self, member: int, to: int) -> bool:
        """The leader of `to` leads both groups. False if they were one already."""
        member, to = self.leader(member), self.leader(to)
        if member != to:
            self._leaders[member] = to
        return member != to


class Tree:
    """The shortest ways from one room, by no secret or barred door. `order` has the nearest first."""

    order: "array[int]"
    parents: "array[int]"
    depths: "array[int]"

    def __init__(self, layout: Layout, root: int) -> None:
        self._grow(layout, root)

    def _grow(self, layout: Layout, root: int) -> None:
        count = len(layout.rooms)
        block = _UNSET * (3 * count)  # compiled, taking hold of an array costs more than filling it
        self.order, self.parents, self.depths = block[:count], block[count : 2 * count], block[2 * count :]
        self.entrances: list[Link | None] = [None] * count
        self._cycles = Groups(count)  # rooms on a shared cycle, led by the one nearest to the root
        self.order[0] = layout._room(root).id
        self.depths[root] = 0
        self.reached = 1
        self._hidden = len(layout.plan.hidden)
        spare: list[Link] = []
        position = 0
        while position < self.reached:
            room = self.order[position]
            position += 1
            for link in layout._room(room).links:
                other = link.second if link.first == room else link.first
                if not 0 <= other < count:
                    layout._room(other)  # which says what is wrong
                if link._shut:
                    spare.append(link)
                elif self.depths[other] < 0:
                    self.depths[other] = self.depths[room] + 1
                    self.parents[other] = room
                    self.entrances[other] = link
                    self.order[self.reached] = other
                    self.reached += 1
                elif link is not self.entrances[room] and room < other:
                    spare.append(link)
        for link in spare:
            if self.depths[link.first] >= 0 and self.depths[link.second] >= 0:
                self.close_cycle(link.first, link.second)

    def require_all(self) -> None:
        if self.reached + self._hidden < len(self.entrances):
            apart = min([room for room in range(len(self.entrances)) if self.depths[room] < 0])
            raise NoFit(f"no way leads from room {self.order[0]} to room {apart}", "Join every room and floor.")

    def can_lock(self, room: int) -> bool:
        """Whether the way into this room is a hallway, and a bridge."""
        return self._cycles.leader(room) == room and isinstance(self.entrances[room], Hallway)

    def bridges_between(self, first: int, second: int, most: int) -> int:
        """How many bridges a link between two rooms would lead round. Counting stops above `most`."""
        first, second = self._cycles.leader(first), self._cycles.leader(second)
        count = 0
        while first != second and count <= most:
            if self.depths[first] < self.depths[second]:
                first, second = second, first
            first = self._cycles.leader(self.parents[first])
            count += 1
        return count

    def close_cycle(self, first: int, second: int) -> None:
        first, second = self._cycles.leader(first), self._cycles.leader(second)
        while first != second:
            if self.depths[first] < self.depths[second]:
                first, second = second, first
            self._cycles.join(first, self.parents[first])
            first = self._cycles.leader(first)
