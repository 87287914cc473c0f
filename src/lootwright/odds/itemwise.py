"""The odds of every item: together if that is cheap, or else a few at a time, each with only its own state."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from lootwright.dealing.plan import Plan, Rule
from lootwright.odds.budget import Budget, OverBudget
from lootwright.odds.circuit import Node
from lootwright.odds.counters import is_off_for_good
from lootwright.odds.keeping import with_kept_work
from lootwright.odds.lenses import Items, Lens
from lootwright.odds.question import Figures, Question, figures
from lootwright.odds.relevance import Relevance
from lootwright.odds.sums import KeySums, Shares
from lootwright.tables.graph import reachable

_FIRST_TRY = 5_000  # states, beyond one for each entry


class Source:
    """A circuit that holds all the drops of some keys."""

    def __init__(self, root: Node) -> None:
        self.root = root

    @cached_property
    def sums(self) -> KeySums:
        return KeySums(self.root)


class Found(NamedTuple):
    """Figures by key, from one `whole` source or from `parts`. An item may have the odds of its twin."""

    figures: Figures
    whole: Source | None
    parts: Mapping[Hashable, Source] = {}
    twins: Mapping[Hashable, Hashable] = {}

    def shares(self, key: Hashable, budget: Budget) -> Shares:
        key = self.twins.get(key, key)
        return (self.whole or self.parts[key]).sums.of(key, budget)


def look(question: Question, lens: Lens, fractions: bool, budget: Budget) -> Found:
    root = question.circuit(lens, fractions, budget)
    return Found(figures(root, fractions, budget), Source(root))


def every_item(question: Question, fractions: bool) -> Found:
    try:
        if kept := with_kept_work(question, _FIRST_TRY):
            return Found(kept[1], Source(kept[0]))
        entries = sum(len(plan.rules) for plan in question.survey.plans)
        return look(question, Items(), fractions, Budget(min(question.max_states, _FIRST_TRY + entries)))
    except OverBudget:
        pass
    if not any(map(_has_state, question.survey.rules)):
        return look(question, Items(), fractions, question.budget())
    budget = question.budget()
    groups, twins = _groups(question, budget)
    found: Figures = {}
    parts: dict[Hashable, Any] = {}
    for keys in groups:
        part = look(question, Items(keys), fractions, budget)
        found.update(part.figures)
        parts.update(dict.fromkeys(keys, part.whole))
    return Found(found | {key: found[twin] for key, twin in twins.items() if twin in found}, None, parts, twins)


def stand_ins(question: Question) -> dict[Hashable, Hashable]:
    """For each item that is sure to have the same odds as an earlier one, that one."""
    try:
        return {} if question.has_hooks else _groups(question, question.budget())[1]
    except OverBudget:
        return {}


def timeless_items(question: Question) -> list[Hashable]:
    """The items whose odds are the same on every roll."""
    budget, found = question.budget(), list[Hashable]()
    with suppress(OverBudget):
        for _, items, relevance in () if question.has_hooks else _neighbours(question, budget):
            found += () if relevance.remembers else items
    return found


def is_switched_off(question: Question, key: Hashable) -> bool:
    """Whether conditions on the inputs alone close every way to an item. False where that cannot be told."""
    survey = question.survey
    if question.has_hooks or question.memory.is_overridden or not survey.has_fixed_inputs:
        return False

    def is_open(rule: Rule) -> bool:
        is_steady = rule.when is None or rule.when.formula.is_steady(question.inputs)
        return not (is_steady and is_off_for_good(rule, question.inputs, ()))

    def above(rule: Rule) -> list[Rule]:
        return list(filter(is_open, survey.users.get(rule.plan, ())))

    return all(rule.plan is not question.plan for rule in reachable(filter(is_open, survey.giving[key]), above))


def _neighbours(question: Question, budget: Budget) -> Iterator[tuple[Hashable, dict[Hashable, list[Rule]], Relevance]]:
    """Items that compete for the same picks, with the entries that give each, and what matters to them."""
    survey = question.survey
    neighbours: dict[Hashable, dict[Hashable, list[Rule]]] = defaultdict(dict)
    for key, giving in survey.giving.items():
        neighbours[tuple(rule.plan if _is_picked(rule) else rule for rule in giving)][key] = giving
    for place, items in neighbours.items():
        budget.spend(len(survey.rules) // 8)
        yield place, items, Relevance(survey, Items(items.keys()))


def _groups(question: Question, budget: Budget) -> tuple[list[set[Hashable]], dict[Hashable, Hashable]]:
    """Items that need the same state go together. One that has twins goes alone, so that they can share states."""
    by_state: dict[frozenset[Rule], set[Hashable]] = defaultdict(set)
    firsts: dict[Hashable, Hashable] = {}  # by kind
    twins: dict[Hashable, Hashable] = {}
    for place, items, relevance in _neighbours(question, budget):
        kinds = _kinds(question, relevance, items)
        if not kinds:
            by_state[frozenset(filter(_has_state, relevance.rules))].update(items)
        for key, kind in kinds.items():
            if (first := firsts.setdefault((place, kind), key)) is not key:
                twins[key] = first
    return [*by_state.values(), *({key} for key in firsts.values())], twins


def _kinds(question: Question, relevance: Relevance, items: dict[Hashable, list[Rule]]) -> dict[Hashable, Hashable]:
    """Equal for items that have the same odds. Empty if it would not pay to take the items one by one."""
    plan = next(iter(items.values()))[0].plan
    if not any(map(_has_state, plan.rules)) and not any(each.distinct is True for each in relevance.plans):
        return {}
    twins = relevance.twins(plan, Lens())
    has_many_twins = 2 * (len(set(twins.values())) + len(plan.rules) - len(twins)) <= len(plan.rules)
    if not has_many_twins and not _will_race(question, relevance, plan):
        return {}
    record = question.memory.records.get(plan)
    return {
        key: (twins[rule], rule.entry.quantity, record and record.left(rule)) if rule in twins and not others else rule
        for key, (rule, *others) in items.items()
    }


def _will_race(question: Question, relevance: Relevance, plan: Plan) -> bool:
    survey = question.survey
    is_watched = any(
        each.max_drops or each.once or each.has_limits or (each.distinct and not survey.is_plainly_distinct(each))
        for each in relevance.plans
    )
    return survey.can_race(plan) and not (is_watched or question.fractions or question.guard)


def _is_picked(rule: Rule) -> bool:
    return rule.entry.is_weighted and not rule.plan.takes_first


def _has_state(rule: Rule) -> bool:
    return (
        rule.unique or rule.stock >= 0 or rule.counter >= 0 or bool(rule.plan.distinct or rule.plan.once or rule.limits)
    )
