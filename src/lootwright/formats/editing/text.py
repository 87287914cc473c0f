"""What the editors of the three formats share."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from lootwright.errors import UsageError
from lootwright.formats.document import Literal
from lootwright.formats.syntax import TextSource
from lootwright.tables.origin import Path

Splice = tuple[int, int, str]  # from, up to, and what goes there
LINE_REST = re.compile(r"(?P<comma>[ \t]*,)?(?P<comment>[ \t]*(?:#[^\r\n]*)?)(?=\r?\n|\Z)")
_OWN_COMMENT = re.compile(r"[ \t]*#(?!\s*(?:- |[{\[]|.*[:=] *[\d.]+\s*$))")  # and not a row that is commented out
_ORDERED_MAPS = ("entries", "slots", "let", "values")
_REQUIRED: Any = object()


class Unsuited(Exception):
    """This way of editing does not suit the text."""


class Editor:
    """Proposes a new text. It may be wrong about odd layouts: the caller parses the result to find out."""

    def __init__(self, source: TextSource, document: Any, focus: Path = ()) -> None:
        self.source = source
        self.text = source.text
        self.document = document
        self.focus = focus  # all that will be edited is under this path
        self.newline = "\r\n" if "\r\n" in self.text else "\n"

    def replace(self, path: Path, value: Any) -> str:
        raise NotImplementedError

    def replace_all(self, values: Mapping[Path, Any]) -> str:
        raise Unsuited

    def add(self, parent: Path, members: Mapping[Any, Any]) -> str:
        """New last members, by their keys or indexes."""
        raise NotImplementedError

    def remove(self, path: Path) -> str:
        raise NotImplementedError

    def move(self, parent: Path, old: int, new: int) -> str:
        raise NotImplementedError

    def rename(self, path: Path, key: str) -> str:
        raise NotImplementedError

    def spell_out(self, path: Path, entries: list[Any]) -> str:
        """From a map of item to weight, to a list of entries."""
        raise NotImplementedError

    def unshared(self, path: Path) -> str:
        """The same document, with nothing at or under the path shared with another place."""
        raise Unsuited

    def spliced(self, *splices: Splice) -> str:
        pieces, done = [], 0
        for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [self.text[done:start], re.sub(r"\r?\n", self.newline, text)]
            done = end
        return "".join([*pieces, self.text[done:]])

    def line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def starts_line(self, index: int) -> bool:
        return not self.text[self.line_start(index) : index].strip()

    def rotated(self, spans: Sequence[tuple[int, int]], forward: bool) -> str:
        """The first of these members made the last, or the reverse. Commas and indentation stay where they are."""
        parts = [list(spans)]
        rests = [rest for _, end in spans if (rest := LINE_REST.match(self.text, end))]
        if len(rests) == len(spans) and all(self.starts_line(start) for start, _ in spans):
            parts += [[rest.span("comment") for rest in rests], [self.comments_above(start) for start, _ in spans]]
        splices = []
        for places in parts:
            texts = [self.text[start:end] for start, end in places]
            texts = texts[1:] + texts[:1] if forward else texts[-1:] + texts[:-1]
            splices += [(start, end, text) for (start, end), text in zip(places, texts, strict=True)]
        return self.spliced(*splices)

    def comments_above(self, index: int) -> tuple[int, int]:
        """Those that head this line. One that is indented further ends what came before."""
        start = end = self.line_start(index)
        while start and (comment := _OWN_COMMENT.match(self.text[self.line_start(start - 1) : start])):
            if comment.end() - 1 > index - end:
                break
            start = self.line_start(start - 1)
        return start, end

    def lines_of(self, path: Path, start: int, end: int) -> Splice:
        """Takes away the whole lines of a member, and a row's comments with it."""
        first = self.comments_above(start)[0] if is_row(path) else self.line_start(start)
        return max(0, first - len(self.newline)), end + (0 if first else len(self.newline)), ""


def is_row(path: Path) -> bool:
    """A table, an input or a check; or an entry or a slot. The comments above one of these are about it alone."""
    return len(path) in (2, 4)


def value_at(document: Any, path: Path, default: Any = _REQUIRED) -> Any:
    for key in path:
        is_index = isinstance(document, list) and isinstance(key, int) and 0 <= key < len(document)
        if not is_index and not (isinstance(document, dict) and key in document):
            if default is _REQUIRED:
                raise UsageError(
                    f"the file has nothing at {'.'.join(map(str, path))}", "Check how the text is written there."
                )
            return default
        document = document[key]
    return document


def is_same(one: Any, other: Any, ordered: bool = False) -> bool:
    """Whether a deck would read them alike: 5 is the `5` of a text, but not its `"5"`."""
    if one is other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        same_keys = list(one) == list(other) if ordered else one.keys() == other.keys()
        return same_keys and all(is_same(each, other[key], key in _ORDERED_MAPS) for key, each in one.items())
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(is_same, one, other))
    if type(one) is type(other):
        return bool(one == other) or (one != one and other != other)
    if isinstance(one, Literal) == isinstance(other, Literal):
        return False
    literal, value = (one, other) if isinstance(one, Literal) else (other, one)
    return is_same(json.loads(literal), value)
