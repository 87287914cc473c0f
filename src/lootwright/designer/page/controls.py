"""What the odds are asked about: from which table or mix, over how many rolls, and with which inputs."""

from typing import Any

from nicegui import ui

from lootwright import limits
from lootwright.designer.page.dialogs import ask
from lootwright.designer.page.inputs import InputControls
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, icon_button, outlined
from lootwright.designer.question import Top, mix_of, name_of
from lootwright.errors import UsageError
from lootwright.tables.graph import reachable


class Controls:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.tops: list[Top] = []
        with box("pair"):
            self.top = outlined(ui.select({}, label="Odds from"))
            self.top.on("update:model-value", lambda: self._choose(self.tops[self.top.value]))
            icon_button("Mix several tables", "playlist_add", self._ask_for_mix)
            rolls = outlined(_count("Rolls", tab.view.rolls))
            rolls.on_value_change(lambda it: tab.look(rolls=max(1, int(it.value or 1))))
        self.inputs = InputControls(tab)
        tab.follow(self.refresh)

    def refresh(self) -> None:
        reading, view = self.tab.reading, self.tab.view
        starts = [view.table] if view.table else list(mix_of(view.top))
        tops: list[Top] = [*reachable(starts, lambda name: reading.users.get(name, ()))]
        tops += [view.mix] if view.mix and mix_of(view.mix).keys() <= reading.homes.keys() else []
        chosen = tops.index(view.top) if view.top in tops else None
        if (tops, chosen) != (self.tops, self.top.value):
            self.tops = tops
            self.top.set_options(dict(enumerate(map(self.tab.short_top, tops))), value=chosen)
        self.inputs.show(reading.last_deck, *mix_of(view.top))

    def _choose(self, top: Top) -> None:
        table, tops = self.tab.view.table, list(mix_of(top))
        is_below = table is None or table in reachable(tops, self.tab.reading.children)
        self.tab.look(top=top, table=table if is_below else tops[0])

    async def _ask_for_mix(self) -> None:
        rows: list[tuple[Any, Any]] = []
        names = {name: self.tab.short_top(name) for name in self.tab.reading.homes}

        def add_row(name: str | None = None, times: int = 1) -> None:
            if name or all(table.value for table, _ in rows):
                with frame, box("pair"):
                    count = outlined(_count("Times", times))
                    table = ui.select(
                        names, label=f"Table {len(rows) + 1}", value=name, with_input=True, clearable=True
                    )
                    rows.append((outlined(table).on_value_change(lambda: add_row()), count))

        async def use() -> bool:
            mix = tuple((table.value, int(count.value)) for table, count in rows if table.value and count.value)
            if not mix or len(dict(mix)) < len(mix):
                self.tab.complain(UsageError("a mix has each of its tables once", "Choose them, with their rolls."))
                return False
            is_one_roll = sum(dict(mix).values()) == 1
            self.tab.view.mix = () if is_one_roll else mix
            self._choose(name_of(mix) if is_one_roll else mix)
            return True

        hint = "These rolls, in this order, count as one: a day of play, say. So 7 rolls of it are a week."
        async with ask("A mix of tables", hint, "Use it", use):
            frame = box("stack mix")
            for name, times in mix_of(self.tab.view.mix or self.tab.view.top).items():
                add_row(name if name in names else None, times)
            add_row()


def _count(label: str, value: int) -> ui.number:
    return ui.number(label, value=value, min=1, max=limits.TRIAL_ROLLS, precision=0, format="%d").classes("narrow")
