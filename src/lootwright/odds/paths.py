"""The routes to an item, largest share first."""

from collections import defaultdict
from collections.abc import Hashable
from heapq import heappop, heappush
from itertools import count
from typing import Any

from lootwright.dealing.program.table import CompiledEntry
from lootwright.odds.building.observables import Items
from lootwright.odds.circuit.marginals import Marginals
from lootwright.odds.circuit.nodes import Leaf, Link, Mix, Node, Number, Repeat
from lootwright.odds.circuit.walk import Walk
from lootwright.odds.figures import Route
from lootwright.odds.question import Question
from lootwright.tables import Step
from lootwright.tables.graph import components

Visits = dict[Node, Number]  # how often each node is reached, on average
_ARRIVED = None


class EntryStep(Step):
    """A step that knows its entry's place in the table, which tells entries of one name apart."""

    position: int

    def __repr__(self) -> str:
        return repr(Step(*self))


def routes(question: Question, key: Hashable, most: int, fractions: bool) -> list[Route[Number]]:
    """A route's beginning carries at least as much as the route, so the best beginning is followed first."""
    budget = question.budget()
    root = question.circuit(Items({key}, traces=True), fractions, budget)
    totals = Marginals(fractions)
    means: dict[Node, Number] = {}

    def carried(visits: Visits) -> Number:
        for node in visits.keys() - means.keys():
            means[node] = totals.of(node, budget).get(key, (0, 0))[1]
        return sum(times * means[node] for node, times in visits.items())

    whole = carried({root: 1})
    order = count()
    found: list[Route[Number]] = []
    waiting: list[tuple[Number, int, tuple[Step, ...], Visits | None]] = [(-whole, next(order), (), {root: 1})]
    while whole and waiting and len(found) < most:
        mean, _, steps, visits = heappop(waiting)
        if visits is None:
            found.append(Route(steps, -mean / whole, -mean))
            continue
        for label, further in _next_steps(visits).items():
            budget.spend(10 * len(further))
            if mean := carried(further):
                longer = steps if label is _ARRIVED else (*steps, _step(label))
                heappush(waiting, (-mean, next(order), longer, None if label is _ARRIVED else further))
    return [found[0]._replace(share=whole / whole)] if len(found) == 1 and not waiting else found


def _next_steps(starts: Visits) -> dict[Any, Visits]:
    """Spreads the visits down to the next entries, by their labels; or to the drops themselves."""
    visits: Visits = defaultdict(int, starts)
    found: dict[Any, Visits] = defaultdict(lambda: defaultdict(int))
    for (node,) in reversed(components(starts, lambda node: [child for child, _ in _below(node)])):
        if isinstance(node, Leaf):
            found[_ARRIVED][node] += visits[node]
        elif isinstance(node, Link) and node.label is not None:
            found[node.label][node.body] += visits[node]
        for child, times in _below(node):
            visits[child] += visits[node] * times
    return found


def _below(node: Node) -> list[tuple[Node, Number]]:
    if isinstance(node, Mix):
        return [(child, chance) for chance, *children in node.terms for child in children]
    if isinstance(node, Walk):
        return list(zip(node.gifts, node.visits, strict=True))
    if isinstance(node, Repeat):
        return [(node.body, sum(times * chance for times, chance in node.counts.items()))]
    return [(node.body, 1)] if isinstance(node, Link) and node.label is None else []


def _step(label: Any) -> Step:
    if not isinstance(label, CompiledEntry):
        card, slot = label
        return Step(card.name, dict(card.slots)[slot].name, f"slot {slot}")
    source = label.source
    how = "always" if source.always or label.owner.takes_first else f"weight {source.weight.text}"
    step = EntryStep(label.owner.name, label.name, how if source.chance is None else f"chance {source.chance.text}")
    step.position = label.index
    return step
