"""Whether an entry or a table is live, found by looking ahead without rolling."""

from collections.abc import Hashable
from typing import Any

from lootwright import limits
from lootwright.dealing import guards
from lootwright.dealing.cards import Seat, open_card, outlook
from lootwright.dealing.depth import SHALLOW, deep_stack, too_deep
from lootwright.dealing.guards import Guard, Refusal, Taken
from lootwright.dealing.memory import Memory, Record
from lootwright.dealing.plan import Plan, Rule
from lootwright.dealing.term import roll_error
from lootwright.dealing.weighing import value_key
from lootwright.tables.origin import Invalid

_SHALLOW = SHALLOW
_DEEPEST = limits.ROLL_NESTING


class Liveness:
    """One search for a way to go on; make a new one for each question.

    In a card the search goes on through the later slots, with `spent` as the stock that it has used on the
    way. The first way that works ends it, so whatever was tried before need not be tried again.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._tried: set[Hashable] | None = None
        self._depth = 0
        self.refusals: dict[Refusal, None] | None = None  # the first few that limits caused
        self.blocked: tuple[int, Seat] | None = None  # the furthest slot that was reached

    def entry(
        self, rule: Rule, inputs: dict[str, Any], scope: dict[str, Any] | None, guard: Any, taken: Any, spent: Any
    ) -> bool:
        """For a rule that is switched on and has stock. `scope` is None if its table's `let` is not rolled yet."""
        if rule.stock >= 0 and guard is not None and guard.ahead is not None:
            spent += (rule,)
        if rule.child is None:
            return guard is None or self._then(guards.admit_rule(guard, taken, rule), guard, spent)
        if guard is not None or rule.needs_guard:
            guard = guards.through(guard or guards.NO_GUARD, rule)
            if not guard.exclude.isdisjoint(guard.tags):
                return False
        if scope is None:
            return guard is None or self._then(taken, guard, spent)
        inputs = rule.child_inputs(inputs, scope)
        if self._depth and not self._first_time(rule.child, (rule.child, _key(inputs), guard, taken, spent)):
            return False
        return self.table(rule.child, inputs, guard, taken, spent)

    def table(self, plan: Plan, inputs: dict[str, Any], guard: Any, taken: Any, spent: Any) -> bool:
        if plan.is_surely_live and guard is None and not self._memory.is_overridden:
            return True
        record = self._memory.records.get(plan)
        if record is not None and (record.forced is not None or record.kept is not None):
            if guard is None:
                return True
            for drop in record.kept or () if record.forced is None else ():
                if isinstance(taken, Taken):
                    taken = guards.admit_kept(guard, taken, drop)
            return self._then(taken, guard, spent)
        if self._depth == _SHALLOW:
            with deep_stack():
                return self._inside(plan, record, inputs, guard, taken, spent)
        return self._inside(plan, record, inputs, guard, taken, spent)

    def _inside(
        self, plan: Plan, record: Record | None, inputs: dict[str, Any], guard: Any, taken: Any, spent: Any
    ) -> bool:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise too_deep(plan, False)
        if plan.card is not None:
            seat, outcome = open_card(plan, inputs, guard, taken)
            live = self._noted(outcome) and self.slots(seat, outcome, spent)
        else:
            if guards.adds_distinct(guard, plan):  # or no two rounds of a loop would look alike
                guard, taken = guards.open_distinct(guard or guards.NO_GUARD, taken, plan)
            live = self._any_entry(plan, record, inputs, guard, taken, spent)
        self._depth -= 1
        return live

    def slots(self, seat: Seat | None, taken: Any, spent: Any) -> bool:
        """Whether this slot and all after it, in the cards around it too, can be filled."""
        if seat is None:
            return True
        fitting = None if self._memory.is_overridden else seat.fitting
        if fitting is not None and taken in fitting:
            return True
        if self.blocked is None or self._depth > self.blocked[0]:
            self.blocked = (self._depth, seat)
        relevant, spent = outlook(seat, taken, spent)
        if not self._first_time(seat.card, (seat, relevant, spent)):
            return False
        live = self.table(seat.plan, seat.inputs, seat.guard, relevant, spent)
        if live and fitting is not None and len(fitting) < 1000:
            fitting.add(taken)
        return live

    def _any_entry(
        self, plan: Plan, record: Record | None, inputs: dict[str, Any], guard: Any, taken: Any, spent: Any
    ) -> bool:
        refilled = self.blocked is not None and _is_refilled(plan, record, spent)  # by the time of a later slot
        if record is not None and record.spent == len(plan.rules) and not refilled:
            return False
        weighing = self._memory.weighing(plan, record, inputs, len(plan.let) > 0)
        start = 0 if record is None or guard is not None else record.witness
        for step in range(len(weighing.candidates)):
            place = (start + step) % len(weighing.candidates)
            rule = weighing.candidates[place]
            left = rule.stock if refilled and rule.stock >= 0 else _left(rule, record, spent)
            misses = 0 if record is None or rule.counter < 0 else record.misses[rule.counter]
            if left <= 0 or weighing.rate(rule, misses, left) < 0:
                continue
            scope: Any = inputs
            if rule.inputs:
                scope = None if _reads_let(rule) else rule.with_state(inputs, misses, left)
            if self.entry(rule, inputs, scope, guard, taken, spent):
                if record is not None and rule.child is None:
                    record.witness = place
                return True
        return False

    def _then(self, outcome: Taken | Refusal, guard: Guard, spent: Any) -> bool:
        return self._noted(outcome) and (guard.ahead is None or self.slots(guard.ahead, outcome, spent))

    def _noted(self, outcome: Taken | Refusal) -> bool:
        if isinstance(outcome, Taken):
            return True
        if outcome.ban is not None and len(self.refusals or ()) < 4:
            self.refusals = {**(self.refusals or {}), outcome: None}
        return False

    def _first_time(self, plan: Plan, key: Hashable) -> bool:
        if self._tried is None:
            self._tried = set()
        if key in self._tried:
            return False
        if len(self._tried) >= limits.SEARCH:
            cause = f"no live entry, or way to fill a card, was found within the limit of {limits.SEARCH:,} tries"
            raise roll_error(
                plan.table.origin, Invalid(cause, "Loosen the conditions, or put the tightest slots first.")
            )
        self._tried.add(key)
        return True


def _key(inputs: dict[str, Any]) -> Hashable:
    return tuple([value_key(value) for value in inputs.values()])


def _reads_let(rule: Rule) -> bool:
    return any(not term.formula.names.isdisjoint(rule.plan.table.let) for _, term in rule.inputs)


def _left(rule: Rule, record: Record | None, spent: Any) -> int:
    if rule.stock < 0:
        return 1
    left: int = (rule.stock if record is None else record.left(rule)) - (spent.count(rule) if spent else 0)
    return left


def _is_refilled(plan: Plan, record: Record | None, spent: Any) -> bool:
    """Whether an earlier slot would have emptied it."""
    if not plan.refills_when_empty:
        return False
    emptied = [rule for rule in set(spent) if rule.plan is plan and _left(rule, record, spent) <= 0]
    return (plan.never_stocked if record is None else record.spent) + len(emptied) >= len(plan.stocked)
