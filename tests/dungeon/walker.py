"""A slow and plain judge of dungeon files. It shares no code with the package."""

from collections import Counter, deque

SIDES = (1, 0), (-1, 0), (0, 1), (0, -1)


def place(fields):
    return fields["floor"], fields["x"], fields["y"]


class Map:
    def __init__(self, data):
        self.data = data
        self.cells = {
            (number, x, y): glyph
            for number, floor in enumerate(data["floors"])
            for y, row in enumerate(floor["grid"])
            for x, glyph in enumerate(row)
            if glyph != " "
        }
        self.moves = {cell: self.beside(cell) for cell in self.cells}
        for stairs in data["stairs"]:
            self.moves[place(stairs["from"])].append(place(stairs["to"]))
            self.moves[place(stairs["to"])].append(place(stairs["from"]))
        self.room_of = {}
        for room in data["rooms"]:
            for x in range(room["x"], room["x"] + room["width"]):
                for y in range(room["y"], room["y"] + room["height"]):
                    if self.cells.get(cell := (room["floor"], x, y)) == ".":
                        assert cell not in self.room_of, "two rooms' boxes hold one cell"
                        self.room_of[cell] = room["id"]
        self.start, self.goal = place(data["start"]), place(data["goal"])

    def beside(self, cell):
        floor, x, y = cell
        return [other for dx, dy in SIDES if (other := (floor, x + dx, y + dy)) in self.cells]

    def distances(self, origin, allowed=lambda cell: True):
        found = {origin: 0}
        queue = deque([origin])
        while queue:
            cell = queue.popleft()
            for other in self.moves[cell]:
                if other not in found and allowed(other):
                    found[other] = found[cell] + 1
                    queue.append(other)
        return found

    def reach(self, barred):
        return self.distances(self.start, lambda cell: cell not in barred).keys()

    def hallways(self):
        """The cells of each, and the two rooms that it joins."""
        left = {cell for cell, glyph in self.cells.items() if glyph != "."}
        while left:
            cells = set(self.distances(left.pop(), lambda cell: self.cells[cell] != "."))
            left -= cells
            yield cells, sorted(self.room_of[o] for cell in cells for o in self.moves[cell] if o in self.room_of)


def judge(data, *, size, rooms, floors=1, locks=0, loops=0):
    """Fails an assertion at the first fault."""
    world = Map(data)
    assert (data["width"], data["height"]) == size
    assert [len(data[name]) for name in ("rooms", "floors", "locks", "keys")] == [rooms, floors, locks, locks]
    assert all([len(row) for row in floor["grid"]] == [size[0]] * size[1] for floor in data["floors"])
    assert all(0 < x < size[0] - 1 and 0 < y < size[1] - 1 for _, x, y in world.cells), "no wall at the rim"
    assert world.reach(()) == world.cells.keys(), "not all joined"
    _judge_rooms(world)
    _judge_doors(world)
    links = _judge_links(world)
    assert len(links) == rooms - 1 + loops
    _judge_depth(world, links)
    _judge_locks(world)
    things = [data["start"], data["goal"], *data["keys"], *[end for s in data["stairs"] for end in s.values()]]
    things += [content for room in data["rooms"] for content in room["contents"]]
    assert len({place(thing) for thing in things}) == len(things), "two things on one cell"
    assert all(place(thing) in world.room_of for thing in things)
    assert all(world.room_of[place(each)] == room["id"] for room in data["rooms"] for each in room["contents"])


def _judge_rooms(world):
    assert world.room_of.keys() == {cell for cell, glyph in world.cells.items() if glyph == "."}
    sizes = Counter(world.room_of.values())
    for room, cell in {room: cell for cell, room in world.room_of.items()}.items():
        piece = world.distances(cell, lambda other, cell=cell: other in world.room_of and other[0] == cell[0])
        assert len(piece) == sizes[room], "a room is in pieces, or open to another"
    assert len(sizes) == len(world.data["rooms"])


def _judge_doors(world):
    for cell, glyph in world.cells.items():
        if glyph == ".":
            continue
        beside = world.beside(cell)
        assert len(beside) == 2, "a hallway forks, or stops short"
        glyphs = sorted(world.cells[other] for other in beside)
        if glyph == "+":
            assert glyphs == ["#", "."]
            assert beside[0][1] == beside[1][1] or beside[0][2] == beside[1][2], "a door is not in a wall"
        else:
            assert "." not in glyphs, "a hallway opens into a room with no door"


def _judge_links(world):
    data, links, flights = world.data, [], {}
    listed = {tuple(sorted(hallway["rooms"])): hallway for hallway in data["hallways"]}
    for cells, ends in world.hallways():
        links.append(tuple(ends))
        hallway = listed[tuple(ends)]
        assert cells == {(hallway["floor"], x, y) for x, y in hallway["cells"]}
        for floor, x, y in cells:
            for corner in ((floor, x + dx, y + dy) for dx in (-1, 1) for dy in (-1, 1)):
                allowed = " ." if world.cells[floor, x, y] == "+" else " "
                assert corner in cells or world.cells.get(corner, " ") in allowed, "a hallway touches something"
        first, second = (data["rooms"][end]["elevation"] for end in hallway["rooms"])
        flights = hallway["flight"]
        assert (flights["rise"] if flights else 0) == second - first
        assert not flights or (world.cells[at := (hallway["floor"], flights["x"], flights["y"])] == "#" and at in cells)
    assert len(links) == len(set(links)) == len(data["hallways"])
    for stairs in data["stairs"]:
        top, bottom = place(stairs["from"]), place(stairs["to"])
        assert bottom == (top[0] + 1, *top[1:]), "stairs do not line up"
        links.append((world.room_of[top], world.room_of[bottom]))
    return links


def _judge_depth(world, links):
    depths = {world.room_of[world.start]: 0}
    for depth in range(len(links)):
        for near, far in (*links, *[link[::-1] for link in links]):
            if depths.get(near) == depth:
                depths.setdefault(far, depth + 1)
    assert depths == {room["id"]: room["depth"] for room in world.data["rooms"]}
    path = world.data["main_path"]
    assert [depths[room] for room in path] == list(range(len(path)))
    assert path[-1] == world.room_of[world.goal]
    assert all((a, b) in links or (b, a) in links for a, b in zip(path, path[1:], strict=False))  # noqa: RUF007
    assert world.start[0] == 0


def _judge_locks(world):
    locks = {lock["key"]: place(lock) for lock in world.data["locks"]}
    keys = {key["key"]: place(key) for key in world.data["keys"]}
    assert locks.keys() == keys.keys()
    assert len(set(locks.values())) == len(world.data["locks"])
    for name, door in locks.items():
        assert world.cells[door] == "+"
        reached = world.reach({door})
        assert world.room_of.keys() - reached, "a lock closes nothing off"
        assert keys[name] in reached, "a key is behind its own door"
    assert not locks or world.goal not in world.reach(set(locks.values())), "no lock is on the way to the goal"
    while locks:
        reached = world.reach(set(locks.values()))
        still = {name: door for name, door in locks.items() if keys[name] not in reached}
        assert still != locks, "the dungeon cannot be won"
        locks = still
