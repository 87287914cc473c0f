"""The odds of every item: together if that is cheap, or else a few at a time, each with only its own state."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from lootwright.dealing.plan import Rule
from lootwright.odds.budget import Budget, OverBudget
from lootwright.odds.circuit import Node, Number
from lootwright.odds.lenses import Items, Lens, key_of
from lootwright.odds.question import Question, figures
from lootwright.odds.relevance import Relevance
from lootwright.odds.sums import KeySums, Shares

_FIRST_TRY = 5_000  # states, beyond one for each entry


class Source:
    """A circuit that holds all the drops of some keys."""

    def __init__(self, root: Node) -> None:
        self.root = root

    @cached_property
    def sums(self) -> KeySums:
        return KeySums(self.root)


class Found(NamedTuple):
    """Figures by key. An item that is another's twin has that one's key in `stand_ins`."""

    figures: dict[Hashable, tuple[Number, Number]]
    sources: dict[Hashable, Source]
    stand_ins: dict[Hashable, Hashable]

    def shares(self, key: Hashable, budget: Budget) -> Shares:
        key = self.stand_ins.get(key, key)
        return self.sources[key].sums.of(key, budget)


def look(question: Question, lens: Lens, fractions: bool, budget: Budget) -> Found:
    root = question.circuit(lens, fractions, budget)
    found = figures(root, fractions, budget)
    return Found(found, dict.fromkeys(found, Source(root)), {})


def every_item(question: Question, fractions: bool) -> Found:
    plans = question.survey.plans
    if not any(plan.needs_checks or plan.distinct or plan.has_limits for plan in plans):
        return look(question, Items(), fractions, question.budget())
    try:
        entries = sum(len(plan.rules) for plan in plans)
        return look(question, Items(), fractions, Budget(min(question.max_states, _FIRST_TRY + entries)))
    except OverBudget:
        pass
    try:
        return _in_groups(question, fractions, question.budget())
    except _NoGain:
        return look(question, Items(), fractions, question.budget())


class _NoGain(Exception):
    """The items depend on so much of the same state that one circuit for all is the least work."""


def _in_groups(question: Question, fractions: bool, budget: Budget) -> Found:
    groups, stand_ins = _groups(question, budget)
    found = Found({}, {}, stand_ins)
    for keys in groups:
        part = look(question, Items(keys), fractions, budget)
        found.figures.update(part.figures)
        found.sources.update(part.sources)
    found.figures.update({key: found.figures[twin] for key, twin in stand_ins.items() if twin in found.figures})
    return found


def _groups(question: Question, budget: Budget) -> tuple[list[set[Hashable]], dict[Hashable, Hashable]]:
    """Items that need the same state go together. One that has twins goes alone, so that they can share states."""
    survey = question.survey
    rules: dict[Hashable, list[Rule]] = defaultdict(list)
    for rule in survey.rules:
        if rule.serial >= 0:
            rules[key_of(rule.entry)].append(rule)
    neighbours: dict[Hashable, list[Hashable]] = defaultdict(list)
    for key, giving in rules.items():
        neighbours[
            tuple(rule.plan if rule.entry.is_weighted and not rule.plan.takes_first else rule for rule in giving)
        ].append(key)

    groups: dict[Hashable, set[Hashable]] = defaultdict(set)
    stand_ins: dict[Hashable, Hashable] = {}
    for keys in neighbours.values():
        budget.spend(len(survey.rules) // 8)
        relevance = Relevance(survey, Items(set(keys)))
        kinds = _kinds(question, relevance, {key: rules[key] for key in keys})
        if kinds is None:
            groups[frozenset(rule for rule in relevance.rules if _has_state(rule))].update(keys)
            continue
        firsts: dict[Hashable, Hashable] = {}
        for key in keys:
            if (first := firsts.setdefault(kinds[key], key)) is key:
                groups[key,].add(key)
            else:
                stand_ins[key] = first
    if (len(groups) == 1 and not stand_ins) or (
        frozenset(filter(_has_state, survey.rules)) in groups and not _has_twins(question)
    ):
        raise _NoGain
    return list(groups.values()), stand_ins


def _kinds(
    question: Question, relevance: Relevance, rules: dict[Hashable, list[Rule]]
) -> dict[Hashable, Hashable] | None:
    """Equal for items that have the same odds. None if it would not pay to take the items one by one."""
    plan = next(iter(rules.values()))[0].plan
    if not any(map(_has_state, plan.rules)) and not any(each.distinct is True for each in relevance.plans):
        return None
    twins = relevance.twins(plan, Lens())
    sizes = Counter(twins.values())
    if 2 * (len(sizes) + len(plan.rules) - len(twins)) > len(plan.rules):
        return None
    record = question.memory.records.get(plan)
    return {
        key: (twins[rule], rule.entry.quantity, record and record.left(rule)) if rule in twins and not others else key
        for key, (rule, *others) in rules.items()
    }


def _has_twins(question: Question) -> bool:
    relevance = Relevance(question.survey, Items())
    kinds = [relevance.twins(plan, Lens()) for plan in question.survey.plans if any(map(_has_state, plan.rules))]
    return any(len(set(twins.values())) < len(twins) for twins in kinds)


def _has_state(rule: Rule) -> bool:
    plan = rule.plan
    return rule.unique or rule.stock >= 0 or rule.counter >= 0 or bool(plan.distinct or plan.once or rule.limits)
