"""Work in other processes, which can be stopped at any moment and end when their parent does."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


class Processes(ProcessPoolExecutor):
    """A parent that has threads must "spawn" them. Once they are killed, what they owe raises BrokenExecutor."""

    def __init__(self, count: int, start_method: str | None = None, niceness: int = 0) -> None:
        count = min(count, 61) if sys.platform == "win32" else count  # ProcessPoolExecutor refuses more there
        super().__init__(count, multiprocessing.get_context(start_method), _start, (niceness,))

    @property
    def have_ended(self) -> bool:
        return self._shutdown_thread

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Cancelling the call kills the processes."""
        work = asyncio.wrap_future(self.submit(function, *arguments))
        try:
            return await asyncio.shield(work)  # Python 3.11 trips over a task that is cancelled as its pool breaks
        except asyncio.CancelledError:
            self.close()
            work.cancel()
            raise

    def close(self) -> None:
        """Kills them, for which only Python 3.14 has a public way."""
        pool: Any = self
        if not self.have_ended:
            pool._call_queue._reader.close()  # or the pool would wait for ever to finish half a message
            pool._result_queue._writer.close()
            for process in list(pool._processes.values()):
                process.kill()
        self.shutdown()


def _start(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    os._exit(0)
