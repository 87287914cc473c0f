"""One roll of one table whose entries may stop being live as it goes.

A pick draws by weight and only then asks whether the entry is live. One that is not is set aside, and the
pick draws again among the others. That is exact, it ends, and it looks only at entries that come up.
"""

from typing import Any

from lootwright.dealing.engine.liveness import ONLY_SEARCH, Liveness
from lootwright.dealing.program.guards import Guard, Taken
from lootwright.dealing.program.table import CompiledEntry, Scope
from lootwright.dealing.program.weights import UNUSED_STREAM, Weights
from lootwright.dealing.state.dealer_state import DealerState, TableState
from lootwright.portable import IN_PYTHON
from lootwright.sampling.chooser import Chooser
from lootwright.sampling.sampler import Sampler
from lootwright.sampling.stream import Stream
from lootwright.sampling.sum_tree import SumTree

try:
    import cython
except ImportError:
    from lootwright import uncompiled as cython  # type: ignore[no-redef]

Refused = dict[CompiledEntry, int]  # each with its index among the steady entries, or -1


class _Notes:
    """What only some pickers need."""

    def __init__(self) -> None:
        self.used: set[CompiledEntry] = set()  # the unique entries that were hit
        self.wasted: dict[int, tuple[CompiledEntry, float]] = {}  # by cost, one of them and the weight that all keep
        self.cooled: dict[int, int] = {}  # the cooldown of each entry that was hit, by its index
        self.thinned: SumTree | None = None  # the steady weights, without the entries set aside


@cython.no_gc
@cython.freelist(16)
@cython.cclass
class Picker:
    def _start(
        self,
        state: DealerState,
        table_state: TableState,
        weights: Weights,
        inputs: Scope,
        scope: Scope,
        guard: Guard | None,
    ) -> int:
        """`table_state` may be None if the table has no stock and no counters."""
        self.state = state
        self.table_state = table_state
        self.weights = weights
        self.inputs = inputs
        self.scope = scope
        self.guard = guard
        self._misses: list[int] = (
            table_state.misses if weights.table.counters else weights.table.no_misses
        )  # as they were at the start
        self._counted: Any = None  # a counter whose entry was hit, and those before it
        self._notes: _Notes | None = None
        return 0

    def left(self, entry: CompiledEntry) -> int:
        return 1 if entry.stock < 0 else self.table_state.left(entry)

    def misses(self, entry: CompiledEntry) -> int:
        return 0 if entry.counter < 0 else self._misses[entry.counter]

    def rate(self, entry: CompiledEntry) -> float:
        """Its weight or chance now, or -1 if it is switched off or out of stock."""
        left = self.left(entry)
        return self.weights.rate(entry, self.misses(entry), left) if left else -1.0

    def scope_of(self, entry: CompiledEntry) -> Scope:
        return (
            entry.with_state(self.scope, self.misses(entry), self.left(entry)) if entry.gives_by_state else self.scope
        )

    def can_give(self, entry: CompiledEntry, taken: Taken) -> bool:
        """Whether nothing rules out what it gives."""
        if entry.cooldown and entry.key in self.table_state.waits:
            return False
        if self.guard is None and entry.child is None:
            return True
        is_plain = self.guard is None and not entry.needs_guard and not self.state.is_overridden
        if is_plain and entry.child.is_surely_live:  # type: ignore[union-attr]
            return True
        follows_inputs = is_plain and entry.follows_inputs
        if follows_inputs and entry.live_with is self.inputs:
            return True
        search: Liveness = Liveness.__new__(Liveness) if IN_PYTHON else ONLY_SEARCH
        live = search._start(self.state).entry(entry, self.inputs, self.scope_of(entry), self.guard, taken, ())
        if live and follows_inputs:
            entry.live_with = self.inputs
        return live

    def is_used(self, entry: CompiledEntry) -> bool:
        return entry.unique and self._notes is not None and entry in self._notes.used

    def note_hit(self, entry: CompiledEntry, is_picked: bool) -> int:
        if entry.unique and is_picked:
            self._noted().used.add(entry)
            if entry.owner.skips_repeats:
                _, kept = self._noted().wasted.get(entry.cost, (entry, 0.0))
                self._noted().wasted[entry.cost] = entry, kept + _shrunk(self.rate(entry))
        if entry.counter >= 0:
            self._counted = (entry.counter, self._counted)
        if entry.cooldown:
            self._noted().cooled[entry.key] = entry.cooldown
        if entry.stock >= 0:
            self.state.add_hits(self.table_state, entry, 1)
        return 0

    def count_misses(self) -> int:
        return self.state.count_misses(self.table_state, self._counted)

    def count_waits(self) -> int:
        waits = {} if self._notes is None else self._notes.cooled
        for index, wait in self.table_state.waits.items():
            if wait > 1:
                waits.setdefault(index, wait - 1)
        return self.state.change(self.table_state, "waits", waits)

    def pick(self, budget: int, taken: Taken, stream: Stream) -> CompiledEntry | None:
        """A live entry, or a used one on which the pick is wasted. None if there is neither."""
        if stream._chooser is not None:
            return self._chosen(budget, taken, stream._chooser)
        pool = self.table_state.pool(self.weights) if self.weights.drains else None
        refused: Refused | None = None  # set aside for this pick only
        entry: CompiledEntry | None = None
        thinned = None if self._notes is None else self._notes.thinned
        retries = 0
        while True:
            steady = self.weights.alias if thinned is None else thinned
            steady_total, pooled, loose = _share(steady), _share(pool), 0.0
            if self.weights.rising or self._notes is not None:
                loose = self._loose_total(budget, refused)
            target = 0.0
            if loose > 0 or (pooled > 0 and steady_total > 0):
                target = stream.random() * (loose + pooled + steady_total)
            index = -1
            if target < loose:
                entry = self._loose_at(target, budget, refused)
                if self.is_used(entry):
                    break
            elif pool is not None and target < loose + pooled:
                entry = self.weights.table.stocked[pool._locate(stream._next())]
            elif steady is not None and steady_total > 0:
                index = steady._locate(stream._next())
                entry = self.weights.steady[index]
            else:
                entry = None
                break
            if entry.cost <= budget and not self.is_used(entry) and self.can_give(entry, taken):
                break

            if index >= 0 and thinned is None:
                retries += 1
                if retries < 8:  # drawing again is cheaper than copying the weights
                    continue
                thinned = self._noted().thinned = SumTree(self.weights.steady_rates(), UNUSED_STREAM)
            if index >= 0 and thinned is not None:
                thinned._set(index, 0.0)
                is_plain_item = entry.child is None and (self.guard is None or self.guard.ahead is None)
                if is_plain_item or entry.cost > budget or self.is_used(entry):
                    continue  # it cannot come back in this roll
            elif pool is not None and entry.stock >= 0:
                pool._set(entry.shelf, 0.0)
            refused = refused or {}
            refused[entry] = index
        if refused is not None:
            self._restore(refused)
        return entry

    def _chosen(self, budget: int, taken: Taken, chooser: Chooser) -> CompiledEntry | None:
        """As `pick`, from a list of all that it could give."""
        chosen: CompiledEntry | None = (
            chooser.again() if chooser.is_repeating() else self._listed(budget, taken, chooser)
        )
        return chosen

    def _listed(self, budget: int, taken: Taken, chooser: Chooser) -> Any:
        weights = self.weights
        pooled = [entry for entry in weights.table.stocked if weights._pooled[entry.shelf]]
        entries = [*weights.steady, *weights.rising, *weights.weighted, *pooled]
        rates = [self._loose_weight(entry, budget, None) for entry in entries]
        for at, entry in enumerate(entries):
            if rates[at] > 0 and not self.can_give(entry, taken):
                rates[at] = 0.0
        chooser.budget.spend(len(entries) // 2)
        for entry, weight in ({} if self._notes is None else self._notes.wasted).values():
            entries.append(entry)
            rates.append(weight * (entry.cost <= budget))
        return chooser.choose(entries, rates)

    def _noted(self) -> _Notes:
        if self._notes is None:
            self._notes = _Notes()
        return self._notes

    def _restore(self, refused: Refused) -> int:
        for entry, index in refused.items():
            if index >= 0:
                self._noted().thinned._set(index, self.rate(entry))  # type: ignore[union-attr]
            elif entry.stock >= 0:
                self.table_state.reshelve(entry, self.left(entry))
        return 0

    # Loose weights are those that no sampler holds: rising ones, and those that are kept only to be wasted.

    def _loose_weight(self, entry: CompiledEntry, budget: int, refused: Refused | None) -> float:
        if entry.cost > budget or self.is_used(entry) or (refused is not None and entry in refused):
            return 0.0
        return _shrunk(max(0.0, self.rate(entry)))

    def _loose_total(self, budget: int, refused: Refused | None) -> float:
        total = 0.0
        for entry in self.weights.rising:
            total += self._loose_weight(entry, budget, refused)
        if self._notes is not None:
            for entry, weight in self._notes.wasted.values():
                total += weight * (entry.cost <= budget)
        return total

    def _loose_at(self, target: float, budget: int, refused: Refused | None) -> CompiledEntry:
        """The sums repeat those of the total, so a target below it is always reached."""
        total = 0.0
        for entry in self.weights.rising:
            total += self._loose_weight(entry, budget, refused)
            if target < total:
                return entry
        for entry, weight in self._noted().wasted.values():
            total += weight * (entry.cost <= budget)
            if target < total:
                break
        return entry


def _shrunk(weight: float) -> float:
    """Scaled so that no sum of weights overflows, while one above 0 stays so."""
    return max(weight * 7.888609052210118e-31, 1e-300) if weight > 0 else 0.0  # 2 ** -100


def _share(sampler: Sampler | None) -> float:
    if sampler is None or sampler._total == 0:
        return 0.0
    return max(_shrunk(sampler._total) / sampler._scale, 1e-300)
