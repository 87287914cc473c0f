"""A fix as data: sentences that name remedies, which a program can apply and each face words in its own terms."""

import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any


class Remedy(ABC):
    """One way out of a mistake. Not a dataclass, since importing those would slow every start."""

    @abstractmethod
    def __str__(self) -> str:
        """As the command words it."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(type(self))


class SetOption(Remedy):
    """Ask again with this keyword. With no `value`, only the user can know it, and `example` shows its form.

    An option that is a map, such as `columns`, gets the value under `key`.
    """

    def __init__(self, name: str, value: Any = None, key: str | None = None, example: str = "") -> None:
        self.name, self.value, self.key, self.example = name, value, key, example

    def __str__(self) -> str:
        flag = {"columns": "column", "rows": "row"}.get(self.name, self.name).replace("_", "-")
        if isinstance(self.value, bool):
            return f"--{'' if self.value else 'no-'}{flag}"
        if self.value is None:
            return f"--{flag} {self.example}".strip()
        return f"--{flag} {shlex.quote(str(self.value) if self.key is None else f'{self.key}={self.value}')}"

    def applied(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The keywords to ask again with."""
        value = self.value if self.key is None else {**options.get(self.name, {}), self.key: self.value}
        return {**options, self.name: value}


class Rename(Remedy):
    """Write the known name `new` in place of the unknown `old`."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new

    def __str__(self) -> str:
        return f'"{self.new}"'

    def applied(self, value: Any, offset: int | None = None) -> Any:
        """A name, or a list or map of names, mended. With a problem's `offset`, it is a formula or a text."""
        if isinstance(value, list):
            return [self.applied(each) for each in value]
        if isinstance(value, dict):
            return {key: self.applied(each) for key, each in value.items()}
        if offset is None or not isinstance(value, str):
            return self.new if value == self.old else value
        found = re.compile(rf"(?<!\w){re.escape(self.old)}(?!\w)").search(value, offset)
        return value[: found.start()] + self.new + value[found.end() :] if found else value


class Declare(Remedy):
    """Add to the deck the "table", "input" or "variable" that it lacks. It adds no words to its sentence."""

    def __init__(self, kind: str, name: str) -> None:
        self.kind, self.name = kind, name

    def __str__(self) -> str:
        return ""


class Advice(str):
    """Text as the command words it, which still knows its `parts`: words, and the remedies among them.

    Where it speaks of a command or of a file's syntax, `page` is what the designer says in its place.
    """

    parts: tuple[str | Remedy, ...]
    page_parts: tuple[str | Remedy, ...]

    def __new__(cls, *parts: str | Remedy, page: str | None = None) -> "Advice":
        advice = super().__new__(cls, "".join(map(str, parts)))
        advice.parts = tuple(inner for part in parts for inner in (part.parts if isinstance(part, Advice) else [part]))
        shown = parts if page is None else [page]
        advice.page_parts = tuple(inner for part in shown for inner in getattr(part, "page_parts", [part]))
        return advice

    def __getnewargs__(self) -> tuple[str | Remedy, ...]:  # type: ignore[override]
        return self.parts


def joined(separator: str, parts: Iterable[str | Remedy]) -> Advice:
    """As str.join, but the remedies are kept."""
    return Advice(*[each for part in parts for each in (separator, part)][1:])


def advise(sentence: str, *parts: str | Remedy) -> Advice:
    """With a part for each {} of the sentence. Users' text goes in a part, and so stays whole."""
    pieces = sentence.split("{}")
    return Advice(pieces[0], *(each for pair in zip(parts, pieces[1:], strict=True) for each in pair))


def remark(sentence: str, *ways: Remedy) -> Advice:
    """With the ways to change what it tells of, in brackets. The page has buttons for those."""
    return Advice(sentence, Advice(" (", joined(", ", ways), ")", page="") if ways else "", ".")


def remedies(text: str) -> list[Remedy]:
    """Those that a fix, a remark or a note names, in their order."""
    return [part for part in Advice(text).parts if isinstance(part, Remedy)]


def worded(text: str, word: Callable[[Remedy], str]) -> str:
    """With each remedy as `word` puts it."""
    return "".join(word(part) if isinstance(part, Remedy) else part for part in Advice(text).parts)
