"""Edits of TOML, through tomlkit."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit import items

from lootwright.errors import UsageError
from lootwright.formats.document import Literal
from lootwright.formats.editing.text import LINE_REST, Editor, Unsuited, value_at
from lootwright.formats.editing.toml_headers import Headers
from lootwright.tables.origin import Path

_MARKER = "lootwright-marker"
_KEY_BEFORE = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+)[ \t]*=[ \t]*$""")


class TomlEditor(Editor):
    def replace(self, path: Path, value: Any) -> str:
        def put(parent: Any) -> None:
            is_section = isinstance(parent[path[-1]], items.Table) and isinstance(value, dict)
            parent[path[-1]] = _section(value, path) if is_section else _inline(value, _has_lines(path, parent))

        return self._edited(path[:-1], put)

    def add(self, parent: Path, members: Mapping[Any, Any]) -> str:
        def put(container: Any) -> None:
            if isinstance(container, items.Array) and not container and "#" not in container.as_string():
                container.multiline(parent[-1] in ("entries", "expect"))
            for key, value in members.items():
                path = (*parent, key)
                if isinstance(container, list):
                    container.append(_section(value, path) if isinstance(container, items.AoT) else _inline(value))
                elif isinstance(value, dict) and len(path) < 3 and not isinstance(container, items.InlineTable):
                    container[key] = _section(value, path)
                else:
                    container[key] = _inline(value, _has_lines(path, container))

        return self._edited(parent, put)

    def remove(self, path: Path) -> str:
        with suppress(Unsuited):
            if not isinstance(_inside(tomlkit.parse(self.text), path), items.Table | items.AoT):
                ((start, end),) = self._places([path])
                if self.starts_line(start) and (rest := LINE_REST.match(self.text, end)):
                    return self.spliced(self.lines_of(path, start, rest.end()))
        if path[:-1] and len(siblings := value_at(self.document, path[:-1])) == 1:  # or its parent would go too
            return self.replace(path[:-1], type(siblings)())
        return self._edited(path[:-1], lambda parent: parent.__delitem__(path[-1]))

    def move(self, parent: Path, old: int, new: int) -> str:
        container = value_at(self.document, parent)
        keys = list(container if isinstance(container, dict) else range(len(container)))
        paths = [(*parent, key) for key in keys[min(old, new) : max(old, new) + 1]]
        if isinstance(_inside(tomlkit.parse(self.text), parent), items.AoT):
            return self._edited(parent, lambda sections: sections.insert(new, sections.pop(old)))
        return self.rotated(self._places(paths), forward=old < new)

    def rename(self, path: Path, key: str) -> str:
        """A key may be in many [headers]. Each look-alike is swapped for a marker, to see if it is this key."""
        old = str(path[-1])
        spellings = "|".join(map(re.escape, (json.dumps(old, ensure_ascii=False), json.dumps(old), f"'{old}'", old)))
        splices = []
        for found in re.finditer(rf"(?<![\w-])(?:{spellings})(?=[ \t]*[.=\]])", self.text):
            with suppress(ValueError):
                if _has_marker(tomllib.loads(self.spliced((*found.span(), _MARKER))), path[:-1]):
                    splices.append((*found.span(), tomlkit.key(key).as_string()))
        return self.spliced(*splices)

    def spell_out(self, path: Path, entries: list[Any]) -> str:
        """A [section] of weights becomes a [[section]] for each entry, so that the comments stay in place."""
        if isinstance(_inside(tomlkit.parse(self.text), path), items.InlineTable) or not entries:
            raise Unsuited
        paths = [(*path, entry["item"]) for entry in entries]
        spans = self.source.spans(set(paths))
        if len(spans) < len(paths):
            raise Unsuited
        headers = list(re.finditer(r"(?m)^[ \t]*(\[[^\n#]*\])", self.text[: spans[paths[0]].start]))
        if not headers:
            raise Unsuited
        header = f"[{headers[-1][1]}]"
        splices = [(*headers[-1].span(1), header)]
        for index, entry in enumerate(entries):
            start = spans[paths[index]].start
            lines = f"item = {_inline(entry['item']).as_string()}\nweight = "
            splices.append((self.line_start(start), start, f"{header}\n{lines}" if index else lines))
        return self.spliced(*splices)

    def _places(self, paths: list[Path]) -> list[tuple[int, int]]:
        """Of each value, with its key."""
        spans = self.source.spans(set(paths))
        if len(spans) < len(paths):
            raise Unsuited
        places = []
        for start, end, _ in map(spans.__getitem__, paths):
            key = _KEY_BEFORE.search(self.text, self.line_start(start), start)
            places.append((key.start() if key else start, end))
        return places

    def _edited(self, path: Path, edit: Callable[[Any], object]) -> str:
        headers = Headers(self)
        try:
            edit(_inside(document := tomlkit.parse(headers.marked), path))
        except UsageError:
            raise
        except (tomlkit.exceptions.TOMLKitError, TypeError, ValueError, LookupError):
            raise Unsuited from None
        text = headers.restored(tomlkit.dumps(document))
        return re.sub(r"\r?\n", "\r\n", text) if self.text.count("\r\n") == self.text.count("\n") > 0 else text


def _inside(document: Any, path: Path) -> Any:
    for key in path:
        document = document[key]
    return document


def _has_marker(document: Any, path: Path) -> bool:
    found = value_at(document, path, None)
    return isinstance(found, dict) and _MARKER in found


def _has_lines(path: Path, parent: Any) -> bool:
    return path[-1] in ("entries", "expect") and not isinstance(parent, items.InlineTable)


def _section(keys: Any, path: Path) -> Any:
    if not isinstance(keys, dict):
        raise Unsuited
    holds_tables = path == ("tables",)
    section = tomlkit.table(is_super_table=holds_tables and bool(keys))
    for key, value in keys.items():
        inner = (*path, key)
        section[key] = _section(value, inner) if holds_tables else _inline(value, _has_lines(inner, section))
    return section


def _inline(value: Any, has_lines: bool = False) -> Any:
    if isinstance(value, Literal):
        value = json.loads(value)
    if value is None:
        raise UsageError("TOML has no null", 'Write "null" in quotes, or leave the key out.')
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(each) for key, each in value.items()})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(has_lines)
    return tomlkit.item(value)
