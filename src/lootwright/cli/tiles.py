"""lootwright tiles"""

from collections.abc import Callable

import click

from lootwright.cli import output
from lootwright.cli.options import read_settings, seed_option, set_option, with_format, with_loader
from lootwright.dungeon.tiles import lay_tiles
from lootwright.tables import Deck
from lootwright.writing import check_not_input


@click.command("tiles")
@click.argument("file", required=False)
@click.argument("table", required=False)
@with_loader
@seed_option
@set_option
@click.option("--size", default="5x5", metavar="WxH", show_default=True, help="In segments.")
@click.option("-o", "path", metavar="OUT", help="Write .txt or .json.")
@output.force_option
@with_format("json")
def command(
    load: Callable[[str], Deck],
    file: str | None,
    table: str | None,
    seed: str | None,
    settings: tuple[str, ...],
    size: str,
    path: str | None,
    force: bool,
    form: str,
) -> None:
    """Lay a map of segments whose exits all meet.

    FILE has a table of your own segments. Without it, they are the 15 that have an exit.
    """
    deck = None if file is None else load(file)
    inputs = dict.fromkeys(settings) if deck is None else read_settings(deck, settings)
    tiles = lay_tiles(seed, size=size, segments=deck, table=table, inputs=inputs)
    if path is not None:
        check_not_input(path, () if force or deck is None else deck.files)
        tiles.save(path, force=force)
    if form == "json":
        output.print_json(tiles.to_json(), indent=None)
    elif path is None:
        print(tiles)
    if seed is None and form == "text":
        output.note(f"seed: {tiles.seed}")
