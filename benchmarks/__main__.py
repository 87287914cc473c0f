"""Runs every benchmark, or those that are named: python benchmarks [rolling odds ...]"""

import subprocess
import sys
from pathlib import Path

ALL = [
    "rolling",
    "parts",
    "odds",
    "everyday",
    "games",
    "dungeons",
    "budgets",
    "features",
    "formats",
    "designer",
    "exports",
    "serve",
]

for name in sys.argv[1:] or ALL:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
