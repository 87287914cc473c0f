"""Tables and entries in the form that is rolled. They are made once for a deck, and shared by its dealers."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

from lootwright.dealing.program.placed_formula import PlacedFormula
from lootwright.errors import UsageError
from lootwright.formulas import arithmetic
from lootwright.formulas.nodes import Scope as Scope
from lootwright.portable import PythonOnly
from lootwright.sampling.stream import Stream
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.drop import Label
from lootwright.tables.entry import Limit
from lootwright.tables.fields import STATE_NAMES
from lootwright.tables.inputs import checked_inputs
from lootwright.tables.item_names import ItemNames
from lootwright.tables.keys import Effect

if TYPE_CHECKING:
    from lootwright.dealing.program.weights import Weights

_NO_TAGS: frozenset[str] = frozenset()


class CompiledEntry:
    """An entry. `stock` is -1 if it is endless; `serial`, `counter` and `shelf` are -1 where they do not apply.

    serial   numbers the item in the deck; equal items share one
    counter  its place among its table's `counters`
    shelf    its place among its table's `stocked`
    kind     is shared by the entries of a table that have the same condition and rate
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
        self.tags: frozenset[str] = frozenset(source.tags) if source.tags else _NO_TAGS
        self.limits: tuple[tuple[str, Limit], ...] = tuple(source.limits.items())
        self.counter = self.shelf = -1
        self.kind = 0
        self.label = Label(source.item, source, self.tags, self.limits, serial)
        self.marks_drops = bool(source.tags or source.limits)
        self.has_data = source.data is not None
        self.passes_down = bool(self.marks_drops or source.values or self.has_data)
        self.is_shortcut = False  # to hit it is only to make one plain pick in its table; the Program finds out
        self.needs_guard = False  # its limits or tags can rule something out below it
        self.follows_inputs = False  # nothing else decides whether its table is live
        self.live_with: Scope | None = None  # if so, the inputs with which it last was
        self.when: PlacedFormula | None = None
        self.rate: PlacedFormula | None = None
        self.quantity: PlacedFormula | None = None
        self.inputs: tuple[tuple[str, PlacedFormula], ...] = ()
        self.values: tuple[tuple[str, PlacedFormula], ...] = ()
        self.reads_misses = self.reads_left = self.gives_by_state = False
        quantity = source.quantity.constant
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

    def _read_formulas(self, deck: Deck) -> None:
        for path, formula in self.source.formulas():
            key = path[0]
            if formula.constant is not None and key in ("weight", "chance", "quantity"):
                continue
            origin = self.owner.source.entry_origin(self.index).inside(*path)
            if key == "when":
                self.when = PlacedFormula(formula, origin, arithmetic.truth)
            elif key in ("weight", "chance"):
                self.rate = PlacedFormula(formula, origin, as_weight if key == "weight" else as_chance)
            elif key == "quantity":
                self.quantity = PlacedFormula(formula, origin, arithmetic.floor)
            elif key == "with":
                self.inputs += ((str(path[1]), PlacedFormula(formula, origin, partial(as_input, deck, path[1]))),)
            else:
                self.values += ((str(path[1]), PlacedFormula(formula, origin)),)
            if key in ("when", "weight", "chance"):
                self.reads_misses |= "misses" in formula.names
                self.reads_left |= "left" in formula.names
            else:
                self.gives_by_state |= not STATE_NAMES.isdisjoint(formula.names)
            if "misses" in formula.names and self.counter < 0:
                self.counter = len(self.owner.counters)
                self.owner.counters.append(self)


class CompiledTable:
    """A table. A card has `slots`, and a `card` entry that stands for its drop."""

    def __init__(self, name: str, deck: Deck, item_names: ItemNames) -> None:
        source = deck.tables[name]
        self.name = name
        self.item_names = item_names
        self.source: Table = source
        self.entries: list[CompiledEntry] = []
        self.stocked: list[CompiledEntry] = []
        self.counters: list[CompiledEntry] = []
        self.slots: list[tuple[str, CompiledTable]] = []
        self.card: CompiledEntry | None = None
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

        self.facts = facts = deck.analysis.of(name)
        self.is_surely_live: bool = facts.is_surely_live
        self.has_limits = facts.has_limits
        self.keeps_state = Effect.KEEPS_STATE in facts.own_effects
        self.reaches_state = Effect.KEEPS_STATE in facts.effects
        self.calls_functions: PythonOnly[bool] = facts.calls_functions  # the game's code, which may call the dealer
        self.needs_checks = True  # an entry with a weight may yet not be live; the Program finds out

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

    def entries_with_id(self, id: str) -> list[CompiledEntry]:
        if self.ids is None:
            ids: dict[str, list[CompiledEntry]] = {}
            for entry in self.entries:
                ids.setdefault(entry.id, []).append(entry)
            self.ids = ids
        return self.ids.get(id, [])

    def link(self, deck: Deck, tables: dict[str, "CompiledTable"], serial_of: Callable[[Entry], int]) -> None:
        """Compile its entries, once every table that it names exists."""
        self.slots = [(slot, tables[name]) for slot, name in self.source.slots.items()]
        if self.slots:
            source = Entry(self.name)
            self.card = CompiledEntry(self, source, 0, None, serial_of(source))
        kinds: dict[Hashable, int] = {}
        names: set[str] = set()
        self.has_functions: PythonOnly[bool] = False
        for index, source in enumerate(self.source.entries):
            entry = CompiledEntry(
                self, source, index, tables.get(source.table), serial_of(source) if source.is_item else -1
            )
            entry._read_formulas(deck)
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
        self.no_misses: list[int] = [0] * len(self.counters)
        self.never_stocked = len([entry for entry in self.stocked if entry.stock == 0])
        self.refills_when_empty: bool = self.source.refill == "empty" and len(self.stocked) > 0


def as_weight(value: Any) -> Any:
    weight = max(0, arithmetic.number(value))
    if weight > 1.7976931348623157e308:
        raise arithmetic.NoValue("the weight is more than the limit of 1e308", "Cap it with min().")
    return weight


def as_chance(value: Any) -> Any:
    return arithmetic.clamp(value, 0, 1)


def as_input(deck: Deck, name: Any, value: Any) -> Any:
    try:
        return checked_inputs(deck.inputs, {name: value})[name]
    except UsageError as error:
        raise arithmetic.NoValue(error.cause, error.fix) from None
