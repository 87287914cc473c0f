"""lootwright dungeon"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lootwright.cli import output
from lootwright.cli.options import read_pairs, read_settings, seed_option, set_option, with_format, with_loader
from lootwright.dungeon import Dungeon, dig
from lootwright.dungeon.exports import EXTENSIONS, check_save
from lootwright.dungeon.exports.text import styled_lines
from lootwright.dungeon.planning.mixtures import SHAPE_NAMES
from lootwright.errors import UsageError
from lootwright.files import read_text
from lootwright.tables import Deck
from lootwright.writing import check_not_input

_USUAL_DECK = "lootwright:fantasy"
# Written out, since reading them from STYLES would load every style at each start.
_STYLES = "rooms, caves, maze, halls, cycles"
_OPTIONS = "water (caves), chasms (caves), dead_ends (maze), symmetry (halls), ring (cycles)"


@click.command("dungeon")
@seed_option
@click.option("--style", metavar="STYLE", help=f"{_STYLES}.  [default: rooms]")
@click.option("--option", "options", multiple=True, metavar="NAME=SHARE", help=f"As in water=50%. One of {_OPTIONS}.")
@click.option("--size", metavar="WxH", help="Of each floor, in cells.  [default: 80x50]")
@click.option("--rooms", type=int, help="Over all floors.  [default: follows the area]")
@click.option("--floors", type=int, help="Joined by stairs.  [default: 1]")
@click.option("--locks", type=int, help="Locked doors, each with its key.  [default: 0; in cycles, 1 a floor]")
@click.option("--loops", type=int, help="Extra hallways, each a second way round.  [default: 0]")
@click.option("--secrets", type=int, help="Secret doors, which are never needed to win.  [default: 0]")
@click.option("--sides", metavar="DICE", help="The sides of rooms, such as 2d4+2.")
@click.option(
    "--shape",
    "shapes",
    multiple=True,
    metavar="SHAPE[=WEIGHT]",
    help=f"{', '.join(SHAPE_NAMES)}, or a text file that draws a room with . and #. May be repeated.",
)
@click.option("--deck", metavar="FILE", help=f"What stocks the rooms.  [default: {_USUAL_DECK}]")
@click.option("--empty", is_flag=True, help="Leave the rooms unstocked.")
@click.option("--pool", "pools", multiple=True, metavar="TABLE=CHANCE", help="How many rooms roll it, as in trap=50%.")
@click.option(
    "--difficulty",
    metavar="LOW..HIGH",
    help="The deck's depth at the start and in the deepest room, or off.  [default: its depth_range]",
)
@set_option
@with_loader
@click.option("--from", "saved", metavar="FILE", help="Load a saved dungeon and verify it, in place of digging.")
@click.option("-o", "paths", multiple=True, metavar="OUT", help=f"Write {' '.join(EXTENSIONS)}. May be repeated.")
@click.option("--player", is_flag=True, help="Leave out what players should not know, in every file written.")
@click.option("--floor", type=int, help="Show only this floor. The first is 0.")
@click.option("--scale", type=int, help="Pixels to a cell, in pictures.")
@click.option("--steps", is_flag=True, help="Show the map after each step. With -o, write a file for each.")
@output.force_option
@with_format("json")
def command(
    load: Callable[[str], Deck],
    saved: str | None,
    paths: tuple[str, ...],
    player: bool,
    floor: int | None,
    scale: int | None,
    steps: bool,
    force: bool,
    form: str,
    **request: Any,
) -> None:
    """Dig a dungeon that can be won, and print it or write it to files."""
    for path in paths:
        check_not_input(path, () if force or saved is None else [saved])
        check_save(path, floor, player, force)
    if form == "json" and (player or steps or floor is not None):
        raise UsageError("--json prints the whole dungeon, once", "Leave out --player, --floor and --steps.")
    request = {name: value for name, value in request.items() if value is not False and value not in (None, ())}

    def show(dungeon: Dungeon, step: str = "") -> None:
        for path in map(Path, paths):
            ending = path.name[-len(check_save(path, floor, player, True)) :]
            named = path.with_name(f"{path.name.removesuffix(ending)}.{step}{ending}") if step else path
            dungeon.save(named, floor=floor, player=player, scale=scale, force=force)
        if form == "json":
            from lootwright.dungeon.exports.json_file import to_json_text

            sys.stdout.write(to_json_text(dungeon))
        elif not paths:
            _preview(dungeon, floor, player, step)

    if saved is not None:
        if request or steps:
            raise UsageError("--from loads a dungeon as it is", "Leave out the options for digging one.")
        show(dungeon := Dungeon.load(saved))
        _verify(dungeon, saved)
        return
    stages: dict[str, Dungeon] = {}
    dungeon = dig(**_arguments(load, **request), watch=stages.__setitem__ if steps else None)
    for number, (name, stage) in enumerate(stages.items(), 1):
        show(stage, f"{number}-{name}")
    if paths or not steps:
        show(dungeon)
    if "seed" not in request and (paths or player):
        output.note(f"seed: {dungeon.seed}")


def _arguments(
    load: Callable[[str], Deck],
    deck: str | None = None,
    empty: bool = False,
    settings: tuple[str, ...] = (),
    pools: tuple[str, ...] = (),
    shapes: tuple[str, ...] = (),
    options: tuple[str, ...] = (),
    **plain: Any,
) -> dict[str, Any]:
    if options:
        plain["options"] = read_pairs("--option", options, "share", "dead_ends=20%")
    if shapes:
        plain["shapes"] = dict(map(_shape, shapes))
    if empty:
        if deck or settings or pools or "difficulty" in plain:
            raise UsageError(
                "--empty leaves no use for --deck, --set, --pool or --difficulty", "Leave out one or the other."
            )
        return plain
    loaded = load(_USUAL_DECK if deck is None else deck)
    chances = read_pairs("--pool", pools, "chance", "trap=50%")
    return {**plain, "deck": loaded, "inputs": read_settings(loaded, settings), "pools": chances}


def _shape(given: str) -> tuple[str, float]:
    name, weight = _weighted(given) if "=" in given else (given, 1)
    is_file = name not in SHAPE_NAMES and (Path(name).suffix != "" or Path(name).is_file())
    return read_text(name) if is_file else name, weight


def _weighted(given: str) -> tuple[str, float]:
    name, _, number = given.rpartition("=")
    try:
        return name, float(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
    except ValueError:
        raise UsageError(f'--shape "{given}" has no number', "Write it as in --shape cave=3.") from None


def _preview(dungeon: Dungeon, floor: int | None, player: bool, step: str) -> None:
    if step:
        print(f"\nAfter step {step}")
    if not sys.stdout.isatty():
        print(dungeon.to_text(floor=floor, player=player))
        return
    for line in styled_lines(dungeon, floor, player):
        click.echo("".join(_coloured(text, style) for text, style in line))


def _coloured(text: str, style: str) -> str:
    _, _, colour = style.partition("#")
    return output.styled(text, fg=tuple(bytes.fromhex(colour)) or None, bold="bold" in style or None) if style else text


def _verify(dungeon: Dungeon, name: str) -> None:
    if faults := dungeon.faults():
        for fault in faults:
            output.note(f"{name}: {fault}")
        raise click.exceptions.Exit(1)
