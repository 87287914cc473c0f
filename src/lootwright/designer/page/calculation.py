"""A part of the page that waits for a worker's answer."""

import asyncio
from collections.abc import Callable
from typing import Any

from nicegui import ui

from lootwright.designer.advice import in_words
from lootwright.designer.page.tab import Tab
from lootwright.designer.question import is_exact
from lootwright.errors import LootwrightError

_DIM_AFTER = 0.3  # seconds; a quick answer comes with no flicker


class Calculation:
    """Keeps frames up with a question.

    While the answer is late they are dimmed. If it fails, or what they show is about something else, they are blank.
    """

    def __init__(self, tab: Tab, error: ui.label, *frames: ui.element) -> None:
        self.lane = tab.lane()
        self.error = error
        self.frames = frames
        self.asked: object = None
        self._subject: object = None
        self._dimming: asyncio.TimerHandle | None = None

    def is_about(self, *subject: object) -> bool:
        """What the heading over the frames says. Gives whether that is new."""
        if is_new := subject != self._subject:
            self._subject, self.asked = subject, None
            self.lane.disown()
            self.error.text = ""
            self._mark(add="blank")
        return is_new

    async def update(
        self, show: Callable[[Any], object], work: Callable[..., object], *arguments: Any, roughly_first: bool = False
    ) -> None:
        """The first argument is the question. It is None while there is nothing to ask.

        With `roughly_first`, a quick estimate is shown while slow exact figures are on their way.
        """
        if arguments == self.asked:
            return
        self.asked = arguments
        self._dimming = self._dimming or asyncio.get_running_loop().call_later(_DIM_AFTER, self._mark, "waiting")
        self.error.text = ""
        question, *rest = arguments
        if question is None:
            self.lane.stop()
            return
        late = asyncio.get_running_loop().call_later(_DIM_AFTER, self.error.classes, "busy")
        failure, is_answered = "", False
        try:
            for each in (question.quick, question) if roughly_first else (question,):
                try:
                    answer = await self.lane.run(work, each, *rest)
                except LootwrightError as error:
                    failure = in_words(error)
                    continue
                is_answered = True
                late.cancel()
                self._present(show, answer)
                if roughly_first and is_exact(answer):
                    break
        finally:
            late.cancel()
            self.error.classes(remove="busy")
        if not is_answered:
            self.error.text = failure
            self._mark(add="blank")

    def _present(self, show: Callable[[Any], object], answer: object) -> None:
        if self._dimming:
            self._dimming.cancel()
        self._dimming = None
        self.error.classes(remove="busy")
        self._mark(remove="waiting blank")
        with self.frames[0]:
            show(answer)

    def _mark(self, add: str | None = None, remove: str | None = None) -> None:
        for frame in self.frames:
            if not frame.is_deleted:
                frame.classes(add, remove=remove)
