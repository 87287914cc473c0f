"""Rates in the long run."""

import operator
from functools import partial
from math import gcd

from lootwright.dealing.program.table import CompiledTable
from lootwright.dealing.rules import value_key
from lootwright.odds.building.observables import HUB, Observable
from lootwright.odds.building.slicing import Slice
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.events import Wanted
from lootwright.odds.markov.chain import Chain, Goal
from lootwright.odds.markov.hitting_time import capped, gains_of, mean_gain
from lootwright.odds.markov.hubs import DIRECT, above_hub, hub_of, strands_of, visits_in
from lootwright.odds.question import Question, figures
from lootwright.purse import purse_for


def long_run(question: Question, sought: Observable | Wanted, counts_quantity: bool, fractions: bool) -> Number:
    question, budget = question.in_the_end, question.budget()
    graph = question.graph
    budget.spend(len(graph.entries) // 8)
    if isinstance(sought, Observable) and graph.lasting.isdisjoint(graph.noticed(sought)):
        return 0

    def chain(table: CompiledTable, seen: Observable | Wanted) -> Chain:
        """Another table of the same command may have needed it."""
        # Where a roll has one drop at most, the share of rolls that give something is a total too.
        is_of_totals = counts_quantity or (isinstance(seen, Observable) and question.has_one_drop)
        is_of_totals &= any(each.stocked for each in graph.under([table], set()) if not graph.spent >= {*each.stocked})
        subject = seen.subject if isinstance(seen, Observable) else seen
        circumstances = question.dealer, question.guard, *map(value_key, question.inputs.values())
        key = table, subject, counts_quantity, is_of_totals, fractions, circumstances
        known = purse_for(question.max_states).known
        if key not in known:
            read, most = (mean_gain, None) if counts_quantity else (partial(capped, 1), 1)
            observable, gains = gains_of(seen, read, most, budget)
            goal = Goal(gains, operator.add, None, is_of_totals)
            known[key] = Chain(question.about(table), observable, goal, fractions, budget)
        found: Chain = known[key]
        found.budget = budget
        return found

    if isinstance(sought, Wanted):
        whole = chain(question.table, sought)
        return whole.rate() if counts_quantity else whole.share_of_runs(1)
    needed = Slice(graph, sought)
    hub = hub_of(graph, needed, sought)
    above = above_hub(question, sought, hub, fractions, budget)
    if counts_quantity:
        means = {key: mean for key, (_, mean) in figures(above, fractions, budget).items()}
        rolls = means.pop(HUB, 0)
        strands = strands_of(graph, needed, sought, hub) if rolls else []
        return sum(means.values()) + rolls * sum([chain(hub, strand).rate() for strand in strands])

    shares = visits_in(above, budget)
    visits = [count for count in shares if count > 0]
    chains = {strand: chain(hub, strand) for strand in strands_of(graph, needed, sought, hub) if visits}
    if len(chains) > 1 and sum([each.period > 1 for each in chains.values()]) > 1:  # they may go round together
        chains = {sought: chain(hub, sought)}
    rates = dict.fromkeys(shares, 0) | {DIRECT: 1}
    for each in chains.values():
        for count in visits:
            rate = each.share_of_runs(count, gcd(each.period, *visits))
            rates[count] = 1 if rate == 1 else rates[count] + (1 - rates[count]) * rate
    return 1 if all(rates[it] == 1 for it in shares) else sum([share * rates[it] for it, share in shares.items()])
