"""Runs every benchmark, or those that are named: python benchmarks [rolling odds ...]"""

import subprocess
import sys
from pathlib import Path

for name in sys.argv[1:] or ["rolling", "odds", "dungeons", "budgets", "features", "formats", "designer", "exports"]:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
