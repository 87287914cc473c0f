"""The built-in styles. Each has a module for what is its own, and takes the rest from `steps`."""

from collections.abc import Mapping
from types import MappingProxyType

from lootwright.dungeon.digging.steps import ROOMS, STEPS
from lootwright.dungeon.digging.steps.entrance import dig_entrance
from lootwright.dungeon.digging.steps.winding import bend_hallways, wind_hallways
from lootwright.dungeon.digging.styles import caves, cycles, halls, invariants, maze
from lootwright.dungeon.planning.routes import find_gaps
from lootwright.dungeon.planning.style import Step, Style


def _steps(names: str, own: Mapping[str, Step]) -> dict[str, Step]:
    known = {**STEPS, "entrance": dig_entrance, **own}
    return {name: known[name] for name in names.split(" ")}


CAVES = Style(
    "caves",
    _steps(
        "rooms hallways stairs loops winding elevation entrance depth locks erosion terrain stocking",
        {"winding": wind_hallways, "erosion": caves.erode, "terrain": caves.flood_and_crack},
    ),
    options={"water": 0.3, "chasms": 0.3},
    invariants=[invariants.doors_only_where_needed],
    spacing=3,
    defaults={"shapes": "cavern"},
)
MAZE = Style(
    "maze",
    _steps(
        "rooms corridors hallways stairs loops entrance depth locks pruning stocking",
        {"rooms": maze.dig_rooms, "corridors": maze.dig_corridors, "pruning": maze.prune},
    ),
    options={"dead_ends": 0.6},
    invariants=[invariants.corridors_are_narrow],
    routes=find_gaps,
    fewest_rooms=0,
    spacing=8,
    defaults={"sides": (3, 9), "shapes": None},
)
HALLS = Style(
    "halls",
    _steps(
        "rooms hallways stairs loops entrance depth locks archways stocking",
        {"rooms": halls.build, "archways": halls.open_archways},
    ),
    options={"symmetry": 0.75},
    invariants=[invariants.rooms_share_walls],
    routes=find_gaps,
    spacing=-2,
    defaults={"sides": None, "shapes": None},
)
CYCLES = Style(
    "cycles",
    _steps(
        "rooms rings hallways loops elevation entrance winding depth locks doors stocking",
        {"rings": cycles.lay_rings, "winding": bend_hallways, "doors": cycles.thin_doors},
    ),
    options={"ring": 0.7},
    invariants=[invariants.each_floor_has_a_ring],
    fewest_rooms=cycles.FEWEST_ROOMS,
    spacing=2,
    defaults={"locks": 1, "shapes": {"rectangle": 12, "round": 4, "pillared": 2}},
)
STYLES: Mapping[str, Style] = MappingProxyType({each.name: each for each in (ROOMS, CAVES, MAZE, HALLS, CYCLES)})
