"""The checks that every roll can be expected to end."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lootwright import limits
from lootwright.errors import FormulaError
from lootwright.formulas import Formula, arithmetic
from lootwright.formulas.outcomes import Outcomes, TooManyOutcomes, let_outcomes, outcomes
from lootwright.tables.entry import Entry
from lootwright.tables.graph import components
from lootwright.tables.origin import Finding, Invalid
from lootwright.tables.table import Table

if TYPE_CHECKING:
    from lootwright.tables.deck import Deck

Call = tuple[str, tuple[Any, ...]]  # a table, and the values of the inputs that it is rolled with
_BUDGET = 20_000
_MOST_LINKS = 2_000_000


def endless_tables(deck: "Deck") -> Iterator[Finding]:
    nesting: dict[str, int] = {}
    for group in components(deck.tables, deck.children):
        below = max((nesting.get(child, 0) for name in group for child in deck.children(name)), default=0)
        nesting.update(dict.fromkeys(group, below + 1))
        table = deck.tables[group[0]]
        if below == limits.TABLE_NESTING:
            cause = f"tables are nested more than the limit of {limits.TABLE_NESTING} deep"
            yield table.origin.finding(Invalid(cause, "Merge some of them."))
        if (len(group) > 1 or group[0] in deck.children(group[0])) and not _Loop(deck, group).ends():
            others = ", ".join(f'"{name}"' for name in group[1:6])
            origin = next(origin for origin, name in table.references() if name in group)
            yield origin.finding(
                Invalid(
                    f"it reaches itself{f' through {others}' if others else ''} so often that a roll would not end",
                    'Let a roll lead to fewer than one more on average, or stop it with "when" or "stock".',
                )
            )


class _Loop:
    """Tables that reach each other. It follows the mean number of rolls at each level of nesting.

    What cannot be known at load, such as a Python function or a counter, is given the benefit of the
    doubt: the limits on one roll still stop it.
    """

    def __init__(self, deck: "Deck", group: list[str]) -> None:
        self.deck = deck
        self.group = set(group)
        self.inputs = [name for name, value in deck.inputs.items() if type(value).__hash__ is not None]
        self.rolls = {(name, tuple(deck.inputs[each] for each in self.inputs)): 1.0 for name in group}
        self.links: dict[Call, dict[Call, float]] = {}

    def ends(self) -> bool:
        followed = 0
        for _ in range(limits.ROLL_NESTING):
            deeper: dict[Call, float] = defaultdict(float)
            for call, count in self.rolls.items():
                if call not in self.links:
                    self.links[call] = self.calls_from(call)
                    followed += 100
                for child, each in self.links[call].items():
                    deeper[child] += count * each
                    followed += 1
            self.rolls = deeper
            mean = sum(deeper.values()) / len(self.group)
            if mean < 1e-6 / len(self.group) or followed > _MOST_LINKS:
                return mean < 1
            if mean > limits.STEPS:
                break
        return False

    def calls_from(self, call: Call) -> dict[Call, float]:
        table = self.deck.tables[call[0]]
        inputs = dict(zip(self.inputs, call[1], strict=True))
        calls: dict[Call, float] = defaultdict(float)
        for name in table.slots.values():
            if name in self.group:
                calls[name, call[1]] += 1
        if (table.max_drops or table.distinct) and any(entry.is_item for entry in table.entries):
            return calls
        try:
            if any(formula.is_function for formula in table.let.values()):
                raise TooManyOutcomes
            for scope, chance in let_outcomes(table.let, inputs, _BUDGET // len(table.entries or "1")):
                for entry, hits in _mean_hits(table, scope):
                    if entry.table in self.group and entry.stock is None and hits:
                        given = {name: _value(formula, scope) for name, formula in entry.with_.items()}
                        child = entry.table, tuple(given.get(name, value) for name, value in inputs.items())
                        times = sum(max(0, n // 1) * p for n, p in _outcomes(entry.quantity, scope).items())
                        calls[child] += float(chance) * hits * float(min(times, limits.STEPS + 1))
        except (TooManyOutcomes, FormulaError, arithmetic.NoValue, TypeError, OverflowError):
            return {}
        return calls


def _mean_hits(table: Table, scope: dict[str, Any]) -> Iterator[tuple[Entry, float]]:
    live = [each for each in table.entries if each.when is None or arithmetic.truth(_value(each.when, scope))]
    reached = 1.0
    for entry in live:
        if table.mode or not entry.is_weighted:
            chance = 1.0 if entry.chance is None else float(arithmetic.clamp(_value(entry.chance, scope), 0, 1))
            yield entry, reached * chance
            reached *= 1 - chance if table.mode else 1
    weights = {each: max(0, _value(each.weight, scope)) for each in live if each.is_weighted and not table.mode}
    if total := sum(weights.values()):
        used = sum(entry.cost for entry in live if entry.always)
        cost = sum(entry.cost * weight for entry, weight in weights.items()) / total
        for budget, odds in _outcomes(table.picks, scope).items():
            picks = float(max(0, budget // 1 - used) / cost)
            for entry, weight in weights.items():
                if entry.table is not None and entry.cost <= budget - used:
                    share = float(weight / total)
                    yield entry, odds * (1 - (1 - share) ** picks if entry.unique else share * picks)


def _outcomes(formula: Formula, scope: dict[str, Any]) -> Outcomes:
    if formula.is_function:
        raise TooManyOutcomes
    return outcomes(formula, scope, _BUDGET)


def _value(formula: Formula, scope: dict[str, Any]) -> Any:
    return next(iter(_outcomes(formula, scope)))
