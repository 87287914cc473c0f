"""Finds the tables in a JSON or YAML document, however deep they lie, and what the keys beside each say about it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from lootwright.formats.sheets.cells import words
from lootwright.formats.sheets.description import CHANCES, ODDS
from lootwright.formats.sheets.files.records import (
    DROPS,
    GUESSED_WEIGHT,
    KEY,
    VALUE,
    WHOLE_WEIGHT,
    Record,
    is_cell,
    odds_key,
    records_of,
)
from lootwright.formats.sheets.guessing import shapes
from lootwright.formats.sheets.guessing.headings import NO_DROP, dice_in, meaning
from lootwright.tables import Entry, Table

# A deck's rules, but for those that a sheet has too, or whose names are common for data.
DECK_RULES = {*Entry.KEYS, *Table.KEYS} - {"item", "table", "weight", "chance", "quantity", "tags", "id", "entries"}
DECK_RULES -= {"picks", "cost", "data", "text", "values"}
_LISTS = r"entries|items|results|outcomes|rows|options|choices|contents|prizes|cards|tables?|pools?|list"
_HOLDS_ROWS = re.compile(
    r"(?:(?:possible|loot|drop|roll|random|item|weighted) )*"
    rf"(?:({_LISTS})|values|data|weights|chances|rates|probabilities|odds|drops|loot|rewards)"
)
_PICKS = re.compile(r"(?:num |number of )?(?:picks|rolls|draws|drops)|(?:roll|drop) count")
_ALWAYS = re.compile(r"\b(?:always|guaranteed|fixed)\b")
_BEARS_ON_ODDS = re.compile(
    r"pity|drop|roll|pick|draw|pull|count|size|cards|unique|replace|condition|dic?e\b|formula"
    r"|^(?:min|max|num)\b(?! (?:stack|level|hp))"
)
_TITLES = ("table", "item", "owner", "place", "id")
ALWAYS = "separate chance"  # the heading that a list of what always drops is given
_MOST_SETTINGS = 50  # beside one table


@dataclass(eq=False)
class Found:
    names: list[str]  # of what it lies in, outermost first
    rows: list[Record]  # a row's value may be another Found, which it rolls
    is_sure: bool  # that it is a random table, and not a list of something else
    is_part: bool = False  # of the table of the same names, which rolls it with a chance
    is_joined: bool = False  # of a table and the list of what always drops
    dice: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    sources: list[Any] = field(default_factory=list)  # the list and the keys that it was read from, beside its rows'
    has_rules: bool = False  # such as a deck has

    @cached_property
    def wholes(self) -> dict[str, bool]:
        """For each key with numbers and no known meaning, whether they add up to a whole."""
        keys = [key for key, value in self.rows[0].items() if type(value) in (int, float) and not meaning(key)]
        columns = {key: [str(row.get(key, "")) for row in self.rows] for key in keys}
        return {key: len(set(column) - {"0"}) > 1 and shapes.add_up([column]) for key, column in columns.items()}


def holds_rows(key: str) -> bool:
    """Whether it only says that a table is under it, and so is no part of that table's name."""
    return _HOLDS_ROWS.fullmatch(words(key)) is not None


def is_owners(table: Found) -> bool:
    """Whether it takes the name of the map that it lies in, as "items" does."""
    return bool(table.names) and holds_rows(table.names[-1])


def tables_in(value: Any, names: list[str], keys: list[str], settings: Record) -> list[Found]:
    """The outermost comes first. `keys` are as for records_of, and `settings` stand beside the value."""
    if not _is_nested(keys[-1], value):
        return []
    records = records_of(value, keys)
    if records and (odds := odds_key(records)) and not _are_owners(records, odds):
        rows, inner = _rolling(records, odds, names, keys)
        is_sure = _tell_of_odds(keys) or odds not in (GUESSED_WEIGHT, WHOLE_WEIGHT, VALUE)
        return [_table(value, rows, names, settings, is_sure), *inner]
    if records and isinstance(value, list) and isinstance(value[0], list):  # rows with no headings
        return [_table(value, records, names, settings, holds_rows(keys[-1]))]
    inner = list(_in_list(value, names, keys) if isinstance(value, list) else _in_map(value, names, keys))
    holds_odds = any(_is_likely(each) or any(each.wholes.values()) for each in inner)
    if holds_odds or not records or (inner and not _is_listing(records[0])):
        return inner
    said = words(keys[-1]) if keys[1:] else ""
    if _ALWAYS.search(said):
        records = [{**record, ALWAYS: "100%"} for record in records]
    is_sure = bool(_ALWAYS.search(said) or DROPS.search(said) or dice_in(keys[-1]) or _dice(settings))
    return [_table(value, records, names, settings, is_sure)]


def _in_list(members: list[Any], names: list[str], keys: list[str]) -> Iterator[Found]:
    for number, member in enumerate(members, 1):
        if _is_row(member):
            continue
        title = _title(member) if isinstance(member, dict) else ""
        needs_none = len(members) == 1 or (isinstance(member, dict) and len(member) == 1)
        yield from tables_in(member, names if needs_none and not title else [*names, title or str(number)], keys, {})


def _in_map(members: Record, names: list[str], keys: list[str]) -> list[Found]:
    """A chance beside a lone table is the chance that it is rolled at all. What always drops goes with each roll."""
    nested, settings = [key for key, each in members.items() if _is_nested(key, each)], _settings(members)
    found, always = [], []
    for key in nested:
        own, is_always = names if len(nested) == 1 and holds_rows(key) else [*names, key], _ALWAYS.search(words(key))
        found += (inner := tables_in(members[key], own, [*keys, key], {} if is_always and nested[1:] else settings))
        always += [each for each in inner[:1] if is_always and ALWAYS in each.rows[0]]
    gate = next((key for key in settings if meaning(key) in CHANCES and odds_key([{key: settings[key]}])), None)
    others = [each for each in outermost(found) if each not in always]
    if len(others) != 1 or not (gate or (always and is_owners(others[0]))):
        return found
    others[0].is_part, others[0].is_sure, heading = True, True, gate or ALWAYS
    rows = [{"subtable": it, heading: settings[gate] if gate and it.is_part else "always"} for it in others + always]
    return [Found(others[0].names, rows, True, is_joined=bool(always)), *found]


def _rolling(records: list[Record], odds: str, names: list[str], keys: list[str]) -> tuple[list[Record], list[Found]]:
    """The rows, and the tables in them. A row rolls those that it holds, as a tier of rarity does.

    But where all are the drops of something with a name, such as a monster, they are tables of their own.
    """
    rows, held = [dict(record) for record in records], []
    for number, (record, row) in enumerate(zip(records, rows, strict=True), 1):
        if not (nested := [key for key, value in record.items() if _is_nested(key, value)]):
            continue
        own, lists = [*names, _title(record) or str(record.get("roll", number))], {}
        about = {key: value for key, value in _settings(record).items() if key != odds and meaning(key) != "quantity"}
        for key in nested:
            found = tables_in(record[key], [*own, key], [keys[0], key], about)
            is_all_it_has = record.keys() <= {KEY, odds, key} and not meaning(key)
            if found and (holds_rows(key) or key == "result" or is_all_it_has or _is_likely(found[0])):
                lists[key] = found
                del row[key]
        is_owner = {key: bool(DROPS.search(words(key)) and _title(record)) for key in lists}
        held.append((row, own, about, lists, [key for key in lists if not outermost(lists[key])[1:]], is_owner))
    are_rolled = any(not is_owner[key] for *_, whole, is_owner in held for key in whole)
    are_apart = are_rolled and meaning(odds) in CHANCES and not shapes.add_up([[str(it.get(odds, "")) for it in rows]])
    inner = []
    for row, own, about, lists, whole, _ in held:
        inner += [table for found in lists.values() for table in found]
        rolled = {f"subtable{f' {at + 1}' * bool(at)}": lists[key][0] for at, key in enumerate(whole * are_rolled)}
        for table in rolled.values():
            table.names, table.is_sure, table.is_part = table.names if whole[1:] else own, True, are_apart
        for picks in (key for key in about if rolled and _PICKS.fullmatch(words(key))):
            del row[picks]
        row |= rolled
        if rolled and are_apart:  # it may be asked about alone, and then has its chance
            inner.append(Found(own, [{**rolled, odds: row.get(odds)}], True))
    return rows, inner


def _is_likely(table: Found) -> bool:
    return table.is_sure or WHOLE_WEIGHT in table.rows[0]


def _tell_of_odds(keys: list[str]) -> bool:
    return any(meaning(word) in ODDS or DROPS.search(word) for key in keys[1:] for word in words(key).split())


def _table(source: Any, records: list[Record], names: list[str], settings: Record, is_sure: bool) -> Found:
    table, odds = Found(names, records, is_sure, dice=_dice(settings), sources=[source]), odds_key(records) or ""
    for key, value in settings.items():
        if _dice({key: value}):
            table.sources.append(key)
        elif _PICKS.fullmatch(words(key)):
            table.rows = [{**record, key: value} for record in table.rows]
            table.roles |= {} if meaning(key) == "picks" else {key: "picks"}
        elif NO_DROP.search(words(key)) and meaning(key) == meaning(odds) == "weight":
            naming = next((each for each in records[0] if meaning(each) in ("item", "item id")), next(iter(records[0])))
            table.rows = [*table.rows, {naming: "nothing", odds: value}]
            table.sources.append(key)
    table.has_rules = any(key in DECK_RULES for keys in [settings, *records] for key in keys)
    return table


def _is_nested(key: str, value: Any) -> bool:
    """Two numbers are a range, unless the key says that they are items."""
    if not is_cell(value):
        return True
    holder = _HOLDS_ROWS.fullmatch(words(key)) if isinstance(value, list) else None
    return bool(holder and holder[1])


def _settings(members: Record) -> Record:
    """Those of a map's plain values that may bear on the odds of a table in it."""
    plain = (key for key, value in members.items() if not _is_nested(key, value) and value not in (None, ""))
    return {key: members[key] for key in islice(filter(may_bear_on_odds, plain), _MOST_SETTINGS)}


def may_bear_on_odds(key: str) -> bool:
    return meaning(key) in (*ODDS, "unclear") or key in DECK_RULES or _BEARS_ON_ODDS.search(words(key)) is not None


def _are_owners(records: list[Record], odds: str) -> bool:
    """A monster's "drop chance", or a table's "die", is about the rows beside it, and not about that record."""
    is_drop_chance = meaning(odds) != "weight" and DROPS.search(words(odds))
    is_about_rows = is_drop_chance or _dice({odds: records[0].get(odds)})
    return bool(is_about_rows) and all(_title(record) and _has_rows(record) for record in records)


def _is_row(member: Any) -> bool:
    """With an id it is a record, though all its fields are numbers, as those of a map of weights are."""
    is_flat = isinstance(member, dict) and not any(_is_nested(key, value) for key, value in member.items())
    return is_flat and any(words(key).rpartition(" ")[2] == "id" for key in member)


def _is_listing(record: Record) -> bool:
    """Whether it is a thing with a name or the like, whose lists are about it, as against an owner of tables."""
    return not _has_rows(record) and any(isinstance(value, str) for key, value in record.items() if key != KEY)


def _has_rows(record: Record) -> bool:
    return any(_is_nested(key, value) and holds_rows(key) for key, value in record.items())


def outermost(tables: list[Found]) -> list[Found]:
    rolled = {id(cell) for each in tables for row in each.rows for cell in row.values() if isinstance(cell, Found)}
    return [each for each in tables if id(each) not in rolled]


def _dice(settings: Record) -> list[str]:
    said = {key: value for key, value in settings.items() if re.search(r"dic?e|roll(?!s)|formula", key.lower())}
    texts = (f"d{value}" if key.lower() == "die" and type(value) is int else value for key, value in said.items())
    return [text for text in texts if isinstance(text, str) and dice_in(text)]


def _title(record: Record) -> str:
    texts = {
        key: str(value) for key, value in record.items() if (isinstance(value, str) and value) or type(value) is int
    }
    ranked = [key for role in _TITLES for key in texts if meaning(key) == role]
    ids = [key for key in texts if key.lower().endswith("id")]
    loose = [key for key in texts if isinstance(record[key], str) and len(texts[key]) < 60 and not meaning(key)]
    return next((texts[key] for key in [KEY, *ranked, *ids, *loose] if key in texts), "")
