"""The odds that follow each edit: of the items, and of the entries in the grid."""

import asyncio
from contextlib import suppress
from functools import partial

from lootwright.designer import figures
from lootwright.designer.comparison import former_table
from lootwright.designer.figures import Overview
from lootwright.designer.listings import Entries
from lootwright.designer.page.calculation import Calculation
from lootwright.designer.page.grid import Grid
from lootwright.designer.page.numbers import change, number, percent
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import OddsWidget, box, text
from lootwright.designer.question import Question, Top, is_exact, mix_of, renamed
from lootwright.errors import LootwrightError
from lootwright.wording import one_in

Questions = tuple[Question | None, ...]


class OddsPanel:
    def __init__(self, tab: Tab, grid: Grid) -> None:
        self.tab = tab
        self.grid = grid
        self.changes_over_time = False
        self.rough: Questions | None = None  # those whose answer is so far only a quick estimate
        self.last: tuple[Questions, Overview | None] = (), None  # the last exact answer, after its saved questions
        with box("panel") as self.frame:
            error = text("", "error").props("role=alert")
            with box("panel") as figures_box:
                self.list = OddsWidget().on("choose", lambda event: tab.study(event.args["name"]))
                self.footnote = text("", "muted footnote")
                rate_error, rate_marker = text("", "error"), box("long-runs")
        self.calculation = Calculation(tab, error, figures_box, grid.widget)
        self.long_runs = Calculation(tab, rate_error, rate_marker)
        tab.follow(self.refresh)
        tab.follow_later(self._update_long_runs)

    async def refresh(self) -> None:
        view = self.tab.view
        if view.screen != "Tables":
            return
        questions = *self._now_and_saved(view.top), *self._now_and_saved(view.table)
        if questions[2] is None:
            self.grid.widget.show(odds=[])
        self.calculation.is_about(view.top)
        if self.long_runs.is_about(view.top):
            self.list.show(rates=[])
        work = partial(figures.quick_overview, last=self.last[1] if self.last[0] == questions[1::2] else None)
        await self.calculation.update(partial(self._show, questions, True), work, *questions)
        await asyncio.gather(self._refine(questions), self.tab.catch_up())

    def _now_and_saved(self, top: Top | None) -> Questions:
        deck, saved = self.tab.reading.deck, self.tab.workspace.saved_deck
        if not ((now := self.tab.question(deck, top)) and deck and saved):
            return now, None
        former = {name: former_table(saved, deck, name) or name for name in mix_of(top)}
        return now, self.tab.question(saved, renamed(now.top, former))

    async def _update_long_runs(self) -> None:
        def show(rates: list[tuple[str, float]]) -> None:
            self.list.show(rates=[(name, percent(rate)) for name, rate in rates])

        is_wanted = self.changes_over_time and self.tab.view.panel == "Odds"
        question = self.tab.question(self.tab.reading.deck, self.tab.view.top) if is_wanted else None
        await self.long_runs.update(
            show, figures.long_runs, question and question._replace(rolls=1), roughly_first=True
        )

    async def _refine(self, questions: Questions) -> None:
        if self.rough == questions == self.calculation.asked:
            self.rough = None
            with suppress(LootwrightError):  # the estimate stands
                self._show(questions, False, await self.calculation.lane.run(figures.overview, *questions))

    def _show(self, questions: Questions, is_quick: bool, answer: Overview) -> None:
        is_final = is_exact(answer)
        self.rough = questions if is_quick and not is_final else None
        self.last = questions[1::2], answer if is_final else None
        self._show_items(answer)
        if questions[2] and isinstance(self.grid.listing, Entries):
            cells: list[dict[str, object]] = [{"text": percent(chance), "bar": chance} for chance in answer.entries]
            for cell, chance, (was, is_edited) in zip(cells, answer.entries, answer.pairs, strict=False):
                cell.update({"change": "new"} if was is None else change(chance, answer.saved_entries[was], is_edited))
            self.grid.widget.show(odds=cells)

    def _show_items(self, answer: Overview) -> None:
        now, new_names = answer.now, {old: new for new, old in answer.items.former.items()}
        saved = {new_names.get(name, name): pair for name, pair in (answer.saved or now).items.items()}
        gone = {name: (0.0, 0.0) for name in saved if name not in now.items}
        longest = max((chance for chance, _ in now.items.values()), default=0) or 1
        rows = []
        for name, (chance, mean) in (now.items | gone).items():
            before, mean_before = saved.get(name, (0, 0))
            moved = change(chance, before, name in answer.items.edited, (mean, mean_before))
            notes = [
                name,
                f"{percent(before)}, mean {number(mean_before)}, at the last save" if moved["change"] else "",
            ]
            notes += ["An edit on the way to it may show in later rolls, or in its quantities"] * (
                moved["change"] == "edited"
            )
            notes += [" to ".join(map(percent, getattr(chance, "interval", ())))]
            rows.append(
                {
                    "name": name,
                    "title": "\n".join(filter(None, notes)),
                    "text": percent(chance),
                    "oneIn": one_in(chance),
                    "mean": number(mean),
                    "bar": chance / longest,
                    "moved": abs(chance - before) if moved["change"] else -1,
                    **moved,
                }
            )
        self.changes_over_time = now.changes_over_time
        self.list.show(rows=rows, namespace=self.tab.reading.namespaces[1], settles=now.changes_over_time)
        method = f"Estimated, since {now.reason}." if now.reason else "Exact."
        notes = ["Working out exact figures…" if self.rough else method, f"No drop at all: {percent(now.empty)}."]
        if now.changes_over_time:
            notes.append("The chance is a new dealer's. The long run is the share of rolls that it settles at.")
        self.footnote.text = " ".join(notes)
