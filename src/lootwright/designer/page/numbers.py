"""Odds as the command writes them, but short enough for a cell: an estimate has a ~, and not its margin."""

from math import isclose

from lootwright import wording
from lootwright.odds import Estimate


def percent(chance: float) -> str:
    return _mark(chance) + wording.percent(float(chance))


def number(value: float) -> str:
    return _mark(value) + wording.rounded(float(value), 3)


def change(chance: float, before: float | None) -> dict[str, str]:
    """In points of percent. Between estimates, only a change that their intervals bear out."""
    if before is not None and not isclose(chance, before, rel_tol=1e-9):
        (low, high), (old_low, old_high) = (getattr(each, "interval", (each, each)) for each in (chance, before))
        points = wording.rounded(100 * abs(chance - before), 3)
        if low > old_high:
            return {"change": f"+{points}", "direction": "up"}
        if high < old_low:
            return {"change": f"−{points}", "direction": "down"}
    return {"change": "", "direction": ""}


def _mark(value: float) -> str:
    return "~" if isinstance(value, Estimate) else ""
