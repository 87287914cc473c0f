"""The values of a deck's formulas with their chances, as floats or as fractions."""

from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from lootwright.dealing.program.table import CompiledTable, Scope
from lootwright.dealing.rules import PlacedFormula, placed_error, value_key
from lootwright.errors import FormulaError, UsageError
from lootwright.formulas import Formula, arithmetic, exact, outcomes, plain
from lootwright.odds.budget import Budget, Inexact, OverBudget
from lootwright.odds.circuit.nodes import Number
from lootwright.tables.origin import Invalid

_SHRINK = 2.0**-30  # so that no sum of weights overflows
_SHARED_OUTCOMES = 2_000
_PLAIN_VALUES = "when", "weight", "chance", "quantity", "picks"


class Counts(NamedTuple):
    """A random whole number, from 0 up. `amounts` and `mean` are given that it is above 0."""

    every: dict[int, Number]
    none: Number
    some: Number
    amounts: dict[int, Number]
    mean: Number


class Numbers:
    def __init__(self, fractions: bool, budget: Budget) -> None:
        self.fractions = fractions
        self.budget = budget
        self.of: Callable[[Any], Number] = Fraction if fractions else float
        self._counts: dict[Hashable, Counts] = {}

    def weight(self, value: Any) -> Number:
        return Fraction(value) if self.fractions else max(float(value) * _SHRINK, 5e-324)

    def fixed(self, count: int) -> Counts:
        if count not in self._counts:
            self._counts[count] = _counts({count: 1}, self.fractions)
        return self._counts[count]

    def counts(self, placed: PlacedFormula, scope: Scope) -> Counts:
        """The picks or the quantity that a formula gives."""
        formula = _calculable(placed)
        if not formula.is_random:
            return self.fixed(placed.value(scope, None))
        read = tuple([(name, scope[name]) for name in formula.names]) if formula.names else ()
        found = self._counts.get((formula.text, formula.item, read))
        if found is None:
            found = _common_counts(formula, read, self.fractions)
            if found is None:
                with self._listing(placed):
                    found = _listed_counts(formula, read, self.fractions, self.budget.states_left)
            self.budget.spend(len(found.every))
            self._counts[formula.text, formula.item, read] = found
        return found

    def wholes(self, placed: PlacedFormula, scope: Scope) -> dict[int, Number]:
        """The values that a `set` gives."""
        if not _calculable(placed).is_random:
            self.budget.spend(1)
            return {placed.value(scope, None): 1}
        with self._listing(placed):
            shares = outcomes.whole_outcomes(placed.formula, scope, self.budget.states_left)
        self.budget.spend(3 * len(shares))
        return {value: self.of(share) for value, share in shares.items()}

    def scopes(self, table: CompiledTable, inputs: Scope) -> list[tuple[Scope, Number]]:
        """What a table's formulas can find in one roll: the inputs, and each way that its `let` can fall.

        Ways that no formula tells apart are one.
        """
        scopes: list[tuple[Scope, Any]] = [(inputs, 1)]
        self._foresee_scopes(table, inputs)
        for name, placed in table.let:
            longer: list[tuple[Scope, Any]] = []
            for scope, chance in scopes:
                with self._listing(placed):
                    values = outcomes.outcomes(_calculable(placed), scope, self.budget.states_left)
                self.budget.foresee((len(longer) + len(values)) * (1 + len(table.entries) // 8))
                longer += [({**scope, name: value}, chance * share) for value, share in values.items()]
            scopes = longer
        reading = _reading_let(table)
        self.budget.spend(len(scopes) * (1 + len(reading)))
        alike: dict[Hashable, list[Any]] = {}
        for scope, chance in scopes:
            seen = tuple([_seen_by(formula, is_rate, scope) for formula, is_rate in reading])
            alike.setdefault(seen, [scope, 0])[1] += chance
        return [(scope, self.of(chance)) for scope, chance in alike.values()]

    def _foresee_scopes(self, table: CompiledTable, inputs: Scope) -> None:
        """Those that read no other `let` multiply the ways, as the 80 coins of a modded chest do."""
        ways = 1 + len(table.entries) // 8
        for _, placed in table.let if len(table.let) > 2 else ():
            if placed.formula.names.isdisjoint(table.source.let):
                with self._listing(placed):
                    ways *= len(outcomes.outcomes(_calculable(placed), inputs, self.budget.states_left))
                self.budget.foresee(ways)

    def data_mean(self, entry: Any, key: str, scope: Scope, summand: PlacedFormula | None = None) -> Number:
        """The mean of a number in the data that an entry gives, or of one summand of it."""
        values = dict(entry.values) | ({} if summand is None else {key: summand})
        try:
            if key not in values:
                return self.of(arithmetic.number(entry.source.data[key]))
            earlier = _read_before(values, key, scope)
            with self._listing(values[key]):
                scopes = outcomes.let_outcomes(earlier, scope, self.budget.states_left)
                formula = _calculable(values[key])
                return self.of(sum(share * outcomes.mean(formula, each) for each, share in scopes))
        except arithmetic.NoValue:
            raise not_a_number(key, entry.name) from None

    def sizes(self, entry: Any, key: str, scope: Scope, summand: PlacedFormula) -> dict[Any, Number]:
        """The chance of each size of a summand that reads no other value."""
        with self._listing(summand):
            shares = outcomes.outcomes(_calculable(summand), scope, self.budget.states_left)
        self.budget.spend(len(shares))
        if not all(isinstance(value, int | Fraction) for value in shares):
            raise not_a_number(key, entry.name)
        return {exact(plain(value)): self.of(share) for value, share in shares.items()}

    def values(self, entry: Any, keys: Collection[str], scope: Scope) -> list[tuple[Scope, Number]]:
        """Each way that an entry's values of these keys can fall, with those that they depend on."""
        values, ways = dict(entry.values), [(dict[str, Any](), self.of(1))]
        needed = {name for key in values.keys() & keys for name in (key, *_read_before(values, key, scope))}
        for name in filter(needed.__contains__, values):
            longer = []
            for known, chance in ways:
                with self._listing(values[name]):
                    shares = outcomes.outcomes(_calculable(values[name]), {**known, **scope}, self.budget.states_left)
                self.budget.spend(len(shares))
                longer += [({**known, name: value}, chance * self.of(share)) for value, share in shares.items()]
            ways = longer
        return ways

    @contextmanager
    def _listing(self, placed: PlacedFormula) -> Iterator[None]:
        try:
            yield
        except outcomes.TooManyOutcomes:
            raise OverBudget(f"{placed.formula.text:.60} has too many values to list") from None
        except FormulaError as error:
            raise placed_error(placed.origin, Invalid.of(error)) from None


def not_a_number(key: str, item: str) -> UsageError:
    return UsageError(f'"{key}" is not a number in the data of "{item}"', "Only numbers can be added up.")


def may_be_random(function: Formula) -> Inexact:
    return Inexact(f"the Python function {function.text} may be random")


@lru_cache(maxsize=64)
def _reading_let(table: CompiledTable) -> list[tuple[Formula, bool]]:
    """The formulas that read a `let`, and whether only the value of each matters."""
    plain = {*_PLAIN_VALUES} - {"quantity"} if table.may_set else _PLAIN_VALUES  # which reads variables at the hit
    return [
        (formula, path[0] in plain and not (formula.is_random or formula.is_function))
        for path, formula in table.source.all_formulas()
        if path[0] != "let" and not formula.names.isdisjoint(table.source.let)
    ]


def _seen_by(formula: Formula, is_plain: bool, scope: Scope) -> Hashable:
    if is_plain and formula.names <= scope.keys():
        with suppress(FormulaError):
            return True, value_key(formula.evaluate(scope))
    return False, *[value_key(scope.get(name)) for name in formula.names]


def _calculable(placed: PlacedFormula) -> Formula:
    """Where dice are allowed, a function may well be random, and there is no telling how."""
    formula: Formula = placed.formula
    if formula.is_function:
        raise may_be_random(formula)
    return formula


def _read_before(values: dict[str, PlacedFormula], key: str, scope: Scope) -> dict[str, Formula]:
    """The earlier values that this one depends on, in order."""
    names = list(values)
    needed = set(values[key].formula.names)
    found = []
    for name in reversed(names[: names.index(key)]):
        if name in needed and name not in scope:
            found.append((name, _calculable(values[name])))
            needed |= values[name].formula.names
    return dict(reversed(found))


def _listed_counts(formula: Formula, scope: tuple[tuple[str, Any], ...], fractions: bool, budget: int) -> Counts:
    return _counts(outcomes.whole_outcomes(formula, dict(scope), budget), fractions)


@lru_cache(maxsize=512)
def _common_counts(formula: Formula, scope: tuple[tuple[str, Any], ...], fractions: bool) -> Counts | None:
    """Those that are small enough to keep for every deck."""
    try:
        return _listed_counts(formula, scope, fractions, _SHARED_OUTCOMES)
    except (outcomes.TooManyOutcomes, FormulaError):
        return None


def _counts(values: dict[int, outcomes.Chance], fractions: bool) -> Counts:
    number = Fraction if fractions else float
    every = {count: number(chance) for count, chance in values.items() if count > 0}
    some = sum(every.values())
    amounts = {count: chance / some for count, chance in every.items()}
    try:
        mean = sum([count * chance for count, chance in amounts.items()])
    except OverflowError:
        raise UsageError("a quantity is too large for a floating-point number", "Ask for fractions.") from None
    none = number(sum([chance for count, chance in values.items() if count <= 0]))
    return Counts({0: none, **every} if none else every, none, some if none else 1, amounts, mean)
