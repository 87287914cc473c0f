"""A full set whose items fall into parts that have no bearing on each other, as separate chances do."""

from collections.abc import Hashable
from fractions import Fraction
from math import erfc, prod, sqrt

from lootwright.odds.budget import Budget
from lootwright.odds.circuit.nodes import BLANK, Leaf, Mix, Node, Number, groups_under, mix
from lootwright.odds.markov.coupon_collector import MOST_FRACTIONS, Coupons
from lootwright.odds.markov.transient import first_reaching

_STRIDES = 64  # the rolls at which a stride takes over, in strides; the chance then changes little within one
_BLUR = 1.5  # of the change from one stride to the next, in strides


class Parts:
    """The chance of a full set is the product of those of its parts."""

    def __init__(self, parts: list[Coupons]) -> None:
        self._parts = sorted(parts, key=lambda part: part.subsets)

    def mean(self, _fractions: bool) -> Number:
        """The sum over all numbers of rolls of the chance of not being done.

        That is smooth, so later ones are sampled in ever longer strides. Each stride fades into the next, which keeps
        the sum right to the last digits.
        """
        total, stride, missing = 0.0, 1, 1.0
        while missing > 1e-17:
            low = 0 if stride == 1 else _STRIDES - 14
            for rolls in range(low * stride, (2 * _STRIDES + 28) * stride, stride):
                missing = 1 - self.chance_by(rolls) if rolls else 1
                total += missing * stride * (_share(rolls, stride) - _share(rolls, 2 * stride))
            missing, stride = 1 - self.chance_by((2 * _STRIDES - 28) * stride), 2 * stride
        return total

    def chance_by(self, rolls: int) -> float:
        chance = 1.0
        for part in self._parts:
            chance *= part.chance_by(rolls) if chance > 1e-26 else 0
        return chance

    def rolls_for(self, chance: float) -> int:
        return first_reaching(self.chance_by, chance)


def full_set(root: Node, keys: list[Hashable], budget: Budget) -> Coupons | Parts:
    """The circuit is in fractions, and holds only the keys of the set."""
    parts: list[tuple[set[Hashable], Node]] = []
    for factor in _factors(root):
        held = _keys_under(factor)
        for shared, node in [part for part in parts if not held.isdisjoint(part[0])]:
            parts.remove((shared, node))
            held, factor = held | shared, mix([(Fraction(1), node, factor)])
        parts += [(held, factor)] if held else []
    budget.spend(len(parts) ** 2 // 16)
    found = [Coupons(node, [key for key in keys if key in held], budget) for held, node in parts]
    if len(found) == 1:
        return found[0]
    return Coupons(root, keys, budget) if prod(part.subsets for part in found) <= MOST_FRACTIONS else Parts(found)


def _factors(root: Node) -> list[Node]:
    """Nodes that all happen, independently."""
    waiting, found = [root], []
    for node in waiting:
        if isinstance(node, Mix) and len(node.terms) == 1 and not node.rest:
            waiting += [each for each in node.terms[0][1:] if each is not BLANK]
        else:
            found.append(node)
    return found


def _keys_under(root: Node) -> set[Hashable]:
    nodes = [node for group in groups_under([root]) for node in group]
    below = [root, *[getattr(node, "body", None) for node in nodes]]
    below += [each for node in nodes if isinstance(node, Mix) for term in node.terms for each in term[1:]]
    return {node.key for node in below if isinstance(node, Leaf)}


def _share(rolls: int, stride: int) -> float:
    """Of this stride and all the longer ones."""
    return 1.0 if stride == 1 else erfc((_STRIDES - rolls / stride) / _BLUR / sqrt(2)) / 2
