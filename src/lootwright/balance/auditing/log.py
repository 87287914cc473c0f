"""A log as the rolls that each dealer made, in order."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from lootwright.balance.auditing.log_files import LogFile, Record, Stretches
from lootwright.balance.auditing.times import in_order
from lootwright.balance.measures import has_state
from lootwright.errors import UsageError, did_you_mean
from lootwright.formats.harvest import some_of
from lootwright.formats.sheets import cells
from lootwright.tables import Deck, Drop
from lootwright.tables.drop import with_parts
from lootwright.tables.graph import parents, reachable
from lootwright.tables.inputs import checked_inputs, typed_input

_LISTS = (list, tuple)
_NOTHING = {"", "nothing", "none", "null", "empty", "no drop", "-"}

Row = tuple[str, int, str]  # a drop: its item, its quantity, and for a part its slot, as in "leader/weapon"


class Call(NamedTuple):
    """A table, and the inputs that it was rolled with."""

    table: str
    inputs: tuple[tuple[str, Any], ...]


class LoggedRoll(NamedTuple):
    """`refill` is the event that came just before it."""

    call: Call
    rows: tuple[Row, ...]
    refill: str = ""

    def __str__(self) -> str:
        drops = [name if quantity == 1 else f"{name} x{quantity}" for name, quantity, _ in self.rows]
        return " + ".join(drops[:12] + ["..."] * (len(drops) > 12)) or "an empty roll"


class Player(NamedTuple):
    """One dealer's rolls in order, with the line of each. `numbers` are those of the rolls, if the log has them."""

    rolls: list[LoggedRoll]
    lines: list[int]
    numbers: list[int]


class Log:
    """Reads a file or Python's records. With a `table`, other tables are left out unless they share its state.

    `is_grouped` is whether it tells which drops came from one roll. If not, each row stands as a roll here.
    """

    def __init__(
        self, deck: Deck, source: Any, table: str | None, inputs: Mapping[str, Any], columns: Mapping[str, str]
    ) -> None:
        is_file = isinstance(source, str | os.PathLike)
        self._slots = set(deck.slot_names)
        unused = {role for role, need in (("slot", self._slots), ("refill", deck.events)) if not need}
        self.stretches = source if isinstance(source, Stretches) else None
        name = os.fspath(source) if is_file else "the log" if self.stretches is None else self.stretches.name
        self._file = LogFile(name, deck.inputs, columns, unused, self._is_item)
        self._is_file = is_file
        self._deck = deck
        self._table = None if table is None else deck.table_name(table)
        self._wanted = None if self._table is None else _sharing_state(deck, self._table)
        self._inputs = checked_inputs(deck.inputs, inputs)
        self._calls: dict[Any, Call] = {}
        self._spellings: dict[str, list[str]] = {}
        for name in deck.item_names:
            for spelling in {_folded(name), _folded(name.partition(":")[2] or name)}:  # with no namespace too
                self._spellings.setdefault(spelling, []).append(name)
        self.name = self._file.name
        self.is_grouped = self.has_quantities = self.has_slots = self.has_refills = False
        self.first_lines: dict[str, int] = {}  # of each item
        self.lookalikes: tuple[str, str] | None = None  # two players who may be one
        self._rows: dict[Row, Row] = {}  # those that were read before
        records: Iterable[Record] = self._file if is_file else source
        if not is_file and self.stretches is None:
            records = (self._file.record(*numbered) for numbered in enumerate(source, 1))
        try:
            self.players = self._read(records)
        except RecursionError:
            raise self._file.error(0, "a roll is nested too deeply", "Each holds a list of drops.") from None
        skipped = self._file.left_out
        self.notes = [f"Left out, as no rolls: {'rows' if skipped[1:] else 'row'} {some_of(skipped)}."] * bool(skipped)
        if not any(self._table in (None, call.table) for call in self.calls):
            cause = "it has no rolls" + (f' of table "{self._table}"' if self._calls else "")
            fix = 'Give a row for each drop, under the headings "roll" and "item".'
            raise self._file.error(0, cause, fix if self.stretches is None else " ".join(self.stretches.notes))

    @property
    def players(self) -> list[Player]:
        return self._players

    @players.setter
    def players(self, players: list[Player]) -> None:
        self._players = players
        self.rolls = Counter(roll for player in players for roll in player.rolls)
        self.size = self.rolls.total()
        self.calls = list(dict.fromkeys(roll.call for roll in self.rolls))

    @cached_property
    def counts(self) -> Counter[str]:
        """The rows of each item."""
        return Counter([row[0] for player in self.players for roll in player.rolls for row in roll.rows])

    @cached_property
    def has_repeats(self) -> bool:
        """Whether an item ever has several rows in a roll."""
        return any(len({row[0] for row in roll.rows}) < len(roll.rows) for roll in self.rolls)

    def place(self, line: int) -> str:
        if line and self.stretches is not None:
            return self.stretches.place(line)
        return f"{self.name}:{line}" if line and self._is_file else f"{self.name}, record {line}" if line else self.name

    def _read(self, records: Iterable[Record]) -> list[Player]:
        dealers: dict[str, dict[Any, tuple[LoggedRoll, int, str]]] = {}
        shared: dict[LoggedRoll, LoggedRoll] = {}  # most rolls are alike, so a long log takes little memory
        key: Any = None
        for serial, record in enumerate(records):
            call = self._call(record)
            if self._wanted is not None and call.table not in self._wanted:
                continue
            line, fields, section = record
            is_whole = isinstance(fields["item"], _LISTS)
            self.is_grouped = self.is_grouped or is_whole or "roll" in fields
            if fields.get("roll") not in (None, ""):
                key = (section, _ordinal(fields["roll"]), call.table, serial if is_whole else 0)
            elif is_whole or "roll" not in fields or key is None:  # a blank number goes on with the last roll
                key = (section, serial, call.table, -1)
            rolls = dealers.setdefault(self._dealer(record), {})
            rows: list[Row] = []
            self._add_rows(rows, line, fields["item"], fields.get("quantity"), str(fields.get("slot") or ""))
            roll = LoggedRoll(call, tuple(rows), self._refill(line, fields["refill"]) if fields.get("refill") else "")
            time = " ".join([str(fields[role]) for role in fields if role[0] == "time"]) if len(fields) > 1 else ""
            if key in rolls:
                earlier, first_line, time = rolls[key]
                if earlier.call != call:
                    cause = f"roll {key[1]} has other inputs than in an earlier row"
                    raise self._file.error(line, cause, 'Give each roll its own number, or add a "player" column.')
                roll, line = LoggedRoll(call, earlier.rows + roll.rows, earlier.refill or roll.refill), first_line
            rolls[key] = shared.setdefault(roll, roll), line, time
        remembers = any(has_state(self._deck, table) for table in {roll.call.table for roll in shared})
        spellings: dict[str, str] = {}
        for name in dealers if remembers and self.stretches is None else ():
            if (other := spellings.setdefault(_folded(name).strip(".,;"), name)) != name:
                self.lookalikes = other, name
        players = {name: self._player(rolls, remembers) for name, rolls in dealers.items()}
        if self.stretches is None:
            return list(players.values())
        return [player._replace(numbers=[]) for player in players.values()]

    def _player(self, rolls: dict[Any, tuple[LoggedRoll, int, str]], has_state: bool) -> Player:
        """In the order of the numbers; or else of the times, where order matters; or else of the file."""
        keys, numbers = list(rolls), []
        unnumbered = [key for key in keys if type(key[1]) is not int or key[3] < 0]
        if 0 < 2 * len(unnumbered) < len(keys):
            raise self._file.error(
                rolls[unnumbered[0]][1], "this roll has no number, unlike the others", "Give it one."
            )
        if is_numbered := _is_numbered(rolls):
            keys.sort()
            numbers = [key[1] for key in keys] if keys[0][0] == keys[-1][0] else []
        if has_state and not (is_numbered and numbers) and any(time.strip() for _, _, time in rolls.values()):
            try:
                keys = [keys[place] for place in in_order([rolls[key][2].strip() for key in keys])]
            except UsageError as error:
                raise self._file.error(0, error.cause, error.fix) from None
        return Player([rolls[key][0] for key in keys], [rolls[key][1] for key in keys], numbers)

    def _refill(self, line: int, event: Any) -> str:
        if str(event) not in self._deck.events:
            fix = did_you_mean(event, self._deck.events, "events")
            raise self._file.error(line, f'no table refills on "{event}"', fix)
        self.has_refills = True
        return str(event)

    def _dealer(self, record: Record) -> str:
        """Of an object, only what names the player: the rest, such as a balance, changes from line to line."""
        dealer = record.fields.get("dealer", "")
        return str(self._file.player(record.line, dealer) if isinstance(dealer, Mapping) else dealer)

    def _call(self, record: Record) -> Call:
        fields = record.fields
        key = tuple([(role, repr(value)) for role, value in fields.items() if role == "table" or role[0] == "input"])
        if key not in self._calls:
            inputs = dict(self._inputs)
            try:
                table = self._deck.table_name(str(fields["table"]) if fields.get("table") else self._table)
                for role, value in fields.items():
                    if role[0] == "input" and value not in (None, ""):
                        inputs |= checked_inputs(self._deck.inputs, {role[1]: self._input(role[1], value)})
            except UsageError as error:
                if not key:
                    raise
                raise self._file.error(record.line, error.cause, error.fix) from None
            self._calls[key] = Call(table, tuple(sorted(inputs.items())))
        return self._calls[key]

    def _input(self, name: str, value: Any) -> Any:
        default = self._deck.inputs[name]
        if type(default) is bool and value in ("0", "1", 0, 1):
            return value in ("1", 1)
        if not isinstance(value, str):
            return value
        number = None if isinstance(default, str | tuple | dict | bool) else self._number(value)
        return typed_input(self._deck.inputs, name, value) if number is None else number

    def _add_rows(self, rows: list[Row], line: int, thing: Any, quantity: Any, slot: str) -> None:
        if type(thing) is str and type(quantity) is int and (thing, quantity, slot) in self._rows:
            rows.append(self._rows[thing, quantity, slot])
        elif isinstance(thing, _LISTS):
            for each in thing:
                self._add_rows(rows, line, each, None, slot)
        elif type(thing) is dict or (type(thing) is not str and isinstance(thing, Mapping)):
            fields = thing if "item" in thing and "quantity" in thing else self._file.drop(line, thing)
            self._add_rows(rows, line, fields["item"], fields.get("quantity"), slot)
            if "parts" in thing and isinstance(thing["parts"], Mapping):
                for name, parts in thing["parts"].items():
                    self._add_rows(rows, line, parts, None, _inside(slot, name))
        elif type(thing) is Drop:
            for inner, drop in with_parts([thing], slot):
                self._add_rows(rows, line, drop.name, drop.quantity, inner)
        else:
            name = self._item("" if thing is None else str(thing))
            if name and (count := self._quantity(line, quantity)):
                is_part = bool(slot) and self._slots.issuperset(slot.split("/"))  # and not in an inventory's slot
                self.has_slots |= is_part
                self.first_lines.setdefault(name, line)
                rows.append((name, count, slot * is_part))
                if type(quantity) is int:
                    self._rows[name, count, slot] = rows[-1]

    def _is_item(self, text: str) -> bool:
        """Or a word for no drop."""
        return not cells.is_blank(text) and (not self._item(text) or self._item(text) in self._deck.item_names)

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
            raise self._file.error(line, error.cause, error.fix) from None
        if number is None or number % 1 or not 0 <= number < 10**40:
            raise self._file.error(line, f"the quantity {value!r:.40} is not a whole number from 0 up", "Correct it.")
        return int(number)

    def _number(self, text: str) -> Any:
        if (mark := cells.decimal_mark([text], self._file.separator)) is None:
            raise UsageError(f'the mark in "{text}" could be a decimal point or for thousands', "Write it without one.")
        amount = cells.amount(text, mark)
        return None if amount is None else amount.value


def cards_in(rows: tuple[Row, ...], deck: Deck) -> Iterator[tuple[str, dict[str, tuple[Row, ...]]]]:
    """Each card, with all that is in each slot. Its parts are the rows that follow it, unless the rows were sorted."""
    cards = []
    for place, (name, _, outer) in enumerate(rows):
        if name in deck.tables and deck.tables[name].slots:
            prefix, slots = _inside(outer, ""), dict[str, tuple[Row, ...]]()
            for row in takewhile(lambda row: row[2] and row[2].startswith(prefix), rows[place + 1 :]):  # noqa: B023
                slot = row[2].removeprefix(prefix).partition("/")[0]
                slots[slot] = (*slots.get(slot, ()), row)
            cards.append((name, outer, slots))
    placed = sum(len(parts) for _, outer, slots in cards if not outer for parts in slots.values())
    if all(slots for _, _, slots in cards) and placed == sum(bool(row[2]) for row in rows):
        yield from ((name, slots) for name, _, slots in cards)


def _inside(slot: str, inner: str) -> str:
    return f"{slot}/{inner}" if slot else inner


def _sharing_state(deck: Deck, table: str) -> set[str]:
    """It, and the tables whose rolls may move the stock, counters or variables that bear on it."""
    if not has_state(deck, table):
        return {table}
    users = parents(deck.tables, deck.children)

    def neighbours(name: str) -> list[str]:
        reads = deck.analysis.of(name).reads
        setters = [each for each in deck.tables if deck.analysis.of(each).sets & reads] if reads else []
        return [each for each in deck.children(name) if has_state(deck, each)] + users[name] + setters

    return set(reachable([table], neighbours))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").replace("’", "'").split())


def _ordinal(value: Any) -> int | str:
    text = str(value).removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 40 else text


def _is_numbered(keys: dict[Any, Any]) -> bool:
    """Not if some have no number, or each table numbers its own."""
    return all(type(key[1]) is int and key[3] >= 0 for key in keys) and len({key[:2] for key in keys}) == len(keys)
