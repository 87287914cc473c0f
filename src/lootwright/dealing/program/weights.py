"""A table's weights, chances and conditions, evaluated for one set of inputs."""

from typing import Any

from lootwright.dealing.program.override import NO_OVERRIDE, Override
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.portable import IN_PYTHON
from lootwright.sampling.alias_table import AliasTable
from lootwright.sampling.chooser import Chooser
from lootwright.sampling.stream import Stream

UNUSED_STREAM = Stream(0)  # for samplers that are only ever handed a dealer's bits
_ENTRIES_REMEMBERED = 400_000
_STATES_REMEMBERED = 10_000
_NO_LETS: dict[str, Any] = {}


def value_key(value: Any) -> Any:
    return id(value) if IN_PYTHON and type(value) is not int and type(value).__hash__ is None else value


def exact_rate(entry: CompiledEntry, scope: Scope, override: Override, blind: bool) -> Any:
    """Its weight or chance (1 if it is certain), or None if its condition or a weight of 0 switches it off.

    If `blind`, the table's `let` has not been rolled, and what depends on it counts as holding.
    """
    unknown = entry.owner.source.let if blind else _NO_LETS
    if override.enabled is False:
        return None
    when = entry.when if override.enabled is None else None
    if (
        when is not None
        and when.formula.names.isdisjoint(unknown)
        and when.is_settled(scope)
        and not when.value(scope, None)
    ):
        return None
    if override.is_always(entry.source):
        return 1
    if override.rate is not None:
        rate = override.rate
    elif entry.rate is None:
        rate = (entry.source.chance or entry.source.weight).constant
    else:
        is_known = entry.rate.formula.names.isdisjoint(unknown) and entry.rate.is_settled(scope)
        rate = entry.rate.value(scope, None) if is_known else 1
    return None if rate == 0 and entry.source.chance is None else rate


class Weights:
    """The entries that may be live, sorted by how they are hit.

    `steady` ones are drawn from a shared alias table. The weights of `rising` ones follow a counter, and
    are read at each pick. Other stocked ones are drawn from each dealer's own pool.
    """

    def __init__(
        self,
        table: CompiledTable,
        scope: Scope,
        blind: bool,
        base: "Weights | None" = None,
        overrides: dict[int, Override] | None = None,
    ) -> None:
        self.table = table
        self.scope = scope
        self.is_blind = blind
        self.base = base  # the same without the overrides
        self.overrides = overrides
        self.candidates: list[CompiledEntry] = []
        self.always: list[CompiledEntry] = []
        self.chances: list[CompiledEntry] = []
        self.weighted: list[CompiledEntry] = []  # only in a stable table, where they race
        self.steady: list[CompiledEntry] = []
        self.rising: list[CompiledEntry] = []
        self.alias: AliasTable | None = None
        self.drains = False
        self.cheapest = 2_000_000_000
        self._rates: list[float | None] = []
        self._pooled: list[bool] = [False] * len(table.stocked)
        self._memos: list[dict[Any, float]] = [{} for _ in range(table.kinds)]
        self._series: list[list[Any]] = [[] for _ in range(table.kinds)]
        self._weigh()

    @staticmethod
    def of(table: CompiledTable, scope: Scope, blind: bool) -> "Weights":
        """Remembered by the values that the formulas read, so that they are not evaluated roll after roll."""
        weights: Weights | None = table.recent
        if weights is not None and (weights.scope is scope or not table.rate_names):
            return weights
        return Weights._by_values(table, scope, blind)

    @staticmethod
    def _by_values(table: CompiledTable, scope: Scope, blind: bool) -> "Weights":
        if table.has_functions:
            return Weights(table, scope, blind)
        key = (
            _key_of(table, scope, blind)
            if table.let or len(table.rate_names) != 1
            else value_key(scope[table.rate_names[0]])
        )
        weights = table.known_weights.get(key)
        if weights is None:
            if len(table.known_weights) > min(2048, _ENTRIES_REMEMBERED // len(table.entries)):
                table.known_weights.clear()
            weights = table.known_weights[key] = Weights(table, scope, blind)
        if not table.let or not table.rate_names:
            weights.scope = scope  # equal in all that it reads
            table.recent = weights
        return weights

    def rate(self, entry: CompiledEntry, misses: int, left: int) -> float:
        """Its weight or chance in this state, or -1 if it is switched off."""
        rate = self._rates[entry.index]
        if rate is None:
            count = left if entry.reads_left else misses
            if count >= 256 or (entry.reads_left and entry.reads_misses) or self.overrides is not None:
                return self._rate_in_state(entry, misses, left)
            series = self._series[entry.kind]  # the commonest states, by a quicker look-up
            while len(series) <= count:
                series.append(None)
            rate = series[count]
            if rate is None:
                rate = series[count] = self._rate_in_state(entry, misses, left)
        return rate

    def _rate_in_state(self, entry: CompiledEntry, misses: int, left: int) -> float:
        key: Any = left if entry.reads_left else misses
        if entry.reads_left and entry.reads_misses:
            key = (misses, left)
        override = NO_OVERRIDE
        if self.overrides is not None and entry.index in self.overrides:
            override, key = self.overrides[entry.index], (entry, key)
        memo = self._memos[entry.kind]
        rate = memo.get(key)
        if rate is None:
            if len(memo) > _STATES_REMEMBERED:
                memo.clear()
            scope = entry.with_state(self.scope, misses, left)
            rate = memo[key] = _as_float(exact_rate(entry, scope, override, self.is_blind))
        return rate

    def pool_weight(self, entry: CompiledEntry, left: int) -> float:
        return max(0.0, self.rate(entry, 0, left)) if left > 0 and self._pooled[entry.shelf] else 0.0

    def steady_rates(self) -> list[Any]:
        return [self._rates[entry.index] for entry in self.steady]

    def draw(self, stream: Stream) -> CompiledEntry:
        if stream._chooser is not None:
            return self._chosen(stream._chooser)
        return self.steady[self.alias._locate(stream._next())]  # type: ignore[union-attr]

    def _chosen(self, chooser: Chooser) -> CompiledEntry:
        entry: CompiledEntry = (
            chooser.again() if chooser.is_repeating() else chooser.choose(self.steady, self.steady_rates())
        )
        return entry

    def _weigh(self) -> int:
        tables: list[CompiledEntry] = []
        for entry in self.table.entries:
            override = NO_OVERRIDE if self.overrides is None else self.overrides.get(entry.index, NO_OVERRIDE)
            rate = self._fixed_rate(entry, override)
            self._rates.append(rate)
            if rate is not None and rate < 0:
                continue
            (self.candidates if entry.child is None else tables).append(entry)
            way = entry.way if override.always is None else self.table.source.way_of(entry.source, override.always)
            if way == "chance":
                self.chances.append(entry)
            elif way == "always":
                self.always.append(entry)
            else:
                self.cheapest = min(self.cheapest, max(1, entry.cost))
                if self.table.is_stable:
                    self.weighted.append(entry)
                elif entry.reads_misses:
                    self.rising.append(entry)
                elif entry.stock >= 0:
                    self.drains = self._pooled[entry.shelf] = True
                else:
                    self.steady.append(entry)
        self.candidates += tables  # last, since they take longer to prove live
        if self.steady:
            self.alias = AliasTable(self.steady_rates(), UNUSED_STREAM)
        return 0

    def _fixed_rate(self, entry: CompiledEntry, override: Override) -> float | None:
        """None if it depends on the dealer's state."""
        if entry.reads_misses or entry.reads_left:
            return None
        if override is NO_OVERRIDE and self.base is not None:
            return self.base._rates[entry.index]
        if override is not NO_OVERRIDE or entry.kind == 0:
            return _as_float(exact_rate(entry, self.scope, override, self.is_blind))
        memo = self._memos[entry.kind]
        if not memo:
            memo[None] = _as_float(exact_rate(entry, self.scope, override, self.is_blind))
        return memo[None]


def _key_of(table: CompiledTable, scope: Scope, blind: bool) -> Any:
    values = [None if blind and name in table.source.let else value_key(scope[name]) for name in table.rate_names]
    return tuple(values), blind


def _as_float(rate: Any) -> float:
    if rate is None:
        return -1.0
    return max(float(rate), 5e-324) if rate else 0.0  # a weight above 0 stays so
