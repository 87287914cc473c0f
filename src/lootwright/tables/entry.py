"""One line of a table."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from lootwright.errors import AT_KEY
from lootwright.formulas import Formula, FormulaSource, as_formula
from lootwright.tables import fields
from lootwright.tables.drop import copy_data
from lootwright.tables.origin import Invalid, Origin, Path

if TYPE_CHECKING:
    from lootwright.tables.table import Table

ONE = as_formula(1)
_NO_ITEM: Any = ...
_NO_VALUES: dict[str, Any] = {}


class Limit(NamedTuple):
    """The items or tags that may fill a slot; or, if `refused`, those that may not."""

    names: tuple[str, ...]
    refused: bool = False

    def allows(self, name: str, tags: frozenset[str]) -> bool:
        return (name in self.names or not tags.isdisjoint(self.names)) != self.refused

    def written(self) -> Any:
        """As a deck file has it."""
        return {"not": list(self.names)} if self.refused else list(self.names)


def _limit(key: str, value: Any) -> Limit:
    if isinstance(value, Limit):
        return value
    if not isinstance(value, Mapping):
        return Limit(fields.texts(key, value))
    if list(value) != ["not"]:
        raise Invalid('a limit is a list, or a list after "not"', "Write [spear, axe] or {not: [bow]}.")
    return Limit(fields.texts(key, value["not"]), refused=True)


def _data(key: str, value: Any) -> Any:
    try:
        return copy_data(value)
    except TypeError as error:
        raise Invalid(f"each drop gets a copy of its data, but: {error}", "Hand it over through a registry.") from None


def table_or_name(key: str, value: Any) -> Any:
    return value if isinstance(value, fields.Frozen) else fields.text(key, value)


class Entry(fields.Frozen):
    """What a table may give: an item (any object), another table, or nothing. The keys are a deck file's.

    Wherever a file has a formula, Python may give a function. It gets the inputs that its parameters name.

    >>> Entry("crown", chance="1/200", stock=1, when=lambda level: level >= 10).name
    'crown'
    """

    READERS: ClassVar[dict[str, fields.Reader]] = {
        "item": fields.anything,
        "table": table_or_name,
        "nothing": fields.switch,
        "weight": fields.amount(fields.steady_formula, sys.float_info.max, "A weight is from 0 up."),
        "chance": fields.chance,
        "always": fields.switch,
        "cost": fields.whole_number(0),
        "quantity": fields.amount(fields.formula, float("inf"), "For a range, write 1..3."),
        "unique": fields.switch,
        "stock": fields.whole_number(0),
        "id": fields.text,
        "when": fields.steady_formula,
        "with_": fields.named(fields.steady_formula),
        "tags": fields.texts,
        "data": _data,
        "values": fields.named(fields.formula),
        "limits": fields.named(_limit),
    }

    item: Any = None
    table: Any = None  # in a deck, always a name
    nothing: bool = False
    weight: Formula = ONE
    chance: Formula | None = None
    always: bool = False
    cost: int = 1
    quantity: Formula = ONE
    unique: bool = False
    stock: int | None = None
    id: str | None = None
    when: Formula | None = None
    with_: Mapping[str, Formula] = _NO_VALUES
    tags: tuple[str, ...] = ()
    data: Any = None
    values: Mapping[str, Formula] = _NO_VALUES
    limits: Mapping[str, Limit] = _NO_VALUES
    _formulas: tuple[tuple[Path, Formula], ...]

    def __init__(
        self,
        item: Any = _NO_ITEM,
        weight: FormulaSource | None = None,
        *,
        table: "str | Table | None" = None,
        nothing: bool | None = None,
        chance: FormulaSource | None = None,
        always: bool | None = None,
        cost: int | None = None,
        quantity: FormulaSource | None = None,
        unique: bool | None = None,
        stock: int | None = None,
        id: str | None = None,
        when: FormulaSource | None = None,
        with_: Mapping[str, Any] | None = None,
        tags: str | Iterable[str] | None = None,
        data: Any = None,
        values: Mapping[str, Any] | None = None,
        limits: Mapping[str, Any] | None = None,
        origin: Origin | None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if value is not None and key in _READ_KEYS}
        if item is not _NO_ITEM:
            vars(self)["item"] = item
        mistakes = self._read(given, origin)
        vars(self)["_formulas"] = tuple(_formulas_in(vars(self), given))
        if mistakes := mistakes or list(self._conflicts()):
            self.origin.report(mistakes)

    @property
    def is_item(self) -> bool:
        return "item" in vars(self)

    @property
    def is_weighted(self) -> bool:
        return not self.always and self.chance is None

    @property
    def name(self) -> str:
        """What it gives."""
        if type(self.item) is str:
            return self.item
        if self.is_item:
            return fields.name_of(self.item) or type(self.item).__name__
        return self.table if isinstance(self.table, str) else "nothing" if self.table is None else "table"

    @property
    def lasting_id(self) -> str | None:
        """What names its state in a save. None for an object with no name, or a table with none."""
        if self.id is None and self.is_item:
            return fields.name_of(self.item)
        return self.id or (self.name if self.table is None or isinstance(self.table, str) else None)

    @property
    def counts_misses(self) -> bool:
        return any("misses" in formula.names for _, formula in self._formulas)

    def formulas(self) -> tuple[tuple[Path, Formula], ...]:
        """Each formula that was given, with the keys that lead to it."""
        return self._formulas

    def replace(self, **changes: Any) -> "Entry":
        """A copy with some keys changed. None takes a key away."""
        return Entry(**{**self.given, **changes}, origin=self.origin)

    def __repr__(self) -> str:
        keys = (f"{key}={getattr(value, 'source', value)!r}" for key, value in self.given.items())
        return f"Entry({', '.join(keys)})"

    def _conflicts(self) -> Iterator[Invalid]:
        given = vars(self)
        gives = [key for key in ("item", "table") if key in given] + ["nothing"] * self.nothing
        if not gives:
            yield Invalid("an entry must say what it gives", 'Add "item", "table" or "nothing: true".')
        elif len(gives) > 1:
            yield _at_key(f"an entry has both {gives[0]} and {gives[1]}", "Keep one of them.", gives[1])
        ways = [key for key in ("weight", "chance") if key in given] + ["always"] * self.always
        if len(ways) > 1:
            fix = "Keep one: a weight shares the picks, and a chance drops on its own."
            yield _at_key(f"an entry has both {ways[0]} and {ways[1]}", fix, ways[1])
        if "cost" in given and self.chance is not None:
            yield _at_key("an entry with a chance uses no picks, so it has no cost", 'Remove "cost".', "cost")
        elif self.cost == 0 and not self.always:
            yield Invalid("with a cost of 0 the picks would never end", "Use 1 or more.", "cost")
        if self.with_ and self.table is None:
            yield _at_key('"with" gives inputs to a table', 'Remove it, or use "table".', "with")
        if self.values and not isinstance(self.data, Mapping | None):
            yield Invalid('"values" are added to data, which is not a map', "Write data: {name: value}.", "data")
        if self.table is not None and not isinstance(self.data, Mapping | None):
            yield Invalid("a table entry's data is added to its drops'", "Write data: {name: value}.", "data")


def _formulas_in(stored: dict[str, Any], keys: Iterable[str]) -> Iterator[tuple[Path, Formula]]:
    for key in keys:
        if key in _PATHS and key in stored:
            yield _PATHS[key], stored[key]
        elif key in ("with_", "values"):
            yield from (((key.rstrip("_"), name), formula) for name, formula in stored.get(key, {}).items())


def _at_key(cause: str, fix: str, key: str) -> Invalid:
    return Invalid(cause, fix, key, offset=AT_KEY)


ENTRY_KEYS = {key.rstrip("_"): key for key in Entry.READERS}  # as a file spells each, and as Python does
_READ_KEYS = Entry.READERS.keys() - {"item"}
_PATHS = {key: (key,) for key in ("weight", "chance", "quantity", "when")}
