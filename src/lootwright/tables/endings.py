"""The checks that every roll can be expected to end."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lootwright import limits
from lootwright.errors import FormulaError
from lootwright.formulas import Formula, arithmetic
from lootwright.formulas.outcomes import Outcomes, TooManyOutcomes, let_outcomes, outcomes
from lootwright.tables.analysis import used_picks
from lootwright.tables.entry import Entry
from lootwright.tables.graph import components, is_cycle
from lootwright.tables.origin import Finding, Invalid
from lootwright.tables.table import Table

if TYPE_CHECKING:
    from lootwright.tables.deck import Deck

Call = tuple[str, tuple[Any, ...]]  # a table, and the values of the inputs that it is rolled with
_BUDGET = 20_000
_MOST_LINKS = 2_000_000
_MOST_STEPS = 200_000


def endless_tables(deck: "Deck", deepest: int = limits.ROLL_NESTING) -> Iterator[Finding]:
    nesting: dict[str, int] = {}
    for group in components(deck.tables, deck.children):
        below = max((nesting.get(child, 0) for name in group for child in deck.children(name)), default=0)
        nesting.update(dict.fromkeys(group, below + 1))
        table = deck.tables[group[0]]
        if below == limits.TABLE_NESTING:
            cause = f"tables are nested more than the limit of {limits.TABLE_NESTING} deep"
            yield table.origin.finding(Invalid(cause, "Merge some of them."))
        if loop := next((each for each in _loops(deck, group) if not _Loop(deck, each).ends(deepest)), None):
            others = ", ".join(f'"{name}"' for name in loop[1:6])
            origin = next(origin for origin, name in deck.tables[loop[0]].references() if name in loop)
            outcome = "would not end" if deepest == limits.ROLL_NESTING else f"could nest past the limit of {deepest}"
            yield origin.finding(
                Invalid(
                    f"it reaches itself{f' through {others}' if others else ''} so often that a roll {outcome}",
                    'Let a roll lead to fewer than one more on average, or stop it with "when" or "stock".',
                )
            )


def _loops(deck: "Deck", group: list[str]) -> Iterator[list[str]]:
    """The group, if it is a loop; and the loops within it that go round the tables which could stop it."""
    if is_cycle(group, deck.children):
        yield group
        free = dict.fromkeys(name for name in group if not _can_stop(deck, name))
        if len(free) < len(group):
            for inner in components(free, lambda name: [child for child in deck.children(name) if child in free]):
                yield from _loops(deck, inner)


def _can_stop(deck: "Deck", name: str) -> bool:
    table = deck.tables[name]
    return bool(table.once or ((table.max_drops or table.distinct) and deck.items_under(name)))


class _Loop:
    """Tables that reach each other. It follows the mean number of rolls at each level of nesting.

    What cannot be known at load, such as a Python function or a counter, is given the benefit of the
    doubt: the limits on one roll still stop it. So is all that follows the first drop, where `max_drops`,
    `distinct` or `once` could then end the loop.
    """

    def __init__(self, deck: "Deck", group: list[str]) -> None:
        self.deck = deck
        self.group = set(group)
        self.inputs = [name for name, value in deck.inputs.items() if type(value).__hash__ is not None]
        self.rolls = {(name, tuple(deck.inputs[each] for each in self.inputs)): 1.0 for name in group}
        self.stops_at_a_drop = any(_can_stop(deck, name) for name in group)
        self.steps_left = _MOST_STEPS
        self.links: dict[Call, dict[Call, float]] = {}

    def ends(self, deepest: int) -> bool:
        followed = 0
        for _ in range(deepest):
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
        for slot, name in list(table.slots.items())[: 1 if self.stops_at_a_drop else None]:
            if name in self.group and slot not in table.slot_inputs:
                calls[name, call[1]] += 1
        most = 1 if self.stops_at_a_drop else limits.STEPS + 1
        try:
            if any(formula.is_function for formula in table.let.values()):
                raise TooManyOutcomes
            for scope, chance in let_outcomes(table.let, inputs, _BUDGET // len(table.entries or "1")):
                for entry, hits in self.mean_hits(table, scope):
                    for name in list(entry.slots)[: 1 if self.stops_at_a_drop else None]:
                        if name in self.group and entry.stock is None:
                            calls[name, call[1]] += float(chance) * hits
                    if entry.table in self.group and entry.stock is None and hits:
                        given = {name: _value(formula, scope) for name, formula in entry.with_.items()}
                        child = entry.table, tuple(given.get(name, value) for name, value in inputs.items())
                        quantities = _outcomes(entry.quantity, scope).items()
                        times = sum(min(max(0, arithmetic.floor(n)), most) * p for n, p in quantities)
                        calls[child] += float(chance) * hits * float(times)
        except (TooManyOutcomes, FormulaError, arithmetic.NoValue, TypeError, OverflowError):
            return {}
        return calls

    def mean_hits(self, table: Table, scope: dict[str, Any]) -> Iterator[tuple[Entry, float]]:
        """Of the entries for tables. In a loop that a drop can stop, only of those that are hit before any drop."""
        live = [each for each in table.entries if each.when is None or arithmetic.truth(_value(each.when, scope))]
        weights = {each: max(0, _value(each.weight, scope)) for each in live if table.way_of(each) == "weight"}
        reached = 1.0
        for entry in [each for each in live if table.way_of(each) == "always"]:
            yield entry, reached
            reached *= not self.may_stop(entry)
        if total := sum(weights.values()):
            shares = {entry: float(weight / total) for entry, weight in weights.items() if weight}
            used = used_picks(table, set(live).__contains__)
            budgets = [
                (max(0, arithmetic.floor(picks) - used), float(odds))
                for picks, odds in _outcomes(table.picks, scope).items()
            ]
            hits, goes_on = self.picked(shares, budgets, table.on_repeat == "skip")
            yield from ((entry, reached * mean) for entry, mean in hits.items())
            reached *= goes_on
        for entry in live:
            if table.way_of(entry) == "chance":
                chance = 1.0 if entry.chance is None else float(arithmetic.clamp(_value(entry.chance, scope), 0, 1))
                yield entry, reached * chance
                reached *= 1 - chance if table.mode or self.may_stop(entry) else 1

    def picked(
        self, shares: dict[Entry, float], budgets: list[tuple[int, float]], skips: bool
    ) -> tuple[dict[Entry, float], float]:
        """The mean hits of each entry, and the chance that none stops the loop."""
        hits: dict[Entry, float] = defaultdict(float)
        goes_on = 0.0
        waiting: dict[int, dict[frozenset[Entry], float]] = defaultdict(lambda: defaultdict(float))  # by picks left
        for budget, odds in budgets:
            waiting[budget][frozenset()] += odds
        while waiting:
            left = max(waiting)
            for used, odds in waiting.pop(left).items():
                self.steps_left -= len(shares)
                if self.steps_left < 0:
                    return self.picked_at_least(shares, budgets), 0.0
                options = [each for each in shares if each.cost <= left and (skips or each not in used)]
                total = sum(shares[each] for each in options)
                goes_on += 0 if total else odds
                for entry in options if total else ():
                    chance = odds * shares[entry] / total
                    hits[entry] += 0 if entry in used else chance
                    if not self.may_stop(entry):
                        waiting[left - entry.cost][used | {entry} if entry.unique else used] += chance
        return hits, goes_on

    def picked_at_least(self, shares: dict[Entry, float], budgets: list[tuple[int, float]]) -> dict[Entry, float]:
        """As if every pick had the highest cost, and those of a `unique` entry went to no other."""
        hits: dict[Entry, float] = defaultdict(float)
        dearest = max(entry.cost for entry in shares)
        for budget, odds in budgets:
            picks = min(1, budget // dearest) if self.stops_at_a_drop else budget // dearest
            for entry, share in shares.items():
                hits[entry] += odds * (1 - (1 - share) ** picks if entry.unique else share * picks)
        return hits

    def may_stop(self, entry: Entry) -> bool:
        if not self.stops_at_a_drop or entry.nothing:
            return False
        return entry.is_item or entry.table in self.group or bool(self.deck.items_under(entry.table))


def _outcomes(formula: Formula, scope: dict[str, Any]) -> Outcomes:
    if formula.is_function:
        raise TooManyOutcomes
    return outcomes(formula, scope, _BUDGET)


def _value(formula: Formula, scope: dict[str, Any]) -> Any:
    return next(iter(_outcomes(formula, scope)))
