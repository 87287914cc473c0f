"""The chances of a dealer's next roll, found by making it in every way that it can go, and undoing each.

So no rule is written a second time, and this runs in a game, where the odds engine cannot. Only a table whose hits do
not bear on each other is not branched: each of its entries is followed once, and one drop then stands for them all.
"""

from typing import Any, NamedTuple

from lootwright.dealing.engine.interpreter import Roll
from lootwright.dealing.program.guards import Guard
from lootwright.dealing.program.placed_formula import PlacedFormula
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.dealing.program.weights import Weights
from lootwright.dealing.state.dealer_state import DealerState
from lootwright.portable import IN_PYTHON
from lootwright.sampling.chooser import Budget, Chooser, TooManyWays
from lootwright.sampling.stream import Stream
from lootwright.tables.drop import Drop

Shares = dict[str, float]  # the chance of at least one: by an item's name, by a tag after _TAG, and of _ANY drop
_TAG = "\n"  # no item has a name like these
_ANY = ""

# In hits, nested rolls and choices.
_EXACT_WORK = 12_000
_ESTIMATED_WORK = 30_000
_WORK_OF_A_RUN = 2


class Chances(NamedTuple):
    """The chance of at least one of each item and tag, likeliest first. `method` is "exact" or "estimated"."""

    method: str
    items: dict[str, float]
    tags: dict[str, float]


def chances(state: DealerState, table: CompiledTable, inputs: Scope, guard: Guard | None) -> Chances:
    forecast, method = Forecast(state, table), "exact"
    try:
        shares = forecast.of_every_way(table, inputs, guard)
    except TooManyWays:
        shares, method = Forecast(state, table).estimated(table, inputs, guard), "estimated"
    found = Chances(method, {}, {})
    for key in sorted(shares, key=lambda it: (-shares[it], it)):
        if key != _ANY and shares[key] > 0:
            chance = 1.0 if shares[key] > 1 - 1e-13 else shares[key]
            if key[0] == _TAG:
                found.tags[key[1:]] = chance
            else:
                found.items[key] = chance
    return found


class _Summed:
    """The item of a drop that stands for many."""

    def __init__(self, shares: Shares) -> None:
        self.shares = shares


class Forecast:
    """It has a stream of its own. A draw from that, which no chooser answered, shows that a way was left out."""

    def __init__(self, state: DealerState, table: CompiledTable) -> None:
        self.state = state
        self.stream = Stream("chances")
        self.reads_drops: bool = table.reads_drops
        self._budget = Budget(_EXACT_WORK)
        self._hits: dict[CompiledEntry, tuple[Scope, Shares]] = {}
        self._quantities: dict[PlacedFormula, tuple[Scope, float]] = {}
        self._open: set[CompiledEntry] = set()

    def of_every_way(self, table: CompiledTable, inputs: Scope, guard: Guard | None) -> Shares:
        if IN_PYTHON and table.calls_functions:  # which may be random
            raise TooManyWays()
        return self._explored(table, None, inputs, inputs, guard)

    def estimated(self, table: CompiledTable, inputs: Scope, guard: Guard | None) -> Shares:
        counts: Shares = {}
        runs, work = 0, 0
        while work < _ESTIMATED_WORK:
            roll = Roll()
            _add(counts, _shares_of(roll.rehearse(self, table, None, inputs, inputs, guard)), 1.0)
            runs, work = runs + 1, work + roll.work() + _WORK_OF_A_RUN
        return {key: count / runs for key, count in counts.items()}

    def sum_up(self, weights: Weights, picks: int, inputs: Scope, scope: Scope, out: list[Drop]) -> int:
        """In place of the hits of a roll in which none bears on another."""
        shares: Shares = {}
        for entry in weights.always:
            _either(shares, self._of_hit(entry, inputs, scope), 1.0)
            picks -= entry.cost
        if picks > 0 and weights.steady:
            one: Shares = {}
            rates: list[float] = weights.steady_rates()
            largest, total = max(rates), 0.0
            for rate in rates:
                total += rate / largest
            for entry, rate in zip(weights.steady, rates, strict=True):
                _add(one, self._of_hit(entry, inputs, scope), rate / largest / total)
            while picks > 0:
                if picks % 2:
                    _either(shares, one, 1.0)
                picks //= 2
                _either(one, one if picks else {}, 1.0)
        for entry in weights.chances:
            if (rate := weights.rate(entry, 0, 1)) > 0:
                _either(shares, self._of_hit(entry, inputs, scope), rate)
        out.append(Drop(_Summed(shares)))
        return 0

    def is_some(self, quantity: PlacedFormula, scope: Scope) -> bool:
        """Whether an item's quantity comes to 1 or more, which is all that matters of it."""
        outer = self.stream._chooser
        assert outer is not None
        known = self._quantities.get(quantity)
        if known is None or known[0] is not scope:
            chooser, some, none = self._begun(), 0.0, 0.0
            while True:
                self._budget.spend(1)
                if quantity.value(scope, self.stream) >= 1:
                    some += chooser.chance
                else:
                    none += chooser.chance
                if not chooser.next_way():
                    break
            self.stream._chooser = outer
            known = self._quantities[quantity] = scope, some / (some + none)
        return outer.succeeds(known[1])

    def _of_hit(self, entry: CompiledEntry, inputs: Scope, scope: Scope) -> Shares:
        known = self._hits.get(entry)
        if known is None or known[0] is not scope:
            if entry in self._open or len(self._open) > 30:  # it rolls itself
                raise TooManyWays()
            self._open.add(entry)
            known = self._hits[entry] = scope, self._explored(entry.owner, entry, inputs, scope, None)
            self._open.remove(entry)
        self._budget.spend(len(known[1]) // 8)
        return known[1]

    def _explored(
        self, table: CompiledTable, entry: CompiledEntry | None, inputs: Scope, scope: Scope, guard: Guard | None
    ) -> Shares:
        """Of a roll of the table, or of one hit of an entry."""
        shares: Shares = {}
        outer, chooser = self.stream._chooser, self._begun()
        while True:
            roll = Roll()
            found = _shares_of(roll.rehearse(self, table, entry, inputs, scope, guard))
            if self.stream._has_moved():
                raise TooManyWays()
            _add(shares, found, chooser.chance)
            self._budget.spend(roll.work() + _WORK_OF_A_RUN + len(found) // 8)
            if not chooser.next_way():
                break
        self.stream._chooser = outer
        return shares

    def _begun(self) -> Chooser:
        chooser = self.stream._chooser = Chooser(self._budget)
        return chooser


def _shares_of(drops: list[Drop]) -> Shares:
    shares: Shares = {}
    for drop in drops:
        item: Any = drop.item
        if isinstance(item, _Summed):
            summed: _Summed = item
            own = summed.shares.copy() if drop.tags else summed.shares
            for tag in drop.tags:  # in any order
                own[_TAG + tag] = own.get(_ANY, 0.0)
            _either(shares, own, 1.0)
            continue
        shares[_ANY] = shares[drop.name] = 1.0
        for tag in drop.tags:  # in any order
            shares[_TAG + tag] = 1.0
        for parts in drop.parts.values():
            _either(shares, _shares_of(parts), 1.0)
    return shares


def _add(shares: Shares, more: Shares, chance: float) -> None:
    """`more` happens with this chance, and never together with what `shares` has so far."""
    for key, share in more.items():
        shares[key] = shares.get(key, 0.0) + chance * share


def _either(shares: Shares, more: Shares, chance: float) -> None:
    """`more` happens with this chance, whatever else does."""
    for key, share in more.items():
        before = shares.get(key, 0.0)
        shares[key] = before + chance * share * (1 - before)
