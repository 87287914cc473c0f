"""A deck as YAML, JSON or TOML."""

from pathlib import Path

from lootwright.errors import UsageError
from lootwright.files import read_text
from lootwright.formats.deck_files import text_source
from lootwright.formats.document import read_layer, to_document
from lootwright.formats.registry import SYNTAXES
from lootwright.formats.saving import loss_in
from lootwright.tables import Deck
from lootwright.writing import check_replaceable, write_atomically


def write(deck: Deck, path: str, force: bool) -> None:
    text = deck_text(deck, SYNTAXES[Path(path).suffix.lower()])
    if not force:
        check_replaceable(path, "a deck with no comments", _is_plain_deck, deck.files)
    write_atomically(path, text)


def deck_text(deck: Deck, syntax: str) -> str:
    """In yaml, json or toml."""
    if syntax == "json":
        from lootwright.formats.json_deck import write_json as written
    elif syntax == "toml":
        from lootwright.formats.toml_deck import write_toml as written
    else:
        from lootwright.formats.yaml_deck import write_yaml as written

    try:
        text = written(to_document(deck))
        loss = loss_in(text.encode(), f".{syntax}", deck)
    except UnicodeError:
        loss = "it has text that is not valid Unicode"
    if loss:
        fix = "A file holds text, finite numbers, true, false, null, lists, and maps whose keys are text."
        raise UsageError(f"the deck does not fit {syntax.upper()}: {loss}", fix)
    return text


def _is_plain_deck(path: Path) -> bool:
    """Whether a file is a deck's keys and no more: one that was written could have all that it has."""
    source = text_source(str(path), read_text(path))
    document = source.parse()
    if not isinstance(document, dict) or "tables" not in document:
        return False
    read_layer(document, source)
    has_comments = source.text.count("#") > repr(document).count("#")
    return not (source.findings or has_comments)
