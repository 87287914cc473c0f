"""What was asked of `dig`, checked and with its defaults filled in. Every step can read it."""

from collections.abc import Mapping
from math import isqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.planning.capacity import check_fit, rooms_for, share_out
from lootwright.dungeon.planning.mixtures import Shape, ShapePicker
from lootwright.dungeon.planning.plots import MARGIN, SMALLEST_PLOT, SMALLEST_ROOM, most_plots
from lootwright.dungeon.planning.routes import Route
from lootwright.dungeon.planning.sides import Dice, Sides, read_sides
from lootwright.dungeon.planning.style import Style, by_name
from lootwright.dungeon.planning.values import read_chance, whole
from lootwright.errors import counted, did_you_mean
from lootwright.portable import FrozenDict
from lootwright.sampling import Stream

if TYPE_CHECKING:
    from lootwright.dealing import Dealer
    from lootwright.dungeon.planning.vaults import Vault
    from lootwright.tables import Deck

_NOTHING = FrozenDict({})
_USUAL_SIDE = 8
_LARGEST_USUAL_SIDE = 15


class Stocking(NamedTuple):
    deck: "Deck | None" = None
    inputs: Mapping[str, Any] = _NOTHING
    pools: Mapping[str, float] = _NOTHING
    dealer: "Dealer | None" = None  # the game's own, if it was given in place of a deck
    difficulty: tuple[int, int] | None = None


class Request(NamedTuple):
    style: Style
    options: Mapping[str, Any]
    rooms: int
    floors: int
    locks: int
    loops: int
    secrets: int
    sides: Sides
    shapes: ShapePicker
    required: tuple[Shape, ...]  # the shapes that must not give way to a rectangle
    vaults: tuple["Vault", ...]
    deck: "Deck | None"
    inputs: Mapping[str, Any]
    pools: Mapping[str, float]
    dealer: "Dealer | None"
    difficulty: tuple[int, int] | None
    lattice: int = 0  # columns, in the last attempt, when rooms stand in a lattice

    @property
    def rooms_per_floor(self) -> list[int]:
        return share_out(self.rooms, self.floors)

    def roll_side(self, stream: Stream) -> int:
        """The length of one side of a room, before it is cut to fit."""
        if isinstance(self.sides, Dice):
            dice: Dice = self.sides
            return dice.side(stream)
        return stream.bell(self.sides[0], self.sides[1])

    def routes(self, layout: Layout, stream: Stream) -> list[Route]:
        """Where its style's hallways could go, the best first."""
        return self.style.routes(layout, stream, bool(self.lattice))


def read_options(style: Style, given: Any) -> Mapping[str, Any]:
    """An option whose default is a float is a share, from 0 to 1."""
    if given is None:
        return style.options
    options = dict(style.options)
    for name, value in by_name("options", given, '{"dead_ends": 0.2}').items():
        if name not in options:
            fix = did_you_mean(name, options, "options") if options else "It has none. Name the style that has it."
            raise DungeonError(f'the style {style.name} has no option "{name}"', fix)
        options[name] = read_chance(f"the option {name}", value) if isinstance(options[name], float) else value
    return options


def count_rooms(
    style: Style,
    size: tuple[int, int],
    floors: int,
    asked: Any,
    locks: int,
    loops: int,
    secrets: int,
    sides: Any,
    vaults: int,
) -> tuple[int, Sides]:
    """The number of rooms and their sides. Each follows the other, if only one is given."""
    width, height = size
    usual, fewest = _USUAL_SIDE, style.fewest_rooms
    if sides is not None:
        sides, usual = read_sides(sides)
    doors = locks + loops + secrets
    if not fewest:
        locks = loops = secrets = 0
    bridges = locks + secrets  # each needs a hallway that is on no loop
    if asked is not None:
        rooms = whole("rooms", asked, min(fewest, 1))
    else:
        pitch = max(usual + MARGIN + 2 + style.spacing, SMALLEST_PLOT)
        least = pitch if fewest else 0
        fill = max(width + 1, least) * max(height + 1, least) // (pitch * pitch)
        needed = fewest * floors + (bridges + 2 * (loops + vaults) if fewest > 1 else 0)
        rooms = min(
            max([floors * fill, needed, vaults + (fewest if vaults else 0)]), floors * most_plots(width, height)
        )
        if bridges or loops:
            rooms = rooms_for(width, height, floors, rooms, bridges, loops) or rooms
    if fewest > 1 and rooms < fewest * floors:
        raise DungeonError(
            f"the style {style.name} needs {fewest} rooms on each floor",
            f"Ask for at least {fewest * floors} rooms, on a map with space for them, such as 40x25.",
        )
    check_fit(width, height, floors, rooms if fewest else max(rooms, floors), locks, loops)
    if doors > width * height * floors:
        raise DungeonError("there are more locks, loops and secrets than the map has cells", "Ask for fewer.")
    if rooms < vaults:
        raise DungeonError(f"{counted(vaults, 'vault')} must be among {counted(rooms, 'room')}", "Ask for more rooms.")
    if sides is None:
        each = width * height * floors * 7 // (8 * max(rooms, 1))
        side = max(isqrt(each), each // min(width, height))
        usual = min(max(side - MARGIN - style.spacing, SMALLEST_ROOM + 1), _LARGEST_USUAL_SIDE)
        sides = max(usual // 4, 2), 2 * usual - max(usual // 4, 2)
    return rooms, sides
