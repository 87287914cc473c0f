"""lootwright convert"""

import sys
import warnings
from collections.abc import Callable

import click

from lootwright.cli import output
from lootwright.cli.describe import described, tell_unreadable
from lootwright.cli.options import show_reader_options, with_loader
from lootwright.errors import counted
from lootwright.formats import save, shown_name
from lootwright.formats.deck_writer import deck_text
from lootwright.formats.harvest import Harvest
from lootwright.formats.registry import GAMES
from lootwright.tables import Deck


@click.command("convert")
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@click.option("--to", type=click.Choice(GAMES, case_sensitive=False), help="Write it in this game's own format.")
@output.force_option
@with_loader
def command(load: Callable[[str], Deck], source: str, target: str, to: str | None, force: bool) -> None:
    """Write a sheet, a database or a game's tables as a deck, and say how they were read.

    OUT is .yaml, .json, .toml, .csv, .tsv, .xlsx, .db, a database URL, or - for YAML on standard output.
    With --to minecraft it is a folder or a .zip, and with --to foundry a .json.

    Every command takes the options below, which settle what a sheet leaves in doubt.
    """
    deck = load(source)
    warnings.filterwarnings("ignore", "left out")  # that is told below, with its reasons
    if to:
        from lootwright.balance.converting import convert

        for note in convert(deck, target, to=to, force=force):
            output.note(note)
    elif target == "-":
        sys.stdout.write(deck_text(deck, "yaml"))
    else:
        save(deck, target, force=force)
    if isinstance(deck.source, Harvest) and deck.source.description:
        output.note_lines(described(deck.source))
    tell_unreadable(deck)
    if target != "-":
        output.note(f"Wrote {counted(len(deck.tables), 'table')} to {shown_name(target)}.")


show_reader_options(command)
