"""JSON or YAML of a game's own making. Each list or map in it that looks like a table is read as a sheet."""

from collections import Counter
from pathlib import Path

from lootwright.errors import counted
from lootwright.files import read_bytes
from lootwright.formats.bundles import parse_document
from lootwright.formats.deck_files import is_foreign
from lootwright.formats.harvest import Names, some_of
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.grid import Budget, Sheet, rows_of
from lootwright.formats.sheets.headings import meaning
from lootwright.formats.sheets.reader import read_sheets
from lootwright.formats.sheets.records import GUESSED_WEIGHT, KEY, flattened, odds_key
from lootwright.formats.sheets.searching import DECK_RULES, Found, holds_rows, tables_in
from lootwright.formats.syntax import is_shallow
from lootwright.tables import Deck


def claims(path: str, document: object) -> bool:
    """Not a deck's tables that only lack "tables:" above them, if they have rules that a sheet has not."""
    found = tables_in(document, [], [Path(path).stem], {}) if is_shallow(document) else []
    could_be_deck = isinstance(document, dict) and not any(map(is_foreign, document.values()))
    return bool(found) and not (could_be_deck and any(key in DECK_RULES for each in found for key in each.left_out))


def read(path: str, options: ReaderOptions) -> Deck:
    found = tables_in(parse_document(read_bytes(path), path), [], [Path(path).stem], {})
    _find_odds_by_shape(found, options)
    names, kept, budget = _names(found, Path(path).stem), _wanted(found), Budget(path)
    remarks = [f"Read as plain data, not as a deck: {counted(len(kept), 'table')}."]
    if guessed := [names[each] for each in kept if GUESSED_WEIGHT in each.rows[0]]:
        remarks.append(f"Took the numbers of {some_of(guessed, 3)} for weights (--column weight=ROLE).")
    if skipped := [names[each] for each in found if each not in kept]:
        remarks.append(f"Skipped {some_of(skipped, 3)}, where no odds are named.")
    if left_out := [f'"{key}"' for each in kept for key in each.left_out]:
        remarks.append(f"Left out {some_of(left_out)}, which may bear on the odds.")
    first, *rest = (_sheet(each, names, path, budget) for each in kept)
    return read_sheets(path, [first._replace(remarks=remarks), *rest], options)


def _find_odds_by_shape(tables: list[Found], options: ReaderOptions) -> None:
    """A key that adds up to a whole in most of the lists that have it holds weights, in whatever language."""
    by_key: dict[str, list[Found]] = {}
    for table in (each for each in tables if not odds_key(each.rows)):
        table.is_sure |= any(key in options.columns for key in table.rows[0])
        for key in table.unknown_numbers():
            by_key.setdefault(key, []).append(table)
    for key, having in by_key.items():
        are_whole = [each.adds_up(key) for each in having if len(each.rows) > 1]
        for table in having if sum(are_whole) * 2 >= len(are_whole) > 0 else ():
            if "weight" not in table.roles.values():
                table.is_sure, table.roles[key] = True, "weight"


def _wanted(tables: list[Found]) -> dict[Found, None]:
    """Those that are surely tables, and those that they name. If none is sure, all."""
    if any(each.is_bare and each.is_sure for each in tables):  # that one adds up is no reason to drop its like
        for each in tables:
            each.is_sure |= each.is_bare
    cells = (cell for each in tables if each.is_sure for row in each.rows for cell in row.values())
    named = {cell.casefold() for cell in cells if isinstance(cell, str)}
    kept = [each for each in tables if each.is_sure or (each.names and each.names[-1].casefold() in named)]
    return dict.fromkeys(kept or tables)


def _names(tables: list[Found], stem: str) -> dict[Found, str]:
    """Each with as few of the names around it as tell it from the others."""
    ways = {}
    for table in tables:
        spoken = [name for name in table.names if not holds_rows(name)]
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
    lines = [headings] * has_header + [[row.get(key) for key in headings] for row in flat]
    rows, name = rows_of(enumerate(lines, 1 - has_header), path), names[table]
    is_named = any(meaning(key) in ("item", "item id") for key in headings)
    is_named |= str(flat[0].get(KEY)).isdigit() and any(meaning(key) in ("owner", "text") for key in headings)
    roles = {**table.roles, KEY: "id" if is_named else "item"}
    if "item" in headings and not odds_key(flat):  # so that it is told, where all are taken to be equally likely
        roles["item"] = "item"
    return Sheet(name, f"{path}[{name}]", rows, "", has_header or None, captions=[name, *table.dice], roles=roles)
