"""All that is worked out once for a deck, and shared by its dealers."""

from collections.abc import Hashable
from threading import Lock
from typing import Any

from lootwright.dealing.guards import Guard
from lootwright.dealing.plan import Plan, Rule
from lootwright.errors import UsageError, did_you_mean
from lootwright.tables import Deck, Entry
from lootwright.tables.fields import name_of
from lootwright.tables.graph import components, reachable
from lootwright.tables.inputs import checked_inputs
from lootwright.tables.item_names import ItemNames

_REMEMBERED = 1024


def book_of(deck: Deck) -> "Book":
    book: Book = vars(deck).get("_book") or vars(deck).setdefault("_book", Book(deck))
    return book


class Book:
    """Plans are made when a table is first needed, so a large deck costs only for what is rolled."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.plans: dict[str, Plan] = {}
        self.defaults = dict(deck.inputs)
        self.names = ItemNames(deck)
        self.items: list[Entry] = []  # by serial, the first entry that gives each
        self.odds: Any = None  # what the odds keep from one call to the next
        self._serials: dict[Hashable, int] = {}
        self._known_inputs: dict[Hashable, dict[str, Any]] = {}
        self._known_filters: dict[Hashable, Guard] = {}
        self._recent_inputs: tuple[dict[str, Any], dict[str, Any]] = ({}, self.defaults)
        self._lock = Lock()

    def plan(self, name: str | None) -> Plan:
        name = self.deck.table_name(name)
        if name not in self.plans:
            with self._lock:
                self._make_plans(name)
        return self.plans[name]

    def inputs(self, given: dict[str, Any]) -> dict[str, Any]:
        """All the inputs of a roll. Equal calls get the same dict, by which plans know their weights again."""
        recent = self._recent_inputs
        if _are_identical(given, recent[0]):
            return recent[1]
        if "inputs" in given and "inputs" not in self.defaults:  # as the other calls take them
            given = {**(given.pop("inputs") or {}), **given}
        for value in given.values():
            if type(value) not in (int, str, bool, float):  # it could change, or not be hashable
                return {**self.defaults, **checked_inputs(self.defaults, given)}
        key = (*given.items(), *map(type, given.values()))
        inputs = self._known_inputs.get(key)
        if inputs is None:
            inputs = _remember(self._known_inputs, key, {**self.defaults, **checked_inputs(self.defaults, given)})
        self._recent_inputs = (given, inputs)
        return inputs

    def filter(self, only: Any, exclude: Any) -> Guard:
        key = (None if only is None else _names(only), frozenset() if exclude is None else _names(exclude))
        guard = self._known_filters.get(key)
        if guard is None:
            for name in sorted(key[1].union(key[0] or ())):
                if name not in self.deck.tags and name not in self.deck.item_names:
                    fix = did_you_mean(name, [*self.deck.tags, *self.deck.item_names], "tags and items")
                    raise UsageError(f'the deck has no tag or item "{name}"\n{fix}')
            guard = _remember(self._known_filters, key, Guard(*key))
        return guard

    def find(self, table: str | None, entry: Any, nested: bool = False) -> list[Rule]:
        """The entries of a table that have this id, or give this. With `nested`, those of the nearest table."""
        top = self.plan(table)
        name = entry.name if isinstance(entry, Entry) else name_of(entry)
        plans = [top]
        for plan in plans:
            if isinstance(entry, Entry):
                found = [
                    rule for rule in plan.rules_with_id(entry.lasting_id or "") or plan.rules if rule.entry is entry
                ]
            elif isinstance(entry, str):
                found = plan.rules_with_id(str(name)) or [rule for rule in plan.rules if rule.name == name]
            else:
                found = [rule for rule in plan.rules if _gives(rule, entry)]
            if found:
                return found
            if nested and plan is top:
                plans += [self.plans[each] for each in reachable([top.name], self.deck.children)[1:]]
        if not isinstance(entry, str) and name is not None:
            return self.find(table, name, nested)  # an object that was made from the item, and has its name
        fix = did_you_mean(name, [rule.id for plan in plans for rule in plan.rules], "entries")
        raise UsageError(f'table "{top.name}" has no entry "{name}"\n{fix}')

    def serial(self, entry: Entry) -> int:
        try:
            serial = self._serials.setdefault(entry.item, len(self.items))
        except TypeError:
            serial = self._serials.setdefault((Book, id(entry.item)), len(self.items))
        if serial == len(self.items):
            self.items.append(entry)
        return serial

    def _make_plans(self, top: str) -> None:
        plans = self.plans.copy()
        for group in components([top] if top not in plans else [], self._unplanned):
            plans.update({name: Plan(name, self.deck.tables[name], self.names) for name in group})
            for name in group:
                plans[name].link(self.deck, plans, self.serial)
            _survey([plans[name] for name in group])
        self.plans = plans  # other threads see only finished plans

    def _unplanned(self, name: str) -> list[str]:
        return [child for child in self.deck.children(name) if child not in self.plans]


def _survey(group: list[Plan]) -> None:
    """Find which checks these plans, which all reach each other, can do without."""
    rules = [rule for plan in group for rule in plan.rules]
    children = [rule.child for rule in rules] + [child for plan in group for _, child in plan.slots]
    below = {child for child in children if child is not None}.difference(group)
    has_limits = any(rule.limits for rule in rules) or any(plan.has_limits for plan in below)
    reaches_state = any(plan.keeps_state for plan in group) or any(plan.reaches_state for plan in below)
    formulas = [formula for plan in group for _, formula in plan.table.all_formulas()]
    calls_functions = any(each.is_function for each in formulas) or any(plan.calls_functions for plan in below)
    listed = [plan.distinct for plan in group if isinstance(plan.distinct, tuple)]
    distinct_tags = frozenset[str]().union(*listed, *[plan.distinct_tags for plan in below])
    for rule in rules:
        rule.needs_guard = rule.child is not None and (bool(rule.limits) or not distinct_tags.isdisjoint(rule.tags))
    for plan in group:
        plan.distinct_tags = distinct_tags
        plan.has_limits, plan.reaches_state, plan.calls_functions = has_limits, reaches_state, calls_functions
        if plan.slots:
            is_free = not has_limits and plan.distinct is None
            plan.is_surely_live = is_free and all(child.is_surely_live for _, child in plan.slots)
        else:
            plan.is_surely_live = any(map(_is_surely_live, plan.rules))
    for plan in group:
        plan.needs_checks = plan.keeps_state or any(map(_needs_checks, plan.rules))
    one_pick = set(filter(_is_one_plain_pick, below))
    for rule in rules:
        is_bare = rule.fixed_quantity == 1 and not (rule.inputs or rule.limits or rule.plan.let)
        rule.follows_inputs = (
            not rule.inputs and rule.child is not None and not (rule.child.reaches_state or rule.child.calls_functions)
        )
        rule.is_shortcut = is_bare and rule.child in one_pick


def _is_one_plain_pick(plan: Plan) -> bool:
    has_no_rules = plan.table.given.keys() <= {"entries", "picks"} and plan.fixed_picks == 1 and not plan.needs_checks
    return has_no_rules and plan.is_surely_live and all(rule.entry.is_weighted for rule in plan.rules)


def _needs_checks(rule: Rule) -> bool:
    return rule.unique or rule.cost != 1 or not _leads_on(rule)


def _is_surely_live(rule: Rule) -> bool:
    has_weight = not rule.entry.is_weighted or bool(rule.entry.weight.constant)
    return has_weight and rule.when is None and rule.stock < 0 and _leads_on(rule)


def _leads_on(rule: Rule) -> bool:
    """Whether its table, if it has one, is sure to be live below it."""
    return rule.child is None or (rule.child.is_surely_live and not rule.needs_guard)


def _are_identical(given: dict[str, Any], known: dict[str, Any]) -> bool:
    if len(given) != len(known):
        return False
    for name, value in given.items():
        other = known.get(name)
        if other is None or (value is not other and (type(value) is not type(other) or value != other)):
            return False
    return True


def _gives(rule: Rule, thing: Any) -> bool:
    return rule.serial >= 0 and rule.item is thing


def _names(things: Any) -> frozenset[str]:
    listed = things if isinstance(things, list | tuple | set | frozenset) else [things]
    return frozenset([name_of(each) or type(each).__name__ for each in listed])


def _remember(known: dict[Hashable, Any], key: Hashable, value: Any) -> Any:
    if len(known) >= _REMEMBERED:
        known.clear()
    known[key] = value
    return value
