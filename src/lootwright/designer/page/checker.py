"""Runs `check` whenever the work has rested for a moment, and tells how it went."""

import asyncio
from collections import Counter

from lootwright.designer.advice import in_words
from lootwright.designer.findings import check_texts
from lootwright.designer.page.tab import Findings, Tab
from lootwright.designer.page.widgets import button
from lootwright.designer.reading import Reading
from lootwright.errors import LootwrightError, counted

_LEAST_REST, _MOST_REST = 0.8, 5.0  # seconds
_RESTS_PER_CHECK = 8  # a slow check waits longer, so as not to run beside the next edit


class Checker:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.lane = tab.lane(patience=_MOST_REST)
        self.asked: Reading | None = None
        self.took = 0.0
        self.verdict = button("", None, lambda: tab.look(lists_findings=not tab.view.lists_findings))
        self.verdict.classes("verdict").props["aria-label"] = "Findings"
        tab.follow(self.refresh)

    async def refresh(self) -> None:
        reading = self.tab.reading
        if reading is self.asked:
            return
        self.asked = reading
        self.lane.disown()
        self.verdict.set_visibility(reading.deck is not None and self.tab.findings.reading is not None)
        await asyncio.sleep(_LEAST_REST)
        if reading is self.asked:
            self.verdict.classes("stale")
            await asyncio.sleep(min(_RESTS_PER_CHECK * self.took, _MOST_REST))
        if reading is not self.asked or reading.deck is None or self.tab not in self.tab.desk.tabs:
            return
        failure = ""
        try:
            remarks, self.took = await self.lane.run(
                check_texts, reading.name, reading.texts, self.tab.workspace.options
            )
        except LootwrightError as error:
            remarks, failure = [], in_words(error)
        had_any, self.tab.findings = bool(self.tab.findings.remarks), Findings(reading, remarks)
        self._show(Counter(each.level for each in remarks), failure)
        if remarks or had_any:
            self.tab.refresh()

    def _show(self, levels: Counter[str], failure: str) -> None:
        worst = next(iter(levels), "warning" if failure else "passed")
        words = ", ".join(counted(count, level) for level, count in levels.items())
        self.verdict.text = words or ("Not checked" if failure else "Check passed")
        self.verdict.icon = "check" if worst == "passed" else worst
        self.verdict.classes(replace=f"verdict is-{worst}")
        self.verdict.props["title"] = failure or "Dead entries, unused names and the deck's own checks. Click for all."
        self.verdict.set_visibility(True)
