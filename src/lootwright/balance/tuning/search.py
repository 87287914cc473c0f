"""Finds where a function of one number reaches a target, with no knowledge of which way it runs."""

from collections.abc import Callable, Iterator
from math import inf

_REACH = 1e15  # how many times larger or smaller than at the start the number may become
_EDGE_STEPS = 24
_ROOT_STEPS = 200
_NEAR = 1e-12


def solve(
    function: Callable[[float], float | None], target: float, start: float, limits: tuple[float, float]
) -> tuple[float | None, list[float]]:
    """The number, or None if no two tries lie around the target; and all the values that the function gave.

    The function gives None for a number that cannot be used.
    """
    seen: dict[float, float | None] = {}

    def miss(number: float) -> float | None:
        """From -1 to 1, so that an endless wait is a value like any other."""
        if number not in seen:
            seen[number] = function(number)
        if (value := seen[number]) is None:
            return None
        return 1.0 if value == inf else (value - target) / (value + target) if value != target else 0.0

    start = start or min(1.0, limits[1] / 2)
    found = start if miss(start) == 0 else None
    first = miss(start)
    walks = [_walk(miss, start, limits[0]), _walk(miss, start, limits[1])]
    ends = [(start, first or 0.0)] * 2
    while found is None and first is not None and walks:
        side = 0 if abs(ends[0][1]) < abs(ends[-1][1]) else len(walks) - 1  # go on where it has come nearer
        if (step := next(walks[side], None)) is None:
            del walks[side], ends[side]
        elif step[1] == 0:
            found = step[0]
        elif step[1] * first < 0:
            found = _root(lambda number: miss(number) or 0.0, ends[side], step)
        else:
            ends[side] = step
    return found, [value for value in seen.values() if value is not None]


def _root(miss: Callable[[float], float], first: tuple[float, float], second: tuple[float, float]) -> float:
    """Between two tries that miss on opposite sides, by the Illinois method. SciPy would double the install."""
    (kept, kept_miss), (last, last_miss) = first, second
    for _ in range(_ROOT_STEPS):
        if abs(last_miss) < _NEAR or abs(last - kept) <= _NEAR * abs(last):
            break
        number = (kept * last_miss - last * kept_miss) / (last_miss - kept_miss)
        value = miss(number)
        kept, kept_miss = (last, last_miss) if value * last_miss < 0 else (kept, kept_miss / 2)
        last, last_miss = number, value
    return last


def _walk(miss: Callable[[float], float | None], start: float, limit: float) -> Iterator[tuple[float, float]]:
    """Numbers from the start toward the limit, in ever longer steps; past the last usable one, in ever shorter."""
    number, factor = start, 2.0
    while number != limit:
        ahead = min(limit, number * factor) if limit > start else max(limit, number / factor)
        if not start / _REACH < ahead < start * _REACH:
            if limit > start:
                return
            ahead = limit
        if (value := miss(ahead)) is None:
            for _ in range(_EDGE_STEPS):
                if (value := miss(middle := (number + ahead) / 2)) is None:
                    ahead = middle
                else:
                    yield (number := middle), value
            return
        yield ahead, value
        number, factor = ahead, min(factor * 2, 1000.0)
