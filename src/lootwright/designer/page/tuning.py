"""From a wanted rate to the weight or chance that gives it."""

from nicegui import ui

from lootwright.designer import tuning
from lootwright.designer.advice import in_words
from lootwright.designer.cells import cell_value
from lootwright.designer.listings import writable
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, button, outlined, text
from lootwright.designer.question import Question
from lootwright.designer.reading import Change
from lootwright.designer.study import Topic
from lootwright.errors import LootwrightError

_MEASURES = {"chance": "chance", "mean": "mean quantity", "until": "mean rolls to it", "long_run": "long-run rate"}
_EXAMPLES = {"chance": "2% or 1 in 50", "mean": "1.5", "until": "40", "long_run": "2% or 1 in 50"}


class Tuner:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.lane = tab.lane()
        self.asked: tuple[Question, Topic] | None = None
        self.topic: Topic | None = None
        self.knobs: list[tuple[str, int]] = []
        with box("pair tuner") as self.frame:
            self.measure = outlined(ui.select(_MEASURES, label="I want a", value="chance"))
            self.wanted = outlined(ui.input("of", placeholder=_EXAMPLES["chance"])).props("debounce=250")
            self.wanted.props["aria-label"] = "Wanted"
            self.knob = outlined(ui.select({}, label="by changing"))
        self.answer = box("")
        for control in (self.measure, self.wanted, self.knob):
            control.on_value_change(self._solve)

    async def ask(self, question: Question | None, topic: Topic) -> None:
        deck = self.tab.reading.deck
        if question is None or deck is None:
            self.asked = None
            self.lane.stop()
            self.answer.clear()
        elif self.asked != (asked := (question._replace(deck=deck), topic)):  # whole, to name all that an answer moves
            if topic != self.topic:
                self.wanted.value = ""
            self.asked, self.topic = asked, topic
            knobs = tuning.knobs(question, topic)
            names = [tuning.label(deck, knob) for knob in knobs]
            self.frame.set_visibility(bool(knobs))
            if (knobs, names) != (self.knobs, list(self.knob.options.values())):
                self.knobs = knobs
                self.knob.set_options(dict(enumerate(names)), value=0 if knobs else None)
            await self._solve()

    async def _solve(self) -> None:
        self.answer.clear()
        self.wanted.props["placeholder"] = _EXAMPLES[self.measure.value]
        if self.asked is None or self.knob.value is None or not self.wanted.value.strip():
            self.lane.stop()
            return
        since, target = self.tab.desk.revision, {self.measure.value: self.wanted.value.strip()}
        knob, entry = self.knobs[self.knob.value], self.knob.options[self.knob.value]
        try:
            found = await self.lane.run(tuning.solve, *self.asked, knob, target)
        except LootwrightError as error:
            with self.answer:
                text(in_words(error), "error")
            return
        with self.answer, box("tuned").props("role=status"):
            if found.new == found.old:
                text(f"The {found.key} of {entry} is right as it is.")
            else:
                others = ", ".join(found.also_moves)
                also = f". It moves the odds of {others:.300} too." if others else ""
                text(f"The {found.key} of {entry}: {found.old} → {found.new}{also}")
                button("Apply", None, lambda: self._apply(found, since), main=True)

    async def _apply(self, found: tuning.Answer, since: int) -> None:
        def edit(change: Change) -> None:
            file = writable(found.file if found.file in change.reading.documents else None)
            change[file].set_value(found.path, cell_value(found.key, found.new))

        await self.tab.edit("the tuning", edit, since)
