"""One roll, from the table that was named down to its drops. docs/rules.md states what it does."""

from typing import TYPE_CHECKING, Any

from lootwright import limits
from lootwright.dealing.engine import cards, handing
from lootwright.dealing.engine.cards import Seat, open_card
from lootwright.dealing.engine.depth import DEEPEST, LEVELS, SHALLOW, go_deeper, too_deep
from lootwright.dealing.engine.liveness import ONLY_SEARCH, Liveness
from lootwright.dealing.engine.picker import Picker
from lootwright.dealing.engine.race import Race
from lootwright.dealing.program import guards
from lootwright.dealing.program.guards import Guard, Taken, admit_entry, open_distinct, through
from lootwright.dealing.program.placed_formula import PlacedFormula, roll_error
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope, Sets
from lootwright.dealing.program.weights import Weights
from lootwright.dealing.state.dealer_state import DealerState, TableState
from lootwright.errors import RollError
from lootwright.formulas import exact, plain
from lootwright.formulas.arithmetic import NoValue
from lootwright.portable import IN_PYTHON, PythonOnly, Whole
from lootwright.sampling.stream import Stream
from lootwright.tables.drop import Drop, Step, copy_data

if TYPE_CHECKING:
    from lootwright.dealing.engine.chances import Forecast

try:
    import cython
except ImportError:
    from lootwright import uncompiled as cython  # type: ignore[no-redef]

_ONE: Whole = 1
_NO_CAP = 2_000_000_000
_SHALLOW = SHALLOW
_LEVELS = LEVELS
_DEEPEST = DEEPEST
_MOST_DROPS = limits.DROPS
_MOST_STEPS = limits.STEPS
_MOST_PICKS = limits.PICKS
_MOST_NUMBERS = limits.RANDOM_NUMBERS
_SPARE_PICKERS: list[Picker] = []  # for exported code, where garbage makes a game stutter
_NOTHING_TAKEN = guards.NOTHING_TAKEN


@cython.no_gc
@cython.freelist(8)
@cython.cclass
class Roll:
    """Drops are added to `out` until it is `cap` long. `guard` is None while nothing above rules items out."""

    def _run(
        self,
        dealer: Any,
        state: DealerState,
        stream: Stream,
        table: CompiledTable,
        inputs: Scope,
        guard: Guard | None,
        explaining: bool,
        out: list[Drop],
    ) -> list[Drop]:
        self._start(dealer, state, stream, explaining)
        if table.only_picks and guard is None and not (self._is_watched or state.is_overridden):
            self._depth, weights = 1, Weights.of(table, inputs, False)
            for _ in range(table.fixed_picks):
                self._follow(weights.draw(stream), inputs, inputs, out, _NO_CAP)
        else:
            self._table(table, inputs, guard, out, _NO_CAP)
        return out

    def _start(self, dealer: Any, state: DealerState, stream: Stream, explaining: bool) -> int:
        self._dealer: PythonOnly[Any] = dealer
        self._state = state
        self._is_watched: PythonOnly[bool] = explaining or state.hooks is not None
        self._stream = stream
        self._explaining: PythonOnly[bool] = explaining
        if explaining:
            self._assigned: PythonOnly[Any] = {}  # what each `set` last did, as words
        self._taken: Taken = _NOTHING_TAKEN
        self._first_number: int = stream._counter
        self._steps = self._drops = self._depth = self._cards = 0
        self._forecast: Forecast | None = None
        self._is_terse = False  # only which items drop is of interest
        return 0

    def rehearse(
        self,
        forecast: "Forecast",
        table: CompiledTable,
        entry: CompiledEntry | None,
        inputs: Scope,
        scope: Scope,
        guard: Guard | None,
    ) -> list[Drop]:
        """A roll of the table, or one hit of an entry, which is then undone. It calls no hooks."""
        self._start(None, forecast.state, forecast.stream, False)
        self._forecast, self._is_watched, self._is_terse = forecast, False, not forecast.reads_drops
        out: list[Drop] = []
        mark = self._state.begin(True)
        is_done = False
        try:
            if entry is None:
                self._table(table, inputs, guard, out, _NO_CAP)
            else:
                self._give(entry, inputs, scope, guard, out, _NO_CAP)
            is_done = True
        finally:
            if is_done:
                self._state.undo(mark)
            else:
                self._state.abandon(mark)
            self._state.end()
        return out

    def work(self) -> int:
        """What it has done so far."""
        return self._steps + (self._stream._counter - self._first_number) // 4

    def _nested(self, table: CompiledTable, inputs: Scope, guard: Guard | None, out: list[Drop], cap: int) -> int:
        if IN_PYTHON and self._depth >= _SHALLOW and self._depth % _LEVELS == _SHALLOW:
            return self._deeper(table, inputs, guard, out, cap)
        if self._depth == _DEEPEST:
            raise too_deep(table, self._state.is_overridden)
        return self._table(table, inputs, guard, out, cap)

    def _deeper(self, table: CompiledTable, inputs: Scope, guard: Guard | None, out: list[Drop], cap: int) -> int:
        return go_deeper(self._depth, self._state, lambda: self._table(table, inputs, guard, out, cap))

    def _table(self, table: CompiledTable, inputs: Scope, guard: Guard | None, out: list[Drop], cap: int) -> int:
        self._depth += 1
        start = len(out)
        if self._is_watched and self._state.hooks is not None:
            self._state.hooks.call("before_roll", self._dealer, table.name)
        table_state: TableState | None = None
        if table.keeps_state:
            table_state = self._state.of(table)
        elif self._state.is_overridden:
            table_state = self._state.tables.get(table)

        if table.sets and (table_state is None or table_state.kept is None or table_state.forced is not None):
            self._set(table.source, table.sets, inputs)
        if table_state is not None and table_state.forced is not None:
            self._force(table, table_state.forced, inputs, guard, out, cap)
        elif table_state is not None and table_state.kept is not None:
            self._repeat(table, table_state.kept, guard, out, cap)
        else:
            if table.card is not None:
                self._card(table, inputs, self._state.with_variables(inputs) if table.variables else inputs, guard, out)
                if self._explaining and table.sets:
                    _explain(out[start:], self._step_of(table, table.card, "card"))
            else:
                if table.max_drops:
                    cap = min(cap, start + table.max_drops)
                self._entries(table, table_state, inputs, guard, out, cap)
            if table_state is not None and table.once:
                self._state.change(table_state, "kept", [drop.copy() for drop in out[start:]])
            if table_state is not None and table.refills_when_empty and table_state.spent == len(table.stocked):
                self._state.refill(table_state)

        if self._is_watched and self._state.hooks is not None:
            out[start:] = self._state.hooks.after_roll(self._dealer, table.name, out[start:])
        self._depth -= 1
        return 0

    def _entries(
        self,
        table: CompiledTable,
        table_state: TableState | None,
        inputs: Scope,
        guard: Guard | None,
        out: list[Drop],
        cap: int,
    ) -> int:
        race: Race | None = None
        outer: Stream | None = None
        if table.is_stable and self._stream._chooser is None:
            race, outer = Race.__new__(Race), self._stream
            race._start(table, outer)
            self._switch(race.stream_for(None))
        scope = self._state.with_variables(inputs) if table.variables else inputs
        if table.let:
            scope = table.scope(scope, self._stream)
        budget = table.fixed_picks if table.fixed_picks >= 0 else self._picks(table, scope)
        weights = self._state.weights(table, table_state, scope, False)
        opens_distinct = table.distinct is not None and (guard is None or guards.adds_distinct(guard, table))
        if opens_distinct:
            guard, self._taken = open_distinct(guard, self._taken, table)
        picker: Picker | None = None  # needed only if an entry that has a weight or chance may yet not be live
        if table.needs_checks or guard is not None or self._is_watched or self._state.is_overridden:
            picker = Picker.__new__(Picker) if IN_PYTHON or not _SPARE_PICKERS else _SPARE_PICKERS.pop()
            picker._start(self._state, table_state, weights, inputs, scope, guard)  # type: ignore[arg-type]
        elif self._is_terse and self._forecast is not None and self._are_apart(table, cap):
            return self._forecast.sum_up(weights, budget, inputs, scope, out)

        for index in range(len(weights.always)):
            entry = weights.always[index]
            if len(out) < cap and (picker is None or (picker.rate(entry) >= 0 and picker.can_give(entry, self._taken))):
                budget -= entry.cost
                self._hit(entry, picker, race, inputs, scope, guard, out, cap, 0, -1.0)

        number = 0
        while budget >= weights.cheapest and len(out) < cap:
            number += 1
            if picker is None:
                budget -= 1
                self._follow(weights.draw(self._stream), inputs, scope, out, cap)
                continue
            if table.is_stable and race is not None:
                self._steps += len(weights.weighted) >> 4
                entry = race.pick(picker, budget, self._taken)  # type: ignore[assignment]
            else:
                entry = picker.pick(budget, self._taken, self._stream)  # type: ignore[assignment]
            if entry is None:
                break
            budget -= entry.cost
            if picker.is_used(entry):
                self._step(table)
            else:
                rate = picker.rate(entry) if self._explaining else 0.0
                self._hit(entry, picker, race, inputs, scope, guard, out, cap, number, rate)

        for index in range(len(weights.chances)):
            entry = weights.chances[index]
            if len(out) >= cap:
                break
            rate = weights.rate(entry, 0, 1) if picker is None else picker.rate(entry)
            if table.is_stable and race is not None:
                self._switch(race.stream_for(entry))
            succeeds = rate >= 1 or (rate > 0 and self._stream._succeeds(rate))
            if succeeds and (picker is None or picker.can_give(entry, self._taken)):
                self._hit(entry, picker, race, inputs, scope, guard, out, cap, 0, rate)
                if table.takes_first:
                    break

        if picker is not None and table.counters:
            picker.count_misses()
        if picker is not None and table.cooling:
            picker.count_waits()
        if not IN_PYTHON and picker is not None:
            _SPARE_PICKERS.append(picker)
        if table.is_stable and outer is not None:
            self._switch(outer)
        if opens_distinct and guard is not None:
            self._taken = self._taken.close_distinct(guard.open - 1)
        return 0

    def _are_apart(self, table: CompiledTable, cap: int) -> bool:
        """Whether every way is being followed, and the hits of a table that needs no picker are independent."""
        return self._stream._chooser is not None and cap == _NO_CAP and not (table.reaches_state or table.takes_first)

    def _switch(self, stream: Stream) -> int:
        """Draw from another stream, and go on counting the numbers."""
        self._first_number += stream._counter - self._stream._counter
        self._stream = stream
        return 0

    def _follow(self, entry: CompiledEntry, inputs: Scope, scope: Scope, out: list[Drop], cap: int) -> int:
        """A pick that nothing watches or rules out goes straight on through tables of one plain pick."""
        while entry.is_shortcut and entry.child is not None:
            below = Weights.of(entry.child, inputs, False).draw(self._stream)
            if entry.passes_down:
                start = len(out)
                self._follow(below, inputs, scope, out, cap)
                return self._pass_down(entry, out, start, scope)
            entry = below
        if not entry.is_bare:
            return self._give(entry, inputs, scope, None, out, cap)
        if entry.serial >= 0:
            out.append(self._new_drop(entry, entry.fixed_quantity))
        return self._step(entry.owner)

    def _picks(self, table: CompiledTable, scope: Scope) -> int:
        picks: int = table.picks.value(scope, self._stream)
        if picks > _MOST_PICKS:
            raise _past_limit(table, _MOST_PICKS, "picks")
        return max(0, picks)

    def _hit(
        self,
        entry: CompiledEntry,
        picker: Picker | None,
        race: Race | None,
        inputs: Scope,
        scope: Scope,
        guard: Guard | None,
        out: list[Drop],
        cap: int,
        number: int,
        rate: float,
    ) -> int:
        """`number` counts the picks, and is 0 for other hits. `rate` is -1 for an `always` entry."""
        if picker is not None:
            scope = picker.scope_of(entry)
            picker.note_hit(entry, number > 0)
        if entry.owner.is_stable and race is not None:
            self._switch(race.stream_for(entry))
        if self._is_watched and self._state.hooks is not None:
            self._state.hooks.call("on_hit", self._dealer, entry.owner.name, entry.source)
        start = len(out)
        self._give(entry, inputs, scope, guard, out, cap)
        if self._explaining:
            how = f"pick {number}, weight {rate:g}" if number else "always" if rate < 0 else f"chance {rate * 100:g}%"
            _explain(out[start:], self._step_of(entry.owner, entry, how))
        return 0

    def _step_of(self, table: CompiledTable, entry: CompiledEntry, how: str) -> Step:
        sets = [self._assigned[self._depth, id(piece)] for piece in (table.source, entry.source) if piece.set]
        return Step(table.name, entry.name, ", ".join([how, *sets]))

    def _set(self, piece: Any, sets: Sets, scope: Scope) -> int:
        """`piece` is the table or the entry that has them."""
        variables = self._state.variables.copy()
        for name, placed in sets:
            variables[name] = placed.value(
                variables if placed.reads_only_variables else {**scope, **variables}, self._stream
            )
        if self._explaining:
            self._assigned[self._depth, id(piece)] = _in_words(sets, variables)
        return self._state.assign(variables)

    def _quantity(self, entry: CompiledEntry, scope: Scope) -> Any:
        """The entry's `set` runs too. Its other formulas go on reading the `scope` from before that."""
        quantity = entry.fixed_quantity if entry.quantity is None else self._rolled(entry, entry.quantity, scope)
        if entry.sets:
            self._set(entry.source, entry.sets, _with_quantity(scope, quantity) if entry.sets_by_quantity else scope)
        return quantity

    def _rolled(self, entry: CompiledEntry, quantity: PlacedFormula, scope: Scope) -> Any:
        is_item = self._is_terse and entry.child is None and not entry.sets_by_quantity
        if is_item and self._forecast is not None and self._stream._chooser is not None:
            return 1 if self._forecast.is_some(quantity, scope) else 0
        return quantity.value(scope, self._stream)

    def _give(
        self, entry: CompiledEntry, inputs: Scope, scope: Scope, guard: Guard | None, out: list[Drop], cap: int
    ) -> int:
        self._step(entry.owner)
        if entry.gives_by_variables:
            scope = self._state.with_variables(scope)
        if entry.child is None and entry.serial < 0:  # `nothing` may still bring limits
            if entry.sets:
                self._quantity(entry, scope)
            if guard is not None:
                self._take(admit_entry(guard, self._taken, entry))
            return 0
        quantity = self._quantity(entry, scope)
        if quantity is not _ONE and quantity < 1:
            return 0
        if entry.leads_to_parts and entry.child is not None:
            return self._card(entry.child, inputs, scope, guard, out)
        if entry.child is not None:
            return self._roll_child(entry, entry.child, quantity, inputs, scope, guard, out, cap)
        drop = self._new_drop(entry, quantity)
        if (entry.values or entry.text is not None) and not self._is_terse:
            self._finish(drop, entry, scope)
        if guard is not None:
            self._take(admit_entry(guard, self._taken, entry))
        out.append(drop)
        return 0

    def _roll_child(
        self,
        entry: CompiledEntry,
        child: CompiledTable,
        quantity: Any,
        inputs: Scope,
        scope: Scope,
        guard: Guard | None,
        out: list[Drop],
        cap: int,
    ) -> int:
        start = len(out)
        if guard is not None and guard.hands:
            guard = handing.handed_down(guard, entry, inputs)
        if entry.inputs:
            inputs = entry.child_inputs(inputs, scope)
        if guard is not None or entry.needs_guard:
            guard = through(guard, entry)
        times: int = 1 if quantity is _ONE else min(quantity, _MOST_STEPS)
        for _ in range(times):
            if len(out) >= cap:
                break
            self._step(child)
            self._nested(child, inputs, guard, out, cap)
        if entry.passes_down:
            self._pass_down(entry, out, start, scope)
        return 0

    def _card(self, table: CompiledTable, inputs: Scope, scope: Scope, guard: Guard | None, out: list[Drop]) -> int:
        """`scope` is for its own formulas. It is more than the inputs where the card is an entry's."""
        card = table.card
        assert card is not None
        quantity = self._quantity(card, scope)
        if quantity is not _ONE and quantity < 1:
            return 0
        seat: Seat | None = None
        if guard is not None or not table.is_surely_live or self._state.is_overridden:
            seat, outcome = open_card(table, inputs, guard, self._taken)
            if not isinstance(outcome, Taken):
                return 0  # a filter, `distinct` or a limit rules out the card itself
            self._taken = outcome
        self._cards += 1
        if self._cards > 10:
            cards.check_nesting(table, self._cards)
        drop = self._new_drop(card, quantity)
        filled: dict[str, list[Drop]] = {}
        drop._own_label().parts = filled
        scope = scope.copy() if table.readings else scope
        for slot, child in table.slots:
            parts: list[Drop] = []
            self._step(child)
            if seat is not None:
                search: Liveness = Liveness.__new__(Liveness) if IN_PYTHON else ONLY_SEARCH
                search._start(self._state).must_fit(table, seat, self._taken)
            given = table.inputs_of(slot, inputs, scope) if table.slot_inputs and slot in table.slot_inputs else inputs
            self._nested(child, given, None if seat is None else seat.guard, parts, _NO_CAP)
            filled[slot] = parts
            if table.readings and not self._is_terse:
                self._read(table, slot, parts, scope, seat)
            if seat is not None:
                seat = seat.guard.ahead
        self._cards -= 1
        if (card.values or card.text is not None) and not self._is_terse:
            self._finish(drop, card, scope)
        if guard is not None or self._taken is not _NOTHING_TAKEN:
            self._taken = self._taken.within(guard)
        out.append(drop)
        return 0

    def _read(self, card: CompiledTable, slot: str, parts: list[Drop], scope: Scope, seat: Seat | None) -> int:
        """Add to a card's scope what its formulas read of this slot."""
        try:
            for reading in card.readings:
                if reading.slot == slot:
                    scope[reading.name] = reading.of(parts)
        except NoValue as error:
            raise roll_error(card.source.origin, f'slot "{slot}": {error.cause}', error.fix) from None
        if seat is not None and card.handed:
            handed = {each.name: scope[each.name] for each in card.handed if each.slot == slot}
            self._taken = handing.with_values(seat.guard, self._taken, handed)
        return 0

    def _finish(self, drop: Drop, entry: CompiledEntry, scope: Scope) -> int:
        """Its values, and then its text."""
        values = self._values(entry, scope)
        if values:
            drop.data.update(_plain(values))
        if entry.text is not None:
            read: Scope = {}
            for name in entry.text.formula.names:  # in any order
                if name in drop.parts:
                    read[name] = tuple([part.text for part in drop.parts[name]])
                elif name in values or name in scope:
                    read[name] = values[name] if name in values else scope[name]
                else:
                    read[name] = drop.quantity if name == "quantity" else exact(drop.data[name])
            drop._own_label().text = entry.text.value(read, self._stream)
        return 0

    def _force(
        self, table: CompiledTable, entry: CompiledEntry, inputs: Scope, guard: Guard | None, out: list[Drop], cap: int
    ) -> None:
        start = len(out)
        scope = entry.with_state(
            entry.owner.scope(self._state.with_variables(inputs), self._stream), 0, max(0, entry.stock)
        )
        self._give(entry, inputs, scope, guard, out, cap)
        if self._explaining:
            _explain(out[start:], self._step_of(table, entry, "forced"))

    def _repeat(self, table: CompiledTable, kept: list[Drop], guard: Guard | None, out: list[Drop], cap: int) -> None:
        for drop in kept:
            if len(out) < cap and (guard is None or self._take(guards.admit_kept(guard, self._taken, drop))):
                self._drops += 1
                self._step(table)
                out.append(twin := drop.copy())
                if IN_PYTHON:
                    twin.path = (Step(table.name, drop.name, "kept"),) if self._explaining else ()

    def _take(self, outcome: Taken | guards.Refusal) -> bool:
        if isinstance(outcome, Taken):
            self._taken = outcome
        return isinstance(outcome, Taken)

    def _new_drop(self, entry: CompiledEntry, quantity: Any) -> Drop:
        self._drops += 1
        if self._drops > _MOST_DROPS:
            raise _past_limit(entry.owner, _MOST_DROPS, "drops")
        drop = Drop.__new__(Drop)
        drop._label, drop.quantity, drop._data = entry.label, quantity, None
        return drop

    def _values(self, entry: CompiledEntry, scope: Scope) -> Scope:
        """A value may read those before it, unless an input or a `let` has that name."""
        values: Scope = {}
        for name, placed in entry.values:
            values[name] = placed.value({**values, **scope} if values else scope, self._stream)
        return values

    def _pass_down(self, entry: CompiledEntry, out: list[Drop], start: int, scope: Scope) -> int:
        """A table entry's tags, limits, data and values reach its drops. A drop's own data comes first."""
        for index in range(start, len(out)):
            drop = out[index]
            if entry.marks_drops:
                drop._label = drop._label.under(entry.label)
            if (entry.has_data or entry.values) and not self._is_terse and isinstance(drop.data, dict):
                drop._data = {**copy_data(entry.source.data or {}), **_plain(self._values(entry, scope)), **drop._data}
        return 0

    def _step(self, table: CompiledTable) -> int:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _past_limit(table, _MOST_STEPS, "hits and nested rolls")
        if self._stream._counter - self._first_number > _MOST_NUMBERS:
            raise _past_limit(table, _MOST_NUMBERS, "dice and draws")
        return 0


def _plain(values: Scope) -> Scope:
    return {name: plain(value) for name, value in values.items()}


def _with_quantity(scope: Scope, quantity: Any) -> Scope:
    return {**scope, "quantity": max(0, quantity)}


def _in_words(sets: Sets, variables: Scope) -> str:
    return ", ".join([f"{name} = {variables[name]}" for name, _ in sets])


def _explain(drops: list[Drop], step: Step) -> None:
    for drop in drops:
        drop.path = (step, *drop.path)


def _past_limit(table: CompiledTable, limit: int, things: str) -> RollError:
    cause = f"one roll has more than the limit of {limit:,} {things}"
    fix = "Lower its picks or quantities, or roll it several times."
    return roll_error(table.source.origin, cause, fix, is_endless=True)
