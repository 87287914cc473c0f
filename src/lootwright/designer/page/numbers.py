"""Odds as the command writes them, but short enough for a cell: an estimate has a ~, and not its margin."""

from math import isclose

from lootwright import wording
from lootwright.odds import Estimate


def percent(chance: float) -> str:
    return _mark(chance) + wording.percent(float(chance))


def number(value: float) -> str:
    return _mark(value) + wording.rounded(float(value), 3)


def number_of_rolls(rolls: float) -> str:
    return f"{_mark(rolls)}{round(rolls):,}"


def change(chance: float, before: float, is_edited: bool, means: tuple[float, float] = (0, 0)) -> dict[str, str]:
    """The mark beside a chance: its change in points of percent; or else its mean's; or else that of its rules."""
    for label, pair, scale in (("", (chance, before), 100), ("mean ", means, 1)):
        if direction := _direction(*pair):
            size = wording.rounded(scale * abs(pair[0] - pair[1]), 3)
            return {"change": f"{label}{'+' if direction == 'up' else '−'}{size}", "direction": direction}
    return {"change": "edited" if is_edited else "", "direction": ""}


def _direction(value: float, before: float) -> str:
    """Between estimates, only a change that their intervals bear out."""
    if isclose(value, before, rel_tol=1e-9):
        return ""
    (low, high), (old_low, old_high) = (getattr(each, "interval", (each, each)) for each in (value, before))
    return "up" if low > old_high else "down" if high < old_low else ""


def _mark(value: float) -> str:
    return "~" if isinstance(value, Estimate) else ""
