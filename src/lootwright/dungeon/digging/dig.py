"""`dig`: checks a request, and runs the steps."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from lootwright import limits
from lootwright.dungeon.digging.attempts import Attempt, Stages, first_that_fits, needs_witness, witness
from lootwright.dungeon.digging.steps import ROOMS
from lootwright.dungeon.digging.steps.secrets import hide_doors
from lootwright.dungeon.digging.steps.stocking import roll_vaults
from lootwright.dungeon.digging.steps.vaults import join_vaults
from lootwright.dungeon.grid.layout import check_size
from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.level import Dungeon
from lootwright.dungeon.planning.mixtures import read_shapes
from lootwright.dungeon.planning.plots import SMALLEST_ROOM
from lootwright.dungeon.planning.pools import read_stocking
from lootwright.dungeon.planning.request import Request, Stocking, count_rooms, read_options
from lootwright.dungeon.planning.style import Step, Style, arrange
from lootwright.dungeon.planning.values import read_size, whole
from lootwright.dungeon.planning.vaults import Vault, check_tables, read_vaults
from lootwright.errors import did_you_mean
from lootwright.files import FilePath
from lootwright.portable import PythonOnly, Unchecked, Whole
from lootwright.sampling import Seed, Stream, system_seed

if TYPE_CHECKING:
    from lootwright.dealing import Dealer
    from lootwright.formulas import Formula
    from lootwright.tables import Deck, Table


def dig(
    seed: Seed | None = None,
    *,
    style: str | Style = "rooms",
    options: Unchecked[Mapping[str, Any] | None] = None,
    size: tuple[int, int] | str = (80, 50),
    rooms: int | None = None,
    floors: Whole = 1,
    locks: int | None = None,
    loops: Whole = 0,
    secrets: Whole = 0,
    sides: "str | tuple[int, int] | Formula | None" = None,
    shapes: "Mapping[str, float] | Sequence[str] | Table | None" = None,
    vaults: Unchecked[Sequence[Vault] | None] = None,
    deck: "Deck | Dealer | FilePath | None" = None,
    inputs: Unchecked[Mapping[str, Any] | None] = None,
    pools: Unchecked[Mapping[str, float | str] | None] = None,
    difficulty: tuple[int, int] | str | None = None,
    replace: PythonOnly[Mapping[str, Step] | None] = None,
    after: PythonOnly[Mapping[str, Step] | None] = None,
    watch: PythonOnly[Callable[[str, Dungeon], object] | None] = None,
) -> Dungeon:
    """A dungeon that can be won. `rooms`, `locks`, `loops` and `secrets` count over all floors.

    style, options: "rooms", "caves", "maze", "halls", "cycles" or a Style of your own, and that style's options.
    sides: dice for the sides of rooms, or the (shortest, longest) of a bell.
    shapes: weights of "rectangle", "round", "cave", "cavern", "pillared", and templates drawn with `.` and `#`.
    vaults: rooms drawn by hand, besides those of the deck's table `vaults`.
    deck, inputs, pools: what stocks the rooms, its inputs, and each pool's chance in an ordinary room.
        A Dealer in place of the deck shares its stock with the dungeon, and makes the drops its way.
    difficulty: the `depth` that the deck is given at the start and in the deepest room, or "off" for each room's own.
    replace, after: your own steps, by the name of the step that each replaces or follows.
    watch: is given each step's name, and a copy of the dungeon as that step left it.

    >>> len(dig(7, rooms=20, floors=2, locks=2).keys)
    2
    """
    seed = system_seed() if seed is None else seed
    kind, extent = _find_style(style), read_size(size, SMALLEST_ROOM + 2)
    floors, loops, secrets = whole("floors", floors, 1), whole("loops", loops), whole("secrets", secrets)
    check_size(extent[0], extent[1], floors)
    locks = floors * kind.defaults.get("locks", 0) if locks is None else whole("locks", locks)
    if kind.defaults:
        sides, shapes = _given_or_usual(kind, "sides", sides), _given_or_usual(kind, "shapes", shapes)
    if watch and not callable(watch):
        raise DungeonError(f"watch is a function of (name, dungeon), not this {type(watch).__name__}")
    stocking = read_stocking(deck, inputs, pools, difficulty)
    required, optional = _pick_vaults(vaults, stocking, seed, extent) if vaults is not None or deck else ((), ())
    count, lengths = count_rooms(kind, extent, floors, rooms, locks, loops, secrets, sides, len(required))
    picker, always = read_shapes(shapes, extent)
    shares = read_options(kind, options)
    request = Request(
        kind, shares, count, floors, locks, loops, secrets, lengths, picker, always, required, *stocking, 0
    )

    steps = _with_features(kind.steps, bool(required or optional), bool(secrets))
    last_resort: Attempt | None = None
    if replace or after:
        steps = arrange(steps, replace, after)
    elif needs_witness(request):
        last_resort = witness(request, extent, steps)
    stages: Stages = {}
    dungeon = first_that_fits(seed, request, extent, steps, optional, last_resort, stages if watch else None)
    if watch:
        for name, stage in stages.items():
            watch(name, stage)
    return dungeon


def _find_style(given: Any) -> Style:
    if isinstance(given, Style):
        return given
    if isinstance(given, str) and given == ROOMS.name:
        return ROOMS
    styles = _built_in_styles()
    if not isinstance(given, str) or given not in styles:
        raise DungeonError(f'there is no style "{given}"', did_you_mean(given, styles, "styles"))
    return styles[given]


@lru_cache(maxsize=1)
def _built_in_styles() -> Mapping[str, Style]:
    from lootwright.dungeon.digging.styles import STYLES

    return STYLES


def _given_or_usual(style: Style, name: str, given: Any) -> Any:
    if given is not None and style.defaults.get(name, given) is None:
        raise DungeonError(f"the style {style.name} has no use for {name}", "Leave that out, or draw a vault.")
    return style.defaults.get(name) if given is None else given


def _pick_vaults(
    given: Any, stocking: Stocking, seed: Seed, size: tuple[int, int]
) -> tuple[tuple[Vault, ...], tuple[Vault, ...]]:
    """Those that are required, and those that came up by chance and could fit."""
    picked: list[tuple[Vault, bool]] = []
    for number, vault in enumerate(read_vaults(given)):
        if stocking.deck is not None:
            check_tables(vault, stocking.deck)
        if Stream(seed, "dungeon vault", number).coin(vault.chance):
            picked.append((vault, vault.chance == 1))
    picked += roll_vaults(stocking, seed)
    if len(picked) > limits.VAULTS:
        raise DungeonError(f"a dungeon has at most {limits.VAULTS} vaults", "Ask for fewer.")
    for vault, is_required in picked:
        if is_required and not vault.ways_to_fit(size[0], size[1]):
            fix = f"It needs one of {vault.width + 2}x{vault.height + 2} or more."
            raise DungeonError(f'vault "{vault.name}" does not fit on the map', fix)
    optional = [vault for vault, is_required in picked if not is_required and vault.ways_to_fit(size[0], size[1])]
    return tuple(vault for vault, is_required in picked if is_required), tuple(optional)


def _with_features(steps: Mapping[str, Step], vaults: bool, secrets: bool) -> Mapping[str, Step]:
    """Vaults and secrets are the same in every style, so their steps join it when they are asked for."""
    if not (vaults or secrets):
        return steps
    order = list(steps.items())
    for name, step, is_wanted, followers in (
        ("vaults", join_vaults, vaults, ("rings", "hallways")),
        ("secrets", hide_doors, secrets, ("entrance", "depth")),
    ):
        if is_wanted and name not in steps:
            place = next((at for at, (each, _) in enumerate(order) if each in followers), None)
            if place is None:
                raise DungeonError(f"this style has no place for {name}", f'Give it a step "{followers[1]}".')
            order[place:place] = [(name, step)]
    return dict(order)
