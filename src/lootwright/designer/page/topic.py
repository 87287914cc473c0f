"""The controls that choose what is studied."""

from nicegui import ui

from lootwright.designer import study
from lootwright.designer.page.dialogs import ask_text
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, icon_button, outlined, text
from lootwright.designer.question import Question
from lootwright.designer.renaming import rename_item
from lootwright.designer.study import Topic

_LABELS = {"event": "An event", "set": "A full set", "total": "Total of {}", "tag": "Tag: {}", "item": "{}"}
_HINT = "count('x') is the quantity of an item or tag, and total('x') the sum of a number in data."


class TopicChooser:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.topics: list[Topic] = []
        self.compounds = {kind: Topic(kind) for kind in ("event", "set")}  # kept while something else is studied
        with box("pair topic"):
            self.select = outlined(ui.select({}, label="Item, tag, number or event", with_input=True))
            self.select.on("update:model-value", self._choose)
            self.rename = icon_button("Rename the item", "edit", self._rename)
        with box("stack") as self.event:
            self.condition = outlined(ui.input("Event")).props("debounce=350")
            with box("pair"):
                self.card = outlined(ui.select([], label="On a single", clearable=True))
                self.given = outlined(ui.input("Given", placeholder="anything")).props("debounce=350")
            text(_HINT, "muted")
        self.members = outlined(ui.select([], label="Members", multiple=True, with_input=True)).props("use-chips")
        self.members.props["placeholder"] = "every item"
        for control in (self.card, self.members):
            control.on("update:model-value", self._compose)
        for control in (self.condition, self.given):
            control.on("update:value", self._compose)

    def show(self, question: Question | None) -> None:
        topic = self.tab.view.topic
        kind = topic and topic.kind
        self.rename.set_visibility(kind == "item")
        self.event.set_visibility(kind == "event")
        self.members.set_visibility(kind == "set")
        if topic and kind in self.compounds and topic != self.compounds[topic.kind]:  # as after a reload
            self.compounds[topic.kind] = topic
            self._fill()
        if question:
            self._offer(question, topic and (Topic(topic.kind) if kind in self.compounds else topic))

    def _offer(self, question: Question, chosen: Topic | None) -> None:
        found = study.topics(question)
        topics = list(dict.fromkeys([*map(Topic, self.compounds), *found, *([chosen] if chosen else [])]))
        if topics != self.topics:
            self.topics = topics
            labels = (_LABELS[each.kind].format(self.tab.short_item(each.name)) for each in topics)
            self.select.set_options(dict(enumerate(labels)))
            drops = [each.name for each in found if each.is_drop]
            cards = [name for name in question.tables if question.deck.tables[name].slots]
            self.card.set_options(list(dict.fromkeys([*cards, *filter(None, [self.card.value])])))
            self.members.set_options(list(dict.fromkeys([*drops, *self.members.value])))
            self.condition.props["placeholder"] = "e.g. " + " and ".join(f"count({it!r})" for it in drops[:2])
        self.select.value = topics.index(chosen) if chosen else None

    def _fill(self) -> None:
        event, members = self.compounds["event"], list(self.compounds["set"].members)
        self.condition.value, self.given.value = event.name, event.given or ""
        self.card.set_options([event.card] if event.card else [], value=event.card)
        self.members.set_options(members, value=members)
        self.topics = []

    def _choose(self) -> None:
        if self.select.value is not None:
            topic = self.topics[self.select.value]
            self.tab.look(topic=self.compounds.get(topic.kind, topic))

    def _compose(self) -> None:
        condition, given = self.condition.value.strip(), self.given.value.strip()
        self.compounds["event"] = Topic("event", condition, self.card.value, given or None)
        self.compounds["set"] = Topic("set", members=tuple(self.members.value))
        if (topic := self.tab.view.topic) is not None:
            self.tab.look(topic=self.compounds.get(topic.kind, topic))

    async def _rename(self) -> None:
        old = self.tab.view.topic.name if self.tab.view.topic else ""

        async def rename(typed: str) -> bool:
            if done := await self.tab.edit("the renaming", lambda change: rename_item(change, old, typed.strip())):
                self.tab.study(typed.strip())
            return done

        await ask_text("Rename the item", "Name", "Rename", rename, value=old, hint="In every table, limit and check.")
