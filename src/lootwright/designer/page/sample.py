"""A few rolls of a table that has text, which follow the typing."""

from lootwright.designer import trials
from lootwright.designer.page.calculation import Calculation
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, icon_button, text
from lootwright.designer.reading import Reading


class Sample:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.seed = 0
        with box("sample") as self.frame:
            with box("grows"):
                error, self.lines = text("", "error"), box("lines")
            icon_button("Other samples", "casino", self._another)
        self.calculation = Calculation(tab, error, self.lines)
        tab.follow(self._arrange)
        tab.follow_later(self.refresh)
        tab.on_preview = self.refresh

    async def refresh(self, preview: Reading | None = None) -> None:
        """A preview with a mistake leaves the last sample, since most texts have one while they are typed."""
        if preview is None or (preview.deck and self._has_text(preview)):
            self._arrange(preview)
            reading = preview or self.tab.reading
            question = self.tab.question(reading.deck, self.tab.view.table) if self.frame.visible else None
            await self.calculation.update(self._show, trials.sample, question, self.seed)

    def _arrange(self, preview: Reading | None = None) -> None:
        self.frame.set_visibility(self._has_text(preview or self.tab.reading))
        self.calculation.is_about(self.tab.view.table)

    def _has_text(self, reading: Reading) -> bool:
        deck, name = reading.last_deck, self.tab.view.table
        if deck is None or name is None or name not in deck.tables:
            return False
        return any(it.text is not None for table in deck.tables_under(name) for it in deck.tables[table].pieces)

    async def _another(self) -> None:
        self.seed += 1
        await self.refresh()

    def _show(self, rolls: list[str]) -> None:
        with self.lines.clear():
            for roll in rolls:
                text(roll)
