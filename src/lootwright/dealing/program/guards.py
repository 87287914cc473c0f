"""What rules an item out from above: filters, `distinct`, and the limits of a card's other parts.

A Guard flows down into nested tables. What has been Taken is threaded through the roll. Neither is ever
changed in place, so looking ahead needs no undoing.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.portable import Whole
from lootwright.tables import Drop
from lootwright.tables.entry import Limit
from lootwright.tables.parts import Reading

if TYPE_CHECKING:
    from lootwright.dealing.engine.cards import Seat

_NOTHING: frozenset[Any] = frozenset()
_FIRST_BIT: Whole = 1


class Part(NamedTuple):
    slot: str
    name: str
    tags: frozenset[str]
    inside: int  # how many of the open cards hold it, from the outermost


class Ban(NamedTuple):
    """A limit in force. It holds within the open card at `depth`: the nearest that has such a slot."""

    slot: str
    limit: Limit
    owner: str
    depth: int


class Taken(NamedTuple):
    seen: tuple[Whole, ...] = ()  # for each open `distinct`, a bit for each item or listed tag that has dropped
    parts: tuple[Part, ...] = ()
    bans: tuple[Ban, ...] = ()
    handed: tuple[tuple[int, str, Any], ...] = ()  # by the depth of its card, what later slots read of a part

    def within(self, guard: "Guard") -> "Taken":
        """Without what belonged to tables and cards that were opened below this guard."""
        depth = len(guard.cards)
        if not depth:
            return _taken((self.seen[: guard.open], (), (), ()))
        parts = [part if part.inside <= depth else Part(*part[:3], depth) for part in self.parts]
        bans = [ban for ban in self.bans if ban.depth < depth]
        handed = self.handed and tuple([each for each in self.handed if each[0] <= depth])
        return _taken((self.seen[: guard.open], tuple(dict.fromkeys(parts)), tuple(bans), handed))


class Refusal(NamedTuple):
    """Why an item is ruled out. If a limit is the cause, `ban` is that limit and `name` what it forbids."""

    ban: Ban | None = None
    name: str = ""


class Guard(NamedTuple):
    only: frozenset[str] | None = None
    exclude: frozenset[str] = _NOTHING
    tags: frozenset[str] = _NOTHING  # of the table entries above, back to the nearest card
    limits: tuple[tuple[str, Limit], ...] = ()  # likewise
    distinct: tuple[tuple[int, Any], ...] = ()  # each as its place in `seen`, and True or its tags
    open: int = 0  # the length of `seen`
    cards: tuple[frozenset[str], ...] = ()  # for each open card, the slots in it and in its nested cards
    slot: str = ""
    ahead: "Seat | None" = None  # the card's later slots, for Liveness
    hands: tuple[tuple[Reading, Any], ...] = ()  # see engine/handing.py


NOTHING_TAKEN = Taken()
NO_GUARD = Guard()
_REFUSED = Refusal()
# From a tuple of their fields, several times faster than by calling the class.
_guard: Callable[[Any], Guard] = partial(tuple.__new__, Guard)
_taken: Callable[[Any], Taken] = partial(tuple.__new__, Taken)
_part: Callable[[Any], Part] = partial(tuple.__new__, Part)


def through(guard: Guard, entry: CompiledEntry) -> Guard:
    """The guard below an entry for a table."""
    if not entry.tags and not entry.limits:
        return guard
    limits = guard.limits + tuple([limit for limit in entry.limits if limit not in guard.limits])
    return _guard((*guard[:2], guard.tags | entry.tags, limits, *guard[4:]))


def adds_distinct(guard: Guard | None, table: CompiledTable) -> bool:
    """A table above with the same `distinct` has seen all that this one would."""
    return table.distinct is not None and (guard is None or table.distinct not in [each for _, each in guard.distinct])


def open_distinct(guard: Guard, taken: Taken, table: CompiledTable) -> tuple[Guard, Taken]:
    distinct = (*guard.distinct, (guard.open, table.distinct))
    return _guard((*guard[:4], distinct, guard.open + 1, *guard[6:])), _taken(((*taken.seen, 0), *taken[1:]))


def close_distinct(guard: Guard, taken: Taken) -> Taken:
    return _taken((taken.seen[: guard.open - 1], taken.parts, taken.bans, taken.handed))


def inside_card(guard: Guard, slots: frozenset[str]) -> Guard:
    """Parts are not drops of the tables around the card, so only `exclude` and limits reach them."""
    return Guard(None, guard.exclude, _NOTHING, (), (), guard.open, (*guard.cards, slots))


def in_slot(guard: Guard, slot: str, ahead: "Seat | None" = None, hands: tuple[Any, ...] = ()) -> Guard:
    return Guard(*guard[:7], slot, ahead, hands)


def admit_entry(
    guard: Guard, taken: Taken, entry: CompiledEntry, opening: frozenset[str] | None = None
) -> Taken | Refusal:
    """What is taken once this item, `nothing`, or card (with the slots in `opening`) has dropped."""
    return _admit(guard, taken, entry.name, entry.serial, entry.tags, entry.limits, opening)


def admit_kept(guard: Guard, taken: Taken, drop: Drop) -> Taken | Refusal:
    """The same for a drop that a `once` table kept."""
    slots = _slots_of(drop) if drop.parts else None
    outcome = _admit(guard, taken, drop.name, drop._label.serial, drop.tags, drop._label.limits, slots)
    if slots is None:
        return outcome
    for slot, parts in drop.parts.items():
        for part in parts:
            if isinstance(outcome, Taken):
                outcome = admit_kept(in_slot(inside_card(guard, slots), slot), outcome, part)
    return outcome.within(guard) if isinstance(outcome, Taken) else outcome


def _slots_of(drop: Drop) -> frozenset[str]:
    nested = [slot for parts in drop.parts.values() for part in parts for slot in _slots_of(part)]
    return frozenset(drop.parts).union(nested)


def _admit(
    guard: Guard,
    taken: Taken,
    name: str,
    serial: int,
    tags: frozenset[str],
    limits: tuple[tuple[str, Limit], ...],
    opening: frozenset[str] | None,
) -> Taken | Refusal:
    only, exclude, inherited, inherited_limits, distinct, _, cards, slot, _, _ = guard
    is_item = serial >= 0
    if inherited:
        tags = tags | inherited
    if exclude and (not exclude.isdisjoint(tags) or (is_item and name in exclude)):
        return _REFUSED
    if only is not None and is_item and name not in only and only.isdisjoint(tags):
        return _REFUSED
    if not distinct and not cards and opening is None:
        return taken

    seen, parts, bans, handed = taken
    for place, listed in distinct:
        marks = (_FIRST_BIT << serial if is_item else 0) if listed is True else _bits(listed, tags)
        if seen[place] & marks:
            return _REFUSED
        if is_item:
            seen = (marks | seen[0],) if len(seen) == 1 else (*seen[:place], seen[place] | marks, *seen[place + 1 :])

    for ban in bans:
        if is_item and ban.slot == slot and not ban.limit.allows(name, tags):
            return Refusal(ban, name)
    around = cards if opening is None else (*cards, opening)
    for limited, limit in inherited_limits + limits:
        depths = [depth for depth, slots in enumerate(around) if limited in slots]
        if depths:
            ban = Ban(limited, limit, name, max(depths))
            for part in parts:
                if part.slot == limited and part.inside > ban.depth and not limit.allows(part.name, part.tags):
                    return Refusal(ban, part.name)
            if ban not in bans:
                bans += (ban,)
    if is_item and cards and (part := _part((slot, name, tags, len(cards)))) not in parts:
        parts += (part,)
    return _taken((seen, parts, bans, handed))


def _bits(listed: tuple[str, ...], tags: frozenset[str]) -> Whole:
    return sum([_FIRST_BIT << place for place, tag in enumerate(listed) if tag in tags])
