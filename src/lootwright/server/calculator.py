"""Odds in a process of their own, since compiled code would hold up the threads that roll."""

import asyncio
import pickle
from collections import OrderedDict
from concurrent.futures import BrokenExecutor
from functools import lru_cache
from typing import Any

from lootwright import limits
from lootwright.dealing import Dealer
from lootwright.errors import LootwrightError, UsageError
from lootwright.processes import Processes
from lootwright.tables import Deck

_ANSWERS_KEPT = 256


class Busy(LootwrightError):
    """Too many questions are waiting, or the server is stopping."""


class Calculator:
    """It takes one question at a time, and remembers the latest answers."""

    def __init__(self) -> None:
        self._process: Processes | None = None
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
        if self._process is not None:
            self._process.close()

    async def _calculated(self, deck: Deck, question: bytes) -> dict[str, Any]:
        stopping = Busy("the server is stopping", "Ask another.")
        if self._is_closed:
            raise stopping
        if self._process is None or self._process.have_ended:
            self._process = Processes(1, "spawn", niceness=10)
        try:
            return await asyncio.wait_for(self._process.run(_answer, _packed(deck), question), limits.ODDS_SECONDS)
        except (TimeoutError, BrokenExecutor):
            if self._is_closed:
                raise stopping from None
            cause = f"the odds took longer than the limit of {limits.ODDS_SECONDS} seconds"
            raise UsageError(cause, "Ask about fewer rolls, or use lootwright odds.") from None


def _answer(deck: bytes, question: bytes) -> dict[str, Any]:
    from lootwright.odds.listing import Listing
    from lootwright.purse import one_purse

    saved, table, inputs, rolls = pickle.loads(question)
    dealer = _unpacked(deck).dealer(saved=saved)
    with one_purse():
        return Listing(dealer.odds(table, inputs=inputs, rolls=rolls)).to_json()


_packed = lru_cache(maxsize=1)(pickle.dumps)
_unpacked = lru_cache(maxsize=1)(pickle.loads)
