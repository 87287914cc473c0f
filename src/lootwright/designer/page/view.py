"""Where a tab is looking. The server keeps it, so that a reload comes back to the same place."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class View:
    """With no `table`, it is the deck's own keys."""

    screen: str = "Tables"
    panel: str = "Odds"
    table: str | None = ""
    top: str | None = None  # the table whose odds are shown: `table`, or one that reaches it
    item: str | None = None
    file: str = ""
    flows: bool = True
    rolls: int = 1
    inputs: dict[str, Any] = field(default_factory=dict)
    dungeon: dict[str, Any] = field(default_factory=dict)
    stocked_from: str | None = None  # until the user chooses, it follows what the deck has

    def for_another_deck(self) -> "View":
        """Only what has nothing to do with this one."""
        return View("Dungeon" if self.screen == "Dungeon" else "Tables", flows=self.flows, dungeon=self.dungeon)
