"""One line of a table."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.advice import Advice
from lootwright.errors import AT_KEY
from lootwright.formulas import Formula, FormulaSource, Template, as_formula
from lootwright.tables import fields
from lootwright.tables.drop import copy_data
from lootwright.tables.fields import NAME, NAMES, SWITCH
from lootwright.tables.keys import Effect, Frozen, Kind, key
from lootwright.tables.origin import Invalid, Origin, Path
from lootwright.tables.variables import SET

if TYPE_CHECKING:
    from lootwright.tables.table import Table

ONE = as_formula(1)
_NO_ITEM: Any = ...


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
        in_a_cell = "Write it as weapon: [spear, axe], or as weapon: {not: [bow]}."
        fix = Advice("Write [spear, axe] or {not: [bow]}.", page=in_a_cell)
        raise Invalid('a limit is a list, or a list after "not"', fix)
    return Limit(fields.texts(key, value["not"]), refused=True)


def _data(key: str, value: Any) -> Any:
    try:
        return copy_data(value)
    except TypeError as error:
        raise Invalid(f"each drop gets a copy of its data, but: {error}", "Hand it over through a registry.") from None


def _table_or_name(key: str, value: Any) -> Any:
    return value if isinstance(value, Frozen) else fields.text(key, value)


TABLE = NAME._replace(read=_table_or_name)
WEIGHT = fields.amount(fields.steady_formula, sys.float_info.max, "A weight is from 0 up.")
_NOT = {"type": "object", "properties": {"not": NAMES.schema}, "required": ["not"], "additionalProperties": False}


class Entry(Frozen):
    """What a table may give: an item (any object), another table, or nothing. The keys are a deck file's.

    Wherever a file has a formula, Python may give a function. It gets the inputs that its parameters name.

    >>> Entry("crown", chance="1/200", stock=1, when=lambda level: level >= 10).name
    'crown'
    """

    item: Any = key(NAME._replace(read=fields.anything), "The item that it gives.")
    table: Any = key(TABLE, "Another table to roll.", column="subtable", names="table")  # in a deck, always a name
    nothing: bool = key(SWITCH, "It gives nothing.", False, column="is_nothing")
    weight: Formula = key(WEIGHT, "Its share of the picks, from 0 up. 1 by default.", ONE, Effect.SETS_RATES)
    chance: Formula | None = key(
        fields.CHANCE, "It drops on its own, beside the picks: 25%, 0.25 or 1/128.", None, Effect.SETS_RATES
    )
    always: bool = key(SWITCH, "It drops on every roll, and uses a pick.", False, Effect.SETS_RATES, "is_always")
    cost: int = key(fields.whole_number(0), "How many picks it uses. 1 by default.", 1, Effect.SETS_COUNTS)
    quantity: Formula = key(
        fields.amount(fields.formula, float("inf"), "For a range, write 1..3."),
        "How many, rounded down; for a table, how many times it is rolled. Dice are allowed.",
        ONE,
        Effect.SETS_COUNTS,
    )
    unique: bool = key(SWITCH, "Hit at most once in one roll of this table.", False, Effect.RULES_OUT, "is_unique")
    stock: int | None = key(
        fields.whole_number(0), "How many times it can be hit until a refill.", None, Effect.KEEPS_STATE
    )
    cooldown: int | None = key(
        fields.whole_number(0), "After a roll that hit it, it sits out so many rolls.", None, Effect.KEEPS_STATE
    )
    id: str | None = key(NAME, "Names its stock and counter in a save. By default, what it gives.", column="state_id")
    when: Formula | None = key(
        fields.STEADY_FORMULA, "A condition; false switches the entry off.", None, Effect.SETS_RATES, "only_when"
    )
    with_: Mapping[str, Formula] = key(
        fields.named(fields.STEADY_FORMULA),
        "Inputs for its table, and those below it.",
        {},
        Effect.CHANGES_INPUTS,
        "with_inputs",
        example="level: level + 5",
    )
    tags: tuple[str, ...] = key(NAMES, "Labels for filters, limits and odds.", (), example="rare, weapon")
    data: Any = key(Kind("data", _data, {}), "Anything. Each drop gets its own copy.", example="price: 5")
    values: Mapping[str, Formula] = key(
        fields.named(fields.FORMULA),
        "Formulas, evaluated for each drop and added to its data.",
        {},
        column="value_formulas",
        example="hp: 2d6",
    )
    text: Template | None = key(
        fields.TEMPLATE,
        "The drop's text. Braces hold a formula, or a table to roll.",
        column="text_template",
        example="{a(material)} comb worth {2d6} gp",
    )
    set: Mapping[str, Formula] = key(
        SET,
        "Variables to assign at a hit, in order. It may read quantity.",
        {},
        Effect.USES_VARIABLES,
        "set_formulas",
        example="pity: 0",
    )
    limits: Mapping[str, Limit] = key(
        fields.named(Kind("names", _limit, {"anyOf": [NAMES.schema, _NOT]})),
        "For each slot, the items or tags that may share a card with this entry.",
        {},
        Effect.RULES_OUT,
        names="label",
        example="weapon: [spear, axe]",
    )
    slots: Mapping[str, str] = MappingProxyType({})  # in a deck: the tables that its text names, each as a slot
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
        cooldown: int | None = None,
        text: str | None = None,
        set: Mapping[str, Any] | None = None,
        origin: Origin | None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if value is not None and key in _READ_KEYS}
        if item is not _NO_ITEM:
            vars(self)["item"] = item
        mistakes = self._read(given, origin)
        vars(self)["_formulas"] = tuple(self._formulas_in(given))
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
    def tables(self) -> list[str]:
        """In a deck: those that a hit rolls."""
        return [*self.slots] if self.table is None else [self.table]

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
        if self.text is not None and not self.is_item:
            yield _at_key("only an item has a text", 'Write "item", and name any table in the text\'s braces.', "text")
        if self.values and not isinstance(self.data, Mapping | None):
            yield Invalid('"values" are added to data, which is not a map', fields.write_a_map("data"), "data")
        if self.table is not None and not isinstance(self.data, Mapping | None):
            yield Invalid("a table entry's data is added to its drops'", fields.write_a_map("data"), "data")


def _at_key(cause: str, fix: str, key: str) -> Invalid:
    return Invalid(cause, fix, key, offset=AT_KEY)


_READ_KEYS = Entry.READERS.keys() - {"item"}
