"""Which things of a later version were there in an earlier one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

Thing = TypeVar("Thing")


def matched(old: Sequence[Thing], new: Sequence[Thing], *keys: Callable[[Thing], Hashable]) -> dict[int, int]:
    """From index to index, each new thing's old one with the same key: by the first key, or failing that the next."""
    matches: dict[int, int] = {}
    for key in keys:
        free = defaultdict(list)
        for index in sorted(set(range(len(old))) - set(matches.values()), reverse=True):
            free[key(old[index])].append(index)
        for index, thing in enumerate(new):
            if index not in matches and (found := free[key(thing)]):
                matches[index] = found.pop()
    return matches
