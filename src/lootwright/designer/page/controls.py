"""What the odds are asked about: from which table, over how many rolls, and with which inputs."""

from nicegui import ui

from lootwright import limits
from lootwright.designer.page.inputs import InputControls
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, outlined
from lootwright.tables.graph import reachable


class Controls:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        with box("pair"):
            self.top = outlined(ui.select([], label="Odds from"))
            self.top.on("update:model-value", lambda: tab.look(top=self.top.value))
            rolls = ui.number("Rolls", value=tab.view.rolls, min=1, max=limits.TRIAL_ROLLS, precision=0, format="%d")
            outlined(rolls).classes("narrow").on_value_change(lambda it: tab.look(rolls=max(1, int(it.value or 1))))
        self.inputs = InputControls(tab)
        tab.follow(self.refresh)

    def refresh(self) -> None:
        reading, view = self.tab.reading, self.tab.view
        start = view.table or view.top
        tops = reachable([start], lambda name: reading.users.get(name, ())) if start else []
        if (tops, view.top) != (self.top.options, self.top.value):
            self.top.set_options(tops, value=view.top)
        self.inputs.show(reading.last_deck, view.top)
