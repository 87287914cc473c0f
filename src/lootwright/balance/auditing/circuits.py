"""One roll from one state, as the odds' own builder lays it out."""

from collections.abc import Hashable
from itertools import product
from typing import Any

import numpy as np

from lootwright.balance.auditing.likelihood import Likelihood, Stack
from lootwright.balance.auditing.log import Call, Log
from lootwright.balance.auditing.subjects import Subjects
from lootwright.dealing.program.deck import program_of
from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.building.builder import Builder
from lootwright.odds.building.hits import Hits
from lootwright.odds.building.numbers import Numbers
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import TableGraph
from lootwright.odds.building.snapshots import Snapshots
from lootwright.odds.building.states import Ends, Site, State, changed
from lootwright.odds.circuit import fixed_point
from lootwright.odds.circuit.fixed_point import Array
from lootwright.odds.circuit.nodes import BLANK, Leaf, Link, Mix, Node, Repeat, groups_under, is_loop
from lootwright.tables import Deck

Stacks = tuple[Stack, ...]
Card = tuple[str, tuple[tuple[str, Stacks], ...]]  # its name, and all that is in each slot

_STATES_IN_A_STEP = 500  # beyond two for each entry; with stock or pity, every roll may need a step of its own
_STATES_OF_FIRST_STEPS = 20_000  # beyond that, for all of a log's calls together
_CELLS_IN_A_STEP = 100


class Step:
    """The states that a roll can end in, each with the ways there. `chances` are those of each subject."""

    def __init__(self, ends: dict[Snapshots, Node], likelihood: Likelihood) -> None:
        self.ends = ends
        self.root = Mix([(1, node, BLANK) for node in ends.values()])
        likelihood.read([self.root, *ends.values()])
        self.chances: Array = None
        self.likelihoods: dict[Stacks, dict[Snapshots, float]] = {}
        self.kinds: dict[Stack, int] = {}
        self.possible: set[tuple[int, ...]] = set()  # rolls, by the kinds of their stacks


class Circuits:
    """What it works out it keeps, so its owner makes a new one when much of the `budget` has been spent."""

    def __init__(self, deck: Deck, graph: TableGraph, subjects: Subjects, log: Log) -> None:
        self._program = program_of(deck)
        self._graph = graph
        self._subjects = subjects
        self._observable = _Numbered(subjects.numbers, log.has_slots)
        self.budget = _Meter(0)
        self.likelihood = Likelihood(self.budget, log.has_quantities, log.has_repeats)
        self._numbers = Numbers(False, self.budget)
        self._cards: dict[str, list[Node]] = {}
        sure = [it for table in graph.tables for it in table.entries if it.serial >= 0 and (it.fixed_quantity or 0) > 0]
        self._sure_items = {entry: subjects.numbers[entry.name] for entry in sure}
        self._builder = self._new_builder(None)
        self._steps: dict[tuple[Snapshots, Call], Step] = {}
        self._kinds: dict[Hashable, int] = {}
        self._head_starts = dict.fromkeys(log.calls, _STATES_OF_FIRST_STEPS // len(log.calls))
        self._chances: dict[Node, Array] = {}

    def step(self, snapshots: Snapshots, call: Call) -> Step:
        """Raises Inexact if it is too large. The first of a call may take longer, since the others build on it."""
        step = self._steps.get((snapshots, call))
        if step is None:
            self.budget.renew(_STATES_IN_A_STEP + 2 * len(self._graph.entries) + self._head_starts.pop(call, 0))
            try:
                step = self._step(self._builder, snapshots, call)
                step.chances = self._chances_under(step.root)
            except Inexact:
                self._builder, self._chances = self._new_builder(None), {}  # both were left half done
                raise
            self._steps[snapshots, call] = step
        return step

    def step_towards(self, stacks: Stacks, snapshots: Snapshots, call: Call) -> Step:
        """Only right for these drops, but small even where all the rolls together are far too many."""
        return self._step(self._new_builder({stack.item for stack in stacks}), snapshots, call)

    def ends(self, step: Step, stacks: Stacks) -> dict[Snapshots, float]:
        """The chance of these drops together with each end."""
        if stacks not in step.likelihoods:
            for readings in self.likelihood.readings(step.root, stacks):
                found: dict[Snapshots, float] = {}
                for (hits, share), (end, node) in product(readings, step.ends.items()):
                    if chance := self.likelihood.chance(node, hits):
                        found[end] = found.get(end, 0.0) + (share * chance * node.mass or chance)
                if found and self.likelihood.has_repeats:  # so the log does not join drops
                    break
            step.likelihoods[stacks] = found
        return step.likelihoods[stacks]

    def can_give(self, step: Step, stacks: Stacks) -> bool:
        """Most rolls are like an earlier one but for which item a pick gave, and need no search."""
        for stack in stacks:
            if stack not in step.kinds:
                step.kinds[stack] = self._kinds.setdefault(self.likelihood.likeness(step.root, stack), len(self._kinds))
        kinds = tuple(sorted([step.kinds[stack] for stack in stacks]))
        if kinds in step.possible:
            return True
        for is_joined, readings in enumerate(self.likelihood.readings(step.root, stacks)):
            if any(self.likelihood.chance(step.root, hits) for hits, _ in readings):
                step.possible.update([] if is_joined else [kinds])
                return True
        return False

    def can_fill(self, card: Card) -> bool:
        """Whether a card that was laid out so far can have these parts, each in its slot."""
        name, parts = card[0], dict(card[1])
        known: dict[Node, set[frozenset[str]]] = {}

        def filled(node: Any) -> set[frozenset[str]]:
            if node in known:
                return known[node]
            if type(node) is Link:
                slot = node.label[1]
                fits = self.can_give(Step({(): node}, self.likelihood), parts.get(slot, ()))
                return known.setdefault(node, {frozenset({slot} & parts.keys())} if fits else set())
            terms = node.terms if type(node) is Mix else []
            found = {a | b for _, first, second in terms for a in filled(first) for b in filled(second)}
            return known.setdefault(node, found | {frozenset()} if not terms or node.rest else found)

        for node in reversed(self._cards.get(name, ())):
            if node.mass is not None and frozenset(parts) in filled(node):
                return True
        return name not in self._cards  # a result that was kept from before

    def _new_builder(self, items: set[int] | None) -> Builder:
        builder = Builder(self._graph, self._observable, False, self.budget)
        builder.numbers = self._numbers  # so that a quantity's values are listed once
        builder.hits = _Hits(builder, self._subjects.numbers, items, self._cards)
        if items is not None:
            builder.dead_ends = {entry for entry, item in self._sure_items.items() if item not in items}
        return builder

    def _step(self, builder: Builder, snapshots: Snapshots, call: Call) -> Step:
        self.budget.foresees = builder is self._builder
        try:
            ends = builder.rolls(self._program.table(call.table), self._program.inputs(dict(call.inputs)), snapshots)
            if builder.is_cut:
                raise Inexact("its rolls nest too deep to follow")
        except (Inexact, RecursionError) as error:
            self._cards.clear()
            raise Inexact(str(error)) from None
        return Step(ends, self.likelihood)

    def _chances_under(self, root: Node) -> Array:
        """Unlike the odds' totals, these count a drop for several subjects at once."""
        width = len(self._subjects.listed)
        groups = groups_under([root], self._chances)
        self.budget.spend(sum(map(len, groups)) * (width // _CELLS_IN_A_STEP))
        for group in groups:
            links: list[Any] = [node for node in group if is_loop(node) and len(group) > 1]

            def sweep(guesses: Array, group: list[Node] = group, links: list[Any] = links) -> Array:
                self._chances.update(zip(links, guesses, strict=True))
                self._chances.update((node, self._evaluate(node)) for node in group if node not in links)
                return np.array([self._chances_of(link.body) for link in links])

            sweep(fixed_point.substitute(sweep, (len(links), width), group, self.budget) if links else ())
        return self._chances[root]

    def _evaluate(self, node: Any) -> Array:
        if type(node) is Repeat:
            none = 1 - self._chances_of(node.body)
            return sum(share * (1 - none**count) for count, share in node.counts.items())
        if type(node) is Link:
            return self._chances_of(node.body)
        total = np.zeros(len(self._subjects.listed))
        for chance, first, second in node.terms:
            if second is not BLANK:
                before = self._chances_of(first)
                total += chance * (before + (1 - before) * self._chances_of(second))
            elif type(first) is Leaf:
                for subject in self._subjects.counted_for[first.key]:  # type: ignore[call-overload]
                    total[subject] += chance
            else:
                total += chance * self._chances[first]
        return total

    def _chances_of(self, node: Node) -> Array:
        return self._evaluate(Mix([(1, node, BLANK)])) if type(node) is Leaf else self._chances[node]


class _Meter(Budget):
    """Also counts all that was ever spent. A builder that cuts ways short takes fewer steps than the odds foresee."""

    ever_spent = 0
    foresees = True

    def spend(self, steps: int) -> None:
        self.ever_spent += steps
        super().spend(steps)

    def foresee(self, steps: int) -> None:
        super().foresee(steps * self.foresees)


class _Numbered(Observable):
    """Sees every drop as a log does, by name."""

    sees_all = True
    takes_walks = False

    def __init__(self, numbers: dict[str, int], traces: bool) -> None:
        self._numbers = numbers
        self.traces = traces

    def key(self, entry: Any, mark: Any) -> int:
        return self._numbers[entry.name]


class _Hits(Hits):
    """Notes the ways to fill each card. With `items`, a roll that gives any other item is followed no further."""

    def __init__(self, builder: Builder, numbers: dict[str, int], items: set[int] | None, cards: dict[str, list[Node]]):
        super().__init__(builder)
        self._item_numbers, self._items, self._cards = numbers, items, cards

    def give(self, entry: CompiledEntry, site: Site, scope: dict[str, Any], state: State) -> Ends:
        ends = super().give(entry, site, scope, state)
        if self._items is None or entry.serial < 0 or self._item_numbers[entry.name] in self._items:
            return ends
        is_sure = all(type(getattr(node, "body", node)) is Leaf for node in ends.values())
        return changed(ends, lambda end: end._replace(room=0)) if is_sure else ends

    def card(self, table: CompiledTable, site: Site, scope: dict[str, Any], state: State) -> Ends:
        ends = super().card(table, site, scope, state)
        self._cards.setdefault(table.name, []).extend(ends.values())
        return ends
