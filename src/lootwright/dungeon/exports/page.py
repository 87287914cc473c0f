"""One HTML page with the map and its key. It needs no other file, and prints with each map on a sheet of its own."""

from collections.abc import Iterator
from html import escape

from lootwright.dungeon.exports.marks import pick_floors, title
from lootwright.dungeon.exports.room_key import Line, RoomKey
from lootwright.dungeon.exports.svg import to_svg
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.errors import printable

_STYLE = """
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
body { font: 1rem/1.4 Georgia, serif; color: #26221e; background: #fff; }
figure { margin: 0; }
svg { display: block; width: 100%; height: auto; max-height: 95vh; }
h1 { margin: 1rem 0 .4rem; font-size: 1.8em; }
h2 { margin: 1rem 0 .6rem; border-bottom: 2px solid; font-size: 1.3em; break-after: avoid; }
h3 { margin: 0 0 .15em; font: bold 1em Helvetica, Arial, sans-serif; }
p { margin: 0 0 .3em; }
table { margin: .6em 0; border-collapse: collapse; }
th, td { padding: .1em 1.2em .1em 0; border-bottom: 1px solid #ccc7bc; text-align: left; }
.rooms { columns: 19rem; column-gap: 1.8rem; }
.rooms section { padding-bottom: .9em; break-inside: avoid; overflow-wrap: anywhere; }
.look { padding-left: .6em; border-left: 3px solid #ccc7bc; font-style: italic; }
.exits { font-size: .9em; color: #4a4540; }
@page { margin: 14mm; }
@page wide { size: landscape; }
@media print {
  body { max-width: none; margin: 0; padding: 0; font-size: 9.5pt; }
  figure { break-after: page; break-inside: avoid; }
  figure svg { max-height: 245mm; }
  figure.wide { page: wide; }
  figure.wide svg { max-height: 178mm; }
  figure:last-child { break-after: auto; }
  .rooms { columns: 2; }
}
"""


def to_html(dungeon: DungeonMap, floor: int | None, player: bool) -> str:
    """The players' version has only the maps."""
    floors, name = pick_floors(dungeon, floor), _inert(title(dungeon, player))
    shape = "wide" if dungeon.width > dungeon.height + 8 else "tall"
    lines = ["<!DOCTYPE html>", '<html lang="en">', '<meta charset="utf-8">']
    lines += '<meta name="viewport" content="width=device-width, initial-scale=1">', f"<title>{name}</title>"
    lines += f"<style>{_STYLE}</style>", "<body>"
    key = None if player else RoomKey(dungeon)
    for number in floors:
        lines.append(f'<figure class="{shape}">{to_svg(dungeon, number, player, None)}</figure>')
        if key:
            lines += list(_opening(dungeon, key)) if number == floors[0] else []
            lines += list(_rooms(key, number, f"Floor {number}" if dungeon.floors > 1 else "The rooms"))
    return "\n".join([*lines, "</body>", "</html>", ""])


def _opening(dungeon: DungeonMap, key: RoomKey) -> Iterator[str]:
    yield f'<h1 dir="auto">{_inert(title(dungeon, player=True))}</h1>'
    yield f"<p>{' '.join(key.introduction())}</p>"
    if locks := key.locks():
        yield "<table><tr><th>key<th>lies in room<th>opens the way to room"
        yield from ("<tr>" + "".join(f"<td>{_inert(cell)}" for cell in row) for row in locks)
        yield "</table>"


def _rooms(key: RoomKey, floor: int, heading: str) -> Iterator[str]:
    yield f'<h2>{heading}</h2><div class="rooms">'
    for section in list(key.sections(floor)):
        yield f'<section id="room-{section.number}"><h3>{_inert(section.heading)}</h3>'
        yield f'<p class="look">{_inert(section.look)}</p>'
        yield from (f"<p>{_line(line)}</p>" for line in section.contents)
        yield f'<p class="exits">{" ".join(map(_line, section.exits))}</p></section>'
    yield "</div>"


def _line(line: Line) -> str:
    return f"<b>{_inert(line.label)}:</b> {_inert(line.text)}"


def _inert(text: str) -> str:
    return escape(printable(text))
