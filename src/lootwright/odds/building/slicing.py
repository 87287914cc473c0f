"""Program slicing: which entries can matter to a question, so that the state of the others need not be followed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Hashable, Iterable
from functools import cache, cached_property
from operator import attrgetter
from typing import Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.dealing.rules import DealerState
from lootwright.formulas import Formula
from lootwright.odds.building.effects import INDEPENDENT
from lootwright.odds.building.observables import Observable, key_of
from lootwright.odds.building.variables import Setter, setters_in
from lootwright.tables import Entry
from lootwright.tables.graph import components, reachable
from lootwright.tables.keys import Effect

_BLIND_TO_DROPS = INDEPENDENT | Effect.ORDERS_HITS | Effect.KEEPS_STATE | Effect.USES_VARIABLES
_other_effects = attrgetter(
    *[name for name, key in Entry.KEYS.items() if key.effects and name not in ("quantity", "with", "limits", "set")]
)


def own_entries(table: CompiledTable) -> list[CompiledEntry]:
    """Its entries; or for a card, the entry that stands for its drop."""
    return table.entries if table.card is None else [table.card]


class TableGraph:
    """The tables that one table reaches, and how they hang together."""

    def __init__(self, top: CompiledTable, dealer_state: DealerState, guard: Any, is_mix: bool = False) -> None:
        self.mix = top if is_mix else None
        self.dealer_state = dealer_state
        self.guard = guard
        self.is_guarded = guard is not None or dealer_state.is_overridden
        self.children: dict[CompiledTable, list[CompiledTable]] = {}
        self.tables: list[CompiledTable] = []  # each after those that it reaches
        self.looping: set[CompiledTable] = set()  # those that reach a table that reaches itself
        self._has_spares = cache(self._count_spares)
        self._plainly_distinct: dict[CompiledTable, bool] = {}
        self._placed: set[CompiledTable] = set()
        self.top = top
        self.rates: dict[Hashable, Any] = {}  # this and the next three serve one builder after another
        self.pools: dict[Hashable, Any] = {}
        self.lots: dict[Hashable, Any] = {}
        self.races: dict[Hashable, Any] = {}
        self.urned: set[CompiledTable] = set()  # the pools whose entries some builder has sorted into several sides
        self.is_logged = False  # whether every kept result must be known drop by drop
        self.spent: set[CompiledEntry] = set()  # those that are taken to be out of stock from the start
        self.endless: set[CompiledEntry] = set()  # and those whose stock is taken never to run out
        self.reading: list[CompiledTable] = []  # the cards that read their parts
        self.extend(top)
        self.stateful = [table for table in self.tables if table.keeps_state]
        self.variables = sorted(top.facts.reads | top.facts.sets)

    def extend(self, top: CompiledTable) -> list[CompiledTable]:
        """Take in what another table reaches, and give the tables that are new."""
        known = len(self.tables)
        for group in components([] if top in self.children else [top], self._unplaced):
            self.tables += group
            below = self.children[group[0]]
            if len(group) > 1 or group[0] in below or not self.looping.isdisjoint(below):
                self.looping.update(group)
            self._placed.update(group)
            self.reading += [table for table in group if table.readings]
        return self.tables[known:]

    def under(self, tops: Iterable[CompiledTable], known: set[CompiledTable]) -> list[CompiledTable]:
        """The tables that these reach, but for the `known`, to which they are added."""
        found = [table for table in dict.fromkeys(tops) if table not in known]
        known.update(found)
        for table in found:
            found += [child for child in self.children[table] if child not in known]
            known.update(self.children[table])
        return found

    def is_changed(self, table: CompiledTable) -> bool:
        table_state = self.dealer_state.tables.get(table)
        return table_state is not None and (bool(table_state.overrides) or table_state.forced is not None)

    def left(self, entry: CompiledEntry) -> int:
        """Its stock at the start; -1 if it has no end."""
        table_state = self.dealer_state.tables.get(entry.owner)
        return (
            0 if entry in self.spent else table_state.left(entry) if table_state and entry.stock >= 0 else entry.stock
        )

    def is_surely_live(self, table: CompiledTable) -> bool:
        return not self.is_guarded and (table.is_surely_live or self._has_spares(table))

    def _count_spares(self, table: CompiledTable) -> bool:
        """Whether it has more plain items than can sit out at once, or plain stock that comes back as it runs out."""
        if table.refills_when_empty and not (table.cooling or table.once or table in self.looping):
            weights = [it.source.weight for it in table.stocked if it.way == "weight" and not (it.child or it.when)]
            count = sum([bool(weight.constant) or weight.text == "left" for weight in weights])
            return count == len(table.stocked) and any(map(self.left, table.stocked))
        if not table.cooling or table.fixed_picks < 0:
            return False
        plain = [it for it in table.cooling if it.way == "weight" and it.child is None and it.stock < 0]
        plain = [it for it in plain if it.when is None and it.source.weight.constant]
        table_state = self.dealer_state.tables.get(table)
        waiting = len(table_state.waits) if table_state else 0
        return len(plain) > waiting + table.fixed_picks * max([it.cooldown for it in plain], default=0)

    def is_plainly_distinct(self, table: CompiledTable) -> bool:
        """Whether its `distinct` does no more than make each item's entry unique."""
        if table.distinct is True and table not in self._plainly_distinct:
            items = [entry for entry in table.entries if entry.serial >= 0]
            self._plainly_distinct[table] = (
                not (table.skips_repeats or table.takes_first or self.is_changed(table))
                and all(entry.child is None and entry.source.is_weighted for entry in table.entries)
                and all((entry.fixed_quantity or 0) > 0 for entry in items)
                and len({entry.serial for entry in items}) == len(items)
            )
        return self._plainly_distinct.get(table, False)

    def leads_on(self, entry: CompiledEntry) -> bool:
        """Whether an entry's table is sure to be live below it, or is rolled in any case."""
        if entry.owner is self.mix:
            return True
        return entry.child is not None and not entry.needs_guard and self.is_surely_live(entry.child)

    def noticed(self, observable: Observable) -> list[CompiledEntry]:
        """By an index where there is one, since each of many items or tags may be asked about in turn."""
        if observable.keys is not None:
            return [entry for key in observable.keys for entry in self.giving.get(key, ())]
        return (
            list(filter(observable.notices, self.entries))
            if observable.tag is None
            else self._tagged.get(observable.tag, [])
        )

    @cached_property
    def entries(self) -> list[CompiledEntry]:
        return [entry for table in self.tables for entry in own_entries(table)]

    @cached_property
    def giving(self) -> dict[Hashable, list[CompiledEntry]]:
        """The entries that give each item."""
        entries = defaultdict(list)
        for entry in self.entries:
            if entry.serial >= 0:
                entries[key_of(entry)].append(entry)
        return entries

    @cached_property
    def lasting(self) -> set[CompiledEntry]:
        """All but the entries to which every way uses stock that no roll brings back."""
        if any(table.once or self.is_changed(table) for table in self.tables):
            return set(self.entries)

        def lasting(table: CompiledTable) -> list[CompiledEntry]:
            return [entry for entry in own_entries(table) if entry.stock < 0 or table.refills_when_empty]

        def below(table: CompiledTable) -> list[CompiledTable]:
            return [entry.child for entry in lasting(table) if entry.child] + [child for _, child in table.slots]

        return {entry for table in reachable([self.top], below) for entry in lasting(table)}

    @cached_property
    def kept(self) -> set[CompiledTable]:
        """The `once` tables, and all that they reach."""
        return set(self.under([table for table in self.tables if table.once], set()))

    @cached_property
    def already_kept(self) -> set[CompiledTable]:
        """Of those, the ones that a result which the dealer now keeps has come from."""
        states = self.dealer_state.tables
        return set(self.under([it for it in self.stateful if it in states and states[it].kept is not None], set()))

    @cached_property
    def overlooked(self) -> set[CompiledTable]:
        """The tables whose drops a rule above them looks at."""
        if self.is_guarded or self.top.has_limits:
            return set(self.tables)
        looking = [it for it in self.tables if it.distinct is not None or it.max_drops or it.card]
        return set(self.under([child for table in looking for child in self.children[table]], set()))

    def items_of(self, tag: str) -> set[Hashable] | None:
        """The items that have a tag. None if one may also come without it."""
        tagged = self._tagged.get(tag, [])
        below = self.under([entry.child for entry in tagged if entry.child], set())
        keys = {key_of(it) for it in [*tagged, *[it for table in below for it in table.entries]] if it.serial >= 0}
        others = reachable(
            [self.top], lambda table: [it.child for it in table.entries if it.child and tag not in it.tags]
        )
        untagged = {key_of(it) for table in others for it in table.entries if it.serial >= 0 and tag not in it.tags}
        return keys if keys.isdisjoint(untagged) and not any(table.card for table in self.tables) else None

    def above(self, table: CompiledTable) -> list[CompiledEntry]:
        """The entries on the ways to it."""
        return reachable(self.users.get(table, ()), lambda entry: self.users.get(entry.owner, ()))

    def is_read_by_drop(self, table: CompiledTable, observable: Observable) -> bool:
        """Whether a `once` table's result must be known drop by drop, and not only by what the observable counts."""
        if self.is_logged or table in self.overlooked or table in self.looping or observable.card is not None:
            return True
        if table.refills_when_empty:  # it keeps only some results
            return True
        ways = self.above(table)
        has_one_way = len({entry.owner for entry in ways}) == len(ways) and not observable.data_keys
        return not has_one_way and any(map(observable.may_mark, ways))

    @cached_property
    def has_fixed_inputs(self) -> bool:
        """Whether a table's formulas read the same in each of its rolls, but for its `let` and its entries' state."""
        return not self.variables and not any(entry.inputs or entry.owner.slot_inputs for entry in self.entries)

    @cached_property
    def setters(self) -> dict[str, list[Setter]]:
        """Of each variable that any of its tables sets."""
        setters = defaultdict(list)
        for table in self.tables if self.variables else ():
            for setter in setters_in(table):
                setters[setter.name].append(setter)
        return dict(setters)

    @cached_property
    def users(self) -> dict[CompiledTable, list[CompiledEntry]]:
        """The entries, and the cards' own entries, that lead to each table."""
        users = defaultdict(list)
        for entry in self.entries:
            for child in [entry.child] if entry.owner.card is None else self.children[entry.owner]:
                users[child].append(entry)
        return users  # type: ignore[return-value]

    @cached_property
    def conspicuous(self) -> set[str]:
        """The names of the items and tags that the rules can tell from others of the same weight."""
        names = {name for entry in self.entries for _, limit in entry.limits for name in limit.names}
        if self.guard is not None:
            names.update(self.guard.exclude, self.guard.only or ())
        if any(table.distinct is True for table in self.tables):
            counts = Counter(entry.name for entry in self.entries if entry.serial >= 0)
            names.update(name for name, count in counts.items() if count > 1)
        return names

    @cached_property
    def has_nested_distinct(self) -> bool:
        return any(table.distinct is True for table in self.tables) and any(table.card for table in self.tables)

    @cached_property
    def _tagged(self) -> dict[str, list[CompiledEntry]]:
        entries = defaultdict(list)
        for entry in self.entries:
            for tag in entry.tags:
                entries[tag].append(entry)
        return entries

    def _unplaced(self, table: CompiledTable) -> list[CompiledTable]:
        found = [entry.child for entry in table.entries if entry.child is not None] + [
            child for _, child in table.slots
        ]
        self.children[table] = list(dict.fromkeys(found))
        return [child for child in self.children[table] if child not in self._placed]


class Slice:
    """`entries` are the entries that must be followed, and `tables` the tables that must be rolled.

    `readers` has the variables that must be followed, each with the formulas that depend on its value, and their keys.
    """

    def __init__(self, graph: TableGraph, observable: Observable) -> None:
        self._graph = graph
        self._observable = observable
        self.entries: set[CompiledEntry] = set()
        self.tables: set[CompiledTable] = set()
        self.readers: dict[str, list[tuple[str, Formula]]] = {}
        self._opened: set[CompiledTable] = set()  # some of their entries matter
        self._waiting: list[CompiledEntry] = []
        self._left_out = graph.spent.union(observable.blind_to) if observable.blind_to else graph.spent
        self._observed: set[CompiledTable] = set()  # all that they give matters
        self._sighted: dict[CompiledTable, int] = {}  # those that look at their own drops; how many entries matter
        self._probed: set[CompiledTable] = set()  # whether they are live matters
        self._competing: set[CompiledTable] = set()  # their picks matter
        self._tried: dict[CompiledTable, int] = {}  # in `mode: first`, how many entries matter
        self._twins: dict[tuple[CompiledTable, Observable], dict[CompiledEntry, int]] = {}
        self._marks_drops = False  # whether an entry for a table makes drops count that would not by themselves
        self.logged = {it for it in graph.stateful if it.once and graph.is_read_by_drop(it, observable)}
        self.logged.update([it for it in graph.under(self.logged, set()) if it.once])
        for name in observable.variables:
            self._watch(name)
        for condition in observable.conditions or ():
            self._read("when", condition)
        if observable.sees_all:
            self.tables.update(graph.tables)
            for table in graph.tables if graph.variables else ():
                self._read_all([table, *table.entries])
            return
        self._need(noticed := [entry for entry in graph.noticed(observable) if entry not in self._left_out])
        self._noticed = set(noticed)
        marked = [entry.child for entry in noticed if entry.child and observable.may_mark(entry)]
        self._marks_drops = bool(marked)
        self._observe(marked)
        self._observe([table for table in graph.tables if graph.is_changed(table)])
        while self._waiting:
            self._follow(self._waiting.pop())
        self.tables.update(self._observed)
        self.entries.update([it for table in self._observed for it in own_entries(table) if it not in self._left_out])

    @property
    def remembers(self) -> bool:
        """Whether one roll can bear on the next."""
        return bool(self.memory)

    @cached_property
    def changing(self) -> set[str]:
        """The variables that it follows, and that a roll can set."""
        return self.readers.keys() & self._graph.setters.keys()

    @cached_property
    def memory(self) -> frozenset[CompiledEntry]:
        """The entries whose stock, counter, cooldown or kept result it follows; and one for a table's variables."""
        tables = self.tables.intersection(self._graph.stateful)
        entries = [entry for table in tables for entry in self.entries_of(table) or own_entries(table)[: table.once]]
        entries = [it for it in entries if it.owner.once or it.stock >= 0 or it.counter >= 0 or it.cooldown]
        varied = [it for it in self.tables if self.changing & (it.facts.reads | it.facts.sets)] if self.changing else []
        return frozenset([*entries, *[own_entries(table)[0] for table in varied]])

    @cached_property
    def above_memory(self) -> set[CompiledTable]:
        """The tables of those entries, and all that reach them."""
        users = self._graph.users
        return set(reachable({it.owner for it in self.memory}, lambda table: [it.owner for it in users.get(table, ())]))

    def looks_at(self, names: Container[str]) -> bool:
        """Whether it rolls any of the tables with these names, or asks whether one is live."""
        return any(table.name in names for table in self.tables | self._probed)

    def entries_of(self, table: CompiledTable) -> list[CompiledEntry]:
        return (
            table.entries if self._observable.sees_all else [entry for entry in table.entries if entry in self.entries]
        )

    def kinds(self, entries: Collection[CompiledEntry]) -> set[Hashable]:
        """Their likenesses."""
        is_unseen = (
            len(entries) > 1 and not self._marks_drops and self._noticed.isdisjoint(entries)
        )  # several are items
        return {None} if is_unseen else set(map(self._likeness, entries))

    def _likeness(self, entry: CompiledEntry) -> Hashable:
        """Equal for entries whose drops the observable cannot tell apart. None if it sees none."""
        if entry.child is not None:
            return entry if entry.child in self.tables else None
        seen = self._observable.likeness(entry) if entry.serial >= 0 else None
        if entry.serial < 0 or (seen is None and not self._marks_drops):
            return None
        return entry if self._observable.traces else (seen, entry.source.quantity)

    def twins(
        self, table: CompiledTable, observable: Observable, at_the_start: bool = False
    ) -> dict[CompiledEntry, int]:
        """Numbers its entries so that those which could swap places, unseen by the observable, have the same number.

        In a card, two that are both live may yet differ to a `distinct` further out; but not `at_the_start`.
        """
        if (table, observable) not in self._twins:
            kinds: dict[Hashable, int] = {}
            graph = self._graph
            is_symmetric = not (
                observable.sees_all or observable.traces or table is observable.watched or table in graph.looping
            )
            is_symmetric &= not any(card.handed or observable.data_keys for card in graph.reading)
            is_symmetric &= not (graph.is_changed(table) or self.logged or table in graph.already_kept)
            is_symmetric &= at_the_start or not graph.has_nested_distinct
            self._twins[table, observable] = {
                entry: kinds.setdefault(kind, len(kinds))
                for entry in (self.entries_of(table) if is_symmetric else ())
                if (kind := self._kind(entry, observable)) is not None
            }
        return self._twins[table, observable]

    def _kind(self, entry: CompiledEntry, observable: Observable) -> Hashable:
        child, source, graph = entry.child, entry.source, self._graph
        if entry.counter >= 0 or entry.name in graph.conspicuous or entry.way != "weight":
            return None
        is_observed = entry.owner in self._observed or entry.owner in self._sighted
        if child is not None and (child in self.tables or not graph.leads_on(entry) or is_observed):
            return None
        seen = observable.likeness(entry) if entry.serial >= 0 else ()
        quantity = source.quantity if seen is not None or observable.has_marks or is_observed else None
        tags = entry.tags & graph.top.facts.distinct_tags, entry.tags & graph.conspicuous
        sets = (*source.set.items(), source.quantity) if entry.sets else ()
        return seen, quantity, tags, entry.limits, sets, _other_effects(source)

    def _bearing(self, card: CompiledTable) -> list[CompiledTable]:
        """The tables whose drops can make a difference to the card's other slots, or to its values."""
        graph = self._graph
        if graph.top.has_limits or (card.reaches_state and not graph.is_surely_live(card)):
            return [card]
        readings = card.readings if self._observable.data_keys else card.handed
        return [child for slot, child in card.slots if any(each.slot == slot for each in readings)]

    def _need(self, entries: Iterable[CompiledEntry]) -> None:
        new = [entry for entry in entries if entry not in self.entries and entry not in self._left_out]
        self.entries.update(new)
        self._waiting += new

    def _observe(self, tops: Iterable[CompiledTable]) -> None:
        """The other ways to a table matter only if it has state."""
        for table in self._graph.under(tops, self._observed):
            if table.reaches_state or self._graph.dealer_state.is_overridden:
                self._need(own_entries(table))

    def _observe_entries(self, entries: list[CompiledEntry]) -> None:
        self._need(entries)
        self._observe([entry.child for entry in entries if entry.child])

    def _roll(self, table: CompiledTable) -> None:
        if table not in self.tables:
            self.tables.add(table)
            self._need(self._graph.users.get(table, ()))
            self._read_all([table] if self._graph.variables else [])

    def _read_all(self, pieces: list[CompiledTable | CompiledEntry]) -> None:
        """A `set` is read only once its variable matters."""
        unseen = ("set", "text") if self._observable.data_keys or self._graph.reading else ("set", "text", "values")
        for piece in pieces:
            for path, formula in piece.source.formulas():
                if path[0] not in unseen:
                    self._read(str(path[0]), formula)

    def _read(self, key: str, formula: Formula, added_to: str | None = None) -> None:
        for name in formula.names.intersection(self._graph.variables) - {added_to}:
            self._watch(name).append((key, formula))

    def _watch(self, name: str) -> list[tuple[str, Formula]]:
        setters = [] if name in self.readers else self._graph.setters.get(name, [])
        readers = self.readers.setdefault(name, [])
        for setter in setters:
            self._roll(setter.table)
            self._need([setter.entry] if setter.entry else [])
            self._read("set", setter.placed.formula, name if setter.adds else None)
        return readers

    def _follow(self, entry: CompiledEntry) -> None:
        table, graph = entry.owner, self._graph
        if graph.variables:
            self._read_all([entry])
        if table not in self._opened:
            self._opened.add(table)
            self._roll(table)
            is_blind = table.source.effects in _BLIND_TO_DROPS
            if table in self.logged or (not is_blind and (table.card or table.takes_first)):
                self._observe([table])
            elif table.card:
                self._observe(self._bearing(table))
            elif not is_blind:
                self._sighted[table] = 0
                self._observe_entries([each for each in table.entries if each.way != "chance"])
        if table in self._sighted and entry.way == "chance":  # chances come last, and bear only on later ones
            self._observe_entries(table.entries[self._sighted[table] : entry.index + 1])
            self._sighted[table] = max(self._sighted[table], entry.index + 1)
        if table.takes_first:
            self._need(table.entries[self._tried.get(table, 0) : entry.index])
            self._tried[table] = max(self._tried.get(table, 0), entry.index)
        elif entry.source.is_weighted and table not in self._competing:
            self._competing.add(table)
            self._need(each for each in table.entries if each.source.chance is None)
        if entry.stock >= 0 and table.refills_when_empty and not self.entries.issuperset(table.stocked):
            self._need(table.stocked)
        if entry.child is not None and not graph.leads_on(entry):
            for below in graph.under([entry.child], self._probed):
                self._need([*below.stocked, *below.counters, *below.cooling])
                self._observe([below] if below.once else [])
                self._read_all([below, *below.entries] if graph.variables else [])
