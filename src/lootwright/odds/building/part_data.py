"""The data of parts, as far as cards read it. Only those keys are followed: each way that they fall is a state."""

from collections.abc import Collection, Iterable
from typing import Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.formulas import Formula, exact, plain
from lootwright.odds.building.numbers import Numbers
from lootwright.odds.circuit.nodes import Number
from lootwright.tables.parts import Reading, data_of, is_readable

Data = frozenset[tuple[str, Any]]  # keys, with their values as formulas have them


def read_by(card: CompiledTable, formulas: Iterable[Formula]) -> list[Reading]:
    """What these read of a card's parts, themselves or through its values."""
    assert card.card is not None
    names = {name for formula in formulas for name in formula.names}
    for name, placed in reversed(card.card.values):
        names |= placed.formula.names if name in names else set()
    return [reading for reading in card.readings if reading.name in names]


def keys_read(cards: list[CompiledTable], asked: Collection[str]) -> frozenset[str]:
    """Those that can bear on a slot's inputs, or on a card's value of an `asked` key."""
    keys = frozenset(reading.key for card in cards for reading in card.handed)
    values = [(card, name, placed.formula) for card in cards if card.card for name, placed in card.card.values]
    while (
        more := {it.key for card, name, value in values if name in {*keys, *asked} for it in read_by(card, [value])}
        - keys
    ):
        keys |= more
    return keys


def as_data(data: Any, keys: Collection[str]) -> Data:
    found = data if isinstance(data, dict) else {}
    return frozenset((key, exact(found[key])) for key in keys if is_readable(found.get(key)))


def data_outcomes(entry: CompiledEntry, scope: Scope, keys: Collection[str], numbers: Numbers) -> dict[Data, Number]:
    """Each way that the data which an entry gives can fall."""
    if not keys:
        return {frozenset(): 1}
    if not entry.values:
        return {as_data(data_of(entry.source), keys): numbers.of(1)}
    found: dict[Data, Number] = {}
    for values, chance in numbers.values(entry, keys, scope):
        data = as_data({**data_of(entry.source), **{name: plain(each) for name, each in values.items()}}, keys)
        found[data] = found.get(data, 0) + chance
    return found
