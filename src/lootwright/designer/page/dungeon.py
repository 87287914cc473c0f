"""The dungeon screen."""

import re
import secrets
from typing import Any

from nicegui import ui

from lootwright.designer import maps
from lootwright.designer.background import in_background
from lootwright.designer.page.calculation import Calculation
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import MapWidget, box, button, icon_button, outlined, text
from lootwright.dungeon.steps.stocking import POOLS
from lootwright.errors import LootwrightError
from lootwright.formats.deck_files import built_in_decks

_NUMBERS = {"width": 64, "height": 40, "rooms": None, "floors": 1, "loops": 2, "locks": 1}
_FORMATS = {
    ".png": "PNG",
    ".svg": "SVG",
    ".json": "JSON",
    ".txt": "Text",
    ".md": "Markdown",
    ".tmx": "Tiled",
    ".dd2vtt": "Universal VTT",
}
_OURS, _EMPTY = "this deck", "nothing"


class DungeonScreen:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.picture: maps.Picture | None = None
        self.controls: dict[str, Any] = {}
        with box("dungeon") as self.frame:
            with box("left"):
                self._build_controls()
            with box("picture"):
                error = text("", "error").props("role=alert")
                self.map = MapWidget().on("choose", lambda event: self._show_room(event.args["id"]))
            self.room = box("right room")
        self.calculation = Calculation(tab, error, self.map, self.room)
        tab.follow(self.refresh)

    async def refresh(self) -> None:
        if self.tab.view.screen != "Dungeon":
            return
        floors = int(self.controls["floors"].value or 1)
        self.floor.set_visibility(floors > 1)
        if len(self.floor.options) != floors:
            self.floor.set_options(list(range(min(floors, 1000))), value=0)
        if self.controls["deck"].value is None:
            deck = self.tab.reading.last_deck
            has_pools = deck and not POOLS.keys().isdisjoint(deck.tables)
            self.controls["deck"].value = _OURS if has_pools else built_in_decks()[0]
        await self.calculation.update(self._show, maps.draw, self._request(), self.floor.value or 0, self.player.value)

    def _show(self, picture: maps.Picture) -> None:
        self.picture = picture
        self.map.show(svg=picture.svg, rooms=[room[:2] for room in picture.rooms])
        self._show_room(None)

    def _build_controls(self) -> None:
        kept = self.tab.view.dungeon
        with box("pair seed"):
            self.controls["seed"] = outlined(ui.input("Seed", value=kept.get("seed", "7")))
            icon_button(
                "Another seed", "casino", lambda: self.controls["seed"].set_value(str(secrets.randbelow(10**5)))
            )
        with box("pairs"):
            for name, default in _NUMBERS.items():
                number = ui.number(name.capitalize(), value=kept.get(name, default), min=0, precision=0, format="%d")
                self.controls[name] = outlined(number)
        self.controls["rooms"].props("placeholder=auto")
        decks = [_OURS, *built_in_decks(), _EMPTY]
        self.controls["deck"] = outlined(ui.select(decks, label="Stock it from", value=kept.get("deck")))
        self.floor = outlined(ui.select([0], label="Floor shown", value=0))
        self.player = ui.checkbox("The players' map").props("dense")
        for control in (*self.controls.values(), self.floor, self.player):
            control.on_value_change(self._changed)
        text("Download", "caption")
        with box("downloads"):
            for extension, name in _FORMATS.items():
                button(name, "download", lambda extension=extension: self._download(extension))

    def _changed(self) -> None:
        self.tab.look(dungeon={name: control.value for name, control in self.controls.items()})

    def _request(self) -> dict[str, Any]:
        values = {name: control.value for name, control in self.controls.items()}
        request = {name: int(values[name]) for name in _NUMBERS if values[name] is not None}
        size = request.pop("width", 0), request.pop("height", 0)
        deck = {_OURS: self.tab.reading.last_deck, _EMPTY: None}.get(values["deck"], values["deck"])
        return {**request, "seed": values["seed"] or "", "size": size, "deck": deck}

    def _show_room(self, number: int | None) -> None:
        assert self.picture is not None
        self.map.show(chosen=number)
        room = next((each for each in self.picture.rooms if each.id == number), None)
        with self.room.clear():
            if room is None:
                text("Click a room to see what it holds", "title")
                text(self.picture.summary, "muted")
                return
            with box("heading"):
                text(f"Room {room.id}", "title")
                text(room.role.replace("_", " "), "badge")
            text(room.facts, "muted")
            for pool, dropped in room.contents:
                with box("content"):
                    text(pool, "caption")
                    text(dropped.text, "name")
                    text(dropped.data, "muted")
            if not room.contents:
                text("It is empty.")

    async def _download(self, extension: str) -> None:
        request = self._request()
        try:
            ending, data = await in_background(
                maps.export, request, extension, self.floor.value or 0, self.player.value
            )
        except LootwrightError as error:
            self.tab.complain(error)
        else:
            seed = re.sub(r"\W+", "-", request["seed"])[:40]
            ui.download.content(data, f"dungeon-{seed}{ending}")
