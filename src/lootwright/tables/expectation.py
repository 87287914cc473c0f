"""One of a deck's own checks on its odds."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from lootwright.tables import fields
from lootwright.tables.fields import NAME
from lootwright.tables.keys import Frozen, Kind, key
from lootwright.tables.origin import Invalid, Origin

MEASURES = ("chance", "mean", "until")


class Bounds(NamedTuple):
    """Both ends are included. `text` is as it was typed."""

    low: Fraction
    high: Fraction
    text: str


def _bounds(key: str, value: Any) -> Bounds:
    if isinstance(value, Bounds):
        return value
    ends = value if isinstance(value, list | tuple) else str(value).replace(" to ", "..").split("..")
    read = fields.chance if key == "chance" else fields.steady_formula
    numbers = [read(key, end).constant for end in ends]
    if not 1 <= len(numbers) <= 2 or not all(type(number) in (int, Fraction) for number in numbers):
        raise Invalid(f"{key} must be a number, or two with .. between", "Write 0.4%..0.6%, or 2..3.")
    if numbers[0] > numbers[-1]:
        raise Invalid(f"the range of {key} is empty", "Put the lower end first.")
    return Bounds(Fraction(numbers[0]), Fraction(numbers[-1]), "..".join(str(end).strip() for end in ends))


_BOUNDS = Kind("formula", _bounds, {"type": ["string", "number", "array"]})


class Expectation(Frozen):
    """In the first `rolls` of `table`, with these inputs, an item's or tag's odds lie within bounds."""

    table: str = key(NAME, "The table to roll.", "", names="table")
    item: str | None = key(NAME, "The item to check.", names="label")
    tag: str | None = key(NAME, "The tag to check.")
    with_: Mapping[str, Any] = key(fields.named(fields.ANYTHING), "Inputs.", {}, example="level: 20")
    rolls: int = key(fields.whole_number(1), "Over the first so many rolls. 1 by default.", 1)
    chance: Bounds | None = key(_BOUNDS, "The chance of at least one, as in 0.4%..0.6%.")
    mean: Bounds | None = key(_BOUNDS, "The mean quantity, as in 2..3.")
    until: Bounds | None = key(_BOUNDS, "The mean number of rolls to the first, as in 60..65.")

    def __init__(self, keys: Mapping[str, Any], origin: Origin | None = None) -> None:
        spelled = self.ATTRIBUTES
        mistakes = fields.unknown_keys(keys, spelled)
        mistakes += self._read({spelled[key]: value for key, value in keys.items() if key in spelled}, origin)
        one_subject = ("item" in keys) != ("tag" in keys)
        if not mistakes and not (self.table and one_subject and keys.keys() & MEASURES):
            fix = "Write {table: boss, item: crown, chance: 0.4%..0.6%}."
            mistakes.append(Invalid("a check needs a table, an item or a tag, and a chance, mean or until", fix))
        self.origin.report(mistakes)
