"""Tells a file that an export wrote from any other, and from one that somebody has added to since."""

import json
import re
from pathlib import Path
from typing import Any

from lootwright import limits
from lootwright.files import read_bytes

FORMAT = 1  # of dungeon files
PNG_SOFTWARE = "lootwright dungeon"

# For each format, a pattern for how the file starts, and one that every later line must match.
_LINES = {
    ".txt": (
        r"Dungeon(, seed .*)?\n",
        r"Floor \d+|(?!.*[a-z]{4})([^.]*\.|[ #+=A-Z]*$)[ -~]*|(\S{1,3} [a-z]+( [a-z]+)?(   |$))+",
    ),
    ".md": (
        r"# Dungeon, seed .*\n\n\d+ rooms\. Sizes are in squares, and north is up\.\n",
        r"The main path leads through rooms [\d, ]+\.|\|.*\||## Floor \d+|### Room \d+(, [a-z ]+)?|"
        r"A [a-z ]+ of \d+ by \d+, at depth -?\d+ and elevation -?\d+\.|- \*\*.+:\*\* .+|"
        r"- Stairs (up|down) to room \d+, on floor \d+|- \w+ door to room \d+(, by steps \w+)?(, \*\*locked.*\))?",
    ),
    ".svg": (
        r'<svg xmlns="http://www.w3.org/2000/svg" viewBox="[\d ]+" width="\d+" height="\d+" fill-rule="evenodd" .*\n',
        r'<rect width=.*/>|<path d="M.*/>|<path d="" .*/>|<text x=.*</text>|</svg>',
    ),
    ".tmx": (  # Tiled adds its own version to a map that it saves
        r'<\?xml .*\n<map version="1.8" orientation=(?!.*tiledversion).*\n'
        r'(.*\n){0,3} <tileset firstgid="1" name="dungeon"',
        ".*",
    ),
}
_DUNGEON_KEYS = {"format", "seed", "width", "height", "floors", "rooms", "hallways", "start", "goal", "main_path"}
_DUNGEON_KEYS |= {"locks", "keys", "stairs"}
_ROOM_KEYS = {"id", "floor", "x", "y", "width", "height", "shape", "elevation", "depth", "role", "contents"}


def is_export(path: Path) -> bool:
    data, extension = read_bytes(path, limits.DUNGEON_FILE_BYTES), path.suffix.lower()
    if extension == ".png":
        return b"tEXtSoftware\0" + PNG_SOFTWARE.encode() in data[:200]
    if extension in _LINES:
        start, line = map(re.compile, _LINES[extension])
        found = start.match(text := data.decode().replace("\r\n", "\n"))
        return found is not None and all(map(line.fullmatch, filter(None, text[found.end() :].split("\n"))))
    fields = json.loads(data)
    return isinstance(fields, dict) and (_is_dungeon(fields) if extension == ".json" else _is_scene(fields))


def _is_dungeon(fields: dict[str, Any]) -> bool:
    rooms = fields.get("rooms")
    if fields.get("format") != FORMAT or not isinstance(rooms, list) or not fields.keys() <= _DUNGEON_KEYS:
        return False
    return "floors" in fields and all(isinstance(room, dict) and room.keys() <= _ROOM_KEYS for room in rooms)


def _is_scene(fields: dict[str, Any]) -> bool:
    from base64 import b64decode

    return not fields.get("lights") and PNG_SOFTWARE.encode() in b64decode(str(fields.get("image"))[:200])
