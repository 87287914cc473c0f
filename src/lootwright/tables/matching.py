"""Which things of a later version were there in an earlier one."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

Thing = TypeVar("Thing")


def matched(old: Sequence[Thing], new: Sequence[Thing], *keys: Callable[[Thing], Hashable]) -> dict[int, int]:
    """From index to index, each new thing's old one with the same key: by the first key, or failing that the next."""
    matches: dict[int, int] = {}
    for key in keys:
        taken = set(matches.values())
        free: dict[Hashable, list[int]] = {}
        for index in range(len(old) - 1, -1, -1):
            if index not in taken:
                free.setdefault(key(old[index]), []).append(index)
        for index, thing in enumerate(new):
            if index not in matches and (found := free.get(key(thing))):
                matches[index] = found.pop()
    return matches
