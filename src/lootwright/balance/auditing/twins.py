"""Where a roll cannot be calculated, the dealer makes twins of it from the same state.

In a fair game the logged roll is as likely to be any one of them all. So their shares, with its own, are its chances.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import accumulate
from random import Random
from typing import Any

from lootwright.balance.auditing.log import Call
from lootwright.dealing.program.table import CompiledTable
from lootwright.dealing.rules import state_of
from lootwright.dealing.state.dealer_state import DealerState
from lootwright.odds.budget import Budget
from lootwright.odds.building.numbers import Numbers
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import TableGraph
from lootwright.odds.building.snapshots import Snapshots, snapshots_of
from lootwright.tables import Deck
from lootwright.tables.drop import quantities_in

Belief = tuple[tuple[Snapshots, float], ...]  # each state that a player's dealer may be in, with its chance

_MOST_TRIES = 20_000  # for one roll
_TRIES_OF_A_ROLL = 300  # on average
_FEWEST_MATCHES, _MOST_MATCHES = 10, 200


class Twins:
    def __init__(self, deck: Deck, tables: list[CompiledTable]) -> None:
        self._dealer = deck.dealer("audit")
        self._dealer_state = state_of(self._dealer)
        self._chooser = Random(0)
        self._tries_left = _MOST_TRIES
        self._graph = graph_of(tables, self._dealer_state)
        self._loaded = start_of(self._graph)

    def rolls(self, belief: Belief, call: Call, count: int) -> Iterator[Mapping[str, int]]:
        """The quantity of each item in each."""
        return map(
            quantities_in, self._tried(belief, count, partial(self._dealer.roll, call.table, **dict(call.inputs)))
        )

    def ends(self, belief: Belief, call: Call, items: set[str]) -> dict[Snapshots, float]:
        """The states after twins that had the same items: a particle filter. Empty if none did."""
        ends: Counter[Snapshots] = Counter()
        self._tries_left += _TRIES_OF_A_ROLL

        def end() -> Snapshots | None:
            self._tries_left -= 1
            twin = quantities_in(self._dealer.roll(call.table, **dict(call.inputs)))
            return start_of(self._graph) if twin.keys() == items else None

        for snapshots in self._tried(belief, min(_MOST_TRIES, self._tries_left), end):
            if snapshots is not None:
                ends[snapshots] += 1
                if ends.total() >= (_MOST_MATCHES if len(ends) > 1 or belief[1:] else _FEWEST_MATCHES):
                    break
        return dict(ends)

    def _tried(self, belief: Belief, count: int, work: Callable[[], Any]) -> Iterator[Any]:
        """Each time from a state that is drawn from the belief."""
        bounds = list(accumulate(share for _, share in belief))
        for _ in range(count):
            snapshots = self._chooser.choices(belief, cum_weights=bounds)[0][0] if belief[1:] else belief[0][0]
            if snapshots is not self._loaded:
                self._load(snapshots)
            yield self._dealer_state.tentatively(work)

    def _load(self, snapshots: Snapshots) -> None:
        """Only what differs from the last, since a roll changes little."""
        befores, self._loaded = self._loaded, snapshots
        stateful = self._graph.stateful
        self._dealer_state.variables = dict(zip(self._graph.variables, snapshots[len(stateful) :], strict=True))
        for table, snapshot, before in zip(stateful, snapshots, befores, strict=False):
            if snapshot == before:
                continue
            table_state = self._dealer_state.of(table)
            for entry, left, was_left in zip(table.stocked, snapshot.left, before.left, strict=True):
                if left != was_left:
                    table_state.add_hits(entry, was_left - left)
            table_state.misses, table_state.waits = list(snapshot.misses), dict(snapshot.waits)
            table_state.kept = None if snapshot.kept is None else [kept.drop() for kept in snapshot.kept]


def graph_of(tables: list[CompiledTable], dealer_state: DealerState) -> TableGraph:
    """Of tables that one dealer rolls in any order, with any inputs."""
    graph = TableGraph(tables[0], dealer_state, None)
    for top in tables:
        graph.extend(top)
    graph.stateful = [table for table in graph.tables if table.keeps_state]
    graph.variables = list(dealer_state.variables)
    graph.is_logged = True
    graph.has_fixed_inputs = False  # or a counter would stand still while its entry is switched off
    return graph


def start_of(graph: TableGraph) -> Snapshots:
    """The state that its dealer is in."""
    return snapshots_of(graph, Observable(), Numbers(False, Budget(0)))
