"""Where two decks differ in what they mean. Equal odds prove nothing, but equal canonical forms do."""

from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from lootwright.errors import FormulaError
from lootwright.formulas import Formula
from lootwright.tables import Deck, Entry, Table

_SWITCHED_OFF = ("value", True, False)


class Edit(NamedTuple):
    """Of one table: its two versions, and the entries that only one of them has. Those may be all that differs."""

    tables: list[Table]
    entries: list[Entry]
    is_of_entries: bool = False


def edits_between(old: Deck, new: Deck, given: Mapping[str, Any]) -> dict[str, Edit]:
    """The tables that are not sure to give the same, with the `given` inputs and any value of the others."""
    forms = _Forms(old, new, given), _Forms(new, old, given)
    edits = {}
    for name in {**old.tables, **new.tables}:
        tables = [deck.tables[name] for deck in (old, new) if name in deck.tables]
        if len(tables) == 1:
            edits[name] = Edit(tables, list(tables[0].entries))
        elif written(tables[0]) != written(tables[1]) or forms[0].moved_in(tables[0]):
            (first, own), (second, others) = (form.table(table) for form, table in zip(forms, tables, strict=True))
            if first != second:
                entries = [(own | others)[key] for key in own | others if (key in own) != (key in others)]
                shared = [[key for key in each if key in own and key in others] for each in (own, others)]
                is_same_else = first[0] == second[0] and shared[0] == shared[1]
                has_twins = len(own) + len(others) < sum([len(each.entries) for each in tables])
                edits[name] = Edit(tables, entries, is_same_else and not has_twins)
    return edits


def written(table: Table) -> dict[str, Any]:
    orders = {
        "order": [
            *table.let,
            *table.slots,
            *table.values,
            *table.set,
            *(name for entry in table.entries for name in (*entry.values, *entry.set)),
        ]
    }
    return {**table.given, **orders, "entries": [entry.given for entry in table.entries]}


class _Forms:
    """They leave out how a formula is spelled, the scale of plain weights, and any order that has no effect."""

    def __init__(self, deck: Deck, other: Deck, given: Mapping[str, Any]) -> None:
        entries = [entry for table in deck.tables.values() for entry in table.entries]
        handed_down = {name for entry in entries for name in entry.with_}
        handed_down |= {
            name for table in deck.tables.values() for given in table.slot_inputs.values() for name in given
        }
        self._fixed = {name: given[name] for name in given.keys() - handed_down}
        ours, theirs = (
            {**it.inputs, **{name: [first] for name, first in it.variables.items()}} for it in (deck, other)
        )
        self._moved = {  # the defaults and first values. A variable is not like an input, whatever its value
            name: ours.get(name) for name in {*ours, *theirs} - given.keys() if ours.get(name) != theirs.get(name)
        }
        self._drops_interact = (
            bool(deck.variables)
            or any(entry.limits for entry in entries)
            or any(table.max_drops or table.distinct for table in deck.tables.values())
        )

    def moved_in(self, table: Table) -> bool:
        return bool(self._moved) and any(formula.names & self._moved.keys() for _, formula in table.all_formulas())

    def table(self, table: Table) -> tuple[Any, dict[Hashable, Entry]]:
        """Its form, and its entries by theirs."""
        live = [
            entry for entry in table.entries if self._form(entry.when, table) != _SWITCHED_OFF or table.needs_id(entry)
        ]
        weights = [entry.weight.constant for entry in live if entry.is_weighted]
        total = None if None in weights else sum(weights) or None
        picked: Counter[Hashable] = Counter()
        in_order, by_form = [], {}
        for entry in live:
            keys = {
                key: self._form(getattr(entry, key), table)
                for key in Entry.READERS
                if key != "id" or table.needs_id(entry)
            }
            form: Hashable = entry.is_item, *keys.values()
            by_form[form] = entry
            if total and entry.is_weighted:
                form = entry.is_item, *(keys | {"weight": Fraction(entry.weight.constant) / total}).values()
            if table.mode or not (entry.is_weighted or (entry.is_item and not self._drops_interact)):
                in_order.append(form)
            else:
                picked[form] += 1
        keys = {key: getattr(table, key) for key in Table.READERS if key not in ("entries", "extend")}
        own = [self._form(each, table) for each in (*keys.values(), table.slot_inputs)]
        return (own, picked, in_order), by_form

    def _form(self, value: Any, table: Table) -> Any:
        if isinstance(value, Formula):
            return self._formula(value, table)
        if isinstance(value, Mapping):
            return tuple([(key, self._form(each, table)) for key, each in value.items()])
        if isinstance(value, list | tuple):
            return tuple([self._form(each, table) for each in value])
        try:
            hash(value)
        except TypeError:
            return id(value)
        return type(value), value

    def _formula(self, formula: Formula, table: Table) -> Hashable:
        defaults = tuple([(name, repr(self._moved[name])) for name in sorted(formula.names & self._moved.keys())])
        if formula.is_function:
            return formula.source, defaults
        if not formula.is_random and formula.names <= self._fixed.keys() - table.let.keys():
            with suppress(FormulaError):
                value = formula.evaluate(self._fixed)
                return "value", type(value) is bool, value
        return formula.tree(), defaults
