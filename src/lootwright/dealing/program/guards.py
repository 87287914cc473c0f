"""What rules an item out from above: filters, `distinct`, and the limits of a card's other parts.

A Guard flows down into nested tables. What has been Taken is threaded through the roll. Neither is ever
changed in place, so looking ahead needs no undoing. Where there is no guard, callers pass None.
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

try:
    import cython
except ImportError:
    from lootwright import uncompiled as cython  # type: ignore[no-redef]

_NOTHING: frozenset[Any] = frozenset()
_MOVES_REMEMBERED = 2000  # by one card
_FIRST_BIT: Whole = 1
_UNSEEN: tuple[Whole, ...] = (0,)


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


@cython.freelist(32)
@cython.cclass
class Taken:
    """`seen` has, for each open `distinct`, a bit for each item or listed tag that has dropped. `handed` is what later
    slots read of a part, by the depth of its card.

    Within a card it remembers what it led to, and what it fitted. So a card that is rolled often is a small automaton.
    """

    def __init__(
        self,
        seen: tuple[Whole, ...] = (),
        parts: tuple[Part, ...] = (),
        bans: tuple[Ban, ...] = (),
        handed: tuple[tuple[int, str, Any], ...] = (),
    ) -> None:
        self.seen = seen
        self.parts = parts
        self.bans = bans
        self.handed = handed
        self.fits: Seat | None = None  # the slot from which on the card was last found to be fillable
        self.room: list[int] | None = None  # how many more moves its card may remember
        self._moves: dict[CompiledEntry, tuple[Guard, Any]] | None = None
        self._key: Any = None

    def key(self) -> Any:
        if self._key is None:
            self._key = (self.seen, self.parts, self.bans, self.handed)
        return self._key

    def changed(self, seen: tuple[Whole, ...], parts: tuple[Part, ...], bans: tuple[Ban, ...]) -> "Taken":
        taken: Taken = Taken.__new__(Taken)
        taken.seen, taken.parts, taken.bans, taken.handed, taken.room = seen, parts, bans, self.handed, self.room
        taken.fits = taken._moves = taken._key = None
        return taken

    def start_remembering(self) -> None:
        if self.room is None:
            self.room = [_MOVES_REMEMBERED]

    def close_distinct(self, place: int) -> "Taken":
        """Without what the `distinct` at this place in `seen` has seen, or any that was opened after it."""
        return self.changed(self.seen[:place], self.parts, self.bans)

    def within(self, guard: "Guard | None") -> "Taken":
        """Without what belonged to tables and cards that were opened below this guard."""
        if guard is None:
            return NOTHING_TAKEN
        depth = len(guard.cards)
        if not depth:
            return Taken(self.seen[: guard.open]) if guard.open else NOTHING_TAKEN
        parts = [part if part.inside <= depth else Part(*part[:3], depth) for part in self.parts]
        bans = [ban for ban in self.bans if ban.depth < depth]
        taken = self.changed(self.seen[: guard.open], tuple(dict.fromkeys(parts)), tuple(bans))
        if self.handed:
            taken.handed = tuple([each for each in self.handed if each[0] <= depth])
        return taken

    def __hash__(self) -> int:
        return hash(self.key())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Taken) and self.key() == other.key())


class Refusal(NamedTuple):
    """Why an item is ruled out. If a limit is the cause, `ban` is that limit and `name` what it forbids."""

    ban: Ban | None = None
    name: str = ""


@cython.freelist(16)
@cython.cclass
class Guard:
    def __init__(self, only: frozenset[str] | None = None, exclude: frozenset[str] = _NOTHING) -> None:
        self.only = only
        self.exclude = exclude
        self.tags: frozenset[str] = _NOTHING  # of the table entries above, back to the nearest card
        self.limits: tuple[tuple[str, Limit], ...] = ()  # likewise
        self.distinct: tuple[tuple[int, Any], ...] = ()  # each as its place in `seen`, and True or its tags
        self.open = 0  # the length of `seen`
        self.cards: tuple[frozenset[str], ...] = ()  # for each open card, the slots in it and in its nested cards
        self.slot = ""
        self.ahead: Seat | None = None  # the card's later slots, for Liveness
        self.hands: tuple[tuple[Reading, Any], ...] = ()  # see engine/handing.py
        self._key: Any = None

    def key(self) -> Any:
        if self._key is None:
            within = (self.distinct, self.open, self.cards, self.slot, self.ahead, self.hands)
            self._key = (self.only, self.exclude, self.tags, self.limits, within)
        return self._key

    def copy(self) -> "Guard":
        """To be changed before it is used."""
        twin: Guard = Guard.__new__(Guard)
        twin.only, twin.exclude, twin.tags, twin.limits = self.only, self.exclude, self.tags, self.limits
        twin.distinct, twin.open, twin.cards = self.distinct, self.open, self.cards
        twin.slot, twin.ahead, twin.hands, twin._key = self.slot, self.ahead, self.hands, None
        return twin

    def __hash__(self) -> int:
        return hash(self.key())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Guard) and self.key() == other.key())


NOTHING_TAKEN = Taken()
_EMPTY = Guard()
_REFUSED = Refusal()
_part: Callable[[Any], Part] = partial(tuple.__new__, Part)  # several times faster than calling the class


def or_empty(guard: Guard | None) -> Guard:
    """The empty guard is always the same one, since remembered moves know their guard by identity."""
    return _EMPTY if guard is None else guard


def through(guard: Guard | None, entry: CompiledEntry) -> Guard:
    """The guard below an entry for a table."""
    guard = or_empty(guard)
    if not entry.tags and not entry.limits:
        return guard
    below = guard.copy()
    below.tags = guard.tags | entry.tags
    if entry.limits:
        below.limits = guard.limits + tuple([limit for limit in entry.limits if limit not in guard.limits])
    return below


def adds_distinct(guard: Guard | None, table: CompiledTable) -> bool:
    """A table above with the same `distinct` has seen all that this one would."""
    return table.distinct is not None and (guard is None or table.distinct not in [each for _, each in guard.distinct])


def open_distinct(guard: Guard | None, taken: Taken, table: CompiledTable) -> tuple[Guard, Taken]:
    guard = or_empty(guard)
    inside = guard.copy()
    inside.distinct, inside.open = guard.distinct + ((guard.open, table.distinct),), guard.open + 1  # noqa: RUF005
    return inside, taken.changed(taken.seen + _UNSEEN, taken.parts, taken.bans)


def inside_card(guard: Guard, slots: frozenset[str]) -> Guard:
    """Parts are not drops of the tables around the card, so only `exclude` and limits reach them."""
    inside = Guard(None, guard.exclude)
    inside.open, inside.cards = guard.open, (*guard.cards, slots)
    return inside


def in_slot(guard: Guard, slot: str, ahead: "Seat | None" = None, hands: tuple[Any, ...] = ()) -> Guard:
    seated = guard.copy()
    seated.slot, seated.ahead, seated.hands = slot, ahead, hands
    return seated


def admit_entry(
    guard: Guard, taken: Taken, entry: CompiledEntry, opening: frozenset[str] | None = None
) -> Taken | Refusal:
    """What is taken once this item, `nothing`, or card (with the slots in `opening`) has dropped."""
    move = None if taken._moves is None else taken._moves.get(entry)
    if move is not None and move[0] is guard:
        known: Taken | Refusal = move[1]
        return known
    outcome = _admit(guard, taken, entry.name, entry.serial, entry.tags, entry.limits, opening)
    if taken.room is not None and taken.room[0] > 0 and opening is None and outcome is not taken:
        taken.room[0] -= 1
        if taken._moves is None:
            taken._moves = {}
        taken._moves[entry] = (guard, outcome)
    return outcome


def admit_kept(guard: Guard, taken: Taken, drop: Drop) -> Taken | Refusal:
    """The same for a drop that a `once` table kept."""
    slots = _slots_of(drop) if drop.parts else None
    outcome = _admit(guard, taken, drop.name, drop._label.serial, drop.tags, drop._label.limits, slots)
    if slots is None or not isinstance(outcome, Taken):
        return outcome
    taken = outcome
    for slot, parts in drop.parts.items():
        for part in parts:
            outcome = admit_kept(in_slot(inside_card(guard, slots), slot), taken, part)
            if not isinstance(outcome, Taken):
                return outcome
            taken = outcome
    return taken.within(guard)


def _slots_of(drop: Drop) -> frozenset[str]:
    nested = [slot for parts in drop.parts.values() for part in parts for slot in sorted(_slots_of(part))]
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
    is_item = serial >= 0
    if guard.tags:
        tags = tags | guard.tags
    if guard.exclude and (not guard.exclude.isdisjoint(tags) or (is_item and name in guard.exclude)):
        return _REFUSED
    if guard.only is not None and is_item and name not in guard.only and guard.only.isdisjoint(tags):
        return _REFUSED
    if not guard.distinct and not guard.cards and opening is None:
        return taken

    seen, parts, bans = taken.seen, taken.parts, taken.bans
    for place, listed in guard.distinct:
        marks = (_FIRST_BIT << serial if is_item else 0) if listed is True else _bits(listed, tags)
        if seen[place] & marks:
            return _REFUSED
        if is_item:
            seen = (marks | seen[0],) if len(seen) == 1 else (*seen[:place], seen[place] | marks, *seen[place + 1 :])

    for ban in bans:
        if is_item and ban.slot == guard.slot and not ban.limit.allows(name, tags):
            return Refusal(ban, name)
    around = guard.cards if opening is None else (*guard.cards, opening)
    for limited, limit in guard.limits + limits:
        depth = _innermost(around, limited)
        if depth >= 0:
            ban = Ban(limited, limit, name, depth)
            for part in parts:
                if part.slot == limited and part.inside > ban.depth and not limit.allows(part.name, part.tags):
                    return Refusal(ban, part.name)
            if ban not in bans:
                bans += (ban,)
    if is_item and guard.cards and (part := _part((guard.slot, name, tags, len(guard.cards)))) not in parts:
        parts += (part,)
    return taken.changed(seen, parts, bans)


def _innermost(cards: tuple[frozenset[str], ...], slot: str) -> int:
    """The depth of the nearest open card that has such a slot, or -1."""
    for depth in range(len(cards) - 1, -1, -1):
        if slot in cards[depth]:
            return depth
    return -1


def _bits(listed: tuple[str, ...], tags: frozenset[str]) -> Whole:
    bits: Whole = 0
    for place in range(len(listed)):
        if listed[place] in tags:
            bits |= _FIRST_BIT << place
    return bits
