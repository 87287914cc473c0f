"""All that is found out about one region, or that has to be asked."""

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import Region
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Block, Column, Part
from lootwright.formats.sheets.description import CHANCES, COUNTS, RANGES, SHARES, compact, setting, spans_of
from lootwright.formats.sheets.grid import Row, Sheet
from lootwright.formats.sheets.guessing import odds
from lootwright.formats.sheets.guessing.evidence import Evidence
from lootwright.formats.sheets.guessing.headings import meaning
from lootwright.formats.sheets.guessing.roles import settle


class Guess:
    """It starts with the roles. It has no `parts` if those are in doubt."""

    def __init__(self, sheet: Sheet, region: Region) -> None:
        self.block = block = Block(sheet, region)
        self.known, self.parts = Evidence(block), list[Part]()
        self.questions: dict[str | None, Unreadable] = {}  # by a table's label, or None for all
        self.found: dict[str, dict[str, Any]] = {key: {} for key in ("decimal", "out_of", "die", "pick")}
        subjects = (it for column in block.columns if not meaning(it := block.heading(column.index)))
        self.region = region._replace(name=region.name or block.title or next(subjects, "") or sheet.name)
        with self._asking([None]):
            settle(self.known)
            said = {span: kind for span, kind in region.rows.items() if span.isdigit() and kind == "entry"}
            entries = {row.number for row in block.rows if str(row.number) in said or not self.known.is_total(row)}
            if totals := {row.number for row in block.rows} - entries:
                kinds = {row.number: "total" if row.number in totals else kind for row, kind in block.kinds}
                self.region = self.region._replace(rows=spans_of(sheet, kinds) | said)
                block.rows[:] = [row for row in block.rows if row.number in entries]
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

    def find_dice(self) -> Iterator[str]:
        """Gives those that are in doubt: 2 to 12 could be flat."""
        for part in self.parts:
            if part.odds and part.odds.role in RANGES:
                with self._asking([part.label]):
                    given = setting(self.region.die, part.label)
                    die, is_named = (given, True) if given else odds.dice(self.block, part, part.odds)
                    self.found["die"][part.label] = die
                    yield from [f"{self._name(part)} with {die}"] * (not is_named and die[0] != "d")

    def open_picks(self) -> Iterator[tuple[str, str, odds.Chances]]:
        """The heading, the label and the chances of each table whose pick is still to be found."""
        for part in self.parts:
            is_open = part.label not in self.questions and part.label not in self.found["pick"]
            if is_open and (column := part.odds) and column.role in CHANCES:
                whole = self.found["out_of"].get(column.name) or (100 if column.role == "percent" else 1)
                group = self._amounts(column, part.rows)
                chances = odds.Chances(
                    self._name(part), group, whole, odds.total(group, whole), column.role == "one-in"
                )
                yield column.name, part.label, chances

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
        wanted = {"decimal": 0, "out_of": len(self.block.having(*SHARES))}
        found: dict[str, Any] = {key: compact(it, wanted.get(key, len(self.parts))) for key, it in self.found.items()}
        columns = {column.name: column.role for column in self.block.columns}
        is_even = not (self.block.has_odds or found["pick"])
        return self.region._replace(**found, columns=columns, even=is_even or None, links=self.region.links or links)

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
