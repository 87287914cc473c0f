"""Every way that a table's formulas can turn out, whatever inputs a game gives.

Where a formula changes only at certain values of a name, that needs to be tried at those and between them. A bool,
a `let` of plain dice and a small stock can be listed. Of any other formula nothing is claimed.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise, product
from math import inf, prod
from typing import Any

from lootwright.errors import FormulaError
from lootwright.formulas import Formula, arithmetic, dates
from lootwright.formulas.changes import Changes, Piece, wholes_near
from lootwright.formulas.nodes import Scope
from lootwright.formulas.outcomes import TooManyOutcomes, let_outcomes, outcomes
from lootwright.formulas.values import Number, Value
from lootwright.tables import Table

_MOST_CASES = 2_000
_BUDGET = 20_000
_OTHER_TEXT = "\0"


class Cases:
    """Those of one table."""

    def __init__(self, table: Table, inputs: Mapping[str, Any]) -> None:
        self._table = table
        self._inputs = inputs
        self._let_names, self._lets = _listed_lets(table.let)
        self.can_all_hold = cache(self._can_all_hold)

    def values(self, formula: Formula, stock: int | None = None) -> set[Number] | None:
        """All the numbers that it can give, or None if they cannot be listed."""
        if not self._is_decidable(formula, stock) or (scopes := self._scopes([formula], stock)) is None:
            return None
        try:
            budget = max(_MOST_CASES, _BUDGET // len(scopes))
            return {arithmetic.number(value) for scope in scopes for value in outcomes(formula, scope, budget)}
        except (TooManyOutcomes, FormulaError, arithmetic.NoValue):
            return None

    def _can_all_hold(self, needs: tuple[tuple[str, Formula], ...], stock: int | None) -> bool:
        """Whether an entry's formulas, each under its key, may all let it drop at once."""
        needs = tuple(need for need in needs if self._is_decidable(need[1], stock))
        scopes = self._scopes([formula for _, formula in needs], stock)
        try:
            return scopes is None or any(all(_holds(*need, scope) for need in needs) for scope in scopes)
        except (TooManyOutcomes, FormulaError, arithmetic.NoValue):
            return True

    def _is_listed(self, name: str, stock: int | None) -> bool:
        if name in self._table.let:
            return name in self._let_names
        return stock is not None and stock <= _MOST_CASES if name == "left" else type(self._inputs.get(name)) is bool

    def _is_decidable(self, formula: Formula, stock: int | None) -> bool:
        free = (name for name in formula.names if not self._is_listed(name, stock))
        return not formula.is_function and all(_changes(formula, name).is_stepped for name in free)

    def _scopes(self, formulas: Sequence[Formula], stock: int | None) -> list[Scope] | None:
        names = sorted({name for formula in formulas for name in formula.names})
        lets = [name for name in names if name in self._let_names]
        rolled = dict.fromkeys(tuple(scope[name] for name in lets) for scope in self._lets) if lets else {(): None}
        choices: list[Sequence[Scope]] = [[dict(zip(lets, values, strict=True)) for values in rolled]]
        for name in names:
            if name not in lets:
                choices.append([{name: value} for value in self._trial_values(name, formulas, stock)])
        if not 0 < prod(map(len, choices)) <= _MOST_CASES:
            return None
        return [{name: value for part in case for name, value in part.items()} for case in product(*choices)]

    def _trial_values(self, name: str, formulas: Sequence[Formula], stock: int | None) -> Iterable[Value]:
        if self._is_listed(name, stock):
            return range(1, (stock or 0) + 1) if name == "left" else (False, True)
        found = [_changes(each, name) for each in formulas if name in each.names]
        turns = sorted({turn for each in found for turn in each.turns})
        numbers = [*turns, *(Piece(*ends).inside()[0] for ends in pairwise([-inf, *turns, inf]))]
        if words := [word for each in found for word in each.words]:
            if all(map(dates.is_date, words)):
                return map(dates.from_days, numbers)
            return () if turns else [*words, _OTHER_TEXT]
        if name in ("misses", "left"):
            return [each for each in wholes_near([0, *turns]) if each >= (name == "left")]
        return numbers


def _holds(key: str, formula: Formula, scope: Scope) -> bool:
    values = outcomes(formula, scope, _MOST_CASES)
    if key == "when":
        return any(map(arithmetic.truth, values))
    most = max(map(arithmetic.number, values))
    return bool(most >= 1 if key == "quantity" else most > 0)


def _listed_lets(let: Mapping[str, Formula]) -> tuple[set[str], list[Scope]]:
    """The names of a `let` that depend on no input, and all that they can be together."""
    plain: dict[str, Formula] = {}
    scopes: list[Scope] = [{}]
    for name, formula in let.items():
        if not formula.is_function and formula.names <= plain.keys():
            try:
                scopes = [scope for scope, _ in let_outcomes({**plain, name: formula}, {}, _MOST_CASES)]
            except (TooManyOutcomes, FormulaError):
                continue
            plain[name] = formula
    return set(plain), scopes


@lru_cache(maxsize=4096)
def _changes(formula: Formula, name: str) -> Changes:
    return Changes(formula.root, name)
