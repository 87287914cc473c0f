"""The lengths of rooms' sides: a bell between two ends, or dice."""

from functools import lru_cache
from math import floor
from numbers import Integral
from re import fullmatch
from typing import TYPE_CHECKING, Any

from lootwright import limits
from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.planning.values import whole
from lootwright.portable import IN_PYTHON
from lootwright.sampling import Stream

if TYPE_CHECKING:
    from lootwright.formulas import Formula

_SAMPLES = 64


class Dice:
    """The sum of some dice and a number. Exported code has no parser of formulas, so it has only these."""

    def __init__(self, count: int, faces: int, added: int) -> None:
        self.count, self.faces, self.added = count, faces, added

    def total(self, stream: Stream) -> int:
        return self.added + sum(stream.integer(1, self.faces) for _ in range(self.count))

    def side(self, stream: Stream) -> int:
        return min(max(self.total(stream), 1), limits.DUNGEON_SIDE)


class _AnyFormula(Dice):
    def __init__(self, formula: "Formula") -> None:
        self.formula = formula

    def total(self, stream: Stream) -> int:
        side = self.formula.evaluate({}, stream)
        if isinstance(side, str | bool | list | tuple):
            raise DungeonError(f"the sides of rooms came to {side!r}", 'Give dice, such as "2d4+2".')
        length: int = floor(side)
        return length


Sides = tuple[int, int] | Dice


def read_sides(given: Any) -> tuple[Sides, int]:
    """Also gives the usual length."""
    if isinstance(given, tuple | list) and len(given) == 2:
        low = min(whole("the shortest side", given[0], 1), limits.DUNGEON_SIDE)
        high = min(whole("the longest side", given[1], low), limits.DUNGEON_SIDE)
        return (low, high), (low + high) // 2
    if isinstance(given, str | Integral):
        return _sampled(str(given))
    if IN_PYTHON:
        from lootwright.formulas import Formula

        if isinstance(given, Formula):
            return _sampled(given)
    raise DungeonError(f"{given!r} does not give the sides of rooms", 'Give dice, such as "2d4+2", or (3, 12).')


@lru_cache(maxsize=16)
def _sampled(source: Any) -> tuple[Sides, int]:
    """The same text gives the same Dice, so that a request can be known again."""
    dice, sample = _dice(source), Stream("sides")
    lengths = [dice.side(sample) for _ in range(_SAMPLES)]
    if max(lengths) == 1 and dice.total(sample) < 1:
        raise DungeonError(f"the sides of rooms, {source}, come to less than 1", "For a range, write it as in 3..9.")
    return dice, sum(lengths) // _SAMPLES


def _dice(source: Any) -> Dice:
    text: str = source if isinstance(source, str) else ""
    if fullmatch("0|[1-9][0-9]{0,3}", text):
        return Dice(0, 0, int(text))
    if fullmatch(r"[1-9][0-9]{0,3} ?\.\. ?[1-9][0-9]{0,3}", text):
        low, high = [int(each.strip()) for each in text.split("..")]
        if low <= high:
            return Dice(1, high - low + 1, low - 1)
    if fullmatch("([1-9][0-9]?)?[dD][1-9][0-9]{0,3}( ?[-+] ?(0|[1-9][0-9]{0,3}))?", text):
        count, _, rest = text.lower().replace(" ", "").replace("-", "+-").partition("d")
        faces, _, added = rest.partition("+")
        return Dice(int(count or "1"), int(faces), int(added or "0"))
    if IN_PYTHON:
        from lootwright.formulas import as_formula

        return _AnyFormula(as_formula(source))
    raise DungeonError(f"a game cannot roll the sides {text!r:.40}", 'Write them as in "2d4+2", "3..9" or "5".')
