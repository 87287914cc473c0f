"""Every way that a table's formulas can turn out, whatever inputs a game gives.

A name that is only ever compared with constants needs to be tried at those constants and between them. A bool,
a `let` of plain dice and a small stock can be listed. Of any other formula nothing is claimed.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from math import prod
from typing import Any

from lootwright.errors import FormulaError
from lootwright.formulas import Formula, arithmetic, nodes
from lootwright.formulas.nodes import Scope
from lootwright.formulas.outcomes import TooManyOutcomes, let_outcomes, outcomes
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

    def values(self, formula: Formula, stock: int | None = None) -> set[Any] | None:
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
        names = [node for node in formula.nodes() if isinstance(node, nodes.Name)]
        compared = {node for node, _ in _comparisons(formula)}
        return not formula.is_function and all(node in compared or self._is_listed(node.name, stock) for node in names)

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

    def _trial_values(self, name: str, formulas: Sequence[Formula], stock: int | None) -> Iterable[Any]:
        if self._is_listed(name, stock):
            return range(1, (stock or 0) + 1) if name == "left" else (False, True)
        marks = [mark for each in formulas for node, marks in _comparisons(each) if node.name == name for mark in marks]
        if not marks or any(isinstance(mark, tuple) for mark in marks):
            return ()
        if any(isinstance(mark, str) for mark in marks):
            return [*marks, _OTHER_TEXT] if all(isinstance(mark, str) for mark in marks) else ()
        ordered = sorted(set(marks))
        if name in ("misses", "left"):
            whole = {mark // 1 + step for mark in [0, *ordered] for step in (-1, 0, 1)}
            return [each for each in whole if each >= (name == "left")]
        return [*ordered, ordered[0] - 1, ordered[-1] + 1, *(Fraction(a + b, 2) for a, b in pairwise(ordered))]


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


def _comparisons(formula: Formula) -> Iterator[tuple[nodes.Name, list[Any]]]:
    """Each name that stands in a comparison with nothing but constants, and those constants."""
    for node in formula.nodes():
        if isinstance(node, nodes.Apply) and getattr(node.function, "func", None) is arithmetic.compare:
            others = [operand for operand in node.operands if not isinstance(operand, nodes.Constant)]
            symbols: tuple[str, ...] = node.function.args[0]  # type: ignore[attr-defined]
            lists = {operand for symbol, operand in zip(symbols, node.operands[1:], strict=True) if "in" in symbol}
            if len(others) == 1 and isinstance(others[0], nodes.Name) and others[0] not in lists:
                constants = [operand for operand in node.operands if isinstance(operand, nodes.Constant)]
                yield (
                    others[0],
                    [mark for each in constants for mark in (each.value if each in lists else [each.value])],
                )
