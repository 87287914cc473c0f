"""The attempts at one dungeon, and the last resort that keeps an accepted request from failing.

For plain rooms that is a lattice, and `capacity` knows what it holds. For all else it is a witness: an attempt with
fixed streams that is seen to meet the request before any seed is tried. With no witness, the request is refused.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from lootwright.dungeon.digging.steps import ROOMS, STEPS
from lootwright.dungeon.grid.model import DungeonError, NoFit
from lootwright.dungeon.level import Dungeon
from lootwright.dungeon.planning.capacity import lattice_for
from lootwright.dungeon.planning.request import Request, Stocking
from lootwright.dungeon.planning.style import Step
from lootwright.dungeon.planning.vaults import Vault
from lootwright.sampling import Seed, Stream

_ATTEMPTS = 8  # and then one more, in a lattice
_ATTEMPTS_WITH_A_WITNESS = 40  # since all the seeds that use them up share one map
_WITNESSES = 24
_WITNESS_CELLS = 12_000_000  # in all its attempts, so that a large request is refused as promptly as a small one


class Attempt(NamedTuple):
    request: Request
    seed: Seed  # of the streams that make its map
    number: int
    is_last: bool = False


def needs_witness(request: Request) -> bool:
    return request.style is not ROOMS or bool(request.secrets or request.vaults or request.required)


def witness(request: Request, size: tuple[int, int], steps: Mapping[str, Step]) -> Attempt:
    """Raises an error if there is none."""
    bare = request._replace(**Stocking()._asdict())
    try:
        hash(key := (bare._replace(options=(*request.options.items(),), inputs=(), pools=()), size, (*steps.items(),)))  # type: ignore[arg-type]
    except TypeError:  # an option of the user's own style may be anything
        found = _search(bare, size, steps)
    else:
        found = _remembered(*key)
    return found._replace(request=request._replace(lattice=found.request.lattice))


def attempts(
    seed: Seed, request: Request, size: tuple[int, int], optional: tuple[Vault, ...], last_resort: Attempt | None
) -> Iterator[Attempt]:
    """The vaults that are not required are given up one by one."""
    for count in range(min(len(optional), request.rooms - len(request.vaults), _ATTEMPTS), 0, -1):
        kept = optional[
            : min(len(optional) * count // min(len(optional), _ATTEMPTS), request.rooms - len(request.vaults))
        ]
        for number in range(_ATTEMPTS // 2):
            yield Attempt(request._replace(vaults=request.vaults + kept), seed, number)
    for number in range(_ATTEMPTS_WITH_A_WITNESS if needs_witness(request) else _ATTEMPTS):
        yield Attempt(request, seed, number)
    yield last_resort or Attempt(_in_a_lattice(request, size), seed, _ATTEMPTS, True)


def run(
    attempt: Attempt,
    seed: Seed,
    size: tuple[int, int],
    steps: Mapping[str, Step],
    note: Callable[[str, Dungeon], object] | None = None,
) -> Dungeon:
    request, streams, number, _ = attempt
    dungeon = Dungeon(seed, *size, request.floors)
    dungeon.style = request.style.name
    idle = _idle_steps(request)
    for name, step in steps.items():
        if step not in idle:
            step(dungeon, request, Stream(seed if name == "stocking" else streams, f"dungeon {number} {name}"))
        if note:
            note(name, dungeon)
    return dungeon


def _idle_steps(request: Request) -> list[Step]:
    """Those with nothing to do. Seeding their streams would take a tenth of a small dungeon's time."""
    asked = (
        ("stairs", request.floors > 1),
        ("loops", request.loops),
        ("locks", request.locks),
        ("stocking", request.deck),
    )
    return [STEPS[name] for name, is_asked in asked if not is_asked]


@lru_cache(maxsize=32)
def _remembered(request: Request, size: tuple[int, int], steps: tuple[tuple[str, Step], ...]) -> Attempt:
    return _search(request._replace(options=dict(request.options), inputs={}, pools={}), size, dict(steps))


def _search(request: Request, size: tuple[int, int], steps: Mapping[str, Step]) -> Attempt:
    count = max(2, min(_WITNESSES, _WITNESS_CELLS // (size[0] * size[1] * request.floors)))
    causes = []
    for number in range(count + 1):
        attempt = Attempt(request if number < count else _in_a_lattice(request, size), "witness", number, True)
        try:
            run(attempt, "witness", size, steps)
        except NoFit as error:
            causes.append(error.cause)
        else:
            return attempt
    asked = [name for name in ("rooms", "locks", "loops", "secrets", "vaults") if getattr(request, name)]
    raise DungeonError(
        f"this request does not fit the style {request.style.name} on a map of {size[0]}x{size[1]}:"
        f" {max(causes, key=causes.count)}",
        "Ask for a larger map" + (f", or for other numbers of {', '.join(asked)}." if asked else "."),
    )


def _in_a_lattice(request: Request, size: tuple[int, int]) -> Request:
    bridges = request.locks + request.secrets
    return request._replace(lattice=lattice_for(*size, request.floors, request.rooms, bridges, request.loops))
