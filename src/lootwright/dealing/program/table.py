"""Tables and entries in the form that is rolled. They are made once for a deck, and shared by its dealers."""

from collections.abc import Callable, Collection, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

from lootwright import limits
from lootwright.dealing.program.placed_formula import PlacedFormula
from lootwright.errors import UsageError
from lootwright.formulas import Formula, arithmetic
from lootwright.formulas.nodes import Scope as Scope
from lootwright.portable import PythonOnly, Whole
from lootwright.sampling.stream import Stream
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.analysis import Facts
from lootwright.tables.drop import Label
from lootwright.tables.entry import Limit
from lootwright.tables.fields import STATE_NAMES
from lootwright.tables.inputs import checked_inputs
from lootwright.tables.item_names import ItemNames
from lootwright.tables.keys import Effect
from lootwright.tables.origin import Origin, Path
from lootwright.tables.parts import Reading, gives_one_drop, readings

if TYPE_CHECKING:
    from lootwright.dealing.program.weights import Weights

_NO_TAGS: frozenset[str] = frozenset()
_NO_GIFT = Entry(nothing=True)
_HIGHEST: Whole = limits.VARIABLE
_LOWEST = -_HIGHEST
_GIFT_KEYS = ("quantity", "values", "text", "set")
Sets = tuple[tuple[str, PlacedFormula], ...]


class CompiledEntry:
    """An entry. `stock` is -1 if it is endless; `serial`, `counter` and `shelf` are -1 where they do not apply.

    serial   numbers the item in the deck; equal items share one
    counter  its place among its table's `counters`
    shelf    its place among its table's `stocked`
    salt     stands for its id, in a stable table
    kind     is shared by the entries of a table that have the same condition and rate

    One whose text names tables is compiled as two: this one leads to a card, whose own entry gives the item.
    """

    def __init__(
        self, owner: "CompiledTable", source: Entry, index: int, child: "CompiledTable | None", serial: int
    ) -> None:
        self.source = source
        self.owner = owner
        self.index = self.key = index  # `key` stays a Python int, ready for look-ups
        self.child = child
        self.serial = serial
        self.item = source.item
        self.name: str = source.name
        self.id: str = source.lasting_id or f"#{index + 1}"
        self.way: str = owner.source.way_of(source)
        self.cost: int = source.cost
        self.unique: bool = source.unique
        self.stock: int = -1 if source.stock is None else source.stock
        self.cooldown: int = owner.source.cooldown_of(source)
        self.salt: int = salt_of(self.id) if owner.source.stable else 0
        self.leads_to_parts: bool = bool(source.slots) and child is not None
        given = _NO_GIFT if self.leads_to_parts else source
        self.tags: frozenset[str] = frozenset(given.tags) if given.tags else _NO_TAGS
        self.limits: tuple[tuple[str, Limit], ...] = tuple(given.limits.items())
        self.counter = self.shelf = -1
        self.kind = 0
        self.label = Label(source.item, source, self.tags, self.limits, serial)
        self.marks_drops = bool(given.tags or given.limits)
        self.has_data = given.data is not None
        self.passes_down = bool(self.marks_drops or given.values or self.has_data)
        self.is_shortcut = False  # to hit it is only to make one plain pick in its table; the Program finds out
        self.is_bare = False  # to hit it is only to give its item, or nothing; likewise
        self.needs_guard = False  # its limits or tags can rule something out below it
        self.follows_inputs = False  # nothing else decides whether its table is live
        self.live_with: Scope | None = None  # if so, the inputs with which it last was
        self.when: PlacedFormula | None = None
        self.rate: PlacedFormula | None = None
        self.quantity: PlacedFormula | None = None
        self.inputs: tuple[tuple[str, PlacedFormula], ...] = ()
        self.values: tuple[tuple[str, PlacedFormula], ...] = ()
        self.text: PlacedFormula | None = None
        self.sets: Sets = ()
        self.sets_by_quantity = False
        self.gives_by_variables = False  # its quantity, inputs, values or text read them
        self.reads_misses = self.reads_left = self.gives_by_state = False
        quantity = given.quantity.constant
        self.fixed_quantity: Any = None if quantity is None else arithmetic.floor(quantity)

    def child_inputs(self, inputs: Scope, scope: Scope) -> Scope:
        """The inputs of the table that it rolls."""
        if self.inputs:
            inputs = inputs.copy()
            for name, placed in self.inputs:
                inputs[name] = placed.value(scope, None)
        return inputs

    def with_state(self, scope: Scope, misses: int, left: int) -> Scope:
        return {**scope, "misses": misses, "left": left}

    def _read_formulas(self, deck: Deck, origin: Origin, lets: Collection[str]) -> None:
        is_cards = self.owner.card is self
        for path, formula in self.source.formulas():
            key = path[0]
            if formula.constant is not None and key in ("weight", "chance", "quantity"):
                continue
            if not (self.leads_to_parts if key in _GIFT_KEYS else is_cards):
                self._place(deck, path, formula, origin.inside(*path), lets)
            if is_cards:
                continue
            if key not in ("when", "weight", "chance", "set") and deck.variables:
                self.gives_by_variables |= not formula.names.isdisjoint(deck.variables)
            if key in ("when", "weight", "chance"):
                self.reads_misses |= "misses" in formula.names
                self.reads_left |= "left" in formula.names
            else:
                self.gives_by_state |= not STATE_NAMES.isdisjoint(formula.names)
            if "misses" in formula.names and self.counter < 0:
                self.counter = len(self.owner.counters)
                self.owner.counters.append(self)

    def _place(self, deck: Deck, path: Path, formula: Formula, origin: Origin, lets: Collection[str]) -> None:
        key, name = path[0], str(path[len(path) - 1])
        placed = PlacedFormula(
            formula, origin, partial(as_input, deck, name) if key == "with" else _READERS.get(str(key))
        ).among(deck.variables)
        is_steady = not (formula.is_random or formula.is_function)
        placed.reads_only_inputs = is_steady and formula.names <= deck.inputs.keys() - set(lets)
        if key == "when":
            self.when = placed
        elif key in ("weight", "chance"):
            self.rate = placed
        elif key == "quantity":
            self.quantity = placed
        elif key == "with":
            self.inputs += ((name, placed),)
        elif key == "values":
            self.values += ((name, placed),)
        elif key == "set":
            self.sets += ((name, placed),)
            self.sets_by_quantity |= "quantity" in formula.names.difference(deck.inputs, deck.variables, lets)
        elif formula.constant is None:
            self.text = placed
        else:
            self.label.text = formula.constant


class CompiledTable:
    """A table. A card has `slots`, and a `card` entry that stands for its drop."""

    def __init__(self, name: str, source: Table, facts: Facts, item_names: ItemNames) -> None:
        self.name = name
        self.item_names = item_names
        self.source: Table = source
        self.entries: list[CompiledEntry] = []
        self.stocked: list[CompiledEntry] = []
        self.counters: list[CompiledEntry] = []
        self.slots: list[tuple[str, CompiledTable]] = []
        self.card: CompiledEntry | None = None
        self.slot_inputs: dict[str, tuple[tuple[str, PlacedFormula], ...]] = {}  # of the slots that have any
        self.readings: tuple[Reading, ...] = ()  # all that its formulas read of its parts
        self.handed: tuple[Reading, ...] = ()  # those of them that its slots' inputs read
        self.foreseen: tuple[Reading, ...] = ()  # those of these that a search can tell from a single part
        self.cooling: list[CompiledEntry] = []  # the entries that have a cooldown
        self.let: tuple[tuple[str, PlacedFormula], ...] = tuple(
            [(key, PlacedFormula(each, source.origin.inside("let", key))) for key, each in source.let.items()]
        )
        self.picks = PlacedFormula(source.picks, source.origin.inside("picks"), arithmetic.floor)
        self.fixed_picks: int = -1 if source.picks.constant is None else arithmetic.floor(source.picks.constant)
        self.max_drops: int = min(source.max_drops or 0, 1_000_000_000)
        self.distinct: Any = source.distinct or None
        self.takes_first = source.mode == "first"
        self.skips_repeats = source.on_repeat == "skip"
        self.once: bool = source.once
        self.is_stable: bool = source.stable
        self.is_of_world: bool = source.scope is not None

        self.facts = facts
        self.is_surely_live: bool = facts.is_surely_live
        self.has_limits = facts.has_limits
        self.keeps_state = Effect.KEEPS_STATE in facts.own_effects
        self.reaches_state: bool = facts.has_state
        self.sets: Sets = ()
        self.may_set: frozenset[str] = facts.sets  # with all that it reaches
        self.variables: tuple[str, ...] = ()  # that it reads once a roll: all but those of a hit, or of a `set`
        self.calls_functions: PythonOnly[bool] = facts.calls_functions  # the game's code, which may call the dealer
        self.reads_drops: bool = facts.reads_drops
        self.needs_checks = True  # an entry with a weight may yet not be live; the Program finds out
        self.only_picks = False  # to roll it is only to make its fixed number of plain picks; likewise

        self.known_weights: dict[Hashable, Weights] = {}
        self.recent: Weights | None = None
        self.opened: Any = None  # how a card was last opened
        self.ids: dict[str, list[CompiledEntry]] | None = None
        self.ahead: Any = None

    def scope(self, inputs: Scope, stream: Stream | None) -> Scope:
        """What its formulas read in one roll: the inputs, and its `let`."""
        if self.let:
            inputs = inputs.copy()
            for name, placed in self.let:
                inputs[name] = placed.value(inputs, stream)
        return inputs

    def inputs_of(self, slot: str, inputs: Scope, scope: Scope) -> Scope:
        """The inputs of the table of a slot that has its own."""
        inputs = inputs.copy()
        for name, placed in self.slot_inputs[slot]:
            inputs[name] = placed.value(scope, None)
        return inputs

    def entries_with_id(self, id: str) -> list[CompiledEntry]:
        if self.ids is None:
            ids: dict[str, list[CompiledEntry]] = {}
            for entry in self.entries:
                ids.setdefault(entry.id, []).append(entry)
            self.ids = ids
        return self.ids.get(id, [])

    def link(
        self,
        deck: Deck,
        tables: dict[str, "CompiledTable"],
        serial_of: Callable[[Entry], int],
        gift: Entry | None = None,
    ) -> None:
        """Compile its entries, once every table that it names exists. `gift` is the entry that a card is made of."""
        self.slots = [(slot, tables[name]) for slot, name in self.source.slots.items()]
        if self.slots:
            gift = gift or Entry(self.name, values=self.source.values, text=self.source.text)  # type: ignore[arg-type]
            self._link_card(deck, gift, serial_of(gift))
        kinds: dict[Hashable, int] = {}
        names: set[str] = set()
        self.has_functions: PythonOnly[bool] = False
        for index, source in enumerate(self.source.entries):
            child, origin = tables.get(source.table), self.source.entry_origin(index) if source.formulas() else None
            if source.slots:
                card = Table(slots=source.slots, origin=origin)
                child = CompiledTable(self.name, card, deck.analysis.of_parts(self.name, source), self.item_names)
                child.link(deck, tables, serial_of, source)
            entry = CompiledEntry(self, source, index, child, serial_of(source) if source.is_item and not child else -1)
            if origin is not None:
                entry._read_formulas(deck, origin, self.source.let)
            if entry.cooldown:
                self.cooling.append(entry)
            entry.needs_guard = entry.child is not None and deck.analysis.needs_guard(self.name, source)
            self.entries.append(entry)
            if entry.stock >= 0:
                entry.shelf = len(self.stocked)
                self.stocked.append(entry)
            if entry.when is not None or entry.rate is not None:
                entry.kind = kinds.setdefault(
                    (source.when, source.weight, source.chance, source.always), len(kinds) + 1
                )
                for formula in (source.when, source.weight, source.chance):
                    if formula is not None:
                        names |= formula.names
                        self.has_functions |= formula.is_function
        self.kinds: int = len(kinds) + 1
        self.rate_names: tuple[str, ...] = tuple(sorted(names - STATE_NAMES))
        if deck.variables:
            self._link_variables(deck.variables)
        self.no_misses: list[int] = [0] * len(self.counters)
        self.never_stocked = len([entry for entry in self.stocked if entry.stock == 0])
        self.refills_when_empty: bool = self.source.refill == "empty" and len(self.stocked) > 0

    def _link_variables(self, variables: Collection[str]) -> None:
        origin, sets = self.source.origin.inside("set"), self.source.set.items()
        self.sets = tuple(
            [(it, PlacedFormula(each, origin.inside(it), as_variable).among(variables)) for it, each in sets]
        )
        formulas = [formula for path, formula in self.source.formulas() if path[0] != "set"]
        read = {*self.rate_names}.union(*[formula.names for formula in formulas])
        self.variables = tuple(sorted(read.intersection(variables)))

    def _link_card(self, deck: Deck, gift: Entry, serial: int) -> None:
        self.card = card = CompiledEntry(self, gift, 0, None, serial)
        card.stock, card.cooldown = -1, 0  # the entry that leads here keeps them
        card._read_formulas(deck, self.source.origin, deck.tables[self.name].let)
        for slot, given in self.source.slot_inputs.items():
            origin = self.source.origin.inside("slots", slot, "with")
            self.slot_inputs[slot] = tuple(
                [
                    (name, PlacedFormula(each, origin.inside(name), partial(as_input, deck, name)))
                    for name, each in given.items()
                ]
            )
        handed = {name for given in self.source.slot_inputs.values() for each in given.values() for name in each.names}
        self.readings = readings(deck, self.source.slots, handed.union(*[each.names for _, each in gift.formulas()]))
        self.handed = tuple([each for each in self.readings if each.name in handed])
        self.foreseen = tuple([each for each in self.handed if gives_one_drop(deck, self.source.slots[each.slot])])


def salt_of(id: str) -> int:
    salt: int = Stream(id).bits() >> 11
    return salt


def as_weight(value: Any) -> Any:
    weight = max(0, arithmetic.number(value))
    if weight > 1.7976931348623157e308:
        raise arithmetic.NoValue("the weight is more than the limit of 1e308", "Cap it with min().")
    return weight


def as_chance(value: Any) -> Any:
    return arithmetic.clamp(value, 0, 1)


def as_variable(value: Any) -> Any:
    whole: Whole = value if type(value) is int else arithmetic.floor(value)
    if not _LOWEST <= whole <= _HIGHEST:
        raise arithmetic.NoValue(f"a variable would pass the limit of {limits.VARIABLE:,}", "Cap it with min().")
    return whole


def as_input(deck: Deck, name: Any, value: Any) -> Any:
    try:
        return checked_inputs(deck.inputs, {name: value})[name]
    except UsageError as error:
        raise arithmetic.NoValue(error.cause, error.fix) from None


_READERS = {
    "when": arithmetic.truth,
    "weight": as_weight,
    "chance": as_chance,
    "quantity": arithmetic.floor,
    "set": as_variable,
}
