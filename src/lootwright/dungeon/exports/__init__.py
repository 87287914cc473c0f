"""A dungeon as a file: one module for each format."""

from pathlib import Path

from lootwright.dungeon.level import Dungeon
from lootwright.dungeon.model import DungeonError
from lootwright.files import FilePath, write_atomically

EXTENSIONS = ".json", ".txt", ".svg", ".png", ".md", ".tmx", ".dd2vtt", ".uvtt"


def extension_of(path: FilePath) -> str:
    extension = Path(path).suffix.lower()
    if extension not in EXTENSIONS:
        raise DungeonError(f"{path}: its extension names no format\nUse one of {', '.join(EXTENSIONS)}.")
    return extension


def save(dungeon: Dungeon, path: FilePath, floor: int | None, player: bool, scale: int | None) -> None:
    content: str | bytes
    match extension_of(path):
        case ".json" | ".md" if player:
            raise DungeonError(f"{path}: this format has no player's version\nUse a picture, such as .png.")
        case ".json":
            from lootwright.dungeon.exports.json_file import to_json_text

            if floor is not None:
                raise DungeonError(f"{path}: a dungeon file holds every floor\nDo not pick one.")
            content = to_json_text(dungeon)
        case ".txt":
            content = dungeon.to_text(floor=floor, player=player) + "\n"
        case ".svg":
            content = dungeon.to_svg(floor=floor, player=player, scale=scale)
        case ".png":
            content = dungeon.to_png(floor=floor, player=player, scale=scale)
        case ".md":
            from lootwright.dungeon.exports.markdown import to_markdown

            content = to_markdown(dungeon, floor)
        case ".tmx":
            from lootwright.dungeon.exports.tmx import to_tmx

            tile_set = Path(path).with_suffix(".tiles.png")
            content, image = to_tmx(dungeon, floor, player, scale, tile_set.name)
            write_atomically(tile_set, image)
        case _:
            from lootwright.dungeon.exports.vtt import to_vtt

            content = to_vtt(dungeon, floor, scale)
    write_atomically(path, content)
