"""Rolls that nest deeply, as those of a table that reaches itself can."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from lootwright import limits
from lootwright.dealing.program.placed_formula import roll_error
from lootwright.dealing.program.table import CompiledTable
from lootwright.errors import RollError
from lootwright.portable import IN_PYTHON

SHALLOW = 40  # so many levels fit within Python's usual limit
DEEPEST = limits.ROLL_NESTING if IN_PYTHON else limits.EXPORTED_NESTING
_FRAMES = 12 * limits.ROLL_NESTING
_CHANGING = Lock()


def too_deep(table: CompiledTable, is_overridden: bool) -> RollError:
    cause = f"rolls are nested more than the limit of {DEEPEST:,} deep"
    fix = "Make it less likely to reach itself" + (", or lift() what forces it to." if is_overridden else ".")
    return roll_error(table.source.origin, cause, fix, is_endless=True)


@contextmanager
def deep_stack() -> Iterator[None]:
    """Raises Python's recursion limit for a while, so that ours is met first, in both builds."""
    frames = _FRAMES if sys.getrecursionlimit() < 10**9 else 0  # the limit is a C int
    _move_limit(frames)
    try:
        yield
    finally:
        _move_limit(-frames)


def _move_limit(frames: int) -> None:
    with _CHANGING:  # each thread takes back only what it added
        sys.setrecursionlimit(sys.getrecursionlimit() + frames)
