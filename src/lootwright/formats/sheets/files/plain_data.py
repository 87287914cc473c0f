"""JSON or YAML of a game's own making. Each list or map in it that looks like a table is read as a sheet."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lootwright.advice import SetOption, remark
from lootwright.errors import counted
from lootwright.files import read_bytes
from lootwright.formats.bundles import parse_document
from lootwright.formats.deck_files import is_foreign
from lootwright.formats.harvest import LeftOut, Names, some_of
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.files.records import GUESSED_WEIGHT, KEY, WHOLE_WEIGHT, flattened, is_cell, odds_key
from lootwright.formats.sheets.files.searching import (
    Found,
    holds_rows,
    is_owners,
    may_bear_on_odds,
    outermost,
    tables_in,
)
from lootwright.formats.sheets.grid import Budget, Sheet, rows_of
from lootwright.formats.sheets.guessing.headings import describes, meaning
from lootwright.formats.sheets.reader import read_sheets
from lootwright.formats.syntax import is_shallow
from lootwright.tables import Deck


class _Key(str):
    """One key of the document, which `is` tells from every other, however it is copied about."""

    __slots__ = ()


def claims(path: str, document: object) -> bool:
    """Not a deck's tables that only lack "tables:" above them, if they have rules that a sheet has not."""
    found = tables_in(document, [], [Path(path).stem], {}) if is_shallow(document) else []
    could_be_deck = isinstance(document, dict) and not any(map(is_foreign, document.values()))
    return bool(found) and not (could_be_deck and any(each.has_rules for each in found))


def read(path: str, options: ReaderOptions) -> Deck:
    document = _with_keys(parse_document(read_bytes(path), path))
    found = tables_in(document, [], [Path(path).stem], {})
    _find_odds_by_shape(found, options)
    names, budget, named = _names(found, Path(path).stem), Budget(path), {each.sheet for each in options.regions}
    kept = [each for each in found if names[each] in named] if named - {None} else _wanted(found)
    remarks = [] if options.regions else [*_guesses_told(kept, names)]
    first, *rest = (_sheet(each, names, path, budget) for each in kept or found)
    unused = _unused(document, {each: names[each] for each in kept})
    ignored = {key: "ignore" for key, role in options.columns.items() if role == "ignore" and key in unused}
    left_out = [
        LeftOut(
            f'"{key:.40}"', "", "in no table", may_matter and key not in ignored, SetOption("columns", "ignore", key)
        )
        for key, may_matter in unused.items()
    ]
    first = first._replace(remarks=remarks, left_out=left_out, options={"columns": ignored} if ignored else {})
    headings = {cell for sheet in [first, *rest] for cell in sheet.rows[0].cells}
    columns = {key: role for key, role in options.columns.items() if key not in ignored or key in headings}
    return read_sheets(path, [first, *rest], options._replace(columns=columns))


def _guesses_told(tables: list[Found], names: dict[Found, str]) -> Iterator[str]:
    yield f"Read as plain data, not as a deck: {counted(len(tables), 'table')}."
    if guessed := some_of((names[each] for each in tables if GUESSED_WEIGHT in each.rows[0]), 3):
        yield remark(f"Took the numbers of {guessed} for weights", SetOption("columns", example="weight=ROLE"))
    if joined := some_of((names[each] for each in tables if each.is_joined), 3):
        yield f"Took what always drops to go with each roll of {joined}."
    owners = {(*each.names[:-1],): each for each in outermost(tables) if is_owners(each) and each.names[1:]}
    apart = ((owners.get((*each.names[:-1],), each), each) for each in outermost(tables))
    if beside := [f"{names[owner]} does not roll {names[each]}" for owner, each in apart if owner is not each]:
        yield f"Lists side by side are a table each: {some_of(beside, 2)}."


def _with_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {_Key(key): _with_keys(each) for key, each in value.items()}
    return [*map(_with_keys, value)] if isinstance(value, list) else value


def _unused(document: Any, tables: dict[Found, str]) -> dict[str, bool]:
    """The keys that are in no table, nor name one; and whether each may matter. The likeliest come first."""
    used = {id(each) for table in tables for each in [*table.sources, *_pieces(table.rows)]}
    labels = {label for table in tables for label in table.names}
    names = {label for table, name in tables.items() for label in table.names if label in name}

    harmless: set[int] = set()

    def unused(value: Any, key: str) -> tuple[list[str], bool]:
        """And whether any of it is used."""
        is_used = id(key) in used or id(value) in used
        if is_cell(value) or not value:
            is_used = is_used or (isinstance(value, str | int) and str(value) in names)
            harmless.update([id(key)] * (describes(key) or str(value) in labels))
            return [] if is_used else [key], is_used
        pairs = (
            value.items() if isinstance(value, dict) else ((key, it) for it in value if not (is_used and is_cell(it)))
        )
        inner = [unused(each, name) for name, each in pairs]
        is_used = is_used or any(each for _, each in inner)
        return [each for keys, _ in inner for each in keys] if is_used else [key], is_used

    keys = unused(document, "[]")[0]
    told = {key for key in keys if id(key) not in harmless and not key.startswith(("_", "$", "//"))}
    ranked = sorted(dict.fromkeys(keys), key=lambda key: not may_bear_on_odds(key))
    return {str(key): key in told for key in ranked}


def _pieces(value: Any) -> Iterator[Any]:
    """Its keys and what they hold, at any depth."""
    for each in [*value, *value.values()] if isinstance(value, dict) else value:
        yield from [each, *_pieces(each)] if isinstance(each, (dict, list)) else [each] * (type(each) is _Key)


def _find_odds_by_shape(tables: list[Found], options: ReaderOptions) -> None:
    """A key that adds up to a whole in most of the lists that have it holds weights, in whatever language."""
    by_key: dict[str, list[Found]] = {}
    for table in (each for each in tables if not odds_key(each.rows)):
        table.is_sure |= any(key in options.columns for key in table.rows[0])
        for key in table.wholes:
            by_key.setdefault(key, []).append(table)
    for key, having in by_key.items():
        are_whole = [each.wholes[key] for each in having if len(each.rows) > 1]
        for table in having if sum(are_whole) * 2 >= len(are_whole) > 0 else ():
            if "weight" not in table.roles.values():
                table.is_sure, table.roles[key] = True, "weight"


def _wanted(tables: list[Found]) -> list[Found]:
    """Those that are surely tables, and those that they name. A map that adds up vouches for its like. Else all."""
    bare = [each for each in tables if not each.is_sure and each.rows[0].keys() & {WHOLE_WEIGHT, GUESSED_WEIGHT}]
    sure = {each for each in tables if each.is_sure} | {*bare * any(WHOLE_WEIGHT in each.rows[0] for each in bare)}
    cells = (cell for each in sure for row in each.rows for cell in row.values())
    named = {cell.casefold() for cell in cells if isinstance(cell, str)}
    return [each for each in tables if each in sure or (each.names and each.names[-1].casefold() in named)] or tables


def _names(tables: list[Found], stem: str) -> dict[Found, str]:
    """Each with as few of the names around it as tell it from the others."""
    ways, alike = {}, Counter(len(each.names) for each in tables if each.is_sure or WHOLE_WEIGHT in each.rows[0])
    for table in tables:
        spoken = [name for name in table.names if not holds_rows(name)] or table.names * (alike[len(table.names)] > 1)
        endings = [spoken[-count:] for count in range(1, len(spoken) + 1)]
        ways[table] = list(dict.fromkeys(" ".join(each) or stem for each in [*(endings or [[]]), table.names]))
    uses = Counter(way for table in tables if not table.is_part for way in ways[table])
    fresh, names = Names(), {}
    for table in tables:
        name = next((way for way in ways[table] if uses[way] == 1 and not way.isdigit()), ways[table][-1])
        names[table] = fresh.fresh(name + "#entries" * table.is_part)
    return names


def _sheet(table: Found, names: dict[Found, str], path: str, budget: Budget) -> Sheet:
    """The first record is row 1."""
    named = ({key: names[cell] if isinstance(cell, Found) else cell for key, cell in row.items()} for row in table.rows)
    flat = list(map(flattened, named))
    headings = list(dict.fromkeys(key for row in flat for key in row))
    budget.spend(len(headings) * len(flat))
    has_header = not all(map(str.isdigit, headings))
    lines = [[key.rstrip("?!") if key in (GUESSED_WEIGHT, WHOLE_WEIGHT) else key for key in headings]] * has_header + [
        [row.get(key) for key in headings] for row in flat
    ]
    rows, name = rows_of(enumerate(lines, 1 - has_header), path), names[table]
    is_named = any(meaning(key) in ("item", "item id") for key in headings)
    is_named |= str(flat[0].get(KEY)).isdigit() and any(meaning(key) in ("owner", "text") for key in headings)
    roles = {**table.roles, KEY: "id" if is_named else "item"}
    for key in (key for row in table.rows for key, cell in row.items() if isinstance(cell, Found)):
        roles[key] = "subtable" if key == "subtable" else "extra-table"
    return Sheet(
        name, f"{path}[{name}]", rows, "", has_header or None, captions=[name, *table.dice], is_named=True, roles=roles
    )
