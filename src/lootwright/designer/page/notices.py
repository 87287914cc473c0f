"""What needs attention: conflicts with the disk, work that is back, and how another format was read."""

from nicegui import ui

from lootwright.designer.advice import for_page
from lootwright.designer.page.header import save_as, write_back
from lootwright.designer.page.opening import open_file
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, button, text
from lootwright.designer.workspace import Workspace
from lootwright.formats.harvest import unread

_REMARK_LENGTH = 600


class Banners:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.shown: object = None
        self.frame = box("banners")
        tab.follow(self.refresh)

    def refresh(self) -> None:
        workspace = self.tab.workspace
        is_recovered = workspace.is_recovered and bool(workspace.edits)
        remarks = _remarks(workspace)
        if self.shown == (state := (list(workspace.conflicts), workspace.imported_from, is_recovered, remarks)):
            return
        self.shown = state
        with self.frame.clear():
            for name in workspace.conflicts:
                with box("banner conflict").props("role=alert"):
                    ui.icon("sync_problem", size="20px")
                    text(f"{workspace.shown(name)} changed on disk while you had unsaved work in it.")
                    ui.space()
                    button("Keep both changes", None, lambda name=name: self._settle(name, True), main=True)
                    button("Use the one on disk", None, lambda name=name: self._settle(name, False))
                    if name == workspace.name:
                        button("Save mine as…", None, lambda: save_as(self.tab))
            if is_recovered:
                with box("banner"):
                    ui.icon("history", size="20px")
                    text("Your unsaved work from last time is back.")
                    ui.space()
                    button("Discard unsaved work", None, lambda: self.tab.do(workspace.discard))
            if workspace.imported_from or remarks:
                self._show_reading(remarks)

    def _show_reading(self, remarks: str) -> None:
        workspace = self.tab.workspace
        with box("banner"):
            ui.icon("input", size="20px")
            with box("grows"):
                if workspace.imported_from:
                    text(f"Read from {workspace.shown(workspace.imported_from)}. Save makes a new deck of it.")
                text(remarks, "muted")
            button("Reader options", "tune", lambda: open_file(self.tab, again=True))
            if workspace.imported and workspace.imported_from:
                back = button("Write back", "reply", lambda: write_back(self.tab))
                back.props["title"] = "Put new weights, chances and quantities in that file itself"

    async def _settle(self, name: str, keep_mine: bool) -> None:
        clashes: list[int] = []
        await self.tab.do(lambda: clashes.append(self.tab.workspace.settle(name, keep_mine=keep_mine)))
        if any(clashes):
            self.tab.look(screen="Source", file=name)
            self.tab.tell("You both changed the same lines. Between <<<<<<< and >>>>>>>, keep what you want.")


def _remarks(workspace: Workspace) -> str:
    """What the readers guessed, and what they left out."""
    if (deck := workspace.as_read) is None:
        return ""
    told = []
    for source in (each for each in deck.sources if each.remarks):
        whose = "" if source is deck.source else f"{workspace.shown(source.name)}: "
        told.append(f"{whose}{' '.join(map(for_page, source.remarks)):.{_REMARK_LENGTH}}")
    return " ".join([*told, unread(deck)]).strip()
