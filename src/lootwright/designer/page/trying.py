"""Trial rolls, with the reason for each drop, and stock and pity as they stand."""

import asyncio
import secrets
from functools import partial
from typing import Any

from nicegui import ui

from lootwright.designer import trials
from lootwright.designer.background import in_background
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, button, icon_button, outlined, text
from lootwright.designer.question import Top
from lootwright.errors import LootwrightError

_COUNTERS_SHOWN = 60
_TOTALS_SHOWN = 200


class TryPanel:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.saved: dict[str, Any] | None = None
        self.logs: dict[Top | None, trials.Log] = {}  # by table; one dealer rolls them all
        self.asked: object = None
        self.turn = asyncio.Lock()  # each roll goes on from the last
        with box("panel") as self.frame:
            with box("pair"):
                self.seed = outlined(ui.input("Seed", value="1", on_change=self._restart))
                icon_button("Another seed", "casino", lambda: self.seed.set_value(str(secrets.randbelow(10**5))))
                icon_button("Start again", "restart_alt", self._restart)
                button("Roll", None, lambda: self._roll(1), main=True)
                for count in (10, 100):
                    button(f"×{count}", None, partial(self._roll, count)).props["aria-label"] = f"Roll {count} times"
            self.counters = box("counters")
            self.totals = box("totals")
            self.log = box("log scrolls")
        tab.follow(self.refresh)

    async def refresh(self) -> None:
        view = self.tab.view
        if (view.screen, view.panel) == ("Tables", "Try") and self.asked != (asked := (self.tab.reading, view.top)):
            self.asked = asked
            self._show_log()
            await self._roll(0)

    async def _restart(self) -> None:
        async with self.turn:
            self.saved, self.logs = None, {}
            self._show_log()
        await self._roll(0)

    async def _roll(self, count: int, event: str | None = None) -> None:
        async with self.turn:
            question = self.tab.question(self.tab.reading.deck, self.tab.view.top)
            if question is None:
                if count:
                    self.tab.tell("There is nothing to roll until the deck has a table and no mistakes.")
                return
            state = self.seed.value, self.saved, self.logs.get(question.top, trials.Log())
            try:
                trial = await in_background(trials.try_rolls, question, *state, count, event)
            except LootwrightError as error:
                self.tab.complain(error)
                return
            self.saved, self.logs[question.top] = trial.saved, trial.log
            self._show_counters(trial.counters, list(question.deck.events))
            self._show_log()

    def _show_counters(self, counters: list[trials.Counter], events: list[str]) -> None:
        with self.counters.clear():
            for table, entry, value, full in sorted(counters, key=lambda it: it.value == it.full)[:_COUNTERS_SHOWN]:
                with box("counter" + " spent" * (full is not None and not value)) as counter:
                    counter.props["title"] = f"In {table}" if table else "A variable"
                    text(entry, "name")
                    text(
                        f"{value:,}" + " missed" * bool(table) if full is None else f"{value:,} of {full:,} left",
                        "figure",
                    )
            if counters[_COUNTERS_SHOWN:]:
                text(f"… and {len(counters) - _COUNTERS_SHOWN:,} more", "muted")
            for event in events:
                button(f"Refill {event}", "autorenew", partial(self._roll, 0, event))

    def _show_totals(self, log: trials.Log) -> None:
        with self.totals.clear():
            if log.rolls < 2:
                return
            for heading in (f"In {log.rolls:,} rolls", "rolls with it", "quantity"):
                text(heading, "caption")
            totals = sorted(log.totals.items(), key=lambda it: it[1], reverse=True)
            for name, figures in totals[:_TOTALS_SHOWN]:
                text(name, "name")
                for figure in figures:
                    text(f"{figure:,}", "figure")
            if totals[_TOTALS_SHOWN:]:
                text(f"… and {len(totals) - _TOTALS_SHOWN:,} rarer items", "muted")

    def _show_log(self) -> None:
        log = self.logs.get(self.tab.view.top, trials.Log())
        self._show_totals(log)
        with self.log.clear():
            if log.rolls > len(log.last):
                text(f"The last {len(log.last)} of {log.rolls:,} rolls", "caption")
            if not log.rolls:
                text("Roll to see what drops, and why. The same seed gives the same drops as in the game.", "muted")
            for age, rolled in enumerate(reversed(log.last)):
                with box("roll"):
                    text(f"{log.rolls - age:,}", "number")
                    with box("drops"):
                        for drop in rolled.drops:
                            with box("drop"):
                                text(drop.text, "name")
                                text(drop.data, "data")
                                text("; ".join(drop.parts), "muted parts")
                                text("  ›  ".join(drop.why), "why")
                        if rolled.more or not rolled.drops:
                            text(f"… and {rolled.more:,} more" if rolled.more else "nothing", "muted")
