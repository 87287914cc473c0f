"""The key to the rooms in Markdown, for a game master to read beside the map."""

from lootwright.dungeon.exports.marks import pick_floors, title
from lootwright.dungeon.exports.room_key import RoomKey
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.escaping import inert_markdown


def to_markdown(dungeon: DungeonMap, floor: int | None) -> str:
    key = RoomKey(dungeon)
    blocks = [f"# {inert_markdown(title(dungeon))}", *key.introduction()]
    if rows := [f"| {' | '.join(map(inert_markdown, row))} |" for row in key.locks()]:
        blocks.append("\n".join(["| key | lies in room | opens the way to room |", "|---|---|---|", *rows]))
    for number in pick_floors(dungeon, floor):
        blocks.append(f"## Floor {number}")
        for section in key.sections(number):
            lines = section.contents + section.exits
            blocks += f"### {inert_markdown(section.heading)}", inert_markdown(section.look)
            blocks.append("\n".join(f"- **{inert_markdown(label)}:** {inert_markdown(text)}" for label, text in lines))
    return "\n\n".join(filter(None, blocks)) + "\n\n"
