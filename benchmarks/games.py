"""Every command on generated decks, each in a process of its own: python benchmarks/games.py [decks [first seed]]"""

import os
import re
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import NamedTuple

from game_decks import Game
from timing import duration

_MOST_SECONDS = 20  # then a command is stopped
_INEXACT = re.compile(r"~\d|[Tt]oo large to calculate|are estimates|be estimated|cannot be calculated")


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    is_exact: bool
    seed: int


def costs(seed):
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments in Game(seed).commands(Path(folder)).items():
            with open(Path(folder, "log.csv" if name == "roll" else "said.txt"), "w+") as said:
                errors = subprocess.DEVNULL if name == "roll" else said
                process = subprocess.Popen([sys.executable, "-m", "lootwright", *arguments], stdout=said, stderr=errors)
                resource.prlimit(process.pid, resource.RLIMIT_CPU, (_MOST_SECONDS, _MOST_SECONDS))
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = status
                said.seek(0)
                text = said.read()
            is_exact = os.WIFEXITED(status) and not _INEXACT.search(text)
            # Only a check may fail, or a target be out of reach. Any other refusal would pass for a quick answer.
            may_fail = name in ("check", "tune") and "Traceback" not in text
            assert not is_exact or not status or may_fail, (seed, name, text)
            if name != "roll":
                yield name, Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, is_exact, seed)


def row(name, found):
    times = sorted(each.seconds for each in found)
    figures = map(duration, (median(times), times[-(-len(times) * 19 // 20) - 1], times[-1]))
    exact, memory = sum(each.is_exact for each in found) / len(found), max(each.megabytes for each in found)
    print(f"| {name} | {' | '.join(figures)} (seed {max(found).seed}) | {memory} MB | {exact:.0%} |")


if __name__ == "__main__":
    count, first = map(int, [*sys.argv[1:], *("200", "10000")[len(sys.argv) - 1 :]])
    by_command = defaultdict(list)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for of_deck in pool.map(lambda seed: list(costs(seed)), range(first, first + count)):
            for name, cost in of_deck:
                by_command[name].append(cost)
    print("| command | median | 19 in 20 | worst | most memory | exact |\n|---|---|---|---|---|---|")
    for name, found in {**by_command, "all": [cost for each in by_command.values() for cost in each]}.items():
        row(name, found)
