"""A part of the page that waits for a worker's answer."""

import asyncio
from collections.abc import Callable
from typing import Any

from nicegui import ui

from lootwright.designer.page.tab import Tab, in_words
from lootwright.errors import LootwrightError

_DIM_AFTER = 0.3  # seconds; a quick answer comes with no flicker


class Calculation:
    """Keeps frames up with a question. While the answer is late, or if there is none, they are dimmed."""

    def __init__(self, tab: Tab, error: ui.label, *frames: ui.element) -> None:
        self.lane = tab.lane()
        self.error = error
        self.frames = frames
        self.asked: object = None
        self._dimming: asyncio.TimerHandle | None = None

    async def update(self, show: Callable[[Any], object], work: Callable[..., object], *arguments: Any) -> None:
        """The first argument is the question. It is None while there is nothing to ask."""
        if arguments == self.asked:
            return
        self.asked = arguments
        self._dimming = self._dimming or asyncio.get_running_loop().call_later(_DIM_AFTER, self._dim, "add")
        self.error.text = ""
        if arguments[0] is None:
            self.lane.stop()
            return
        late = asyncio.get_running_loop().call_later(_DIM_AFTER, self.error.classes, "busy")
        try:
            answer = await self.lane.run(work, *arguments)
        except LootwrightError as error:
            self.error.text = in_words(error)
            return
        finally:
            late.cancel()
            self.error.classes(remove="busy")
        self._dimming.cancel()
        self._dimming = None
        self._dim("remove")
        with self.frames[0]:
            show(answer)

    def _dim(self, action: str) -> None:
        for frame in self.frames:
            if not frame.is_deleted:
                frame.classes(**{action: "waiting"})
