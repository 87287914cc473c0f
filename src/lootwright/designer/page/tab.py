"""One browser tab: where it is looking, and how its parts make edits."""

import asyncio
from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import Any, NamedTuple

from nicegui import background_tasks, ui

from lootwright.balance.checking.remarks import Remark
from lootwright.designer.advice import in_words
from lootwright.designer.background import Lane
from lootwright.designer.page.desk import Desk
from lootwright.designer.page.dialogs import confirm
from lootwright.designer.page.view import View
from lootwright.designer.question import Question, Top, mix_of, name_of, part_of, renamed
from lootwright.designer.reading import Change, NeedsConsent, Reading
from lootwright.designer.study import Topic
from lootwright.errors import LootwrightError, UsageError
from lootwright.tables import Deck
from lootwright.tables.graph import reachable
from lootwright.tables.inputs import checked_inputs

Edit = Callable[[Change], object]


class Findings(NamedTuple):
    """Of `check`, and the reading that they are about."""

    reading: Reading | None
    remarks: list[Remark]


class Tab:
    """It shows one workspace. When another is opened the page is built again, so nothing of the old one stays."""

    def __init__(self, desk: Desk, view: View) -> None:
        self.desk = desk
        self.view = view
        self.workspace = desk.workspace
        self.client = ui.context.client
        self.findings = Findings(None, [])
        self.on_preview: Callable[[Reading], Awaitable[None]] | None = None
        self._parts: list[Callable[[], Awaitable[None] | None]] = []
        self._later_parts: list[Callable[[], Awaitable[None]]] = []
        self._lanes: list[Lane] = []
        self._previewed: tuple[object, Change] | None = None
        self._previews = 0
        desk.tabs.append(self)
        self.client.on_delete(self._close)

    @property
    def reading(self) -> Reading:
        return self.workspace.reading

    def follow(self, part: Callable[[], Awaitable[None] | None]) -> None:
        """Calls it whenever the deck or the view may have changed."""
        self._parts.append(part)

    def follow_later(self, part: Callable[[], Awaitable[None]]) -> None:
        """The same, but in turn and once the odds are shown, so as not to compete with them."""
        self._later_parts.append(part)

    async def catch_up(self) -> None:
        for part in self._later_parts:
            await part()

    def lane(self, **settings: float) -> Lane:
        self._lanes.append(Lane(**settings))
        return self._lanes[-1]

    def look(self, **changes: Any) -> None:
        vars(self.view).update(changes)
        self.desk.last_view = self.view
        self.refresh()

    def study(self, item: str) -> None:
        self.look(topic=Topic("item", item), panel="Study", shows_tree=False)

    def short_top(self, top: Top | None) -> str:
        prefix = self.reading.namespaces[0]
        return name_of(top and renamed(top, {name: name.removeprefix(prefix) for name in mix_of(top)}))

    def short_item(self, name: str) -> str:
        return name.removeprefix(self.reading.namespaces[1])

    def refresh(self) -> None:
        if self.workspace is not self.desk.workspace:
            self.client.run_javascript("location.reload()")
            return
        self._settle_view()
        with self.client:
            for part in self._parts:
                if isawaitable(work := part()):
                    background_tasks.create(work)

    def question(self, deck: Deck | None, top: Top | None) -> Question | None:
        """What the controls ask of a table or a mix, if this deck has it."""
        if deck is None or not top or not all(name in deck.tables for name in mix_of(top)):
            return None
        return Question(part_of(deck, *mix_of(top)), top, self.inputs_for(deck), self.view.rolls)

    def inputs_for(self, deck: Deck) -> dict[str, Any]:
        """Those of the controls' values that this deck takes."""
        inputs = {}
        for name, value in self.view.inputs.items():
            try:
                inputs.update(checked_inputs(deck.inputs, {name: value}))
            except UsageError:
                continue
        return inputs

    def tell(self, message: str) -> None:
        with self.client:
            ui.notify(message, position="bottom")

    def complain(self, error: LootwrightError) -> None:
        with self.client:
            ui.notify(in_words(error), type="negative", timeout=8000, multi_line=True, close_button="OK")

    async def do(self, work: Callable[[], object], since: int | None = None) -> bool:
        """Whether it was done. If not, the user has been told why."""
        try:
            await self.desk.change(self, work, since)
        except LootwrightError as error:
            self.complain(error)
            return False
        return True

    async def edit(self, label: str, edit: Edit, since: int | None = None, key: object = None) -> bool:
        """`key` tells that this is the edit that was last previewed, which need not be made twice."""
        revision = self.desk.revision if since is None else since
        try:
            await self.desk.change(self, lambda: self.workspace.apply(label, self._change(edit, key)), since)
        except NeedsConsent as error:
            with self.client:
                is_agreed = await confirm("Are you sure?", in_words(error), "Yes")
            return is_agreed and await self.do(
                lambda: self.workspace.apply(label, self._change(edit, None, is_agreed=True)), revision
            )
        except LootwrightError as error:
            self.complain(error)
            return False
        return True

    async def preview(self, edit: Edit, key: object, mistake: Callable[[Reading], str]) -> str | None:
        """What would be wrong with an edit: "" for nothing. None if a later preview has taken its place."""

        self._previews = turn = self._previews + 1
        async with self.desk.lock:
            if turn != self._previews:
                return None
            try:
                reading = await asyncio.to_thread(lambda: self.workspace.preview(self._change(edit, key)))
            except LootwrightError as error:
                return in_words(error)
        if self.on_preview:
            background_tasks.create(self.on_preview(reading))
        return mistake(reading)

    def _change(self, edit: Edit, key: object, is_agreed: bool = False) -> Change:
        last = self._previewed
        if last and key is not None and last[0] == key and last[1].reading is self.reading:
            return last[1]
        if not self.reading.is_parsed:
            raise UsageError("the text has a mistake that stops it being read", "Mend it under Source, or undo.")
        edit(change := Change(self.reading, is_agreed))
        self._previewed = key, change
        return change

    def _settle_view(self) -> None:
        view, reading = self.view, self.reading
        if view.file not in reading.texts:
            view.file = reading.name
        if not reading.is_parsed and reading.last_deck:
            return  # it will soon be mended, and the same table is wanted then
        if view.table is not None and view.table not in reading.homes:
            tops = (name for name, users in reading.users.items() if not users)
            view.table = next(tops, next(iter(reading.homes), ""))
        mix = mix_of(view.top)
        if not (mix and mix.keys() <= reading.homes.keys() and view.table in (None, *reachable(mix, reading.children))):
            view.top = view.table or None

    def _close(self) -> None:
        self.desk.tabs.remove(self)
        for lane in self._lanes:
            lane.stop()
