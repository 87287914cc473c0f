"""The slots of a card that is being filled, and what of the earlier parts can matter to the later ones."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.dealing.engine.handing import hands_of
from lootwright.dealing.program import guards
from lootwright.dealing.program.guards import Guard, Refusal, Taken, or_empty
from lootwright.dealing.program.placed_formula import roll_error
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.errors import RollError
from lootwright.tables.graph import reachable


class Reach(NamedTuple):
    """What lies in a slot and in those after it."""

    slots: frozenset[str]
    limited: frozenset[str]  # the slots that limits there name
    tables: frozenset[CompiledTable]


class Seat:
    """One slot of a card that is being filled. Its guard leads on to the next slot, or to the outer card's."""

    def __init__(self, card: CompiledTable, index: int, inputs: Scope, inside: Guard, ahead: "Seat | None") -> None:
        self.card = card
        self.slot: str = card.slots[index][0]
        self.table: CompiledTable = card.slots[index][1]
        self.inputs = inputs
        self.guard: Guard = guards.in_slot(
            inside, self.slot, ahead, hands_of(card, self.slot) if card.slot_inputs else ()
        )
        self.reach: Reach = reaches(card)[index]
        # The keys of what had been taken when the rest was found to fit; None if that could change with the dealer.
        is_steady = not (card.reaches_state or card.calls_functions) and (ahead is None or ahead.fitting is not None)
        self.fitting: set[Any] | None = set() if is_steady else None


def open_card(card: CompiledTable, inputs: Scope, guard: Guard | None, taken: Taken) -> tuple[Seat, Taken | Refusal]:
    """Its first slot, and what is taken once the card itself has dropped."""
    assert card.card is not None
    guard = or_empty(guard)
    recent = card.opened
    if recent is not None and recent[0] is inputs and recent[1] is guard and _is_same(recent[2], taken):
        return recent[3], recent[4]
    check_nesting(card, len(guard.cards) + 1)
    slots = reaches(card)[0].slots
    outcome = guards.admit_entry(guard, taken, card.card, slots)
    inside = guards.inside_card(guard, slots)
    if card.distinct is not None and isinstance(outcome, Taken):
        inside, outcome = guards.open_distinct(inside, outcome, card)
    seat = guard.ahead
    for index in range(len(card.slots) - 1, -1, -1):
        seat = Seat(card, index, inputs, inside, seat)
    if isinstance(outcome, Taken) and card.distinct is None:
        opened: Taken = outcome
        opened.start_remembering()
    card.opened = (inputs, guard, taken, seat, outcome)
    assert seat is not None
    return seat, outcome


def _is_same(one: Taken, other: Taken) -> bool:
    return one is other or bool(one.key() == other.key())


def check_nesting(card: CompiledTable, depth: int) -> None:
    if depth > limits.CARD_NESTING:
        cause = f"cards are nested more than the limit of {limits.CARD_NESTING} deep"
        raise roll_error(card.source.origin, cause, "Make it less likely to hold itself.")


def outlook(seat: Seat, taken: Taken, spent: tuple[CompiledEntry, ...]) -> tuple[Taken, tuple[CompiledEntry, ...]]:
    """Only what can matter from this slot on, so that a search knows two ways that come to the same."""
    slots, limited, tables = seat.reach
    later = seat.guard.ahead
    while later is not None:
        if not later.reach.tables <= tables or not later.reach.slots <= slots:
            slots, limited, tables = (
                slots | later.reach.slots,
                limited | later.reach.limited,
                tables | later.reach.tables,
            )
        later = later.guard.ahead
    parts = tuple(part for part in taken.parts if part.slot in limited)
    bans = tuple(ban for ban in taken.bans if ban.slot in slots)
    taken = Taken(taken.seen, parts, bans, taken.handed)
    if len(taken.seen) > seat.guard.open or parts or bans or taken.handed:
        taken = taken.within(seat.guard)
    return taken, tuple(sorted((entry for entry in spent if entry.owner in tables), key=_place)) if spent else spent


def reaches(card: CompiledTable) -> list[Reach]:
    if card.ahead is None:
        found, reach = [], Reach(frozenset(), frozenset(), frozenset())
        for slot, child in reversed(card.slots):
            tables: list[CompiledTable] = reachable([child], _children)
            slots = [slot, *(name for table in tables for name, _ in table.slots)]
            limited = [name for table in tables for entry in table.entries for name, _ in entry.limits]
            limited += [name for table in tables if table.card is not None for name, _ in table.card.limits]
            reach = Reach(reach.slots.union(slots), reach.limited.union(limited), reach.tables.union(tables))
            found.append(reach)
        card.ahead = list(reversed(found))
    ahead: list[Reach] = card.ahead
    return ahead


def clash(card: CompiledTable, blocked: Seat | None, refusals: Iterable[Refusal]) -> RollError:
    """The error for a card that cannot be filled."""
    reasons = [f'"{ban.owner}" does not allow "{name}" as {ban.slot}' for ban, name in refusals if ban is not None]
    cause = "the card cannot be filled"
    if blocked is not None:
        cause += f': table "{blocked.table.name}" has no live entry for slot "{blocked.slot}"'
    if reasons:
        fix = "Add a part that fits, or loosen the limits."
        return roll_error(card.source.origin, f"{cause}, since {', and '.join(reasons)}", fix)
    return roll_error(card.source.origin, cause, 'Check its stock, "when", "with", "distinct" and the filters.')


def _place(entry: CompiledEntry) -> tuple[str, int]:
    """In a table with cooldowns, the order of the hits matters."""
    return entry.owner.name, 0 if entry.owner.cooling else entry.index


def _children(table: CompiledTable) -> list[CompiledTable]:
    return [entry.child for entry in table.entries if entry.child is not None] + [child for _, child in table.slots]
