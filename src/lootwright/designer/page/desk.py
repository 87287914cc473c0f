"""What all tabs share: the workspace, its draft, and the order in which they change it."""

import asyncio
import secrets
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, Protocol, TypeVar

from lootwright.designer.drafts import Draft
from lootwright.designer.page.view import View
from lootwright.designer.workspace import Workspace
from lootwright.errors import LootwrightError, UsageError

Result = TypeVar("Result")
_DISK_SECONDS = 0.7
_DRAFT_SECONDS = 0.15  # from a change to the writing of its draft, which would slow its odds


class Watcher(Protocol):
    def refresh(self) -> None: ...

    def tell(self, message: str) -> None: ...

    def complain(self, error: LootwrightError) -> None: ...


class Desk:
    def __init__(self, workspace: Workspace, drafts: Path) -> None:
        self.tabs: list[Watcher] = []
        self.last_view = View()  # where a new tab starts
        self.lock = asyncio.Lock()
        self.is_draft_kept = True
        self._views: dict[str, View] = {}  # by the key in each tab's address
        self._authors: list[object] = []  # of each revision
        self._drafts = drafts
        self._changed = asyncio.Event()
        self._changed.set()  # a draft that held nothing new is cleared away
        self._take(workspace)

    @property
    def revision(self) -> int:
        return len(self._authors)

    def new_view(self, last_key: str) -> tuple[str, View]:
        """A tab's key and view. It goes on from the tab's own last view, if this is a reload."""
        key = secrets.token_hex(4)
        self._views[key] = deepcopy(self._views.get(last_key, self.last_view))
        return key, self._views[key]

    def open(self, path: str, options: Mapping[str, Any]) -> None:
        """Another deck takes this one's place, and this one's unsaved work is dropped."""
        workspace = Workspace(path, options)
        self._draft.keep({})
        self._take(workspace)
        self._views = {key: view.for_another_deck() for key, view in self._views.items()}
        self.last_view = self.last_view.for_another_deck()

    async def change(self, author: object, work: Callable[[], Result], since: int | None = None) -> Result:
        """Runs the work off the event loop. It is refused if anyone else has changed the deck `since` a revision."""
        async with self.lock:
            reading, state = self.workspace.reading, self._state()
            try:
                if since is not None and any(each is not author for each in self._authors[since:]):
                    raise UsageError("the deck was changed in another tab or on disk just now", "Make your edit again.")
                return await asyncio.to_thread(work)
            finally:
                if self.workspace.reading is not reading:
                    self._authors.append(author)
                if author is not self or self._state() != state:
                    self._changed.set()
                    for tab in self.tabs:
                        tab.refresh()

    async def watch_disk(self) -> None:
        while True:
            await asyncio.sleep(_DISK_SECONDS)
            for name in await self.change(self, lambda: self.workspace.look_at_disk()):
                for tab in self.tabs:
                    tab.tell(f"{self.workspace.shown(name)} changed on disk, and was read again.")

    async def keep_drafts(self) -> None:
        while await self._changed.wait():
            await asyncio.sleep(_DRAFT_SECONDS)
            self._changed.clear()
            async with self.lock:
                error = await asyncio.to_thread(self.keep_draft)
            if error and self.is_draft_kept:
                for tab in self.tabs:
                    tab.complain(error)
            self.is_draft_kept = error is None

    def keep_draft(self) -> UsageError | None:
        try:
            if self._source != self.workspace.source:  # after Save as
                self._draft.keep({})
                self._start_draft()
            self._draft.keep(self.workspace.edits)
        except UsageError as error:
            return error
        return None

    def _take(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._start_draft()
        workspace.recover(self._draft.recover())

    def _start_draft(self) -> None:
        self._source = self.workspace.source
        self._draft = Draft(self._drafts, self._source)

    def _state(self) -> object:
        return self.workspace.reading, list(self.workspace.conflicts), self.workspace.unsaved
