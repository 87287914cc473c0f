"""Reads segments from a table: the exits of each, how it is drawn, its weight and its stock."""

import re
from collections.abc import Mapping
from os import PathLike
from typing import Any, NamedTuple, NoReturn

from lootwright.dungeon.grid.model import DungeonError
from lootwright.errors import FormulaError, printable
from lootwright.tables import Deck, Entry
from lootwright.tables.fields import STATE_NAMES
from lootwright.tables.inputs import checked_inputs
from lootwright.tables.origin import Invalid, deck_error

COMPASS = "NESW"  # a segment's kind has a bit for each, from the lowest up
_LINES = " ╵╶└╷│┌├╴┘─┴┐┤┬┼", " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋", "   ╚ ║╔╠ ╝═╩╗╣╦╬"  # each by kind
_WORDS = "NORTH", "EAST", "SOUTH", "WEST"


class Segment(NamedTuple):
    """`exits` is some of "NESW", in that order, and `art` is the rows that draw it."""

    name: str
    exits: str
    art: tuple[str, ...]
    weight: float = 1
    stock: int | None = None
    item: Any = None
    data: Any = None

    @property
    def kind(self) -> int:
        return sum(1 << COMPASS.index(way) for way in self.exits)


def exits_of(kind: int) -> str:
    return "".join(way for bit, way in enumerate(COMPASS) if kind >> bit & 1)


def read_segments(source: Any, table: str | None, inputs: Mapping[str, Any]) -> list[Segment]:
    """Those that may be laid. With no source, the 15 that have an exit."""
    if source is None:
        if table is not None:
            raise DungeonError(f'table "{table}" needs a deck to be in', "Give the deck too.")
        if inputs:
            raise DungeonError("inputs need a deck that reads them", "Give the deck too.")
        return [Segment(exits, exits, _blocks(exits), item=exits) for exits in map(exits_of, range(1, 16))]
    if isinstance(source, str | PathLike):
        from lootwright.formats import load

        source = load(source)
    deck = source if isinstance(source, Deck) else Deck({"segments": source})
    name = deck.table_name("segments" if table is None and "segments" in deck.tables else table)
    inputs = {**deck.inputs, **checked_inputs(deck.inputs, inputs)}
    segments = [_segment(entry, inputs) for entry in deck.tables[name].entries]
    segments = [segment for segment in segments if segment.weight > 0 and segment.stock != 0]
    if not segments:
        raise DungeonError(f'table "{name}" has no segment that can be laid', "Give some a weight and stock above 0.")
    for segment in segments:
        if _size(segment) != _size(segments[0]):
            fix = f'Draw all alike: that of "{segments[0].name}" is {_size(segments[0])}.'
            raise DungeonError(f'the art of segment "{segment.name}" is {_size(segment)}', fix)
    return segments


def _segment(entry: Entry, inputs: Mapping[str, Any]) -> Segment:
    def fail(cause: str, fix: str) -> NoReturn:
        raise deck_error([entry.origin.finding(Invalid(f'segment "{entry.name}" {cause}', fix))])

    if not entry.is_item or not entry.is_weighted:
        fail("is not an item with a weight", "A table of segments has no chance, always, table or nothing.")
    data = entry.data if isinstance(entry.data, Mapping) else {}
    exits = _read_exits(data.get("exits", entry.name))
    if not exits:
        fail("has no exits that can be read", "Give some of N, E, S and W, as in data: {exits: NE}.")
    art = data.get("art", [entry.name] if len(entry.name) == 1 and entry.name in "".join(_LINES) else _blocks(exits))
    rows = art.splitlines() if isinstance(art, str) else art
    if not (isinstance(rows, list | tuple) and rows and all(isinstance(row, str) for row in rows)):
        fail("has art that is not text", 'Give its rows, as in art: ["#.#", "#..", "###"].')
    art = tuple(printable(row).ljust(max(map(len, rows))) for row in rows)
    for formula in filter(None, (entry.when, entry.weight)):
        for name in sorted(STATE_NAMES & formula.names):
            fail(f'reads "{name}", but its weight is the same for the whole map', "Give it a weight and a stock.")
    try:
        weight = float(entry.weight.evaluate(inputs)) if entry.when is None or entry.when.evaluate(inputs) else 0
    except FormulaError as error:
        raise deck_error([entry.origin.finding(Invalid.of(error))]) from None
    stock = entry.stock if not entry.unique or entry.stock == 0 else 1
    return Segment(entry.name, exits, art, weight, stock, entry.item, entry.data)


def _read_exits(given: Any) -> str:
    """From "NE", "north east", ["north", "east"] or "└". Empty if it is none of those."""
    text = " ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    for glyphs in _LINES:
        if len(text) == 1 and text in glyphs:
            return exits_of(glyphs.index(text))
    letters = re.sub("|".join(_WORDS), lambda word: word[0][0], text.upper())
    return "" if re.search("[^NESW ,-]", letters) else "".join(way for way in COMPASS if way in letters)


def _blocks(exits: str) -> tuple[str, ...]:
    """Three cells each way, and two characters to a cell, which a terminal shows as square."""
    wall = "██"
    north, east, south, west = ("  " if way in exits else wall for way in COMPASS)
    return wall + north + wall, west + "  " + east, wall + south + wall


def _size(segment: Segment) -> str:
    return f"{len(segment.art[0])}x{len(segment.art)}"
