"""Every value that a formula can take, with its exact chance."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate, product
from math import comb, prod
from typing import Any

from lootwright.formulas import nodes
from lootwright.formulas.arithmetic import NoValue, truth
from lootwright.formulas.formula import Formula

Chance = Fraction | int
Outcomes = dict[Any, Chance]


class TooManyOutcomes(Exception):
    """Listing them would take more steps than the budget allows."""


def outcomes(formula: Formula, scope: Mapping[str, Any], budget: int = 1_000_000) -> Outcomes:
    """Value to chance. `scope` holds exact values, and `budget` bounds the steps of any one operation."""
    try:
        return _outcomes(formula.root, dict(scope), budget)
    except NoValue as error:
        raise formula.error(error) from None


def let_outcomes(
    let: Mapping[str, Formula], scope: Mapping[str, Any], budget: int = 1_000_000
) -> list[tuple[dict[str, Any], Chance]]:
    """Each scope that a table's `let` can give, with its chance. A name may read those before it."""
    scopes: list[tuple[dict[str, Any], Chance]] = [(dict(scope), 1)]
    for name, formula in let.items():
        longer: list[tuple[dict[str, Any], Chance]] = []
        for known, chance in scopes:
            values = outcomes(formula, known, budget)
            _spend(len(longer) + len(values), budget)
            longer += [({**known, name: value}, chance * share) for value, share in values.items()]
        scopes = longer
    return scopes


def _outcomes(node: nodes.Node, scope: dict[str, Any], budget: int) -> Outcomes:
    if isinstance(node, nodes.Choice):
        condition, then, otherwise = node.operands
        sides = _merge((truth(value), chance) for value, chance in _outcomes(condition, scope, budget).items())
        return _merge(
            (value, chance * share)
            for side, chance in sides.items()
            for value, share in _outcomes(then if side else otherwise, scope, budget).items()
        )
    if isinstance(node, nodes.Apply):
        return _merge((node.function(*values), chance) for values, chance in _operands(node, scope, budget))
    if isinstance(node, nodes.Random):
        cases = list(_operands(node, scope, budget))
        return _merge(
            (value, chance * share)
            for values, chance in cases
            for value, share in _drawn(node, node.terms(*values), budget // len(cases)).items()
        )
    return {node.evaluate(scope, None): 1}  # type: ignore[arg-type]


def _operands(node: nodes.Node, scope: dict[str, Any], budget: int) -> Iterator[tuple[list[Any], Chance]]:
    each = [_outcomes(operand, scope, budget).items() for operand in node.operands]
    _spend(prod(map(len, each)), budget)
    for case in product(*each):
        yield [value for value, _ in case], prod(chance for _, chance in case)


def _drawn(node: nodes.Random, terms: tuple[Any, ...], budget: int) -> Outcomes:
    if isinstance(node, nodes.Range):
        low, count = terms
        _spend(count, budget)
        return dict.fromkeys(range(low, low + count), Fraction(1, count))
    if isinstance(node, nodes.Binomial):
        trials, chance = terms
        _spend(trials * trials, budget)
        shares = {k: comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)}
        return {successes: share for successes, share in shares.items() if share}
    if isinstance(node, nodes.DiceRoll):
        count, sides, keep = terms
        ways = _sums(count, sides, budget) if keep == count else _kept_sums(count, sides, keep, budget)
        return {total: Fraction(number, sides**count) for total, number in sorted(ways.items())}
    raise TooManyOutcomes


def _sums(count: int, sides: int, budget: int) -> dict[int, int]:
    _spend(count * count * sides, budget)
    ways = [1]
    for _ in range(count):
        running = list(accumulate([0] * sides + ways + [0] * (sides - 1)))
        ways = [high - low for low, high in zip(running, running[sides:], strict=False)]
    return dict(enumerate(ways, count))


def _kept_sums(count: int, sides: int, keep: int, budget: int) -> dict[int, int]:
    """Deal out the faces from the kept end, counting the ways that each number of dice shows each."""
    _spend(count * count * sides * sides * abs(keep) // 4, budget)
    states = {(0, 0): 1}  # (dice dealt, total kept)
    for face in range(sides, 0, -1) if keep > 0 else range(1, sides + 1):
        following: dict[tuple[int, int], int] = defaultdict(int)
        for (dealt, total), ways in states.items():
            for showing in range(count - dealt + 1):
                kept = min(showing, max(0, abs(keep) - dealt))
                following[dealt + showing, total + kept * face] += ways * comb(count - dealt, showing)
        states = following
    return {total: ways for (dealt, total), ways in states.items() if dealt == count}


def _merge(pairs: Iterable[tuple[Any, Chance]]) -> Outcomes:
    merged: Outcomes = {}
    for value, chance in pairs:
        merged[value] = merged[value] + chance if value in merged else chance
    return merged


def _spend(steps: int, budget: int) -> None:
    if steps > budget:
        raise TooManyOutcomes
