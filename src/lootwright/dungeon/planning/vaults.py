"""Vaults: rooms drawn by hand, with a legend of markers, that are turned and mirrored at random."""

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from lootwright import limits
from lootwright.dungeon.grid.model import TERRAIN, DungeonError
from lootwright.dungeon.grid.shapes import template
from lootwright.dungeon.planning.known_tables import table_for
from lootwright.errors import did_you_mean
from lootwright.portable import IN_PYTHON, Unchecked

if TYPE_CHECKING:
    from lootwright.tables import Deck, Drop, Entry

VAULT_TABLE = "vaults"
SIDES = (1, 0), (-1, 0), (0, 1), (0, -1)
_USUAL_LEGEND = {".": "floor", "#": "rock", " ": "rock", "+": "door", "~": {"terrain": "water"}}
_DECK_KEYS = "plan", "legend", "turn"
_ROWS_IN_YAML = 'In YAML, write "plan: |", and indent the rows under it.'


class Marker(NamedTuple):
    """What a character of the plan stands for. A `way in` is a door in the outer wall."""

    kind: str  # floor, door or way in
    table: str = ""
    terrain: str = ""

    @property
    def is_walkable(self) -> bool:
        return TERRAIN.get(self.terrain, True)


Markers = dict[tuple[int, int], Marker]


class Vault:
    """`plan` draws floor with `.`, rock with `#` or a space, a door with `+` and water with `~`.

    `legend` gives other characters: "door", or a dict with a `table` to roll there, a `terrain`, or both.
    With a `chance` of 1 it is required. `turn=False` keeps it as it is drawn.

    >>> Vault("##+##\\n#.$.#\\n#...#\\n#####", {"$": {"table": "treasure"}}, name="shrine")
    <Vault shrine: 3x2>
    """

    chance: float
    turn: bool
    width: int
    height: int
    _markers: Markers

    def __init__(
        self,
        plan: Unchecked[str],
        legend: Unchecked[Mapping[str, Any] | None] = None,
        *,
        name: Unchecked[str] = "vault",
        text: Unchecked[str] = "",
        chance: Unchecked[float] = 1,
        turn: Unchecked[bool] = True,
    ) -> None:
        self.name, self.text = str(name), str(text)
        if isinstance(chance, bool) or not (isinstance(chance, Real) and 0 <= float(chance) <= 1):
            self._fail(f"its chance is {chance!r:.40}", "Give a number from 0 to 1.")
        if not isinstance(plan, str):
            self._fail("its plan is not text", _ROWS_IN_YAML)
        if not isinstance(legend or {}, Mapping):
            self._fail(f"its legend is {legend!r:.40}", "Write it as in {$: {table: treasure}}.")
        if not isinstance(turn, bool):
            self._fail(f"its turn is {turn!r:.40}", "Write true or false.")
        self.chance, self.turn = chance, turn
        rows = _unindented(plan.splitlines())
        if len(rows) == 1 and " " in rows[0].strip():  # as YAML joins the lines of a plain text
            self._fail("its plan is all on one line", _ROWS_IN_YAML)
        if max([len(rows), *[len(row) for row in rows]]) > limits.VAULT_SIDE:
            self._fail("it is too large", f"Keep its sides to {limits.VAULT_SIDE} cells.")
        known = {str(glyph): self._marker(glyph, given) for glyph, given in {**_USUAL_LEGEND, **(legend or {})}.items()}
        if strays := sorted(set("".join(rows)) - set(known)):
            self._fail(f"its legend has no {strays[0]!r}", f'Add it, as in "{strays[0]}": {{table: treasure}}.')
        self._markers = {
            (x, y): it for y, row in enumerate(rows) for x, glyph in enumerate(row) if (it := known[glyph])
        }
        self._read_doors()
        self._check_floor(len(rows))
        self.width, self.height = size_of(self.turned(0))

    @property
    def tables(self) -> list[str]:
        return sorted({marker.table for marker in self._markers.values() if marker.table})

    def turned(self, way: int) -> Markers:
        """In one of eight ways, the odd ones on its side. The corner of its floor's box is at (0, 0)."""
        moved: Markers = {}
        for (x, y), marker in self._markers.items():
            x, y = -x if way & 2 else x, -y if way & 4 else y
            moved[(y, x) if way & 1 else (x, y)] = marker
        left, top = [min(at[axis] for at, it in moved.items() if it.kind != "way in") for axis in (0, 1)]
        return {(x - left, y - top): marker for (x, y), marker in moved.items()}

    def ways_to_fit(self, width: int, height: int) -> list[int]:
        """The ways of turning it that fit on a map of this size."""
        sizes = (self.width, self.height), (self.height, self.width)
        ways = list(range(8 if self.turn else 1))
        return [way for way in ways if sizes[way & 1][0] + 2 <= width and sizes[way & 1][1] + 2 <= height]

    def __repr__(self) -> str:
        return f"<Vault {self.name}: {self.width}x{self.height}>"

    def _fail(self, cause: str, fix: str) -> NoReturn:
        raise DungeonError(f'vault "{self.name}": {cause}', fix)

    def _marker(self, glyph: Any, given: Any) -> Marker | None:
        if len(str(glyph)) != 1:
            self._fail(f"its legend has {glyph!r:.40}", "A marker is one character.")
        if given in ("rock", "floor", "door"):
            return None if given == "rock" else Marker(given)
        is_sound = isinstance(given, Mapping) and given and set(given) <= {"table", "terrain"}
        if not (is_sound and all(isinstance(value, str) for value in given.values())):
            self._fail(f"{glyph!r} stands for {given!r:.40}", "Write door, {table: treasure} or {terrain: water}.")
        marker = Marker("floor", given.get("table", ""), given.get("terrain", ""))
        if marker.terrain and marker.terrain not in TERRAIN:
            self._fail(f'there is no terrain "{marker.terrain}"', did_you_mean(marker.terrain, TERRAIN, "kinds"))
        if marker.table and not marker.is_walkable:
            self._fail(f"nothing can stand on the {marker.terrain} of {glyph!r}", "Give it a table or that terrain.")
        return marker

    def _read_doors(self) -> None:
        for (x, y), marker in list(self._markers.items()):
            if marker.kind == "door":
                beside = {
                    (dx, dy): self._markers[x + dx, y + dy] for dx, dy in SIDES if (x + dx, y + dy) in self._markers
                }
                in_line = len(beside) == 1 or (len(beside) == 2 and len({abs(dx) for dx, _ in beside}) == 1)
                if not in_line or not all(it.kind == "floor" and it.is_walkable for it in beside.values()):
                    where = f"the door in row {y + 1}, column {x + 1}"
                    self._fail(
                        f"{where} does not stand in a wall", "It needs rock on two opposite sides, and floor ahead."
                    )
                if len(beside) == 1:
                    self._markers[x, y] = Marker("way in")

    def _check_floor(self, height: int) -> None:
        walked = {at: None for at, marker in self._markers.items() if marker.is_walkable and marker.kind != "way in"}
        width = max((x + 1 for x, _ in walked), default=0)
        rows = ["".join("." if (x, y) in walked else "#" for x in range(width)) for y in range(height)]
        try:
            template("\n".join(rows), "it", "its")
        except DungeonError as error:
            self._fail(error.cause, error.fix)


def _unindented(lines: list[str]) -> list[str]:
    rows = [line if line.strip(" \t") else "" for line in lines]
    indent = min([row[: len(row) - len(row.lstrip(" \t"))] for row in rows if row], default="")
    return [row[len(indent) :] for row in rows] if all(row.startswith(indent) for row in rows if row) else rows


def size_of(markers: Markers) -> tuple[int, int]:
    inside = [at for at, marker in markers.items() if marker.kind != "way in"]
    return max(x for x, _ in inside) + 1, max(y for _, y in inside) + 1


def read_vaults(given: Any) -> list[Vault]:
    vaults: Any = [] if given is None else [given] if isinstance(given, Vault) else given
    if not isinstance(vaults, list | tuple) or not all(isinstance(each, Vault) for each in vaults):
        raise DungeonError(f"vaults is a list of Vault, not {given!r:.40}")
    return list(vaults)


def has_vaults(deck: "Deck") -> bool:
    """Whether its table of that name draws any. Each is checked, so that no mistake waits for a rare seed."""
    drawn = [entry for entry in _entries(deck) if _draws_a_room(entry)]
    if IN_PYTHON:
        _check_entries(drawn, deck)
    return bool(drawn)


def _check_entries(entries: "list[Entry]", deck: "Deck") -> None:
    from lootwright.tables.origin import Invalid, deck_error

    findings = []
    for entry in entries:
        try:
            check_tables(_from_data(entry.name, entry.data, ""), deck)
        except DungeonError as error:
            findings.append(entry.origin.finding(Invalid(error.cause, error.fix)))
    if findings:
        raise deck_error(findings)


def from_drops(drops: "list[Drop]", deck: "Deck") -> list[tuple[Vault, bool]]:
    """The vaults of a roll of the deck's table, and whether each is required, as is all that a certain entry gives."""
    certain: set[str] = set()
    for entry in _entries(deck):
        if entry.always or (entry.chance is not None and entry.chance.constant == 1):
            certain.update({entry.name} if entry.table is None else deck.items_under(entry.table))
    found: list[tuple[Vault, bool]] = []
    for drop in drops:
        vault = _from_data(drop.name, drop.data, drop.text if drop.has_text else "")
        check_tables(vault, deck)
        count: int = min(drop.quantity, limits.VAULTS + 1)
        found += [(vault, drop.name in certain)] * count
    return found


def check_tables(vault: Vault, deck: "Deck") -> None:
    for name in vault.tables:
        if not table_for(deck, name):
            vault._fail(f'the deck has no table "{name}"', did_you_mean(name, deck.tables, "tables"))


def _entries(deck: "Deck") -> "list[Entry]":
    tables = deck.tables_under(top) if (top := table_for(deck, VAULT_TABLE)) else []
    return [entry for name in tables for entry in deck.tables[name].entries]


def _draws_a_room(entry: "Entry") -> bool:
    """A table called `vaults` may be plain loot. But a drawing under the wrong key is a mistake to report."""
    data: Mapping[str, Any] = entry.data if isinstance(entry.data, Mapping) else {"": entry.data}
    texts: list[str] = [each for each in data.values() if isinstance(each, str) and "\n" in each.strip()]
    return "plan" in data or any(2 * sum(map(it.count, ".#+")) > sum(bool(each.strip()) for each in it) for it in texts)


def _from_data(name: str, data: Any, text: str) -> Vault:
    if not (isinstance(data, Mapping) and "plan" in data):
        raise DungeonError(f'vault "{name}" has no plan', "Draw it in the entry's data, under the key plan.")
    for key in data:
        if key not in _DECK_KEYS:
            raise DungeonError(
                f'vault "{name}": its data has no use for "{key}"', did_you_mean(key, _DECK_KEYS, "keys")
            )
    return Vault(name=name, text=text, **data)
