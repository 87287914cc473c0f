"""One of a deck's own checks on its odds."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from lootwright.tables import fields
from lootwright.tables.origin import Invalid, Origin

MEASURES = ("chance", "mean", "until")
_NONE: dict[str, Any] = {}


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


class Expectation(fields.Frozen):
    """In the first `rolls` of `table`, with these inputs, an item's or tag's odds lie within bounds."""

    READERS: ClassVar[dict[str, fields.Reader]] = {
        "table": fields.text,
        "item": fields.text,
        "tag": fields.text,
        "with_": fields.named(fields.anything),
        "rolls": fields.whole_number(1),
        **dict.fromkeys(MEASURES, _bounds),
    }

    table: str = ""
    item: str | None = None
    tag: str | None = None
    with_: Mapping[str, Any] = _NONE
    rolls: int = 1
    chance: Bounds | None = None
    mean: Bounds | None = None
    until: Bounds | None = None  # the mean number of rolls to the first

    def __init__(self, keys: Mapping[str, Any], origin: Origin | None = None) -> None:
        spelled = {key.rstrip("_"): key for key in self.READERS}
        mistakes = fields.unknown_keys(keys, spelled)
        mistakes += self._read({spelled[key]: value for key, value in keys.items() if key in spelled}, origin)
        one_subject = ("item" in keys) != ("tag" in keys)
        if not mistakes and not (self.table and one_subject and keys.keys() & MEASURES):
            fix = "Write {table: boss, item: crown, chance: 0.4%..0.6%}."
            mistakes.append(Invalid("a check needs a table, an item or a tag, and a chance, mean or until", fix))
        self.origin.report(mistakes)
