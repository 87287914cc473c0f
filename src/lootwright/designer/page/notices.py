"""What needs attention: conflicts with the disk, and the deck's mistakes."""

from nicegui import ui

from lootwright.designer.page.header import save_as, write_back
from lootwright.designer.page.source import Source
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, button, text
from lootwright.errors import Problem

_PROBLEMS_SHOWN = 30


class Banners:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.shown: object = None
        self.frame = box("banners")
        tab.follow(self.refresh)

    def refresh(self) -> None:
        workspace = self.tab.workspace
        is_recovered = workspace.is_recovered and bool(workspace.edits)
        if self.shown == (state := (list(workspace.conflicts), workspace.imported_from, is_recovered)):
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
            if workspace.imported_from:
                with box("banner"):
                    ui.icon("input", size="20px")
                    words = f"Read from {workspace.shown(workspace.imported_from)}."
                    left_out = f" Left out, since they could not be read: {', '.join(workspace.left_out):.300}"
                    text(f"{words} Save makes a new deck of it.{left_out if workspace.left_out else ''}")
                    if workspace.imported:
                        ui.space()
                        back = button("Write back", "reply", lambda: write_back(self.tab))
                        back.props["title"] = "Put new weights, chances and quantities in that file itself"

    async def _settle(self, name: str, keep_mine: bool) -> None:
        clashes: list[int] = []
        await self.tab.do(lambda: clashes.append(self.tab.workspace.settle(name, keep_mine=keep_mine)))
        if any(clashes):
            self.tab.look(screen="Source", file=name)
            self.tab.tell("You both changed the same lines. Between <<<<<<< and >>>>>>>, keep what you want.")


class Mistakes:
    def __init__(self, tab: Tab, source: Source) -> None:
        self.tab = tab
        self.source = source
        self.shown: list[Problem] = []
        self.frame = box("mistakes")
        tab.follow(self.refresh)

    def refresh(self) -> None:
        reading = self.tab.reading
        is_new = reading.is_parsed and not reading.homes and len(reading.problems) == 1 and not reading.problems[0].path
        problems = [] if is_new else reading.problems
        if problems == self.shown:
            return
        self.shown = problems
        with self.frame.clear():
            for problem in problems[:_PROBLEMS_SHOWN]:
                file, line = self.tab.workspace.shown(problem.place.file), problem.place.line
                with ui.element("button").classes("mistake").on("click", lambda it=problem: self._go_to(it)):
                    ui.icon("error", size="16px")
                    text(f"{file}:{line}" if line else file, "muted")
                    text(self._in_words(problem))
            if problems[_PROBLEMS_SHOWN:]:
                text(f"… and {len(problems) - _PROBLEMS_SHOWN:,} more.", "mistake muted")

    def _in_words(self, problem: Problem) -> str:
        if self.tab.reading.map_at(problem.place.file, problem.path) in ({"entries": []}, {"slots": {}}):
            return f'"{problem.path[-1]}" is still empty. Type or paste its first row.'
        return f"{problem.cause}. {problem.fix}"

    def _go_to(self, problem: Problem) -> None:
        match problem.path if self.tab.view.screen != "Source" else ():
            case ("tables", table, *_):
                self.tab.look(screen="Tables", table=table)
            case ("inputs" | "include" | "expect", *_):
                self.tab.look(screen="Tables", table=None)
            case _:
                self.tab.look(screen="Source", file=problem.place.file)
                self.source.editor.reveal_line(problem.place.line or 1)
