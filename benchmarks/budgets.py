"""What has a budget but no peer: start-up, large decks and long simulations. Each runs in a new process."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import heading, report

COMMAND = [sys.executable, "-m", "lootwright"]
ROGUE = Path(__file__).parents[2] / "shared" / "real" / "rogue.yaml"


def measure(words, runs=1):
    """The least seconds of several runs, and the peak memory in MB."""
    times = []
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    for _ in range(runs):
        started = time.perf_counter()
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - started)
        assert status == 0, words
    return min(times), usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def start_up():
    bare, _ = measure([sys.executable, "-c", "pass"], 20)
    for name, words, budget in (
        ("`import lootwright`", [sys.executable, "-c", "import lootwright"], 3),
        ("`lootwright roll` on a small deck", [*COMMAND, "roll", "lootwright:starter"], 8),
    ):
        seconds, _ = measure(words, 20)
        report(name, seconds, "", f"{seconds / bare:.1f}× a bare start", f"at most {budget}×", seconds <= budget * bare)


def large_deck(folder):
    path = Path(folder) / "large.yaml"
    lines = ["tables:", "  top:", "    entries:", *(f"      - {{table: t{table}}}" for table in range(1_000))]
    for table in range(1_000):
        lines += [f"  t{table}:", "    entries:"]
        lines += [f"      - {{item: item {table}.{n}, weight: {n + 1}, quantity: 1d{n % 9 + 2}}}" for n in range(100)]
    path.write_text("\n".join(lines))
    seconds, megabytes = measure([sys.executable, "-c", f"import lootwright; lootwright.load({str(path)!r})"], 3)
    report("load 100,000 entries", seconds, "", f"{megabytes:.0f} MB", "3 s, 300 MB", seconds < 3 and megabytes < 300)
    seconds, megabytes = measure([*COMMAND, "roll", str(path)], 3)
    report("`lootwright roll` on that deck", seconds, "", f"{megabytes:.0f} MB")


def simulation():
    for trials in (1_000_000, 10_000_000):
        seconds, megabytes = measure([*COMMAND, "simulate", str(ROGUE), "thing", "-n", str(trials)], 2)
        report(f"`simulate` Rogue's `thing`, {trials:,} trials", seconds, "", f"{megabytes:.0f} MB", "constant memory")


if __name__ == "__main__":
    heading()
    start_up()
    with tempfile.TemporaryDirectory() as scratch:
        large_deck(scratch)
    if ROGUE.exists():
        simulation()
