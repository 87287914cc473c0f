"""Reads a deck with the reader of its format."""

from os import PathLike
from typing import Any

from lootwright.errors import UsageError
from lootwright.files import FilePath, file_name
from lootwright.formats.addresses import shown_name
from lootwright.formats.harvest import Harvest
from lootwright.formats.options import ReaderOptions, reader_options
from lootwright.formats.registry import FORMATS, format_of, module
from lootwright.tables import Deck


def load(path: FilePath, **options: Any) -> Deck:
    """Read a deck from a file, a folder or a database URL, or a built-in one such as "lootwright:fantasy".

    The options are for sheets, included ones too, for a database's `query`, and for a pack's `base`: see ReaderOptions.
    """
    name, settings = file_name(path), reader_options(options)
    found = FORMATS[format_of(name)]
    refuse_unused(name, settings, found.options)
    deck: Deck = module(found.reader).read(name, settings)
    if isinstance(deck.source, Harvest):
        deck.source.options = options
    return deck


def load_included(name: str, options: ReaderOptions) -> Deck:
    """One set of options serves all the sheets of a deck, so each takes those that it has a use for."""
    found = FORMATS[format_of(name)]
    usable = () if "query" in found.options else found.options
    return load(name, **{key: getattr(options, key) for key in usable})


def as_deck(source: Deck | FilePath) -> Deck:
    """For the calls that take a deck or its file."""
    if isinstance(source, Deck):
        return source
    if not isinstance(source, str | PathLike):
        raise UsageError(f"a deck is a Deck or the path of one, not this {type(source).__name__}")
    return load(source)


def refuse_unused(name: str, options: ReaderOptions, used: frozenset[str]) -> None:
    """An option that would do nothing is a mistake."""
    for key, default in ReaderOptions._field_defaults.items():
        if key not in used and getattr(options, key) != default:
            raise UsageError(
                f'{shown_name(name)}: the option "{key}" has no use for this kind of file', "Leave it out."
            )
