"""A deck as YAML, JSON or TOML."""

from pathlib import Path

from lootwright.errors import UsageError
from lootwright.formats.document import to_document
from lootwright.formats.registry import SYNTAXES
from lootwright.formats.saving import loss_in
from lootwright.tables import Deck
from lootwright.writing import write_sealed


def write(deck: Deck, path: str, force: bool) -> None:
    write_sealed({path: deck_text(deck, SYNTAXES[Path(path).suffix.lower()])}, "deck", force, deck.files)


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
