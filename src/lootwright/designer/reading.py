"""What a set of texts amounts to: documents, and a deck or its mistakes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path as FilePath
from typing import Any

from lootwright.designer.advice import capitalized, for_page
from lootwright.designer.naming import namespace_of
from lootwright.errors import DeckError, LootwrightError, Place, Problem, UsageError
from lootwright.files import read_text
from lootwright.formats.deck_files import STARTER, LoadOther, read_deck
from lootwright.formats.document import written_table
from lootwright.formats.editing import EditedFile, parse
from lootwright.formats.editing.text import value_at
from lootwright.tables import Deck
from lootwright.tables.graph import parents
from lootwright.tables.origin import Origin, Path


class Reading:
    """It never changes. Work in progress may have mistakes: `deck` is then None, and `last_deck` the one before.

    `texts` has the deck's own files, which can be edited, and `documents` those of them that parse.
    """

    def __init__(
        self,
        name: str,
        text_of: Callable[[str], str],
        load_other: LoadOther,
        earlier: "Reading | None" = None,
        parsed: dict[str, EditedFile] | None = None,
    ) -> None:
        self.name = name
        self.texts: dict[str, str] = {}
        self.documents: dict[str, Any] = {}
        self.problems: list[Problem] = []
        self.deck: Deck | None = None

        def read(file: str) -> str:
            if file != name and FilePath(file).parent == STARTER.parent:
                return read_text(file)
            self.texts[file] = text_of(file)
            return self.texts[file]

        try:
            self.deck = read_deck(name, load_other, read)
        except DeckError as error:
            self.problems = error.problems
        except LootwrightError as error:
            self.problems = [Problem(error.cause, error.fix, Place(name))]
        self.last_deck: Deck | None = self.deck or (earlier.last_deck if earlier else None)
        for file, text in self.texts.items():
            if parsed and file in parsed:
                self.documents[file] = parsed[file].document
            elif earlier and earlier.texts.get(file) == text and file in earlier.documents:
                self.documents[file] = earlier.documents[file]
            else:
                with suppress(DeckError):
                    self.documents[file] = parse(file, text)

    @property
    def is_parsed(self) -> bool:
        return len(self.documents) == len(self.texts) > 0

    @cached_property
    def homes(self) -> dict[str, str | None]:
        """Each table's own file; None for one that cannot be edited, such as a built-in deck's."""
        homes: dict[str, str | None] = {}
        for file in reversed(self.documents):
            homes.update(dict.fromkeys(self.map_at(file, ("tables",)), file))
        own = self.map_at(self.name, ("tables",))
        for name, table in self.last_deck.tables.items() if self.last_deck else ():
            home = file_of(table.origin)
            if name in own:
                continue
            if name in self.map_at(home, ("tables",)):
                homes[name] = home
            elif home not in self.documents:
                homes[name] = None
        return {name: homes[name] for name in (*own, *homes)}

    def table(self, name: str) -> dict[str, Any]:
        """Its keys, as they are written."""
        if self.homes[name] is None and self.last_deck:
            return written_table(self.last_deck.tables[name])
        return self.map_at(self.homes[name], ("tables", name))

    def children(self, name: str) -> list[str]:
        if self.last_deck is None or name not in self.last_deck.tables:
            return []
        return [child for child in self.last_deck.children(name) if child in self.homes]

    @cached_property
    def users(self) -> dict[str, list[str]]:
        """For each table, the others that name it."""
        users = parents(self.homes, lambda name: [child for child in self.children(name) if child != name])
        return {name: users[name] for name in self.homes}

    def map_at(self, file: str | None, path: Path) -> dict[str, Any]:
        found = value_at(self.documents.get(file or ""), path, None)
        return found if isinstance(found, dict) else {}

    @cached_property
    def namespaces(self) -> tuple[str, str]:
        """What the page leaves off the names of tables, and of items."""
        return namespace_of(self.homes), namespace_of(self.last_deck.item_names if self.last_deck else ())

    def is_decimal(self, name: str) -> bool:
        """Whether an input's default is written with a point, as 1.0 is."""
        return any("." in str(self.map_at(file, ("inputs",)).get(name)) for file in self.documents)


class NeedsConsent(UsageError):
    """An edit that may do more than the user meant. Its `fix` is the question."""


class Change(dict[str, EditedFile]):
    """Edits in the making, by file. Nothing happens until a workspace takes them, so it takes all or none."""

    def __init__(self, reading: Reading, is_agreed: bool = False) -> None:
        super().__init__()
        self.reading = reading
        self.is_agreed = is_agreed  # the user has said yes to what it would ask
        self.outcome: Reading | None = None  # once it has been previewed

    def __missing__(self, file: str) -> EditedFile:
        self[file] = EditedFile(file, self.reading.texts[file], self.reading.documents.get(file))
        return self[file]


def problems_at(problems: Iterable[Problem], file: str | None, path: Path) -> Iterator[Problem]:
    return (each for each in problems if each.place.file == file and each.path[: len(path)] == path)


def file_of(origin: Origin) -> str | None:
    return origin.source.name if origin.source else None


def told(problem: Problem) -> str:
    """A mistake in words, for where its table is already plain."""
    return f"{capitalized(problem.reason)}. {for_page(problem.fix)}".strip()
