"""One page with the odds of a whole deck, for its players."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from lootwright.balance.measures import changes_over_time
from lootwright.cli import output, pages
from lootwright.cli.odds_reports import ESTIMATED, FEW_TAGS, rate_grid, with_settings
from lootwright.cli.reports import Grid
from lootwright.dealing.rules import owner_of
from lootwright.errors import RollError
from lootwright.estimate import method_of
from lootwright.odds import Odds, odds
from lootwright.odds.listing import Listing
from lootwright.odds.pity import pities
from lootwright.odds.progress import each_done
from lootwright.tables import Deck, Entry
from lootwright.tables.graph import components, parents, reachable
from lootwright.wording import number, percent

_KEY = (
    '"Chance" is that of at least one in a roll, and "mean" how many there are on average. Where stock or pity makes'
    ' rolls differ, both are for a new player\'s first roll, and "long run" is the share of rolls that give it in'
    " the end."
)
_PITY_HEADERS = ["pity", "long run", "rolls on average", "half of players", "90% of players", "certain by"]
_PITY = "These rates change with each roll that misses. The waits are for the first one, counted from a new start."


class RatesPage:
    """It has each named table that the deck's top tables reach, and then the sources of each item."""

    def __init__(self, deck: Deck, options: Mapping[str, Any]) -> None:
        self._deck, self._options = deck, options
        names = reachable(
            deck.top_tables or deck.tables, lambda name: deck.children(name) if name in deck.tables else ()
        )
        self._tables = [name for name in names if name in deck.tables and owner_of(name, deck) == name]
        self._sections: dict[str, list[str]] = {}
        self._sources: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)  # by item, and then by table
        self._item_places: dict[str, str] = {}
        self._begun: dict[str, Odds] = {}
        self._is_estimated = False
        self._handed = _handed(deck)

    def html(self, title: str) -> str:
        inner_first = [name for group in components(self._tables, self._deck.children) for name in group]
        tables = list(filter(set(self._tables).__contains__, inner_first))  # they need the least work
        changing = {table: None for table in tables if changes_over_time(self._deck, table)}
        # Long runs go last, since one of them can use up the budget.
        steps = [partial(self._add, table) for table in tables if table not in changing]
        steps += [partial(work, table) for work in (self._begin, self._add) for table in changing]
        each_done(lambda step: step(), steps)
        self._sections = {table: self._sections[table] for table in self._tables if table in self._sections}
        places = {table: f"table-{at}" for at, table in enumerate(self._sections)}
        body = [pages.tag("p", _KEY), *[pages.tag("p", ESTIMATED)] * self._is_estimated]
        if inputs := {**self._deck.inputs, **self._options["inputs"]}:
            body.append(pages.tag("p", with_settings("With these settings", inputs).replace(",", ":", 1) + "."))
        links = [pages.link(table, place) for table, place in places.items()] + [pages.link("Sources", "sources")]
        body += ["<nav><ul>", *[f"<li>{each}</li>" for each in links], "</ul></nav>"]
        for table, section in self._sections.items():
            body += [pages.tag("h2", table, id=places[table]), *section]
        body.append(pages.tag("h2", "Sources", id="sources"))
        for item in sorted(self._sources, key=_as_read):
            found = sorted(self._sources[item].items(), key=lambda each: -each[1]["chance"])
            grid = rate_grid("table", {table: {key: it[key] for key in ("chance", "mean")} for table, it in found})
            body += [pages.tag("h3", item, id=self._item_places[item]), *pages.table(grid, places)]
        return pages.page(title, body)

    def _begin(self, table: str) -> None:
        with suppress(RollError):  # it is told of when the table is added
            found = self._begun[table] = odds(self._deck, table, **self._options)
            _ = [*found, *(found.tags if len(found.tags_below) <= FEW_TAGS else ()), found.empty]  # it keeps them

    def _add(self, table: str) -> None:
        try:
            found = self._begun.pop(table) if table in self._begun else odds(self._deck, table, **self._options)
            groups = self._groups(found)
            waits = self._pity(table) if found.changes_over_time else []
        except RollError as error:
            output.note(f'table "{table}" is left out, since a roll of it can fail: {error.cause}')
            return
        for item, fields in [*groups["item"].items(), *groups["part"].items()]:
            if not self._handed[table]:  # or a player might never meet it at this rate
                self._sources[item][table] = fields
                self._item_places.setdefault(item, f"item-{len(self._item_places)}")
        figures = [value for group in groups.values() for fields in group.values() for value in fields.values()]
        self._is_estimated |= method_of(found.empty, *figures) != "exact"
        section = self._sections[table] = []
        if waits:
            section += [*pages.table(Grid(_PITY_HEADERS, waits), self._item_places), pages.tag("p", _PITY)]
        for kind, group in groups.items():
            section += pages.table(rate_grid(kind, group), {} if kind == "tag" else self._item_places) if group else []
        section += [pages.tag("p", f"Nothing drops: {percent(found.empty)}.")] * bool(found.empty)
        section += [pages.tag("p", note) for note in self._limits(table)]

    def _groups(self, found: Odds) -> dict[str, dict[str, dict[str, Any]]]:
        groups: dict[str, dict[str, dict[str, Any]]] = {"item": {}, "part": {}, "tag": {}}
        for kind, group in Listing(found, tags=len(found.tags_below) <= FEW_TAGS).fields.items():
            for name, fields in group.items():
                groups["part" if kind == "item" and name in found.parts else kind][str(name)] = fields
        return groups

    def _pity(self, table: str) -> list[list[str]]:
        rows = []
        for entry, wait, rate in pities(self._deck, table, self._options["inputs"]):
            if wait is None or wait.ever:
                figures = [wait.mean, wait.median, wait.p90, wait.worst] if wait else [None] * 4
                cells = ["" if each is None else number(each) for each in figures]
                cells[-1] = cells[-1] or "no limit" * bool(wait)
                rows.append([entry, "" if rate is None else percent(rate), *cells])
        return rows

    def _limits(self, name: str) -> list[str]:
        table = self._deck.tables[name]
        notes = ["Its first result is kept, and given again."] * table.once
        if handed := ", ".join(sorted(self._handed[name])):
            notes.append(f"These are its rates with the settings above. Other tables roll it with their own {handed}.")
        stocked = [f"{entry.name} {entry.stock:,}" for entry in table.entries if entry.stock is not None]
        if stocked:
            whose = "for all players together" if table.scope else "for each player"
            until = {None: "", "empty": " It is filled again once it is empty."}.get(table.refill, " It is refilled.")
            notes.append(f"Stock, {whose}: {', '.join(stocked)}.{until}")
        if varying := dict.fromkeys(
            each.name for each in table.entries if _rate_names(each) & self._deck.variables.keys()
        ):
            notes.append(f"These have other rates as play goes on, here or in other tables: {', '.join(varying)}.")
        cooling = [f"{each.name} {table.cooldown_of(each):,}" for each in table.entries if table.cooldown_of(each)]
        return notes + [f"Rolls that each sits out after it drops: {', '.join(cooling)}."] * bool(cooling)


def _rate_names(entry: Entry) -> set[str]:
    return {name for path, it in entry.formulas() if path[0] in ("when", "weight", "chance") for name in it.names}


def _as_read(name: str) -> list[str]:
    """To sort by, so that 2 comes before 10."""
    return [piece.zfill(30) if piece.isdigit() else piece for piece in re.split("([0-9]+)", name.casefold())]


def _handed(deck: Deck) -> dict[str, set[str]]:
    """For each table, the inputs that it reads and that a table above may set."""
    handed: dict[str, set[str]] = defaultdict(set)
    given: dict[str, set[str]] = defaultdict(set)  # by input, the tables that are given it
    for table in deck.tables.values():
        ways = [(entry.table, entry.with_) for entry in table.entries if entry.table]
        for child, inputs in [*ways, *[(table.slots[slot], each) for slot, each in table.slot_inputs.items()]]:
            for name in inputs if child in deck.tables else ():
                given[name].add(child)
    for name, tops in given.items():
        below = reachable(tops, lambda table: [child for child in deck.children(table) if child in deck.tables])
        reading = [it for it in below if any(name in formula.names for _, formula in deck.tables[it].all_formulas())]
        for table_name in reachable(reading, parents(below, deck.children).__getitem__):
            handed[table_name].add(name)
    return handed
