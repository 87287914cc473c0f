"""Every way that the slots of one card can be filled."""

from collections import defaultdict
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.dealing.program.table import CompiledTable, Scope
from lootwright.dealing.rules import PlacedFormula, cards, handing
from lootwright.formulas.nodes import Name
from lootwright.odds.budget import Growth
from lootwright.odds.building.numbers import Counts
from lootwright.odds.building.part_data import read_by
from lootwright.odds.building.states import Site, State, mixed, then
from lootwright.odds.circuit.nodes import BLANK, Link, Node, Term, is_blank, mix
from lootwright.tables.graph import reachable
from lootwright.tables.parts import OWN_KEYS, Reading

if TYPE_CHECKING:
    from lootwright.odds.building.builder import Builder


class Filling(NamedTuple):
    state: State
    parts: tuple[Any, ...] = ()  # each slot with its drops, if the card's own drop is to be logged
    read: tuple[tuple[str, Any], ...] = ()  # the value of each Reading that still matters


class _Summand(NamedTuple):
    """Of a card's value whose mean is asked for."""

    key: str
    placed: PlacedFormula
    readings: list[Reading]


class CardRoll:
    """The mean of a sum is the sum of the means, and summands with dice of their own are independent. So where it can,
    each summand of a value is counted as soon as its slots are filled, and what it read is forgotten. That is so for
    the `counted_keys`."""

    def __init__(
        self, builder: "Builder", card: CompiledTable, site: Site, scope: Scope, counts: Counts, is_logged: bool
    ) -> None:
        assert card.card is not None
        observable, values = builder.observable, dict(card.card.values)
        self._builder, self._card, self._site, self._scope = builder, card, site, scope
        self._quantity, self._is_logged = counts.mean, is_logged
        asked = {key: values[key] for key in observable.data_keys if key in values}
        is_single = counts.amounts.keys() == {1}
        is_apart = is_single and all(placed.formula.names.isdisjoint(values) for placed in asked.values())
        self.counted_keys = list(asked) if not is_logged and (is_apart or not observable.lists_data) else []
        self._lasting = [*card.handed]
        if is_logged or not self.counted_keys:
            keys = {*asked, *(builder.keys_read if is_logged else ())}
            self._lasting += read_by(card, [placed.formula for key, placed in values.items() if key in keys])
        slots = [slot for slot, _ in card.slots]
        self._summands: dict[str, list[_Summand]] = defaultdict(list)  # by the last slot that each reads
        counted = defaultdict(list)  # by slot, the keys that its parts count as they drop: a summand is just theirs
        for key in [key for key in self.counted_keys if key not in observable.muted(card.card, site.mark)]:
            plain = {f"{slot}.{key}": (slot, child) for slot, child in card.slots if is_single}
            for formula in asked[key].formula.summands():
                if isinstance(formula.root, Name) and formula.root.name in plain and key not in OWN_KEYS:
                    slot, child = plain.pop(formula.root.name)
                    if _gives_singles(child):
                        counted[slot].append(key)
                        continue
                readings = read_by(card, [formula])
                last = max((each.slot for each in readings), key=slots.index, default=slots[0])
                self._summands[last].append(_Summand(key, PlacedFormula(formula, asked[key].origin), readings))
        self._marks = {slot: observable.for_parts(card.card, site.mark, counted[slot]) for slot in slots}

    def fillings(self, state: State, seat: cards.Seat | None) -> dict[Filling, Node]:
        filled: dict[Filling, Node] = {Filling(state): BLANK}
        growth = Growth(self._builder.budget)
        for place, (slot, child) in enumerate(self._card.slots):
            alike = takewhile(lambda each: each[1] is child, self._card.slots[place:])  # noqa: B023
            if place and self._card.slots[place - 1][1] is not child:
                growth = Growth(self._builder.budget)
            growth.enter(len(filled), len(list(alike)))
            later = [each for name, _ in self._card.slots[place + 1 :] for each in self._summands[name]]
            lasting = [*self._lasting, *[reading for each in later for reading in each.readings]]
            filled = then(filled, partial(self._fill, slot, child, seat, lasting), self._builder.budget)
            seat = seat and seat.guard.ahead
        return filled

    def _fill(
        self, slot: str, child: CompiledTable, seat: cards.Seat | None, lasting: list[Reading], so_far: Filling
    ) -> dict[Filling, Node]:
        builder, card, inputs = self._builder, self._card, self._site.inputs
        if seat is not None:
            builder.space.supposing(so_far.state.snapshots).must_fit(card, seat, so_far.state.taken)
        if slot in card.slot_inputs:
            inputs = card.inputs_of(slot, inputs, {**self._scope, **dict(so_far.read)})
        needed = [*lasting, *[reading for each in self._summands[slot] for reading in each.readings]]
        readings = [each for each in needed if each.slot == slot]
        state = so_far.state._replace(log=()) if readings or self._is_logged else so_far.state
        ends = builder.table(child, builder.site(inputs, seat and seat.guard, self._marks[slot]), state)
        if builder.observable.traces:
            ends = {end: node if is_blank(node) else Link(node, (card, slot)) for end, node in ends.items()}
        if state.log is None and not self._summands[slot]:
            return {Filling(end, *so_far[1:]): node for end, node in ends.items()}

        builder.budget.spend(len(ends))
        terms: dict[Filling, list[Term]] = defaultdict(list)
        for end, node in ends.items():
            drops = [each.drop() for each in end.log or ()] if readings else []
            read = dict(so_far.read) | {each.name: each.of(drops) for each in readings}
            taken = end.taken
            if seat is not None and card.handed:
                taken = handing.with_values(seat.guard, taken, {it.name: read.get(it.name) for it in card.handed})
            parts = (*so_far.parts, (slot, end.log)) if self._is_logged else ()
            kept = tuple([(each.name, read[each.name]) for each in lasting if each.name in read])
            terms[Filling(State(end.snapshots, taken, None, None), parts, kept)].append(
                (1, node, self._worth(slot, read))
            )
        return mixed(terms)

    def _worth(self, slot: str, read: Scope) -> Node:
        scope, numbers, observable = {**self._scope, **read}, self._builder.numbers, self._builder.observable
        node = BLANK
        for key, placed, _ in self._summands[slot]:
            if observable.lists_data:
                values = numbers.sizes(self._card.card, key, scope, placed)
            else:
                values = {numbers.data_mean(self._card.card, key, scope, placed) * self._quantity: 1}
            node = mix([(1, node, observable.summand(self._card.card, self._site.mark, key, values))])
        return node


def _gives_singles(table: CompiledTable) -> bool:
    """Whether each drop is a new one, with a quantity of 1 and no parts."""
    tables = reachable([table], lambda each: [entry.child for entry in each.entries if entry.child is not None])
    items = [entry for each in tables for entry in each.entries if entry.child is None]
    return not any(each.card or each.once for each in tables) and all(it.source.quantity.constant == 1 for it in items)
