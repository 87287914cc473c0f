"""One roll, from the table that was named down to its drops. docs/rules.md states what it does."""

from typing import Any

import cython

from lootwright import limits
from lootwright.dealing import cards, guards
from lootwright.dealing.depth import SHALLOW, deep_stack, too_deep
from lootwright.dealing.liveness import Liveness
from lootwright.dealing.memory import Memory, Record
from lootwright.dealing.plan import Plan, Rule
from lootwright.dealing.term import roll_error
from lootwright.dealing.turn import Turn
from lootwright.dealing.weighing import Weighing
from lootwright.errors import RollError
from lootwright.formulas import plain
from lootwright.sampling.stream import Stream
from lootwright.tables.drop import Drop, Step, copy_data
from lootwright.tables.origin import Invalid

Scope = dict[str, Any]

_ONE: Any = 1
_NO_CAP = 2_000_000_000
_SHALLOW = SHALLOW
_DEEPEST = limits.ROLL_NESTING
_MOST_DROPS = limits.DROPS
_MOST_STEPS = limits.STEPS
_MOST_PICKS = limits.PICKS
_MOST_NUMBERS = limits.RANDOM_NUMBERS
_NOTHING_TAKEN = guards.NOTHING_TAKEN


@cython.no_gc
@cython.freelist(8)
@cython.cclass
class Roll:
    """Drops are added to `out` until it is `cap` long. `guard` is None while nothing above rules items out."""

    def _run(
        self, dealer: Any, memory: Memory, stream: Stream, plan: Plan, inputs: Scope, guard: Any, explaining: bool
    ) -> list[Drop]:
        self._dealer = dealer
        self._memory = memory
        self._is_watched = explaining or memory.hooks is not None
        self._stream = stream
        self._explaining = explaining
        self._taken = _NOTHING_TAKEN
        self._first_number = stream._counter
        self._steps = self._drops = self._depth = self._cards = 0
        out: list[Drop] = []
        self._table(plan, inputs, guard, out, _NO_CAP)
        return out

    def _nested(self, plan: Plan, inputs: Scope, guard: Any, out: list[Drop], cap: int) -> int:
        if self._depth == _SHALLOW:
            with deep_stack():
                return self._table(plan, inputs, guard, out, cap)
        if self._depth == _DEEPEST:
            raise too_deep(plan, self._memory.is_overridden)
        return self._table(plan, inputs, guard, out, cap)

    def _table(self, plan: Plan, inputs: Scope, guard: Any, out: list[Drop], cap: int) -> int:
        self._depth += 1
        start = len(out)
        if self._is_watched and self._memory.hooks is not None:
            self._memory.hooks.call("before_roll", self._dealer, plan.name)
        record = None
        if plan.keeps_state:
            record = self._memory.record(plan)
        elif self._memory.is_overridden:
            record = self._memory.records.get(plan)

        if record is not None and record.forced is not None:
            self._force(plan, record.forced, inputs, guard, out, cap)
        elif record is not None and record.kept is not None:
            self._repeat(plan, record.kept, guard, out, cap)
        else:
            if plan.card is not None:
                self._card(plan, inputs, guard, out)
            else:
                if plan.max_drops:
                    cap = min(cap, start + plan.max_drops)
                self._entries(plan, record, inputs, guard, out, cap)
            if record is not None and plan.once:
                self._memory.change(record, "kept", [drop.copy() for drop in out[start:]])
            if record is not None and plan.refills_when_empty and record.spent == len(plan.stocked):
                self._memory.refill(record)

        if self._is_watched and self._memory.hooks is not None:
            out[start:] = self._memory.hooks.after_roll(self._dealer, plan.name, out[start:])
        self._depth -= 1
        return 0

    def _entries(self, plan: Plan, record: Record | None, inputs: Scope, guard: Any, out: list[Drop], cap: int) -> int:
        scope = plan.scope(inputs, self._stream) if plan.let else inputs
        budget = plan.fixed_picks if plan.fixed_picks >= 0 else self._picks(plan, scope)
        weighing = self._memory.weighing(plan, record, scope, False)
        if plan.distinct is not None:
            guard, self._taken = guards.open_distinct(guard or guards.NO_GUARD, self._taken, plan)
        turn = None  # needed only if an entry that has a weight or chance may yet not be live
        if plan.needs_checks or guard is not None or self._is_watched or self._memory.is_overridden:
            turn = Turn.__new__(Turn)  # compiled, this costs a fraction of a call
            turn._start(self._memory, record, weighing, inputs, scope, guard)

        for index in range(len(weighing.always)):
            rule = weighing.always[index]
            if len(out) < cap and (turn is None or (turn.rate(rule) >= 0 and turn.can_give(rule, self._taken))):
                budget -= rule.cost
                self._hit(rule, turn, inputs, scope, guard, out, cap, 0, -1.0)

        number = 0
        while budget >= weighing.cheapest and len(out) < cap:
            number += 1
            if turn is None:
                budget -= 1
                self._follow(weighing.draw(self._stream), inputs, scope, out, cap)
                continue
            rule = turn.pick(budget, self._taken, self._stream)  # type: ignore[assignment]
            if rule is None:
                break
            budget -= rule.cost
            if turn.is_used(rule):
                self._step(plan)
            else:
                self._hit(
                    rule, turn, inputs, scope, guard, out, cap, number, turn.rate(rule) if self._explaining else 0
                )

        for index in range(len(weighing.chances)):
            rule = weighing.chances[index]
            if len(out) >= cap:
                break
            rate = weighing.rate(rule, 0, 1) if turn is None else turn.rate(rule)
            succeeds = rate >= 1 or (rate > 0 and self._stream.random() < rate)
            if succeeds and (turn is None or turn.can_give(rule, self._taken)):
                self._hit(rule, turn, inputs, scope, guard, out, cap, 0, rate)
                if plan.takes_first:
                    break

        if turn is not None and plan.counters:
            turn.count_misses()
        if plan.distinct is not None:
            self._taken = guards.close_distinct(guard, self._taken)
        return 0

    def _follow(self, rule: Rule, inputs: Scope, scope: Scope, out: list[Drop], cap: int) -> int:
        """A pick that nothing watches or rules out goes straight on through tables of one plain pick."""
        if not rule.is_shortcut or rule.child is None:
            return self._give(rule, inputs, scope, None, out, cap)
        start = len(out)
        self._follow(Weighing.of(rule.child, inputs, False).draw(self._stream), inputs, scope, out, cap)
        if rule.passes_down:
            self._pass_down(rule, out, start, scope)
        return 0

    def _picks(self, plan: Plan, scope: Scope) -> int:
        picks: int = plan.picks.value(scope, self._stream)
        if picks > _MOST_PICKS:
            raise _past_limit(plan, _MOST_PICKS, "picks")
        return max(0, picks)

    def _hit(
        self,
        rule: Rule,
        turn: Turn | None,
        inputs: Scope,
        scope: Scope,
        guard: Any,
        out: list[Drop],
        cap: int,
        number: int,
        rate: float,
    ) -> int:
        """`number` counts the picks, and is 0 for other hits. `rate` is -1 for an `always` entry."""
        if turn is not None:
            scope = turn.scope_of(rule)
            turn.note_hit(rule, number > 0)
        if self._is_watched and self._memory.hooks is not None:
            self._memory.hooks.call("on_hit", self._dealer, rule.plan.name, rule.entry)
        start = len(out)
        self._give(rule, inputs, scope, guard, out, cap)
        if self._explaining:
            how = f"pick {number}, weight {rate:g}" if number else "always" if rate < 0 else f"chance {rate * 100:g}%"
            _explain(out[start:], Step(rule.plan.name, rule.name, how))
        return 0

    def _give(self, rule: Rule, inputs: Scope, scope: Scope, guard: Any, out: list[Drop], cap: int) -> int:
        self._step(rule.plan)
        if rule.child is None and rule.serial < 0:  # `nothing` may still bring limits
            if guard is not None:
                self._take(guards.admit_rule(guard, self._taken, rule))
            return 0
        quantity = rule.fixed_quantity if rule.quantity is None else rule.quantity.value(scope, self._stream)
        if quantity is not _ONE and quantity < 1:
            return 0
        if rule.child is not None:
            return self._roll_child(rule, rule.child, quantity, inputs, scope, guard, out, cap)
        drop = self._new_drop(rule, quantity)
        if rule.values:
            drop.data.update(self._values(rule, scope))
        if guard is not None:
            self._take(guards.admit_rule(guard, self._taken, rule))
        out.append(drop)
        return 0

    def _roll_child(
        self, rule: Rule, child: Plan, quantity: Any, inputs: Scope, scope: Scope, guard: Any, out: list[Drop], cap: int
    ) -> int:
        start = len(out)
        if rule.inputs:
            inputs = rule.child_inputs(inputs, scope)
        if guard is not None:
            guard = guards.through(guard, rule)
        elif rule.needs_guard:
            guard = guards.through(guards.NO_GUARD, rule)
        times = 1 if quantity is _ONE else min(quantity, _MOST_STEPS)
        for _ in range(times):
            if len(out) >= cap:
                break
            self._step(child)
            self._nested(child, inputs, guard, out, cap)
        if rule.passes_down:
            self._pass_down(rule, out, start, scope)
        return 0

    def _card(self, plan: Plan, inputs: Scope, guard: Any, out: list[Drop]) -> int:
        assert plan.card is not None
        seat: Any = None
        if guard is not None or not plan.is_surely_live or self._memory.is_overridden:
            seat, outcome = cards.open_card(plan, inputs, guard, self._taken)
            if isinstance(outcome, guards.Refusal):
                return 0  # a filter, `distinct` or a limit rules out the card itself
            self._taken = outcome
        self._cards += 1
        if self._cards > 10:
            cards.check_nesting(plan, self._cards)
        drop = self._new_drop(plan.card, _ONE)
        filled: dict[str, list[Drop]] = {}
        drop._own_label().parts = filled
        for slot, child in plan.slots:
            parts: list[Drop] = []
            self._step(child)
            if seat is not None:
                self._must_fit(plan, seat)
            self._nested(child, inputs, None if seat is None else seat.guard, parts, _NO_CAP)
            filled[slot] = parts
            if seat is not None:
                seat = seat.guard.ahead
        self._cards -= 1
        if guard is not None or self._taken is not _NOTHING_TAKEN:
            self._taken = self._taken.within(guard or guards.NO_GUARD)
        out.append(drop)
        return 0

    def _must_fit(self, plan: Plan, seat: cards.Seat) -> None:
        search = Liveness(self._memory)
        if not search.slots(seat, self._taken, ()):
            raise cards.clash(plan, search.blocked[1] if search.blocked else None, search.refusals or ())

    def _force(self, plan: Plan, rule: Rule, inputs: Scope, guard: Any, out: list[Drop], cap: int) -> None:
        start = len(out)
        scope = rule.with_state(rule.plan.scope(inputs, self._stream), 0, max(0, rule.stock))
        self._give(rule, inputs, scope, guard, out, cap)
        if self._explaining:
            _explain(out[start:], Step(plan.name, rule.name, "forced"))

    def _repeat(self, plan: Plan, kept: list[Drop], guard: Any, out: list[Drop], cap: int) -> None:
        for drop in kept:
            if len(out) < cap and (guard is None or self._take(guards.admit_kept(guard, self._taken, drop))):
                self._drops += 1
                self._step(plan)
                out.append(twin := drop.copy())
                twin.path = (Step(plan.name, drop.name, "kept"),) if self._explaining else ()

    def _take(self, outcome: guards.Taken | guards.Refusal) -> bool:
        if isinstance(outcome, guards.Taken):
            self._taken = outcome
        return isinstance(outcome, guards.Taken)

    def _new_drop(self, rule: Rule, quantity: Any) -> Drop:
        self._drops += 1
        if self._drops > _MOST_DROPS:
            raise _past_limit(rule.plan, _MOST_DROPS, "drops")
        drop = Drop.__new__(Drop)
        drop._label, drop.quantity, drop._data = rule.label, quantity, None
        return drop

    def _values(self, rule: Rule, scope: Scope) -> Scope:
        """A value may read those before it, unless an input or a `let` has that name."""
        values: Scope = {}
        for name, term in rule.values:
            values[name] = term.value({**values, **scope} if values else scope, self._stream)
        return {name: plain(value) for name, value in values.items()}

    def _pass_down(self, rule: Rule, out: list[Drop], start: int, scope: Scope) -> int:
        """A table entry's tags, limits, data and values reach its drops. A drop's own data comes first."""
        for index in range(start, len(out)):
            drop = out[index]
            if rule.marks_drops:
                drop._label = drop._label.under(rule.label)
            if (rule.has_data or rule.values) and isinstance(drop.data, dict):
                drop._data = {**copy_data(rule.entry.data or {}), **self._values(rule, scope), **drop._data}
        return 0

    def _step(self, plan: Plan) -> int:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _past_limit(plan, _MOST_STEPS, "hits and nested rolls")
        if self._stream._counter - self._first_number > _MOST_NUMBERS:
            raise _past_limit(plan, _MOST_NUMBERS, "dice and draws")
        return 0


def _explain(drops: list[Drop], step: Step) -> None:
    for drop in drops:
        drop.path = (step, *drop.path)


def _past_limit(plan: Plan, limit: int, things: str) -> RollError:
    cause = f"one roll has more than the limit of {limit:,} {things}"
    return roll_error(plan.table.origin, Invalid(cause, "Lower its picks or quantities, or roll it several times."))
