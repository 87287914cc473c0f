"""The rows of a log, from CSV, a workbook or JSON Lines, each with its cells by role."""

import io
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.errors import Place, Problem, UsageError, did_you_mean, printable
from lootwright.files import decode_sheet, read_bytes
from lootwright.formats.registry import FORMATS
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.cells import words
from lootwright.formats.sheets.files.text import stream_rows
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.guessing.headings import TOTAL, meaning
from lootwright.formats.sheets.guessing.rows import is_comment, subheads

ROLES = ("item", "quantity", "roll", "dealer", "table", "time", "slot", "refill", "ignore")
_NUMBERED = r"(?: ?(?:id|no|nr|num|number|index|#))?"
_MEANINGS = {
    "roll": re.compile(rf"(?:roll|kill|pull|draw|opening|attempt|trial){_NUMBERED}"),
    "dealer": re.compile(rf"(?:dealer|player|user|account)(?:{_NUMBERED}| ?name)|uid"),
    "time": re.compile(r"(?:date ?)?time(?: ?stamp)?(?: utc)?|date|ts|(?:created|logged|dropped|rolled) at"),
    "slot": re.compile("slot"),
    "refill": re.compile("refill(?: event)?"),
}
_TITLE_ROWS = 30


class Record(NamedTuple):
    """`fields` maps a role, ("input", name) or ("time", n) to its value. A whole roll's item is its list of drops."""

    line: int
    fields: Mapping[Any, Any]
    section: int = 0  # logs that were joined each have their header, and each numbers its rolls afresh


class Stretches(ABC):
    """A log that leaves out no empty roll, and tells a dealer's state wherever the rolls before do not.

    Reading fills in `states`: by line, some tables of a save, as JSON, as they were before that line's first roll.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.states: dict[int, str] = {}
        self.notes: list[str] = []

    @abstractmethod
    def __iter__(self) -> Iterator[Record]: ...

    @abstractmethod
    def place(self, line: int) -> str: ...


class LogFile:
    """Iterate it for the records. `columns` gives a role, or an input's name, to headings that do not tell theirs."""

    def __init__(
        self,
        name: str,
        inputs: Iterable[str],
        columns: Mapping[str, str],
        unused: set[str],
        is_item: Callable[[str], bool],
    ) -> None:
        """The roles of `unused` mean nothing to this deck. `is_item` tells a name that a drop or an empty roll has."""
        self.name = name
        self._unused, self._is_item = unused, is_item
        self.separator = ""
        self.left_out: list[int] = []  # the rows under its header that are no rolls
        self._inputs = {words(each): each for each in inputs}
        self._given: dict[str, Any] = {}
        for heading, role in columns.items():
            if words(role) not in (*ROLES, *self._inputs):
                fix = did_you_mean(role, [*ROLES, *self._inputs.values()], "roles and inputs")
                raise UsageError(f'a log\'s column cannot have the role "{role}"', fix)
            self._given[words(heading)] = words(role) if words(role) in ROLES else ("input", self._inputs[words(role)])
        self._layouts: dict[tuple[str, ...], dict[Any, int]] = {}

    def __iter__(self) -> Iterator[Record]:
        suffix = Path(self.name).suffix.lower()
        if suffix in FORMATS["workbook"].suffixes:
            from lootwright.formats.sheets.files.workbooks import read_workbook

            return self._table([row for sheet in read_workbook(self.name, None) for row in sheet.rows])
        data = read_bytes(self.name, limits.LOG_BYTES)
        text = decode_sheet(data, self.name)[0] if data.strip() else ""
        if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(?:\{|\[\s*[][{"])', text):
            return self._json(text)
        rows, self.separator = stream_rows(text, self.name)
        return self._table(rows)

    def error(self, line: int, cause: str, fix: str) -> UsageError:
        return UsageError(str(Problem(cause, "", Place(self.name, line))), printable(fix))

    def record(self, line: int, value: Any) -> Record:
        """From JSON or Python: a list of drops, or a map that has one, or a map that is one drop."""
        if type(value) is list or not isinstance(value, Mapping):
            return Record(line, {"item": value if isinstance(value, list | tuple) else [value]})
        fields = {**value["inputs"], **value} if isinstance(value.get("inputs"), Mapping) else value
        headings = tuple(map(str, fields))
        if headings not in self._layouts:
            self._layouts[headings] = self._layout(line, headings)
        listed = list(fields.values())
        return Record(line, {role: listed[index] for role, index in self._layouts[headings].items()})

    def drop(self, line: int, value: Mapping[str, Any]) -> dict[str, Any]:
        """The item and quantity of a drop in a roll's list."""
        fields = {role: each for key, each in value.items() if (role := meaning(str(key))) in ("item", "quantity")}
        if "item" not in fields:
            raise self.error(line, "a drop does not say which item it is", 'Write it as in {"item": "sword"}.')
        return fields

    def player(self, line: int, value: Mapping[str, Any]) -> Any:
        """What tells a player that is written as an object from the others."""
        fields = {words(str(key)): each for key, each in value.items()}
        for key in ("id", "uuid", *filter(_MEANINGS["dealer"].fullmatch, fields), "name"):
            if key in fields:
                return fields[key]
        raise self.error(line, 'the player has no "id" or "name"', 'Write it as in {"player": 7}.')

    def _json(self, text: str) -> Iterator[Record]:
        try:
            whole = json.loads(text)
        except (ValueError, RecursionError):
            whole = None
        if isinstance(whole, list) and len(whole) > 1:  # one array for all the log
            yield from (self.record(0, each) for each in whole)
            return
        for number, line in enumerate(io.StringIO(text, newline=None), 1):
            if line.strip() and not line.startswith(("#", "//", "```")):
                try:
                    value = json.loads(line)
                except (ValueError, RecursionError) as error:
                    cause = f"not JSON: {getattr(error, 'msg', 'it is nested too deeply, or a number is too long')}"
                    raise self.error(number, cause, "Each line holds one whole roll, or one drop.") from None
                yield self.record(number, value)

    def _table(self, rows: Iterable[Row]) -> Iterator[Record]:
        rows = iter(rows)
        top = list(islice(rows, _TITLE_ROWS))
        if not top:
            return
        header = max(top, key=self._likeness_to_a_header)
        if not self._likeness_to_a_header(header)[0] and not self._given and all(len(row.filled) == 1 for row in top):
            yield from (Record(row.number, {"item": row.filled[0]}) for row in chain(top, rows))  # a plain list
            return
        layout = self._layout(header.number, header.cells)
        width, section = len(header.cells), 0
        body = top[top.index(header) + 1 :]
        # A second header comes again with the first, where logs were joined. A row that names an item is none.
        kinds = subheads(header, [row for row in body if row.cells != header.cells])
        subs = [row.cells for row in body if row.number in kinds and not self._is_item(row.cell(layout["item"]))]
        for row in chain(body, rows):
            if row.cells == header.cells:
                section += 1
            elif row.cells in subs or is_comment(row) or TOTAL.fullmatch(row.filled[0]) or _is_remark(row, layout):
                self.left_out.append(row.number)
            elif any(row.cells[width:]):
                raise self.error(row.number, "the row has more cells than the header", "Put names in quotes.")
            else:
                yield Record(row.number, {role: row.cell(index) for role, index in layout.items()}, section)

    def _likeness_to_a_header(self, row: Row) -> tuple[bool, int]:
        roles = {self._role(cell) for cell in row.cells[:200]} - {""}
        return bool(roles & {"item", "item id"}), len(roles)

    def _layout(self, line: int, headings: Iterable[str]) -> dict[Any, int]:
        headings = list(headings)
        found: dict[Any, list[int]] = {}
        for index, heading in enumerate(headings):
            role = self._role(heading)
            if role and (words(heading) in self._given or role not in self._given.values()):
                found.setdefault(role, []).append(index)
        if "item id" in found:
            found.setdefault("item", found.pop("item id"))
        if len(found.get("item", ())) > 1:  # beside "item", "name" is someone else's
            found["item"] = [each for each in found["item"] if words(headings[each]) != "name"]
        if not self._layouts and (missing := sorted(self._given.keys() - map(words, headings))):
            raise self.error(line, f'there is no column "{missing[0]}"', did_you_mean(missing[0], headings, "columns"))
        for role in ("ignore", *self._unused):
            found.pop(role, None)
        for role, indexes in found.items():
            if len(indexes) > 1 and role != "time":
                first, second = (headings[index] for index in indexes[:2])
                cause = f'both "{first}" and "{second}" could be the {role if role in ROLES else role[1]}'
                raise self.error(line, cause, f'Leave one out, as in --log-column "{second}=ignore".')
        if not found.get("item"):
            fix = 'Head it "item", or name it, as in --log-column Reward=item.'
            raise self.error(line, "no column says which item dropped", fix)
        times = {("time", index): index for index in found.pop("time", ())}  # a date and a time may stand apart
        return {role: indexes[0] for role, indexes in found.items()} | times

    def _role(self, heading: str) -> Any:
        said = words(heading[:100])
        if said in self._given:
            return self._given[said]
        if said in self._inputs and said not in ROLES:
            return "input", self._inputs[said]
        role = next((role for role, pattern in _MEANINGS.items() if pattern.fullmatch(said)), None) or meaning(said)
        return role if role in (*ROLES, "item id") else ""


def _is_remark(row: Row, layout: Mapping[Any, int]) -> bool:
    """Words at the foot. With no number or player, dashes are not an empty roll either."""
    if layout.keys() & {"roll", "dealer"} and all(map(cells.is_blank, row.cells)):
        return True
    first, *others = row.filled
    return not others and not row.cell(layout["item"]) and re.search(r"[^\W\d]{2} ", first) is not None
