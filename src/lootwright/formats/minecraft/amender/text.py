"""Changes to a parsed JSON file, made in its text so that every other byte stays."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lootwright.files import decode, encoded_like
from lootwright.formats.editing.text import Splice
from lootwright.formats.editing.yaml_editor import JsonEditor
from lootwright.formats.json_deck import JsonSource
from lootwright.tables.origin import Path

KEPT = "\0kept"  # in a new value, this stands for the text of the old one


class Change(NamedTuple):
    """A value for a key of an object or an index of a list. In a list, one that `inserts` goes before that index."""

    holder: Any
    key: str | int
    value: Any
    inserts: bool = False


def paths_in(value: Any, path: Path = ()) -> Iterator[tuple[int, Path]]:
    """The identity of each object and list, and where it is."""
    if isinstance(value, dict | list):
        yield id(value), path
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from paths_in(each, (*path, key))


def changed(data: bytes, name: str, document: Any, changes: Iterable[Change]) -> bytes:
    text, paths = decode(data, name), dict(paths_in(document))
    editor = JsonEditor(JsonSource(name, text), document)
    splices = [_splice(editor, paths[id(each.holder)], each) for each in changes]
    return encoded_like(editor.spliced(*splices), text, data)


def _splice(editor: JsonEditor, path: Path, change: Change) -> Splice:
    """New text is spaced as its neighbours are."""
    holder, key, value, inserts = change
    node, text = editor.find(path), editor.text
    if not node.members:
        return node.start + 1, node.start + 1, _written(value, text, "")
    if not inserts and (old := node.member(key)):
        if isinstance(holder[key], float) and type(value) is int:
            value = float(value)
        written = _written(
            value, text, _space_before(text, old.head) if old.members or editor.starts_line(old.head) else ""
        )
        return old.start, old.end, written.replace(json.dumps(KEPT), text[old.start : old.end])
    last = node.members[-1]
    space = _space_before(text, last.head) or (" " if len(node.members) == 1 and '": ' in text else "")
    written = _written(value, text, space)
    if isinstance(key, str):
        written = json.dumps(key) + text[last.key.end : last.start] + written if last.key else written
    elif key < len(node.members):
        return node.members[key].head, node.members[key].head, f"{written},{space}"
    return last.end, last.end, f",{space}{written}"


def _space_before(text: str, index: int) -> str:
    start = index
    while text[start - 1].isspace():
        start -= 1
    return re.sub(r"(?s).*\n", "\n", text[start:index])


def _written(value: Any, text: str, space: str) -> str:
    """On several lines, if it starts on a line of its own."""
    if "\n" in space and (indent := re.search(r"\n([ \t]+)", text)):
        return json.dumps(value, indent=indent[1]).replace("\n", space)
    return json.dumps(value, separators=(", ", ": ") if '": ' in text else (",", ":"))
