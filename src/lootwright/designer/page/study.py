"""One topic: its figures, its sources and paths, how long it takes, and its curve over an input."""

import asyncio
from fractions import Fraction
from functools import partial
from math import isfinite

from nicegui import ui

from lootwright import limits
from lootwright.balance.landmarks import inputs_read
from lootwright.designer import study
from lootwright.designer.page import charts
from lootwright.designer.page.calculation import Calculation
from lootwright.designer.page.numbers import number, number_of_rolls, percent
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.topic import TopicChooser
from lootwright.designer.page.tuning import Tuner
from lootwright.designer.page.widgets import box, outlined, section, text
from lootwright.designer.question import Question, mix_of
from lootwright.designer.spans import Span, span_of
from lootwright.designer.study import Topic
from lootwright.errors import counted
from lootwright.odds import ItemSource
from lootwright.wording import one_in

_SOURCES_SHOWN = 200
_PERCENTILES = {10: "worst 10%", 50: "median", 90: "best 10%"}


class StudyPanel:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.spans: dict[str, Span] = {}
        with box("panel scrolls study") as self.frame, box("stack"):
            self.chooser = TopicChooser(tab)
            self.origin = text("", "muted")
            with box("stack") as self.summary:
                error = text("", "error")
                self.facts = box("facts")
                self.tuner = Tuner(tab)
            with section("Sources", "chance in one roll") as self.source_section:
                source_error, self.source_list = text("", "error"), box("sources")
            with box("stack") as self.details:
                with section("Paths", "share of all that drops") as self.path_section:
                    self.routes = box("routes")
                with section("By roll N") as self.wait_section:
                    wait_error = text("", "error")
                    self._build_wait()
                with section("Distribution") as self.bar_section:
                    self.bars = charts.chart()
                with section("Over an input") as self.sweep_section:
                    self._build_sweep()
        self.figures = Calculation(tab, error, self.facts, self.routes, self.bars)
        self.sources = Calculation(tab, source_error, self.source_list)
        self.waiting = Calculation(tab, wait_error, self.wait_words, self.wait_chart)
        self.curve = Calculation(tab, self.curve_error, self.curve_chart)
        tab.follow(self.refresh)

    async def refresh(self) -> None:
        view, deck = self.tab.view, self.tab.reading.deck
        if (view.screen, view.panel) != ("Tables", "Study"):
            return
        question, topic = self.tab.question(deck, view.top), view.topic or Topic("event")
        self.chooser.show(question)
        if not self._arrange(topic):
            question = None
        elif question and deck and not topic.is_drop:  # it may name what never drops here
            question = question._replace(deck=deck)
        if question:
            self._offer_inputs(question)
        name, copies = self.swept.value, 1 if topic.kind == "set" else int(self.copies.value or 1)
        has_span = name in self.spans and None not in (self.low.value, self.high.value)
        span = self.spans[name]._replace(low=self.low.value, high=self.high.value) if has_span else None
        self.figures.is_about(view.top, topic)
        self.sources.is_about(topic)
        self.waiting.is_about(view.top, topic, copies)
        self.curve.is_about(view.top, topic, name, span)
        awaited = question if self.wait_section.visible else None
        await asyncio.gather(
            self.tuner.ask(question, topic),
            self.figures.update(self._show, study.figures, question, topic, roughly_first=True),
            self._update_sources(topic),
            self.waiting.update(self._show_wait, study.waiting, awaited, topic, copies, roughly_first=True),
            self.curve.update(self._show_curve, study.curve, span and question, topic, name, span, roughly_first=True),
        )

    async def _update_sources(self, topic: Topic) -> None:
        deck, asked = self.tab.reading.deck, None
        if deck and topic.is_drop:
            asked = study.question_of_sources(deck, topic, self.tab.inputs_for(deck))
        await self.sources.update(self._show_sources, study.item_sources, asked, topic, roughly_first=True)

    def _arrange(self, topic: Topic) -> bool:
        """Whether there is anything to ask of the table whose odds are shown."""
        view, deck = self.tab.view, self.tab.reading.last_deck
        top = self.tab.short_top(view.top)
        is_asked, is_known = topic.kind != "event" or bool(topic.name), topic.is_drop
        words = f"From {'one roll' if view.rolls == 1 else counted(view.rolls, 'roll')} of {top}"
        if deck and topic.kind == "item":
            is_known = topic.name in deck.item_names
            is_asked = any(topic.name in deck.items_under(name) for name in mix_of(view.top) if name in deck.tables)
            if not is_asked:
                words = f"It does not drop from {top}. Choose a source." if is_known else "No table has this item now."
        elif not is_asked:
            words = "" if view.topic else "Choose above, or click an item under Odds, in the chart or in the search."
        self.origin.text = words
        for frame, is_shown in {
            self.summary: is_asked,
            self.details: is_asked,
            self.source_section: is_known,
            self.path_section: topic.kind == "item",
            self.wait_section: topic.kind != "total" and topic.given is None,
            self.copies: topic.kind != "set",
            self.bar_section: topic.kind not in ("event", "set"),
        }.items():
            frame.set_visibility(is_shown)
        return is_asked

    def _build_wait(self) -> None:
        with box("pair"):
            self.wait_words = text("", "muted grows")
            copies = ui.number("Copies", value=1, min=1, max=limits.TRIAL_ROLLS, precision=0, format="%d")
            self.copies = outlined(copies).classes("narrow").on("update:model-value", self.refresh)
        self.wait_chart = charts.chart()

    def _build_sweep(self) -> None:
        with box("pair"):
            self.swept = outlined(ui.select([], label="Input")).on("update:model-value", self._sweep_another)
            self.low = outlined(ui.number("From")).classes("narrow").on("update:model-value", self.refresh)
            self.high = outlined(ui.number("To")).classes("narrow").on("update:model-value", self.refresh)
        self.curve_error, self.curve_chart = text("", "error"), charts.chart()

    def _offer_inputs(self, question: Question) -> None:
        defaults, before = question.deck.inputs, self.spans.get(self.swept.value)
        self.spans = {
            name: span_of(marks.turns, defaults[name], self.tab.reading.is_decimal(name)).taking_in(
                question.inputs.get(name, 0)
            )
            for name, marks in inputs_read(question.deck, *question.mix).items()
            if type(defaults[name]) in (int, Fraction)
        }
        self.sweep_section.set_visibility(bool(self.spans))
        is_users = before is not None and before[:2] != (self.low.value, self.high.value)
        if self.swept.options != list(self.spans):
            self.swept.set_options(list(self.spans), value=next(iter(self.spans), None))
            is_users = False
        if self.spans and not is_users:
            self.low.value, self.high.value = self.spans[self.swept.value][:2]

    async def _sweep_another(self) -> None:
        self.low.value, self.high.value = self.spans[self.swept.value][:2]
        await self.refresh()

    def _show(self, found: study.Figures) -> None:
        facts = {}
        if found.chance is not None:
            facts = {
                "chance": percent(found.chance),
                "odds": f"1 in {one_in(found.chance)}" if found.chance else "never",
            }
        if found.mean is not None:
            facts["mean"] = number(found.mean)
        facts |= {_PERCENTILES[mark]: number(it) for mark, it in found.percentiles or ()}
        with self.facts.clear():
            for caption, figure in facts.items():
                with box("fact"):
                    text(figure, "figure")
                    text(caption, "muted")
        with self.routes.clear():
            for route, share in found.routes or ():
                with box("route"):
                    text(route, "name")
                    text(percent(share), "figure")
            if found.why_no_routes:
                text(f"They cannot be calculated, since {found.why_no_routes}.", "muted")
            elif not found.routes:
                text("None, with these inputs.", "muted")
        if found.bars is not None:
            charts.draw(self.bars, charts.bars(found.bars))

    def _show_sources(self, found: list[ItemSource]) -> None:
        with self.source_list.clear():
            for table, chance, mean in found[:_SOURCES_SHOWN]:
                with ui.element("button").classes("odds-row") as row:
                    row.on("click", partial(self._go_to, table))
                    row.props["title"] = (
                        f"{table}: mean {number(mean)}" if chance else f"{table}: none at first, with these inputs"
                    )
                    box("bar").style(f"width: {100 * chance:.1f}%")
                    text(self.tab.short_top(table), "name" + " path" * ("/" in table))
                    text(percent(chance), "figure")
            if found[_SOURCES_SHOWN:]:
                text(f"… and {len(found) - _SOURCES_SHOWN:,} less likely", "muted")

    def _go_to(self, table: str) -> None:
        self.tab.look(table=table, top=table)

    def _show_wait(self, wait: study.Waiting) -> None:
        marks = ", ".join(f"{share} by {number_of_rolls(rolls)}" for share, rolls in wait.marks.items() if rolls)
        words = [f"{number(wait.mean)} rolls on average" if isfinite(wait.mean) else "It may never come", marks]
        long_run = "" if wait.long_run is None else f" In the long run: {percent(wait.long_run)} of rolls."
        self.wait_words.text = f"{'; '.join(filter(None, words))}.{long_run}"
        points = [(float(rolls), chance, f"{percent(chance)} by roll {rolls:,}") for rolls, chance in wait.curve]
        charts.draw(self.wait_chart, charts.line(points))

    def _show_curve(self, curve: list[tuple[float, float | None, float | None]]) -> None:
        points = []
        for value, chance, mean in curve:
            figures = [percent(chance)] if chance is not None else []
            figures += [f"mean {number(mean)}"] if mean is not None else []
            tip = f"{self.swept.value} {value:g}: {', '.join(figures)}"
            points.append((value, (mean or 0) if chance is None else chance, tip))
        charts.draw(self.curve_chart, charts.line(points, are_chances=all(it[1] is not None for it in curve)))
