"""The attempts at one dungeon, and the last resort that keeps an accepted request from failing.

For plain rooms that is a lattice, and `capacity` knows what it holds. For all else it is a witness: an attempt with
fixed streams that is seen to meet the request before any seed is tried. With no witness, the request is refused.
"""

from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from typing import NamedTuple

from lootwright.dungeon.digging.steps import ROOMS, STEPS
from lootwright.dungeon.grid.model import DungeonError, NoFit
from lootwright.dungeon.level import Dungeon
from lootwright.dungeon.planning.capacity import lattice_for
from lootwright.dungeon.planning.request import Request
from lootwright.dungeon.planning.style import Step
from lootwright.dungeon.planning.vaults import Vault
from lootwright.portable import IN_PYTHON, FrozenDict, PythonOnly, can_hash
from lootwright.sampling import Seed, Stream

_ATTEMPTS = 8  # and then one more, in a lattice
_ATTEMPTS_WITH_A_WITNESS = 40  # since all the seeds that use them up share one map
_WITNESSES = 24
_WITNESS_CELLS = 12_000_000  # in all its attempts, so that a large request is refused as promptly as a small one
_NOTHING = FrozenDict({})

Stages = dict[str, Dungeon]
Steps = tuple[tuple[str, Step], ...]


class Attempt(NamedTuple):
    request: Request
    seed: Seed  # of the streams that make its map
    number: int


def needs_witness(request: Request) -> bool:
    return request.style is not ROOMS or bool(request.secrets or request.vaults or request.required)


def witness(request: Request, size: tuple[int, int], steps: Mapping[str, Step]) -> Attempt:
    """Raises an error if there is none."""
    bare = request._replace(deck=None, inputs=_NOTHING, pools=_NOTHING, dealer=None, difficulty=None)
    bare = bare._replace(options=FrozenDict(request.options))
    listed = tuple(steps.items())
    # An option of the user's own style may be anything.
    found = _search(bare, size, listed) if IN_PYTHON and not can_hash((bare, listed)) else _known(bare, size, listed)
    return found._replace(request=request._replace(lattice=found.request.lattice))


def first_that_fits(
    seed: Seed,
    request: Request,
    size: tuple[int, int],
    steps: Mapping[str, Step],
    optional: tuple[Vault, ...],
    last_resort: Attempt | None,
    stages: PythonOnly[Stages | None],
) -> Dungeon:
    """The vaults that are not required are given up one by one."""
    rounds: list[tuple[Request, int]] = []
    spare = request.rooms - len(request.vaults)
    for count in range(min([len(optional), spare, _ATTEMPTS]), 0, -1):
        kept = optional[: min(len(optional) * count // min(len(optional), _ATTEMPTS), spare)]
        rounds.append((request._replace(vaults=request.vaults + kept), _ATTEMPTS // 2))
    rounds.append((request, _ATTEMPTS_WITH_A_WITNESS if needs_witness(request) else _ATTEMPTS))
    for asked, count in rounds:
        for number in range(count):
            try:
                return _run(Attempt(asked, seed, number), seed, size, steps, stages)
            except NoFit:
                continue
    return _run(last_resort or Attempt(_in_a_lattice(request, size), seed, _ATTEMPTS), seed, size, steps, stages)


def _run(
    attempt: Attempt, seed: Seed, size: tuple[int, int], steps: Mapping[str, Step], stages: PythonOnly[Stages | None]
) -> Dungeon:
    """It leaves `stages` with a copy of the dungeon after each step."""
    request, streams, number = attempt
    if stages is not None:
        stages.clear()
    dungeon = Dungeon(seed, size[0], size[1], request.floors)
    dungeon.style = request.style.name
    idle = _idle_steps(request)
    for name, step in steps.items():
        if step not in idle:
            step(dungeon, request, Stream(seed if name == "stocking" else streams, f"dungeon {number} {name}"))
        if stages is not None:
            stages[name] = deepcopy(dungeon)
    return dungeon


def _idle_steps(request: Request) -> list[Step]:
    """Those with nothing to do. Seeding their streams would take a tenth of a small dungeon's time."""
    asked = (
        ("stairs", request.floors > 1),
        ("loops", request.loops > 0),
        ("locks", request.locks > 0),
        ("stocking", request.deck is not None),
    )
    return [STEPS[name] for name, is_asked in asked if not is_asked]


@lru_cache(maxsize=32)
def _known(request: Request, size: tuple[int, int], steps: Steps) -> Attempt:
    return _search(request, size, steps)


def _search(request: Request, size: tuple[int, int], steps: Steps) -> Attempt:
    count = max(2, min(_WITNESSES, _WITNESS_CELLS // (size[0] * size[1] * request.floors)))
    causes: list[str] = []
    for number in range(count + 1):
        attempt = Attempt(request if number < count else _in_a_lattice(request, size), "witness", number)
        try:
            _run(attempt, "witness", size, dict(steps), None)
            return attempt
        except NoFit as error:
            causes.append(error.cause)
    counts = {"rooms": request.rooms, "locks": request.locks, "loops": request.loops, "secrets": request.secrets}
    asked = [name for name, number in {**counts, "vaults": len(request.vaults)}.items() if number]
    raise DungeonError(
        f"this request does not fit the style {request.style.name} on a map of {size[0]}x{size[1]}:"
        f" {max(causes, key=causes.count)}",
        "Ask for a larger map" + (f", or for other numbers of {', '.join(asked)}." if asked else "."),
    )


def _in_a_lattice(request: Request, size: tuple[int, int]) -> Request:
    bridges = request.locks + request.secrets
    return request._replace(
        lattice=lattice_for(size[0], size[1], request.floors, request.rooms, bridges, request.loops)
    )
