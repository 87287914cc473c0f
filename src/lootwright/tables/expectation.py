"""One of a deck's own checks on its odds."""

from collections.abc import Iterator, Mapping, Set
from fractions import Fraction
from typing import Any, NamedTuple

from lootwright.advice import Advice
from lootwright.errors import FormulaError
from lootwright.formulas.condition import Condition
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


def _condition(key: str, value: Any) -> Condition:
    try:
        return value if isinstance(value, Condition) else Condition(fields.text(key, value))
    except FormulaError as error:
        raise Invalid.of(error) from None


_CONDITION = Kind("text", _condition, {"type": "string"})
_BOUNDS = Kind("formula", _bounds, {"type": ["string", "number", "array"]})


class Expectation(Frozen):
    """In the first `rolls` of `table`, with these inputs, the odds of one subject lie within bounds."""

    table: str = key(NAME, "The table to roll.", "", names="table")
    mix: Mapping[str, int] = key(
        fields.named(fields.whole_number(0)), "Or so many rolls of several, as one.", {}, example="goblin: 10, boss: 1"
    )
    item: str | None = key(NAME, "The item to check.", names="label")
    tag: str | None = key(NAME, "The tag to check.")
    event: Condition | None = key(_CONDITION, "Or a condition on the drops.", example="count('life') >= 2")
    card: str | None = key(NAME, "The event must hold for one drop of this name, with its parts.", names="label")
    given_: Condition | None = key(_CONDITION, "Count only the results for which this holds.")
    collect: tuple[str, ...] = key(fields.NAMES, "Or a full set of these items and tags.", (), names="label")
    with_: Mapping[str, Any] = key(fields.named(fields.ANYTHING), "Inputs.", {}, example="level: 20")
    rolls: int = key(fields.whole_number(1), "Over the first so many rolls. 1 by default.", 1)
    chance: Bounds | None = key(_BOUNDS, "The chance of at least one, as in 0.4%..0.6%.")
    mean: Bounds | None = key(_BOUNDS, "The mean quantity, as in 2..3.")
    until: Bounds | None = key(_BOUNDS, "The mean number of rolls to the first, as in 60..65.")

    def __init__(self, keys: Mapping[str, Any], origin: Origin | None = None) -> None:
        spelled = self.ATTRIBUTES
        mistakes = fields.unknown_keys(keys, spelled)
        mistakes += self._read({spelled[key]: value for key, value in keys.items() if key in spelled}, origin)
        self.origin.report(mistakes or list(self._misfits(keys.keys())))

    @property
    def rolled(self) -> str | Mapping[str, int]:
        return self.mix or self.table

    def _misfits(self, keys: Set[str]) -> Iterator[Invalid]:
        subjects = keys & {"item", "tag", "event", "collect"}
        if bool(self.table) == bool(self.mix) or len(subjects) != 1 or not keys & {*MEASURES}:
            cause = "a check needs a table or a mix; an item, a tag, an event or collect; and a chance, mean or until"
            in_cells = "Fill in its table, an item, and bounds such as a chance of 0.4%..0.6%."
            yield Invalid(cause, Advice("Write {table: boss, item: crown, chance: 0.4%..0.6%}.", page=in_cells))
            return
        for name in sorted(keys & {"card", "given"}) if "event" not in keys else ():
            yield Invalid(f"{name} goes with an event", f"Add one, or leave {name} out.", name)
        if "given" in keys and "until" in keys:
            yield Invalid(
                "only the chance of an event can take something as given", 'Join the two with "and".', "until"
            )
        if "mean" in keys and subjects & {"event", "collect"}:
            yield Invalid("only an item or a tag has a mean", "Check its chance, or until.", "mean")
