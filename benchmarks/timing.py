"""Times two pieces of work in turn, and prints a row with their ratio."""

import timeit
from collections.abc import Callable
from time import process_time
from typing import Any

Work = Callable[[], object] | tuple[str, dict[str, Any]]  # a statement avoids the cost of a call
_ROUNDS = 7
_ROUND_SECONDS = 0.04


def best_times(*works: Work, per: int = 1) -> list[float]:
    """The least CPU seconds that each takes, divided by `per`. They take turns, so that noise hits all alike."""
    timers = [
        timeit.Timer(work[0], "import gc; gc.enable()", process_time, work[1])
        if isinstance(work, tuple)
        else timeit.Timer(work, "import gc; gc.enable()", process_time)
        for work in works
    ]
    counts = [_calls_in_a_round(timer) for timer in timers]
    rounds = [[timer.timeit(n) / n for timer, n in zip(timers, counts, strict=True)] for _ in range(_ROUNDS)]
    return [min(times) / per for times in zip(*rounds, strict=True)]


def compare(name: str, ours: Work, peers: dict[str, Work], target: float, per: int = 1) -> None:
    """One row, against the fastest of the peers."""
    our_time, *times = best_times(ours, *peers.values(), per=per)
    peer_time, peer = min(zip(times, peers, strict=True))
    ratio = peer_time / our_time
    report(name, our_time, f"{peer} {duration(peer_time)}", f"{ratio:.1f}×", f"{target:g}×", ratio >= target)


def report(name: str, seconds: float, peer: str = "", ratio: str = "", target: str = "", met: bool = True) -> None:
    print(f"| {name} | {duration(seconds)} | {peer} | {ratio} | {target}{'' if met else ', **missed**'} |", flush=True)


def heading() -> None:
    print("| work | lootwright | fastest peer | ratio | target |\n|---|---|---|---|---|")


def duration(seconds: float) -> str:
    unit, scale = next((each for each in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if seconds * each[1] >= 1), ("ns", 1e9))
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def _calls_in_a_round(timer: timeit.Timer) -> int:
    calls = 1
    while (spent := timer.timeit(calls)) < _ROUND_SECONDS / 4:
        calls *= 4
    return max(1, round(calls * _ROUND_SECONDS / spent))
