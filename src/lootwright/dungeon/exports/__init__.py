"""A dungeon as a file: one module for each format."""

from pathlib import Path

from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.files import FilePath
from lootwright.writing import check_sealed, write_sealed

EXTENSIONS = ".json", ".txt", ".svg", ".png", ".md", ".html", ".tmx", ".dd2vtt", ".uvtt", ".foundry.json"
_PICTURES_BESIDE = {".tmx": ".tiles.png", ".foundry.json": ".png"}


def check_save(path: FilePath, floor: int | None, player: bool, force: bool) -> str:
    """Gives the extension, if its format can show what is asked, and nothing would be lost."""
    extension = ".foundry.json" if Path(path).name.lower().endswith(".foundry.json") else Path(path).suffix.lower()
    if extension not in EXTENSIONS:
        fix = f"Use one of {', '.join(EXTENSIONS)}." + " For a PDF, print the .html page." * (extension == ".pdf")
        raise DungeonError(f"{path}: its extension names no format", fix)
    if player and extension in (".json", ".md"):
        raise DungeonError(f"{path}: this format has no player's version", "Use a picture, such as .png.")
    if floor is not None and extension == ".json":
        raise DungeonError(f"{path}: a dungeon file holds every floor", "Do not pick one.")
    for each in () if force else [path, _picture(path, extension)] if extension in _PICTURES_BESIDE else [path]:
        check_sealed(each, "dungeon")
    return extension


def save(dungeon: DungeonMap, path: FilePath, floor: int | None, player: bool, scale: int | None, force: bool) -> None:
    content: str | bytes
    beside: dict[FilePath, str | bytes] = {}
    match extension := check_save(path, floor, player, force):
        case ".json":
            from lootwright.dungeon.exports.json_file import to_json_text

            content = to_json_text(dungeon)
        case ".txt":
            from lootwright.dungeon.exports.text import to_text

            content = to_text(dungeon, floor, player) + "\n"
        case ".svg":
            from lootwright.dungeon.exports.svg import to_svg

            content = to_svg(dungeon, floor, player, scale)
        case ".png":
            from lootwright.dungeon.exports.png import to_png

            content = to_png(dungeon, floor, player, scale)
        case ".md":
            from lootwright.dungeon.exports.markdown import to_markdown

            content = to_markdown(dungeon, floor)
        case ".html":
            from lootwright.dungeon.exports.page import to_html

            content = to_html(dungeon, floor, player)
        case ".foundry.json":
            from lootwright.dungeon.exports.foundry import to_foundry

            picture = _picture(path, extension)
            content, beside[picture] = to_foundry(dungeon, floor, player, scale, picture.name)
        case ".tmx":
            from lootwright.dungeon.exports.tmx import to_tmx

            tile_set = _picture(path, extension)
            content, beside[tile_set] = to_tmx(dungeon, floor, player, scale, tile_set.name)
        case _:
            from lootwright.dungeon.exports.vtt import to_vtt

            content = to_vtt(dungeon, floor, scale)
    write_sealed(beside | {path: content}, "dungeon", force)


def _picture(path: FilePath, extension: str) -> Path:
    return Path(path).with_suffix(_PICTURES_BESIDE[extension])
