"""A deck's names, as ids that the game accepts."""

import re
import unicodedata
from collections.abc import Iterable

from lootwright.formats.minecraft.ids import full_id

_PART = r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*"
_VALID = re.compile(rf"(?:{_PART}:)?{_PART}(?:/{_PART})*")
_LONGEST = 100  # letters in one part of a path, which is a file's name


class Ids:
    """Different names get different ids, and a name that is an id already keeps it."""

    def __init__(self, names: Iterable[str], namespace: str, blank: str) -> None:
        self.namespace, self.blank = namespace, blank
        self.given: dict[str, str] = {}
        self._taken: dict[str, str] = {}
        for name in sorted(filter(is_id, names), key=lambda name: ":" not in name):
            self._taken.setdefault(self._wanted(name), name)

    def __call__(self, name: str) -> str:
        if name not in self.given:
            found = wanted = self._wanted(name)
            number = 1
            while self._taken.setdefault(found, name) != name:
                found = f"{wanted}_{(number := number + 1)}"
            self.given[name] = found
        return self.given[name]

    @property
    def changed(self) -> list[str]:
        """In words: the names that got more than a namespace."""
        pairs = self.given.items()
        return [f'"{name}" is {id}' for name, id in pairs if name not in (id, id.partition(":")[2])]

    def _wanted(self, name: str) -> str:
        namespace, _, path = name.partition(":") if re.match(rf"{_PART}:\S", name) else (self.namespace, "", name)
        return f"{namespace}:{'/'.join(filter(None, map(slug, path.split('/')))) or self.blank}"


def is_id(name: str) -> bool:
    return _VALID.fullmatch(name) is not None


def slug(words: str) -> str:
    if re.fullmatch(_PART, words):
        return words[:_LONGEST]
    plain = re.sub(r"[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", words.casefold()))
    return re.sub("[^a-z0-9]+", "_", plain).strip("_")[:_LONGEST]


def ids_of(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(full_id, names)))
