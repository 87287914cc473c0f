"""The coupon collector: rolls until a full set, when each roll is like the last: by inclusion and exclusion.

The chance of a full set in n rolls is the sum over its subsets of ±(the chance that a roll has none of them) ** n.
Subsets that are as likely as each other are counted together, and enough digits are carried to outlast the signs.
"""

from collections import defaultdict
from collections.abc import Hashable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from math import exp, inf, lcm, log, log1p
from typing import Any

from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.circuit.nodes import BLANK, Leaf, Mix, Node, Number, Repeat, groups_under
from lootwright.odds.markov.transient import first_reaching

Draw = dict[Hashable, Fraction]  # the chance of each key, where at most one drops
MOST_FRACTIONS = 3_000
_IGNORED = log(1e-34)


class Coupons:
    """The circuit is in fractions, and holds only the keys of the set."""

    def __init__(self, root: Node, keys: list[Hashable], budget: Budget) -> None:
        self._root = Mix([(1, root, BLANK)])
        self._draws: dict[Node, Draw] = {}  # the nodes that give at most one drop; and that part of other mixes
        self._compound: dict[Node, list[Any]] = {}  # the others, children first, with the terms that are left
        for group in groups_under([self._root]):
            if len(group) > 1:
                raise Inexact("a table reaches itself")
            self._sort(group[0])
        self._used = self._draws_used()
        self._unit = lcm(*[chance.denominator for draw in self._used.values() for chance in draw.values()])
        self._cost = 4 + len(self._used) + sum(1 + len(terms) for terms in self._compound.values())  # of one subset
        self._signs = self._subsets(keys, budget)
        self.subsets = len(self._signs)
        budget.spend(self.subsets * self._cost)
        digits = sum(map(abs, self._signs.values())).bit_length() + 2 * self._unit.bit_length()
        self._context = Context(prec=digits // 3 + 60, Emin=MIN_EMIN, Emax=MAX_EMAX)
        with localcontext(self._context):
            self._terms = [(sign, self._none(sums, _decimal)) for sums, sign in self._signs.items() if sums]
            self._sizes = [(log(abs(sign)), _log(none)) for sign, none in self._terms]

    def mean(self, fractions: bool) -> Number:
        if fractions and len(self._signs) <= MOST_FRACTIONS:
            return sum(-sign / (1 - self._none(sums, Fraction)) for sums, sign in self._signs.items() if sums)
        with localcontext(self._context):
            return float(sum(-sign / (1 - none) for sign, none in self._terms))

    def chance_by(self, rolls: int) -> float:
        if sum([exp(min(0, size + rolls * fall)) for size, fall in self._sizes]) < 0.9:  # floats lose no digit then
            terms = zip(self._terms, self._sizes, strict=True)
            return 1 + sum([exp(size + rolls * fall) * (1 if sign > 0 else -1) for (sign, _), (size, fall) in terms])
        with localcontext(self._context):
            terms = zip(self._terms, self._sizes, strict=True)
            total = 1 + sum(
                sign * none**rolls for (sign, none), (size, fall) in terms if size + rolls * fall > _IGNORED
            )
        return float(total) if total > 1e-26 else 0.0

    def rolls_for(self, chance: float) -> int:
        slowest = max(fall for _, fall in self._sizes)
        return first_reaching(self.chance_by, chance, max(1, int(-4 / slowest)))

    def _draw(self, node: Node) -> Draw | None:
        if type(node) is Leaf:
            return {node.key: Fraction(1)}
        return None if node in self._compound else self._draws.get(node, {})

    def _sort(self, node: Node) -> None:
        if not isinstance(node, Mix):
            self._compound[node] = [(1, node.body, BLANK)]  # type: ignore[attr-defined]
            return
        own: Draw = defaultdict(Fraction)
        others = []
        for chance, first, second in node.terms:
            draw = self._draw(first) if second is BLANK else None
            if draw is None:
                others.append((chance, first, second))
            for key, share in (draw or {}).items():
                own[key] += chance * share
        self._draws[node] = own
        if others:
            self._compound[node] = others

    def _draws_used(self) -> dict[Node, Draw]:
        nodes = [
            self._root,
            *self._compound,
            *(node for terms in self._compound.values() for t in terms for node in t[1:]),
        ]
        return {node: draw for node in nodes if (draw := self._draws.get(node) or self._draw(node))}

    def _subsets(self, keys: list[Hashable], budget: Budget) -> dict[int, int]:
        """A subset's chance in each draw, as the digits of one number; with the sum of such subsets' signs."""
        numbers: dict[Hashable, int] = dict.fromkeys(keys, 0)
        for place, draw in enumerate(self._used.values()):
            for key, chance in draw.items():
                numbers[key] += int(chance * self._unit) << place * self._unit.bit_length()
        signs = {0: 1}
        length = 1 + len(self._used) * self._unit.bit_length() // 500  # long numbers cost more
        for number in sorted(numbers.values()):
            budget.spend(len(signs) * length // 4)
            budget.foresee(len(signs) * (length + self._cost))
            for sums, sign in list(signs.items()):
                signs[sums + number] = signs.get(sums + number, 0) - sign
        return {sums: sign for sums, sign in signs.items() if sign}

    def _none(self, sums: int, number: Any) -> Any:
        """The chance that a roll has nothing from a subset."""
        bits = self._unit.bit_length()
        nones = {
            node: 1 - number(sums >> place * bits & (1 << bits) - 1) / self._unit
            for place, node in enumerate(self._used)
        }
        for node, terms in self._compound.items():
            if isinstance(node, Repeat):
                body = nones.get(node.body, 1)
                nones[node] = sum(number(share) * (body**count if count else 1) for count, share in node.counts.items())
            else:
                lost = sum(number(chance) * (1 - nones.get(a, 1) * nones.get(b, 1)) for chance, a, b in terms)
                nones[node] = nones.get(node, 1) - lost
        return nones[self._root]


def _decimal(value: Fraction | int) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def _log(chance: Decimal) -> float:
    return log1p(float(chance - 1)) if chance > 1e-3 else log(max(float(chance), 1e-300)) if chance > 0 else -inf
