"""The decks that a game holds: its own, those of packs, and those with more entries. It runs in the exported code."""

from typing import Any

from lootwright import limits
from lootwright.dealing.program.deck import Program
from lootwright.errors import UsageError
from lootwright.export.extending import extend
from lootwright.export.unpacking import damaged, unpacked
from lootwright.sampling.stream import Stream

# A pack's keys.
VERSION = "lootwright pack"
CHECK = "check"
DECK = "deck"  # the packed deck, as text


def parsed(text: str) -> Any:
    """Its JSON, or None. Each prelude has its own."""
    raise NotImplementedError


def checksum(text: str) -> str:
    return Stream(text)._to_hex()[:16]


def loaded(given: Any, version: str) -> "GameDeck":
    """From a pack's text, or from its JSON."""
    if isinstance(given, str):
        text: str = given
        if letters_in(text) > limits.PACK_LETTERS:
            raise UsageError(f"the pack has more than the limit of {limits.PACK_LETTERS:,} letters", "Split its deck.")
        given = parsed(text)
    if not isinstance(given, dict) or not all(isinstance(given.get(key), str) for key in (VERSION, CHECK, DECK)):
        raise damaged()
    if given[VERSION] != version:
        cause = f"the pack has version {given[VERSION]!r:.40}, and this code loads {version!r}"
        raise UsageError(cause, "Export both with the same release of lootwright.")
    if letters_in(given[DECK]) > limits.PACK_LETTERS or checksum(given[DECK]) != given[CHECK]:
        raise damaged()
    deck = GameDeck(parsed(given[DECK]))
    deck.prepare()
    return deck


def letters_in(text: str) -> int:
    """Quickly, and so perhaps with two for one that is rare. Each prelude has its own."""
    return len(text)


class GameDeck:
    """It never changes. Its program is made again from the packed deck, unless it can be taken over unused."""

    def __init__(self, packed: Any) -> None:
        self._packed = packed
        self._additions: list[tuple[Any, Any]] = []
        self._program: Program | None = None
        self._is_used = False

    def prepare(self) -> Program:
        if self._program is None:
            program = unpacked(self._packed)
            for table, entries in self._additions:
                extend(program, table, entries)
            self._program = program
        return self._program

    def program(self) -> Program:
        self._is_used = True
        return self.prepare()

    def extended(self, table: Any, entries: Any) -> "GameDeck":
        later = GameDeck(self._packed)
        later._additions = [*self._additions, (table, entries)]
        if self._program is not None and not self._is_used:
            later._program, self._program = self._program, None
            extend(later._program, table, entries)
        later.prepare()
        return later
