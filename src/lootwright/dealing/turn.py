"""One roll of one table whose entries may stop being live as it goes.

A pick draws by weight and only then asks whether the entry is live. One that is not is set aside, and the
pick draws again among the others. That is exact, it ends, and it looks only at entries that come up.
"""

from typing import Any

import cython

from lootwright.dealing.liveness import Liveness
from lootwright.dealing.memory import Memory
from lootwright.dealing.plan import Rule
from lootwright.dealing.weighing import UNUSED_STREAM, Weighing
from lootwright.sampling.sampler import Sampler
from lootwright.sampling.stream import Stream
from lootwright.sampling.sum_tree import SumTree


class _Notes:
    """What only some turns need."""

    def __init__(self) -> None:
        self.used: set[Rule] = set()  # the unique entries that were hit
        self.wasted: dict[int, tuple[Rule, float]] = {}  # by cost, one of them and the weight that all keep
        self.thinned: SumTree | None = None  # the steady weights, without the entries set aside


@cython.no_gc
@cython.freelist(16)
@cython.cclass
class Turn:
    def _start(
        self, memory: Memory, record: Any, weighing: Weighing, inputs: dict[str, Any], scope: dict[str, Any], guard: Any
    ) -> int:
        self.memory = memory
        self.record = record
        self.weighing = weighing
        self.inputs = inputs
        self.scope = scope
        self.guard = guard
        self._misses: Any = record.misses if weighing.plan.counters else None  # as they were at the start
        self._counted: Any = None  # a counter whose entry was hit, and those before it
        self._notes: _Notes | None = None
        return 0

    def left(self, rule: Rule) -> int:
        return 1 if rule.stock < 0 else self.record.left(rule)

    def misses(self, rule: Rule) -> int:
        return 0 if rule.counter < 0 else self._misses[rule.counter]

    def rate(self, rule: Rule) -> float:
        """Its weight or chance now, or -1 if it is switched off or out of stock."""
        left = self.left(rule)
        return self.weighing.rate(rule, self.misses(rule), left) if left else -1.0

    def scope_of(self, rule: Rule) -> dict[str, Any]:
        return rule.with_state(self.scope, self.misses(rule), self.left(rule)) if rule.gives_by_state else self.scope

    def can_give(self, rule: Rule, taken: Any) -> bool:
        """Whether nothing rules out what it gives."""
        if self.guard is None and rule.child is None:
            return True
        is_plain = self.guard is None and not rule.needs_guard and not self.memory.is_overridden
        if is_plain and rule.child.is_surely_live:  # type: ignore[union-attr]
            return True
        follows_inputs = is_plain and rule.follows_inputs
        if follows_inputs and rule.live_with is self.inputs:
            return True
        live = Liveness(self.memory).entry(rule, self.inputs, self.scope_of(rule), self.guard, taken, ())
        if live and follows_inputs:
            rule.live_with = self.inputs
        return live

    def is_used(self, rule: Rule) -> bool:
        return rule.unique and self._notes is not None and rule in self._notes.used

    def note_hit(self, rule: Rule, is_picked: bool) -> int:
        if rule.unique and is_picked:
            self._noted().used.add(rule)
            if rule.plan.skips_repeats:
                _, kept = self._noted().wasted.get(rule.cost, (rule, 0.0))
                self._noted().wasted[rule.cost] = rule, kept + _shrunk(self.rate(rule))
        if rule.counter >= 0:
            self._counted = (rule.counter, self._counted)
        if rule.stock >= 0:
            self.memory.add_hits(self.record, rule, 1)
        return 0

    def count_misses(self) -> int:
        return self.memory.count_misses(self.record, self._counted)

    def pick(self, budget: int, taken: Any, stream: Stream) -> Rule | None:
        """A live entry, or a used one on which the pick is wasted. None if there is neither."""
        pool = self.record.pool(self.weighing) if self.weighing.drains else None
        refused: dict[Rule, int] | None = None  # set aside for this pick only
        rule: Any = None
        thinned = None if self._notes is None else self._notes.thinned
        retries = 0
        while True:
            steady = self.weighing.alias if thinned is None else thinned
            steady_total, pooled, loose = _share(steady), _share(pool), 0.0
            if self.weighing.rising or self._notes is not None:
                loose = self._loose_total(budget, refused)
            target = 0.0
            if loose > 0 or (pooled > 0 and steady_total > 0):
                target = stream.random() * (loose + pooled + steady_total)
            index = -1
            if target < loose:
                rule = self._loose_at(target, budget, refused)
                if self.is_used(rule):
                    break
            elif pool is not None and target < loose + pooled:
                rule = self.weighing.plan.stocked[pool._locate(stream._next())]
            elif steady is not None and steady_total > 0:
                index = steady._locate(stream._next())
                rule = self.weighing.steady[index]
            else:
                rule = None
                break
            if rule.cost <= budget and not self.is_used(rule) and self.can_give(rule, taken):
                break

            if index >= 0 and thinned is None:
                retries += 1
                if retries < 8:  # drawing again is cheaper than copying the weights
                    continue
                thinned = self._noted().thinned = SumTree(list(self.weighing.alias or ()), UNUSED_STREAM)
            if index >= 0 and thinned is not None:
                thinned._set(index, 0.0)
                is_plain_item = rule.child is None and (self.guard is None or self.guard.ahead is None)
                if is_plain_item or rule.cost > budget or self.is_used(rule):
                    continue  # it cannot come back in this roll
            elif pool is not None and rule.stock >= 0:
                pool._set(rule.shelf, 0.0)
            refused = refused or {}
            refused[rule] = index
        if refused is not None:
            self._restore(refused)
        return rule  # type: ignore[no-any-return]

    def _noted(self) -> _Notes:
        if self._notes is None:
            self._notes = _Notes()
        return self._notes

    def _restore(self, refused: Any) -> int:
        for rule, index in refused.items():
            if index >= 0:
                self._noted().thinned._set(index, self.rate(rule))  # type: ignore[union-attr]
            elif rule.stock >= 0:
                self.record.reshelve(rule, self.left(rule))
        return 0

    # Loose weights are those that no sampler holds: rising ones, and those that are kept only to be wasted.

    def _loose_weight(self, rule: Rule, budget: int, refused: Any) -> float:
        if rule.cost > budget or self.is_used(rule) or (refused is not None and rule in refused):
            return 0.0
        return _shrunk(max(0.0, self.rate(rule)))

    def _loose_total(self, budget: int, refused: Any) -> float:
        total = 0.0
        for rule in self.weighing.rising:
            total += self._loose_weight(rule, budget, refused)
        if self._notes is not None:
            for rule, weight in self._notes.wasted.values():
                total += weight * (rule.cost <= budget)
        return total

    def _loose_at(self, target: float, budget: int, refused: Any) -> Rule:
        """The sums repeat those of the total, so a target below it is always reached."""
        total = 0.0
        for rule in self.weighing.rising:
            total += self._loose_weight(rule, budget, refused)
            if target < total:
                return rule
        for rule, weight in self._noted().wasted.values():
            total += weight * (rule.cost <= budget)
            if target < total:
                break
        return rule


def _shrunk(weight: float) -> float:
    """Scaled so that no sum of weights overflows, while one above 0 stays so."""
    return max(weight * 7.888609052210118e-31, 1e-300) if weight > 0 else 0.0  # 2 ** -100


def _share(sampler: Sampler | None) -> float:
    if sampler is None or sampler._total == 0:
        return 0.0
    return max(_shrunk(sampler._total) / sampler._scale, 1e-300)
