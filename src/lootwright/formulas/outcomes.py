"""Every value that a formula can take, with its exact chance."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate, product
from math import comb, prod

from lootwright.formulas import arithmetic, nodes, spreads
from lootwright.formulas.arithmetic import NoValue
from lootwright.formulas.formula import Formula
from lootwright.formulas.spreads import Spread, TooManyOutcomes
from lootwright.formulas.values import Value

__all__ = ["Outcomes", "TooManyOutcomes", "let_outcomes", "mean", "outcomes", "whole_outcomes"]

_PLAIN = nodes.Faces(1, None, False, None)

Chance = Fraction | int
Outcomes = dict[Value, Chance]
_Result = Value | Spread  # on the way to an outcome
_Results = dict[_Result, Chance]


def outcomes(formula: Formula, scope: Mapping[str, Value], budget: int = 1_000_000) -> Outcomes:
    """Value to chance. `scope` holds exact values, and `budget` bounds the steps of any one operation."""
    results = _checked(formula, formula.root, scope, budget)
    return dict(zip(_listable(results), results.values(), strict=True))


def whole_outcomes(formula: Formula, scope: Mapping[str, Value], budget: int = 1_000_000) -> dict[int, Chance]:
    """The same, rounded down as picks and quantities are."""
    results = _checked(formula, nodes.Apply(0, arithmetic.floor, formula.root), scope, budget)
    return {value: chance for value, chance in results.items() if isinstance(value, int)}


def mean(formula: Formula, scope: Mapping[str, Value], budget: int = 1_000_000) -> Chance:
    values = _checked(formula, formula.root, scope, budget).items()
    return sum(
        chance * (value.middle if type(value) is Spread else arithmetic.number(value)) for value, chance in values
    )


def let_outcomes(
    let: Mapping[str, Formula], scope: Mapping[str, Value], budget: int = 1_000_000
) -> list[tuple[nodes.Scope, Chance]]:
    """Each scope that a table's `let` can give, with its chance. A name may read those before it."""
    scopes: list[tuple[nodes.Scope, Chance]] = [(dict(scope), 1)]
    for name, formula in let.items():
        longer: list[tuple[nodes.Scope, Chance]] = []
        for known, chance in scopes:
            values = outcomes(formula, known, budget)
            _spend(len(longer) + len(values), budget)
            longer += [({**known, name: value}, chance * share) for value, share in values.items()]
        scopes = longer
    return scopes


def _checked(formula: Formula, node: nodes.Node, scope: Mapping[str, Value], budget: int) -> _Results:
    try:
        return _outcomes(node, dict(scope), budget)
    except NoValue as error:
        raise formula.error(error) from None


def _outcomes(node: nodes.Node, scope: nodes.Scope, budget: int) -> _Results:
    if isinstance(node, nodes.Choice):
        condition, then, otherwise = node.operands
        sides = _outcomes(nodes.Apply(0, arithmetic.truth, condition), scope, budget)
        return _merge(
            (value, chance * share)
            for side, chance in sides.items()
            for value, share in _outcomes(then if side else otherwise, scope, budget).items()
        )
    if isinstance(node, nodes.Apply):
        return _merge(_applied(node.function, list(_operands(node, scope, budget)), budget))
    if isinstance(node, nodes.Random):
        cases = [(_listable(values), chance) for values, chance in _operands(node, scope, budget)]
        return _merge(
            (value, chance * share)
            for values, chance in cases
            for value, share in _drawn(node, node.terms(*values), budget // len(cases)).items()
        )
    return {node.evaluate(scope, None): 1}  # type: ignore[arg-type]


def _applied(
    function: Callable[..., Value], cases: list[tuple[list[_Result], Chance]], budget: int
) -> Iterator[tuple[_Result, Chance]]:
    for values, chance in cases:
        if Spread in map(type, values):
            pieces = spreads.apply(function, values, budget // len(cases))
            yield from ((value, chance * share) for value, share in pieces)
        else:
            yield function(*values), chance


def _listable(results: Collection[_Result]) -> list[Value]:
    values = [each for each in results if not isinstance(each, Spread)]
    if len(values) < len(results):
        raise TooManyOutcomes
    return values


def _operands(node: nodes.Node, scope: nodes.Scope, budget: int) -> Iterator[tuple[list[_Result], Chance]]:
    each = [_outcomes(operand, scope, budget).items() for operand in node.operands]
    _spend(prod(map(len, each)), budget)
    for case in product(*each):
        yield [value for value, _ in case], case[0][1] if len(case) == 1 else prod(chance for _, chance in case)


def _drawn(node: nodes.Random, terms: nodes.Terms, budget: int) -> _Results:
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
        ways = (
            _sums(count, sides, budget)
            if keep == count
            else _kept_sums(count, _die(_PLAIN, sides, budget), keep, budget)
        )
        return {total: Fraction(number, sides**count) for total, number in sorted(ways.items())}
    if isinstance(node, nodes.DicePool):
        count, sides, keep = terms
        die = _die(node.faces, sides, budget)
        ways = _weighted_sums(count, die, budget) if keep == count else _kept_sums(count, die, keep, budget)
        every = sum(die.values()) ** count
        return {total: Fraction(number, every) for total, number in sorted(ways.items())}
    low, width = terms
    return {Spread(low, low + width) if width else low: 1}


def _sums(count: int, sides: int, budget: int) -> dict[int, int]:
    _spend(count * count * sides, budget)
    ways = [1]
    for _ in range(count):
        running = list(accumulate([0] * sides + ways + [0] * (sides - 1)))
        ways = [high - low for low, high in zip(running, running[sides:], strict=False)]
    return dict(enumerate(ways, count))


def _die(faces: nodes.Faces, sides: int, budget: int) -> dict[int, int]:
    """The ways that one die can come to each worth."""
    explosions = faces.explosions(sides)
    _spend(sides * (explosions + 1), budget)
    shown = range(faces.lowest, faces.lowest + sides)
    rerolled = sum(map(faces.is_rerolled, shown))
    first = {face: sides * (not faces.is_rerolled(face)) + rerolled if rerolled else 1 for face in shown}
    ways: dict[int, int] = defaultdict(int)
    so_far, reaching = 0, 1  # the worth of the dice that exploded, and the ways to that
    for step in range(explosions + 1):
        for face in shown if step == explosions else shown[:-1]:
            ways[so_far + faces.worth(face)] += (reaching if step else first[face]) * sides ** (explosions - step)
        so_far, reaching = so_far + faces.worth(shown[-1]), first[shown[-1]]
    return ways


def _weighted_sums(count: int, die: dict[int, int], budget: int) -> dict[int, int]:
    _spend(count * count * len(die) * (max(die) - min(die) + 1) // 8, budget)
    ways = {0: 1}
    for _ in range(count):
        following: dict[int, int] = defaultdict(int)
        for (total, number), (worth, share) in product(ways.items(), die.items()):
            following[total + worth] += number * share
        ways = following
    return ways


def _kept_sums(count: int, die: dict[int, int], keep: int, budget: int) -> dict[int, int]:
    """Deal out the faces from the kept end, counting the ways that each number of dice shows each."""
    _spend(count * count * len(die) ** 2 * abs(keep) // 4, budget)
    states = {(0, 0): 1}  # (dice dealt, total kept)
    for face in sorted(die, reverse=keep > 0):
        following: dict[tuple[int, int], int] = defaultdict(int)
        for (dealt, total), ways in states.items():
            for showing in range(count - dealt + 1):
                kept = min(showing, max(0, abs(keep) - dealt))
                following[dealt + showing, total + kept * face] += (
                    ways * comb(count - dealt, showing) * die[face] ** showing
                )
        states = following
    return {total: ways for (dealt, total), ways in states.items() if dealt == count}


def _merge(pairs: Iterable[tuple[_Result, Chance]]) -> _Results:
    merged: _Results = {}
    for value, chance in pairs:
        merged[value] = merged[value] + chance if value in merged else chance
    return merged


def _spend(steps: int, budget: int) -> None:
    if steps > budget:
        raise TooManyOutcomes
