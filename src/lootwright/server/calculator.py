"""Odds in a process of their own, since compiled code would hold up the threads that roll."""

import asyncio
import faulthandler
import multiprocessing
import os
import pickle
import signal
import threading
from collections import OrderedDict
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache
from multiprocessing.connection import wait
from typing import Any

from lootwright import limits
from lootwright.dealing import Dealer
from lootwright.errors import LootwrightError, UsageError
from lootwright.tables import Deck

_ANSWERS_KEPT = 256


class Busy(LootwrightError):
    """Too many questions are waiting, or the server is stopping."""


class Calculator:
    """It takes one question at a time, and remembers the latest answers."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._is_closed = False
        self._answers: OrderedDict[tuple[Deck, bytes], dict[str, Any]] = OrderedDict()

    async def odds(self, dealer: Dealer, table: str, inputs: dict[str, Any], rolls: int) -> dict[str, Any]:
        key = dealer.deck, pickle.dumps((dealer.save(), table, inputs, rolls))
        if key in self._answers:
            return self._answers[key]
        if self._waiting >= limits.WAITING_ODDS:
            raise Busy(f"{limits.WAITING_ODDS} questions about odds are already waiting", "Try again shortly.")
        self._waiting += 1
        try:
            async with self._turn:
                answer = self._answers.get(key) or await self._calculated(*key)
        finally:
            self._waiting -= 1
        self._answers[key] = answer
        if len(self._answers) > _ANSWERS_KEPT:
            self._answers.popitem(last=False)
        return answer

    def close(self) -> None:
        self._is_closed = True
        if self._pool is not None:
            for process in list(self._pool._processes.values()):  # only Python 3.14 has a public way
                process.kill()
            self._pool.shutdown()

    async def _calculated(self, deck: Deck, question: bytes) -> dict[str, Any]:
        stopping = Busy("the server is stopping", "Ask another.")
        if self._is_closed:
            raise stopping
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)
        try:
            work = self._pool.submit(_answer, _packed(deck), question, limits.ODDS_SECONDS)
            return await asyncio.wrap_future(work)
        except BrokenProcessPool:
            if self._is_closed:
                raise stopping from None
            self._pool = None
            cause = f"the odds took longer than the limit of {limits.ODDS_SECONDS} seconds"
            raise UsageError(cause, "Ask about fewer rolls, or use lootwright odds.") from None


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server hears it
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    wait([multiprocessing.parent_process().sentinel])  # type: ignore[union-attr]
    os._exit(0)


def _answer(deck: bytes, question: bytes, seconds: int) -> dict[str, Any]:
    from lootwright.odds.listing import Listing

    saved, table, inputs, rolls = pickle.loads(question)
    with open(os.devnull, "w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)  # it ends even compiled code
        try:
            dealer = _unpacked(deck).dealer(saved=saved)
            return Listing(dealer.odds(table, inputs=inputs, rolls=rolls, max_states=limits.SERVED_STATES)).to_json()
        finally:
            faulthandler.cancel_dump_traceback_later()


_packed = lru_cache(maxsize=1)(pickle.dumps)
_unpacked = lru_cache(maxsize=1)(pickle.loads)
