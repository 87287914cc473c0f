"""The inputs at which an edit is likely to show: those that switch its entry on, and boundary values of formulas."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, pairwise, product
from typing import Any

from lootwright.balance.edits import Edit
from lootwright.balance.landmarks import Landmarks, inputs_read
from lootwright.formulas import Formula, arithmetic, dates
from lootwright.formulas.changes import Changes, wholes_near
from lootwright.portable import FrozenDict
from lootwright.tables import Deck, Entry
from lootwright.tables.graph import parents, reachable

Inputs = dict[str, Any]
Values = Mapping[str, list[Any]]  # to try, by input
_MOST_TRIES = 5_000  # of one entry's formulas
_SMALL_NUMBERS = range(101)  # for what no landmark shows, such as a remainder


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


def values_to_try(
    decks: list[Deck], tables: list[str], defaults: Mapping[str, Any], formulas: Iterable[Formula] | None = None
) -> Values:
    """For each of these inputs that the tables read, other than its default.

    Of a list, only the words are tried that the `formulas` look for in it. Of a map, their keys come first.
    """
    found = [inputs_read(deck, table) for deck, table in zip(decks, tables, strict=True)]
    read = {name: [each[name] for each in found if name in each] for name in defaults}
    for name in [name for name in read if isinstance(defaults[name], tuple)] if formulas is not None else ():
        words = [word for it in formulas or () if name in it.names for word in Changes(it.root, name).words]
        read[name] = [each._replace(words=words or each.words) for each in read[name]]
    for name in [name for name in read if isinstance(defaults[name], FrozenDict)] if formulas is not None else ():
        own = {it: each.maps[it] for it in formulas or () for each in read[name] if it in each.maps}
        read[name] = [each._replace(maps=own | each.maps) for each in read[name]]
    return {name: _values(defaults[name], landmarks) for name, landmarks in read.items() if landmarks}


def telling_inputs(
    sides: list[tuple[Deck, Inputs]], top: str, edits: Mapping[str, Edit], probes: Iterable[Inputs]
) -> Iterator[Inputs]:
    """All but those under which every formula is as under an earlier one, or no edited entry is switched on."""
    tables = [deck.tables[name] for deck, _ in sides for name in reachable([top], deck.children)]
    formulas = list(dict.fromkeys([it for table in tables for _, it in table.all_formulas() if it.names]))
    handed = {name for table in tables for name in table.let} | {"misses", "left"}
    handed |= {name for table in tables for it in table.entries for name in it.with_}
    handed |= {name for table in tables for given in table.slot_inputs.values() for name in given}
    edited = [edits[name] for name in {name for deck, _ in sides for name in deck.tables_under(top)} if name in edits]
    conditions = [it.when if each.is_of_entries else None for each in edited for it in each.entries or [Entry("")]]
    seen = set()
    for probe in probes:
        scopes = [{**deck.inputs, **given, **probe} for deck, given in sides]
        scopes = [{name: value for name, value in scope.items() if name not in handed} for scope in scopes]
        key = repr([[_outcome(it, scope, probe) for it in formulas] for scope in scopes])
        is_off = all(it is not None and _outcome(it, scope, probe) is False for it in conditions for scope in scopes)
        if key not in seen and not (probe and is_off):
            yield probe
        seen.add(key)


def _outcome(formula: Formula, scope: Inputs, probe: Inputs) -> Any:
    """Its value; or where that cannot be told, what it reads of the probe."""
    if _is_steady(formula) and formula.names <= scope.keys():
        with suppress(arithmetic.NoValue):
            return formula.root.evaluate(scope, None)  # type: ignore[arg-type]
    return {name: probe[name] for name in sorted(formula.names & probe.keys())}


def other_inputs(values: Values) -> Iterator[Inputs]:
    """Departures from the defaults: of one input, then of two, and so on."""
    for count in range(1, len(values) + 1):
        for chosen in combinations(values, count):
            for each in product(*[values[name] for name in chosen]):
                yield dict(zip(chosen, each, strict=True))


def each_once(probes: Iterable[Inputs]) -> list[Inputs]:
    return list({frozenset(each.items()): each for each in probes}.values())


def switching_inputs(
    deck: Deck, top: str, given: Mapping[str, Any], values: Values, wanted: Container[Entry] | None = None
) -> Iterator[Inputs]:
    """For each entry, or each that is wanted: departures that switch it on, with those that lead to it; and off."""
    waiting: list[tuple[str, Inputs, Callable[[Inputs], Inputs], set[str]]]
    waiting, seen = [(top, {}, lambda moved: {**deck.inputs, **given, **moved}, set())], {top}
    for name, way, inputs_at, handed in waiting:
        table = deck.tables[name]
        scope_at = partial(_after_let, inputs_at, table.let)
        handed = handed.union(*[each.names for each in table.let.values()])
        for entry in (each for each in table.entries if wanted is None or each in wanted):
            names = handed.union(*[formula.names for _, formula in entry.formulas()])
            states = _states(entry, way, scope_at, {it: values[it] for it in values if it in names})
            yield from filter(None, states.values())
            for child in (child for child in entry.tables if child not in seen and True in states):
                seen.add(child)
                below = partial(_after_with, inputs_at, scope_at, entry.with_)
                waiting.append((child, states[True], below, names if entry.with_ or handed else set()))
        for child in table.slots.values():
            waiting += [(child, way, inputs_at, handed)] * (child not in seen)
            seen.add(child)


def _states(entry: Entry, way: Inputs, scope_at: Callable[[Inputs], Inputs], values: Values) -> dict[bool, Inputs]:
    """The first inputs that were found for it to be on, and off. Those of the `way` to it are moved last."""
    states = {_is_on(entry, scope_at(way)): way}
    free = {name: each for name, each in values.items() if name not in way}
    numbers = [name for name, each in values.items() if each and type(each[0]) is int]
    scans = ({name: number} for name in numbers for number in _SMALL_NUMBERS)
    for moves in (other_inputs(free), other_inputs(values), scans) if values else ():
        for move in islice(moves, _MOST_TRIES):
            states.setdefault(_is_on(entry, scope_at(way | move)), way | move)
            if len(states) == 2:
                return states
    return states


def _is_on(entry: Entry, scope: Inputs) -> bool:
    """What cannot be told, such as a condition on dice, counts as on."""
    for formula in filter(None, (entry.when, entry.weight, entry.chance, entry.quantity)):
        with suppress(arithmetic.NoValue):
            if _is_steady(formula) and arithmetic.number(formula.root.evaluate(scope, None)) <= 0:  # type: ignore[arg-type]
                return False
    return True


def _after_let(inputs_at: Callable[[Inputs], Inputs], let: Mapping[str, Formula], moved: Inputs) -> Inputs:
    scope = inputs_at(moved)
    for name, formula in let.items():
        _assign(scope, name, formula, dict(scope))
    return scope


def _after_with(
    inputs_at: Callable[[Inputs], Inputs],
    scope_at: Callable[[Inputs], Inputs],
    with_: Mapping[str, Formula],
    moved: Inputs,
) -> Inputs:
    scope = scope_at(moved) if with_ else {}
    inputs = inputs_at(moved)
    for name, formula in with_.items():
        _assign(inputs, name, formula, scope)
    return inputs


def _assign(values: Inputs, name: str, formula: Formula, scope: Inputs) -> None:
    """It is left with no value if that cannot be told."""
    values.pop(name, None)
    with suppress(arithmetic.NoValue):
        if _is_steady(formula):
            values[name] = formula.root.evaluate(scope, None)  # type: ignore[arg-type]


def _is_steady(formula: Formula) -> bool:
    return not (formula.is_random or formula.is_function)


def _values(default: Any, landmarks: list[Landmarks]) -> list[Any]:
    turns, words = [it for each in landmarks for it in each.turns], [it for each in landmarks for it in each.words]
    words = [word for word in words if word.partition(":")[2] not in words]  # a game's id for a word that we have
    values: list[Any] = []
    if isinstance(default, bool):
        values = [not default]
    elif isinstance(default, int | Fraction):
        near = {*wholes_near(turns), *(turn + step for turn in turns for step in (-1, 0, 1))}
        values = sorted(near, key=lambda value: (value % 1 != default % 1, abs(value - default), value))
        values += [default + 1, 10 * (default or 1), 100 * (default or 1)]
        values = [value for value in values if value >= 0 or min([default, *near]) < -1]
    elif (today := dates.days(default)) is not None:
        between = [Fraction(low + high, 2) for low, high in pairwise(sorted(turns))]
        around = [day + step for day in (*turns, today) for step in (-1, *range(1, 8))]  # a week, for what comes round
        values = list(map(dates.from_days, [*sorted(turns), *between, *around]))
    elif isinstance(default, FrozenDict):
        values = [it for each in landmarks for maps in each.maps.values() for it in maps]
    elif isinstance(default, str):
        values = [*words, "other"]
    elif isinstance(default, tuple):
        values = [*((each,) for each in (*words, *turns)), ()]
    return [value for value in dict.fromkeys(values) if value != default]
