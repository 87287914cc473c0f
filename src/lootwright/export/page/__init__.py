"""A deck and its dealer as one HTML page."""

from lootwright.tables import Deck


def source(deck: Deck, title: str, dungeons: bool) -> str:
    raise NotImplementedError
