"""All that is found out about one region, or that has to be asked."""

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import Region
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Block, Column, Part
from lootwright.formats.sheets.description import CHANCES, COUNTS, RANGES, SHARES, out_of, row_spans, setting
from lootwright.formats.sheets.grid import Row, Sheet
from lootwright.formats.sheets.guessing import odds
from lootwright.formats.sheets.guessing.evidence import Evidence
from lootwright.formats.sheets.guessing.headings import meaning
from lootwright.formats.sheets.guessing.roles import settle
from lootwright.formats.sheets.guessing.rows import has_numbers, is_comment, subheads
from lootwright.formats.sheets.reading.tables import ranges_of


class Guess:
    """It starts with the roles. It has no `parts` if those are in doubt."""

    def __init__(self, sheet: Sheet, region: Region) -> None:
        self.block = block = Block(sheet, region)
        self.known, self.parts = Evidence(block), list[Part]()
        self.questions: dict[str | None, Unreadable] = {}  # by a table's label, or None for all
        self.unsettled: set[str] = set()  # the columns whose numbers are asked about
        self.found: dict[str, dict[str, Any]] = {key: {} for key in ("decimal", "out_of", "die", "pick")}
        subjects = (it for column in block.columns if not meaning(it := block.heading(column.index)))
        self.region = region._replace(name=region.name or block.title or next(subjects, "") or sheet.name)
        with self._asking([None]):
            settle(self.known)
            self._check_rows()
            self.parts = list(block.parts())
        for part in self.parts:  # "all" is for the tables with no odds, and the other picks for those of chances
            given, role = setting(region.pick, part.label), part.odds and part.odds.role
            if given and (role in CHANCES if given != "all" else not block.has_odds):
                self.found["pick"][part.label] = given
            elif role == "separate":
                self.found["pick"][part.label] = "each"

    def find_units(self, decimals: Container[str]) -> None:
        """Each column's decimal mark and units. Under the headings of `decimals`, 1 is 100%."""
        block, region, own = self.block, self.region, self.block.odds
        groups = list({id(part.rows): part.rows for part in self.parts}.values())
        for column in block.having(*SHARES, *COUNTS, "data"):
            self.unsettled.add(column.name)
            with self._asking(part.label for part in self.parts if part.odds is column or column not in own):
                numbers = filter(cells.is_amount, column.cells) if column.role == "data" else column.cells
                if (mark := setting(region.decimal, column.name)) or any("." in it or "," in it for it in numbers):
                    self.found["decimal"][column.name] = mark or odds.decimal_of(column, block.sheet.separator)
                if column.role in SHARES:
                    alike = block.having("item-chance") if column.role == "item-chance" else [column]
                    amounts = [self._amounts(each, rows) for each in alike for rows in groups]
                    whole = None if column.role in ("weight", "fraction") else setting(region.out_of, column.name)
                    if whole := whole or odds.out_of(
                        column, amounts, column.name in decimals, column in self.known.given
                    ):
                        self.found["out_of"][column.name] = whole

                self.unsettled.remove(column.name)

    def find_dice(self) -> Iterator[str]:
        """Gives those that are in doubt: 2 to 12 could be flat, and dice that the user gave may not reach a row."""
        for part in self.parts:
            if part.odds and part.odds.role in RANGES:
                with self._asking([part.label]):
                    written, given = ranges_of(part, part.odds, self.block)[0], setting(self.region.die, part.label)
                    die, is_named = (given, True) if given else odds.dice(self.block, written, part.odds)
                    self.found["die"][part.label] = die
                    if given and (past := odds.past_the_dice(written, die, self.block.sheet)):
                        yield f"{self._name(part)} with {die}, which cannot roll all of {past[1]}"
                    elif not is_named and die[0] != "d":
                        yield f"{self._name(part)} with {die}, as its ranges suggest"

    def open_picks(self) -> Iterator[tuple[str, str, odds.Chances]]:
        """The heading, the label and the chances of each table whose pick is still to be found."""
        region, settled = self.region._replace(out_of=self.found["out_of"]), {*self.questions, *self.found["pick"]}
        for column in (each for each in self.block.odds if each.role in CHANCES):
            parts = [part for part in self.parts if part.odds is column and part.label not in settled]
            groups, whole = [self._amounts(column, it.rows) for it in parts], out_of(region, column.name, column.role)
            found = odds.chances_of([*map(self._name, parts)], groups, whole, column.role == "one-in")
            yield from ((column.name, part.label, chances) for part, chances in zip(parts, found, strict=True))

    def drops_itself(self) -> bool:
        """A stone that drops stone shows that tables and items are named apart, unless a heading says "table"."""
        block = self.block
        if not (block.sheet.captions or any(meaning(each.name) != "table" for each in block.having("table"))):
            return False
        headings = [each.name for each in block.having("item-weight", "item-chance")]
        drops = ([row.cell(part.item.index) for row in part.rows] if part.item else headings for part in self.parts)
        names = (self._name(part).casefold() for part in self.parts)
        return any(name in map(str.casefold, items) for name, items in zip(names, drops, strict=True))

    def described(self, links: str) -> Region:
        if not self.parts:
            return self.region._replace(even=self.region.even or None)
        # What was found of one table, or of one column among others, must not hold for one that is added later.
        found: dict[str, Any] = {key: each.get("", each) for key, each in self.found.items()}
        columns = {column.name: column.role for column in self.block.columns}
        is_even = not (self.block.has_odds or found["pick"])
        return self.region._replace(**found, columns=columns, even=is_even or None, links=self.region.links or links)

    def _check_rows(self) -> None:
        """Some kinds of row are known by their look, so they are found anew, even where the user listed the rows.

        One that is listed as a total or the like, and no longer looks it, becomes a note, which is told.
        """
        block, header = self.block, self.block.header
        said = {span: kind for span, kind in self.region.rows.items() if span.isdigit() and kind == "entry"}
        kinds = {row.number: kind for row, kind in block.kinds}
        entries = {row.number for row in block.rows if str(row.number) in said or not self.known.is_total(row)}
        kinds |= {row.number: "total" for row in block.rows if row.number not in entries}
        totals = [row for row in block.rows if row.number not in entries] + block.of_kind("total")
        for row in block.of_kind("entry") if not block.sheet.has_header else ():
            is_title = self.region.layout == "list" and row.filled[0].endswith(":")
            if str(row.number) not in said and (is_title or is_comment(row)):
                kinds[row.number] = "note" if is_title else "comment"
        block.rows[:] = [row for row in block.rows if kinds[row.number] == "entry"]
        types = subheads(header, [*block.of_kind("types"), *block.rows[:4]]) if header else {}
        unlike = [row for row in block.of_kind("types") if row.number not in types]
        unlike += [
            row for row in block.of_kind("header")[1:] + block.of_kind("title") if row.filled[1:] and has_numbers(row)
        ]
        kinds |= {row.number: "note" for row in [*unlike, *self.known.false_totals(totals)]}
        self.region = self.region._replace(rows=row_spans(block.sheet, kinds) | said)

    @contextmanager
    def _asking(self, labels: Iterable[str | None]) -> Iterator[None]:
        try:
            yield
        except Unreadable as question:
            for label in labels:
                self.questions.setdefault(label, question)

    def _name(self, part: Part) -> str:
        return part.label or self.region.name or ""

    def _amounts(self, column: Column, rows: Iterable[Row]) -> odds.Group:
        mark = cells.MARKS[self.found["decimal"].get(column.name, "point")]
        found = [it for row in rows if (it := cells.chance(row.cell(column.index), mark))]
        if column.role == "one-in":
            return [
                it if it.is_share or not it.value else cells.Amount(1 / it.value, True, Fraction(0)) for it in found
            ]
        return found
