"""Which odds differ between two decks."""

from collections.abc import Iterator, Mapping
from math import isclose
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.balance.measures import EMPTY, EXACTNESS, Figure, Subject, figure, formulas_of, items_of
from lootwright.errors import UsageError
from lootwright.tables import Deck, Table
from lootwright.tables.graph import reachable
from lootwright.tables.inputs import checked_inputs

if TYPE_CHECKING:
    from lootwright.odds import Odds


class Rates(NamedTuple):
    """`long_run` is given only where stock or pity makes later rolls differ."""

    chance: float
    mean: float
    long_run: float | None = None


class Change(NamedTuple):
    """`kind` is "item", "tag", or "empty" for the chance of no drop at all."""

    table: str
    kind: str
    name: str
    old: Rates
    new: Rates
    method: str  # "exact" or "estimated"

    @property
    def size(self) -> float:
        """In points of chance. A change of quantity counts by its share, times the chance of the drop."""
        old, new = self.old, self.new
        by_quantity = _share(old.mean, new.mean) * max(old.chance, new.chance)
        return max(abs(new.chance - old.chance), abs((new.long_run or 0) - (old.long_run or 0)), by_quantity)

    @property
    def relative_size(self) -> float:
        """From 0 to 1, where a half is twice or half as much, and 1 is new or gone."""
        return max(_share(old or 0, new or 0) for old, new in zip(self.old, self.new, strict=True))


class Diff(NamedTuple):
    """`changes` come largest first. `added` and `removed` are tables.

    `unmoved` are tables that were edited, yet whose odds are the same with these inputs and rolls.
    `estimated` are those too large to calculate, in which a small change can be missed.
    """

    changes: list[Change]
    added: list[str]
    removed: list[str]
    unmoved: list[str]
    estimated: list[str]


def diff(
    old: Deck,
    new: Deck,
    table: str | None = None,
    *,
    rolls: int = 1,
    inputs: Mapping[str, Any] | None = None,
    relative: bool = False,
) -> Diff:
    """The odds that moved, in one table or in all. `relative` orders them by ratio, so rare items stand out.

    >>> before, after = Deck({"chest": {"dust": 99, "crown": 1}}), Deck({"chest": {"dust": 99, "crown": 2}})
    >>> [(change.name, round(change.new.chance, 4)) for change in diff(before, after, relative=True).changes]
    [('crown', 0.0198), ('dust', 0.9802)]
    """
    given = checked_inputs({**old.inputs, **new.inputs}, inputs or {})
    settings = [(deck, {name: given[name] for name in given if name in deck.inputs}) for deck in (old, new)]
    shared = [name for name in new.tables if name in old.tables]
    if table is not None:
        shared = [old.table_name(new.table_name(table))]
    elif not shared:
        raise UsageError("the two decks have no table of the same name\nGive the table one name in both.")
    edited = _edited(old, new, given)
    users: dict[str, list[str]] = {}
    for deck in (old, new):
        for name in deck.tables:
            for child in deck.children(name):
                users.setdefault(child, []).append(name)
    affected = set(reachable(edited, lambda name: users.get(name, ())))
    changes: list[Change] = []
    estimated: list[str] = []
    for name in shared:
        if name in affected:
            sides = [(deck, deck.odds(name, rolls=rolls, inputs=own)) for deck, own in settings]
            changes += _changes(name, sides)
            estimated += [name] * any(odds.method != "exact" for _, odds in sides)
    changes.sort(key=lambda it: [-round(size, 12) for size in (it.relative_size * relative, it.size, it.relative_size)])
    moved = {change.table for change in changes}
    return Diff(
        changes,
        added=[name for name in new.tables if name not in old.tables and table is None],
        removed=[name for name in old.tables if name not in new.tables and table is None],
        unmoved=[name for name in shared if name in (edited if table is None else affected) and name not in moved],
        estimated=estimated,
    )


def _edited(old: Deck, new: Deck, given: Mapping[str, Any]) -> set[str]:
    """The tables that are written otherwise, or read an input whose default moved."""
    names = {*old.inputs, *new.inputs}
    moved = {name for name in names if name not in given and old.inputs.get(name) != new.inputs.get(name)}
    edited = old.tables.keys() ^ new.tables.keys()
    for name in old.tables.keys() & new.tables.keys():
        table = new.tables[name]
        formulas = (formula for _, formula in formulas_of(table))
        if _written(table) != _written(old.tables[name]) or (moved and any(each.names & moved for each in formulas)):
            edited.add(name)
    return edited


def _written(table: Table) -> dict[str, Any]:
    orders = {"order": [*table.let, *table.slots]}
    return {**table.given, **orders, "entries": [entry.given for entry in table.entries]}


def _changes(table: str, sides: "list[tuple[Deck, Odds]]") -> Iterator[Change]:
    has_state = any(odds.changes_over_time for _, odds in sides)
    items = [Subject.item(item) for _, odds in sides for item in odds]
    if has_state:  # some may be out of reach at first
        items += [Subject("item", name) for deck, _ in sides for name in sorted(items_of(deck, table))]
    tags = [Subject("tag", tag) for _, odds in sides for tag in odds.tags]
    for subject in dict.fromkeys([*items, *tags, EMPTY]):
        is_clear = subject.kind == "item" or (
            subject.name and all(subject.name not in it.item_names for it, _ in sides)
        )
        measures = ["chance", "mean", "long_run"] if has_state and is_clear else ["chance", "mean"]
        old, new = ([figure(*side, subject, measure) for measure in measures] for side in sides)
        if any(map(_differ, old, new)):
            before, after = (Rates(*(each.value for each in figures)) for figures in (old, new))
            method = "exact" if all(each.is_exact for each in old + new) else "estimated"
            yield Change(table, *subject, before, after, method)


def _differ(old: Figure, new: Figure) -> bool:
    """Estimates differ only if their intervals do not meet."""
    return (old.high < new.low or new.high < old.low) and not isclose(old.value, new.value, rel_tol=EXACTNESS)


def _share(old: float, new: float) -> float:
    return abs(new - old) / max(old, new) if old != new else 0.0
