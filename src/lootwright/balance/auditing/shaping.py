"""Recovers the single rolls that a log shows only in part: those of a batch, and the empty ones."""

from collections import Counter, defaultdict

from lootwright import limits
from lootwright.balance.auditing.log import Call, Log, LoggedRoll, Player
from lootwright.balance.measures import has_state
from lootwright.errors import UsageError
from lootwright.tables import Deck, Entry
from lootwright.tables.graph import components


def split_batches(deck: Deck, log: Log) -> dict[str, str]:
    """A ten-pull is ten pulls. In any order, they would leave far more states to follow.

    Gives the table that each batch was split into.
    """
    singles: dict[str, Entry] = {}
    for name in {call.table for call in log.calls}:
        table = deck.tables[name]
        if len(table.entries) == 1 and set(table.given) <= {"entries"} and has_state(deck, name):
            entry = table.entries[0]
            is_plain = entry.table and set(entry.given) <= {"table", "quantity", "always", "id", "tags"}
            if is_plain and gives_one(deck, entry.table) and _shows_each_roll(deck, log, name, entry):
                singles[name] = entry

    def split(roll: LoggedRoll) -> list[LoggedRoll]:
        if (entry := singles.get(roll.call.table)) is None or len(roll.rows) != entry.quantity.constant:
            return [roll]
        call = Call(entry.table, roll.call.inputs)
        return [LoggedRoll(call, (row,), roll.refill * (not place)) for place, row in enumerate(roll.rows)]

    if singles:
        pairs = [
            [(it, line) for roll, line in zip(*each[:2], strict=True) for it in split(roll)] for each in log.players
        ]
        log.players = [Player([roll for roll, _ in each], [line for _, line in each], []) for each in pairs]
    return {name: entry.table for name, entry in singles.items()}


def fill_gaps(log: Log, missing: int) -> bool:
    """Puts empty rolls in the gaps of each player's own roll numbers, if it can. `missing` is their count, or 0."""
    players = log.players
    if len(log.calls) > 1 or not all(player.numbers for player in players):
        return False
    first = min(1, *(player.numbers[0] for player in players))
    sizes = [player.numbers[-1] + 1 - first for player in players]
    is_shared = len(players) > 1 and len({it for player in players for it in player.numbers}) == log.size
    if missing and len(players) == 1 and sizes[0] <= log.size + missing:
        sizes = [log.size + missing]
    elif missing or is_shared or sum(sizes) == log.size:
        return False
    if sum(sizes) - log.size > limits.UNLOGGED_EMPTY_ROLLS:
        cause = f"it leaves out more than the limit of {limits.UNLOGGED_EMPTY_ROLLS:,} empty rolls"
        raise UsageError(f"{log.name}: {cause}", "Log the empty rolls too.")
    empty, filled = (LoggedRoll(log.calls[0], ()), 0), []
    for player, size in zip(players, sizes, strict=True):
        known = dict(zip(player.numbers, zip(*player[:2], strict=True), strict=True))
        pairs = [known.get(first + place, empty) for place in range(size)]
        filled.append(Player([roll for roll, _ in pairs], [line for _, line in pairs], []))
    log.players = filled
    return True


def gives_one(deck: Deck, top: str) -> bool:
    """Whether a roll surely has at most one drop."""
    single: set[str | None] = {None}
    has_cards = False
    for name in (name for group in components([top], deck.children) for name in group):
        table = deck.tables[name]
        has_cards = has_cards or any(each.slots for each in table.pieces)
        is_one_pick = table.picks.constant == 1 and (
            len(table.entries) == 1 or all(it.is_weighted for it in table.entries)
        )
        is_simple = all(it.table is None or (it.table in single and it.quantity.constant == 1) for it in table.entries)
        if table.max_drops == 1 or (is_simple and (table.mode or is_one_pick)):
            single.add(name)
    return top in single and not has_cards


def _shows_each_roll(deck: Deck, log: Log, batch: str, entry: Entry) -> bool:
    """Not if its drops were sorted or joined, or if one with too few may have had empty rolls in it."""
    rolls = [roll for roll in log.rolls.elements() if roll.call.table == batch]
    if (size := entry.quantity.constant) is None or _are_sorted([[row[0] for row in roll.rows] for roll in rolls]):
        return False
    short = [roll for roll in rolls if len(roll.rows) < size]
    is_joined = any(quantity > 1 for roll in short for _, quantity, _ in roll.rows)
    return not short or not (is_joined or deck.odds(entry.table, inputs=dict(short[0].call.inputs)).empty)


def _are_sorted(batches: list[list[str]]) -> bool:
    """As by rarity: some item comes often, but only ever before all of the commonest, or only ever after."""
    counts = Counter(name for batch in batches for name in batch)
    commonest = max(counts, key=counts.__getitem__, default="")
    sides: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for batch in (batch for batch in batches if commonest in batch):
        for place, name in enumerate(batch):
            sides[name].append((commonest in batch[:place], commonest in batch[place + 1 :]))
    return any(len(each) > 4 and set(each) in ({(True, False)}, {(False, True)}) for each in sides.values())
