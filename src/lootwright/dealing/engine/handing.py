"""What the parts of a card hand to its later slots, as far as that is known before they are rolled.

A slot's guard has `hands`: each Reading of it that later slots need, with what the table entries above give it. That
is () for nothing, (value,), or None if it depends on dice. What has been handed is part of what is Taken.
"""

from typing import Any

from lootwright.dealing.program.guards import Guard, Taken, in_slot
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.formulas import arithmetic
from lootwright.tables.parts import Reading


def handed_down(guard: Guard, entry: CompiledEntry, inputs: Scope) -> Guard:
    """Below an entry for a table, whose data reaches the part."""
    hands = tuple([(it, _given(entry, it.key, inputs, above)) for it, above in guard.hands])
    return in_slot(guard, guard.slot, guard.ahead, hands)


def with_part(guard: Guard, taken: Taken, entry: CompiledEntry, inputs: Scope) -> Taken:
    """Supposing that this item, card or `nothing` fills the slot."""
    quantity = entry.fixed_quantity
    if entry.quantity is not None:
        quantity = entry.quantity.value(inputs, None) if entry.quantity.reads_only_inputs else None
    own = {"name": entry.name, "tags": tuple(sorted(entry.tags | guard.tags)), "quantity": quantity}
    values: Scope = {}
    for reading, above in guard.hands:
        given = _given(entry, reading.key, inputs, above)
        if entry.serial < 0 or (quantity is not None and quantity < 1):
            values[reading.name] = reading.blank
        elif reading.key in own:
            values[reading.name] = own[reading.key]
        elif given is not None:
            values[reading.name] = given[0] if given else reading.blank
    return with_values(guard, taken, values)


def with_values(guard: Guard, taken: Taken, values: Scope) -> Taken:
    """`guard` is a slot's, and the values are by the names of its card's Readings."""
    handed = [(len(guard.cards), name, value) for name, value in values.items() if value is not None]
    return Taken(taken.seen, taken.parts, taken.bans, tuple(dict.fromkeys([*taken.handed, *handed])))


def supposed_inputs(card: CompiledTable, slot: str, inputs: Scope, guard: Guard, taken: Taken) -> Scope | None:
    """Those of a slot's table. None if they depend on what is not known."""
    values = {name: value for depth, name, value in taken.handed if depth == len(guard.cards)}
    for _, placed in card.slot_inputs[slot]:
        if not all(name in values or name in inputs for name in placed.formula.names):  # in any order
            return None
    return card.inputs_of(slot, inputs, {**inputs, **values})


def hands_of(card: CompiledTable, slot: str) -> tuple[tuple[Reading, Any], ...]:
    return tuple([(reading, ()) for reading in card.foreseen if reading.slot == slot])


def _given(entry: CompiledEntry, key: str, inputs: Scope, above: Any) -> Any:
    for name, placed in entry.values:
        if name == key:
            return (
                (arithmetic.exact(arithmetic.plain(placed.value(inputs, None))),) if placed.reads_only_inputs else None
            )
    value = entry.source.data.get(key) if entry.has_data and isinstance(entry.source.data, dict) else None
    try:
        return above if value is None else (arithmetic.exact(value),)
    except arithmetic.NoValue:  # which the roll reports, if it comes to this part
        return None
