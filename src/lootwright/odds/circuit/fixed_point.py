"""Fixed points: in a table that reaches itself, a loop's value is what its body gives when it has that value."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.circuit.nodes import Leaf, Link, Mix, Node, Number, Repeat, groups_under, is_loop

Array = Any
Sweep = Callable[[Array], Array]  # from the loops' values, a row for each, to their bodies' values
ENDLESS = "a roll is not sure to end"
_MOST_UNKNOWNS = 40  # beyond this, substituting again and again is quicker than eliminating


def settle(roots: Iterable[Node], fractions: bool, budget: Budget) -> None:
    """Give a mass to each node that waits on a loop."""
    for group in groups_under(roots):
        waiting = [node for node in group if node.mass is None]
        loops = [node for node in waiting if isinstance(node, Link) and is_loop(node)]
        if loops:
            others = [node for node in waiting if not is_loop(node)]
            masses = least_solution(_mass_sweep(loops, others), (len(loops), 1), waiting, fractions, budget)
            for loop, mass in zip(loops, masses[:, 0].tolist(), strict=True):
                loop.mass = mass
        for node in waiting:
            if isinstance(node, Mix):
                node.weigh()
            elif isinstance(node, Link) and not is_loop(node):
                node.mass = node.body.mass


def least_solution(sweep: Sweep, shape: tuple[int, ...], group: list[Node], fractions: bool, budget: Budget) -> Array:
    """The least solution. If rolls branch, it is as a rule irrational, and so in floats."""
    if is_linear(group):
        return solve_linear(sweep, shape, group, fractions, budget)
    return substitute(sweep, shape, group, budget)


def is_linear(group: list[Node]) -> bool:
    """Whether a pass through the group leads back into it at most once."""
    inside = set(group)
    return not any(
        max(node.counts) > 1
        if isinstance(node, Repeat)
        else isinstance(node, Mix) and any(first in inside and second in inside for _, first, second in node.terms)
        for node in group
    )


def solve_linear(sweep: Sweep, shape: tuple[int, ...], group: list[Node], fractions: bool, budget: Budget) -> Array:
    """For a sweep that is affine. Each column is a system of its own, and all are eliminated together."""
    size = shape[0]
    if size > _MOST_UNKNOWNS and not fractions:
        return substitute(sweep, shape, group, budget)
    budget.spend(size * (len(group) + size * size // 4))
    zero = np.full(shape, Fraction(0) if fractions else 0.0)
    values = sweep(zero)
    scale = abs(values).max(axis=0)  # probes of the values' own size lose no digits
    scale = np.where(scale == 0, zero[0] + 1, scale)
    columns = []
    for index in range(size):
        probe = zero.copy()
        probe[index] = scale
        columns.append((probe - (sweep(probe) - values)) / scale)
    matrix = np.stack(columns, axis=1)
    for index in range(size):
        pivot = matrix[index, index].copy()
        if (pivot <= (0 if fractions else 1e-6)).any():
            raise Inexact(ENDLESS)
        matrix[index] /= pivot
        values[index] /= pivot
        factors = matrix[:, index].copy()
        factors[index] = 0
        matrix -= factors[:, None] * matrix[index]
        values -= factors * values[index]
    return values


def substitute(sweep: Sweep, shape: tuple[int, ...], group: list[Node], budget: Budget) -> Array:
    """Rises from 0, a level of nesting at a time, until no number moves in its last digits."""
    values = np.zeros(shape)
    while True:
        budget.spend(len(group) * (4 + values[0].size // 500))
        following = sweep(values).astype(float)
        if abs(following).max(initial=0) > 1e300:
            raise Inexact(ENDLESS)
        if (abs(following - values) <= 1e-15 * abs(following)).all():
            return following
        values = following


def _mass_sweep(loops: list[Link], others: list[Node]) -> Sweep:
    def sweep(guesses: Array) -> Array:
        masses: dict[Node, Number] = dict(zip(loops, guesses[:, 0].tolist(), strict=True))

        def mass(node: Node) -> Number:
            return node.mass if type(node) is Leaf or node.mass is not None else masses[node]

        for node in others:
            if isinstance(node, Mix):
                masses[node] = sum(chance * mass(first) * mass(second) for chance, first, second in node.terms)
            elif isinstance(node, Link):
                masses[node] = mass(node.body)
        return np.array([[mass(loop.body)] for loop in loops], guesses.dtype)

    return sweep
