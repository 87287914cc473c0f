"""Foundry VTT's RollTable documents, versions 9 to 13: a file, or a folder of them."""

import html
import os
import re
from collections import Counter
from itertools import accumulate
from typing import Any

from lootwright.errors import Place, UsageError
from lootwright.files import read_bytes
from lootwright.formats.bundles import Bundle, parse_json
from lootwright.formats.die_tables import counted_item, stretches
from lootwright.formats.harvest import Harvest, Names, Unreadable, field, never_empty, some_of
from lootwright.formats.options import ReaderOptions
from lootwright.tables import Deck, Entry, Table

RESET = "reset"  # the event that puts drawn results back
_NOT_DATA = ("range", "rangeL", "rangeH", "weight", "drawn", "type", "text", "name", "description")
_MARKUP = re.compile(r"<[a-zA-Z/][^<>]*>")
_LINK = re.compile(r"@\w+\[[^\[\]]*\]\{([^{}]*)\}")
_INLINE_ROLL = re.compile(r"\[\[(?:/r(?:oll)? )?([0-9d+* -]+)\]\]")


def claims(path: str, document: object) -> bool:
    if os.path.isdir(path):
        folder = Bundle(path)
        return any(folder.holds(folder.names(), lambda each: claims("", each)))
    return is_roll_table(document[0] if isinstance(document, list) and document else document)


def is_roll_table(document: object) -> bool:
    return isinstance(document, dict) and isinstance(document.get("results"), list)


def read(path: str, options: ReaderOptions) -> Deck:
    if os.path.isdir(path):
        folder = Bundle(path)
        files = {folder.label(name): folder.document(name) for name in folder.names()}
    else:
        files = {path: parse_json(read_bytes(path), path)}
    found = [
        (file, each)
        for file, document in files.items()
        for each in (document if isinstance(document, list) else [document])
        if is_roll_table(each)
    ]
    if not found:
        raise UsageError(f"{path}: holds no RollTable", "Export one from Foundry with Export Data.")
    harvest, links = Harvest(path), _Links([document for _, document in found])
    for name, (file, document) in zip(links.names, found, strict=True):
        with harvest.reading(name, Place(file)):
            _add_table(name, document, links, harvest.tables)
    if started := [name for name, (_, each) in zip(links.names, found, strict=True) if _is_partly_drawn(each)]:
        harvest.remarks.append(f"Put back the results that were already drawn from {some_of(started)}.")
    for name in links.used & harvest.tables.keys():
        if harvest.tables[name].refill:
            harvest.tables[name] = never_empty(harvest.tables[name])
    return harvest.deck()


class _Links:
    """Finds the table that a result points to: by id, or by name, since an export loses its id."""

    def __init__(self, documents: list[dict[str, Any]]) -> None:
        titles = [str(each.get("name") or "").strip() or "table" for each in documents]
        self.titles = Counter(titles)
        self.names = list(map(Names().fresh, titles))
        self.by_title = dict(zip(titles, self.names, strict=True))
        self.by_id: dict[str, str] = {}
        self.used: set[str] = set()
        for name, document in zip(self.names, documents, strict=True):
            self.by_id.update(dict.fromkeys(_former_ids(document), name))
        for name, document in zip(self.names, documents, strict=True):
            self.by_id[str(document.get("_id"))] = name

    def target(self, result: dict[str, Any], title: str) -> str | None:
        """None if the result is not a table."""
        if uuid := _uuid(result):
            *path, identity = uuid.split(".")
            is_table = path[-1:] == ["RollTable"]
            is_other = not is_table and not (len(path) == 3 and path[0] == "Compendium")  # that older form has no kind
        elif result.get("type") in (0, "text", None):
            return None
        else:  # before version 13, only a compendium's name hints at what it holds
            collection = str(result.get("documentCollection") or result.get("collection") or "")
            is_table = re.search(r"(?i)(?:\b|_|roll)tables?(?:\b|_)", collection.rpartition(".")[2]) is not None
            identity = str(result.get("documentId") or result.get("resultId") or "")
            is_other = not is_table and collection != "" and "." not in collection
        if is_other:  # ids are unique only within one kind of document
            return None
        name = self.by_id.get(identity) or (self.by_title[title] if is_table and self.titles[title] == 1 else None)
        if name:
            self.used.add(name)
        elif is_table and self.titles[title]:
            raise Unreadable(f'it links to "{title}", and several tables have that name', "Rename all but one.")
        elif is_table:
            fix = "Export that table too, put the files in one folder, and give the folder."
            raise Unreadable(f'it links to the table "{title}" ({identity}), which is not here', fix)
        return name


def _uuid(result: dict[str, Any]) -> str:
    """A result that was turned into text keeps its old link, which Foundry does not follow."""
    return "" if result.get("type") in (0, "text") else str(field(result, "documentUuid", str, ""))


def _is_partly_drawn(document: dict[str, Any]) -> bool:
    drawn = (isinstance(each, dict) and each.get("drawn") for each in document["results"])
    return document.get("replacement") is False and any(drawn)


def _former_ids(document: dict[str, Any]) -> list[str]:
    found = []
    for path in (("flags", "core", "sourceId"), ("_stats", "compendiumSource"), ("_stats", "exportSource", "uuid")):
        value: Any = document
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str):
            found.append(value.rpartition(".")[2])
    return found


def _add_table(name: str, document: dict[str, Any], links: _Links, tables: dict[str, Table]) -> None:
    """Foundry gives every result whose range holds the total, and rolls again if there is none."""
    results = field(document, "results", list)
    dice, ranges = _dice_and_ranges(document, results)
    drains = not field(document, "replacement", bool, True)
    # Where drawing marks a result, the mark is the state of one game: a dealer starts with the table reset.
    kept = [index for index, result in enumerate(results) if drains or not field(result, "drawn", bool, False)]
    ways: Counter[tuple[int, ...]] = Counter()
    for stretch in stretches(dice, [ranges[index] for index in kept]):
        if stretch.rows:
            ways[tuple(kept[row] for row in stretch.rows)] += stretch.ways
    refill = RESET if drains else None
    uses = Counter(index for together in ways for index in together)
    helpers: dict[str, Table] = {}

    def giving(index: int, **keys: Any) -> Entry:
        state = {"stock": 1, "id": str(results[index].get("_id") or index + 1)} if drains else {}
        entry = _entry(results[index], links)
        if not drains or uses[index] == 1:
            return entry.replace(**state, **keys)
        helpers[own := f"{name}#result {index + 1}"] = Table([entry.replace(**state)], refill=refill)
        return Entry(table=own, **keys)  # its stock is shared by all the totals that give it

    entries = []
    for together, weight in ways.items():
        if len(together) == 1:
            entries.append(giving(together[0], weight=weight if weight > 1 else None))
        else:
            members = Table([giving(index, chance="100%") for index in together], refill=refill)
            helpers[helper := f"{name}#{len(helpers) + 1}"] = members
            entries.append(Entry(table=helper, weight=weight))
    tables[name] = Table(entries or [Entry(nothing=True)], refill=refill)
    tables.update(helpers)


def _dice_and_ranges(document: dict[str, Any], results: list[Any]) -> tuple[str, list[tuple[float, float]]]:
    dice = re.sub(r"\[[^\[\]]*\]", "", str(document.get("formula") or "")).strip()  # without flavour text
    if not dice:  # only then do weights count
        ends = list(accumulate(max(0, int(field(each, "weight", int | float, 1))) for each in results))
        return f"1d{max([1, *ends])}", [(start + 1, end) for start, end in zip([0, *ends], ends, strict=False)]
    ranges = []
    for result in results:
        ends = field(result, "range", list)
        if len(ends) != 2:
            raise Unreadable(f'"range" cannot be {ends!r:.40}', "Give its lowest and its highest total.")
        low, high = sorted(field({"range": end}, "range", int | float) for end in ends)
        ranges.append((low, high))
    dice = re.sub(r"(?i)(d\d+)r(?![a-z<>=\d])", r"\1r1", dice)
    dice = re.sub(r"(?i)(?<=\d)x(?=cs|\s|[-+*/)]|$)", "!", dice)
    return re.sub(r"(?i)\b(\d{1,4})(d\d+)(k|dl|dh|d)(\d{0,4})\b", _as_keep, dice), ranges


def _as_keep(match: re.Match[str]) -> str:
    """Foundry's other ways to keep or drop dice, in the one that formulas have."""
    count, die, how, number = int(match[1]), match[2], match[3].lower(), int(match[4] or 1)
    return f"{count}{die}k{'l' if how == 'dh' else 'h'}{number if how == 'k' else max(0, count - number)}"


def _entry(result: dict[str, Any], links: _Links) -> Entry:
    texts = (_plain(field(result, key, str, "")) for key in ("name", "text", "description"))
    title = next(filter(None, texts), "")
    if table := links.target(result, title):
        return Entry(table=table)
    title = title or _uuid(result)
    data = {key: value for key, value in result.items() if value and key not in _NOT_DATA and not key.startswith("_")}
    data |= {key: result[key] for key in ("text", "description") if result.get(key) not in (None, "", title)}
    if (inline := _INLINE_ROLL.match(title)) and (count := counted_item(inline[1] + title[inline.end() :])):
        return Entry(count[1], quantity=count[0], data=data or None)
    return Entry(title, data=data or None) if title else Entry(nothing=True)


def _plain(text: str) -> str:
    text = _MARKUP.sub(lambda tag: " " * bool(re.match(r"</?(p|br|div|li|h\d|td)\b", tag[0])), _LINK.sub(r"\1", text))
    return " ".join(html.unescape(text).split())
