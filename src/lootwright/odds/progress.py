"""How far a calculation has come, for whoever is listening."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

Listener = Callable[[float], None]  # it is told the share that is done, which may be less than it was last told
Piece = TypeVar("Piece")
Done = TypeVar("Done")
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    before = _listener.get()
    _listener.set(listener)
    try:
        yield
    finally:
        _listener.set(before)


def report(share: float) -> None:
    if (listener := _listener.get()) is not None:
        listener(share)


def each_done(work: Callable[[Piece], Done], pieces: Collection[Piece]) -> dict[Piece, Done]:
    """What is reported during one piece counts as a share of that piece."""
    listener = _listener.get()
    results: dict[Piece, Done] = {}
    for done, piece in enumerate(pieces):
        with listening(listener and partial(_within, listener, done, len(pieces))):
            report(0)
            results.setdefault(piece, work(piece))
    return results


def _within(listener: Listener, done: int, count: int, share: float) -> None:
    listener((done + share) / count)
