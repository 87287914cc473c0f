"""The middle of the page: one table's rules and rows, or the deck's own keys."""

from nicegui import ui

from lootwright.designer.cells import hints
from lootwright.designer.listings import Checks, Inputs, Slots, Variables, listing_of, writable
from lootwright.designer.page.dialogs import ask_text, confirm
from lootwright.designer.page.fields import Field
from lootwright.designer.page.grid import Grid
from lootwright.designer.page.sample import Sample
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.tree import ask_for_table, tree_button
from lootwright.designer.page.widgets import box, button, icon_button, text
from lootwright.designer.question import renamed
from lootwright.designer.reading import Change, file_of
from lootwright.designer.renaming import rename_table
from lootwright.formats.deck_files import STARTER
from lootwright.formats.editing import parse

_CARD_KEYS = ("values", "text")
_SHARED_KEYS = ("set", "distinct", "refill", "once", "scope", "extend")


class TableEditor:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.shows_all_rules = False
        with box("editor") as self.frame:
            with box("heading"):
                tree_button(tab)
                self.title = text("", "title")
                self.rename = icon_button("Rename the table", "edit", self._rename)
                self.origin = text("", "badge")
                self.adopt = button("Copy into my deck", "content_copy", self._adopt)
                ui.space()
                self.more = button("All rules", "expand_more", self._toggle_rules)
                icon_button("Duplicate the table", "content_copy", self._duplicate)
                self.delete = icon_button("Delete the table", "delete_forever", self._delete)
            with box("rules"):
                keys = {key: hint for key, hint in hints("table").items() if key not in ("entries", "slots")}
                self.fields = {key: Field(tab, key, hint) for key, hint in keys.items()}
            Sample(tab)
            self.grid = Grid(tab, listing_of, "entries")
        tab.follow(self.refresh)

    @property
    def name(self) -> str:
        return self.tab.view.table or ""

    def refresh(self) -> None:
        reading, name = self.tab.reading, self.name
        self.frame.set_visibility(bool(name))
        if name not in reading.homes or not reading.is_parsed or self.tab.view.screen != "Tables":
            return
        home, keys = reading.homes[name], reading.table(name)
        self.title.text, self.title.props["title"] = self.tab.short_top(name), name
        source = home or (reading.last_deck and file_of(reading.last_deck.tables[name].origin)) or ""
        self.origin.text = self.tab.workspace.shown(source)
        self.origin.set_visibility(home != reading.name)
        self.adopt.set_visibility(home is None)
        self.rename.set_visibility(home is not None)
        self.delete.set_visibility(home is not None)
        self.more.text, self.more.icon = [("All rules", "expand_more"), ("Fewer", "expand_less")][self.shows_all_rules]
        self.grid.show(name)
        is_card = isinstance(self.grid.listing, Slots)
        for key, field in self.fields.items():
            field.show(home, ("tables", name, key), keys.get(key))
            is_offered = (self.shows_all_rules or key in ("picks", "text")) and (
                key in _SHARED_KEYS or is_card == (key in _CARD_KEYS)
            )
            field.control.set_visibility(is_offered or key in keys or field.typing is not None)

    def _toggle_rules(self) -> None:
        self.shows_all_rules = not self.shows_all_rules
        self.refresh()

    async def _rename(self) -> None:
        old, top = self.name, self.tab.view.top

        async def rename(typed: str) -> bool:
            new = typed.strip()
            if new != old and not await self.tab.edit("the renaming", lambda it: rename_table(it, old, new)):
                return False
            self.tab.look(table=new, top=top and renamed(top, {old: new}), mix=renamed(self.tab.view.mix, {old: new}))
            return True

        await ask_text("Rename the table", "Name", "Rename", rename, value=old, hint="All that refers to it follows.")

    async def _duplicate(self) -> None:
        await ask_for_table(self.tab, self.tab.reading.table(self.name), "copy")

    async def _adopt(self) -> None:
        name, keys = self.name, self.tab.reading.table(self.name)
        await self.tab.edit("the copy", lambda it: it[it.reading.name].set_value(("tables", name), keys))

    async def _delete(self) -> None:
        name, since = self.name, self.tab.desk.revision
        users = self.tab.reading.users[name]
        words = f"These tables roll it, and will need another: {', '.join(users):.300}"
        if not users or await confirm(f"Delete {name}?", words, "Delete"):
            home = self.tab.reading.homes.get(name)
            await self.tab.edit("the deletion", lambda it: it[writable(home)].remove(("tables", name)), since)


class DeckEditor:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        with box("editor deck") as self.frame:
            with box("heading"):
                tree_button(tab)
                text("Includes", "title")
            self.include = Field(tab, "include", hints("deck")["include"])
            text("Inputs", "title")
            text(hints("deck")["inputs"], "muted")
            self.inputs = Grid(tab, lambda reading, _: Inputs(reading, reading.name, ("inputs",)), "inputs")
            text("Variables", "title")
            text(hints("deck")["variables"], "muted")
            self.variables = Grid(tab, lambda reading, _: Variables(reading, reading.name, ("variables",)), "variables")
            text("Checks", "title")
            text(hints("deck")["expect"], "muted")
            self.checks = Grid(tab, lambda reading, _: Checks(reading, reading.name, ("expect",)), "checks")
        with box("welcome") as self.welcome:
            ui.icon("casino", size="56px")
            text("This deck has no tables yet", "title")
            text("A table lists what may drop, and how often.", "muted")
            with box("buttons"):
                button("Make the first table", "add", lambda: ask_for_table(tab), main=True)
                button("Start from an example", "auto_awesome", lambda: tab.edit("the example", _add_example))
        tab.follow(self.refresh)

    def refresh(self) -> None:
        reading, table = self.tab.reading, self.tab.view.table
        self.frame.set_visibility(table is None)
        self.welcome.set_visibility(table == "" and reading.is_parsed)
        if table is None and reading.is_parsed:
            self.include.show(reading.name, ("include",), reading.map_at(reading.name, ()).get("include"))
            self.inputs.show("")
            self.variables.show("")
            self.checks.show("")


def _add_example(change: Change) -> None:
    for part, members in parse(STARTER.name, STARTER.read_text("utf-8")).items():
        for name, value in members.items():
            change[change.reading.name].set_value((part, name), value)
