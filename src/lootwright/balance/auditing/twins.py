"""Where a roll cannot be calculated, the dealer makes twins of it from the same state.

In a fair game the logged roll is as likely to be any one of them all. So their shares, with its own, are its chances.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate
from random import Random

from lootwright.balance.auditing.log import Call
from lootwright.dealing.program.table import CompiledTable
from lootwright.dealing.rules import state_of
from lootwright.dealing.state.dealer_state import DealerState
from lootwright.odds.budget import Budget
from lootwright.odds.building.numbers import Numbers
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import TableGraph
from lootwright.odds.building.snapshots import Snapshots, StateSpace
from lootwright.tables import Deck
from lootwright.tables.drop import quantities_in

Belief = tuple[tuple[Snapshots, float], ...]  # each state that a player's dealer may be in, with its chance

_MOST_TRIES = 20_000
_FEWEST_MATCHES, _MOST_MATCHES = 10, 200


class Twins:
    def __init__(self, deck: Deck, tables: list[CompiledTable]) -> None:
        self._dealer = deck.dealer("audit")
        self._dealer_state = state_of(self._dealer)
        self._chooser = Random(0)
        self._graph = graph_of(tables, self._dealer_state)

    def rolls(self, belief: Belief, call: Call, count: int) -> Iterator[Mapping[str, int]]:
        """The quantity of each item in each."""
        inputs, bounds = dict(call.inputs), list(accumulate(share for _, share in belief))
        for _ in range(count):
            self._load(self._chooser.choices(belief, cum_weights=bounds)[0][0] if belief[1:] else belief[0][0])
            yield quantities_in(self._dealer.roll(call.table, **inputs))

    def ends(self, belief: Belief, call: Call, items: set[str]) -> dict[Snapshots, float]:
        """The states after twins that had the same items: a particle filter. Empty if none did."""
        ends: Counter[Snapshots] = Counter()
        for twin in self.rolls(belief, call, _MOST_TRIES):
            if twin.keys() == items:
                ends[start_of(self._graph)] += 1
                if ends.total() >= (_MOST_MATCHES if len(ends) > 1 or belief[1:] else _FEWEST_MATCHES):
                    break
        return dict(ends)

    def _load(self, snapshots: Snapshots) -> None:
        for table, snapshot in zip(self._graph.stateful, snapshots, strict=True):
            table_state = self._dealer_state.of(table)
            self._dealer_state.refill(table_state)
            for entry, left in zip(table.stocked, snapshot.left, strict=True):
                if left < entry.stock:
                    table_state.add_hits(entry, entry.stock - left)
            table_state.misses, table_state.waits = list(snapshot.misses), dict(snapshot.waits)
            table_state.kept = None if snapshot.kept is None else [kept.drop() for kept in snapshot.kept]


def graph_of(tables: list[CompiledTable], dealer_state: DealerState) -> TableGraph:
    """Of tables that one dealer rolls in any order, with any inputs."""
    graph = TableGraph(tables[0], dealer_state, None)
    for top in tables:
        graph.extend(top)
    graph.stateful = [table for table in graph.tables if table.keeps_state]
    graph.is_logged = True
    graph.has_fixed_inputs = False  # or a counter would stand still while its entry is switched off
    return graph


def start_of(graph: TableGraph) -> Snapshots:
    """The state that its dealer is in."""
    return StateSpace(graph, Observable(), Numbers(False, Budget(0))).start
