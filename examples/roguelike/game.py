"""A small roguelike for a terminal of 80 by 24. This file reads keys and draws; rules.py has the rest."""

import json
import re
import textwrap
from pathlib import Path

import click
from rules import Cell, Game

import lootwright as lw

# Letters, then the arrows as Unix and Windows send them.
MOVES = {
    key: step
    for keys, step in [
        (("k", "w", "\x1b[A", "\x1bOA", "\xe0H"), (0, -1)),
        (("j", "s", "\x1b[B", "\x1bOB", "\xe0P"), (0, 1)),
        (("h", "a", "\x1b[D", "\x1bOD", "\xe0K"), (-1, 0)),
        (("l", "d", "\x1b[C", "\x1bOC", "\xe0M"), (1, 0)),
    ]
    for key in keys
}
HELP = "arrows/wasd move, fight   > < stairs   1 2 drink   . wait   q save and quit"
POTIONS = {"1": "healing potion", "2": "murky potion"}
TERRAIN = {" ": "#", ".": ".", "#": ".", "+": "'"}
COLOURS = {"enemy": "bright_red", "boss": "bright_magenta", "treasure": "bright_yellow", "trap": "cyan"}
INKS = ["red", "green", "yellow", "blue", "magenta", "cyan"]
ENDINGS = {"won": "The crypt falls silent. You win, with {} gold!", "lost": "You die, with {} gold."}


def glyphs(game):
    """The character and colour of each known cell of the hero's floor."""
    hero, shown = game.hero, {}
    for cell in game.seen:
        if cell.floor == hero.cell.floor:
            glyph, colour = TERRAIN[game.dungeon[cell]], None if cell in game.visible else "bright_black"
            if cell in game.shut:
                glyph, colour = "+", game.locks.get(cell, colour)
            elif cell in game.stairs:
                glyph, colour = ">" if game.stairs[cell].floor > cell.floor else "<", "bright_white"
            shown[cell] = glyph, colour
    # Monsters come last, to stand on top. They move, so they are not remembered.
    things = [thing for thing in game.find("treasure", "trap", "key") if thing.cell in shown]
    things += [thing for thing in game.find("enemy", "boss") if thing.cell in game.visible]
    for thing in things:
        if hero.visions:
            shown[thing.cell] = game.effects.choice("!?$&*)[DLOgkrs"), game.effects.choice(INKS)
        else:
            shown[thing.cell] = thing.data["glyph"], thing.name if thing.kind == "key" else COLOURS[thing.kind]
    shown[hero.cell] = "@", "bright_white"
    return shown


def frame(game):
    hero, shown = game.hero, glyphs(game)
    lines = [*textwrap.wrap(" ".join(game.messages), 79), "", ""][:2]
    for y in range(game.dungeon.height):
        row = (shown.get(Cell(hero.cell.floor, x, y), (" ", None)) for x in range(game.dungeon.width))
        lines.append("".join(click.style(glyph, colour) if colour else glyph for glyph, colour in row))
    health = click.style(f"Health {hero.health}/{hero.full_health}", "red" if hero.health <= 12 else "green")
    weapon = f"{hero.weapon['name']} ({hero.weapon['damage']})"
    lines.append(f"{health}   Floor {hero.cell.floor + 1}   {weapon}   Armour {hero.armour}   Gold {hero.gold}")
    carried = [each["name"] for each in hero.potions]
    pack = [f"[{key}] {name} x{carried.count(name)}" for key, name in POTIONS.items()]
    pack += [click.style(f"{key} key", key) for key in hero.keys]
    return "\n".join([*lines, "   ".join(pack), click.style(HELP, "bright_black")])


def press(game, key):
    game.messages.clear()
    if key in MOVES:
        game.move(*MOVES[key])
    elif key in POTIONS:
        game.drink(POTIONS[key])
    elif key in ("<", ">"):
        game.climb()
    elif key in (".", " "):
        game.end_turn()


def typed_keys():
    """One key at a time: a read can bring several, as when an arrow is held down."""
    try:
        while typed := click.getchar():
            yield from re.findall(r"\x1b[\[O][\d;]*.|\xe0.|.", typed)
    except (KeyboardInterrupt, EOFError):
        return


@click.command()
@click.option("--seed", help="The crypt of a new game.")
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), default="crypt.save.json", show_default=True)
def main(seed, save):
    """Slay what waits on the third floor. A saved game goes on where it stopped."""
    if not save.exists():
        game = Game.new(seed)
    elif seed is not None:
        raise click.UsageError(f"{save} holds a game. Leave out --seed to go on, or name another file with --save.")
    else:
        try:
            game = Game.load(json.loads(save.read_text("utf-8")))
        except (ValueError, KeyError, TypeError, lw.LootwrightError) as error:
            raise click.ClickException(f"{save} is not a saved game: {error}") from None
        game.messages.append("Welcome back.")
    click.clear()
    keys = typed_keys()
    while True:
        # Writing over the last frame does not flicker, as clearing would.
        click.echo("\x1b[H" + frame(game).replace("\n", "\x1b[K\n") + "\x1b[J")
        if game.outcome:
            save.unlink(missing_ok=True)
            click.echo(ENDINGS[game.outcome].format(game.hero.gold) + f" The seed was {game.dungeon.seed}.")
            return
        if (key := next(keys, "q")) == "q":
            save.write_text(json.dumps(game.save()), "utf-8")
            click.echo(f"Saved in {save}.")
            return
        press(game, key)


if __name__ == "__main__":
    main()
