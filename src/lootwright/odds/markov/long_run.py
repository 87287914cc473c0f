"""Rates in the long run."""

import operator
import sys
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from math import gcd
from typing import NamedTuple

from lootwright.dealing.program.table import CompiledTable
from lootwright.dealing.rules import value_key
from lootwright.odds.budget import Budget, OverBudget
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import Slice
from lootwright.odds.by_item import look
from lootwright.odds.circuit.certainty import NEARLY_CERTAIN
from lootwright.odds.circuit.distributions import add_up_to
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.events import Wanted
from lootwright.odds.markov.chain import Chain, Goal
from lootwright.odds.markov.hitting_time import capped, gains_of, mean_gain
from lootwright.odds.markov.hubs import DIRECT, above_hubs, counting, hubs_of, outlet_of, strands_of, visits_in
from lootwright.odds.markov.schedule import Schedule, scheduled_hubs
from lootwright.odds.question import Question, figures
from lootwright.purse import purse_for


class _RemembersWhen(Exception):
    """The long run may depend on the roll in which a table was drained."""


class _Source(NamedTuple):
    """A chain, each of whose gains gives what is sought with this chance, and so much on average."""

    chain: Chain
    chance: Number
    mean: Number

    def rate(self) -> Number:
        return self.mean * self.chain.mean_gain

    def share_of_runs(self, rolls: int = 1, stride: int = 1) -> Number:
        return self.chain.share_of_runs(rolls, stride, self.chance) if self.chance else 0


def long_run(question: Question, sought: Observable | Wanted, counts_quantity: bool, fractions: bool) -> Number:
    budget = question.budget()
    budget.spend(len(question.graph.entries) // 8)
    if isinstance(sought, Observable):
        if question.graph.lasting.isdisjoint(question.graph.noticed(sought)):
            return 0
        if question.graph.setters and not fractions:
            with suppress(OverBudget, RecursionError):  # as where the hubs' states go round, which a chain can tell
                if (rate := _by_schedule(question, sought, counts_quantity, budget.states // 2)) is not None:
                    return rate
            budget.renew(question.budget().states)
        if drained := question.drained:
            with suppress(_RemembersWhen):
                unsure = drained.graph.spent - question.in_the_end.graph.spent
                return _rate(drained, sought, counts_quantity, fractions, budget, {entry.owner for entry in unsure})
    return _rate(question.in_the_end, sought, counts_quantity, fractions, budget, set())


def _by_schedule(question: Question, sought: Observable, counts_quantity: bool, states: int) -> float | None:
    if question.table in (hubs := scheduled_hubs(question.graph, sought)):
        return None
    most, budget = sys.maxsize if counts_quantity else 1, question.budget(states)
    goal = Goal(gains_of(sought, partial(capped, most), most, budget)[1], partial(add_up_to, most), None)
    rate = Schedule(question, sought, hubs, goal, budget).long_run()
    return rate if counts_quantity or rate < NEARLY_CERTAIN else 1.0


def _rate(
    question: Question,
    sought: Observable | Wanted,
    counts_quantity: bool,
    fractions: bool,
    budget: Budget,
    drained: set[CompiledTable],
) -> Number:
    graph = question.graph

    def chain(table: CompiledTable, seen: Observable | Wanted) -> _Source:
        """Another table of the same command may have needed it; or another item, with the same outlet."""
        # Where a roll has one drop at most, the share of rolls that give something is a total too.
        is_of_totals = counts_quantity or (isinstance(seen, Observable) and question.has_one_drop)
        subject: Hashable = seen.subject if isinstance(seen, Observable) else seen
        is_counted, chance, mean = counts_quantity, 1, 1
        if isinstance(seen, Observable) and (outlet := outlet_of(graph, seen, table)):
            chance, mean = _one_roll(question.about(outlet), seen, fractions, budget)
            subject, seen, is_counted = (outlet, frozenset(seen.blind_to)), counting(seen, [outlet]), True
        circumstances = question.dealer, question.guard, *map(value_key, question.inputs.values())
        key = table, subject, is_counted, fractions, circumstances
        known = purse_for(question.max_states).known
        if key not in known or not (is_of_totals or known[key].keeps_order):
            read, most = (mean_gain, None) if is_counted else (partial(capped, 1), 1)
            observable, gains = gains_of(seen, read, most, budget)
            goal = Goal(gains, operator.add, None, is_of_totals)
            known[key] = Chain(question.about(table), observable, goal, fractions, budget)
        known[key].budget = budget
        return _Source(known[key], chance, mean)

    if isinstance(sought, Wanted):
        whole = chain(question.table, sought)
        return whole.rate() if counts_quantity else whole.share_of_runs()
    needed = Slice(graph, sought)
    hubs = hubs_of(graph, needed, sought)
    if not needed.remembers:
        return _one_roll(question, sought, fractions, budget)[counts_quantity]
    if not drained.isdisjoint(graph.under(hubs, set())):
        raise _RemembersWhen
    above = above_hubs(question, sought, hubs, fractions, budget)
    if counts_quantity:
        means = {key: mean for key, (_, mean) in figures(above, fractions, budget).items()}
        for hub in filter(means.get, hubs):
            means[hub] *= sum([chain(hub, strand).rate() for strand in strands_of(graph, needed, sought, hub)])
        return sum(means.values())

    shares = visits_in(above, hubs, budget)
    counts = [{visits[place] for visits in shares if visits} - {0} for place in range(len(hubs))]
    strands = [(at, it) for at, hub in enumerate(hubs) if counts[at] for it in strands_of(graph, needed, sought, hub)]
    chains = [(place, chain(hubs[place], strand)) for place, strand in strands]
    if drained and any(each.chain.period > 1 for _, each in chains):
        raise _RemembersWhen
    if len(chains) > 1 and sum([each.chain.period > 1 for _, each in chains]) > 1:  # they may go round together
        if len(hubs) > 1:
            return chain(question.table, sought).share_of_runs()
        chains = [(0, chain(hubs[0], sought))]
    rates = dict.fromkeys(shares, 0) | {DIRECT: 1}
    for place, each in chains:
        stride = gcd(each.chain.period, *counts[place]) if gcd(*counts[place]) > 1 else 1
        for visits in [visits for visits in shares if visits and visits[place]]:
            rate = each.share_of_runs(visits[place], stride)
            rates[visits] = 1 if rate == 1 else rates[visits] + (1 - rates[visits]) * rate
    return 1 if all(rates[it] == 1 for it in shares) else sum([share * rates[it] for it, share in shares.items()])


def _one_roll(question: Question, sought: Observable, fractions: bool, budget: Budget) -> tuple[Number, Number]:
    """The chance and the mean."""
    return next(iter(look(question, sought, fractions, budget, 1).figures.values()), (0, 0))
