"""lootwright describe"""

from typing import Any

import click

from lootwright.cli import output
from lootwright.cli.options import show_reader_options, with_deck, with_format
from lootwright.errors import printable
from lootwright.formats import shown_name
from lootwright.formats.harvest import Harvest
from lootwright.formats.loading import sheet_of
from lootwright.formats.yaml_deck import write_yaml
from lootwright.tables import Deck

_REASONS_SHOWN = 10
_LEFT_OUT_SHOWN = 200


@click.command("describe")
@with_format("json")
@with_deck
def command(deck: Deck, form: str) -> None:
    """Say how a sheet, a note or plain data is read, and what of it is left out.

    What it prints can go in a deck's include, and be corrected there. Every command takes the options below.
    """
    sheet = sheet_of(deck)
    if form == "json":
        left_out = [{"place": each.place, "text": each.text, "reason": each.reason} for each in sheet.left_out]
        output.print_json({"options": sheet.description, "left_out": left_out})
    else:
        print(described(sheet))
    tell_unreadable(deck)


def described(sheet: Harvest) -> str:
    """As an entry of a deck's include."""
    options = {"file": shown_name(sheet.name), **sheet.description}
    regions = options.pop("regions")
    lines = [*_item(options, ""), "  regions:", *(line for each in regions for line in _item(each, "  "))]
    for place, text, reason, *_ in sheet.left_out[:_LEFT_OUT_SHOWN]:
        lines.append(printable(f"# Left out: {place} ({reason}){f': {text:.60}' * bool(text)}"))
    if more := len(sheet.left_out[_LEFT_OUT_SHOWN:]):
        lines.append(f"# ... and {more:,} more, which describe --json lists.")
    return "\n".join(lines)


def _item(keys: dict[str, Any], indent: str) -> list[str]:
    """Of a list in YAML, with a key to a line."""
    pairs = (write_yaml({key: value}, flow=True).strip()[1:-1] for key, value in keys.items())
    return [f"{indent}{'  ' if at else '- '}{pair}" for at, pair in enumerate(pairs)]


def tell_unreadable(deck: Deck) -> None:
    for problem in list(dict.fromkeys(deck.unreadable.values()))[:_REASONS_SHOWN]:
        output.note_lines(str(problem))
    if deck.unreadable:
        output.note(f"Left out, since they could not be read: {', '.join(deck.unreadable):.2000}")


show_reader_options(command)
