"""Questions that stop the page until they are answered."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from nicegui import ui

from lootwright.designer.page.widgets import box, button, outlined, text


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
