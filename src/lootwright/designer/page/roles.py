"""Shows pasted cells under the roles that they seem to have, for the user to settle."""

from collections.abc import Awaitable, Callable

from nicegui import ui

from lootwright.designer.clipboard import ROLES, Block
from lootwright.designer.page.dialogs import ask
from lootwright.designer.page.widgets import box, outlined, text
from lootwright.formats.harvest import some_of
from lootwright.formats.sheets.grid import letter

_ROWS_SHOWN = 6


async def ask_for_roles(block: Block, place: str, accept: Callable[[Block], Awaitable[bool]]) -> None:
    """`place` says where the rows will go."""
    selects: list[ui.select] = []

    def submit() -> Awaitable[bool]:
        return accept(block._replace(roles=[each.value or "" for each in selects], has_headings=bool(headings.value)))

    async with ask("What is in each column?", place, "Paste", submit):
        with box("pasted") as table:
            for at, role in enumerate(block.roles):
                with box("cells"):
                    selects.append(outlined(ui.select(ROLES, label=f"Column {letter(at)}", value=role or None)))
                    for row in block.rows[:_ROWS_SHOWN]:
                        text(row[at], "name")
        if block.rows[_ROWS_SHOWN:]:
            text(f"… and {len(block.rows) - _ROWS_SHOWN:,} more rows.", "muted")
        if block.left_out:
            text(f"Left out, as no entries: {some_of(block.left_out, 3):.200}", "muted")
        text("Weights share one pick. Each chance is tried on its own.", "muted")
        headings = ui.checkbox("The first row is headings").props("dense")
        headings.on_value_change(lambda it: table.classes(**{"add" if it.value else "remove": "headed"}))
        headings.value = block.has_headings
