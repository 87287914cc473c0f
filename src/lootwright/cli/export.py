"""lootwright export"""

from collections.abc import Callable
from pathlib import Path

import click

from lootwright.cli import output
from lootwright.cli.options import with_loader
from lootwright.errors import counted
from lootwright.export import export_code
from lootwright.export.watching import watch
from lootwright.tables import Deck


@click.command("export")
@click.argument("file")
@with_loader
@click.option(
    "-o",
    "--output",
    "target",
    required=True,
    metavar="OUT",
    help="game.mjs, Game.cs, game.lua, game.luau, deck.html or mod.pack.json.",
)
@click.option("--dungeons", is_flag=True, help="Add the code that digs dungeons.")
@click.option("--watch", "is_watching", is_flag=True, help="Write again whenever the deck changes, until Ctrl-C.")
@output.force_option
def command(
    load: Callable[[str], Deck], file: str, target: str, dungeons: bool, is_watching: bool, force: bool
) -> None:
    """Write a deck and its dealer as JavaScript, C#, Lua or a web page; or a pack for that code to load.

    The code needs nothing else. A seed gives the same drops there as here, and saves move among them all.
    """
    once = [force]  # or an edit of the output would be lost at the next change

    def write(deck: Deck) -> list[Path]:
        files = export_code(deck, target, dungeons=dungeons, force=once[0])
        once[0] = False
        output.note(f"Wrote {counted(len(deck.tables), 'table')} to {' and '.join(map(str, files))}.")
        return files

    if is_watching:
        watch(file, load, write, output.note_lines)
    else:
        write(load(file))
