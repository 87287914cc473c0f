"""The pieces that the parts of the page are made of. None of them puts a user's text into markup."""

import json
from collections.abc import Callable
from typing import Any

from nicegui import ui


class Widget(ui.element):
    """A component of our own. Its data travels as JSON text, which NiceGUI neither watches nor evaluates."""

    def show(self, **data: Any) -> None:
        for name, value in data.items():
            if self.props.get(name) != (text := json.dumps(value)):
                self.props[name] = text


class GridWidget(Widget, component="grid.js"):
    library = ui.aggrid  # naming it makes NiceGUI serve AG Grid


class TreeWidget(Widget, component="tree.js"):
    pass


class OddsWidget(Widget, component="odds.js"):
    pass


class FlowWidget(Widget, component="flow.js"):
    pass


class MapWidget(Widget, component="map.js"):
    pass


def box(classes: str) -> ui.element:
    return ui.element().classes(classes)


def text(words: str, classes: str = "") -> ui.label:
    return ui.label(words).classes(classes)


def section(caption: str, column: str = "") -> ui.element:
    """A box under a caption. `column` says what the figures on its right are."""
    with box("stack") as made, box("heading captions"):
        text(caption, "caption")
        text(column, "muted")
    return made


def button(label: str, icon: str | None, action: Callable[..., Any] | None, *, main: bool = False) -> ui.button:
    made = ui.button(label, icon=icon, on_click=action, color=None)
    return made.props("flat dense no-caps no-wrap").classes("main" if main else "plain")


def folding(made: ui.button) -> ui.button:
    """Where there is little room, it shows only its icon."""
    made.props.update({"aria-label": made.text, "title": made.text})
    return made.classes("folding")


def icon_button(label: str, icon: str, action: Callable[..., Any] | None) -> ui.button:
    made = button("", icon, action)
    made.props.update({"aria-label": label, "title": label})
    return made


def outlined(control: Any) -> Any:
    return control.props("dense outlined options-dense hide-bottom-space stack-label no-error-icon")


def named_tabs(names: list[str], choose: Callable[[str], object]) -> ui.tabs:
    with ui.tabs().props("dense no-caps align=left narrow-indicator") as tabs:
        for name in names:
            ui.tab(name).on("click", lambda name=name: choose(name))
    return tabs
