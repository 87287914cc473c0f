"""Diablo II's TreasureClassEx.txt."""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from lootwright.errors import DeckError, Place, Problem, UsageError
from lootwright.formats.harvest import Harvest, Unreadable
from lootwright.formats.sheets.grid import Sheet
from lootwright.tables import Deck, Entry, Table

MOST_ITEMS = 6
MOST_PLAYERS = 8
_PLAYERS = "floor((players + party) / 2)"  # another player counts half, and whole if in the party
# A deck's inputs have no limits, so the formula itself fails on a game that cannot be, and its text is the message.
_PLAYERS = (
    f"({_PLAYERS} if 1 <= party <= players <= {MOST_PLAYERS} else 'need 1 <= party <= players <= {MOST_PLAYERS}')"
)
_DETAILS = ("group", "level", "unique", "set", "rare", "magic")
_KNOWN = re.compile(r"treasure class|picks|nodrop|(item|prob)\d+|sumitems|totalprob|dropchance|term|eol|\*.*|")


class _Classes(Harvest):
    def check_inputs(self, given: Mapping[str, Any]) -> None:
        players, party = ({**self.inputs, **given}[name] for name in ("players", "party"))
        if players not in range(1, MOST_PLAYERS + 1) or party not in range(1, int(players) + 1):
            fix = f"A game has 1 to {MOST_PLAYERS} players, and the party is from 1 to all of them."
            raise UsageError(f"{self.name}: players cannot be {players} with a party of {party}", fix)


def is_treasure_classes(sheet: Sheet) -> bool:
    return bool(sheet.rows) and {"treasure class", "picks", "item1"} <= {cell.lower() for cell in sheet.rows[0].cells}


def read_diablo(name: str, sheet: Sheet) -> Deck:
    header = [cell.lower() for cell in sheet.rows[0].cells]
    classes: dict[str, tuple[dict[str, str], Place]] = {}
    for row in sheet.rows[1:]:
        cells = dict(zip(header, row.cells, strict=False))
        if cells.get("treasure class"):
            classes.setdefault(cells["treasure class"], (cells, sheet.place(row)))  # the game uses the first
    if not classes:
        raise DeckError([Problem("there are no treasure classes under the header", "Add one.", Place(name))])
    harvest = _Classes(name)
    harvest.inputs = {"players": 1, "party": 1}
    most: dict[str, int] = {}  # items that each class can give, were there no cap
    for title, (cells, place) in classes.items():
        with harvest.reading(title, place):
            harvest.tables[title], most[title] = _table(cells, classes, most)
        most.setdefault(title, 0)
    return harvest.deck()


def _table(cells: dict[str, str], classes: dict[str, Any], most: dict[str, int]) -> tuple[Table, int]:
    for column, cell in cells.items():
        if cell not in ("", "0") and column not in _DETAILS and not _KNOWN.fullmatch(column):
            raise Unreadable(f'the column "{column}" may change the odds, and cannot be expressed', "Empty the cell.")
    picks, no_drop = _number(cells, "picks") or 1, _number(cells, "nodrop")
    details = {key: _number(cells, key) for key in _DETAILS if cells.get(key)}
    # The game stops at the first empty slot.
    filled = takewhile(cells.get, (f"item{slot}" for slot in range(1, len(cells))))
    slots = [
        (_entry(cells[column], {cells["treasure class"]: details} if details else {}, classes, most), share)
        for column in filled
        if (share := _number(cells, "prob" + column[4:])) > 0
    ]
    if picks < 0:
        entries = _in_order(slots, -picks)
        could_give = sum(most.get(each.table, 1) * each.quantity.constant for each in entries)
    else:
        entries = [entry.replace(weight=share) for entry, share in slots]
        could_give = picks * max((most.get(each.table, 1) for each in entries), default=0)
        if no_drop > 0 and entries:
            rest = sum(share for _, share in slots)
            weight = f"floor({rest} / (({no_drop + rest} / {no_drop}) ** {_PLAYERS} - 1))"
            entries.append(Entry(nothing=True, weight=weight))
    cap = MOST_ITEMS if could_give > MOST_ITEMS else None
    table = Table(entries or [Entry(nothing=True)], picks=picks if picks > 1 else None, max_drops=cap)
    return table, min(could_give, MOST_ITEMS)


def _in_order(slots: list[tuple[Entry, int]], picks: int) -> list[Entry]:
    """With negative picks nothing is drawn: each slot is taken Prob times, until the picks are used."""
    entries = []
    for entry, share in slots:
        times = min(share, picks)
        picks -= times
        if entry.table is None:  # the cap counts each of them
            entries += [entry.replace(chance="100%")] * min(times, MOST_ITEMS)
        elif times:
            entries.append(entry.replace(chance="100%", quantity=times if times > 1 else None))
    return entries


def _entry(cell: str, details: dict[str, Any], classes: dict[str, Any], most: dict[str, int]) -> Entry:
    """A cell is a name, then any settings, as in gld,mul=1280."""
    name, *settings = [cell] if cell in classes else [part.strip() for part in cell.strip('"').split(",")]
    pairs = (each.partition("=") for each in settings)
    data = {**details, **{key: int(value) if re.fullmatch("[0-9]{1,9}", value) else value for key, _, value in pairs}}
    if name in most:
        return Entry(table=name, data=data or None)
    if name in classes:
        raise Unreadable(f'it uses the class "{name}", which is not above it', "Move it up: the game reads top down.")
    return Entry(name, data=data or None)


def _number(cells: dict[str, str], column: str) -> int:
    cell = cells.get(column) or "0"
    if not re.fullmatch("-?[0-9]{1,10}", cell):
        raise Unreadable(f'{column} "{cell:.40}" is not a whole number', "Correct the cell.")
    return int(cell)
