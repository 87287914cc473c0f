"""A control for one key of a table or deck."""

from nicegui import ui

from lootwright.designer.cells import EXAMPLES, SWITCHES, cell_text, cell_value
from lootwright.designer.listings import put, writable
from lootwright.designer.page.tab import Edit, Tab
from lootwright.designer.page.widgets import outlined
from lootwright.designer.reading import Reading, problems_at, told
from lootwright.tables.origin import Path

Target = tuple[str | None, Path]  # a file, and the key in it
_CHOICES = {"mode": {"": "by weight", "first": "first"}, "on_repeat": {"": "pick another", "skip": "skip"}}
_CHOICES["scope"] = {"": "each dealer", "world": "the world"}
_PLACEHOLDERS = {"picks": "1", "refill": "never", "max_drops": "no limit", "cooldown": "none"}
_PLACEHOLDERS |= {key: f"e.g. {example}" for key, example in EXAMPLES.items()}


class Field:
    """While it has the focus it keeps what is typed, and the place that this is meant for."""

    def __init__(self, tab: Tab, key: str, hint: str) -> None:
        self.tab = tab
        self.key = key
        self.target: Target = (None, ())
        self.shown = ""
        self.typing: tuple[Target, int] | None = None
        if key in SWITCHES:
            self.control = ui.checkbox(key).props("dense")
            self.control.on("update:model-value", lambda: self._commit("true" if self.control.value else ""))
        elif key in _CHOICES:
            self.control = outlined(ui.select(_CHOICES[key], label=key, value=""))
            self.control.on("update:model-value", lambda: self._commit(self.control.value or ""))
        else:
            self.control = outlined(ui.input(key, placeholder=_PLACEHOLDERS.get(key)))
            self.control.on("focus", self._start).on("blur", self._finish).on("keydown.enter", self._enter)
            self.control.on("update:value", self._preview, throttle=0.14, leading_events=False)
        self.control.classes(f"field field-{key}").props["title"] = hint

    def show(self, file: str | None, path: Path, value: object) -> None:
        self.target, self.shown = (file, path), cell_text(self.key, value)
        self.control.set_enabled(file is not None)
        if self.typing is None:
            self.control.value = bool(self.shown) if self.key in SWITCHES else self.shown
            self._show_mistake(_mistake(self.tab.reading, self.target))

    def _edit(self, target: Target, text: str) -> Edit:
        return lambda change: put(change, writable(target[0]), target[1], cell_value(self.key, text))

    def _start(self) -> None:
        self.typing = self.target, self.tab.desk.revision

    async def _preview(self) -> None:
        if self.typing:
            target, text = self.typing[0], self.control.value or ""
            mistake = await self.tab.preview(self._edit(target, text), (target, text), lambda it: _mistake(it, target))
            if mistake is not None and self.typing:
                self._show_mistake(mistake)

    def _enter(self) -> None:
        self.control.run_method("blur")

    async def _finish(self) -> None:
        if self.typing:
            (target, since), self.typing = self.typing, None
            if (target, self.control.value) != (self.target, self.shown):
                await self._commit(self.control.value or "", target, since)
            else:
                await self.tab.catch_up()  # the sample may be of what was typed and taken back

    async def _commit(self, text: str, target: Target | None = None, since: int | None = None) -> None:
        target = target or self.target
        await self.tab.edit(f"the edit of {self.key}", self._edit(target, text), since, (target, text))

    def _show_mistake(self, words: str) -> None:
        if self.key not in SWITCHES and self.control.props.get("error-message", "") != words:
            self.control.props.update({"error": bool(words), "error-message": words})


def _mistake(reading: Reading, target: Target) -> str:
    return next(map(told, problems_at(reading.problems, *target)), "")
