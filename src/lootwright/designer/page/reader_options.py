"""A control for each reader option. Those that a message names come first, and the others on request."""

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, get_args, get_type_hints

from nicegui import ui

from lootwright.advice import SetOption
from lootwright.designer.advice import MAPS, option_label
from lootwright.designer.page.widgets import box, button, outlined
from lootwright.formats.options import CHOICES, ROLES, ROW_KINDS, ReaderOptions

_TYPES = {name: (hint, *get_args(hint)) for name, hint in get_type_hints(ReaderOptions).items()}
_EXAMPLES = {"die": "e.g. 2d10", "encoding": "e.g. cp1252", "out_of": "e.g. 10000", "query": "SELECT …"}
_EXAMPLES |= {"columns": "a heading, or a letter", "rows": "e.g. 7, or 2-4"}
_ROLES = {"columns": ROLES, "rows": ROW_KINDS}


class OptionControls:
    def __init__(self) -> None:
        self.usable: Collection[str] = ()
        with box("options"):
            self.controls = {name: _control(name) for name in ReaderOptions._fields if name != "regions"}
        self.more = button("All reader options", "tune", lambda: self._reveal(self.usable))

    def offer(self, usable: Collection[str], named: Sequence[SetOption], packs: list[str]) -> None:
        self.usable = usable = self.controls.keys() & usable
        for name in MAPS:
            self.controls[name].suggest([str(it.key) for it in named if it.name == name and it.key is not None])
        base = self.controls["base"]
        base.set_options(list(dict.fromkeys([*base.value, *packs])))
        self._reveal([name for name in (*[it.name for it in named], *self.values("")) if name in usable] or usable)

    def fill(self, options: Mapping[str, Any]) -> None:
        packs = [os.path.abspath(each) for each in options.get("base", ())]
        self.controls["base"].set_options(packs, value=packs)
        for name in self.controls.keys() - {"base"}:
            self.controls[name].value = options.get(name)

    def values(self, folder: str) -> dict[str, Any]:
        """As load() takes them. Packs are found from the folder."""
        found = {name: control.value for name, control in self.controls.items()}
        found["base"] = [os.path.join(folder, os.path.expanduser(each)) for each in found["base"]]
        return {name: value for name, value in found.items() if value not in (None, "", [], {})}

    def _reveal(self, names: Collection[str]) -> None:
        for name, control in self.controls.items():
            control.set_visibility(name in names)
        self.more.set_visibility(not set(self.usable) <= set(names))


class _Pairs:
    """The control for an option that is a map: a key and a role on each line, and always a line to spare."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[tuple[Any, Any]] = []
        self.keys: list[str] = []
        self.frame = box("stack wide")
        self.set_visibility = self.frame.set_visibility
        self._keep_a_spare_line()

    @property
    def value(self) -> Mapping[Any, str] | None:
        return {key.value.strip(): role.value for key, role in self.lines if key.value and role.value}

    @value.setter
    def value(self, roles: Mapping[Any, str] | None) -> None:
        self.lines = []
        self.frame.clear()
        for key, role in (roles or {}).items():
            self._add_line(str(key), role)
        self._keep_a_spare_line()

    def suggest(self, keys: list[str]) -> None:
        self.keys = keys
        for key, _ in self.lines:
            key.set_autocomplete(keys)

    def _keep_a_spare_line(self) -> None:
        if all(role.value for _, role in self.lines):
            self._add_line("", None)

    def _add_line(self, key: str, role: str | None) -> None:
        with self.frame, box("pair"):
            typed = ui.input(option_label(self.name), value=key, placeholder=_EXAMPLES.get(self.name))
            typed.set_autocomplete(self.keys)
            chosen = ui.select(list(_ROLES[self.name]), label="Role", value=role, clearable=True)
        self.lines.append((outlined(typed), outlined(chosen.on_value_change(self._keep_a_spare_line))))


def _control(name: str) -> Any:
    label = option_label(name)
    if name in MAPS:
        return _Pairs(name)
    if name == "base":
        packs = ui.select([], label=label, multiple=True, new_value_mode="add-unique")
        return outlined(packs).props("use-chips").classes("wide")
    if name in CHOICES or bool in _TYPES[name]:
        choices: Any = list(CHOICES[name]) if name in CHOICES else {True: "yes", False: "no"}
        return outlined(ui.select(choices, label=label, clearable=True))
    return outlined((ui.number if float in _TYPES[name] else ui.input)(label, placeholder=_EXAMPLES.get(name)))
