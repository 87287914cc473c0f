"""A list of entries and the rules for picking among them; or a card, with slots."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal

from lootwright import limits
from lootwright.errors import AT_KEY
from lootwright.formulas import Formula, FormulaSource, Template
from lootwright.sampling import Seed
from lootwright.tables import fields
from lootwright.tables.drop import Drop
from lootwright.tables.entry import ONE, TABLE, WEIGHT, Entry
from lootwright.tables.fields import NAME
from lootwright.tables.keys import Effect, Frozen, Kind, key
from lootwright.tables.origin import Invalid, Origin, Path
from lootwright.tables.variables import SET

if TYPE_CHECKING:
    from lootwright.dealing import Dealer

Way = Literal["always", "weight", "chance"]


def _entries(key: str, value: Any) -> tuple[Entry, ...]:
    if isinstance(value, Mapping):
        return tuple(_entry(item, weight) for item, weight in value.items())
    if isinstance(value, str | set | frozenset) or not isinstance(value, Iterable):
        raise Invalid("entries must be a list, or a map of item to weight", "Write {sword: 3, shield: 1}.")
    value = list(value)
    if value and all(_is_item_and_weight(each) for each in value):
        raise Invalid("pairs could be items, or items with weights", "Pass dict(pairs), or wrap each in Entry().")
    return tuple(each if isinstance(each, Entry) else _entry(each) for each in value)


def _is_item_and_weight(thing: Any) -> bool:
    return type(thing) is tuple and [type(each) in (int, float) for each in thing] == [False, True]


def _entry(thing: Any, weight: Any = None) -> Entry:
    if isinstance(thing, Table):
        return Entry(table=thing, weight=weight)
    if isinstance(thing, dict) and thing.keys() & {"item", "table", "nothing"}:  # the shape that a file has
        Origin().report(fields.unknown_keys(thing, Entry.ATTRIBUTES))
        return Entry(**{Entry.ATTRIBUTES[key]: value for key, value in thing.items()})
    return Entry(thing, weight)


def _distinct(key: str, value: Any) -> bool | tuple[str, ...]:
    try:
        return fields.switch(key, value)
    except Invalid:
        return fields.texts(key, value)


def _refill(key: str, value: Any) -> str:
    """Any word names an event, so a slip in the one that does not would silently stop the refills."""
    event = fields.text(key, value)
    if event.lower() == "empty":
        return "empty"
    if sorted(event.lower()) == sorted("empty") or event.lower() in ("true", "yes", "empy", "emty", "when empty"):
        raise Invalid(f'refill "{event}" would wait for an event of that name', 'Did you mean "empty"?')
    return event


def _slot(key: str, value: Any) -> Any:
    """A table, or a map of it and its inputs."""
    if not isinstance(value, Mapping):
        return TABLE.read(key, value)
    if "table" not in value or not value.keys() <= {"table", "with"}:
        fix = 'Write {table: weapons, with: {level: 5}}. For a part that may be absent, give its table a "nothing".'
        raise Invalid('a slot has a "table", and may have a "with"', fix)
    try:
        given = Entry.READERS["with_"]("with", value.get("with", {}))
    except Invalid as invalid:
        invalid.problem = invalid.problem._replace(path=("with", *invalid.problem.path))
        raise
    return {"table": TABLE.read(key, value["table"]), "with": given} if given else TABLE.read(key, value["table"])


_SLOT_KEYS = {"table": NAME.schema, "with": Entry.KEYS["with"].kind.schema}
_LONG_SLOT = {"type": "object", "properties": _SLOT_KEYS, "required": ["table"], "additionalProperties": False}
_LISTED = {"type": "array", "items": {"anyOf": [{"$ref": "#/definitions/entry"}, NAME.schema]}}
_ENTRIES = Kind("entries", _entries, {"anyOf": [_LISTED, fields.named(WEIGHT).schema]})


class Table(Frozen):
    """The keys are a deck file's. `entries` is a list of Entry or of items, or a dict of item to weight.

    A table can be rolled with no deck. `seed` and `inputs` are for that use only.

    >>> Table({"sword": 3, "shield": 0}).pick()
    'sword'
    """

    extend: str | None = key(NAME, "Start from this table, or from the included table of this name.", names="table")
    mode: str | None = key(
        fields.one_of("first"),
        "first: try the entries in order, and stop at the first hit.",
        None,
        Effect.ORDERS_HITS,
        "pick_mode",
    )
    set: Mapping[str, Formula] = key(
        SET,
        "Variables to assign as each roll begins, in order.",
        {},
        Effect.USES_VARIABLES,
        "set_formulas",
        example="pulls: pulls + 1",
    )
    let: Mapping[str, Formula] = key(
        fields.named(fields.FORMULA, for_formulas=True),
        "Named values, evaluated once per roll, for this table's formulas.",
        {},
        Effect.CHANGES_INPUTS,
        example="roll: 2d6",
    )
    picks: Formula = key(
        fields.amount(fields.formula, limits.PICKS, "For a range, write 1..3."),
        "How many picks, or the budget for costs. 1 by default. Dice are allowed.",
        ONE,
        Effect.SETS_COUNTS,
    )
    on_repeat: str | None = key(
        fields.one_of("skip"), "skip: picking a unique entry again wastes the pick.", None, Effect.SETS_COUNTS
    )
    distinct: bool | tuple[str, ...] = key(
        fields.NAMES._replace(read=_distinct),
        "true: no item twice in the result. A list of tags: at most one drop with each.",
        False,
        Effect.RULES_OUT,
        "distinct_by",
        names="label",
        example="true",
    )
    max_drops: int | None = key(fields.whole_number(1), "The roll stops at this many drops.", None, Effect.CAPS_DROPS)
    refill: str | None = key(NAME._replace(read=_refill), "When stock comes back: empty, or the name of an event.")
    once: bool = key(
        fields.SWITCH, "The first result is kept, and given again until a refill.", False, Effect.KEEPS_STATE
    )
    cooldown: int | None = key(
        fields.whole_number(0), "The cooldown of each entry that has none of its own.", None, Effect.KEEPS_STATE
    )
    scope: str | None = key(
        fields.one_of("world"),
        "world: its stock, counters and kept result are shared by all the dealers of one world.",
        None,
        Effect.KEEPS_STATE,
        "state_scope",
    )
    stable: bool = key(
        fields.SWITCH, "An edit of one entry changes only the rolls that hit it.", False, column="is_stable"
    )
    slots: Mapping[str, Any] = key(  # in a deck, always names
        fields.named(Kind("name", _slot, {"anyOf": [NAME.schema, _LONG_SLOT]})),
        'Slot name to table, or to a table and its "with", in place of entries. The table is then a card.',
        {},
        Effect.HOLDS_PARTS,
        names="table",
    )
    values: Mapping[str, Formula] = key(
        fields.named(fields.FORMULA),
        "Formulas, evaluated after a card's slots and added to its data.",
        {},
        column="value_formulas",
        example="price: base.price + prefix.price",
    )
    text: Template | None = key(
        fields.TEMPLATE,
        "A card's text. Braces hold a slot, a formula, or a table to roll.",
        column="text_template",
        example="{prefix} {base}",
    )
    entries: tuple[Entry, ...] = key(_ENTRIES, "A list of entries, or a map of item to weight.", ())
    slot_inputs: Mapping[str, Mapping[str, Formula]] = MappingProxyType({})  # the `with` of the slots that have one

    def __init__(
        self,
        entries: Iterable[Any] | Mapping[Any, FormulaSource] | None = None,
        *,
        picks: FormulaSource | None = None,
        let: Mapping[str, Any] | None = None,
        mode: Literal["first"] | None = None,
        on_repeat: Literal["skip"] | None = None,
        distinct: bool | Iterable[str] | None = None,
        max_drops: int | None = None,
        refill: str | None = None,
        once: bool | None = None,
        slots: "Mapping[str, str | Table | Mapping[str, Any]] | None" = None,
        values: Mapping[str, Any] | None = None,
        text: str | None = None,
        cooldown: int | None = None,
        scope: Literal["world"] | None = None,
        stable: bool | None = None,
        set: Mapping[str, Any] | None = None,
        extend: str | None = None,
        seed: Seed | None = None,
        inputs: Mapping[str, Any] | None = None,
        origin: Origin | None = None,
    ) -> None:
        mistakes = self._read({key: value for key, value in locals().items() if key in self.READERS}, origin)
        vars(self)["_alone"] = seed, inputs
        if slots is not None and "slots" not in vars(self):  # what reads them would only add false mistakes
            vars(self).update(values={}, text=None)
        if long := {slot: each for slot, each in self.slots.items() if isinstance(each, dict)}:
            vars(self)["slot_inputs"] = {slot: each["with"] for slot, each in long.items()}
            vars(self)["slots"] = {**self.slots, **{slot: each["table"] for slot, each in long.items()}}
        self.origin.report(mistakes)
        if not mistakes and self.extend is None:
            self.origin.report(self._conflicts())
            for origin, invalid in self._entry_conflicts():
                origin.report([invalid])

    @property
    def given(self) -> dict[str, Any]:
        given = super().given
        if self.slot_inputs:
            long = {slot: {"table": self.slots[slot], "with": each} for slot, each in self.slot_inputs.items()}
            given["slots"] = {**self.slots, **long}
        return given

    def roll(self, **inputs: Any) -> list[Drop]:
        """The drops of one roll, from a dealer that the table keeps."""
        return self._dealer.roll("table", **inputs)

    def pick(self, **inputs: Any) -> Any:
        """The one item of one roll; or, if the roll is empty, what is given as `default`."""
        return self._dealer.pick("table", **inputs)

    def way_of(self, entry: Entry, always: bool | None = None) -> Way:
        """In which step of a roll an entry is hit. `always` takes the place of the entry's own."""
        if self.mode:
            return "chance"
        is_always = entry.always if always is None else always
        return "always" if is_always else "weight" if entry.chance is None else "chance"

    @property
    def pieces(self) -> "list[Table | Entry]":
        """Itself and its entries: all that can have slots, values and a text."""
        return [self, *self.entries]

    def cooldown_of(self, entry: Entry) -> int:
        return (self.cooldown or 0) if entry.cooldown is None else entry.cooldown

    def keeps_state_of(self, entry: Entry) -> bool:
        return entry.stock is not None or entry.counts_misses or self.cooldown_of(entry) > 0

    def needs_id(self, entry: Entry) -> bool:
        """Whether a save, or the race of a stable table, must tell it from the others."""
        return self.keeps_state_of(entry) or self.stable

    def references(self) -> Iterator[tuple[Origin, Any]]:
        """The tables that it names, each with where it does so."""
        for index, entry in enumerate(self.entries):
            if entry.table is not None:
                yield self.entry_origin(index).inside("table"), entry.table
            for table in entry.slots:
                yield self.entry_origin(index).inside("text"), table
        for slot, table in self.slots.items():
            yield self.origin.inside("slots", slot), table

    def formulas(self) -> Iterator[tuple[Path, Formula]]:
        """Its own formulas, in the order that they are evaluated, with the keys that lead to them."""
        for slot, given in self.slot_inputs.items():
            yield from ((("slots", slot, "with", name), formula) for name, formula in given.items())
        yield from self._formulas_in(self.READERS)

    def all_formulas(self) -> Iterator[tuple[Path, Formula]]:
        """Its own, and then its entries'."""
        yield from self.formulas()
        for entry in self.entries:
            yield from entry.formulas()

    def entry_origin(self, index: int) -> Origin:
        origin = self.entries[index].origin
        return origin if origin.path else self.origin.inside("entries", index)

    def replace(self, **changes: Any) -> "Table":
        """A copy with some keys changed. None takes a key away."""
        return Table(**{"origin": self.origin, **self.given, **changes})

    def __repr__(self) -> str:
        return f"<Table of {len(self.slots)} slots>" if self.slots else f"<Table of {len(self.entries)} entries>"

    @cached_property
    def _dealer(self) -> "Dealer":
        from lootwright.dealing import lone_dealer

        return lone_dealer(self, *vars(self)["_alone"])

    def _conflicts(self) -> Iterator[Invalid]:
        given = self.given
        if len(self.slots) > limits.SLOTS:
            yield Invalid(f"a card has more than the limit of {limits.SLOTS} slots", "Nest cards in it.", "slots")
        elif self.slots or (self.text is not None and not self.entries):
            for name in given.keys() & {
                "entries",
                "picks",
                "let",
                "mode",
                "on_repeat",
                "max_drops",
                "cooldown",
                "stable",
            }:
                fix = f'Move "{name}" to the table of one of its slots.'
                yield Invalid(f'a card cannot have both "slots" and "{name}"', fix, name, offset=AT_KEY)
        elif not self.entries:
            yield Invalid("the table has no entries", 'Add "entries", or "slots" to make it a card.')
        elif stray := given.keys() & {"values", "text"}:
            fix = "Put it on an entry, or make a card with this table as a slot."
            yield Invalid(f'only a card or an entry has "{min(stray)}"', fix, min(stray), offset=AT_KEY)
        elif self.mode and "picks" in given:
            fix = 'Remove "picks", or roll this table from an entry with a quantity.'
            yield Invalid('"mode: first" stops at one hit, so it has no picks', fix, "picks", offset=AT_KEY)
        elif all(entry.weight.constant == 0 for entry in self.entries):
            yield Invalid("all weights are 0", "Give at least one entry a weight above 0.", "entries")

    def _entry_conflicts(self) -> Iterator[tuple[Origin, Invalid]]:
        ids: set[str | None] = set()
        for index, entry in enumerate(self.entries):
            if self.mode:
                for name in entry.given.keys() & {"weight", "cost"}:
                    fix = 'Use "chance", or leave it out to make the entry certain.'
                    yield self.entry_origin(index), Invalid(f'"mode: first" has no use for {name}', fix, name)
            if self.stable and entry.lasting_id is None:
                cause = "a stable table knows each entry by its id, and this one has none"
                yield self.entry_origin(index), Invalid(cause, 'Give it an "id".')
            if self.needs_id(entry):
                if entry.lasting_id in ids:
                    share = "of a stable table have" if self.stable else "keep state under"
                    cause = f'two entries {share} the id "{entry.lasting_id}"'
                    yield self.entry_origin(index), Invalid(cause, 'Give each an "id" of its own.')
                if entry.lasting_id is not None:
                    ids.add(entry.lasting_id)
