"""Rates in the long run.

Only the hub needs a chain: the lowest table through which every way to the state goes. Above it, a roll is no more
than a random number of the hub's rolls. The hub's entries fall into strands that share no state, each with its chain.
"""

import operator
from collections.abc import Hashable
from copy import copy
from functools import partial, reduce
from math import gcd
from typing import Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.dealing.rules import value_key
from lootwright.odds.budget import Budget
from lootwright.odds.building.observables import HUB, Observable
from lootwright.odds.building.slicing import Slice, TableGraph
from lootwright.odds.circuit.distributions import Distributions
from lootwright.odds.circuit.nodes import Leaf, Node, Number
from lootwright.odds.events import Wanted
from lootwright.odds.markov.chain import Chain, Goal
from lootwright.odds.markov.hitting_time import capped, gains_of, mean_gain
from lootwright.odds.question import Question, figures
from lootwright.purse import purse_for
from lootwright.tables.graph import reachable
from lootwright.tables.keys import Effect

_PLAIN = Effect.SETS_RATES | Effect.SETS_COUNTS


def long_run(question: Question, sought: Observable | Wanted, counts_quantity: bool, fractions: bool) -> Number:
    question, budget = question.in_the_end, question.budget()
    graph = question.graph
    budget.spend(len(graph.entries) // 8)
    if isinstance(sought, Observable) and graph.lasting.isdisjoint(graph.noticed(sought)):
        return 0

    def chain(table: CompiledTable, seen: Observable | Wanted, stride: int = 1) -> Chain:
        """Another table of the same command may have needed it."""
        # Where a roll has one drop at most, the share of rolls that give something is a total too.
        is_of_totals = counts_quantity or (isinstance(seen, Observable) and question.has_one_drop)
        subject = seen.subject if isinstance(seen, Observable) else seen
        circumstances = question.dealer, question.guard, *map(value_key, question.inputs.values())
        key = table, subject, stride, counts_quantity, is_of_totals, fractions, circumstances
        known = purse_for(question.max_states).known
        if key not in known:
            read, most = (mean_gain, None) if counts_quantity else (partial(capped, 1), 1)
            observable, gains = gains_of(seen, read, most, budget)
            asked, goal = copy(question), Goal(gains, operator.add, None, is_of_totals)
            asked.table = table
            known[key] = Chain(asked, observable, goal, fractions, budget, stride=stride)
        found: Chain = known[key]
        found.budget = budget
        return found

    if isinstance(sought, Wanted):
        whole = chain(question.table, sought)
        return whole.rate() if counts_quantity else whole.share_of_runs(1)
    needed = Slice(graph, sought)
    hub = _hub(graph, needed, sought)
    above = _above(question, sought, hub, fractions, budget)
    if counts_quantity:
        means = {key: mean for key, (_, mean) in figures(above, fractions, budget).items()}
        rolls = means.pop(HUB, 0)
        strands = _strands(graph, needed, sought, hub) if rolls else []
        return sum(means.values()) + rolls * sum([chain(hub, strand).rate() for strand in strands])

    shares = Distributions(lambda leaf: {1 if leaf.key is HUB else -1: 1}, budget, _add_visits).of(above)
    visits = [count for count in shares if count > 0]
    chains = {strand: chain(hub, strand) for strand in _strands(graph, needed, sought, hub) if visits}
    if len(chains) > 1 and sum([each.period > 1 for each in chains.values()]) > 1:  # they may go round together
        chains = {sought: chain(hub, sought)}
    rates = dict.fromkeys(shares, 0) | {-1: 1}
    for strand, each in chains.items():
        stride = gcd(*visits)
        if stride == 1 or gcd(each.period, stride) == 1:  # rolls of the top then begin in each state as the hub's do
            stride = 1
        else:
            each = chain(hub, strand, stride)
        for count in visits:
            rate = each.share_of_runs(count // stride)
            rates[count] = 1 if rate == 1 else rates[count] + (1 - rates[count]) * rate
    return 1 if all(rates[it] == 1 for it in shares) else sum([share * rates[it] for it, share in shares.items()])


def _above(question: Question, sought: Observable, hub: CompiledTable, fractions: bool, budget: Budget) -> Node:
    """One roll, with a leaf for each roll of the hub."""
    if hub is question.table:
        return Leaf(HUB, {1: 1}, 1)
    return question.circuit(_with(sought, hub=hub), fractions, budget, rolls=1)


def _add_visits(first: int, second: int) -> int:
    """-1 stands for a gain that needed no hub."""
    return -1 if min(first, second) < 0 else first + second


def _hub(graph: TableGraph, needed: Slice, sought: Observable) -> CompiledTable:
    remembering = {entry.owner for entry in needed.memory}
    if not remembering or graph.looping or graph.dealer_state.is_overridden:
        return graph.top

    def is_plain(entry: CompiledEntry) -> bool:
        has_plain_keys = entry.owner.source.effects in _PLAIN | Effect.ORDERS_HITS | Effect.CHANGES_INPUTS
        return has_plain_keys and graph.leads_on(entry) and not (entry.inputs or sought.may_mark(entry))

    first = next(table for table in graph.tables if table in remembering)
    candidates = {first, *[entry.owner for entry in graph.above(first)]} - graph.overlooked
    for hub in filter(candidates.__contains__, graph.tables):
        outside = reachable([graph.top], lambda table: () if table is hub else graph.children[table])  # noqa: B023
        if remembering.intersection(outside) <= {hub} and all(map(is_plain, graph.above(hub))):
            return hub
    return graph.top


def _strands(graph: TableGraph, needed: Slice, sought: Observable, hub: CompiledTable) -> list[Observable]:
    """Each sees the drops of some of the hub's entries."""
    if hub.source.effects not in _PLAIN or hub.card or graph.looping or graph.is_guarded or hub.has_limits:
        return [sought]
    if hub.refills_when_empty or len(needed.memory) < 2:
        return [sought]
    strands: list[tuple[set[Hashable], list[CompiledEntry]]] = []  # what each remembers, and its entries
    entries = needed.entries_of(hub)
    remembering = {entry.owner for entry in needed.memory}
    picked = [entry for entry in entries if entry.way != "chance"]
    for members in [picked, *[[entry] for entry in entries if entry.way == "chance"]]:
        below = graph.under([entry.child for entry in members if entry.child], set())
        memory: set[Hashable] = {*needed.memory.intersection(members), *remembering.intersection(below)}
        joined = [each for each in strands if not (memory and each[0] and memory.isdisjoint(each[0]))]
        joined = joined[:1] if not memory else joined
        strands = [each for each in strands if each not in joined]
        strands.append(
            (memory.union(*[it for it, _ in joined]), reduce(operator.add, [it for _, it in joined], members))
        )
    return [_with(sought, blind_to={*entries} - {*members}) for _, members in strands] if strands[1:] else [sought]


def _with(observable: Observable, **changes: Any) -> Observable:
    changed = copy(observable)
    vars(changed).update(changes)
    return changed
