"""The tools to balance a deck: simulate, check, diff, tune and audit."""

from lootwright.balance.auditing import Audit, audit
from lootwright.balance.changes import Diff, diff
from lootwright.balance.checking import Report, check
from lootwright.balance.simulation import Simulation, simulate
from lootwright.balance.tuning import Tuning, tune

__all__ = ["Audit", "Diff", "Report", "Simulation", "Tuning", "audit", "check", "diff", "simulate", "tune"]
