"""The foot of the page: the deck's mistakes, or else what `check` has found."""

from functools import partial

from nicegui import ui

from lootwright.advice import Declare, Rename
from lootwright.designer.advice import for_page, options_named
from lootwright.designer.mending import mend, mends
from lootwright.designer.page.grid import Grid
from lootwright.designer.page.opening import open_file
from lootwright.designer.page.source import Source
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, button, text
from lootwright.errors import Problem

_PROBLEMS_SHOWN = 50


class Mistakes:
    def __init__(self, tab: Tab, source: Source, grids: list[Grid]) -> None:
        self.tab = tab
        self.source = source
        self.grids = grids
        self.shown: object = None
        self.frame = box("mistakes")
        tab.follow(self.refresh)

    def refresh(self) -> None:
        reading = self.tab.reading
        is_new = reading.is_parsed and not reading.homes and len(reading.problems) == 1 and not reading.problems[0].path
        listed = [] if is_new else [("error", each) for each in reading.problems] or self._findings()
        if self.shown == (state := (listed, self.tab.view.screen)):
            return
        self.shown = state
        with self.frame.clear():
            for level, problem in listed[:_PROBLEMS_SHOWN]:
                with box(f"problem is-{level}"):
                    self._show(level, problem)
            if listed[_PROBLEMS_SHOWN:]:
                text(f"… and {len(listed) - _PROBLEMS_SHOWN:,} more.", "mistake muted")

    def _findings(self) -> list[tuple[str, Problem]]:
        """Those about what is being edited, unless all are asked for."""
        view = self.tab.view

        def is_here(problem: Problem) -> bool:
            table = problem.path[1] if problem.path[1:] and problem.path[0] == "tables" else None
            return view.screen == "Tables" and table == view.table

        found = self.tab.findings.remarks
        return [(each.level, each.problem) for each in found if view.lists_findings or is_here(each.problem)]

    def _show(self, level: str, problem: Problem) -> None:
        file, line = self.tab.workspace.shown(problem.place.file), problem.place.line
        with ui.element("button").classes("mistake").on("click", partial(self._go_to, problem)):
            ui.icon(level, size="16px")
            text(f"{file}:{line}" if line else file, "muted")
            text(self._in_words(problem))
        for remedy in mends(self.tab.reading, problem):
            if isinstance(remedy, Declare):
                button(f"Make the {remedy.kind}", "add", partial(self._make, remedy, problem))
            else:
                button(f"Write {remedy}", "edit", partial(self._mend, "the correction", remedy, problem))
        if options_named(problem.fix):
            button("Reader options", "tune", lambda: open_file(self.tab, again=True))

    def _in_words(self, problem: Problem) -> str:
        if self.tab.reading.map_at(problem.place.file, problem.path) in ({"entries": []}, {"slots": {}}):
            return f'"{problem.path[-1]}" is still empty. Type or paste its first row.'
        is_about_text = self.tab.view.screen == "Source" and not options_named(problem.fix)
        return f"{problem.cause}. {problem.fix if is_about_text else for_page(problem.fix)}"

    async def _mend(self, label: str, remedy: Declare | Rename, problem: Problem) -> bool:
        return await self.tab.edit(label, lambda change: mend(change, remedy, problem))

    async def _make(self, missing: Declare, problem: Problem) -> None:
        if await self._mend(f"the new {missing.kind}", missing, problem):
            if missing.kind == "table":
                self.tab.look(table=missing.name)
            else:
                self.tab.tell(f'Made the input "{missing.name}". Its default is under Inputs, variables and checks.')

    def _go_to(self, problem: Problem) -> None:
        is_ours = problem.place.file in self.tab.reading.texts
        match problem.path if self.tab.view.screen != "Source" else ():
            case ("tables", table, *_):
                self.tab.look(screen="Tables", table=table)
            case ("inputs" | "variables" | "include" | "expect", *_):
                self.tab.look(screen="Tables", table=None)
            case _ if is_ours:
                self.tab.look(screen="Source", file=problem.place.file)
                self.source.editor.reveal_line(problem.place.line or 1)
        for grid in self.grids if self.tab.view.screen == "Tables" else ():
            grid.go_to(problem)
