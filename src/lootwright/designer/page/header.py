"""The top of the page: the screens, and opening, undoing and saving."""

import os

from nicegui import ui

from lootwright.balance.amending import NotWhole
from lootwright.designer.advice import for_page, in_words
from lootwright.designer.page.checker import Checker
from lootwright.designer.page.dialogs import ask, ask_text, confirm
from lootwright.designer.page.exporting import ask_to_export
from lootwright.designer.page.opening import open_file
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, button, folding, icon_button, named_tabs, text
from lootwright.errors import LootwrightError
from lootwright.formats.harvest import some_of

_WAYS_TO_WHOLE = {"scale": "Multiply all of the table's weights", "nearest": "Round each to the nearest"}


class Header:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        with box("header"):
            ui.icon("casino", size="24px").classes("logo")
            text("lootwright", "brand")
            self.screens = named_tabs(["Tables", "Source", "Dungeon"], lambda name: tab.look(screen=name))
            ui.space()
            self.file = text("", "file")
            self.state = text("", "state").props("role=status")
            Checker(tab)
            ui.space()
            self.undo = icon_button("Undo", "undo", self._undo)
            self.redo = icon_button("Redo", "redo", self._redo)
            folding(button("Open", "folder_open", lambda: open_file(tab)))
            folding(button("Export", "download", lambda: ask_to_export(tab)))
            folding(button("Save as", "save_as", lambda: save_as(tab)))
            self.save = button("Save", "save", None, main=True).on("click", js_handler="() => act('save')")
            icon_button("Light or dark", "contrast", None).on("click", js_handler="() => toggleDark()")
        for name, action in (("save", self._save), ("undo", self._undo), ("redo", self._redo)):
            ui.on(name, action)
        tab.follow(self.refresh)

    def refresh(self) -> None:
        workspace = self.tab.workspace
        unsaved = workspace.unsaved
        self.screens.value = self.tab.view.screen
        self.file.text = os.path.basename(workspace.name)
        is_on_disk = workspace.is_written_back or os.path.exists(workspace.name)
        self.state.text = "Unsaved" if unsaved else "Saved" if is_on_disk else "New"
        if self.state.text == "Saved" and workspace.reading.deck is None:
            self.state.text = "Saved, but does not load"
        self.state.classes(replace="state" if self.state.text in ("Saved", "New") else "state unsaved")
        self.save.props["title"] = ", ".join(map(workspace.shown, unsaved))
        history = workspace.history
        for control, word, steps in ((self.undo, "Undo", history.done), (self.redo, "Redo", history.undone)):
            control.set_enabled(bool(steps))
            control.props["title"] = f"{word} {steps[-1].label}" if steps else word
        if self.tab.client.title != (title := f"{'• ' if unsaved else ''}{self.file.text} – lootwright"):
            ui.page_title(title)

    async def _undo(self) -> None:
        await self.tab.do(self.tab.workspace.undo)

    async def _redo(self) -> None:
        await self.tab.do(self.tab.workspace.redo)

    async def _save(self) -> None:
        async with self.tab.desk.lock:  # an edit that is on its way counts
            workspace = self.tab.workspace
        if workspace.imported_from:
            await save_as(self.tab)
        elif not workspace.unsaved or await _may_save(self.tab):
            await self.tab.do(workspace.save)


async def save_as(tab: Tab) -> None:
    workspace = tab.workspace

    async def save(name: str) -> bool:
        written: list[str] = []
        if await _may_save(tab) and await tab.do(lambda: written.extend(workspace.save_as(name.strip()))):
            tab.tell(f"Wrote {', '.join(map(workspace.shown, reversed(written)))}.")
        return bool(written)

    hint = f"A new .yaml, .json or .toml file in {workspace.folder}. No other file is changed."
    hint += " Comments are kept only in the same syntax."
    await ask_text("Save as a new deck", "File name", "Save", save, value=os.path.basename(workspace.name), hint=hint)


async def write_back(tab: Tab) -> None:
    workspace = tab.workspace

    async def write(whole: str | None) -> bool:
        try:
            files, notes = await tab.desk.change(tab, lambda: workspace.write_back(whole))
        except NotWhole as error:
            async with ask("Whole numbers", in_words(error), "Write back", lambda: write(way.value)):
                way = ui.radio(_WAYS_TO_WHOLE, value="scale")
        except LootwrightError as error:
            tab.complain(error)
            return False
        else:
            wrote = f"Wrote {some_of(map(workspace.shown, files))}." if files else "Nothing has changed."
            tab.tell(" ".join([wrote, *map(for_page, notes)]))
        return True

    await write(None)


async def _may_save(tab: Tab) -> bool:
    warning = "No game or command can load it until they are mended."
    return tab.reading.deck is not None or await confirm("Save with mistakes?", warning, "Save")
