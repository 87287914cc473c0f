"""Turns the items of drops into the game's own objects."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from lootwright.tables import Drop


class Maker(NamedTuple):
    registry: Mapping[str, Any]
    templates: Mapping[str, Any]
    factory: Callable[[Drop], Any] | None

    def make(self, drops: list[Drop]) -> None:
        """A card's parts come first, so that its factory can put them together."""
        for drop in drops:
            for parts in drop.parts.values():
                self.make(parts)
            name = drop.name
            if name in self.registry:
                drop.item = self.registry[name]
            elif name in self.templates:
                drop.item = deepcopy(self.templates[name])
            elif self.factory is not None:
                drop.item = self.factory(drop)
