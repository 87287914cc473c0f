"""Reads a deck with the reader of its format."""

import warnings
from collections.abc import Mapping
from os import PathLike
from typing import Any

from lootwright.advice import remedies
from lootwright.errors import GuessWarning, UsageError
from lootwright.files import FilePath, file_name
from lootwright.formats.addresses import shown_name
from lootwright.formats.harvest import Harvest
from lootwright.formats.options import ReaderOptions, reader_options
from lootwright.formats.registry import FORMATS, format_of, module
from lootwright.tables import Deck


def load(path: FilePath, **options: Any) -> Deck:
    """Read a deck from a file, a folder or a database URL, or a built-in one such as "lootwright:fantasy".

    The options are for sheets, included ones too, for a database's `query`, and for a pack's `base`: see ReaderOptions.
    It gives a GuessWarning for a sheet whose odds rest on a guess, or on leaving something out.
    """
    deck = load_quietly(path, **options)
    for source in (each for each in deck.sources if isinstance(each, Harvest) and each.description):
        if any(map(remedies, source.remarks)) or any(each.may_matter for each in source.left_out):
            warnings.warn(f"{source.name}: {' '.join(source.remarks)}", GuessWarning, stacklevel=2)
    return deck


def load_quietly(path: FilePath, **options: Any) -> Deck:
    """For callers that show the remarks themselves, or that only read back what they wrote."""
    name, settings = file_name(path), reader_options(options)
    found = FORMATS[format_of(name)]
    refuse_unused(name, settings, found.options)
    deck: Deck = module(found.reader).read(name, settings)
    if isinstance(deck.source, Harvest):
        deck.source.options = options
    return deck


def describe(path: FilePath, **options: Any) -> dict[str, Any]:
    """The options of `load` that say all of how a sheet is read: those that are given, and all that is guessed."""
    return sheet_of(load_quietly(path, **options)).description


def sheet_of(deck: Deck) -> Harvest:
    if not (isinstance(deck.source, Harvest) and deck.source.description):
        cause = f"{shown_name(deck.source.name if deck.source else '')}: its format leaves nothing to guess"
        raise UsageError(cause, "Only sheets, Markdown notes, plain data and queries are described.")
    return deck.source


def load_included(name: str, own: Mapping[str, Any], options: ReaderOptions) -> Deck:
    """Its `own` options outrank those for all the sheets of a deck, of which it takes those that it has a use for."""
    found = FORMATS[format_of(name)]
    shared = {
        key: value for key, value in options.given().items() if key in found.options and "query" not in found.options
    }
    maps: dict[str, Any] = {
        key: {**shared[key], **own[key]} for key in ("columns", "rows") if key in shared and key in own
    }
    return load_quietly(name, **{**shared, **own, **maps})


def as_deck(source: Deck | FilePath) -> Deck:
    """For the calls that take a deck or its file."""
    if isinstance(source, Deck):
        return source
    if not isinstance(source, str | PathLike):
        raise UsageError(f"a deck is a Deck or the path of one, not this {type(source).__name__}")
    return load(source)


def refuse_unused(name: str, options: ReaderOptions, used: frozenset[str]) -> None:
    """An option that would do nothing is a mistake."""
    for key in options.given().keys() - used:
        raise UsageError.at(shown_name(name), f'the option "{key}" has no use for this kind of file', "Leave it out.")
