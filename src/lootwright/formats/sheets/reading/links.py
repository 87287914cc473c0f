"""Cells that mean "roll another table"."""

import re
from collections import defaultdict
from typing import NamedTuple

from lootwright.errors import did_you_mean
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells

_TIMES = r"(once|twice|thrice|[0-9][0-9d+ -]{0,12} times|d[0-9]{1,3} times)"
_MARKED = re.compile(rf"(?i)(?:roll(?: {_TIMES})? on |`dice: ?)?\[\[([^\[\]]+)\]\]`?|table: ?(.+)")
_INLINE_ROLL = re.compile(r"(?i)[0-9/]|d[0-9]")  # which Foundry and Roll20 put in the same brackets
_ROLL_ON = re.compile(rf"(?i)roll(?: {_TIMES})?(?: more| again)? on (?:the )?(.+?)\.?")
_ROLL_AGAIN = re.compile(rf"(?i)(?:re-?roll|roll again|roll {_TIMES}(?: more| again)?)(?: on this table)?[.!]?")
_SUGGESTIONS = 20  # each one reads every name
_COUNTS = {"once": "1", "twice": "2", "thrice": "3"}


class Link(NamedTuple):
    table: str
    times: str = "1"
    is_by_name: bool = False  # so the cell may have meant an item


class Links:
    """The names of a file's tables, which a cell may give in any letter case."""

    def __init__(self) -> None:
        self.exact: set[str] = set()
        self.names: dict[str, str] = {}
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self.unknown = 0
        self.by_name = True  # whether a table's bare name rolls it

    def add(self, name: str, *other_names: str) -> None:
        self.exact.add(name)
        self.names[name.casefold()] = name
        for word in cells.words(name).split():
            self._by_word[word].add(name)
        for other in filter(None, other_names):
            self.names.setdefault(other.casefold(), name)

    def has(self, name: str) -> bool:
        return name in self.exact or name.casefold() in self.names

    def named(self, text: str) -> str:
        """The table in a cell that must be one."""
        if not self.has(text):
            self.unknown += 1
            fix = (
                did_you_mean(text, self.names.values(), "tables") if self.unknown <= _SUGGESTIONS else "Check the name."
            )
            raise Unreadable(f'there is no table "{text:.80}"', fix)
        return text if text in self.exact else self.names[text.casefold()]

    def find(self, text: str, own: str) -> Link | None:
        """The link in a cell that may as well be an item."""
        bare = text[1:-1] if text[0] + text[-1] == "{}" else text
        if self.by_name and self.names.get(bare.casefold(), own) != own and not text.isdigit():  # numbers name both
            return Link(self.named(bare), is_by_name=True)
        if len(text) > 200:
            return None
        if match := _MARKED.fullmatch(text):
            name = (match[2] or match[3]).strip()
            name = name if self.has(name) else name.rpartition("#^")[2]
            if self.has(name) or not (match[2] and _INLINE_ROLL.match(name)):
                return Link(self.named(name), _times(match[1]))
        if match := _ROLL_AGAIN.fullmatch(text):
            return Link(own, _times(match[1]))
        if match := _ROLL_ON.fullmatch(text):
            name = match[2].casefold()
            spellings = name, name.removesuffix(" table"), name.removeprefix("table "), name.removeprefix("magic item ")
            if table := next((self.names[each] for each in spellings if each in self.names), None):
                return Link(table, _times(match[1]))
            having = [self._by_word[word] for word in cells.words(name).split() if word != "table"]
            if self.by_name and having and len(fitting := set.intersection(*sorted(having, key=len)) - {own}) == 1:
                return Link(fitting.pop(), _times(match[1]), is_by_name=True)  # the one table with all those words
        return None


def _times(words: str | None) -> str:
    words = (words or "once").lower()
    return _COUNTS.get(words) or cells.quantity(words.removesuffix(" times"), ".")
