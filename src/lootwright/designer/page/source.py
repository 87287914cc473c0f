"""The deck's files as text."""

import os

from nicegui import ui
from nicegui.events import GenericEventArguments

from lootwright.designer.merging import merge, with_line_endings
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, outlined

_LANGUAGES = {".json": "JSON", ".toml": "TOML"}


class _Editor(ui.codemirror):
    def _event_args_to_value(self, e: GenericEventArguments) -> str:
        """A key that crossed with a new text on its way was meant for the old one, and would garble the new."""
        if sum(e.args["sections"][::2]) != len(self.value.encode("utf-16-le", "surrogatepass")) // 2:
            self.update()
            return str(self.value)
        return super()._event_args_to_value(e)


class Source:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.file = ""
        self.base = ""  # the workspace's text that the editor's grew from
        self.waiting = 0  # edits on their way to the workspace
        with box("source") as self.frame:
            self.files = outlined(ui.select([], label="File"))
            self.files.on("update:model-value", lambda: tab.look(file=self.files.value))
            self.editor = _Editor(theme="githubLight", indent="  ", on_change=self._typed)
        tab.follow(self.refresh)

    def refresh(self) -> None:
        view, reading = self.tab.view, self.tab.reading
        if view.screen != "Source":
            return
        self.files.set_options({name: self.tab.workspace.shown(name) for name in reading.texts}, value=view.file)
        self.files.set_visibility(len(reading.texts) > 1)
        if not self.waiting and (view.file, reading.texts[view.file]) != (self.file, self.base):
            self.file, self.base = view.file, reading.texts[view.file]
            self.editor.language = _LANGUAGES.get(os.path.splitext(self.file)[1].lower(), "YAML")  # type: ignore[assignment]
            self.editor.value = self.base.replace("\r\n", "\n")
        lines = sorted({each.place.line for each in reading.problems if each.place.file == self.file} - {0})
        marks = [{"kind": "line", "line": line, "class": "mistaken"} for line in lines]
        if not self.waiting:  # setting `decorations` would send the text too, over keys that are on their way
            self.editor.run_method("setDecorations", marks)

    async def _typed(self) -> None:
        file, workspace = self.file, self.tab.workspace

        def write() -> None:
            typed = with_line_endings(self.editor.value, self.base)
            if typed != self.base and file == self.file and file in workspace.reading.texts:
                now = workspace.reading.texts[file]
                text = typed if now == self.base else merge(self.base, typed, now)[0]
                workspace.write(f"the typing in {workspace.shown(file)}", file, text, _run_of(self.base, typed))
                self.base = typed

        if self.editor.value != self.base.replace("\r\n", "\n") or self.waiting:
            self.waiting += 1
            try:
                await self.tab.do(write)
            finally:
                self.waiting -= 1
            self.refresh()


def _run_of(before: str, after: str) -> tuple[int, bool]:
    """Keys are undone together while they add to one line, or take from it."""
    pairs = enumerate(zip(before.split("\n"), after.split("\n"), strict=False))
    return next((line for line, (old, new) in pairs if old != new), after.count("\n")), len(after) > len(before)
