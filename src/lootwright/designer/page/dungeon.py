"""The dungeon screen."""

import secrets
from functools import partial
from typing import Any

from nicegui import ui

from lootwright import limits
from lootwright.balance.landmarks import inputs_read
from lootwright.designer import maps
from lootwright.designer.background import in_background
from lootwright.designer.page.calculation import Calculation
from lootwright.designer.page.inputs import InputControls
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import MapWidget, box, button, icon_button, outlined, text
from lootwright.dungeon import STYLES
from lootwright.dungeon.digging.steps.stocking import ROOM_INPUTS
from lootwright.dungeon.planning.pools import POOLS
from lootwright.errors import LootwrightError
from lootwright.formats.deck_files import built_in_decks

_NUMBERS = {"width": 64, "height": 40, "rooms": None, "floors": 1, "loops": 2, "locks": 1, "secrets": 0}
_OPTIONS = {name: share for style in STYLES.values() for name, share in style.options.items()}
_FORMATS = {
    ".png": "PNG",
    ".svg": "SVG",
    ".json": "JSON",
    ".txt": "Text",
    ".md": "Markdown",
    ".html": "Web page",
    ".tmx": "Tiled",
    ".foundry.json": "Foundry",
    ".dd2vtt": "Universal VTT",
}
_OURS, _EMPTY = "this deck", "nothing"
_MISTAKEN = "Your deck has a mistake. Mend it, or stock the dungeon from another."


class DungeonScreen:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.picture: maps.Picture | None = None
        self.controls: dict[str, Any] = {}
        with box("dungeon") as self.frame:
            with box("left"):
                self._build_controls()
            with box("picture"):
                self.mistake = text("", "error").props("role=alert")
                error = text("", "error").props("role=alert")
                self.map = MapWidget().on("choose", lambda event: self._show_room(event.args["id"]))
            self.room = box("right room")
        self.calculation = Calculation(tab, error, self.map, self.room)
        tab.follow(self.refresh)

    @property
    def is_for_players(self) -> bool:
        return bool(self.controls["player"].value)

    async def refresh(self) -> None:
        if self.tab.view.screen != "Dungeon":
            return
        self._arrange()
        request, floor = self._request(), self.controls["floor"].value or 0
        self.mistake.text = "" if request else _MISTAKEN
        self.calculation.is_about(self.is_for_players, floor, self.deck.value, request is None)
        await self.calculation.update(self._show, maps.draw, request, floor, self.is_for_players)

    def _arrange(self) -> None:
        floor, floors = self.controls["floor"], max(1, int(self.controls["floors"].value or 1))
        for control in (floor, self.controls["every floor"]):
            control.set_visibility(floors > 1)
        if floor.options != (options := list(range(min(floors, limits.DUNGEON_FLOORS)))):
            floor.set_options(options, value=min(floor.value or 0, options[-1]))
        for name in _OPTIONS:
            self.controls[name].set_visibility(name in STYLES[self.controls["style"].value].options)
        for extension in maps.SECRET_FORMATS:
            self.downloads[extension].set_enabled(not self.is_for_players)
        pools = maps.pool_tables(self.tab.reading.last_deck)
        has_pools = bool(pools)
        self.deck.value = self.tab.view.stocked_from or (_OURS if has_pools else built_in_decks()[0])
        deck = self.tab.reading.last_deck if self.deck.value == _OURS else None
        self.inputs.show(deck, *pools, leave_out=ROOM_INPUTS)
        given = [name for name in ROOM_INPUTS if deck and name in inputs_read(deck, *pools)]
        self.note.text = f"Each room gives its own {', '.join(given)}." if given else ""
        if not has_pools:
            self.note.text = f"To stock it, your deck needs one of these tables: {', '.join(POOLS)}."

    def _show(self, picture: maps.Picture) -> None:
        self.picture = picture
        self.map.show(svg=picture.svg, rooms=[room[:2] for room in picture.rooms])
        self._show_room(None)

    def _build_controls(self) -> None:
        controls, kept = self.controls, self.tab.view.dungeon
        with box("pair seed"):
            controls["seed"] = outlined(ui.input("Seed", value=kept.get("seed", "7")))
            icon_button("Another seed", "casino", lambda: controls["seed"].set_value(str(secrets.randbelow(10**5))))
        controls["style"] = outlined(ui.select(list(STYLES), label="Style", value=kept.get("style", "rooms")))
        with box("pairs"):
            for name, default in _NUMBERS.items():
                number = ui.number(name.capitalize(), value=kept.get(name, default), min=0, precision=0, format="%d")
                controls[name] = outlined(number)
            controls["difficulty"] = outlined(
                ui.input("Difficulty", value=kept.get("difficulty", ""), placeholder="auto")
            )
            for name, share in _OPTIONS.items():
                label, value = name.replace("_", " ").capitalize(), kept.get(name, 100 * share)
                controls[name] = outlined(ui.number(label, value=value, min=0, max=100, step=10, suffix="%"))
        controls["rooms"].props("placeholder=auto")
        hint = "The depth that the deck is given at the start and in the deepest room, as in 2..6; or off."
        controls["difficulty"].props("debounce=400").props["title"] = hint
        self.deck = outlined(ui.select([_OURS, *built_in_decks(), _EMPTY], label="Stock it from"))
        self.deck.on("update:model-value", lambda: self.tab.look(stocked_from=self.deck.value))
        self.note = text("", "muted")
        self.inputs = InputControls(self.tab)
        floor = kept.get("floor") or 0
        controls["floor"] = outlined(ui.select([floor], label="Floor shown", value=floor))
        controls["player"] = ui.checkbox("The players' map", value=kept.get("player", False)).props("dense")
        text("Download", "caption")
        controls["every floor"] = ui.checkbox("Every floor", value=kept.get("every floor", False)).props("dense")
        with box("downloads"):
            self.downloads = {
                it: button(name, "download", partial(self._download, it)) for it, name in _FORMATS.items()
            }
        for control in controls.values():
            control.on_value_change(self._changed)

    def _changed(self) -> None:
        self.tab.look(dungeon={name: control.value for name, control in self.controls.items()})

    def _request(self) -> dict[str, Any] | None:
        """The arguments of dig(). None while the deck that is to stock it has a mistake."""
        values = {name: control.value for name, control in self.controls.items()}
        numbers = {name: int(values[name]) for name in _NUMBERS if values[name] is not None}
        size = numbers.pop("width", 0), numbers.pop("height", 0)
        request: dict[str, Any] = {**numbers, "seed": values["seed"] or "", "size": size}
        shares = {name: f"{values[name]:g}%" for name in STYLES[values["style"]].options if values[name] is not None}
        request |= {"style": values["style"], "options": shares}
        if self.deck.value != _EMPTY:
            request["difficulty"] = values["difficulty"].strip() or None
        if self.deck.value != _OURS:
            return request | {"deck": None if self.deck.value == _EMPTY else self.deck.value}
        if (deck := self.tab.reading.deck) is None:
            return None
        inputs = {name: value for name, value in self.tab.inputs_for(deck).items() if name not in ROOM_INPUTS}
        return request | {"deck": deck, "inputs": inputs}

    def _show_room(self, number: int | None) -> None:
        assert self.picture is not None
        self.map.show(chosen=number)
        room = next((each for each in self.picture.rooms if each.number == number), None)
        with self.room.clear():
            if room is None:
                text(
                    "Rooms keep their secrets" if self.is_for_players else "Click a room to see what it holds", "title"
                )
                text(self.picture.summary, "muted")
                return
            text(room.heading, "title")
            text(room.look, "muted")
            for pool, words, parts in room.contents:
                with box("content"):
                    text(pool, "caption")
                    text(words)
                    for part in parts:
                        text(part, "muted")
            if not room.contents:
                text("It is empty.")
            with box("content ways"):
                for side, words in room.exits:
                    text(side, "caption")
                    text(words)

    async def _download(self, extension: str) -> None:
        if (request := self._request()) is None:
            self.tab.tell(_MISTAKEN)
            return
        floor = None if self.controls["every floor"].value else self.controls["floor"].value or 0
        try:
            name, data, _ = await in_background(maps.export, request, extension, floor, self.is_for_players)
        except LootwrightError as error:
            self.tab.complain(error)
        else:
            ui.download.content(data, name)
