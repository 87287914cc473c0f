"""Questions that stop the page until they are answered."""

import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from nicegui import ui

from lootwright.designer.page.widgets import box, button, outlined, text
from lootwright.formats.kinds import KINDS

_FILES_SHOWN = 500


async def ask_text(
    title: str,
    label: str,
    action: str,
    accept: Callable[[str], Awaitable[bool]],
    *,
    value: str = "",
    hint: str = "",
    has_lines: bool = False,
) -> None:
    """It stays open until `accept` takes the text, so that nothing typed is lost."""

    async def submit() -> None:
        if await accept(field.value or ""):
            dialog.submit(True)

    with _dialog(title, hint) as dialog:
        field = outlined((ui.textarea if has_lines else ui.input)(label, value=value)).props("autofocus")
        if not has_lines:
            field.on("keydown.enter", submit)
        _buttons(dialog, action, submit)
    await _answer(dialog)


async def confirm(title: str, words: str, action: str) -> bool:
    with _dialog(title, words) as dialog:
        _buttons(dialog, action, lambda: dialog.submit(True))
    return await _answer(dialog)


async def choose_file(folder: str, accept: Callable[[str], Awaitable[bool]]) -> None:
    async def submit(path: str) -> None:
        if await accept(os.path.abspath(os.path.join(folder, os.path.expanduser(path)))):
            dialog.submit(True)

    def browse(place: str) -> None:
        path.value = place + os.sep * (not place.endswith(os.sep))
        with listed.clear():
            _choice("Up", "arrow_upward", partial(browse, os.path.dirname(place)))
            found = _openable(place)
            for name, is_folder in found[:_FILES_SHOWN]:
                action = partial(browse if is_folder else submit, os.path.join(place, name))
                _choice(name, "folder" if is_folder else "description", action)
            if found[_FILES_SHOWN:]:
                text(f"… and {len(found) - _FILES_SHOWN:,} more. Type the name above.", "muted")

    hint = "A deck, sheet, workbook, SQLite database, data pack or Foundry export. A new name starts a new deck."
    with _dialog("Open", hint) as dialog:
        path: ui.input = outlined(ui.input("Path")).on("keydown.enter", lambda: submit(path.value))
        listed: ui.element = box("files")
        _buttons(dialog, "Open", lambda: submit(path.value))
    browse(folder)
    await _answer(dialog)


def _choice(name: str, icon: str, action: Callable[[], object]) -> None:
    """The second click of a double click is dropped: by then another folder's files lie under the pointer."""
    button(name, icon, None).on("click", lambda: action(), js_handler="(event) => event.detail > 1 || emit()")


def _openable(folder: str) -> list[tuple[str, bool]]:
    try:
        found = [(not it.is_dir(), it.name) for it in os.scandir(folder) if not it.name.startswith(".")]
    except OSError:
        return []
    return [(name, not is_file) for is_file, name in sorted(found) if not is_file or Path(name).suffix.lower() in KINDS]


@contextmanager
def _dialog(title: str, words: str) -> Iterator[ui.dialog]:
    with ui.context.client.content, ui.dialog().props("transition-duration=100") as dialog, box("dialog"):
        text(title, "title")
        if words:
            text(words, "muted")
        yield dialog


def _buttons(dialog: ui.dialog, action: str, submit: Callable[[], object]) -> None:
    with box("buttons"):
        ui.space()
        button("Cancel", None, dialog.close)
        button(action, None, submit, main=True)


async def _answer(dialog: ui.dialog) -> bool:
    answer = await dialog
    if not dialog.is_deleted:
        dialog.delete()
    return bool(answer)
