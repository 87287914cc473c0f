"""Tells a file that an export wrote from any other, and from one that somebody has added to since."""

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Any

from lootwright import limits
from lootwright.files import read_bytes

FORMAT = 2  # the latest of dungeon files
PNG_SOFTWARE = "lootwright dungeon"

# For each format, a pattern for how the file starts, and one that every later line must match.
_LINES = {
    ".txt": (
        r"Dungeon(, seed .*)?\n",
        r"Floor \d+|(?!.*[a-z]{4})([^.]*\.|[ #+=A-Z~,:;%|_]*$)[ -~]*|(\S{1,3} [a-z]+( [a-z]+)?(   |$))+",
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
_DUNGEON_KEYS |= {"locks", "keys", "stairs", "name", "style", "rough", "entrance", "secrets", "barred"}
_ROOM_KEYS = {"id", "floor", "x", "y", "width", "height", "shape", "elevation", "depth", "role", "contents"}
_ROOM_KEYS |= {"name", "text", "runs"}


def signed(text: str) -> str:
    """Markdown or HTML, with a last line by which any later edit shows."""
    return f"{text}<!-- {PNG_SOFTWARE} {_digest(text)} -->\n"


def scene_digest(scene: dict[str, Any]) -> str:
    return _digest(json.dumps({key: value for key, value in scene.items() if key != "flags"}))


def is_export(path: Path) -> bool:
    data, extension = read_bytes(path, limits.DUNGEON_FILE_BYTES), path.suffix.lower()
    if extension == ".png":
        return b"tEXtSoftware\0" + PNG_SOFTWARE.encode() in data[:200]
    if extension in (".md", ".html"):
        text = data.decode().replace("\r\n", "\n")
        return text == signed(text.rpartition("<!--")[0])
    if extension in _LINES:
        start, line = map(re.compile, _LINES[extension])
        found = start.match(text := data.decode().replace("\r\n", "\n"))
        return found is not None and all(map(line.fullmatch, filter(None, text[found.end() :].split("\n"))))
    fields = json.loads(data)
    if path.name.lower().endswith(".foundry.json"):
        return isinstance(fields, dict) and fields.get("flags") == {"lootwright": {"digest": scene_digest(fields)}}
    return isinstance(fields, dict) and (_is_dungeon(fields) if extension == ".json" else _is_scene(fields))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _is_dungeon(fields: dict[str, Any]) -> bool:
    rooms = fields.get("rooms")
    if fields.get("format") not in (1, FORMAT) or not isinstance(rooms, list) or not fields.keys() <= _DUNGEON_KEYS:
        return False
    return "floors" in fields and all(isinstance(room, dict) and room.keys() <= _ROOM_KEYS for room in rooms)


def _is_scene(fields: dict[str, Any]) -> bool:
    from base64 import b64decode

    return not fields.get("lights") and PNG_SOFTWARE.encode() in b64decode(str(fields.get("image"))[:200])
