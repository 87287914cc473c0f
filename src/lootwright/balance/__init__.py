"""The tools to balance a deck: simulate, check, diff, tune and audit; and to take it back to its game."""

from lootwright.balance.amending import Written, write_back
from lootwright.balance.auditing import Audit, audit
from lootwright.balance.auditing.comparisons import Comparison
from lootwright.balance.changes import Change, Diff, diff
from lootwright.balance.checking import Report, check
from lootwright.balance.checking.remarks import Remark
from lootwright.balance.converting import convert
from lootwright.balance.simulation import Measured, Simulation, simulate
from lootwright.balance.tuning import Tuning, tune

__all__ = [
    "Audit",
    "Change",
    "Comparison",
    "Diff",
    "Measured",
    "Remark",
    "Report",
    "Simulation",
    "Tuning",
    "Written",
    "audit",
    "check",
    "convert",
    "diff",
    "simulate",
    "tune",
    "write_back",
]
