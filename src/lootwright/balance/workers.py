"""Runs a simulation's chunks on an Executor: local processes, a Dask cluster or the caller's own."""

import logging
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from functools import lru_cache
from time import monotonic
from typing import Any

from lootwright.balance.trials import Job, Totals
from lootwright.errors import LootwrightError, UsageError
from lootwright.extras import require
from lootwright.processes import Processes

_BYTES_PER_CHUNK = 50_000  # a task carries the deck, so that of a large deck gets more chunks to pay for it
_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 20  # for a worker to come back, or a busy scheduler to answer


def run_on(
    executor: Executor, job: Job, totals: Totals, workers: int, watch: Callable[[], None] | None
) -> Generator[int, None, None]:
    """Like Job.run. Only a few tasks for each worker are out at once, which keeps memory constant.

    `watch` is called while a task keeps it waiting, and raises if that wait would never end.
    """
    try:
        packed = pickle.dumps(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        fix = "Define its functions and classes at the top of a module, or simulate without workers."
        raise UsageError(f"the deck cannot be sent to workers: {error}", fix) from None
    step = 1 + len(packed) // _BYTES_PER_CHUNK
    waiting = iter(job.chunks[::step])
    running: deque[Future[Totals]] = deque()
    try:
        while totals.trials < job.trials:
            while len(running) < max(4 * workers, 32) and (first := next(waiting, None)) is not None:
                running.append(executor.submit(_task, packed, job.chunks[first : first + step]))
            part = _result(running[0], watch)
            running.popleft()
            totals.add(part.trials, part.empty, part.items, part.tags)
            totals.outcomes += part.outcomes
            yield totals.trials
    except BrokenExecutor:
        fix = 'Use fewer if memory ran out. In a script, call simulate under `if __name__ == "__main__":`.'
        raise LootwrightError("a worker stopped before its work was done", fix) from None
    finally:
        # Ours drop their tasks as they close. Python 3.11 trips over one that is cancelled as its pool breaks.
        if watch is None and not isinstance(executor, Processes):
            for future in running:
                future.cancel()


@contextmanager
def cluster(address: str) -> Iterator[tuple[Any, int, Callable[[], None]]]:
    """The client of a Dask scheduler, how many tasks it can run at once, and a watch on its health."""
    require("dask")
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        fix = "Give the address that `dask scheduler` prints, as in tcp://127.0.0.1:8786."
        raise UsageError(f'cannot reach a Dask scheduler at "{address}": {error}', fix) from None
    idle_since: float | None = None

    def threads() -> int:
        if client.status != "running":
            raise ConnectionError
        return sum(client.nthreads(callback_timeout=_PATIENCE_SECONDS).values())

    def watch() -> None:
        """Dask itself waits for ever for a new worker."""
        nonlocal idle_since
        idle_since = None if threads() else idle_since or monotonic()
        if idle_since is not None and monotonic() - idle_since > _PATIENCE_SECONDS:
            fix = "See their logs, and start one again with `dask worker`."
            raise LootwrightError(f'the Dask scheduler at "{address}" has lost all its workers', fix)

    try:
        if not (count := threads()):
            raise UsageError(f'the Dask scheduler at "{address}" has no workers', "Start one with `dask worker`.")
        yield client, count, watch  # not its Executor, whose tasks never end once the scheduler is gone
    except ImportError as error:
        raise UsageError(f"a Dask worker cannot run the deck: {error}", "Install lootwright on each.") from None
    except KilledWorker:
        raise LootwrightError("each Dask worker that took one of the tasks died", "See their logs.") from None
    except Exception as error:
        # What a call raises once the scheduler is gone depends on the moment, and may be a bare Exception.
        if isinstance(error, LootwrightError) or (
            client.status == "running" and not isinstance(error, OSError | CancelledError)
        ):
            raise
        fix = "See its log, and start it again with `dask scheduler`."
        raise LootwrightError(f'the connection to the Dask scheduler at "{address}" was lost', fix) from None
    finally:
        log = logging.getLogger("distributed.client")
        level = log.level
        log.setLevel(logging.CRITICAL)  # closing a client that tries to reconnect logs tracebacks
        with suppress(OSError):
            client.close(timeout=1)
        log.setLevel(level)


def _result(future: Future[Totals], watch: Callable[[], None] | None) -> Totals:
    while watch is not None:
        try:
            return future.result(_PATIENCE_SECONDS / 4)
        except TimeoutError:
            watch()
            if future.done() and future.exception(_PATIENCE_SECONDS):  # the deck's own
                raise
    return future.result()


def _task(packed: bytes, chunks: range) -> Totals:
    totals = Totals()
    for _ in _unpacked(packed).run(chunks, totals):
        pass
    return totals


_unpacked: Callable[[bytes], Job] = lru_cache(maxsize=1)(pickle.loads)
