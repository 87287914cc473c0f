"""Rolls that nest deeply, as those of a table that reaches itself can."""

import sys
from collections.abc import Callable
from contextvars import copy_context
from threading import Lock, Thread
from typing import TypeVar

from lootwright import limits
from lootwright.dealing.program.placed_formula import roll_error
from lootwright.dealing.program.table import CompiledTable
from lootwright.dealing.state.dealer_state import DealerState
from lootwright.errors import RollError
from lootwright.portable import IN_PYTHON

SHALLOW = 40  # so many levels fit within Python's usual limit
LEVELS = 150  # on one thread: about 150 kB of its stack
DEEPEST = limits.ROLL_NESTING if IN_PYTHON else limits.EXPORTED_NESTING
_FRAMES = 12 * limits.ROLL_NESTING
_CHANGING = Lock()
_Result = TypeVar("_Result")


def too_deep(table: CompiledTable, is_overridden: bool) -> RollError:
    cause = f"rolls are nested more than the limit of {DEEPEST:,} deep"
    fix = "Make it less likely to reach itself" + (", or lift() what forces it to." if is_overridden else ".")
    return roll_error(table.source.origin, cause, fix, is_endless=True)


def go_deeper(depth: int, state: DealerState, work: Callable[[], _Result]) -> _Result:
    """Makes room, at SHALLOW and every LEVELS after it, so that our own limit is met before Python's or the stack's."""
    if depth > SHALLOW:
        return _on_a_new_stack(state, work)
    frames = _FRAMES if sys.getrecursionlimit() < 10**9 else 0  # the limit is a C int
    _move_limit(frames)
    try:
        return work()
    finally:
        _move_limit(-frames)


def _on_a_new_stack(state: DealerState, work: Callable[[], _Result]) -> _Result:
    """Compiled code does not notice the end of its stack, and a game's thread may have only half a megabyte."""
    from concurrent.futures import Future

    outcome = Future[_Result]()

    def carry_on() -> None:
        state.pass_to_this_thread()
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    (thread := Thread(target=copy_context().run, args=[carry_on])).start()
    try:
        return outcome.result()
    finally:
        thread.join()  # even after Ctrl-C, since the call can be undone only once it has ended
        state.pass_to_this_thread()


def _move_limit(frames: int) -> None:
    with _CHANGING:  # each thread takes back only what it added
        sys.setrecursionlimit(sys.getrecursionlimit() + frames)
