"""From Foundry VTT's RollTable documents to a deck."""

import os
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count
from typing import Any

from lootwright.errors import DeckError, LootwrightError, Place, UsageError
from lootwright.formats.die_tables import laid_out, stretches
from lootwright.formats.foundry.dice import from_foundry
from lootwright.formats.foundry.links import Links, link_of, title_of
from lootwright.formats.foundry.markup import TEXT_KEYS, plain, unlabelled, wording
from lootwright.formats.foundry.packs import NEDB_START
from lootwright.formats.foundry.storage import Storage, Stored, tables_in
from lootwright.formats.harvest import Harvest, Names, Unreadable, field, never_empty, some_of
from lootwright.formats.options import ReaderOptions
from lootwright.tables import Deck, Entry, Table

RESET = "reset"  # the event that puts drawn results back
_NOT_DATA = ("range", "rangeL", "rangeH", "weight", "drawn", "type", *TEXT_KEYS)


def claims(path: str, document: object) -> bool:
    with suppress(LootwrightError, OSError):
        if os.path.isdir(path) or path.lower().endswith(".zip"):
            return Storage(path).has_tables()
        if path.lower().endswith(".db") and os.path.isfile(path):
            with open(path, "rb") as file:
                return NEDB_START.match(file.read(64)) is not None
    return any(tables_in(document))


def read(path: str, options: ReaderOptions) -> Deck:
    return RollTables(path).deck()


class RollTables(Harvest):
    """A harvest that remembers which results gave which entries, so that they can go back."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        storage, names = Storage(path), Names()
        self.stored = {names.fresh(title_of(each)): each for each in storage.tables()}
        if not self.stored and storage.problems:
            raise DeckError(storage.problems)
        if not self.stored:
            raise UsageError.at(path, "holds no RollTable", "Export one from Foundry with Export Data.")
        self.is_zip = storage.is_zip
        self.rows: dict[str, tuple[str, list[tuple[int, ...]]]] = {}  # a table's RollTable, and each entry's results
        self.targets: dict[tuple[str, int], str] = {}  # the table that a result links to
        results = [result for each in self.stored.values() for result in each.document["results"]]
        self.document_names = storage.names_of(set().union(*map(unlabelled, results)))
        links = Links(self.stored, storage)
        for name, table in self.stored.items():
            with self.reading(name, Place(table.spot.file, table.spot.line)):
                self._add(name, table, links)
        for name in set(self.targets.values()) & self.tables.keys():
            if self.tables[name].refill:
                self.tables[name] = never_empty(self.tables[name])
        self._follow_other_links(links)
        self.whole_weights = set(self.stored)
        self._remark(storage)

    def _add(self, name: str, table: Stored, links: Links) -> None:
        """Foundry gives every result whose range holds the total, and rolls again if there is none."""
        results, drains = table.document["results"], not field(table.document, "replacement", bool, True)
        ways = _ways(table.document, drains)
        refill = RESET if drains else None
        uses = Counter(index for together in ways for index in together)
        helpers: dict[str, Table] = {}

        def giving(index: int, **keys: Any) -> Entry:
            state = {"stock": 1, "id": str(results[index].get("_id") or index + 1)} if drains else {}
            if not drains or uses[index] == 1:
                return self._entry(name, index, links, **state, **keys)
            own = helper(f"{name}#result {index + 1}", [self._entry(name, index, links, **state)], [index])
            return Entry(table=own, **keys)  # its stock is shared by all the totals that give it

        def helper(own: str, entries: list[Entry], indexes: list[int]) -> str:
            own = next(each for marks in count() if (each := own + "'" * marks) not in self.stored)
            helpers[own], self.rows[own] = Table(entries, refill=refill), (name, [(index,) for index in indexes])
            return own

        entries = []
        for together, weight in ways.items():
            if len(together) == 1:
                entries.append(giving(together[0], weight=weight if weight > 1 else None))
            else:
                members = [giving(index, chance="100%") for index in together]
                entries.append(Entry(table=helper(f"{name}#{len(helpers) + 1}", members, [*together]), weight=weight))
        self.tables[name] = Table(entries or [Entry(nothing=True)], refill=refill)
        self.tables.update(helpers)
        self.rows[name] = name, list(ways)

    def _entry(self, name: str, index: int, links: Links, **keys: Any) -> Entry:
        result = self.stored[name].document["results"][index]
        title, quantity, texts = wording(result, self.document_names)
        if table := links.target(result, title, self.stored[name]):
            self.targets[name, index] = table
            return Entry(table=table, **keys)
        title = title or (link.uuid if (link := link_of(result)) and link.identity else "")
        if not title or is_marked_nothing(result):
            return Entry(nothing=True, **keys)
        data = {key: each for key, each in result.items() if each and key not in _NOT_DATA and not key.startswith("_")}
        shown = title if quantity is None else next(filter(None, map(plain, texts.values())), "")
        data |= {key: texts[key] for key in TEXT_KEYS[1:] if texts[key] not in ("", shown, title)}
        return Entry(title, quantity=quantity, data=data or None, **keys)

    def _follow_other_links(self, links: Links) -> None:
        """Of the results that the dice alone cannot reach. They are not in the deck, but go back with it."""
        for name in self.stored.keys() & self.tables.keys():
            table, reached = self.stored[name], set().union(*self.rows[name][1])
            for index, result in enumerate(table.document["results"]):
                with suppress(Unreadable):
                    if index not in reached and (target := links.target(result, wording(result).title, table)):
                        self.targets[name, index] = target

    def _remark(self, storage: Storage) -> None:
        places, fixes = defaultdict(list), dict[str, str]()
        for cause, fix, place, *_ in storage.problems:
            places[cause].append(f"{place.file}:{place.line}" if place.line else place.file)
            fixes.setdefault(cause, fix)
        self.remarks += [f"Could not read {some_of(where)}: {cause}. {fixes[cause]}" for cause, where in places.items()]
        self.remarks += storage.remarks
        if started := [name for name, each in self.stored.items() if _is_partly_drawn(each.document)]:
            self.remarks.append(f"Put back the results that were already drawn from {some_of(started)}.")


def is_marked_nothing(result: dict[str, Any]) -> bool:
    """A blank line in the chat would look like a fault, so a converted deck's "nothing" has a name and a flag."""
    flags = result.get("flags")
    return result.get("name") == "Nothing" and isinstance(flags, dict) and flags.get("lootwright") == {"nothing": True}


def dice_and_ranges(document: dict[str, Any]) -> tuple[str, list[tuple[float, float]]]:
    results = document["results"]
    if missing := [each for each in results if isinstance(each, str)]:
        raise Unreadable(f'its result "{missing[0]:.40}" is not here', "Give the whole folder, or the whole pack.")
    dice = from_foundry(str(document.get("formula") or ""))
    if not dice:  # only then do weights count
        weights = [max(0, int(field(each, "weight", int | float, 1))) for each in results]
        return f"1d{max(1, sum(weights))}", list(laid_out(weights))
    return dice, list(map(_range, results))


def _range(result: Any) -> tuple[float, float]:
    ends = field(result, "range", list)
    if len(ends) != 2:
        raise Unreadable(f'"range" cannot be {ends!r:.40}', "Give its lowest and its highest total.")
    low, high = sorted(field({"range": end}, "range", int | float) for end in ends)
    return low, high


def _ways(document: dict[str, Any], drains: bool) -> Counter[tuple[int, ...]]:
    """Each set of results that a total gives, and the ways to roll it."""
    dice, ranges = dice_and_ranges(document)
    # Where drawing marks a result, the mark is the state of one game: a dealer starts with the table reset.
    kept = [index for index, each in enumerate(document["results"]) if drains or not field(each, "drawn", bool, False)]
    ways: Counter[tuple[int, ...]] = Counter()
    for stretch in stretches(dice, [ranges[index] for index in kept]):
        if stretch.rows:
            ways[tuple(kept[row] for row in stretch.rows)] += stretch.ways
    return ways


def _is_partly_drawn(document: dict[str, Any]) -> bool:
    drawn = (isinstance(each, dict) and each.get("drawn") for each in document["results"])
    return document.get("replacement") is False and any(drawn)
