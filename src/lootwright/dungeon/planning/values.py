"""The plain values that a user gives, checked: counts, chances, sizes and seeds."""

from numbers import Real
from re import fullmatch
from typing import Any

from lootwright.dungeon.grid.model import DungeonError
from lootwright.errors import FormulaError, UsageError, whole_number
from lootwright.portable import IN_PYTHON
from lootwright.sampling import Seed, seed_text


def whole(name: str, value: Any, least: int = 0) -> int:
    try:
        return whole_number(name, value, least)
    except UsageError as error:
        raise DungeonError(error.cause) from None


def read_chance(what: str, given: Any) -> float:
    """A number from 0 to 1, or that in text, as a deck would have it."""
    chance = _number_in(given) if isinstance(given, str) else given
    if isinstance(chance, bool) or not (isinstance(chance, Real) and 0 <= float(chance) <= 1):
        raise DungeonError(f"{what} is {given!r:.40}", "Give a number from 0 to 1, as in 0.25, 25% or 1/4.")
    return float(chance)


def read_pair(given: Any, between: str) -> list[Any]:
    """Two things, or text with two whole numbers. Empty if it is neither."""
    if isinstance(given, str):
        parts = [each.strip() for each in given.split(between)]
        is_pair = len(parts) == 2 and all(fullmatch("[-+]?[0-9]{1,18}", each) for each in parts)
        return [int(each.lstrip("+")) for each in parts] if is_pair else []
    is_listed = isinstance(given, list) or (hasattr(given, "__iter__") and getattr(given, "ndim", 1) > 0)
    pair = list(given) if is_listed else []
    return pair if len(pair) == 2 else []


def read_size(size: Any, least: int) -> tuple[int, int]:
    """From (80, 50) or "80x50"."""
    pair = read_pair(size.lower().replace("×", "x") if isinstance(size, str) else size, "x")
    if not pair:
        raise DungeonError(f"{size!r} is not a size", "Give a width and a height, such as 80x50.")
    return whole("the width", pair[0], least), whole("the height", pair[1], least)


def json_seed(seed: Seed) -> Seed:
    """42 and "42" are one seed, so files give it one way: as a number, if every JSON reader would keep that whole."""
    text = seed_text(seed)
    return int(text) if fullmatch("0|-?[1-9][0-9]{0,15}", text) and abs(int(text)) < 2**53 else text


def _number_in(text: str) -> Any:
    if IN_PYTHON:
        from lootwright.formulas import as_formula

        try:
            return as_formula(text).constant
        except FormulaError:
            return None
    from lootwright.dealing.program.override import plain_rate

    try:
        return plain_rate("weight", text)
    except UsageError:
        return None
