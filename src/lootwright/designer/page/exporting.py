"""Export: the deck as it stands, as a download."""

from pathlib import Path

from nicegui import ui

from lootwright.designer.advice import for_page, in_words
from lootwright.designer.background import in_background
from lootwright.designer.exporting import TARGETS, export
from lootwright.designer.page.dialogs import ask
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, outlined, text
from lootwright.errors import DeckError, LootwrightError, UsageError

_PROBLEMS_SHOWN = 6


async def ask_to_export(tab: Tab) -> None:
    async def download() -> bool:
        """The dialog stays open while there is something to read in it."""
        with outcome.clear():
            text("Writing…", "muted")
        try:
            if (deck := tab.reading.deck) is None:
                raise UsageError("the deck has mistakes", "Mend them first.")
            name, data, notes = await in_background(export, deck, TARGETS[target.value], stem.value.strip())
        except LootwrightError as error:
            with outcome.clear():
                for each in error.problems[:_PROBLEMS_SHOWN] if isinstance(error, DeckError) else [error]:
                    text(in_words(each), "error").props("role=alert")
            return False
        with tab.client:
            ui.download.content(data, name)
        with outcome.clear():
            for note in [f"Downloaded {name}.", *map(for_page, notes)]:
                text(note, "question").props("role=status")
        return not notes

    def explain() -> None:
        hint.text = TARGETS[target.value].hint
        outcome.clear()

    async with ask("Export", "The deck as it stands, unsaved work included.", "Download", download):
        with box("pair"):
            target = outlined(ui.select(list(TARGETS), label="Format", value=next(iter(TARGETS)), on_change=explain))
            stem = outlined(ui.input("Name", value=Path(tab.workspace.name).stem))
        hint, outcome = text("", "muted"), box("questions")
        explain()
