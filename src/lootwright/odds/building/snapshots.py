"""A dealer's state as a value that never changes, so that many futures can be held side by side."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import inf, prod
from typing import Any, NamedTuple

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.dealing.rules import Supposition
from lootwright.formulas import arithmetic
from lootwright.odds.building.counters import written_ceiling
from lootwright.odds.building.numbers import Numbers
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.part_data import Data, as_data, keys_read
from lootwright.odds.building.slicing import Slice, TableGraph
from lootwright.odds.building.variables import bound_in, hold_of
from lootwright.odds.circuit.nodes import Node
from lootwright.tables import Drop, Entry
from lootwright.tables.drop import Label, label_of, labelled
from lootwright.tables.graph import components


class Kept(NamedTuple):
    """A drop of a `once` table, or of a slot that is read. The entries that it came through have left their `mark`."""

    entry: Any
    quantity: int
    tags: frozenset[str]
    limits: tuple[Any, ...]
    mark: Any
    data: Data
    parts: tuple[tuple[str, tuple["Kept", ...]], ...] | None = None

    def drop(self) -> Drop:
        """As much of it as the dealer's guards and cards look at."""
        parts = None if self.parts is None else {slot: [part.drop() for part in each] for slot, each in self.parts}
        label = Label(self.entry.item, self.entry.source, self.tags, self.limits, self.entry.serial, parts)
        return labelled(label, self.quantity, dict(self.data))

    def folded(self, later: "Kept", counts: bool) -> "Kept | None":
        """One drop that a card reads as it would these two: numbers add up, and text is the first's."""
        data = dict(self.data)
        for key, value in later.data:
            if key not in data:
                data[key] = value
            elif type(value) in (int, Fraction) and type(data[key]) in (int, Fraction):
                data[key] = arithmetic.add(data[key], value)
            elif not isinstance(data[key], str):
                return None
        return Kept(self.entry, self.quantity + later.quantity * counts, self.tags, (), None, frozenset(data.items()))


class Snapshot(NamedTuple):
    """A TableState that never changes."""

    left: tuple[int, ...]  # by shelf
    misses: tuple[int, ...]  # by counter
    kept: tuple[Kept, ...] | None
    waits: frozenset[tuple[int, int]] = frozenset()  # the index of each entry that sits out, and for how many rolls
    drawn: tuple[int, ...] = ()  # how often each side of its urn has been, if it has one
    again: Node | None = None  # in place of the drops that are `kept`, what the observable counts of them

    def refilled(self, table: CompiledTable) -> "Snapshot":
        return self._replace(left=full_stock(table), kept=None, drawn=(), again=None)


Snapshots = tuple[Any, ...]  # a Snapshot for each table that keeps state, and then each variable; None if out of reach


class StateSpace:
    """Knows where each table's snapshot is, and asks the dealer's own rules what is live in some."""

    def __init__(self, graph: TableGraph, observable: Observable, numbers: Numbers, needed: Slice) -> None:
        self.places = {table: place for place, table in enumerate(graph.stateful)}
        self._variables = graph.dealer_state.variables
        self._followed = {
            name: len(self.places) + at for at, name in enumerate(graph.variables) if name in needed.readers
        }
        self._changing = [place for name, place in self._followed.items() if name in needed.changing]
        self._holds = {
            place: hold
            for name, place in self._followed.items()
            if name in needed.changing and (observable.conditions is not None or name not in observable.variables)
            if (hold := hold_of(name, needed.readers[name], graph.setters[name]))
        }
        self.start = self.held(snapshots_of(graph, observable, numbers))
        self.reached = _reached(graph, self._own_places) if self.start else {}
        bound = _reached(graph, lambda table: self._places_of(bound_in(table))) if self._followed else {}
        self._tallies = {table: self._places_of(table.may_set) - places for table, places in bound.items()}
        self._supposition = Supposition(graph.dealer_state)
        self._loaded: list[Snapshot | None] = [None] * len(self.places)

    @property
    def most_values(self) -> float:
        """Of its variables together, as far as can be told."""
        holds = [self._holds.get(place) for place in self._changing]
        return prod([inf if hold is None else hold.period + max(0.0, hold.start or 0) for hold in holds])

    def seen_from(self, table: CompiledTable, snapshots: Snapshots) -> Snapshots:
        """Only what it reaches. A variable that it only adds to is 0."""
        reached = self.reached[table]
        if len(reached) < len(snapshots):
            snapshots = tuple([snapshot if place in reached else None for place, snapshot in enumerate(snapshots)])
        if tallies := self._tallies.get(table):
            snapshots = tuple([0 if place in tallies else snapshot for place, snapshot in enumerate(snapshots)])
        return snapshots

    def widened(self, table: CompiledTable, after: Snapshots, before: Snapshots) -> Snapshots:
        """All the snapshots after its roll, from those that it saw."""
        merged = [old if new is None else new for new, old in zip(after, before, strict=True)]
        for place in self._tallies.get(table, ()):
            merged[place] += before[place]
        return tuple(merged)

    def held(self, snapshots: Snapshots) -> Snapshots:
        """With each variable at the first of the values that are alike."""
        if not self._holds:
            return snapshots
        return tuple([self._holds[at].of(it) if at in self._holds else it for at, it in enumerate(snapshots)])

    def follows(self, name: str) -> bool:
        return name in self._followed

    def values(self, snapshots: Snapshots, names: Iterable[str]) -> dict[str, int]:
        """Of these variables. One that is not followed has the value that it had at the start."""
        found = {name: snapshots[self._followed[name]] if name in self._followed else None for name in names}
        return {name: self._variables[name] if value is None else value for name, value in found.items()}

    def assigned(self, snapshots: Snapshots, name: str, value: int) -> Snapshots:
        place = self._followed[name]
        return (*snapshots[:place], value, *snapshots[place + 1 :])

    def written(self, snapshots: Snapshots, table: CompiledTable, snapshot: Snapshot) -> Snapshots:
        place = self.places[table]
        return (*snapshots[:place], snapshot, *snapshots[place + 1 :])

    def supposing(self, snapshots: Snapshots) -> Supposition:
        for table, place in self.places.items():
            snapshot = snapshots[place]
            if snapshot is not None and snapshot is not self._loaded[place]:
                self._loaded[place] = snapshot
                kept = None if snapshot.kept is None else [each.drop() for each in snapshot.kept]
                self._supposition.suppose(table, snapshot.left, snapshot.misses, dict(snapshot.waits), kept)
        if self._followed:
            self._supposition.suppose_variables(self.values(snapshots, self._variables))
        return self._supposition

    def _own_places(self, table: CompiledTable) -> frozenset[int]:
        places = self._places_of(table.facts.reads | table.facts.sets)
        return places | {self.places[table]} if table in self.places else places

    def _places_of(self, names: Iterable[str]) -> frozenset[int]:
        return frozenset([self._followed[name] for name in names if name in self._followed])


def snapshots_of(graph: TableGraph, observable: Observable, numbers: Numbers) -> Snapshots:
    """The state that its dealer is in."""
    values = [graph.dealer_state.variables[name] for name in graph.variables]
    return (*[_snapshot(table, graph, observable, numbers) for table in graph.stateful], *values)


def most_snapshots(table: CompiledTable, entries: list[CompiledEntry]) -> float:
    """That these of its entries can make."""
    cooling = [entry.cooldown for entry in entries if entry.cooldown]
    waits = prod([cooldown + 1.0 for cooldown in cooling])
    if cooling and table.fixed_picks == 1 and all(entry.way == "weight" for entry in entries):
        waits = min(waits, prod([len(cooling) + 1.0] * min(max(cooling), 100)))
    counts: list[float] = [entry.stock for entry in entries if entry.stock >= 0]
    counts += [written_ceiling(entry) for entry in entries if entry.counter >= 0]
    return inf if table.once else waits * prod([count + 1.0 for count in counts])


def full_stock(table: CompiledTable) -> tuple[int, ...]:
    return tuple([entry.stock for entry in table.stocked])


class _Given:
    """Stands for the entry of a drop that a dealer has already kept."""

    values = ()
    has_data = True

    def __init__(self, drop: Drop, table: CompiledTable) -> None:
        self.owner = table
        self.item = drop.item if drop.entry is None else drop.entry.item
        own = drop.entry.values if drop.entry is not None and drop.parts else None  # a card may stand for its parts
        self.source = Entry(self.item, data=drop.data, values=own)
        self.name, self.tags, self.serial = drop.name, drop.tags, label_of(drop).serial


def _snapshot(table: CompiledTable, graph: TableGraph, observable: Observable, numbers: Numbers) -> Snapshot:
    table_state = graph.dealer_state.tables.get(table)
    left = tuple([graph.left(entry) for entry in table.stocked])
    if table_state is None:
        return Snapshot(left, (0,) * len(table.counters), None)
    kept = None
    if table_state.kept is not None:
        keys = keys_read(graph.reading, observable.data_keys)
        kept = tuple(_kept(drop, table, keys, observable, numbers) for drop in table_state.kept)
    return Snapshot(left, tuple(table_state.misses), kept, frozenset(table_state.waits.items()))


def _kept(drop: Drop, table: CompiledTable, keys: frozenset[str], observable: Observable, numbers: Numbers) -> Kept:
    entry = _Given(drop, table)
    parts = tuple(
        (slot, tuple(_kept(part, table, keys, observable, numbers) for part in each))
        for slot, each in drop.parts.items()
    )
    mark, data = observable.mark(entry, {}, numbers), as_data(drop.data, keys)
    return Kept(entry, drop.quantity, drop.tags, label_of(drop).limits, mark, data, parts or None)


def _reached(
    graph: TableGraph, places_of: Callable[[CompiledTable], frozenset[int]]
) -> dict[CompiledTable, frozenset[int]]:
    """For each table, its own places and those of all that it reaches."""
    reached: dict[CompiledTable, frozenset[int]] = {}
    for group in components(graph.tables, graph.children.__getitem__):
        own = frozenset[int]().union(*map(places_of, group))
        below = {reached[child] for table in group for child in graph.children[table] if child in reached}
        reached.update(dict.fromkeys(group, own.union(*below)))
    return reached
