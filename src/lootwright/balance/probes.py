"""The inputs at which an edit is likely to show: boundary values of the formulas in it, and on the way to it."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from lootwright.balance.edits import Edit
from lootwright.formulas import Formula, arithmetic, nodes
from lootwright.tables import Deck, Entry
from lootwright.tables.graph import parents, reachable


def bearing_on(decks: list[Deck], top: str, edits: Mapping[str, Edit]) -> tuple[list[Entry], list[Formula]]:
    """The edited entries under a table and those that lead to them, and the formulas of these and of their tables."""
    entries: list[Entry] = []
    formulas: list[Formula] = []
    for deck in decks:
        below = reachable([top], deck.children)
        edited = [name for name in below if name in edits]
        on_the_way = dict.fromkeys(reachable(edited, parents(below, deck.children).__getitem__))
        for name in edited:  # if no entry differs, the table's own keys do, and they bear on every entry
            entries += edits[name].entries or deck.tables[name].entries
        for table in map(deck.tables.__getitem__, on_the_way):
            entries += [entry for entry in table.entries if entry.table in on_the_way]
            formulas += [table.picks, *table.let.values()]
    return entries, list(dict.fromkeys([*(each for entry in entries for _, each in entry.formulas()), *formulas]))


def other_inputs(formulas: list[Formula], defaults: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Departures from the defaults: of one input, then of two, and so on."""
    names = [name for name in defaults if any(name in formula.names for formula in formulas)]
    values = {name: found for name in names if (found := _values(defaults[name], _marks(name, formulas)))}
    for count in range(1, len(values) + 1):
        for chosen in combinations(values, count):
            for each in product(*[values[name] for name in chosen]):
                yield dict(zip(chosen, each, strict=True))


def _marks(name: str, formulas: Iterable[Formula]) -> list[Any]:
    """The constants that the input is compared with."""
    marks: list[Any] = []
    for node in (node for formula in formulas if name in formula.names for node in formula.nodes()):
        if getattr(getattr(node, "function", None), "func", None) is arithmetic.compare:
            inside = reachable([node], lambda each: each.operands)
            if any(isinstance(each, nodes.Name) and each.name == name for each in inside):
                for value in (each.value for each in inside if isinstance(each, nodes.Constant)):
                    marks += value if isinstance(value, tuple) else [value]
    return marks


def _values(default: Any, marks: list[Any]) -> list[Any]:
    values: list[Any] = []
    if isinstance(default, bool):
        values = [not default]
    elif isinstance(default, int | Fraction):
        near = {mark + step for mark in marks if type(mark) in (int, Fraction) for step in (-1, 0, 1)}
        values = sorted(near, key=lambda value: (abs(value - default), value))
        values += [default + 1, 10 * (default or 1), 100 * (default or 1)]
        values = [value for value in values if value >= 0 or min([default, *near]) < -1]
    elif isinstance(default, str):
        values = [*(mark for mark in marks if isinstance(mark, str)), "other"]
    elif isinstance(default, tuple):
        values = [*((mark,) for mark in marks), ()]
    return [value for value in dict.fromkeys(values) if value != default]
