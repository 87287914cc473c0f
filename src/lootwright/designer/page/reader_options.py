"""A control for each reader option. Those that a message names come first, and the others on request."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from nicegui import ui

from lootwright.designer.advice import Offer, option_label
from lootwright.designer.page.widgets import box, button, outlined
from lootwright.formats.options import CHOICES, ROLES, ReaderOptions

_YES_OR_NO = {True: "yes", False: "no"}
_CHOICES: dict[str, Any] = {key: list(values) for key, values in CHOICES.items()}
_CHOICES |= dict.fromkeys(("even", "header", "links"), _YES_OR_NO)
_NUMBERS = ("blank", "out_of")
_EXAMPLES = {"die": "e.g. 2d10", "encoding": "e.g. cp1252", "out_of": "e.g. 10000", "query": "SELECT …"}


class OptionControls:
    def __init__(self) -> None:
        self.roles: list[tuple[Any, Any]] = []  # a column's name and its role
        self.headings: list[str] = []
        self.usable: Collection[str] = ()
        with box("options"):
            self.controls = {key: _control(key) for key in ReaderOptions._fields}
        self.more = button("All reader options", "tune", lambda: self._reveal(self.usable))

    def offer(self, usable: Collection[str], named: Collection[str], headings: list[str], packs: list[str]) -> None:
        self.usable, self.headings = usable, headings
        base = self.controls["base"]
        base.set_options(list(dict.fromkeys([*base.value, *packs])))
        self._reveal([key for key in (*named, *self.values("")) if key in usable] or usable)

    def fill(self, options: Mapping[str, Any]) -> None:
        self.roles = []
        self.controls["columns"].clear()
        for column, role in options.get("columns", {}).items():
            self._add_role(column, role)
        packs = [os.path.abspath(each) for each in options.get("base", ())]
        self.controls["base"].set_options(packs, value=packs)
        for key in self.controls.keys() - {"columns", "base"}:
            self.controls[key].value = options.get(key)

    def take(self, offer: Offer) -> None:
        if offer.key == "columns":
            self._add_role(*offer.value)
        else:
            self.controls[offer.key].value = offer.value

    def values(self, folder: str) -> dict[str, Any]:
        """As load() takes them. Packs are found from the folder."""
        found = {key: control.value for key, control in self.controls.items() if key != "columns"}
        found["columns"] = {name.value.strip(): role.value for name, role in self.roles if name.value and role.value}
        found["base"] = [os.path.join(folder, os.path.expanduser(each)) for each in found["base"]]
        return {key: value for key, value in found.items() if value not in (None, "", [], {})}

    def _reveal(self, keys: Collection[str]) -> None:
        for key, control in self.controls.items():
            control.set_visibility(key in keys)
        self.more.set_visibility(not set(self.usable) <= set(keys))
        self._keep_a_blank_role()

    def _keep_a_blank_role(self) -> None:
        if all(role.value for _, role in self.roles):
            self._add_role("", None)

    def _add_role(self, column: str, role: str | None) -> None:
        if role and self.roles and not self.roles[-1][1].value:
            self.roles[-1][0].value, self.roles[-1][1].value = column, role
            return
        with self.controls["columns"], box("pair"):
            name = ui.input(option_label("columns"), value=column, placeholder="a heading, or a letter")
            chosen = ui.select(list(ROLES), label="Role", value=role, on_change=self._keep_a_blank_role, clearable=True)
            name.set_autocomplete(self.headings)
        self.roles.append((outlined(name), outlined(chosen)))


def _control(key: str) -> Any:
    label = option_label(key)
    if key == "columns":
        return box("stack wide")
    if key == "base":
        packs = ui.select([], label=label, multiple=True, new_value_mode="add-unique")
        return outlined(packs).props("use-chips").classes("wide")
    if key in _CHOICES:
        return outlined(ui.select(_CHOICES[key], label=label, clearable=True))
    return outlined((ui.number if key in _NUMBERS else ui.input)(label, placeholder=_EXAMPLES.get(key)))
