"""What all tabs share: the workspace, and the order in which they change it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from lootwright.designer.workspace import Workspace
from lootwright.errors import UsageError

Result = TypeVar("Result")
_DISK_SECONDS = 0.7


@dataclass
class View:
    """Where a tab is looking. With no `table`, it is the deck's own keys."""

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


class Watcher(Protocol):
    def refresh(self) -> None: ...

    def tell(self, message: str) -> None: ...


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.tabs: list[Watcher] = []
        self.last_view = View()  # where a new or reloaded tab starts
        self.lock = asyncio.Lock()
        self._authors: list[object] = []  # of each revision

    @property
    def revision(self) -> int:
        return len(self._authors)

    async def change(self, author: object, work: Callable[[], Result], since: int | None = None) -> Result:
        """Runs the work off the event loop. It is refused if anyone else has changed the deck `since` a revision."""
        async with self.lock:
            reading, state = self.workspace.reading, self._state()
            try:
                if since is not None and any(each is not author for each in self._authors[since:]):
                    raise UsageError("the deck was changed in another tab or on disk just now\nMake your edit again.")
                return await asyncio.to_thread(work)
            finally:
                if self.workspace.reading is not reading:
                    self._authors.append(author)
                if author is not self or self._state() != state:
                    for tab in self.tabs:
                        tab.refresh()

    async def watch_disk(self) -> None:
        while True:
            await asyncio.sleep(_DISK_SECONDS)
            for name in await self.change(self, lambda: self.workspace.look_at_disk()):
                for tab in self.tabs:
                    tab.tell(f"{self.workspace.shown(name)} changed on disk, and was read again.")

    def _state(self) -> object:
        return self.workspace.reading, list(self.workspace.conflicts), self.workspace.unsaved
