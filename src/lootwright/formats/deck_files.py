"""A deck file, with the files that it includes."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lootwright import limits
from lootwright.errors import UsageError, did_you_mean
from lootwright.files import read_text
from lootwright.formats.addresses import is_url
from lootwright.formats.document import DECK_KEYS, read_expectations, read_include, read_layer
from lootwright.formats.loading import load_included
from lootwright.formats.options import ReaderOptions
from lootwright.formats.registry import GENRE_PREFIX, SYNTAXES, format_of
from lootwright.formats.syntax import TextSource
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.deck import Layer
from lootwright.tables.origin import Invalid, Origin, deck_error

LoadOther = Callable[[str, Mapping[str, Any]], Deck]
_GENRES = Path(__file__).parent.parent / "decks"
STARTER = _GENRES / "starter.yaml"


def claims(path: str, document: object) -> bool:
    """A deck with mistakes is still a deck. A game's own data may have "tables" too, but is foreign throughout."""
    if not isinstance(document, dict) or not any(key in document for key in DECK_KEYS if not key.startswith("$")):
        return False
    tables = document.get("tables", {})
    if not isinstance(tables, dict):
        return not (isinstance(tables, list) and tables and all(isinstance(each, dict) for each in tables))
    if document.keys() <= DECK_KEYS.keys():
        return not tables or not all(isinstance(each, list) and _has_foreign_keys(each) for each in tables.values())
    return not tables or not all(map(is_foreign, tables.values()))


def is_foreign(table: object) -> bool:
    """Whether it has keys that no table of a deck has."""
    return (
        not isinstance(table, dict) or not table.keys() <= Table.KEYS.keys() or _has_foreign_keys(table.get("entries"))
    )


def _has_foreign_keys(entries: object) -> bool:
    return isinstance(entries, list) and any(isinstance(it, dict) and it.keys() - Entry.KEYS.keys() for it in entries)


def read(path: str, options: ReaderOptions) -> Deck:
    return read_deck(path, partial(load_included, options=options))


def read_deck(name: str, load_other: LoadOther, read: Callable[[str], str] = read_text) -> Deck:
    """`load_other` reads an included file of another format, with its options. `read` gives a deck file's text."""
    reader = _Reader(load_other, read)
    document, own = reader.read_file(name, ())
    assert own.source is not None
    expect = read_expectations(document, own.source)
    return own.deck(reader.included, expect)


def text_source(name: str, text: str) -> TextSource:
    """The parser for a deck file, by its extension."""
    syntax = SYNTAXES[Path(file_path(name)).suffix.lower()]
    if syntax == "json":
        from lootwright.formats.json_deck import JsonSource

        return JsonSource(name, text)
    if syntax == "toml":
        from lootwright.formats.toml_deck import TomlSource

        return TomlSource(name, text)
    from lootwright.formats.yaml_deck import YamlSource

    return YamlSource(name, text)


def built_in_decks() -> list[str]:
    return [GENRE_PREFIX + path.stem for path in sorted(_GENRES.glob("*.yaml")) if path != STARTER]


def file_path(name: str) -> str:
    """The name itself, unless it is that of a deck that comes with lootwright."""
    if not name.startswith(GENRE_PREFIX):
        return name
    genres = {GENRE_PREFIX + path.stem: path for path in sorted(_GENRES.glob("*.yaml"))}
    if name not in genres:
        raise UsageError(f'there is no built-in deck "{name}"', did_you_mean(name, genres, "built-in decks"))
    return str(genres[name])


class _Reader:
    def __init__(self, load_other: LoadOther, read: Callable[[str], str]) -> None:
        self.load_other = load_other
        self.read = read
        self.included: list[Deck | Layer] = []  # each file after those that it includes
        self.seen: set[tuple[str, str]] = set()

    def read_file(self, name: str, includers: tuple[str, ...]) -> tuple[Any, Layer]:
        source = text_source(name, self.read(file_path(name)))
        document = source.parse_whole()
        if isinstance(document, dict) and "lootwright pack" in document:
            raise UsageError.at(name, "this is a pack, which only a game loads", "Give the deck that it was made from.")
        includers += (os.path.realpath(file_path(name)),)
        origin = Origin(source, ("include",))
        listed = document.get("include", []) if isinstance(document, dict) else []
        for index, each in enumerate(listed if isinstance(listed, list) else [listed]):
            try:
                self.include(*read_include("include", each), name, includers)
            except Invalid as invalid:
                origin.inside(index).report([invalid])
            except UsageError as error:
                origin.inside(index).report([Invalid(error.cause, error.fix)])
        if source.findings:  # or every name that a missing file has would be a mistake too
            raise deck_error(source.findings)
        return document, read_layer(document, source)

    def include(self, name: str, options: dict[str, Any], includer: str, includers: tuple[str, ...]) -> None:
        if "\0" in name or is_url(name):
            raise Invalid("this is not a file's name", "Write a path, as in include: [common.yaml].")
        if not name.startswith(GENRE_PREFIX):
            name = _beside(includer, name)
        if "base" in options:
            options["base"] = [_beside(includer, each) for each in options["base"]]
        path = os.path.realpath(file_path(name))
        if path in includers:
            raise Invalid(f"files include each other in a circle, back to {name}", "Remove one of the includes.")
        if len(self.seen) >= limits.INCLUDED_FILES or len(includers) > limits.DATA_NESTING:
            raise Invalid("more files are included than the limit allows", "Merge some of them.")
        if (is_deck_file := format_of(name) == "deck") and options:
            raise Invalid("a deck file takes no options", "Give them where it includes its sheet.")
        if (reading := (path, repr(options))) not in self.seen:  # a workbook may be included once for each sheet
            self.seen.add(reading)
            self.included.append(self.read_file(name, includers)[1] if is_deck_file else self.load_other(name, options))


def _beside(includer: str, name: str) -> str:
    return os.path.join(os.path.dirname(file_path(includer)), name.replace("\\", "/"))
