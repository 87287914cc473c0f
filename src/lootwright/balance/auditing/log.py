"""A log as the rolls that each dealer made, in order."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from lootwright.balance.auditing.log_files import LogFile, Record
from lootwright.errors import UsageError
from lootwright.formats.sheets import cells
from lootwright.tables import Deck, Drop
from lootwright.tables.inputs import checked_inputs, typed_input

_NOTHING = {"", "nothing", "none", "null", "empty", "no drop", "-"}

Drops = tuple[tuple[str, int], ...]  # each item once, with its total quantity


class Call(NamedTuple):
    """A table, and the inputs that it was rolled with."""

    table: str
    inputs: tuple[tuple[str, Any], ...]


class LoggedRoll(NamedTuple):
    call: Call
    drops: Drops


class Log:
    """Reads a file or Python's records. With a `table`, the rows of other tables are left out.

    `is_grouped` is whether it tells which drops came from one roll. If not, each row stands as a roll here.
    """

    def __init__(
        self, deck: Deck, source: Any, table: str | None, inputs: Mapping[str, Any], columns: Mapping[str, str]
    ) -> None:
        is_file = isinstance(source, str | os.PathLike)
        self._file = LogFile(os.fspath(source) if is_file else "the log", deck.inputs, columns)
        self._deck = deck
        self._table = None if table is None else deck.table_name(table)
        self._inputs = checked_inputs(deck.inputs, inputs)
        self._calls: dict[Any, Call] = {}
        self._spellings: dict[str, list[str]] = {}
        for name in deck.item_names:
            for spelling in {_folded(name), _folded(name.partition(":")[2] or name)}:  # with no namespace too
                self._spellings.setdefault(spelling, []).append(name)
        self.name = self._file.name
        self.is_grouped = self.has_quantities = False
        self.numbers: list[int] = []  # of the rolls, if one dealer made them all
        self.first_lines: dict[str, int] = {}  # of each item
        records = self._file if is_file else (self._file.record(*numbered) for numbered in enumerate(source, 1))
        try:
            self.dealers = self._read(records)
        except RecursionError:
            raise self._file.error(0, "a roll is nested too deeply", "Each holds a list of drops.") from None
        if not self.dealers:
            cause = "it has no rolls" + (f' of table "{self._table}"' if self._calls else "")
            raise self._file.error(0, cause, 'Give a row for each drop, under the headings "roll" and "item".')

    def _read(self, records: Iterable[Record]) -> list[list[LoggedRoll]]:
        dealers: dict[str, dict[Any, LoggedRoll]] = {}
        shared: dict[LoggedRoll, LoggedRoll] = {}  # most rolls are alike, so a long log takes little memory
        key: Any = None
        for serial, record in enumerate(records):
            call = self._call(record)
            if self._table not in (None, call.table):
                continue
            fields = record.fields
            is_whole = isinstance(fields["item"], list | tuple)
            self.is_grouped = self.is_grouped or is_whole or "roll" in fields
            if fields.get("roll") not in (None, ""):
                key = (record.section, _ordinal(fields["roll"]), call.table, serial if is_whole else 0)
            elif is_whole or "roll" not in fields or key is None:  # a blank number goes on with the last roll
                key = (record.section, serial, call.table, -1)
            rolls = dealers.setdefault(self._dealer(record), {})
            drops = list(self._drops(record.line, fields["item"], fields.get("quantity")))
            if key in rolls:
                if rolls[key].call != call:
                    cause = f"roll {key[1]} has other inputs than in an earlier row"
                    fix = 'Give each roll its own number, or add a "player" column.'
                    raise self._file.error(record.line, cause, fix)
                drops += rolls[key].drops
            roll = LoggedRoll(call, totalled(drops))
            rolls[key] = shared.setdefault(roll, roll)
        if len(dealers) == 1 and self.is_grouped and _is_numbered(keys := next(iter(dealers.values()))):
            self.numbers = [key[1] for key in sorted(keys)] if len({key[0] for key in keys}) == 1 else []
        return [[rolls[key] for key in (sorted(rolls) if _is_numbered(rolls) else rolls)] for rolls in dealers.values()]

    def _dealer(self, record: Record) -> str:
        """Of an object, only what names the player: the rest, such as a balance, changes from line to line."""
        dealer = record.fields.get("dealer", "")
        return str(self._file.player(record.line, dealer) if isinstance(dealer, Mapping) else dealer)

    def _call(self, record: Record) -> Call:
        fields = record.fields
        key = tuple([(role, repr(value)) for role, value in fields.items() if role == "table" or type(role) is tuple])
        if key not in self._calls:
            inputs = dict(self._inputs)
            try:
                table = self._deck.table_name(str(fields["table"]) if fields.get("table") else self._table)
                for role, value in fields.items():
                    if type(role) is tuple and value not in (None, ""):
                        inputs |= checked_inputs(self._deck.inputs, {role[1]: self._input(role[1], value)})
            except UsageError as error:
                if not key:
                    raise
                raise self._file.error(record.line, *str(error).partition("\n")[::2]) from None
            self._calls[key] = Call(table, tuple(sorted(inputs.items())))
        return self._calls[key]

    def _input(self, name: str, value: Any) -> Any:
        default = self._deck.inputs[name]
        if type(default) is bool and value in ("0", "1", 0, 1):
            return value in ("1", 1)
        if not isinstance(value, str):
            return value
        number = None if isinstance(default, str | tuple | bool) else self._number(value)
        return typed_input(self._deck.inputs, name, value) if number is None else number

    def _drops(self, line: int, thing: Any, quantity: Any) -> Iterator[tuple[str, int]]:
        if isinstance(thing, list | tuple):
            for each in thing:
                yield from self._drops(line, each, None)
        elif isinstance(thing, Drop):
            for pair in flattened([thing]):
                yield from self._drops(line, *pair)
        elif isinstance(thing, Mapping):
            fields = thing if "item" in thing and "quantity" in thing else self._file.drop(line, thing)
            yield from self._drops(line, fields["item"], fields.get("quantity"))
            if isinstance(thing.get("parts"), Mapping):
                yield from self._drops(line, list(thing["parts"].values()), None)
        elif (name := self._item("" if thing is None else str(thing))) and (count := self._quantity(line, quantity)):
            self.first_lines.setdefault(name, line)
            yield name, count

    def _item(self, text: str) -> str:
        """As the deck spells it, or "" for no drop. A name that the deck lacks stays, for the audit to report."""
        if text in self._deck.item_names:
            return text
        spellings = self._spellings.get(folded := _folded(text), ())
        return spellings[0] if len(spellings) == 1 else "" if folded.strip("()") in _NOTHING else text

    def _quantity(self, line: int, value: Any) -> int:
        if value in (None, ""):
            return 1
        self.has_quantities = True
        if type(value) is str and len(value) < 40 and value.isascii() and value.isdigit():
            return int(value)
        try:
            number = value if type(value) is int else self._number(value if isinstance(value, str) else repr(value))
        except UsageError as error:
            raise self._file.error(line, *str(error).partition("\n")[::2]) from None
        if number is None or number % 1 or not 0 <= number < 10**40:
            raise self._file.error(line, f"the quantity {value!r:.40} is not a whole number from 0 up", "Correct it.")
        return int(number)

    def _number(self, text: str) -> Any:
        if (mark := cells.decimal_mark([text], self._file.separator)) is None:
            raise UsageError(f'the mark in "{text}" could be a decimal point or for thousands\nWrite it without one.')
        amount = cells.amount(text, mark)
        return None if amount is None else amount.value


def flattened(drops: list[Drop]) -> Iterator[tuple[str, int]]:
    """A card counts under its own name, and its parts under theirs."""
    for drop in drops:
        yield drop.name, drop.quantity
        for parts in drop.parts.values():
            yield from flattened(parts)


def totalled(drops: Iterable[tuple[str, int]]) -> Drops:
    totals: dict[str, int] = {}
    for name, quantity in drops:
        totals[name] = totals.get(name, 0) + quantity
    return tuple(sorted(totals.items()))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").replace("’", "'").split())


def _ordinal(value: Any) -> int | str:
    text = str(value).removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 40 else text


def _is_numbered(keys: dict[Any, LoggedRoll]) -> bool:
    """Not if some have no number, or each table numbers its own."""
    return all(type(key[1]) is int and key[3] >= 0 for key in keys) and len({key[:2] for key in keys}) == len(keys)
