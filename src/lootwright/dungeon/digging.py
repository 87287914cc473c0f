"""`dig`: checks a request, and runs the steps."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from lootwright.dungeon.capacity import lattice_for
from lootwright.dungeon.level import Dungeon
from lootwright.dungeon.model import DungeonError, NoFit
from lootwright.dungeon.plots import SMALLEST_ROOM
from lootwright.dungeon.request import Request, by_name, count_rooms, read_shapes, read_size, whole
from lootwright.dungeon.steps import STEPS, Step
from lootwright.dungeon.steps.stocking import read_stocking
from lootwright.errors import did_you_mean
from lootwright.files import FilePath
from lootwright.sampling import Seed, Stream, system_seed

if TYPE_CHECKING:
    from lootwright.dealing import Dealer
    from lootwright.formulas import Formula
    from lootwright.tables import Deck, Table

_ATTEMPTS = 8  # and then one more, in a lattice


def dig(
    seed: Seed | None = None,
    *,
    size: tuple[int, int] | str = (80, 50),
    rooms: int | None = None,
    floors: int = 1,
    locks: int = 0,
    loops: int = 0,
    sides: "str | tuple[int, int] | Formula | None" = None,
    shapes: "Mapping[str, float] | Sequence[str] | Table | None" = None,
    deck: "Deck | Dealer | FilePath | None" = None,
    inputs: Mapping[str, Any] | None = None,
    pools: Mapping[str, float | str] | None = None,
    replace: Mapping[str, Step] | None = None,
    after: Mapping[str, Step] | None = None,
    watch: Callable[[str, Dungeon], object] | None = None,
) -> Dungeon:
    """A dungeon that can be won. `rooms`, `locks` and `loops` count over all floors.

    sides: dice for the sides of rooms, or the (shortest, longest) of a bell.
    shapes: weights of "rectangle", "round", "cave", "pillared", and templates drawn with `.` and `#`.
    deck, inputs, pools: what stocks the rooms, its inputs, and each pool's chance in an ordinary room.
        A Dealer in place of the deck shares its stock with the dungeon, and makes the drops its way.
    replace, after: your own steps, by the name of the step that each replaces or follows.
    watch: is given each step's name, and a copy of the dungeon as that step left it.

    >>> len(dig(7, rooms=20, floors=2, locks=2).keys)
    2
    """
    seed = system_seed() if seed is None else seed
    size = read_size(size, SMALLEST_ROOM + 2)
    floors, locks, loops = whole("floors", floors, 1), whole("locks", locks), whole("loops", loops)
    rooms, rolled = count_rooms(size, floors, rooms, locks, loops, sides)
    picker, required = read_shapes(shapes, size)
    request = Request(rooms, floors, locks, loops, rolled, picker, *read_stocking(deck, inputs, pools), 0, required)
    steps = _arrange(replace, after) if replace or after else STEPS
    if watch and not callable(watch):
        raise DungeonError(f"watch is a function of (name, dungeon), not this {type(watch).__name__}")

    for attempt in range(_ATTEMPTS + 1):
        if attempt == _ATTEMPTS:
            request = request._replace(lattice=lattice_for(*size, floors, rooms, locks, loops))
        dungeon = Dungeon(seed, *size, floors)
        stages = []
        try:
            for name, step in steps.items():
                step(dungeon, request, Stream(seed, f"dungeon {attempt} {name}"))
                if watch:
                    stages.append((name, deepcopy(dungeon)))
            break
        except NoFit:
            if request.lattice:
                raise
    if watch:
        for name, stage in stages:
            watch(name, stage)
    return dungeon


def _arrange(replace: Mapping[str, Step] | None, after: Mapping[str, Step] | None) -> dict[str, Step]:
    replace, after = by_name("replace", replace, '{"rooms": step}'), by_name("after", after, '{"rooms": step}')
    for name, step in (*replace.items(), *after.items()):
        if name not in STEPS:
            raise DungeonError(f'there is no step "{name}"', did_you_mean(name, STEPS, "steps"))
        if not callable(step):
            raise DungeonError(f'the step given for "{name}" is not a function of (dungeon, request, stream)')
    steps = {}
    for name, step in STEPS.items():
        steps[name] = replace.get(name, step)
        if name in after:
            steps[f"after {name}"] = after[name]
    return steps
