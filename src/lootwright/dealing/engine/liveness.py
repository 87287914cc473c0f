"""Whether an entry or a table is live, found by looking ahead without rolling."""

from collections.abc import Hashable
from typing import Any

from lootwright import limits
from lootwright.dealing.engine import handing
from lootwright.dealing.engine.cards import Seat, clash, open_card, outlook
from lootwright.dealing.engine.depth import DEEPEST, LEVELS, SHALLOW, go_deeper, too_deep
from lootwright.dealing.program import guards
from lootwright.dealing.program.guards import Guard, Refusal, Taken, admit_entry, through
from lootwright.dealing.program.placed_formula import roll_error
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope, Sets
from lootwright.dealing.program.weights import value_key
from lootwright.dealing.state.dealer_state import DealerState, TableState
from lootwright.portable import IN_PYTHON

try:
    import cython
except ImportError:
    from lootwright import uncompiled as cython  # type: ignore[no-redef]

Spent = tuple[
    CompiledEntry, ...
]  # an entry for each hit on stock, or in a table with cooldowns, that a search has supposed
_UNSETTLED = "#unsettled"  # among the inputs: the variables that may be set on the way there
_SHALLOW = SHALLOW
_LEVELS = LEVELS
_DEEPEST = DEEPEST


@cython.freelist(8)
@cython.cclass
class Liveness:
    """One search for a way to go on; make a new one for each question.

    In a card the search goes on through the later slots, with `spent` as the stock that it has used on the
    way. The first way that works ends it, so whatever was tried before need not be tried again.
    """

    def __init__(self, state: DealerState) -> None:
        self._start(state)

    def _start(self, state: DealerState) -> "Liveness":
        self._state = state
        self._tried: set[Hashable] | None = None
        self._depth = 0
        self.refusals: tuple[Refusal, ...] = ()  # the first few that limits caused
        self.blocked: tuple[int, Seat] | None = None  # the furthest slot that was reached
        return self

    def entry(
        self, entry: CompiledEntry, inputs: Scope, scope: Scope | None, guard: Guard | None, taken: Taken, spent: Spent
    ) -> bool:
        """For an entry that is switched on and has stock. `scope` is None if its table's `let` is not rolled yet."""
        if (entry.stock >= 0 or entry.owner.cooling) and guard is not None and guard.ahead is not None:
            spent += (entry,)
        if entry.child is None:
            if guard is not None and guard.hands:
                taken = handing.with_part(guard, taken, entry, inputs)
            return guard is None or self._then(admit_entry(guard, taken, entry), guard, spent)
        if guard is not None or entry.needs_guard:
            guard = through(guard, entry)
            if not guard.exclude.isdisjoint(guard.tags):
                return False
            if guard.hands:
                guard = handing.handed_down(guard, entry, inputs)
        if entry.gives_by_variables and scope is not None:
            scope = self._with_variables(scope, inputs)
            scope = scope if _are_settled(entry, scope) else None
        if scope is None:
            return guard is None or self._then(taken, guard, spent)
        inputs = entry.child_inputs(inputs, scope)
        if entry.sets:
            inputs = _unsettled(inputs, _names(entry.sets))
        if self._depth:
            key = (entry.child, _key(inputs), None if guard is None else guard.key(), taken.key(), spent)
            if not self._first_time(entry.child, key):
                return False
        return self.table(entry.child, inputs, guard, taken, spent)

    def table(self, table: CompiledTable, inputs: Scope, guard: Guard | None, taken: Taken, spent: Spent) -> bool:
        if table.is_surely_live and guard is None and not self._state.is_overridden:
            return True
        table_state = self._state.tables.get(table)
        if table_state is not None and (table_state.forced is not None or table_state.kept is not None):
            if guard is None:
                return True
            outcome: Taken | Refusal = taken
            for drop in table_state.kept or () if table_state.forced is None else ():
                if isinstance(outcome, Taken):
                    outcome = guards.admit_kept(guard, outcome, drop)
            return self._then(outcome, guard, spent)
        if IN_PYTHON and self._depth >= _SHALLOW and self._depth % _LEVELS == _SHALLOW:
            return self._deeper(table, table_state, inputs, guard, taken, spent)
        return self._inside(table, table_state, inputs, guard, taken, spent)

    def _deeper(self, table: Any, table_state: Any, inputs: Any, guard: Any, taken: Any, spent: Any) -> bool:
        return go_deeper(
            self._depth, self._state, lambda: self._inside(table, table_state, inputs, guard, taken, spent)
        )

    def _inside(
        self,
        table: CompiledTable,
        table_state: TableState | None,
        inputs: Scope,
        guard: Guard | None,
        taken: Taken,
        spent: Spent,
    ) -> bool:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise too_deep(table, False)
        if table.card is not None:
            if guard is not None and guard.hands:
                taken = handing.with_part(guard, taken, table.card, inputs)
            seat, outcome = open_card(table, inputs, guard, taken)
            live = self.slots(seat, outcome, spent) if isinstance(outcome, Taken) else self._refused(outcome)
        else:
            if guards.adds_distinct(guard, table):  # or no two rounds of a loop would look alike
                guard, taken = guards.open_distinct(guard, taken, table)
            if table.sets:
                inputs = _unsettled(inputs, _names(table.sets))
            live = self._any_entry(table, table_state, inputs, guard, taken, spent)
        self._depth -= 1
        return live

    def slots(self, seat: Seat | None, taken: Taken, spent: Spent) -> bool:
        """Whether this slot and all after it, in the cards around it too, can be filled."""
        if seat is None:
            return True
        fitting = None if self._state.is_overridden else seat.fitting
        if fitting is not None and (taken.fits is seat or taken.key() in fitting):
            taken.fits = seat
            return True
        if self.blocked is None or self._depth > self.blocked[0]:
            self.blocked = (self._depth, seat)
        relevant, spent = outlook(seat, taken, spent)
        live = (fitting is not None and relevant.key() in fitting) or self._slot(seat, relevant, spent)
        if live and fitting is not None and len(fitting) < 2000:
            fitting.add(relevant.key())
            if len(fitting) < 1000:  # which leaves room for those that many ways come to
                fitting.add(taken.key())
        return live

    def _slot(self, seat: Seat, taken: Taken, spent: Spent) -> bool:
        if not self._first_time(seat.card, (seat, taken.key(), spent)):
            return False
        inputs: Scope | None = seat.inputs
        if seat.card.slot_inputs and seat.slot in seat.card.slot_inputs:
            inputs = handing.supposed_inputs(seat.card, seat.slot, seat.inputs, seat.guard, taken)
        if inputs is None:
            return self._then(taken, seat.guard, spent)
        if seat.card.may_set:
            inputs = _unsettled(inputs, seat.card.may_set)
        return self.table(seat.table, inputs, seat.guard, taken, spent)

    def must_fit(self, card: CompiledTable, seat: Seat, taken: Taken) -> None:
        if not self.slots(seat, taken, ()):
            raise clash(card, self.blocked[1] if self.blocked else None, self.refusals)

    def _any_entry(
        self,
        table: CompiledTable,
        table_state: TableState | None,
        inputs: Scope,
        guard: Guard | None,
        taken: Taken,
        spent: Spent,
    ) -> bool:
        refilled = self.blocked is not None and _is_refilled(table, table_state, spent)  # by the time of a later slot
        if table_state is not None and table_state.spent == len(table.entries) and not refilled:
            return False
        read = self._with_variables(inputs, inputs) if table.variables else inputs
        weights = self._state.weights(table, table_state, read, len(table.let) > 0)
        start = 0 if table_state is None or guard is not None else table_state.witness
        for step in range(len(weights.candidates)):
            place = (start + step) % len(weights.candidates)
            entry = weights.candidates[place]
            left = entry.stock if refilled and entry.stock >= 0 else _left(entry, table_state, spent)
            misses = 0 if table_state is None or entry.counter < 0 else table_state.misses[entry.counter]
            if (
                left <= 0
                or weights.rate(entry, misses, left) < 0
                or (entry.cooldown and _wait(entry, table_state, spent))
            ):
                continue
            scope: Scope | None = inputs
            if entry.inputs:
                scope = None if _reads_let(entry) else entry.with_state(inputs, misses, left)
            if self.entry(entry, inputs, scope, guard, taken, spent):
                if table_state is not None and entry.child is None:
                    table_state.witness = place
                return True
        return False

    def _with_variables(self, scope: Scope, inputs: Scope) -> Scope:
        """One that may be set on the way is None."""
        unsettled: frozenset[str] = inputs.get(_UNSETTLED, frozenset())
        return {**scope, **{name: None if name in unsettled else it for name, it in self._state.variables.items()}}

    def _then(self, outcome: Taken | Refusal, guard: Guard, spent: Spent) -> bool:
        if not isinstance(outcome, Taken):
            return self._refused(outcome)
        return guard.ahead is None or self.slots(guard.ahead, outcome, spent)

    def _refused(self, outcome: Refusal) -> bool:
        if outcome.ban is not None and len(self.refusals) < 4 and outcome not in self.refusals:
            self.refusals += (outcome,)
        return False

    def _first_time(self, table: CompiledTable, key: Hashable) -> bool:
        if self._tried is None:
            self._tried = set()
        if key in self._tried:
            return False
        if len(self._tried) >= limits.SEARCH:
            cause = f"no live entry, or way to fill a card, was found within the limit of {limits.SEARCH:,} tries"
            raise roll_error(table.source.origin, cause, "Loosen the conditions, or put the tightest slots first.")
        self._tried.add(key)
        return True


ONLY_SEARCH = Liveness.__new__(Liveness)  # for exported code, where none begins inside another


def _key(inputs: Scope) -> Hashable:
    return tuple([value_key(value) for value in inputs.values()])


def _unsettled(inputs: Scope, names: frozenset[str]) -> Scope:
    return {**inputs, _UNSETTLED: names.union(inputs.get(_UNSETTLED, names))}


def _names(sets: Sets) -> frozenset[str]:
    return frozenset([name for name, _ in sets])


def _are_settled(entry: CompiledEntry, scope: Scope) -> bool:
    return all(placed.is_settled(scope) for _, placed in entry.inputs)


def _reads_let(entry: CompiledEntry) -> bool:
    return any(not placed.formula.names.isdisjoint(entry.owner.source.let) for _, placed in entry.inputs)


def _left(entry: CompiledEntry, table_state: TableState | None, spent: Spent) -> int:
    if entry.stock < 0:
        return 1
    left: int = (entry.stock if table_state is None else table_state.left(entry)) - (spent.count(entry) if spent else 0)
    return left


def _wait(entry: CompiledEntry, table_state: TableState | None, spent: Spent) -> int:
    """The rolls that it would still sit out, if each supposed hit on its table were one."""
    wait: int = 0 if table_state is None else table_state.waits.get(entry.key, 0)
    for hit in spent:
        if hit.owner is entry.owner:
            wait = entry.cooldown if hit is entry else max(0, wait - 1)
    return wait


def _is_refilled(table: CompiledTable, table_state: TableState | None, spent: Spent) -> bool:
    """Whether an earlier slot would have emptied it."""
    if not table.refills_when_empty:
        return False
    emptied = [
        entry for entry in dict.fromkeys(spent) if entry.owner is table and _left(entry, table_state, spent) <= 0
    ]
    return (table.never_stocked if table_state is None else table_state.spent) + len(emptied) >= len(table.stocked)
