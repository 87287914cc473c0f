"""A control for each input that some tables can read."""

import json
from collections.abc import Collection
from fractions import Fraction
from functools import partial
from typing import Any

from nicegui import ui

from lootwright.balance.landmarks import Landmarks, inputs_read
from lootwright.designer.advice import in_words
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, outlined, text
from lootwright.designer.spans import Span, span_of
from lootwright.errors import UsageError
from lootwright.formulas import dates, plain
from lootwright.tables import Deck
from lootwright.tables.inputs import typed_input


class InputControls:
    """Their values are the view's, which every screen shares."""

    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.shown: object = None
        self.frame = box("inputs-controls")

    def show(self, deck: Deck | None, *tables: str, leave_out: Collection[str] = ()) -> None:
        read = inputs_read(deck, *tables) if deck else {}
        wanted = {
            name: (deck.inputs[name], self._choices(name, deck.inputs[name], landmarks))
            for name, landmarks in read.items()
            if deck and name not in leave_out
        }
        if self.shown != (state := (repr(wanted), self.tab.view.screen)):  # on another screen, a value may have changed
            self.shown = state
            with self.frame.clear():
                for name, (default, choices) in wanted.items():
                    assert deck is not None
                    with box("input switch" if isinstance(default, bool) else "input"):
                        text(name, "name").props["title"] = name
                        self._build(deck, name, default, choices)

    def _choices(self, name: str, default: Any, landmarks: Landmarks) -> Span | list[str]:
        is_number = type(default) in (int, Fraction)
        return span_of(landmarks.turns, default, self.tab.reading.is_decimal(name)) if is_number else landmarks.words

    def _build(self, deck: Deck, name: str, default: Any, choices: Span | list[str]) -> None:
        value, choose = plain(self.tab.inputs_for(deck).get(name, default)), partial(self._choose, name)
        control: Any
        if isinstance(default, bool):
            control = ui.switch(value=value, on_change=lambda it: choose(it.value)).props("dense")
        elif isinstance(choices, Span):
            span = choices.taking_in(value)
            slider = ui.slider(min=span.low, max=span.high, step=span.step, value=value).props("dense")
            number = ui.number(value=value, step=choices.step, placeholder=str(plain(default)))
            control = outlined(number).classes("narrow")
            slider.on("update:model-value", lambda: control.set_value(slider.value), throttle=0.05)
            control.on_value_change(lambda it: _move(slider, span, it.value))
            control.on_value_change(lambda it: choose(it.value))
        elif isinstance(value, dict) or dates.is_date(default):
            typed, hint = (json.dumps(value), "whip: 3, axe: 1") if isinstance(value, dict) else (value, default)
            control = outlined(ui.input(value=typed, placeholder=hint))
            control.on("change", lambda it: self._type(deck, name, it.args))  # not at each key, when it is half typed
        else:
            typed = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            control = outlined(ui.input(value=typed, autocomplete=choices, placeholder=", ".join(choices[:3])))
            control.on_value_change(lambda it: self._type(deck, name, it.value))
        control.props["aria-label"] = name

    def _type(self, deck: Deck, name: str, typed: str) -> None:
        try:
            self._choose(name, plain(typed_input(deck.inputs, name, typed)))
        except UsageError as error:
            self.tab.tell(in_words(error))

    def _choose(self, name: str, value: Any) -> None:
        others = {other: each for other, each in self.tab.view.inputs.items() if other != name}
        self.tab.look(inputs=others if value is None else {**others, name: value})


def _move(slider: ui.slider, span: Span, value: float | None) -> None:
    """It grows to take in a number that is typed."""
    if value is not None and not slider.props["min"] <= value <= slider.props["max"]:
        slider.props["min"], slider.props["max"], _ = span.taking_in(value)
    slider.value = value
