"""A table's weights, chances and conditions, evaluated for one set of inputs."""

from typing import Any

from lootwright.dealing.override import NO_OVERRIDE, Override
from lootwright.dealing.plan import Plan, Rule
from lootwright.sampling.alias_table import AliasTable
from lootwright.sampling.stream import Stream

UNUSED_STREAM = Stream(0)  # for samplers that are only ever handed a dealer's bits
_ENTRIES_REMEMBERED = 400_000
_STATES_REMEMBERED = 10_000


def value_key(value: Any) -> Any:
    return id(value) if type(value).__hash__ is None else value


def exact_rate(rule: Rule, scope: dict[str, Any], override: Override, blind: bool) -> Any:
    """Its weight or chance (1 if it is certain), or None if its condition or a weight of 0 switches it off.

    If `blind`, the table's `let` has not been rolled, and what depends on it counts as holding.
    """
    unknown = rule.plan.table.let.keys() if blind else frozenset()
    if override.enabled is False:
        return None
    when = rule.when if override.enabled is None else None
    if when is not None and unknown.isdisjoint(when.formula.names) and not when.value(scope, None):
        return None
    if override.is_always(rule.entry):
        return 1
    if override.rate is not None:
        rate = override.rate
    elif rule.rate is None:
        rate = (rule.entry.chance or rule.entry.weight).constant
    else:
        rate = rule.rate.value(scope, None) if unknown.isdisjoint(rule.rate.formula.names) else 1
    return None if rate == 0 and rule.entry.chance is None else rate


class Weighing:
    """The entries that may be live, sorted by how they are hit.

    `steady` ones are drawn from a shared alias table. The weights of `rising` ones follow a counter, and
    are read at each pick. Other stocked ones are drawn from each dealer's own pool.
    """

    def __init__(
        self,
        plan: Plan,
        scope: dict[str, Any],
        blind: bool,
        base: "Weighing | None" = None,
        overrides: dict[int, Override] | None = None,
    ) -> None:
        self.plan = plan
        self.scope = scope
        self.is_blind = blind
        self.base = base  # the weighing without the overrides
        self.overrides = overrides
        self.candidates: list[Rule] = []
        self.always: list[Rule] = []
        self.chances: list[Rule] = []
        self.steady: list[Rule] = []
        self.rising: list[Rule] = []
        self.alias: AliasTable | None = None
        self.drains = False
        self.cheapest = 2_000_000_000
        self._rates: list[float | None] = []
        self._pooled = [False] * len(plan.stocked)
        self._memos: list[dict[Any, float]] = [{} for _ in range(plan.kinds)]
        self._series: list[list[Any]] = [[] for _ in range(plan.kinds)]
        self._weigh()

    @staticmethod
    def of(plan: Plan, scope: dict[str, Any], blind: bool) -> "Weighing":
        """Remembered by the values that the formulas read, so that they are not evaluated roll after roll."""
        weighing: Weighing | None = plan.recent
        if weighing is not None and (weighing.scope is scope or not plan.rate_names):
            return weighing
        if plan.has_functions:
            return Weighing(plan, scope, blind)
        key = tuple([None if blind and name in plan.table.let else value_key(scope[name]) for name in plan.rate_names])
        weighing = plan.weighings.get((key, blind))
        if weighing is None:
            if len(plan.weighings) > min(2048, _ENTRIES_REMEMBERED // len(plan.rules)):
                plan.weighings.clear()
            weighing = plan.weighings[key, blind] = Weighing(plan, scope, blind)
        if not plan.let or not plan.rate_names:
            weighing.scope = scope  # equal in all that it reads
            plan.recent = weighing
        return weighing

    def rate(self, rule: Rule, misses: int, left: int) -> float:
        """Its weight or chance in this state, or -1 if it is switched off."""
        rate = self._rates[rule.index]
        if rate is None:
            count = left if rule.reads_left else misses
            if count >= 256 or (rule.reads_left and rule.reads_misses) or self.overrides is not None:
                return self._rate_in_state(rule, misses, left)
            series = self._series[rule.kind]  # the commonest states, by a quicker look-up
            while len(series) <= count:
                series.append(None)
            rate = series[count]
            if rate is None:
                rate = series[count] = self._rate_in_state(rule, misses, left)
        return rate

    def _rate_in_state(self, rule: Rule, misses: int, left: int) -> float:
        key: Any = left if rule.reads_left else misses
        if rule.reads_left and rule.reads_misses:
            key = (misses, left)
        override = NO_OVERRIDE
        if self.overrides is not None and rule.index in self.overrides:
            override, key = self.overrides[rule.index], (rule, key)
        memo = self._memos[rule.kind]
        rate = memo.get(key)
        if rate is None:
            if len(memo) > _STATES_REMEMBERED:
                memo.clear()
            scope = rule.with_state(self.scope, misses, left)
            rate = memo[key] = _as_float(exact_rate(rule, scope, override, self.is_blind))
        return rate

    def pool_weight(self, rule: Rule, left: int) -> float:
        return max(0.0, self.rate(rule, 0, left)) if left > 0 and self._pooled[rule.shelf] else 0.0

    def draw(self, stream: Stream) -> Rule:
        return self.steady[self.alias._locate(stream._next())]  # type: ignore[union-attr]

    def _weigh(self) -> int:
        tables: list[Rule] = []
        for rule in self.plan.rules:
            override = NO_OVERRIDE if self.overrides is None else self.overrides.get(rule.index, NO_OVERRIDE)
            rate = self._fixed_rate(rule, override)
            self._rates.append(rate)
            if rate is not None and rate < 0:
                continue
            (self.candidates if rule.child is None else tables).append(rule)
            is_always = override.is_always(rule.entry)
            if self.plan.takes_first or not (is_always or rule.entry.chance is None):
                self.chances.append(rule)
            elif is_always:
                self.always.append(rule)
            else:
                self.cheapest = min(self.cheapest, max(1, rule.cost))
                if rule.reads_misses:
                    self.rising.append(rule)
                elif rule.stock >= 0:
                    self.drains = self._pooled[rule.shelf] = True
                else:
                    self.steady.append(rule)
        self.candidates += tables  # last, since they take longer to prove live
        if self.steady:
            self.alias = AliasTable([self._rates[rule.index] for rule in self.steady], UNUSED_STREAM)  # type: ignore[misc]
        return 0

    def _fixed_rate(self, rule: Rule, override: Override) -> float | None:
        """None if it depends on the dealer's state."""
        if rule.reads_misses or rule.reads_left:
            return None
        if override is NO_OVERRIDE and self.base is not None:
            return self.base._rates[rule.index]
        if override is not NO_OVERRIDE or rule.kind == 0:
            return _as_float(exact_rate(rule, self.scope, override, self.is_blind))
        memo = self._memos[rule.kind]
        if not memo:
            memo[None] = _as_float(exact_rate(rule, self.scope, override, self.is_blind))
        return memo[None]


def _as_float(rate: Any) -> float:
    if rate is None:
        return -1.0
    return max(float(rate), 5e-324) if rate else 0.0  # a weight above 0 stays so
