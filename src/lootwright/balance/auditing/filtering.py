"""Follows each player's stock and counters through a log: the forward algorithm of a hidden Markov model.

Before a roll, the states that the player may be in give its chances. After it, those that could not give it are gone.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from functools import lru_cache, partial
from typing import Any

import numpy as np

from lootwright import limits
from lootwright.balance.auditing.circuits import Card, Circuits, Stacks, Step
from lootwright.balance.auditing.comparisons import Comparison
from lootwright.balance.auditing.evidence import CERTAIN, Evidence
from lootwright.balance.auditing.likelihood import Stack
from lootwright.balance.auditing.log import Call, Log, LoggedRoll, Player, Row, cards_in
from lootwright.balance.auditing.subjects import Subjects
from lootwright.balance.auditing.twins import Belief, Twins, graph_of, start_of
from lootwright.balance.measures import Subject
from lootwright.dealing.program.deck import program_of
from lootwright.dealing.program.table import CompiledTable
from lootwright.dealing.rules import dealer_with, state_of
from lootwright.dealing.state.dealer_state import DealerState
from lootwright.dealing.state.save_format import OF_DECK
from lootwright.odds.budget import Inexact
from lootwright.odds.building.snapshots import Snapshot, Snapshots
from lootwright.purse import purse_for
from lootwright.tables import Deck

_STATES_IN_A_ROLL = 50_000  # to find the ways to one logged roll
_STEPS_KEPT = 150_000
_STEPS_OF_A_LOG = 200_000
_STEPS_OF_A_DROP = 100  # more, if its roll needs following or was laid out
_CHECKS_OF_A_SHAPE = 20
_MOST_STATES = 5_000  # that a player may be in
_TWINS = 9  # of a roll
_MOST_TWINS = 2_000_000
_FEWEST_QUANTITIES = 20
_WHOLE = Subject("roll", "")


class Filter:
    """For the tables of `thinned` the log has no empty rolls, so each chance is that in a roll that drops something.

    Past half of the steps allowed, twins give the chances of rolls that have state. Past all, twins follow the state
    too, and of other rolls only the first of each shape are checked, for as long as a second allowance lasts.
    """

    def __init__(self, deck: Deck, log: Log, thinned: set[str]) -> None:
        self._deck, self._log, self._thinned = deck, log, thinned
        self._tables = {call.table: program_of(deck).table(call.table) for call in log.calls}
        self._subjects = Subjects(deck, list(self._tables))
        self._graph = graph_of(list(self._tables.values()), DealerState(dict(deck.variables)))
        self._twins = Twins(deck, list(self._tables.values()))
        self._start: Belief = ((start_of(self._graph), 1.0),)
        self._logged_states = lru_cache(maxsize=10_000)(self._snapshots_of)
        self._evidence = {table: Evidence(table, self._subjects) for table in self._tables}
        self._impossible: Counter[tuple[str, Subject]] = Counter()
        self._shapes: Counter[tuple[Any, ...]] = Counter()
        self._good_cards: set[Card] = set()
        self._spent = 0  # by earlier circuits
        self._scale = purse_for(None).states / limits.ODDS_STATES
        self._allowed = self._scale * _STEPS_OF_A_LOG
        self._renew()
        self._unwalkable = {name for name, table in self._tables.items() if table.calls_functions}
        if log.has_refills and any(entry.stock >= 0 and entry.counter >= 0 for entry in self._graph.entries):
            self._unwalkable.update(self._tables)  # the odds forget the counter of an entry that is spent
        self.sampled = set(self._unwalkable)  # the tables whose chances come from twins
        self.reasons: dict[tuple[str, Subject], str] = {}  # why the first roll of each kind was impossible
        self.unchecked = 0  # rolls that were not checked as a whole
        self.untested = 0  # rolls of tables whose state was lost
        self.left_out = 0.0  # empty rolls that were due in `thinned`

    def follow(self, player: Player) -> Iterator[None]:
        """Takes one player's rolls, and yields after each."""
        belief, last = self._start, 0
        lost: set[str] = set()  # the tables whose state is not known
        states = {} if self._log.stretches is None else self._log.stretches.states
        for roll, line in zip(player.rolls, player.lines, strict=True):
            if line != last and line in states:
                told = self._logged_states(states[line])
                belief = self._changed(belief, partial(_told, told), told.get(OF_DECK))
                lost.difference_update(told)
            last = line
            belief = self._refilled(belief, roll.refill) if roll.refill else belief
            if not self._tables[roll.call.table].reaches_state:
                self._take(self._start, roll, line)
            elif lost and not lost.isdisjoint(self._state_under(roll.call.table)):
                self.untested += 1
            elif not (belief := self._take(belief, roll, line)):
                belief, lost = self._start, {OF_DECK, *[table.name for table in self._graph.stateful]}
            yield

    def add_empty_rolls(self, call: Call, count: int) -> None:
        """Of a table with no stock or counters."""
        self._take(self._start, LoggedRoll(call, ()), 0, count)

    def moves_unseen(self, call: Call) -> bool:
        """Whether an empty roll can change a new player's state."""
        ends = self._ends(self._start, LoggedRoll(call, ()), ())
        return ends is None or any(end != self._start[0][0] for end in ends)

    def comparisons(self) -> list[Comparison]:
        self._settle()
        found = [Comparison(table, *it, "roll", count, 0, 0.0) for (table, it), count in self._impossible.items()]
        return found + [each for evidence in self._evidence.values() for each in evidence.comparisons()]

    def _state_under(self, table: str) -> list[str]:
        facts = self._tables[table].facts
        return [*self._deck.tables_under(table), *[OF_DECK] * bool(facts.reads)]

    def _snapshots_of(self, text: str) -> dict[str, Any]:
        """By table; and under OF_DECK, the variables."""
        graph, tables = copy(self._graph), json.loads(text)
        graph.dealer_state = state_of(dealer_with(self._deck, tables))
        start = start_of(graph)
        told = {table.name: snapshot for table, snapshot in zip(graph.stateful, start, strict=False)}
        return {name: it for name, it in (told | {OF_DECK: start[len(graph.stateful) :]}).items() if name in tables}

    def _take(self, belief: Belief, roll: LoggedRoll, line: int, times: int = 1) -> Belief:
        table = roll.call.table
        if (known := self._known.get((belief, roll))) is None:
            if self._circuits.budget.ever_spent + len(self._known) > _STEPS_KEPT:
                self._settle()
                self._spent += self._circuits.budget.ever_spent
                self._renew()
            known = self._known[belief, roll] = self._judge(belief, roll, line)
        after, stacks, fault, is_checked = known
        self.unchecked += not is_checked
        if fault is not None:
            self._impossible[table, fault] += times
        elif stacks or table not in self._thinned:
            self._seen[belief, roll.call][stacks] += times
            if table in self.sampled and self._tables[table].reaches_state:
                self._settle()  # twins that served two rolls would tie one's chances to the other's drops
        return after

    def _judge(self, belief: Belief, roll: LoggedRoll, line: int) -> tuple[Belief, Stacks, Subject | None, bool]:
        """The belief after a roll, its stacks, what makes it impossible, and whether all that could was checked."""
        table = roll.call.table
        stacks: Stacks = ()
        if strange := [row[0] for row in roll.rows if row[0] not in self._subjects.items[table]]:
            fault, reason = Subject("item", strange[0]), f'table "{table}" has no "{strange[0]}"'
        elif (ends := self._ends(belief, roll, stacks := self._stacks(roll.rows))) is None:
            if self._tables[table].reaches_state:
                belief = _normalised(self._twins.ends(belief, roll.call, {row[0] for row in roll.rows}))
            return belief, stacks, None, False
        elif not ends:
            fault, reason = self._blame(belief, roll.call, stacks)
        elif (broken := self._broken_card(roll)) is None:
            return _normalised(ends), stacks, None, False
        elif broken:
            fault, reason = Subject("item", broken), f'"{broken}" cannot have these parts in these slots'
        else:
            return _normalised(ends) if self._tables[table].reaches_state else belief, stacks, None, True
        self.reasons.setdefault((table, fault), f"{self._log.place(line)}: {roll} is impossible: {reason}.")
        return (), stacks, fault, True

    def _ends(self, belief: Belief, roll: LoggedRoll, stacks: Stacks) -> dict[Snapshots, float] | None:
        """The chance of the roll together with each state after it. None if that is too much to work out."""
        table, circuits = roll.call.table, self._circuits
        has_state = self._tables[table].reaches_state
        spent = self._spent + circuits.budget.ever_spent
        if has_state and 2 * spent > self._allowed:
            self._sample(table)
        steps = self._steps(belief, roll.call)
        if spent > self._allowed and has_state:
            self._unwalkable.add(table)
        elif spent > self._allowed:
            shape = table, *sorted(stack.rows for stack in stacks)  # too many drops or a repeat shows in this
            self._shapes[shape] += 1
            if self._shapes[shape] > _CHECKS_OF_A_SHAPE or spent > self._allowed + self._scale * _STEPS_OF_A_LOG:
                return None
        if table in self._unwalkable:
            return None
        self._allowed += self._scale * _STEPS_OF_A_DROP * (1 + len(roll.rows)) * (has_state or bool(steps))
        circuits.budget.renew(int(self._scale * _STATES_IN_A_ROLL))
        try:
            steps = steps or [circuits.step_towards(stacks, snapshots, roll.call) for snapshots, _ in belief]
        except Inexact:
            self._unwalkable.add(table)
            return None
        ends: dict[Snapshots, float] = {}
        try:
            if not has_state:
                return dict(belief) if circuits.can_give(steps[0], stacks) else {}
            for (_, share), step in zip(belief, steps, strict=True):
                for end, chance in circuits.ends(step, stacks).items():
                    ends[end] = ends.get(end, 0.0) + (share * chance or chance)
        except (Inexact, OverflowError):
            circuits.likelihood.forget()
            return None
        return ends

    def _steps(self, belief: Belief, call: Call) -> list[Step]:
        """One for each state; or none, if the table's rolls are too many to lay out."""
        if call.table not in self.sampled:
            try:
                return [self._circuits.step(snapshots, call) for snapshots, _ in belief]
            except Inexact:
                self._sample(call.table)
        return []

    def _sample(self, table: str) -> None:
        if table not in self.sampled:
            self._settle()
            self.sampled.add(table)

    def _blame(self, belief: Belief, call: Call, stacks: Stacks) -> tuple[Subject, str]:
        listed, likelihood = self._subjects.listed, self._circuits.likelihood
        with suppress(Inexact):
            if steps := self._steps(belief, call):
                chances = self._forecast(belief, call, Counter())[0]
                for stack in stacks:
                    if not any(likelihood.ways(step.root, stack) for step in steps):
                        how = "in this quantity" if chances[stack.item] else "with these inputs, stock and counters"
                        return listed[stack.item], f'"{listed[stack.item].name}" cannot drop {how}'
                for number in sorted(
                    set(np.flatnonzero(chances >= CERTAIN)) - self._subjects.of(it.item for it in stacks)
                ):
                    kind, name = listed[number]
                    what = {"item": f'"{name}"', "empty": "a drop"}.get(kind, f'an item of {kind} "{name}"')
                    return listed[number], f"{what} was certain"
        return _WHOLE, "no roll gives just these drops"

    def _broken_card(self, roll: LoggedRoll) -> str | None:
        """Its name, or "" if there is none. None if that is too much to work out."""
        for name, slots in cards_in(roll.rows, self._deck) if self._log.has_slots else ():
            card = name, tuple((slot, self._stacks(rows)) for slot, rows in slots.items())
            try:
                if card not in self._good_cards and not self._circuits.can_fill(card):
                    return name
            except (Inexact, OverflowError):
                self._circuits.likelihood.forget()
                return None
            self._good_cards.add(card)
        return ""

    def _stacks(self, rows: tuple[Row, ...]) -> Stacks:
        found: dict[int, Stack] = {}
        for name, quantity, _ in rows:
            item = self._subjects.numbers[name]
            old = found.get(item)
            found[item] = Stack(item, quantity, 1) if old is None else Stack(item, old[1] + quantity, old[2] + 1)
        return tuple(sorted(found.values()))

    def _refilled(self, belief: Belief, event: str) -> Belief:
        return self._changed(belief, lambda table, it: it.refilled(table) if table.source.refill == event else it)

    def _changed(
        self, belief: Belief, change: Callable[[CompiledTable, Snapshot], Snapshot], variables: Snapshots | None = None
    ) -> Belief:
        ends: dict[Snapshots, float] = defaultdict(float)
        for snapshots, share in belief:
            tables = tuple(map(change, self._graph.stateful, snapshots))
            ends[tables + (variables or snapshots[len(tables) :])] += share
        return _normalised(ends)

    def _renew(self) -> None:
        self._circuits = Circuits(self._deck, self._graph, self._subjects, self._log)
        self._known: dict[tuple[Belief, LoggedRoll], tuple[Belief, Stacks, Subject | None, bool]] = {}
        self._seen: dict[tuple[Belief, Call], Counter[Stacks]] = defaultdict(Counter)

    def _settle(self) -> None:
        """Bet on the rolls that were seen. Those that had the same chances go together."""
        while self._seen:
            (belief, call), seen = self._seen.popitem()
            quantities = _quantities(seen)
            chances, distribution = self._forecast(belief, call, seen)
            if call.table in self._thinned:
                self.left_out += seen.total() * (1 - chances[-1])
                chances = chances / chances[-1]
            self._evidence[call.table].add_rolls(chances, seen.total(), self._hits(seen))
            for item, counted in quantities.items() if self._log.has_quantities else ():
                if self._log.counts[self._subjects.listed[item].name] >= _FEWEST_QUANTITIES:
                    self._circuits.budget.renew(_STATES_IN_A_ROLL)
                    with suppress(Inexact):
                        self._evidence[call.table].add_quantities(item, distribution(item), counted)

    def _forecast(self, belief: Belief, call: Call, seen: Counter[Stacks]) -> tuple[Any, Any]:
        """The chance of each subject, and a function that gives the distribution of an item's quantity."""
        if steps := self._steps(belief, call):
            weighted = [(share, step) for (_, share), step in zip(belief, steps, strict=True)]

            def distribution(item: int) -> Mapping[int, float]:
                shares: dict[int, float] = defaultdict(float)
                for share, step in weighted:
                    for quantity, chance in self._circuits.likelihood.quantities(step.root, item).items():
                        shares[quantity] += share * chance
                return shares

            return sum(share * step.chances for share, step in weighted), distribution
        numbers = self._subjects.numbers
        twins = self._twins.rolls(belief, call, min(_TWINS * seen.total(), _MOST_TWINS))
        pool = seen + Counter(tuple([Stack(numbers[name], total, 1) for name, total in it.items()]) for it in twins)
        chances, hits = np.zeros(len(self._subjects.listed)), self._hits(pool)
        chances[list(hits)] = list(hits.values())
        return chances / pool.total(), _quantities(pool).__getitem__

    def _hits(self, rolls: Counter[Stacks]) -> Mapping[int, int]:
        hits: dict[int, int] = defaultdict(int)
        for stacks, times in rolls.items():
            for subject in self._subjects.of([stack[0] for stack in stacks]):
                hits[subject] += times
        return hits


def _told(told: Mapping[str, Snapshot], table: CompiledTable, snapshot: Snapshot) -> Snapshot:
    return told.get(table.name, snapshot)


def _quantities(rolls: Counter[Stacks]) -> dict[int, Counter[int]]:
    found: dict[int, Counter[int]] = defaultdict(Counter)
    for stacks, times in rolls.items():
        for item, quantity, _ in stacks:
            found[item][quantity] += times
    return found


def _normalised(ends: Mapping[Snapshots, float]) -> Belief:
    """Empty if the state is lost. Leaving out states as unlikely as these makes no false alarm that counts."""
    total = sum(ends.values())
    belief = tuple([(snapshots, chance / total) for snapshots, chance in ends.items() if chance / total > 1e-14])
    return belief if len(belief) <= _MOST_STATES else ()
