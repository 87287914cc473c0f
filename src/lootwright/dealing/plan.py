"""Tables and entries in the form that is rolled. They are made once for a deck, and shared by its dealers."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from lootwright.dealing.term import Term
from lootwright.errors import UsageError
from lootwright.formulas import arithmetic
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.drop import Label
from lootwright.tables.fields import STATE_NAMES
from lootwright.tables.inputs import checked_inputs
from lootwright.tables.item_names import ItemNames

_NO_TAGS: frozenset[str] = frozenset()


class Rule:
    """An entry. `stock` is -1 if it is endless; `serial`, `counter` and `shelf` are -1 where they do not apply.

    serial   numbers the item in the deck; equal items share one
    counter  its place among its plan's `counters`
    shelf    its place among its plan's `stocked`
    kind     is shared by the rules of a plan that have the same condition and rate
    """

    def __init__(self, plan: "Plan", entry: Entry, index: int, child: "Plan | None", serial: int) -> None:
        self.entry = entry
        self.plan = plan
        self.index = self.key = index  # `key` stays a Python int, ready for look-ups
        self.child = child
        self.serial = serial
        self.item = entry.item
        self.name = entry.name
        self.id = entry.lasting_id or f"#{index + 1}"
        self.cost = entry.cost
        self.unique = entry.unique
        self.stock = -1 if entry.stock is None else entry.stock
        self.tags = frozenset(entry.tags) if entry.tags else _NO_TAGS
        self.limits = tuple(entry.limits.items())
        self.counter = self.shelf = -1
        self.kind = 0
        self.label = Label(entry.item, entry, self.tags, self.limits, serial)
        self.marks_drops = bool(entry.tags or entry.limits)
        self.has_data = entry.data is not None
        self.passes_down = bool(self.marks_drops or entry.values or self.has_data)
        self.is_shortcut = False  # to hit it is only to make one plain pick in its table; the Book finds out
        self.needs_guard = False  # its limits or tags can rule something out below it
        self.follows_inputs = False  # nothing else decides whether its table is live
        self.live_with: Any = None  # if so, the inputs with which it last was
        self.when: Term | None = None
        self.rate: Term | None = None
        self.quantity: Term | None = None
        self.inputs: tuple[tuple[str, Term], ...] = ()
        self.values: tuple[tuple[str, Term], ...] = ()
        self.reads_misses = self.reads_left = self.gives_by_state = False
        quantity = entry.quantity.constant
        self.fixed_quantity: Any = None if quantity is None else arithmetic.floor(quantity)

    def child_inputs(self, inputs: dict[str, Any], scope: dict[str, Any]) -> dict[str, Any]:
        """The inputs of the table that it rolls."""
        if self.inputs:
            inputs = inputs.copy()
            for name, term in self.inputs:
                inputs[name] = term.value(scope, None)
        return inputs

    def with_state(self, scope: dict[str, Any], misses: int, left: int) -> dict[str, Any]:
        return {**scope, "misses": misses, "left": left}

    def _read_formulas(self, deck: Deck) -> None:
        for path, formula in self.entry.formulas():
            key = path[0]
            if formula.constant is not None and key in ("weight", "chance", "quantity"):
                continue
            origin = self.plan.table.entry_origin(self.index).inside(*path)
            if key == "when":
                self.when = Term(formula, origin, arithmetic.truth)
            elif key in ("weight", "chance"):
                self.rate = Term(formula, origin, _weight if key == "weight" else _chance)
            elif key == "quantity":
                self.quantity = Term(formula, origin, arithmetic.floor)
            elif key == "with":
                self.inputs += ((str(path[1]), Term(formula, origin, partial(_input, deck, path[1]))),)
            else:
                self.values += ((str(path[1]), Term(formula, origin)),)
            if key in ("when", "weight", "chance"):
                self.reads_misses |= "misses" in formula.names
                self.reads_left |= "left" in formula.names
            else:
                self.gives_by_state |= not STATE_NAMES.isdisjoint(formula.names)
            if "misses" in formula.names and self.counter < 0:
                self.counter = len(self.plan.counters)
                self.plan.counters.append(self)


class Plan:
    """A table. A card has `slots`, and a `card` rule that stands for its drop."""

    def __init__(self, name: str, table: Table, item_names: ItemNames) -> None:
        self.name = name
        self.item_names = item_names
        self.table = table
        self.rules: list[Rule] = []
        self.stocked: list[Rule] = []
        self.counters: list[Rule] = []
        self.slots: list[tuple[str, Plan]] = []
        self.card: Rule | None = None
        self.let = tuple([(key, Term(each, table.origin.inside("let", key))) for key, each in table.let.items()])
        self.picks = Term(table.picks, table.origin.inside("picks"), arithmetic.floor)
        self.fixed_picks = -1 if table.picks.constant is None else arithmetic.floor(table.picks.constant)
        self.max_drops = min(table.max_drops or 0, 1_000_000_000)
        self.distinct = table.distinct or None
        self.takes_first = table.mode == "first"
        self.skips_repeats = table.on_repeat == "skip"
        self.once = table.once

        # These depend on the tables that it reaches, so the Book works them out.
        self.is_surely_live = False  # whatever the inputs and the stock
        self.needs_checks = True  # an entry with a weight may yet not be live
        self.reaches_state = True  # a roll may change the dealer's memory
        self.calls_functions = True  # a roll may call the game's code, which may call the dealer
        self.has_limits = False
        self.distinct_tags = _NO_TAGS  # those that a `distinct` lists

        self.weighings: dict[Hashable, Any] = {}
        self.recent: Any = None  # the weighing that was last used; for a card, how it was last opened
        self.ids: Any = None
        self.ahead: Any = None

    def scope(self, inputs: dict[str, Any], stream: Any) -> dict[str, Any]:
        """What its formulas read in one roll: the inputs, and its `let`."""
        if self.let:
            inputs = inputs.copy()
            for name, term in self.let:
                inputs[name] = term.value(inputs, stream)
        return inputs

    def rules_with_id(self, id: str) -> list[Rule]:
        if self.ids is None:
            ids: dict[str, list[Rule]] = {}
            for rule in self.rules:
                ids.setdefault(rule.id, []).append(rule)
            self.ids = ids
        found: list[Rule] = self.ids.get(id, [])
        return found

    def link(self, deck: Deck, plans: dict[str, "Plan"], serial_of: Callable[[Entry], int]) -> None:
        """Make its rules, once every plan that it names exists."""
        self.slots = [(slot, plans[name]) for slot, name in self.table.slots.items()]
        if self.slots:
            entry = Entry(self.name)
            self.card = Rule(self, entry, 0, None, serial_of(entry))
        kinds: dict[Hashable, int] = {}
        names: set[str] = set()
        self.has_functions = False
        for index, entry in enumerate(self.table.entries):
            rule = Rule(self, entry, index, plans.get(entry.table), serial_of(entry) if entry.is_item else -1)
            rule._read_formulas(deck)
            self.rules.append(rule)
            if rule.stock >= 0:
                rule.shelf = len(self.stocked)
                self.stocked.append(rule)
            if rule.when is not None or rule.rate is not None:
                rule.kind = kinds.setdefault((entry.when, entry.weight, entry.chance, entry.always), len(kinds) + 1)
                for formula in (entry.when, entry.weight, entry.chance):
                    if formula is not None:
                        names |= formula.names
                        self.has_functions |= formula.is_function
        self.kinds = len(kinds) + 1
        self.rate_names = tuple(sorted(names - STATE_NAMES))
        self.no_misses = [0] * len(self.counters)
        self.never_stocked = len([rule for rule in self.stocked if rule.stock == 0])
        self.refills_when_empty = self.table.refill == "empty" and len(self.stocked) > 0
        self.keeps_state = bool(self.stocked or self.counters or self.once)


def _weight(value: Any) -> Any:
    weight = max(0, arithmetic.number(value))
    if weight > 1.7976931348623157e308:
        raise arithmetic.NoValue("the weight is more than the limit of 1e308", "Cap it with min().")
    return weight


def _chance(value: Any) -> Any:
    return arithmetic.clamp(value, 0, 1)


def _input(deck: Deck, name: Any, value: Any) -> Any:
    try:
        return checked_inputs(deck.inputs, {name: value})[name]
    except UsageError as error:
        raise arithmetic.NoValue(*str(error).split("\n", 1)) from None
