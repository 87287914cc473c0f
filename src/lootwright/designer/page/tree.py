"""The left-hand side: every table, and new ones."""

from typing import Any

from lootwright.designer.listings import add_table
from lootwright.designer.page.dialogs import ask_text
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import TreeWidget, box, button, icon_button
from lootwright.designer.reading import Reading
from lootwright.tables.graph import reachable


class Tree:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.shown: Reading | None = None
        with box("left") as self.frame:
            self.widget = TreeWidget().on("choose", lambda event: tab.look(table=event.args["name"], shows_tree=False))
            self.widget.on("study", lambda event: tab.study(event.args["name"]))
            with box("buttons"):
                button("New table", "add", lambda: ask_for_table(tab))
                button("New card", "style", lambda: ask_for_table(tab, {"slots": {}}, "card"))
            self.settings = button(
                "Inputs, variables and checks", "tune", lambda: tab.look(table=None, shows_tree=False)
            )
        box("shade").on("click", lambda: tab.look(shows_tree=False))
        tab.follow(self.refresh)

    def refresh(self) -> None:
        reading = self.tab.reading
        self.widget.show(chosen=self.tab.view.table)
        self.settings.classes(**{"add" if self.tab.view.table is None else "remove": "chosen"})
        self.frame.classes(**{"add" if self.tab.view.shows_tree else "remove": "drawn-out"})
        paths = (each.problem.path for each in self.tab.findings.remarks)
        self.widget.show(warned=list(dict.fromkeys(path[1] for path in paths if path[1:] and path[0] == "tables")))
        if reading is not self.shown and reading.is_parsed:
            self.shown = reading
            items = list(reading.last_deck.item_names if reading.last_deck else ())
            self.widget.show(tables=_outline(reading), items=items, namespaces=reading.namespaces)


def tree_button(tab: Tab) -> None:
    """It is seen only in a window that has no room for the tree."""
    icon_button("Show the tables", "menu", lambda: tab.look(shows_tree=True)).classes("tree-button")


async def ask_for_table(tab: Tab, keys: dict[str, Any] | None = None, noun: str = "table") -> None:
    async def add(name: str) -> bool:
        if made := await tab.edit(
            f"the new {noun}", lambda change: add_table(change, name.strip(), keys or {"entries": []})
        ):
            tab.look(table=name.strip(), shows_tree=False)
        return made

    await ask_text(f"New {noun}", "Name", "Create", add)


def _outline(reading: Reading) -> list[dict[str, Any]]:
    numbers = {name: number for number, name in enumerate(reading.homes)}
    tops = {name for name, users in reading.users.items() if not users}
    reached = set(reachable(tops, reading.children))
    for name in reading.homes:  # tables that only reach each other have no top
        if name not in reached:
            tops.add(name)
            reached.update(reachable([name], reading.children))
    mistaken = {problem.path[1] for problem in reading.problems if problem.path[:1] == ("tables",) and problem.path[1:]}
    tables = reading.last_deck.tables if reading.last_deck else {}
    return [
        {
            "name": name,
            "isTop": name in tops,
            "children": [numbers[child] for child in reading.children(name)],
            "locked": home is None,
            "mistaken": name in mistaken,
            "isCard": bool((table := tables.get(name)) and table.slots),
            "size": len(table.entries or table.slots) if table else "",
        }
        for name, home in reading.homes.items()
    ]
