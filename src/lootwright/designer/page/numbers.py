"""Odds as the page writes them. An estimate always has a ≈."""

from math import isclose

from lootwright.odds import Estimate


def percent(chance: float) -> str:
    figure = f"{100 * chance:.3g}" if chance < 0.1 else f"{100 * chance:.4g}"
    if figure == "100" and chance < 1 - 1e-12:
        figure = ">99.99"
    return f"{_mark(chance)}{figure}%"


def one_in(chance: float) -> str:
    return f"1 in {number(1 / chance)}" if chance else "never"


def number(value: float) -> str:
    return _mark(value) + (f"{value:,.0f}" if 1000 <= value < 1e12 else f"{value:.3g}")


def change(chance: float, before: float | None) -> dict[str, str]:
    """In points of percent. Between estimates, only a change that their intervals bear out."""
    if before is None or isclose(chance, before, rel_tol=1e-9):
        return {"change": "", "direction": ""}
    (low, high), (old_low, old_high) = (getattr(each, "interval", (each, each)) for each in (chance, before))
    if low <= old_high and old_low <= high:
        return {"change": "", "direction": ""}
    return {
        "change": f"{100 * (chance - before):+.3g}".replace("-", "−"),
        "direction": "up" if chance > before else "down",
    }


def _mark(value: float) -> str:
    return "≈" if isinstance(value, Estimate) else ""
