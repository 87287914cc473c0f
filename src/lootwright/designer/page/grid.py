"""A listing as an editable grid, with its buttons."""

import json
from collections.abc import Callable
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments as Event

from lootwright.designer.cells import SWITCHES
from lootwright.designer.clipboard import Block
from lootwright.designer.listings import KINDS, Entries, Listing
from lootwright.designer.page.dialogs import ask_text
from lootwright.designer.page.roles import ask_for_roles
from lootwright.designer.page.tab import Edit, Tab
from lootwright.designer.page.widgets import GridWidget, box, button, folding
from lootwright.designer.pasting import paste, read_block
from lootwright.designer.reading import Change, Reading
from lootwright.errors import Problem, UsageError

_USUAL = ("name", "kind", "weight", "odds", "chance", "quantity")
_WIDTHS = {
    "name": 130,
    "slot": 110,
    "input": 130,
    "variable": 130,
    "kind": 62,
    "odds": 132,
    "when": 130,
    "tags": 100,
    "default": 120,
    "table": 120,
    "item": 120,
}
_WIDTHS |= dict.fromkeys(("data", "values", "with", "limits", "text"), 160)
_ODDS_HINT = "The chance that one roll of this table hits the entry, with every rule counted."


class Grid:
    """`listing_for(reading, subject)` gives the rows. An edit names its subject, since the view may move on."""

    def __init__(self, tab: Tab, listing_for: Callable[[Reading, str], Listing], classes: str = "") -> None:
        self.tab = tab
        self.listing_for = listing_for
        self.subject = ""
        self.listing: Listing | None = None
        self.wanted: set[str] = set()  # columns that no row uses yet
        self._buttons_for: object = None
        self._findings: list[Problem] = []
        with box(f"listing {classes}"):
            self.buttons = box("buttons")
            self.widget = GridWidget()
        self.widget.on("edit", self._edit).on("typing", self._preview).on("move", self._move)
        self.widget.on("remove", self._remove).on("rows", self._paste).on("cancel", tab.catch_up)

    def show(self, subject: str) -> None:
        checked, remarks = self.tab.findings
        findings = [each.problem for each in remarks] if checked is self.tab.reading else []  # rows may have moved
        is_same = self.listing and self.listing.reading is self.tab.reading and findings == self._findings
        self._findings = findings
        if subject == self.subject and is_same:
            self.widget.show(revision=self.tab.desk.revision)
            return
        if subject != self.subject:
            self.widget.show(odds=[])
        self.subject, self.listing = subject, (listing := self.listing_for(self.tab.reading, subject))
        rows = [self._row(listing, index) for index in range(len(listing.rows))]
        keys = list(listing.columns)
        if isinstance(listing, Entries):
            used = {key for row in rows for key in (*row["cells"], *row["mistakes"])} | self.wanted
            keys = [*_USUAL, *[key for key in keys if key in used and key not in _USUAL]]
        columns = [
            _column(key, listing.columns.get(key, _ODDS_HINT), rows, listing.reading.namespaces[1]) for key in keys
        ]
        blank = listing.file and f"Add {'an' if listing.noun[0] in 'ei' else 'a'} {listing.noun}…"
        self.widget.show(namespaces=self.tab.reading.namespaces)
        self.widget.show(subject=subject, columns=columns, rows=rows, blank=blank, revision=self.tab.desk.revision)
        if self._buttons_for != (kind := (type(listing), listing.file is None)):
            self._buttons_for = kind
            with self.buttons.clear():
                self._build_buttons(listing)

    def go_to(self, problem: Problem) -> None:
        """To its cell, if it is in one of these rows."""
        for index, row in enumerate(self.listing.rows if self.listing else ()):
            for key in self.listing.mistakes(row, [problem]) if self.listing else ():
                self.widget.run_method("focus", index, key)

    def _row(self, listing: Listing, index: int) -> dict[str, Any]:
        row = listing.rows[index]
        cells = listing.cells(row)
        defaults = {"name": "nothing"} if cells.get("kind") == "nothing" else {}
        if "kind" in cells and not (cells.get("chance") or cells.get("always") or "mode" in self._table_keys(listing)):
            defaults["weight"] = "1"
        return {
            "cells": cells,
            "defaults": defaults,
            "mistakes": listing.mistakes(row),
            "findings": listing.mistakes(row, self._findings),
            "locked": row.file is None,
            "note": row.base and f"From {self.tab.workspace.shown(row.base)}",
        }

    def _table_keys(self, listing: Listing) -> dict[str, Any]:
        return listing.reading.map_at(listing.file, listing.path[:2])

    def _build_buttons(self, listing: Listing) -> None:
        if listing.file is None:
            return
        for kind in KINDS if isinstance(listing, Entries) else (listing.noun,):
            add = button(kind.capitalize(), "add", lambda kind=kind: self._add(kind))
            add.props["aria-label"] = f"Add {kind}" if kind != "table" else "Add table entry"
        if isinstance(listing, Entries):
            folding(button("Paste rows", "content_paste", self._ask_for_rows))
        ui.space()
        if isinstance(listing, Entries):
            with folding(button("Columns", "view_column", None)), ui.menu().classes("column-menu"):
                for key in (key for key in listing.columns if key not in _USUAL):
                    with ui.menu_item(on_click=lambda key=key: self._want(key)), ui.item_section():
                        ui.item_label(key)
                        ui.item_label(listing.columns[key]).props("caption")
        folding(button("Delete", "delete_outline", self._remove_selected)).props["aria-label"] = (
            f"Delete {listing.noun}"
        )

    def _want(self, key: str) -> None:
        self.wanted.add(key)
        self.listing = None
        self.show(self.subject)
        self.widget.run_method("reveal", key)

    def _remove_selected(self) -> None:
        self.widget.run_method("removeSelected")

    def _of(self, subject: str, edit: Callable[[Listing, Change], object]) -> Edit:
        return lambda change: edit(self.listing_for(change.reading, subject), change)

    async def _apply(
        self, label: str, event: Event, edit: Callable[[Listing, Change], object], key: object = None
    ) -> bool:
        args = event.args
        is_done = await self.tab.edit(label, self._of(json.loads(args["subject"]), edit), args["since"], key)
        self.widget.run_method("showRows")  # it shows what was typed or dragged, even if that changed nothing
        return is_done

    async def _edit(self, event: Event) -> None:
        await self._apply(f"the edit of {event.args['key']}", event, _setting(event), _key(event))

    async def _preview(self, event: Event) -> None:
        subject, index, key = json.loads(event.args["subject"]), event.args["index"], event.args["key"]

        def mistake(reading: Reading) -> str:
            listing = self.listing_for(reading, subject)
            return listing.mistakes(listing.rows[index]).get(key, "") if index < len(listing.rows) else ""

        text = await self.tab.preview(self._of(subject, _setting(event)), _key(event), mistake)
        if text is not None:
            self.widget.show(mistake={"index": index, "key": key, "text": text})

    async def _move(self, event: Event) -> None:
        await self._apply("the move", event, lambda it, change: it.move(change, event.args["index"], event.args["to"]))

    async def _remove(self, event: Event) -> None:
        names = event.args["names"]
        if not names:
            self.tab.tell("Click a row first. Shift or Ctrl selects several.")
        elif await self._apply("the deletion", event, lambda it, change: it.remove(change, event.args["indexes"])):
            self.tab.tell(f"Deleted {', '.join(names) if len(names) < 4 else f'{len(names):,} rows'}.")

    async def _paste(self, event: Event) -> None:
        args = event.args
        await self._paste_at(
            json.loads(args["subject"]), args["text"], args.get("index"), args.get("key"), args["since"]
        )

    async def _paste_at(self, subject: str, text: str, index: int | None, key: str | None, since: int) -> bool:
        """With no cell, it adds rows."""
        async with self.tab.desk.lock:  # an edit that is on its way counts
            listing = self.listing_for(self.tab.reading, subject)
        start, pasted = len(listing.rows) if index is None else index, False

        async def put(block: Block) -> bool:
            nonlocal pasted
            edit = self._of(subject, lambda it, change: paste(change, it, block, start))
            pasted = await self.tab.edit("the paste", edit, since)
            return pasted

        try:
            block = read_block(listing, text, key or listing.first_column)
        except UsageError as error:
            self.tab.complain(error)
            return False
        if block.is_certain:
            return await put(block)
        is_added = start >= len(listing.rows)
        place = (
            "The rows will be added." if is_added else f"The rows will be written over those from row {start + 1} down."
        )
        await ask_for_roles(block, place, put)
        return pasted

    async def _add(self, kind: str) -> None:
        if kind != "nothing":
            async with self.tab.desk.lock:  # a row that is on its way takes the blank one's place
                self.widget.run_method("startRow", kind if kind in KINDS else None)
        elif await self.tab.edit("the new row", self._of(self.subject, lambda it, to: it.add(to, [{"kind": kind}]))):
            self.widget.run_method("editLast", "weight")

    async def _ask_for_rows(self) -> None:
        async def add(text: str) -> bool:
            return await self._paste_at(self.subject, text, None, None, self.tab.desk.revision)

        hint = "Copy cells in a spreadsheet and paste them here: names with weights, chances or die ranges."
        await ask_text("Paste rows", "Rows", "Add", add, hint=hint, has_lines=True)


def _setting(event: Event) -> Callable[[Listing, Change], None]:
    index, key, text, kind = (event.args[name] for name in ("index", "key", "text", "kind"))

    def edit(listing: Listing, change: Change) -> None:
        if kind and text.strip() and index >= len(listing.rows):
            listing.add(change, [{"kind": kind, key: text}])
        else:
            listing.set(change, index, key, text)

    return edit


def _key(event: Event) -> object:
    return event.sender.id, *[event.args[name] for name in ("subject", "index", "key", "text", "kind")]


def _column(key: str, hint: str, rows: list[dict[str, Any]], namespace: str) -> dict[str, Any]:
    longest = max((len(row["cells"].get(key, "").removeprefix(namespace)) for row in rows), default=0)
    return {
        "key": key,
        "title": "true chance" if key == "odds" else key,
        "hint": hint,
        "width": max(_WIDTHS.get(key, 72), min(20 + 6.6 * longest, 240)),
        "grows": key in ("odds", "text"),
        "options": KINDS if key == "kind" else None,
        "isSwitch": key in SWITCHES,
    }
