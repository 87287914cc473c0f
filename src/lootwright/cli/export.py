"""lootwright export"""

import click

from lootwright.cli import output
from lootwright.cli.options import with_deck
from lootwright.errors import counted
from lootwright.export import export_code
from lootwright.tables import Deck


@click.command("export")
@with_deck
@click.option("-o", "--output", "target", required=True, metavar="OUT", help="game.mjs, game.js or Game.cs.")
@output.force_option
def command(deck: Deck, target: str, force: bool) -> None:
    """Write a deck and its dealer as JavaScript or C#.

    The code needs nothing else. A seed gives the same drops there as here, and saves move between all three.
    """
    files = export_code(deck, target, force=force)
    output.note(f"Wrote {counted(len(deck.tables), 'table')} to {' and '.join(map(str, files))}.")
