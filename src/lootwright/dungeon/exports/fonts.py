"""Fonts for PNG. Pillow's own has Latin letters only, and Pillow does not turn to another for what a font lacks."""

from contextlib import suppress
from functools import cache, lru_cache

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Fonts of many scripts that come with Linux, Windows and macOS. Pillow finds them by name; "" is its own.
_NAMES = (
    *("", "DejaVuSans.ttf", "NotoSans-Regular.ttf", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "FreeSerif.ttf"),
    *("arial.ttf", "msyh.ttc", "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf", "LeelawUI.ttf", "Arial Unicode.ttf"),
)
_NO_CHARACTER = "\U0010ffff"
_PROBE_SIZE = 24


def can_print(text: str) -> bool:
    return _name_for(text) is not None


def font_for(text: str, size: int) -> Font:
    return _load(_name_for(text) or "", size)


@lru_cache(maxsize=64)
def _name_for(text: str) -> str | None:
    """The first font that draws none of these characters as it draws a missing one."""
    if text.isascii():
        return ""
    for name in _NAMES:
        with suppress(OSError):
            font = _load(name, _PROBE_SIZE)
            missing = bytes(font.getmask(_NO_CHARACTER))
            if all(bytes(font.getmask(letter)) != missing for letter in set(text) if not letter.isspace()):
                return name
    return None


@cache
def _load(name: str, size: int) -> Font:
    return ImageFont.truetype(name, size) if name else ImageFont.load_default(size)
