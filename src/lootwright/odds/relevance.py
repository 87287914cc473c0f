"""Which entries can matter to a question, so that the state of the others need not be followed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

from lootwright.dealing.memory import Memory
from lootwright.dealing.plan import Plan, Rule
from lootwright.odds.lenses import UNSEEN, Lens, key_of
from lootwright.tables.graph import components, reachable


def own_rules(plan: Plan) -> list[Rule]:
    """Its entries; or for a card, the rule that stands for its drop."""
    return plan.rules if plan.card is None else [plan.card]


class Survey:
    """The tables that one table reaches, and how they hang together."""

    def __init__(self, top: Plan, memory: Memory, guard: Any) -> None:
        self.memory = memory
        self.guard = guard
        self.is_guarded = guard is not None or memory.is_overridden
        self.children: dict[Plan, list[Plan]] = {}
        self.plans: list[Plan] = []  # each after those that it reaches
        self.looping: set[Plan] = set()  # those that reach a table that reaches itself
        self._plainly_distinct: dict[Plan, bool] = {}
        self._placed: set[Plan] = set()
        self._top = top
        self.extend(top)
        self.stateful = [plan for plan in self.plans if plan.keeps_state]

    def extend(self, top: Plan) -> list[Plan]:
        """Take in what another table reaches, and give the tables that are new."""
        known = len(self.plans)
        for group in components([] if top in self.children else [top], self._unplaced):
            self.plans += group
            below = self.children[group[0]]
            if len(group) > 1 or group[0] in below or not self.looping.isdisjoint(below):
                self.looping.update(group)
            self._placed.update(group)
        return self.plans[known:]

    def under(self, tops: Iterable[Plan], known: set[Plan]) -> list[Plan]:
        """The tables that these reach, but for the `known`, to which they are added."""
        found = [plan for plan in dict.fromkeys(tops) if plan not in known]
        known.update(found)
        for plan in found:
            found += [child for child in self.children[plan] if child not in known]
            known.update(self.children[plan])
        return found

    def is_changed(self, plan: Plan) -> bool:
        record = self.memory.records.get(plan)
        return record is not None and (bool(record.overrides) or record.forced is not None)

    def is_surely_live(self, plan: Plan) -> bool:
        return plan.is_surely_live and not self.is_guarded

    def is_plainly_distinct(self, plan: Plan) -> bool:
        """Whether its `distinct` does no more than make each item's entry unique."""
        if plan.distinct is True and plan not in self._plainly_distinct:
            items = [rule for rule in plan.rules if rule.serial >= 0]
            self._plainly_distinct[plan] = (
                not (plan.skips_repeats or plan.takes_first or self.is_changed(plan))
                and all(rule.child is None and rule.entry.is_weighted for rule in plan.rules)
                and all((rule.fixed_quantity or 0) > 0 for rule in items)
                and len({rule.serial for rule in items}) == len(items)
            )
        return self._plainly_distinct.get(plan, False)

    def can_race(self, plan: Plan) -> bool:
        """Whether nothing but `unique` makes one pick differ from the next."""
        is_plain = not (plan.reaches_state or plan.skips_repeats or plan in self.looping)
        return is_plain and all(rule.cost == 1 for rule in plan.rules if not rule.entry.always or self.is_changed(plan))

    def is_free(self, card: Plan) -> bool:
        """Whether a card's slots have nothing to do with each other, whatever is above it."""
        return self.is_surely_live(card) and not self.plans[-1].has_limits

    def leads_on(self, rule: Rule) -> bool:
        """Whether an entry's table is sure to be live below it."""
        return rule.child is not None and rule.child.is_surely_live and not (self.is_guarded or rule.needs_guard)

    def noticed(self, lens: Lens) -> list[Rule]:
        """By an index where there is one, since each of many items or tags may be asked about in turn."""
        if lens.keys is not None:
            return [rule for key in lens.keys for rule in self.giving.get(key, ())]
        return list(filter(lens.notices, self.rules)) if lens.tag is None else self._tagged.get(lens.tag, [])

    @cached_property
    def rules(self) -> list[Rule]:
        return [rule for plan in self.plans for rule in own_rules(plan)]

    @cached_property
    def giving(self) -> dict[Hashable, list[Rule]]:
        """The entries that give each item."""
        rules = defaultdict(list)
        for rule in self.rules:
            if rule.serial >= 0:
                rules[key_of(rule)].append(rule)
        return rules

    @cached_property
    def lasting(self) -> set[Rule]:
        """All but the entries to which every way uses stock that no roll brings back."""
        if any(plan.once or self.is_changed(plan) for plan in self.plans):
            return set(self.rules)

        def lasting(plan: Plan) -> list[Rule]:
            return [rule for rule in own_rules(plan) if rule.stock < 0 or plan.refills_when_empty]

        def below(plan: Plan) -> list[Plan]:
            return [rule.child for rule in lasting(plan) if rule.child] + [child for _, child in plan.slots]

        return {rule for plan in reachable([self._top], below) for rule in lasting(plan)}

    @cached_property
    def has_fixed_inputs(self) -> bool:
        return not any(rule.inputs for rule in self.rules)

    @cached_property
    def users(self) -> dict[Plan, list[Rule]]:
        """The entries, and the cards' own rules, that lead to each table."""
        users = defaultdict(list)
        for rule in self.rules:
            for child in [rule.child] if rule.plan.card is None else self.children[rule.plan]:
                users[child].append(rule)
        return users  # type: ignore[return-value]

    @cached_property
    def conspicuous(self) -> set[str]:
        """The names of the items that the rules can tell from others of the same weight."""
        names = {name for rule in self.rules for _, limit in rule.limits for name in limit.names}
        if self.guard is not None:
            names.update(self.guard.exclude, self.guard.only or ())
        if any(plan.distinct is True for plan in self.plans):
            has_cards = any(plan.card for plan in self.plans)
            counts = Counter(rule.name for rule in self.rules if rule.serial >= 0)
            names.update(name for name, count in counts.items() if count > 1 or has_cards)
        return names

    @cached_property
    def _tagged(self) -> dict[str, list[Rule]]:
        rules = defaultdict(list)
        for rule in self.rules:
            for tag in rule.tags:
                rules[tag].append(rule)
        return rules

    def _unplaced(self, plan: Plan) -> list[Plan]:
        found = [rule.child for rule in plan.rules if rule.child is not None] + [child for _, child in plan.slots]
        self.children[plan] = list(dict.fromkeys(found))
        return [child for child in self.children[plan] if child not in self._placed]


class Relevance:
    """`rules` are the entries that must be followed, and `plans` the tables that must be rolled."""

    def __init__(self, survey: Survey, lens: Lens) -> None:
        self._survey = survey
        self._lens = lens
        self.rules: set[Rule] = set()
        self.plans: set[Plan] = set()
        self._waiting: list[Rule] = []
        self._observed: set[Plan] = set()  # all that they give matters
        self._probed: set[Plan] = set()  # whether they are live matters
        self._competing: set[Plan] = set()  # their picks matter
        self._tried: dict[Plan, int] = {}  # in `mode: first`, how many entries matter
        self._twins: dict[tuple[Plan, Lens], dict[Rule, int]] = {}
        if lens.sees_all:
            self.plans.update(survey.plans)
            return
        self._need(survey.noticed(lens))
        self._observe([rule.child for rule in self._waiting if rule.child and lens.may_mark(rule)])
        self._observe([plan for plan in survey.plans if survey.is_changed(plan)])
        while self._waiting:
            self._follow(self._waiting.pop())

    @property
    def remembers(self) -> bool:
        """Whether one roll can bear on the next."""
        return any(rule.stock >= 0 or rule.counter >= 0 or rule.plan.once for rule in self.rules)

    def rules_of(self, plan: Plan) -> list[Rule]:
        return plan.rules if self._lens.sees_all else [rule for rule in plan.rules if rule in self.rules]

    def twins(self, plan: Plan, lens: Lens) -> dict[Rule, int]:
        """Numbers its entries so that those which could swap places, unseen by the lens, have the same number."""
        if (plan, lens) not in self._twins:
            kinds: dict[Hashable, int] = {}
            survey = self._survey
            is_symmetric = not (lens.sees_all or lens.traces or plan is lens.watched or plan in survey.looping)
            is_symmetric &= not survey.is_changed(plan) and not any(each.once for each in survey.stateful)
            self._twins[plan, lens] = {
                rule: kinds.setdefault(kind, len(kinds))
                for rule in (self.rules_of(plan) if is_symmetric else ())
                if (kind := self._kind(rule, lens)) is not None
            }
        return self._twins[plan, lens]

    def _kind(self, rule: Rule, lens: Lens) -> Hashable:
        child, entry, survey = rule.child, rule.entry, self._survey
        if rule.counter >= 0 or rule.name in survey.conspicuous or not entry.is_weighted:
            return None
        if child is not None and (child in self.plans or not survey.leads_on(rule) or rule.plan in self._observed):
            return None
        if lens.has_marks and (rule.values or rule.has_data):
            return None
        key = lens.key(rule, None) if rule.serial >= 0 else None
        quantity = entry.quantity if key is not UNSEEN or lens.has_marks or rule.plan in self._observed else None
        return key, entry.when, entry.weight, rule.cost, rule.unique, rule.stock, quantity, rule.tags, rule.limits

    def _need(self, rules: Iterable[Rule]) -> None:
        new = [rule for rule in rules if rule not in self.rules]
        self.rules.update(new)
        self._waiting += new

    def _observe(self, tops: Iterable[Plan]) -> None:
        for plan in self._survey.under(tops, self._observed):
            self._need(own_rules(plan))

    def _follow(self, rule: Rule) -> None:
        plan, survey = rule.plan, self._survey
        if plan not in self.plans:
            self.plans.add(plan)
            self._need(survey.users.get(plan, ()))
            if plan.distinct or plan.max_drops or plan.once or (plan.card and not survey.is_free(plan)):
                self._observe([plan])
        if plan.takes_first:
            self._need(plan.rules[self._tried.get(plan, 0) : rule.index])
            self._tried[plan] = max(self._tried.get(plan, 0), rule.index)
        elif rule.entry.is_weighted and plan not in self._competing:
            self._competing.add(plan)
            self._need(each for each in plan.rules if each.entry.chance is None)
        if rule.stock >= 0 and plan.refills_when_empty and not self.rules.issuperset(plan.stocked):
            self._need(plan.stocked)
        if rule.child is not None and not survey.leads_on(rule):
            for below in survey.under([rule.child], self._probed):
                self._need([*below.stocked, *below.counters])
                self._observe([below] if below.once else [])
