"""Calculations run in other processes, where a slow one holds nothing up and can be stopped."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any

from lootwright.errors import UsageError
from lootwright.processes import Processes, Result

_idle: deque[Processes] = deque(maxlen=8)  # the last has the latest deck compiled; one that falls out ends


class Lane:
    """One calculation at a time. Asking for another gives up the last, whose caller is cancelled.

    Unwanted work may go on for `patience` seconds, since stopping it costs a new process.
    """

    def __init__(self, patience: float = 0.4) -> None:
        self._patience = patience
        self._work: asyncio.Future[Any] | None = None
        self._caller: asyncio.Task[Any] | None = None

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        self.disown()
        self._caller = me = asyncio.current_task()
        try:
            if self._work is not None and not self._work.done():
                await asyncio.wait([self._work], timeout=self._patience)
                self._work.cancel()
            self._work = work = asyncio.ensure_future(in_background(function, *arguments))
            work.add_done_callback(lambda _: work.cancelled() or work.exception())  # its caller may be gone
            return await asyncio.shield(work)
        finally:
            if self._caller is me:
                self._caller = None

    def disown(self) -> None:
        """The answer that is on its way will reach nobody."""
        if self._caller is not None:
            self._caller.cancel()

    def stop(self) -> None:
        for task in (self._caller, self._work):
            if task is not None:
                task.cancel()


async def in_background(function: Callable[..., Result], *arguments: Any) -> Result:
    while _idle and _idle[-1].have_ended:
        _idle.pop()
    process = _idle.pop() if _idle else Processes(1, "spawn")
    try:
        return await process.run(function, *arguments)
    except BrokenExecutor:
        raise UsageError("the calculation was stopped, perhaps for lack of memory", "Ask for less at once.") from None
    finally:
        _idle.append(process)
