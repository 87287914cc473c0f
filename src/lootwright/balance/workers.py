"""Runs a simulation's chunks on an Executor: local processes, a Dask cluster or the caller's own."""

import pickle
import signal
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import lru_cache

from lootwright.balance.trials import Job, Totals
from lootwright.errors import LootwrightError, UsageError

_BYTES_PER_CHUNK = 50_000  # a task carries the deck, so that of a large deck gets more chunks to pay for it
_CONNECT_SECONDS = 10


def run_on(executor: Executor, job: Job, totals: Totals, workers: int) -> Generator[int, None, None]:
    """Like Job.run. Only a few tasks for each worker are out at once, which keeps memory constant."""
    try:
        packed = pickle.dumps(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        fix = "Define its functions and classes at the top of a module, or simulate without workers."
        raise UsageError(f"the deck cannot be sent to workers: {error}\n{fix}") from None
    step = 1 + len(packed) // _BYTES_PER_CHUNK
    waiting = iter(job.chunks[::step])
    running: deque[Future[Totals]] = deque()
    try:
        while totals.trials < job.trials:
            while len(running) < max(4 * workers, 32) and (first := next(waiting, None)) is not None:
                running.append(executor.submit(_task, packed, job.chunks[first : first + step]))
            part = running[0].result()
            running.popleft()
            totals.add(part.trials, part.empty, part.items, part.tags)
            yield totals.trials
    except BrokenExecutor:
        fix = 'Use fewer if memory ran out. In a script, call simulate under `if __name__ == "__main__":`.'
        raise LootwrightError(f"a worker stopped before its work was done\n{fix}") from None
    finally:
        if not isinstance(executor, Processes):  # Python 3.11 trips over a task that is cancelled as its pool breaks
            for future in running:
                future.cancel()


class Processes(ProcessPoolExecutor):
    """Ctrl-C ends each of them at once, with no traceback. Leaving it drops the tasks that still wait."""

    def __init__(self, workers: int) -> None:
        is_ignored = signal.getsignal(signal.SIGINT) is signal.SIG_IGN  # as in a script's background job
        on_interrupt = signal.SIG_IGN if is_ignored else signal.SIG_DFL
        super().__init__(workers, initializer=signal.signal, initargs=(signal.SIGINT, on_interrupt))

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor of a Dask scheduler, and how many tasks it can run at once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError('a scheduler needs Dask\nInstall lootwright with its "dask" extra.') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        fix = "Give the address that `dask scheduler` prints, as in tcp://127.0.0.1:8786."
        raise UsageError(f'cannot reach a Dask scheduler at "{address}": {error}\n{fix}') from None
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise UsageError(f'the Dask scheduler at "{address}" has no workers\nStart one with `dask worker`.')
        try:
            yield client.get_executor(pure=False), threads
        except ImportError as error:
            raise UsageError(f"a Dask worker cannot run the deck: {error}\nInstall lootwright on each.") from None
        except (KilledWorker, CancelledError, OSError) as error:
            raise LootwrightError(f"the Dask cluster failed: {error}\nSee its logs.") from None


def _task(packed: bytes, chunks: range) -> Totals:
    totals = Totals()
    for _ in _unpacked(packed).run(chunks, totals):
        pass
    return totals


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Job:
    job: Job = pickle.loads(packed)
    return job
