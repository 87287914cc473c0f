"""Questions that stop the page until they are answered."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from lootwright.designer.page.widgets import box, button, outlined, text
from lootwright.formats.registry import SUFFIXES

_FILES_SHOWN = 500


@asynccontextmanager
async def ask(
    title: str, words: str, action: str, accept: Callable[[], Awaitable[bool]]
) -> AsyncIterator[Callable[[], Awaitable[None]]]:
    """A dialog of what is made inside it. It stays open until `accept` agrees, so that nothing typed is lost.

    Gives what its main button does.
    """
    busy = asyncio.Lock()

    async def submit() -> None:
        if dialog.value and not busy.locked():  # a double click must not do it twice
            async with busy:
                if await accept():
                    dialog.submit(True)

    with ui.context.client.content, ui.dialog().props("transition-duration=100") as dialog, box("dialog"):
        text(title, "title")
        text(words, "muted")
        yield submit
        with box("buttons"):
            ui.space()
            button("Cancel", None, dialog.close)
            button(action, None, submit, main=True)
    await dialog
    if not dialog.is_deleted:
        dialog.delete()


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
    async with ask(title, hint, action, lambda: accept(field.value or "")) as submit:
        field: Any = outlined((ui.textarea if has_lines else ui.input)(label, value=value)).props("autofocus")
        if not has_lines:
            field.on("keydown.enter", submit)


async def confirm(title: str, words: str, action: str) -> bool:
    agreed = asyncio.Event()

    async def agree() -> bool:
        agreed.set()
        return True

    async with ask(title, words, action, agree):
        pass
    return agreed.is_set()


async def choose_file(folder: str, accept: Callable[[str], Awaitable[bool]]) -> None:
    def open_typed() -> Awaitable[bool]:
        return accept(os.path.abspath(os.path.join(folder, os.path.expanduser(path.value or ""))))

    async def choose(file: str) -> None:
        path.value = file
        await submit()

    def browse(place: str) -> None:
        path.value = place + os.sep * (not place.endswith(os.sep))
        with listed.clear():
            _choice("Up", "arrow_upward", partial(browse, os.path.dirname(place)))
            found = _openable(place)
            for name, is_folder in found[:_FILES_SHOWN]:
                action = partial(browse if is_folder else choose, os.path.join(place, name))
                _choice(name, "folder" if is_folder else "description", action)
            if found[_FILES_SHOWN:]:
                text(f"… and {len(found) - _FILES_SHOWN:,} more. Type the name above.", "muted")

    hint = "A deck, sheet, workbook, SQLite database, data pack or Foundry export. A new name starts a new deck."
    async with ask("Open", hint, "Open", open_typed) as submit:
        path: ui.input = outlined(ui.input("Path")).on("keydown.enter", submit)
        listed: ui.element = box("files")
        browse(folder)


def _choice(name: str, icon: str, action: Callable[[], object]) -> None:
    """The second click of a double click is dropped: by then another folder's files lie under the pointer."""
    button(name, icon, None).on("click", lambda: action(), js_handler="(event) => event.detail > 1 || emit()")


def _openable(folder: str) -> list[tuple[str, bool]]:
    try:
        found = [(not it.is_dir(), it.name) for it in os.scandir(folder) if not it.name.startswith(".")]
    except OSError:
        return []
    return [
        (name, not is_file) for is_file, name in sorted(found) if not is_file or Path(name).suffix.lower() in SUFFIXES
    ]
