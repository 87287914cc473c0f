"""A compiled deck as JSON, in the form that `unpacking` reads. It has only the fields that the exported code uses."""

import json
from collections.abc import Hashable, Mapping
from collections.abc import Set as AbstractSet
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any

from lootwright.dealing.program.deck import Program
from lootwright.dealing.state import unnamed
from lootwright.dealing.state.save_format import LARGEST_PLAIN
from lootwright.dealing.state.sketches import owner_of
from lootwright.export.unpacking import CLASSES, DICT, FUNCTION, FUNCTIONS, LIST, NUMBER, REPEAT, SET
from lootwright.tables import Deck
from lootwright.tables.origin import Origin


def packed(deck: Deck, fields: Mapping[str, Mapping[str, str]]) -> str:
    """For a deck that holds nothing of Python's own. The text is ASCII, and the same for the same deck."""
    program = Program(deck)  # not the deck's own, which remembers its rolls
    program.compile(list(deck.tables))
    for owner in dict.fromkeys(owner_of(name, deck) for name in deck.tables if name != owner_of(name, deck)):
        unnamed.family(program, owner)
    return _Packer(fields).text(program)


class _Reference:
    """To an object, whose number is known only once all those of earlier classes have been found."""

    __slots__ = ("index", "kind")

    def __init__(self, kind: int, index: int) -> None:
        self.kind, self.index = kind, index


class _Packer:
    def __init__(self, fields: Mapping[str, Mapping[str, str]]) -> None:
        self._fields = [fields[each.__name__] for each in CLASSES]
        self._objects: list[list[Any]] = [[] for _ in CLASSES]
        self._references: dict[Hashable, _Reference] = {}
        self._waiting: list[tuple[int, Any]] = []

    def text(self, program: Program) -> str:
        self._cell(program)
        rows: list[list[list[Any]]] = [[] for _ in CLASSES]
        for kind, thing in self._waiting:
            rows[kind].append([self._cell(_field(thing, name)) for name in self._fields[kind]])
        firsts = [sum(map(len, rows[:kind])) for kind in range(len(rows))]
        written = json.JSONEncoder(separators=(",", ":"), default=lambda it: [firsts[it.kind] + it.index]).encode
        classes = []
        for kind, own in enumerate(rows):
            columns = [
                f'["{name}",{_column([written(row[at]) for row in own])}]'
                for at, name in enumerate(self._fields[kind].values())
            ]
            classes.append(f"[{kind},{len(own)},[{','.join(columns)}]]")
        return ("[" + ",\n".join(classes) + "]").replace("<", "\\u003c")

    def _cell(self, value: Any) -> Any:
        if value is None or isinstance(value, bool | str | float):
            return value
        if isinstance(value, int | Fraction):
            return value if type(value) is int and abs(value) <= LARGEST_PLAIN else [NUMBER, str(value)]
        if type(value) in _KINDS:
            return self._reference(value)
        if isinstance(value, Mapping):
            return [DICT, *[self._cell(each) for pair in value.items() for each in pair]]
        if isinstance(value, AbstractSet):
            return [SET, *sorted(value)]
        if isinstance(value, list | tuple):
            return [LIST, *map(self._cell, value)]
        function, first = (value.func, value.args) if isinstance(value, partial) else (value, ())
        return [FUNCTION, FUNCTIONS.index(function), *map(self._cell, first)]

    def _reference(self, thing: Any) -> _Reference:
        key = thing.table if isinstance(thing, Origin) else id(thing)  # of an origin, only its table is kept
        if key not in self._references:
            kind = _KINDS[type(thing)]
            self._references[key] = _Reference(kind, len(self._objects[kind]))
            self._objects[kind].append(thing)
            self._waiting.append((kind, thing))
        return self._references[key]


_KINDS = {each: kind for kind, each in enumerate(CLASSES)}


def _field(thing: Any, name: str) -> Any:
    return {} if name == "_items_under" else getattr(thing, name)  # what a deck has been asked so far is no part of it


def _column(cells: list[str]) -> str:
    runs = [(len(list(run)), cell) for cell, run in groupby(cells)]
    return (
        "["
        + ",".join(f'["{REPEAT}",{count},{cell}]' if count > 2 else ",".join([cell] * count) for count, cell in runs)
        + "]"
    )
