"""Two edits of one text, put together line by line."""

from difflib import SequenceMatcher
from typing import NamedTuple


class _Hunk(NamedTuple):
    start: int
    end: int
    is_mine: bool
    lines: list[str]


def merge(base: str, mine: str, theirs: str) -> tuple[str, int]:
    """The text with both edits, and how many clashes it has. A clash shows both sides between marks, as in Git."""
    if base in (mine, theirs):
        return theirs if base == mine else mine, 0
    newline = _newline(theirs)
    old, *sides = (_lines(text if text[-1:] in "\n" else text + newline) for text in (base, mine, theirs))
    hunks = sorted([*_hunks(old, sides[0], True), *_hunks(old, sides[1], False)])
    merged: list[str] = []
    done = clashes = 0
    while hunks:
        group = [hunks.pop(0)]
        start, end = group[0][:2]
        while hunks and (hunks[0].start < end or hunks[0][:2] == (start, end)):
            group.append(hunks.pop(0))
            end = max(end, group[-1].end)
        ours, others = (_applied(old, start, end, [it for it in group if it.is_mine == side]) for side in (True, False))
        merged += old[done:start]
        if len(group) == 1 or ours == others:
            merged += ours if group[0].is_mine else others
        else:
            merged += [f"<<<<<<< yours{newline}", *ours, f"======={newline}", *others, f">>>>>>> theirs{newline}"]
            clashes += 1
        done = end
    return "".join(merged + old[done:]), clashes


def with_line_endings(text: str, like: str) -> str:
    """A browser's editor makes every ending \\n. Lines that it did not change get their own back."""
    old, new = _lines(like), _lines(text)
    if "\r\n" not in like:
        return text
    written, done = [], 0
    for hunk in _hunks([line.replace("\r\n", "\n") for line in old], new, True):
        written += [*old[done : hunk.start], *[line.replace("\n", _newline(like)) for line in hunk.lines]]
        done = hunk.end
    return "".join(written + old[done:])


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + ([last] if last else [])


def _hunks(old: list[str], new: list[str], is_mine: bool) -> list[_Hunk]:
    changes = SequenceMatcher(None, old, new).get_opcodes()
    return [_Hunk(start, end, is_mine, new[first:last]) for kind, start, end, first, last in changes if kind != "equal"]


def _applied(old: list[str], start: int, end: int, hunks: list[_Hunk]) -> list[str]:
    lines = []
    for hunk in hunks:
        lines += old[start : hunk.start] + hunk.lines
        start = hunk.end
    return lines + old[start:end]
