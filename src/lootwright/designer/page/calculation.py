"""A part of the page that waits for a worker's answer."""

from collections.abc import Callable
from typing import Any

from nicegui import ui

from lootwright.designer.page.tab import Tab, in_words
from lootwright.errors import LootwrightError


class Calculation:
    """Keeps part of the page up with a question. Until the answer comes, or if there is none, the part is dimmed."""

    def __init__(self, tab: Tab, frame: ui.element, error: ui.label) -> None:
        self.lane = tab.lane()
        self.frame = frame
        self.error = error
        self.asked: object = None

    async def update(self, show: Callable[[Any], object], work: Callable[..., object], *arguments: Any) -> None:
        """The first argument is the question. It is None while there is nothing to ask."""
        if arguments == self.asked:
            return
        self.asked = arguments
        self.frame.classes("waiting")
        if arguments[0] is None:
            self.lane.stop()
            return
        try:
            answer, words = await self.lane.run(work, *arguments), ""
        except LootwrightError as error:
            words = in_words(error)
        else:
            with self.frame:
                show(answer)
            self.frame.classes(remove="waiting")
        self.error.text = words
