"""The tables and lists of one Markdown note, each as a sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from lootwright.formats.sheets import cells
from lootwright.formats.sheets.grid import Budget, Row, Sheet, rows_of
from lootwright.formats.sheets.guessing.headings import dice_in, meaning

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

DELIMITER_ROW = re.compile(r"(?m)^(?=[^|\n]*\|)(?=[^-\n]*-)[-|:> \t]+\r?$")
_CELL_BORDER = re.compile(
    r"\\.|\[\[[^\[\]]*\]\]|`dice[^`]*`|\{[^{}]*\}|(\|)"
)  # a bar, unless it is inside one of the others
ROLLED_LINK = re.compile(r"(?:dice[-+\w]*: ?(?:([0-9]+)d?)?|!)?\[\[([^\[\]#^|]*)#?\^([\w-]+)[^\[\]]*\]\](?:\|(.*))?")
_FRONT_MATTER = re.compile(r"---\n.*?\n---(?=\n)", re.DOTALL)
_BLOCK_ID = re.compile(r"(?:^|\s)\^([\w-]+)$")  # Obsidian's name for what stands before it
_WIKI_LINK = re.compile(r"!?\[\[(?![0-9/]|d[0-9])(?:[^\[\]|^]*[|#/])?([^\[\]|#^]+)\]\]")
_INLINE_DICE = re.compile(r"dice[-+\w]*: ?([^|\[]+)(?:\|.*)?")
_MARKUP = re.compile(r"[*_`\[<&\\~]")
_RULE = re.compile(r"(?:[|: ]*-{3,})+[|: ]*")
_LONGEST_TITLE = 60


@dataclass
class NoteTable:
    rows: list[Row]
    is_list: bool
    title: str  # the heading, or a short line, above it
    captions: list[str]
    lines: list[int]  # that its rows are on
    is_ruled: bool  # by the row of dashes, which marks a header
    block_id: str = ""

    def sheet(self, name: str, path: str) -> Sheet:
        """Markdown needs a header, so a table without one has a blank, or its first row, there."""
        is_headed = self.is_ruled and not cells.is_numeric(self.rows[0].cell(0)) and self.rows[0].number > 0
        rows = [row for row in self.rows if row.number > 0]
        captions = [self.title, *self.captions]
        return Sheet(
            name,
            path,
            rows,
            "" if self.is_list else "|",
            is_headed or None,
            captions=captions,
            is_markdown=True,
            is_named=True,
        )

    @property
    def subject(self) -> str:
        """A heading such as "Weather"."""
        headings = () if self.is_list else self.rows[0].filled
        return next((cell for cell in headings if not meaning(cell) and not cells.is_numeric(cell)), "")


def note_tables(text: str, path: str) -> tuple[list[NoteTable], list[int]]:
    """And the lines of the lists and tables that are left out.

    A list is prose, unless it has a block id, or dice in its title, or the note has no tables.
    """
    Budget(path).spend(text.count("\n") + text.count("|"))
    text = re.sub(r"\r\n?", "\n", text)
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    found: list[NoteTable] = []
    title, captions, is_last, listed = "", list[str](), False, list[int]()
    for kind, lines in _blocks(text):
        block_id = _BLOCK_ID.search(lines[-1][1])
        if block_id:
            lines[-1] = lines[-1][0], lines[-1][1][: block_id.start()]
        if kind in ("table", "list", "inner item"):
            numbers = [number for number, _ in lines]
            listed += numbers
            rows = _table_rows(lines, path) if kind == "table" else _list_rows(lines, path)
            if kind != "inner item" and (is_last := len(rows) > 1):
                is_ruled = kind == "table" and DELIMITER_ROW.match(lines[1][1]) is not None
                found.append(NoteTable(rows, kind == "list", title, captions[-3:], numbers, is_ruled))
                captions = []
        elif said := plain_text(" ".join(line for _, line in lines)).strip(":* "):
            is_title = kind == "heading" or (len(said) <= _LONGEST_TITLE and lines[-1][1].startswith("**"))
            title, captions, is_last = (said, [], False) if is_title else (title, [*captions, said], False)
        if block_id and is_last:
            found[-1].block_id = block_id[1]
    tabled = {each.title for each in found if not each.is_list}
    kept = [
        each
        for each in found
        if not (each.is_list and tabled) or each.block_id or (dice_in(each.title) and each.title not in tabled)
    ]
    return kept, sorted({*listed}.difference(*(each.lines for each in kept)))


def plain_text(source: str) -> str:
    """Without emphasis, tags and links. A link to a block stays, since it rolls a table."""
    if not _MARKUP.search(source):
        return source
    source = source.replace("\\|", "|")
    if ROLLED_LINK.fullmatch(bare := source.strip("`* ")):
        return bare
    pieces = []
    for token in _parser().parseInline(_WIKI_LINK.sub(r"\1", source))[0].children or ():
        dice = _INLINE_DICE.fullmatch(token.content) if token.type == "code_inline" else None
        if token.type in ("text", "text_special", "code_inline"):
            pieces.append(dice[1] if dice else token.content)
        elif token.type == "html_inline" and re.match(r"</?(?:br|p|li)\b", token.content):
            pieces.append(" ")
    return " ".join("".join(pieces).split())


def _blocks(text: str) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Each heading, paragraph, table and list, with its numbered lines. A list has a line for each item."""
    lines = text.split("\n")
    tokens = _parser(inline=False).parse(text)
    depth, items = 0, list[tuple[int, str]]()
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type.endswith(("_list_open", "_list_close")):
            depth += token.nesting
            if not depth and items:
                yield "list", items
                items = []
        elif token.type == "heading_open":
            yield "heading", [(start + 1, tokens[index + 1].content)]
        elif token.type == "paragraph_open" and depth and not DELIMITER_ROW.search(tokens[index + 1].content):
            line = start + 1, " ".join(tokens[index + 1].content.split())
            if depth == 1 and tokens[index - 1].type == "list_item_open":
                items.append(line)
            else:
                yield "inner item", [line]
        elif token.type in ("table_open", "paragraph_open"):
            # The parser takes a table whose delimiter row is too short for a paragraph, and a line below it for a row.
            numbered = [(at + 1, lines[at].lstrip("> \t").rstrip()) for at in range(start, end)]
            for _, group in groupby(numbered, lambda each: "|" in each[1]):
                run = list(group)
                is_table = run[1:] and (DELIMITER_ROW.match(run[1][1]) or all(line[:1] == "|" for _, line in run))
                yield "table" if is_table else "paragraph", run


def cell_spans(line: str) -> list[tuple[int, int]]:
    """Where each cell of a table's row lies in its line."""
    start = len(line) - len(line.lstrip("> \t"))
    bars = [match.start() for match in _CELL_BORDER.finditer(line) if match[1]]
    edges = [start - 1, *bars] if bars[:1] != [start] else bars
    spans = list(zip([edge + 1 for edge in edges], [*edges[1:], len(line)], strict=True))
    return spans if line[spans[-1][0] :].strip() else spans[:-1]


def _table_rows(lines: Sequence[tuple[int, str]], path: str) -> list[Row]:
    records = (
        (number, [plain_text(line[start:end].strip()) for start, end in cell_spans(line)])
        for number, line in lines
        if not (DELIMITER_ROW.match(line) if number == lines[1][0] else number != lines[0][0] and _RULE.fullmatch(line))
    )
    rows = rows_of(records, path)
    return rows if rows and rows[0].number == lines[0][0] else [Row(0, []), *rows]


def _list_rows(items: Sequence[tuple[int, str]], path: str) -> list[Row]:
    """Numbered one after another, since a blank line between items parts nothing."""
    return rows_of(((items[0][0] + at, [plain_text(text)]) for at, (_, text) in enumerate(items)), path)


@cache
def _parser(inline: bool = True) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code", "html_block"])
    return parser if inline else parser.disable("inline")  # which is slow, and which most cells do not need
