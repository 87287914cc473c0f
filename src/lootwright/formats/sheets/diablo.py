"""TreasureClassEx.txt, of Diablo II and of Diablo II Resurrected."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.errors import DeckError, Place, Problem, UsageError
from lootwright.formats.harvest import Harvest, Unreadable
from lootwright.formats.sheets.grid import Sheet
from lootwright.formulas import plain
from lootwright.tables import Deck, Entry, Table

MOST_ITEMS = 6
MOST_PLAYERS = 8
_PLAYERS = f"clamp((players + party) // 2, 1, {MOST_PLAYERS})"  # another player counts half, and whole if in the party
_DETAILS = ("group", "level", "unique", "set", "rare", "magic", "noalwaysspawn")  # the last is only for Find Item
_KNOWN = re.compile(
    r"treasure class|picks|nodrop|(item|prob)\d+|sumitems|totalprob|dropchance|term|eol|\*.*|"
    r"ladder|(first|last)ladderseason|questflag(ex)?|conditioncalc|"
)
_CALL = re.compile(r"cond\( *'(\w+)' *(?:, *(\w+) *)?\)|stat\( *'([a-z]\w*)' *\. *(?:accr|mod) *\)", re.IGNORECASE)
_SWITCHES = {
    ("desecrated", ""): "terrorized",
    ("difficulty", "normal"): "not (nightmare or hell)",
    **{("difficulty", each): each for each in ("nightmare", "hell")},
    **{("monstertestelite", each): each for each in ("unique", "champion", "super", "minion", "herald")},
}
_SUM = r" *-?\d+ *(?:[-+*] *\d+ *)*"
_BRACKETS = re.compile(rf"\({_SUM}(?:(?:[<>]=?|[=!]=){_SUM})?\)")


class _Slot(NamedTuple):
    entry: Entry
    share: int
    condition: str  # of the class that it names; empty if there is none

    @property
    def live_share(self) -> str:
        return f"({self.share} if {self.condition} else 0)" if self.condition else str(self.share)


class _Classes(Harvest):
    def __init__(self, name: str, titles: Iterable[str]) -> None:
        super().__init__(name)
        self.inputs = {"players": 1, "party": 1}
        self.titles = set(titles)
        self.most: dict[str, int] = {}  # items that each class so far can give
        self.conditions: dict[str, str] = {}

    def check_inputs(self, inputs: Mapping[str, Any]) -> None:
        players, party = inputs["players"], inputs["party"]
        if players not in range(1, MOST_PLAYERS + 1) or party not in range(1, int(players) + 1):
            fix = f"A game has 1 to {MOST_PLAYERS} players, and the party is from 1 to all of them."
            raise UsageError.at(self.name, f"players cannot be {plain(players)} with a party of {plain(party)}", fix)

    def add(self, title: str, cells: dict[str, str]) -> None:
        for column, cell in cells.items():
            if cell not in ("", "0") and column not in _DETAILS and not _KNOWN.fullmatch(column):
                cause = f'the column "{column}" may change the odds, and cannot be expressed'
                raise Unreadable(cause, "Empty the cell.")
        picks, slots = _number(cells, "picks") or 1, self._slots(title, cells)
        if picks < 0:
            entries = _in_order(slots, -picks)
            could_give = sum(self.most.get(each.table, 1) * (each.quantity.constant or -picks) for each in entries)
        else:
            entries = _by_chance(slots, _number(cells, "nodrop"))
            could_give = picks * max((self.most.get(slot.entry.table, 1) for slot in slots), default=0)
        if not entries:
            entries = [Entry(nothing=True)]
        elif all(each.when or self.conditions.get(each.table) for each in entries):  # it keeps its own Prob above
            entries.append(Entry(nothing=True, chance="100%"))
        inputs = dict(self.inputs)
        if condition := " and ".join(_conditions(cells, inputs)):
            entries = [
                each.replace(when=condition + (f" and {each.when.text}" if each.when else "")) for each in entries
            ]
        cap = MOST_ITEMS if could_give > MOST_ITEMS else None
        self.tables[title] = Table(entries, picks=picks if picks > 1 else None, max_drops=cap)
        self.most[title], self.conditions[title], self.inputs = min(could_give, MOST_ITEMS), condition, inputs

    def _slots(self, title: str, cells: dict[str, str]) -> list[_Slot]:
        """The game stops at the first empty one."""
        details = {key: _number(cells, key) for key in _DETAILS if cells.get(key)}
        slots = []
        for column in takewhile(cells.get, (f"item{slot}" for slot in range(1, len(cells)))):
            if (share := _number(cells, "prob" + column[4:])) > 0:
                entry = self._entry(cells[column], {title: details} if details else {})
                slots.append(_Slot(entry, share, self.conditions.get(entry.table, "")))
        return slots

    def _entry(self, cell: str, details: dict[str, Any]) -> Entry:
        """A cell is a name, then any settings, as in gld,mul=1280."""
        name, *settings = [cell] if cell in self.titles else [part.strip() for part in cell.strip('"').split(",")]
        pairs = (each.partition("=") for each in settings)
        data = details | {key: int(value) if re.fullmatch("[0-9]{1,9}", value) else value for key, _, value in pairs}
        if name in self.most:
            return Entry(table=name, data=data or None)
        if name in self.titles:
            fix = "Move it up: the game reads top down."
            raise Unreadable(f'it uses the class "{name}", which is not above it', fix)
        return Entry(name, data=data or None)


def is_treasure_classes(sheet: Sheet) -> bool:
    return bool(sheet.rows) and {"treasure class", "picks", "item1"} <= {cell.lower() for cell in sheet.rows[0].cells}


def read_diablo(name: str, sheet: Sheet) -> Deck:
    header = [cell.lower() for cell in sheet.rows[0].cells]
    classes: dict[str, tuple[dict[str, str], Place]] = {}
    for row in sheet.rows[1:]:
        cells = dict(zip(header, row.cells, strict=False))
        if cells.get("treasure class"):
            classes.setdefault(cells["treasure class"], (cells, sheet.place(row)))  # the game uses the first
    if not classes:
        raise DeckError([Problem("there are no treasure classes under the header", "Add one.", Place(name))])
    harvest = _Classes(name, classes)
    for title, (cells, place) in classes.items():
        with harvest.reading(title, place):
            harvest.add(title, cells)
        harvest.most.setdefault(title, 0)
    if others := [f"{key}={str(value).lower()}" for key, value in harvest.inputs.items()][2:]:
        harvest.remarks.append(f"Some classes depend on these inputs, which are so unless set: {', '.join(others)}.")
    return harvest.deck()


def _by_chance(slots: list[_Slot], no_drop: int) -> list[Entry]:
    """The slot of a class whose condition fails is not live, so its Prob leaves the total as it does in the game."""
    entries = [slot.entry.replace(weight=slot.share) for slot in slots]
    if no_drop <= 0 or not slots:
        return entries
    if any(slot.condition for slot in slots):
        rest = f"({_sum(slots)})"
        weight = f"floor({rest} / ((1 + {rest} / {no_drop}) ** {_PLAYERS} - 1)) if {rest} else 1"
    else:
        rest = _sum(slots)
        weight = f"floor({rest} / (({no_drop + int(rest)} / {no_drop}) ** {_PLAYERS} - 1))"
    return [*entries, Entry(nothing=True, weight=weight)]


def _in_order(slots: list[_Slot], picks: int) -> list[Entry]:
    """With negative picks nothing is drawn: each slot is taken Prob times, until the picks are used."""
    entries = []
    for index, slot in enumerate(slots):
        before = slots[:index]
        most = min(slot.share, picks - sum(each.share for each in before if not each.condition))
        is_sure = picks - sum(each.share for each in before) >= most
        left, entry = f"{picks} - ({_sum(before)})", slot.entry.replace(chance="100%")
        if entry.table is None:  # the cap counts each of them
            entries += [
                entry.replace(when=None if is_sure else f"{left} > {at}") for at in range(min(most, MOST_ITEMS))
            ]
        elif most > 0:
            entries.append(
                entry.replace(quantity=(most if most > 1 else None) if is_sure else f"clamp({left}, 0, {most})")
            )
    return entries


def _sum(slots: list[_Slot]) -> str:
    steady = sum(slot.share for slot in slots if not slot.condition)
    return " + ".join([str(steady), *(slot.live_share for slot in slots if slot.condition)])


def _conditions(cells: dict[str, str], inputs: dict[str, Any]) -> Iterator[str]:
    """All that must hold for a class to be rolled. The inputs that they read are added."""
    first, last = _number(cells, "firstladderseason"), _number(cells, "lastladderseason")
    if _number(cells, "ladder") or first:
        inputs.setdefault("ladder", False)
        if not first:
            yield "ladder"
        else:  # by default, a season after all those that the file names
            inputs["season"] = max(inputs.get("season", 0), first, last + 1)
            yield f"(ladder and season >= {first}" + (f" or season > {last})" if last else ")")
    classic, expansion = _number(cells, "questflag"), _number(cells, "questflagex")
    if classic > 0 or expansion > 0:
        done = [f"quest_{each}" if each > 0 else "true" for each in (expansion, classic)]
        inputs |= {name: False for name in done if name != "true"}
        if classic > 0:
            inputs["classic"] = False
        yield f"({done[1]} if classic else {done[0]})" if classic > 0 else done[0]
    if calculation := cells.get("conditioncalc", "").strip('" '):
        yield f"({_calculation(calculation, inputs)}) != 0"


def _calculation(text: str, inputs: dict[str, Any]) -> str:
    """Whole numbers, + - *, brackets and single comparisons mean the same in a formula."""

    def unknown(part: str) -> Unreadable:
        return Unreadable(f'ConditionCalc has "{part:.80}", which cannot be expressed', "Empty the cell.")

    def read(call: re.Match[str]) -> str:
        if call[3]:
            inputs.setdefault(name := call[3].lower(), 0)
            return name
        if (switch := _SWITCHES.get((call[1].lower(), (call[2] or "").lower()))) is None:
            raise unknown(call[0])
        inputs.update({name: False for name in re.findall(r"\w+", switch) if name not in ("not", "or")})
        return f"(1 if {switch} else 0)"

    rest = f"({_CALL.sub('1', text)})"
    for _ in range(limits.FORMULA_NESTING):
        rest = _BRACKETS.sub(" 1 ", rest)
    if rest.strip() != "1":
        raise unknown(text)
    return _CALL.sub(read, text)


def _number(cells: dict[str, str], column: str) -> int:
    cell = cells.get(column) or "0"
    if not re.fullmatch("-?[0-9]{1,10}", cell):
        raise Unreadable(f'{column} "{cell:.40}" is not a whole number', "Correct the cell.")
    return int(cell)
