"""Tests a log against simulated ones with the same dealers, tables and inputs in the same order.

That is how stock and pity are judged: their rolls depend on each other, so a binomial test would be wrong.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from math import inf, sqrt
from statistics import fmean, variance

from lootwright import limits
from lootwright.balance.auditing.calculated import marked, memberships_of, subjects_in
from lootwright.balance.auditing.log import Call, Drops, LoggedRoll, flattened, totalled
from lootwright.balance.auditing.verdicts import Comparison, binomial_p, mean_of, quantities_p
from lootwright.balance.measures import Subject, items_of
from lootwright.dealing import Dealer
from lootwright.errors import UsageError
from lootwright.tables import Deck, Drop
from lootwright.tables.graph import components, reachable

_ROLLS = 500_000  # simulated in all, unless that makes too few logs or needlessly many
_FEWEST_LOGS, _MOST_LOGS = 20, 1_000
_MANY = 30  # from here on, counts are near enough to a bell curve
_DRY = 100_000  # empty rolls in a row, after which a dealer counts as having nothing left

Key = tuple[str, Subject]  # in a table


class Profile:
    """What is compared of one log."""

    def __init__(self) -> None:
        self.counts: Counter[Key] = Counter()
        self.quantities: Counter[tuple[str, str, int]] = Counter()
        self.droughts: dict[Key, Counter[int]] = defaultdict(Counter)
        self.most: Counter[Key] = Counter()  # the highest count of any one dealer


class Replay:
    """`groups` has each table's. For the tables of `thinned`, the log leaves out the rolls with no drop."""

    def __init__(self, deck: Deck, groups: Mapping[str, Mapping[Subject, frozenset[str]]], thinned: set[str]) -> None:
        self._deck = deck
        self._groups = groups
        self._memberships = {table: memberships_of(each) for table, each in groups.items()}
        self._thinned = thinned
        self._keys = lru_cache(maxsize=2**14)(self._keys_in)
        self._pitied = {table: set(self._pitied_in(table)) for table in groups}
        self._kept = {table: _kept_items(deck, table) for table in groups}
        self._most_skipped = 0
        self.skipped = 0  # empty rolls that the simulated logs left out

    def compare(
        self,
        dealers: Sequence[Sequence[LoggedRoll]],
        has_quantities: bool,
        is_in_order: bool,
        progress: Callable[[float], None],
    ) -> Iterator[Comparison]:
        size = sum(map(len, dealers))
        logs, wanted = 0, _FEWEST_LOGS
        counts: dict[Key, list[int]] = defaultdict(list)
        quantities: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        longest: Counter[Key] = Counter()
        while logs < wanted:
            self._most_skipped = self.skipped + limits.REPLAYED_EMPTY_ROLLS
            seeded = ((self._deck.dealer(f"audit {logs} {at}"), rolls) for at, rolls in enumerate(dealers))
            profile = self._profile(self._again(*pair) for pair in seeded)
            for key, count in profile.counts.items():
                counts[key].append(count)
            for (table, name, quantity), times in profile.quantities.items():
                quantities[table, name][quantity] += times
            longest |= Counter({key: max(runs) for key, runs in profile.droughts.items()})
            logs += 1
            wanted = min(_MOST_LOGS, max(_FEWEST_LOGS, _ROLLS // (size + self.skipped // logs)))
            progress(min(1, logs / wanted))
        real = self._profile(dealers)
        yield from self._rates(real, counts, logs)
        if has_quantities:
            yield from self._quantities(real, quantities)
        for key, runs in real.droughts.items() if is_in_order else ():
            # Any of the logs is as likely as another to hold the longest drought, and the next longest.
            beyond = sum(times for run, times in runs.items() if run > longest[key])
            p_value = max(float(logs + 1) ** -beyond, 1e-300)
            calls = {roll.call for rolls in dealers for roll in rolls} if beyond else set()
            limit = self._guarantee(key, calls)
            is_broken = longest[key] <= limit < max(runs)
            expected = limit if is_broken else longest[key]
            yield Comparison(key[0], *key[1], "drought", max(runs), expected, 0.0 if is_broken else p_value)
        if is_in_order:
            yield from self._nested_guarantees(dealers)

    def _nested_guarantees(self, dealers: Sequence[Sequence[LoggedRoll]]) -> Iterator[Comparison]:
        """Those that were broken. A nested table counts its own rolls: a second lost 50/50 may come at any pull."""
        calls = {roll.call for rolls in dealers for roll in rolls}
        if len(calls) != 1:
            return
        (call,) = calls
        for table in _seen_apart(self._deck, call.table):
            own = items_of(self._deck, table)
            given = [[names for roll in rolls if (names := own.intersection(dict(roll.drops)))] for rolls in dealers]
            for entry in self._deck.tables[table].entries:
                if entry.counts_misses and not entry.nothing:
                    subject = Subject("table", entry.table) if entry.table else Subject("item", entry.name)
                    items = items_of(self._deck, entry.table) if entry.table else frozenset([entry.name])
                    runs = (run for rolls in given for is_dry, run in groupby(rolls, items.isdisjoint) if is_dry)
                    drought = max((len(list(run)) for run in runs), default=0)
                    if drought and drought > (limit := self._longest_allowed(table, subject, items, call)):
                        yield Comparison(table, *subject, "drought", drought, limit, 0.0)

    def _again(self, dealer: Dealer, rolls: Sequence[LoggedRoll]) -> Iterator[tuple[Call, Drops]]:
        for call, _ in rolls:
            inputs = dict(call.inputs)
            drops = dealer.roll(call.table, **inputs)
            if not drops and call.table in self._thinned and not (drops := self._next_drops(dealer, call)):
                return
            if len(drops) == 1 and not drops[0].parts:
                yield call, ((drops[0].name, drops[0].quantity),)
            else:
                yield call, totalled(flattened(drops))

    def _next_drops(self, dealer: Dealer, call: Call) -> list[Drop]:
        inputs = dict(call.inputs)
        for _ in range(_DRY):
            self.skipped += 1
            if drops := dealer.roll(call.table, **inputs):
                break
        if self.skipped > self._most_skipped:
            cause = f"the log leaves out more than the limit of {limits.REPLAYED_EMPTY_ROLLS:,} empty rolls"
            raise UsageError(f"{cause}, or has more drops than the stock allows\nLog the empty rolls too.")
        return drops

    def _profile(self, dealers: Iterable[Iterable[tuple[Call, Drops]]]) -> Profile:
        profile = Profile()
        for rolls in dealers:
            outcomes: dict[tuple[str, Drops], int] = defaultdict(int)
            clocks: dict[str, int] = defaultdict(int)
            last: dict[Key, int] = {}
            for (table, _), drops in rolls:
                outcomes[table, drops] += 1
                if self._pitied[table]:
                    clocks[table] += 1
                    for key in self._keys(table, drops)[1]:
                        profile.droughts[key][clocks[table] - last.get(key, 0) - 1] += 1
                        last[key] = clocks[table]
            for key in (key for table in clocks for key in self._pitied[table]):
                profile.droughts[key][clocks[key[0]] - last.get(key, 0)] += 1
            own: dict[Key, int] = defaultdict(int)
            for (table, drops), times in outcomes.items():
                for key in self._keys(table, drops)[0]:
                    own[key] += times
                for name, quantity in drops:
                    profile.quantities[table, name, quantity] += times
            for key, count in own.items():
                profile.counts[key] += 1 if self._is_kept(key) else count
                profile.most[key] = max(profile.most[key], count)
        return profile

    def _rates(self, real: Profile, simulated: Mapping[Key, list[int]], logs: int) -> Iterator[Comparison]:
        from scipy.stats import t

        possible = {table: items_of(self._deck, table) for table in self._groups}
        has_stock = {table: _has_stock(self._deck, table) for table in self._groups}
        for key in {**simulated, **real.counts}:
            table, subject = key
            counts = simulated.get(key, [])
            counts, seen = counts + [0] * (logs - len(counts)), real.counts[key]
            powers = [count ** (2 / 3) for count in counts]  # which takes the skew out of rare counts
            spread = sqrt(variance(powers) * (1 + 1 / logs) + max(1, fmean(counts)) ** (-2 / 3) * 4 / 9)  # one more
            p_value = max(2 * float(t.sf(abs(seen ** (2 / 3) - fmean(powers)) / spread, logs - 1)), 1e-300)
            if fmean(counts) < _MANY:
                p_value = max(p_value, binomial_p(seen, seen + sum(counts), 1 / (logs + 1)))
            if subject.kind == "item" and seen:
                is_overdrawn = has_stock[table] and real.most[key] > _stock(self._deck, table, subject.name)
                p_value = 0.0 if subject.name not in possible[table] or is_overdrawn else p_value
            yield Comparison(table, *subject, "rate", seen, fmean(counts), p_value)

    def _quantities(self, real: Profile, simulated: Mapping[tuple[str, str], Counter[int]]) -> Iterator[Comparison]:
        observed: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        for (table, name, quantity), times in real.quantities.items():
            observed[table, name][quantity] += times
        for (table, name), seen in observed.items():
            if (shares := simulated.get((table, name))) and name not in self._kept[table]:
                strange = sum(times for quantity, times in seen.items() if quantity not in shares)
                p_value = quantities_p(seen, shares, seen.total() / shares.total())
                if p_value is None and strange:  # such as 2 of an item that only ever came singly
                    lonely = sum(times == 1 for times in shares.values())
                    p_value = binomial_p(strange, strange + lonely, seen.total() / (seen.total() + shares.total()))
                if p_value is not None:
                    yield Comparison(table, "item", name, "quantity", mean_of(seen), mean_of(shares), p_value)

    def _keys_in(self, table: str, drops: Drops) -> tuple[list[Key], list[Key]]:
        """Those that such a roll counts for, and those of them whose drought it ends."""
        keys = [(table, subject) for subject in subjects_in([name for name, _ in drops], self._memberships[table])]
        return keys, [key for key in keys if key in self._pitied[table]]

    def _pitied_in(self, table: str) -> Iterator[Key]:
        by_items = {items: subject for subject, items in self._groups[table].items()}
        for name in reachable([table], self._deck.children):
            for entry in self._deck.tables[name].entries:
                if entry.counts_misses and not entry.nothing:
                    items = frozenset([entry.name]) if entry.is_item else items_of(self._deck, entry.table)
                    if subject := Subject("item", min(items)) if len(items) == 1 else by_items.get(items):
                        yield table, subject

    def _is_kept(self, key: Key) -> bool:
        """A kept result is drawn once however often it is given, so it counts once for each dealer."""
        kept, subject = self._kept[key[0]], key[1]
        return bool(kept) and (subject.kind != "item" or subject.name in kept)

    def _guarantee(self, key: Key, calls: set[Call]) -> float:
        """The longest drought that pity allows a new dealer, if the log has one table and one set of inputs."""
        items = self._groups[key[0]].get(key[1], frozenset([key[1].name]))
        return self._longest_allowed(*key, items, *calls) if len(calls) == 1 else inf

    def _longest_allowed(self, table: str, subject: Subject, items: frozenset[str], call: Call) -> float:
        if _has_stock(self._deck, table):
            return inf
        odds = marked(self._deck, table, {subject: items}).odds(table, inputs=dict(call.inputs))
        try:
            return (odds.until(repr(subject)).worst or inf) - 1
        except UsageError:  # too long to calculate or simulate
            return inf


def _seen_apart(deck: Deck, top: str) -> Iterator[str]:
    """Nested tables with pity whose rolls a log shows: their items come no other way, and nothing above sways them."""
    for name in reachable([top], deck.children):
        if name == top or not any(entry.counts_misses for entry in deck.tables[name].entries):
            continue
        others = [deck.tables[each] for each in _reached_without(deck, top, name)]
        entries = [entry for table in others for entry in table.entries]
        own = items_of(deck, name)
        is_shared = any(entry.is_item and entry.name in own for entry in entries)
        is_swayed = any(entry.with_ for entry in entries) or any(
            table.distinct or table.max_drops or table.once or table.slots for table in others
        )
        is_nested_in_itself = name in reachable(deck.children(name), deck.children)
        if not (is_shared or is_swayed or is_nested_in_itself):
            yield name


def _reached_without(deck: Deck, top: str, table: str) -> list[str]:
    return reachable([top], lambda name: (child for child in deck.children(name) if child != table))


def _kept_items(deck: Deck, table: str) -> set[str]:
    return {
        item for name in reachable([table], deck.children) if deck.tables[name].once for item in items_of(deck, name)
    }


def _has_stock(deck: Deck, top: str) -> bool:
    return any(
        entry.stock is not None for name in reachable([top], deck.children) for entry in deck.tables[name].entries
    )


def _stock(deck: Deck, top: str, item: str) -> float:
    """The most rolls in which one dealer can give the item."""
    most: dict[str, float] = {}
    for name in (name for group in components([top], deck.children) for name in group):
        table = deck.tables[name]
        total = sum(most.get(child, inf) for child in table.slots.values()) + (
            inf if table.slots and name == item else 0
        )
        for entry in table.entries:
            gives = most.get(entry.table, inf) if entry.table else inf if entry.is_item and entry.name == item else 0
            total += gives if entry.stock is None or table.refill else min(gives, entry.stock)
        most[name] = inf if table.once and total else total
    return most[top]
