"""A fix as data: sentences that name remedies, which a program can apply and each face words in its own terms."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any


class Remedy(ABC):
    """One way out of a mistake."""

    @abstractmethod
    def __str__(self) -> str:
        """As the command words it."""


@dataclass(frozen=True)
class SetOption(Remedy):
    """Ask again with this keyword. With no `value`, only the user can know it, and `example` shows its form.

    An option that is a map, such as `columns`, gets the value under `key`.
    """

    name: str
    value: Any = None
    key: str | None = None
    example: str = ""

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


class Advice(str):
    """Text as the command words it, which still knows its `parts`: words, and the remedies among them."""

    parts: tuple[str | Remedy, ...]

    def __new__(cls, *parts: str | Remedy) -> "Advice":
        advice = super().__new__(cls, "".join(map(str, parts)))
        advice.parts = tuple(inner for part in parts for inner in (part.parts if isinstance(part, Advice) else [part]))
        return advice

    def __getnewargs__(self) -> tuple[str | Remedy, ...]:  # type: ignore[override]
        return self.parts


def joined(separator: str, parts: Iterable[str | Remedy]) -> Advice:
    """As str.join, but the remedies are kept."""
    return Advice(*[each for part in parts for each in (separator, part)][1:])


def remedies(text: str) -> list[Remedy]:
    """Those that a fix, a remark or a note names, in their order."""
    return [part for part in Advice(text).parts if isinstance(part, Remedy)]


def worded(text: str, word: Callable[[Remedy], str]) -> str:
    """With each remedy as `word` puts it."""
    return "".join(word(part) if isinstance(part, Remedy) else part for part in Advice(text).parts)
