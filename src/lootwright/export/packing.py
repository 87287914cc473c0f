"""A compiled deck as JSON, in the form that `unpacking` reads. It has only the fields that the exported code uses."""

import json
from collections.abc import Hashable, Mapping
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any

from lootwright import limits
from lootwright.dealing.program.deck import Program
from lootwright.dealing.state import unnamed
from lootwright.dealing.state.save_format import LARGEST_PLAIN
from lootwright.dealing.state.sketches import owner_of
from lootwright.dungeon.planning.known_tables import own_tables
from lootwright.errors import UsageError
from lootwright.export.packs import CHECK, DECK, VERSION, checksum
from lootwright.export.runtime import Extent, runtime
from lootwright.export.unpacking import CLASSES, COUNT, DICT, FUNCTION, FUNCTIONS, LIST, NUMBER, REPEAT, SET
from lootwright.formulas import Formula, Template
from lootwright.formulas.nodes import Constant
from lootwright.formulas.parser import Item
from lootwright.tables import Deck
from lootwright.tables.origin import Origin

_KINDS = {each: kind for kind, each in enumerate(CLASSES)} | {
    Template: CLASSES.index(Formula),
    Item: CLASSES.index(Constant),
}
_TEXT = -1


def packed(deck: Deck) -> str:
    """For a deck that holds nothing of Python's own. It is ASCII, and the same for the same deck."""
    program = Program(deck)  # not the deck's own, which remembers its rolls
    program.compile(list(deck.tables))
    for owner in dict.fromkeys(owner_of(name, deck) for name in deck.tables if name != owner_of(name, deck)):
        unnamed.family(program, owner)
    return _Packer(program).text()


def pack(deck: Deck) -> str:
    """The file that a game loads."""
    text = packed(deck)
    whole = json.dumps({VERSION: pack_version(), CHECK: checksum(text), DECK: text}, indent=0)
    if len(whole) + 100 > limits.PACK_LETTERS:
        raise UsageError(f"the pack would pass the limit of {limits.PACK_LETTERS:,} letters", "Split the deck.")
    return whole + "\n"


def pack_version() -> str:
    """It follows the fields and functions that a pack names. Raise the number if only their meaning changes."""
    fields = [[(it.name, str(it.type)) for it in runtime(Extent.DEALER).members(each.__name__)] for each in CLASSES]
    return f"1.{checksum(repr([fields, [each.__name__ for each in FUNCTIONS]]))[:6]}"


class _Reference:
    """To a text or an object, whose number is known only once all those of earlier kinds have been found."""

    __slots__ = ("index", "kind")

    def __init__(self, kind: int, index: int) -> None:
        self.kind, self.index = kind, index


class _Packer:
    def __init__(self, program: Program) -> None:
        self._texts: dict[str, _Reference] = {}
        self._objects: dict[Hashable, _Reference] = {}
        self._waiting: list[tuple[int, Any]] = []
        self._counts = [0] * len(CLASSES)
        self._columns = [
            {it.name: list[Any]() for it in runtime(Extent.DEALER).members(each.__name__)} for each in CLASSES
        ]
        self._cell(program)
        for kind, thing in self._waiting:
            for name, column in self._columns[kind].items():
                column.append(self._cell(_of_deck(program, name) if thing is program.deck else getattr(thing, name)))
        self._firsts = [*accumulate(self._counts[:-1], initial=len(self._texts)), 0]

    def text(self) -> str:
        lines = [json.dumps(list(self._texts), separators=(",", ":"))]
        for kind, columns in enumerate(self._columns):
            listed = [f"[{self._runs(column)}]" for column in columns.values()]
            lines.append(f"[{self._counts[kind]},[{','.join(listed)}]]")
        return ("[" + ",\n".join(lines) + "]").replace("<", "\\u003c")

    def _cell(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._texts.get(value) or self._texts.setdefault(value, _Reference(_TEXT, len(self._texts)))
        if value is None or isinstance(value, bool | float) or (type(value) is int and abs(value) <= LARGEST_PLAIN):
            return value
        if type(value) in _KINDS:
            return self._reference(value)
        if isinstance(value, list | tuple):
            return [LIST, *map(self._cell, value)]
        if isinstance(value, set | frozenset):
            return [SET, *map(self._cell, sorted(value))]
        if isinstance(value, Mapping):
            return [DICT, *map(self._cell, value), *map(self._cell, value.values())]
        if isinstance(value, int | Fraction):
            return [NUMBER, self._cell(str(value))]
        function, first = (value.func, value.args) if isinstance(value, partial) else (value, ())
        return [FUNCTION, FUNCTIONS.index(function), *map(self._cell, first)]

    def _reference(self, thing: Any) -> _Reference:
        key = thing.table if isinstance(thing, Origin) else id(thing)  # of an origin, only its table is kept
        if key not in self._objects:
            kind = _KINDS[type(thing)]
            self._objects[key] = _Reference(kind, self._counts[kind])
            self._counts[kind] += 1
            self._waiting.append((kind, thing))
        return self._objects[key]

    def _runs(self, cells: list[Any]) -> str:
        """Cells in a row that are equal, or that count up, are written as one."""
        written: list[str] = []
        numbers = [self._firsts[it.kind] + it.index if type(it) is _Reference else it for it in cells]
        texts = [self._written(cell, number) for cell, number in zip(cells, numbers, strict=True)]
        start = 0
        while start < len(cells):
            end, first = start + 1, numbers[start]
            while end < len(cells) and texts[end] == texts[start]:
                end += 1
            letter = REPEAT if end > start + 1 or type(first) is not int else COUNT
            while (
                letter == COUNT
                and end < len(cells)
                and type(cells[end]) is type(cells[start])
                and numbers[end] == first + end - start
            ):
                end += 1
            written += [f'["{letter}",{end - start},{texts[start]}]'] if end - start > 2 else texts[start:end]
            start = end
        return ",".join(written)

    def _written(self, cell: Any, number: Any) -> str:
        if type(cell) is list:
            return f'["{cell[0]}",{self._runs(cell[1:])}]' if cell[1:] else f'["{cell[0]}"]'
        return f"[{number}]" if type(cell) is _Reference else "null" if cell is None else str(cell).lower()


def _of_deck(program: Program, field: str) -> Any:
    match field:
        case "_items_under":  # what a deck has been asked so far is no part of it
            return {}
        case "_program":
            return program
        case "_built_in":
            return program.deck.tables.keys() - own_tables(program.deck)
    return getattr(program.deck, field)
