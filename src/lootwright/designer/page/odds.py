"""The odds that follow each edit: of the items, and of the entries in the grid."""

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
from lootwright.tables import Entry


class OddsPanel:
    def __init__(self, tab: Tab, grid: Grid, flow: FlowChart) -> None:
        self.tab = tab
        self.grid = grid
        self.flow = flow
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
        questions = [tab.question(deck, table) for table in (view.top, view.table) for deck in decks]
        if questions[2] is None:
            self.grid.widget.show(odds=[])
        if view.top is None:
            self.list.show(rows=[])
            self.footnote.text = ""
        await self.calculation.update(partial(self._show, questions[2], questions[3]), figures.overview, *questions)
        await self.flow.refresh()  # afterwards, so that it does not compete for the processor

    def _show(self, edited: Question | None, saved: Question | None, answer: figures.Overview) -> None:
        self._show_items(answer.now, answer.saved)
        if edited and isinstance(self.grid.listing, Entries):
            entries = saved.deck.tables[saved.table].entries if saved else ()
            before = dict(zip(_identities(entries), answer.saved_entries, strict=False))
            pairs = zip(_identities(edited.deck.tables[edited.table].entries), answer.entries, strict=True)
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
                    "oneIn": number(1 / chance) if chance else "",
                    "mean": number(mean),
                    "bar": chance / longest,
                    "moved": abs(chance - (before or 0)) if moved["change"] else 0,
                    **moved,
                }
            )
        self.list.show(rows=rows)
        notes = [
            f"Estimated, since {now.reason}." if now.reason else "Exact.",
            f"No drop at all: {percent(now.empty)}.",
        ]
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
