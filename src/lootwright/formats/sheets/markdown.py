"""Tables that were pasted from Markdown, which marks each header and may name each table."""

import re

from lootwright.formats.sheets.grid import Row

_DELIMITER = re.compile(r":?-+:?")
_BLOCK_ID = re.compile(r"\^([\w-]+)")  # Obsidian's name for what stands above it


def markdown_tables(rows: list[Row]) -> list[tuple[list[Row], list[Row]]]:
    """The lines above each table, of which the last is its title, and its rows. None, unless all are Markdown."""
    tables: list[tuple[list[Row], list[Row]]] = []
    above: list[Row] = []
    for row in rows:
        if len(row.cells) > 1:
            if not tables or row.number > tables[-1][1][-1].number + 1:
                tables.append((above, []))
                above = []
            tables[-1][1].append(row)
        elif tables and not above and (name := _BLOCK_ID.fullmatch(row.cells[0])):
            tables[-1][0].append(Row(0, [name[1]]))
        else:
            above.append(Row(row.number, [row.cells[0].lstrip("# ") or "#"]))
    if not all(len(table) > 1 and _is_delimiter(table[1]) for _, table in tables):
        return []
    return [(above, [table[0], *(row for row in table[1:] if not _is_delimiter(row))]) for above, table in tables]


def _is_delimiter(row: Row) -> bool:
    return all(map(_DELIMITER.fullmatch, row.filled))
