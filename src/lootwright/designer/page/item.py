"""One item: its routes, its quantities, how long it takes, and its curve over an input."""

import asyncio
from fractions import Fraction
from math import isfinite

from nicegui import ui

from lootwright.designer import figures
from lootwright.designer.page import charts
from lootwright.designer.page.calculation import Calculation
from lootwright.designer.page.dialogs import ask_text
from lootwright.designer.page.inputs import inputs_read, span
from lootwright.designer.page.numbers import number, number_of_rolls, percent
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.tuning import Tuner
from lootwright.designer.page.widgets import box, icon_button, outlined, text
from lootwright.designer.renaming import rename_item
from lootwright.wording import one_in


class ItemPanel:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.spans: dict[str, tuple[int, int]] = {}
        with box("panel scrolls") as self.frame:
            self.hint = text("Click an item under Odds, or in the flow chart.", "muted")
            with box("study") as self.body:
                with box("heading"):
                    self.title = text("", "title")
                    icon_button("Rename the item", "edit", self._rename)
                self.origin = text("", "muted")
                error = text("", "error")
                self.facts = box("facts")
                self.tuner = Tuner(tab)
                text("Paths", "caption")
                self.routes = box("routes")
                text("Dropped by roll N", "caption")
                with box("") as wait_box:
                    self.wait_words, self.wait_chart = text("", "muted"), charts.chart()
                wait_error = text("", "error")
                text("Quantity", "caption")
                self.quantities = charts.chart()
                with box("") as self.sweep:
                    self._build_sweep()
        self.figures = Calculation(tab, error, self.facts, self.routes, self.quantities)
        self.waiting = Calculation(tab, wait_error, wait_box)
        self.curve = Calculation(tab, self.curve_error, self.curve_chart)
        tab.follow(self.refresh)

    async def refresh(self) -> None:
        view = self.tab.view
        if (view.screen, view.panel) != ("Tables", "Item"):
            return
        question = self.tab.question(self.tab.reading.deck, view.top)
        is_known = view.item is not None and (question is None or view.item in question.deck.item_names)
        self.hint.set_visibility(not is_known)
        self.body.set_visibility(is_known)
        if not is_known:
            return
        self.title.text = view.item or ""
        self.origin.text = f"From {'one roll' if view.rolls == 1 else f'{view.rolls:,} rolls'} of {view.top}"
        if question:
            self._offer_inputs(question)
        sweep = self.swept.value, self.low.value, self.high.value
        self.figures.is_about(view.top, view.item)
        self.waiting.is_about(view.top, view.item)
        self.curve.is_about(view.top, view.item, *sweep)
        swept = None if None in sweep else question
        await asyncio.gather(
            self.tuner.ask(question, self.title.text),
            self.figures.update(self._show, figures.item_figures, question, view.item, roughly_first=True),
            self.waiting.update(self._show_wait, figures.waiting, question, view.item, roughly_first=True),
            self.curve.update(self._show_curve, figures.curve, swept, view.item, *sweep, roughly_first=True),
        )

    def _build_sweep(self) -> None:
        text("Over an input", "caption")
        with box("pair"):
            self.swept = outlined(ui.select([], label="Input")).on("update:model-value", self._sweep_another)
            self.low = outlined(ui.number("From")).classes("narrow").on("update:model-value", self.refresh)
            self.high = outlined(ui.number("To")).classes("narrow").on("update:model-value", self.refresh)
        self.curve_error, self.curve_chart = text("", "error"), charts.chart()

    def _offer_inputs(self, question: figures.Question) -> None:
        defaults, read = question.deck.inputs, inputs_read(question.deck, question.table)
        self.spans = {it: span(defaults[it], read[it]) for it in read if type(defaults[it]) in (int, Fraction)}
        self.sweep.set_visibility(bool(self.spans))
        if self.swept.options != list(self.spans):
            self.swept.set_options(list(self.spans), value=next(iter(self.spans), None))
            self.low.value, self.high.value = self.spans.get(self.swept.value, (None, None))

    async def _sweep_another(self) -> None:
        self.low.value, self.high.value = self.spans[self.swept.value]
        await self.refresh()

    def _show(self, found: figures.ItemFigures) -> None:
        with self.facts.clear():
            odds = f"1 in {one_in(found.chance)}" if found.chance else "never"
            facts = {"chance": percent(found.chance), "odds": odds, "mean": number(found.mean)}
            for caption, figure in facts.items():
                with box("fact"):
                    text(figure, "figure")
                    text(caption, "muted")
        with self.routes.clear():
            for route, share in found.routes:
                with box("route"):
                    text(route.replace(" > ", " › "), "name")
                    text(percent(share), "figure")
            if found.why_no_routes:
                text(f"They cannot be calculated, since {found.why_no_routes}.", "muted")
        charts.draw(self.quantities, charts.bars(found.quantities))

    def _show_wait(self, wait: figures.Waiting) -> None:
        marks = ", ".join(f"{share} by {number_of_rolls(rolls)}" for share, rolls in wait.marks.items() if rolls)
        words = [f"{number(wait.mean)} rolls on average" if isfinite(wait.mean) else "It may never drop", marks]
        long_run = "" if wait.long_run is None else f" In the long run: {percent(wait.long_run)} of rolls."
        self.wait_words.text = f"{'; '.join(filter(None, words))}.{long_run}"
        points = [(float(rolls), chance, f"{percent(chance)} by roll {rolls:,}") for rolls, chance in wait.curve]
        charts.draw(self.wait_chart, charts.line(points))

    def _show_curve(self, curve: list[tuple[float, float, float]]) -> None:
        name = self.swept.value
        points = [(x, chance, f"{name} {x:g}: {percent(chance)}, mean {number(mean)}") for x, chance, mean in curve]
        charts.draw(self.curve_chart, charts.line(points))

    async def _rename(self) -> None:
        old = self.tab.view.item or ""

        async def rename(typed: str) -> bool:
            if done := await self.tab.edit("the renaming", lambda change: rename_item(change, old, typed.strip())):
                self.tab.look(item=typed.strip())
            return done

        await ask_text("Rename the item", "Name", "Rename", rename, value=old, hint="In every table, limit and check.")
