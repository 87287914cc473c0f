"""The odds that follow each edit: of the items, and of the entries in the grid."""

import asyncio
from contextlib import suppress
from functools import partial

from lootwright.designer import figures
from lootwright.designer.figures import Question, Summary
from lootwright.designer.listings import Entries
from lootwright.designer.page.calculation import Calculation
from lootwright.designer.page.flow import FlowChart
from lootwright.designer.page.grid import Grid
from lootwright.designer.page.numbers import change, number, percent
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import OddsWidget, box, text
from lootwright.errors import LootwrightError
from lootwright.tables import Entry
from lootwright.wording import one_in

Questions = tuple[Question | None, ...]


class OddsPanel:
    def __init__(self, tab: Tab, grid: Grid, flow: FlowChart) -> None:
        self.tab = tab
        self.grid = grid
        self.flow = flow
        self.listed: str | None = None
        self.rough: Questions | None = None  # those whose answer is so far only a quick estimate
        with box("panel") as self.frame:
            error = text("", "error").props("role=alert")
            with box("panel") as figures_box:
                self.list = OddsWidget().on("choose", lambda event: tab.look(item=event.args["name"], panel="Item"))
                self.footnote = text("", "muted footnote")
        self.calculation = Calculation(tab, error, figures_box, grid.widget)
        tab.follow(self.refresh)

    async def refresh(self) -> None:
        tab, view = self.tab, self.tab.view
        if view.screen != "Tables":
            return
        decks = tab.reading.deck, tab.workspace.saved_deck
        questions = tuple(tab.question(deck, table) for table in (view.top, view.table) for deck in decks)
        if questions[2] is None:
            self.grid.widget.show(odds=[])
        if view.top != self.listed:
            self.listed, self.footnote.text = view.top, ""
            self.list.show(rows=[])
        await self.calculation.update(partial(self._show, questions, True), figures.quick_overview, *questions)
        await asyncio.gather(self._refine(questions), self.flow.refresh())  # later, so as not to compete with it

    async def _refine(self, questions: Questions) -> None:
        if self.rough == questions == self.calculation.asked:
            self.rough = None
            with suppress(LootwrightError):  # the estimate stands
                self._show(questions, False, await self.calculation.lane.run(figures.overview, *questions))

    def _show(self, questions: Questions, is_quick: bool, answer: figures.Overview) -> None:
        self.rough = questions if is_quick and not answer.is_exact else None
        self._show_items(answer.now, answer.saved)
        edited, saved = questions[2:]
        if edited and isinstance(self.grid.listing, Entries):
            entries = saved.deck.tables[saved.table].entries if saved else ()
            old, new = _identities(entries), _identities(edited.deck.tables[edited.table].entries)
            before = dict(zip(old, answer.saved_entries, strict=False))
            gone = before.keys() - set(new)
            # An entry in the place of one that is gone has been renamed.
            before = {key: before[was] for was, key in zip(old, new, strict=False) if was in gone} | before
            pairs = zip(new, answer.entries, strict=True)
            self.grid.widget.show(
                odds=[
                    {"text": percent(chance), "bar": chance, **change(chance, before.get(key, 0 if before else None))}
                    for key, chance in pairs
                ]
            )

    def _show_items(self, now: Summary, saved: Summary | None) -> None:
        gone = {name: (0.0, 0.0) for name in (saved.items if saved else ()) if name not in now.items}
        longest = max((chance for chance, _ in now.items.values()), default=0) or 1
        rows = []
        for name, (chance, mean) in (now.items | gone).items():
            before = saved.items.get(name, (0, 0))[0] if saved else None
            moved = change(chance, before)
            notes = [name, f"{percent(before or 0)} at the last save" if moved["change"] else ""]
            notes += [" to ".join(map(percent, getattr(chance, "interval", ())))]
            rows.append(
                {
                    "name": name,
                    "title": "\n".join(filter(None, notes)),
                    "text": percent(chance),
                    "oneIn": one_in(chance),
                    "mean": number(mean),
                    "bar": chance / longest,
                    "moved": abs(chance - (before or 0)) if moved["change"] else 0,
                    **moved,
                }
            )
        self.list.show(rows=rows)
        method = f"Estimated, since {now.reason}." if now.reason else "Exact."
        notes = ["Working out exact figures…" if self.rough else method, f"No drop at all: {percent(now.empty)}."]
        if now.changes_over_time:
            notes.append("These are a new dealer's odds: stock or pity makes later rolls differ.")
        self.footnote.text = " ".join(notes)


def _identities(entries: tuple[Entry, ...]) -> list[tuple[str, int]]:
    """What tells an entry from the others when rows have moved: its name, and which of that name it is."""
    seen: dict[str, int] = {}
    found = []
    for entry in entries:
        seen[entry.name] = seen.get(entry.name, 0) + 1
        found.append((entry.name, seen[entry.name]))
    return found
