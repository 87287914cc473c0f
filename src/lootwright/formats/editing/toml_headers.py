"""Keeps the comments above a TOML [header] with that header, where tomlkit gives them to the section before."""

import re

from lootwright.formats.editing.text import Editor

# Strings of several lines are matched only to be passed over.
_HEADER = re.compile(
    r'"""(?:[^\\]|\\[\s\S])*?"""'
    r"|'''[\s\S]*?'''"
    r"""|^[ \t]*(?P<header>\[\[?(?:[\w .-]|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')+\]\]?[ \t]*(?:#[^\r\n]*)?)(?=\r?$)""",
    re.MULTILINE,
)
_MARKED = re.compile(r"^([ \t]*\[.*)#\ue000(\d+)", re.MULTILINE)
_STRAY = re.compile(r"[ \t]*#\ue000\d+")  # on the value that took a section's place


class Headers:
    """`marked` is the text without the lines between its sections, and with a number on each header."""

    def __init__(self, editor: Editor) -> None:
        text, done = editor.text, 0
        self.marked = ""
        self._comments: dict[tuple[str, int], str] = {}  # by header and number; they go where it goes
        self._gaps: list[str] = []  # the other lines before each header and at the end, which stay where they are
        for found in (each for each in _HEADER.finditer(text) if each["header"]):
            start, end = editor.comments_above(found.start("header"))
            start = start or end  # the file's opening comment is not its first section's
            gap = _gap_before(editor, start)
            self.marked += f"{text[done:gap]}{found[0]}#\ue000{len(self._comments)}"
            self._comments[found[0], len(self._comments)] = text[start:end]
            self._gaps.append(text[gap:start])
            done = found.end()
        gap = _gap_before(editor, len(text)) if self._gaps else len(text)
        self.marked += text[done:gap]
        self._gaps.append(text[gap:])

    def restored(self, edited: str) -> str:
        """Puts those lines back into an edit of `marked`."""
        left = sorted(int(number) for _, number in _MARKED.findall(edited))
        ends = [number + 1 for number in (*left, len(self._comments))]
        gaps = [_joined(self._gaps[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
        edited = _MARKED.sub(lambda it: gaps.pop(0) + self._comments.get((it[1], int(it[2])), "") + it[1], edited)
        return _STRAY.sub("", edited) + (gaps[0] if gaps[0].strip() else self._gaps[-1])


def _gap_before(editor: Editor, index: int) -> int:
    """Where the blank lines and comments that end here begin."""
    while index and editor.text[editor.line_start(index - 1) : index].strip()[:1] in ("", "#"):
        index = editor.line_start(index - 1)
    return index


def _joined(gaps: list[str]) -> str:
    """Those around sections that are gone, with no doubled blank line."""
    joined = gaps[0]
    for gap in gaps[1:]:
        joined += gap.lstrip("\r\n") if joined and not joined.splitlines()[-1].strip() else gap
    return joined
