"""The joint distribution of several totals, and from it the chance of an event."""

import operator
from collections.abc import Sequence
from fractions import Fraction
from math import ceil, inf, lcm
from typing import Any

from lootwright.odds.budget import Budget
from lootwright.odds.building.builder import TOO_DEEP
from lootwright.odds.building.counters import changes_in
from lootwright.odds.building.totals import Totals
from lootwright.odds.circuit.distributions import Distributions, Shares
from lootwright.odds.circuit.nodes import Leaf, Node, Number
from lootwright.odds.events import Total, Wanted


class _Packing:
    """Several sums as the digits of one whole number, so that one addition adds them all.

    One that never falls is held at its ceiling, past which the question cannot tell it apart.
    """

    def __init__(self, leaves: list[Leaf], ceilings: Sequence[float]) -> None:
        columns = [{leaf.key[place] for leaf in leaves} for place in range(len(ceilings))]  # type: ignore[index]
        self._scales = [lcm(*[unit.denominator for unit in units]) for units in columns]
        most = max([max(leaf.amounts) for leaf in leaves], default=1)
        self._caps, self._shifts, self._held, shift = [inf] * len(ceilings), [0] * len(ceilings), [], 0
        for place, (units, scale) in enumerate(zip(columns, self._scales, strict=True)):
            if min(units, default=0) >= 0 and ceilings[place] * scale < inf:
                self._caps[place] = cap = ceil(ceilings[place] * scale)
                self._shifts[place], shift = shift, shift + cap.bit_length() + 1
                self._held.append((self._shifts[place], (2 << cap.bit_length()) - 1, cap))
        self._widths = [0 if cap == inf else int(cap).bit_length() + 1 for cap in self._caps]
        for place in [place for place, cap in enumerate(self._caps) if cap == inf]:  # above, since they may be negative
            largest = int(max(map(abs, columns[place]), default=0) * self._scales[place]) * most
            self._shifts[place], self._widths[place] = shift, largest.bit_length() + 128
            shift += self._widths[place]
        self._order = sorted(range(len(ceilings)), key=self._shifts.__getitem__)
        self.most = self._held[0][2] if self._held and len(ceilings) == 1 else None
        self.add = self._add if self._held and self.most is None else operator.add

    def pack(self, values: Sequence[Any]) -> int:
        digits = zip(values, self._scales, self._caps, self._shifts, strict=True)
        return sum([int(min(value * scale, cap)) << shift for value, scale, cap, shift in digits])

    def unpack(self, packed: int) -> list[Any]:
        values: list[Any] = [0] * len(self._order)
        for place in self._order:
            width, scale = self._widths[place], self._scales[place]
            half = (1 << width - 1) * (self._caps[place] == inf)
            digit = (packed + half & (1 << width) - 1) - half
            packed = packed - digit >> width
            values[place] = Fraction(digit, scale) if digit % scale else digit // scale
        return values

    def _add(self, first: int, second: int) -> int:
        total = first + second
        for shift, mask, cap in self._held:
            if (excess := (total >> shift & mask) - cap) > 0:
                total -= excess << shift
        return total


class Joint:
    """Reads the circuits that were built with its `observable`. With a card, the last total is how many passed."""

    def __init__(
        self, totals: Sequence[Total], ceilings: Sequence[float], budget: Budget, wanted: Wanted | None = None
    ):
        self._wanted, self._budget = wanted, budget
        card = None if wanted is None else wanted.card
        self._inner = 0 if wanted is None or card is None else len(wanted.test.totals)
        outer = [*totals[self._inner :], *[Total("tag", None)] * (card is not None)]
        self._ceilings = [*ceilings, *[1] * (card is not None)]
        self.observable = Totals(totals[: self._inner], outer, card, self._judge)
        self._kinds: set[Any] = set()
        self._read = 0
        self._renew()

    def of(self, root: Node) -> list[tuple[list[Any], Number]]:
        """Each set of values that the totals can have, with its chance."""
        new = {(leaf.key, max(leaf.amounts)) for leaf in self.observable.leaves[self._read :]} - self._kinds
        self._read = len(self.observable.leaves)
        if new:
            self._kinds |= new
            self._renew()
        return [(self._packing.unpack(total), chance) for total, chance in self._sums.of(root).items()]

    def _renew(self) -> None:
        self._budget.spend(len(self.observable.leaves) // 8)
        self._packing = _Packing(self.observable.leaves, self._ceilings)
        self._sums = Distributions(self._leaf, self._budget, self._packing.add, self._packing.most)

    def _leaf(self, leaf: Any) -> Shares:
        shares: Shares = {}
        for amount, chance in leaf.amounts.items():
            total = 0 if leaf.key is TOO_DEEP else self._packing.pack([unit * amount for unit in leaf.key])
            shares[total] = shares.get(total, 0) + chance
        return shares

    def _judge(self, lasting: list[bool], packed: int) -> int:
        assert self._wanted is not None
        values = self._packing.unpack(packed)
        values[-1] |= self._wanted.test.holds(values[: self._inner])
        return self._packing.pack([*map(operator.mul, values, lasting), *values[self._inner :]])


class Outcomes(Joint):
    """Of an event."""

    def __init__(self, wanted: Wanted, budget: Budget) -> None:
        tests = wanted.tests
        ceilings = [changes_in(test.condition, name).ceiling for test in tests for name in test.totals]
        super().__init__([total for test in tests for total in test.totals.values()], ceilings, budget, wanted)
        self._event = wanted
        if self.observable.variables:
            self.observable.conditions = tuple([test.condition for test in tests])

    def shares(self, root: Node) -> Shares:
        """Under 1, the chance that it happens; and under 0, that it does not. With both, what is given holds."""
        wanted, count = self._event, len(self._event.test.totals)
        shares: Shares = {}
        for values, chance in self.of(root):
            if wanted.given is None or wanted.given.holds(values[count : count + len(wanted.given.totals)]):
                outcome = int(wanted.test.holds(values[:count]) if wanted.card is None else values[-1])
                shares[outcome] = shares.get(outcome, 0) + chance
        return shares
