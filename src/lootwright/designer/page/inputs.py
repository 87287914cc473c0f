"""A control for each input that some tables can read."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from nicegui import ui

from lootwright.designer.page.tab import Tab, in_words
from lootwright.designer.page.widgets import box, outlined, text
from lootwright.errors import UsageError
from lootwright.formulas import Formula, nodes, plain
from lootwright.tables import Deck
from lootwright.tables.graph import reachable
from lootwright.tables.inputs import typed_input


class InputControls:
    """Their values are the view's, which every screen shares."""

    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.shown: object = None
        self.frame = box("inputs-controls")

    def show(self, deck: Deck | None, *tables: str | None, leave_out: Collection[str] = ()) -> None:
        read = inputs_read(deck, *tables) if deck else {}
        wanted = {name: (deck.inputs[name], read[name]) for name in read if deck and name not in leave_out}
        if self.shown != (state := (repr(wanted), self.tab.view.screen)):  # on another screen, a value may have changed
            self.shown = state
            with self.frame.clear():
                for name, (default, constants) in wanted.items():
                    assert deck is not None
                    with box("input switch" if isinstance(default, bool) else "input"):
                        text(name, "name").props["title"] = name
                        self._build(deck, name, default, constants)

    def _build(self, deck: Deck, name: str, default: Any, constants: list[Any]) -> None:
        value, choose = plain(self.tab.inputs_for(deck).get(name, default)), partial(self._choose, name)
        control: Any
        if isinstance(default, bool):
            control = ui.switch(value=value, on_change=lambda it: choose(it.value)).props("dense")
        elif isinstance(default, int | Fraction):
            low, high = span(default, constants)
            slider = ui.slider(min=low, max=high, step=1 if high > 1 else 0.01, value=value).props("dense")
            control = outlined(ui.number(value=value, placeholder=str(plain(default)))).classes("narrow")
            slider.on("update:model-value", lambda: control.set_value(slider.value), throttle=0.05)
            control.on_value_change(lambda it: (slider.set_value(it.value), choose(it.value)))
        else:
            words = [each for each in constants if isinstance(each, str)]
            typed = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            control = outlined(ui.input(value=typed, autocomplete=words, placeholder=", ".join(words[:3])))
            control.on_value_change(lambda it: self._type(deck, name, it.value))
        control.props["aria-label"] = name

    def _type(self, deck: Deck, name: str, typed: str) -> None:
        try:
            self._choose(name, typed_input(deck.inputs, name, typed))
        except UsageError as error:
            self.tab.tell(in_words(error))

    def _choose(self, name: str, value: Any) -> None:
        others = {other: each for other, each in self.tab.view.inputs.items() if other != name}
        self.tab.look(inputs=others if value is None else {**others, name: value})


@lru_cache(maxsize=4)
def inputs_read(deck: Deck, *tables: str | None) -> dict[str, list[Any]]:
    """The inputs that the tables can read, each with the constants that it is compared with."""
    found: dict[str, dict[Any, None]] = {}
    for is_condition, formula in _formulas(deck, tables):
        for name in formula.names & deck.inputs.keys():
            constants = [it.value for it in formula.nodes() if isinstance(it, nodes.Constant) and is_condition]
            for value in [None, *constants]:
                found.setdefault(name, {}).update(dict.fromkeys(value if isinstance(value, tuple) else [value]))
    return {name: list(found[name]) for name in deck.inputs if name in found}


def span(default: Any, constants: list[Any]) -> tuple[int, int]:
    """A range for a number that takes in all that the deck does with it, as far as that can be guessed."""
    numbers = [default, *[each for each in constants if type(each) in (int, Fraction)]]
    if isinstance(default, Fraction) and all(0 <= each <= 1 for each in numbers):
        return 0, 1
    return min(0, int(2 * min(numbers))), max(20, int(2 * max(numbers)))


def _formulas(deck: Deck, tables: Collection[str | None]) -> Iterator[tuple[bool, Formula]]:
    for name in reachable([it for it in tables if it is not None and it in deck.tables], deck.children):
        yield from ((path == ("when",), formula) for path, formula in deck.tables[name].all_formulas())
