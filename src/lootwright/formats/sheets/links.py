"""Cells that mean "roll another table"."""

import re
from typing import NamedTuple

from lootwright.errors import did_you_mean
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells

_MARKED = re.compile(r"(?i)(?:`dice: ?)?\[\[(?![0-9/]|d[0-9])(?:[^\[\]]*#\^)?([^\[\]]+)\]\]`?|table: ?(.+)")
_TIMES = r"(once|twice|thrice|[0-9][0-9d+ -]{0,12} times|d[0-9]{1,3} times)"
_ROLL_ON = re.compile(rf"(?i)roll(?: {_TIMES})?(?: more| again)? on (?:the )?(.+?)\.?")
_ROLL_AGAIN = re.compile(rf"(?i)(?:re-?roll|roll again|roll {_TIMES}(?: more| again)?)(?: on this table)?[.!]?")
_SUGGESTIONS = 20  # each one reads every name
_COUNTS = {"once": "1", "twice": "2", "thrice": "3"}


class Link(NamedTuple):
    table: str
    times: str = "1"


class Links:
    """The names of a file's tables, which a cell may give in any letter case."""

    def __init__(self) -> None:
        self.exact: set[str] = set()
        self.names: dict[str, str] = {}
        self.unknown = 0

    def add(self, name: str, *other_names: str) -> None:
        self.exact.add(name)
        self.names[name.casefold()] = name
        for other in filter(None, other_names):
            self.names.setdefault(other.casefold(), name)

    def named(self, text: str) -> str:
        """The table in a cell that must be one."""
        if text not in self.exact and text.casefold() not in self.names:
            self.unknown += 1
            fix = (
                did_you_mean(text, self.names.values(), "tables") if self.unknown <= _SUGGESTIONS else "Check the name."
            )
            raise Unreadable(f'there is no table "{text:.80}"', fix)
        return text if text in self.exact else self.names[text.casefold()]

    def find(self, text: str, own: str, by_name: bool) -> Link | None:
        """The link in a cell that may as well be an item."""
        bare = text[1:-1] if text[0] + text[-1] == "{}" else text
        if by_name and self.names.get(bare.casefold(), own) != own and not text.isdigit():  # numbers name both
            return Link(self.named(bare))
        if len(text) > 200:
            return None
        if match := _MARKED.fullmatch(text):
            return Link(self.named((match[1] or match[2]).strip()))
        if match := _ROLL_AGAIN.fullmatch(text):
            return Link(own, _times(match[1]))
        if match := _ROLL_ON.fullmatch(text):
            name = match[2].casefold()
            for spelling in (
                name,
                name.removesuffix(" table"),
                name.removeprefix("table "),
                name.removeprefix("magic item "),
            ):
                if spelling in self.names:
                    return Link(self.names[spelling], _times(match[1]))
        return None


def _times(words: str | None) -> str:
    words = (words or "once").lower()
    return _COUNTS.get(words) or cells.quantity(words.removesuffix(" times"), ".")
