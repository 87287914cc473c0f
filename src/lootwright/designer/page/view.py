"""Where a tab is looking. The server keeps it, so that a reload comes back to the same place."""

from dataclasses import dataclass, field
from typing import Any

from lootwright.designer.question import Mix, Top
from lootwright.designer.study import Topic


@dataclass
class View:
    """With no `table`, it is the deck's own keys."""

    screen: str = "Tables"
    panel: str = "Odds"
    table: str | None = ""
    top: Top | None = None  # whose odds are shown: `table`, or what reaches it
    mix: Mix = ()  # the last one made, which stays on offer
    topic: Topic | None = None
    lists_findings: bool = False  # all of them, and not only this table's
    shows_tree: bool = False  # in a narrow window, where it lies over the rest
    file: str = ""
    flows: bool = True
    rolls: int = 1
    inputs: dict[str, Any] = field(default_factory=dict)
    dungeon: dict[str, Any] = field(default_factory=dict)
    stocked_from: str | None = None  # until the user chooses, it follows what the deck has

    def for_another_deck(self) -> "View":
        """Only what has nothing to do with this one."""
        return View("Dungeon" if self.screen == "Dungeon" else "Tables", flows=self.flows, dungeon=self.dungeon)
