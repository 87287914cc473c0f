"""Edits of a deck file's text that keep its comments, order, layout and line endings.

A path is as in `entry.origin.path`. An entry may be named by its index, or by its item if it is `item: weight`.
An edit changes that one place: a YAML alias that would carry it elsewhere is written out.

>>> file = EditedFile("a.yaml", "tables: {t: {entries: {axe: 1}}} # ours")
>>> file.set_value(("tables", "t", "entries", "axe", "weight"), 5).text
'tables: {t: {entries: {axe: 5}}} # ours'
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import yaml

from lootwright.errors import DeckError, UsageError
from lootwright.formats.deck_files import text_source
from lootwright.formats.document import long_entries
from lootwright.formats.editing.text import Editor, Unsuited, is_same, value_at
from lootwright.formats.editing.toml_editor import TomlEditor
from lootwright.formats.editing.yaml_editor import JsonEditor, YamlEditor
from lootwright.formats.json_deck import JsonSource
from lootwright.formats.yaml_deck import YamlSource
from lootwright.tables.origin import Path


def count_aliases(name: str, text: str) -> int:
    """An edit that lessens it has written one out."""
    is_yaml = isinstance(text_source(name, text), YamlSource)
    return sum(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)) if is_yaml and "*" in text else 0


class EditedFile:
    """A text and its document, through several edits. The file's name tells its format."""

    def __init__(self, name: str, text: str, document: Any = None) -> None:
        self.name = name
        self.text = text
        self.document = parse(name, text) if document is None else document

    def set_value(self, path: Path, value: Any) -> "EditedFile":
        """Keys that are missing are added. An entry in a short form is spelt out if the value needs that."""
        path = self._as_written(path)
        if _is_in_entries(path) and isinstance(path[3], str):
            if path[4:] == ("weight",) or not (path[4:] or isinstance(value, dict)):
                return self._set(path[:4], value)
            if path[4:] == ("item",) and (value == path[3] or str(value) not in value_at(self.document, path[:3])):
                return self.rename(path[:4], str(value))
            path = self._spell_out(path[:3])._as_written(path)
        if _is_in_entries(path) and path[4:] and not isinstance(item := value_at(self.document, path[:4]), dict):
            if path[4:] == ("item",):
                return self._set(path[:4], value)
            self._set(path[:4], {"item": item})
        return self._set(path, value)

    def set_values(self, values: Mapping[Path, Any]) -> "EditedFile":
        """Replaces many values that are there, where it can for the cost of one."""
        intended = self.document
        for path, value in values.items():
            value_at(intended, path)
            intended = _replaced(intended, path, value)
        try:
            return self._prove((), intended, lambda it: it.replace_all(values))
        except UsageError:
            for path, value in values.items():
                self._set(path, value)
            return self

    def remove(self, path: Path) -> "EditedFile":
        """If it is there. The comments of a table or an entry go with it, as they do when it moves."""
        path = self._as_written(path)
        if _is_in_entries(path) and path[4:] in (("item",), ("weight",)):
            if isinstance(path[3], str):
                path = self._spell_out(path[:3])._as_written(path)
            elif path[4] == "item" and not isinstance(value_at(self.document, path[:4]), dict):
                return self._set(path[:4], {})
        if value_at(self.document, path, ...) is ...:
            return self
        members = _members(value_at(self.document, path[:-1]))
        return self._change(path[:-1], [each for each in members if each[0] != path[-1]], lambda it: it.remove(path))

    def append(self, path: Path, values: Sequence[Any]) -> "EditedFile":
        """Adds to the end of a list, or of entries."""
        path = self._as_written(path)
        listed = value_at(self.document, path, None)
        if listed is None:
            return self._set(path, list(values))
        if isinstance(listed, dict) and len(path) == 3 and _is_in_entries((*path, 0)):
            short = [each for each in long_entries(values) if each.keys() - {"weight"} == {"item"}]
            weights = {str(each["item"]): each.get("weight", 1) for each in short}
            if len(weights) == len(values) and weights.keys().isdisjoint(listed):
                return self._add(path, weights)
            self._spell_out(path)
        elif not isinstance(listed, list):
            raise UsageError.at(self.name, f"{path[-1]} is not a list", "Make it one first.")
        return self._add(path, dict(enumerate(values, len(listed))))

    def move(self, path: Path, index: int) -> "EditedFile":
        path = self._as_written(path)
        value_at(self.document, path)
        members = _members(value_at(self.document, path[:-1]))
        old, new = [key for key, _ in members].index(path[-1]), max(0, min(index, len(members) - 1))
        members.insert(new, members.pop(old))
        return self if old == new else self._change(path[:-1], members, lambda it: it.move(path[:-1], old, new))

    def rename(self, path: Path, key: str) -> "EditedFile":
        """Changes the key that ends the path, and nothing that refers to it."""
        path = self._as_written(path)
        value_at(self.document, path)
        parent = value_at(self.document, path[:-1])
        if key == path[-1]:
            return self
        if key in parent:
            raise UsageError.at(self.name, f'"{key}" is there already', "Choose another name.")
        members = [(key if old == path[-1] else old, value) for old, value in parent.items()]
        return self._change(path[:-1], members, lambda it: it.rename(path, key))

    def _as_written(self, path: Path) -> Path:
        """The path, with its entry named as the text names it."""
        entries = value_at(self.document, path[:3], None) if _is_in_entries(path) else None
        if isinstance(entries, dict) and isinstance(path[3], int) and path[3] < len(entries):
            return (*path[:3], list(entries)[path[3]], *path[4:])
        if isinstance(entries, list) and isinstance(path[3], str):
            items = [each.get("item") for each in long_entries(entries)]
            if path[3] in items:
                return (*path[:3], items.index(path[3]), *path[4:])
        return tuple(path)

    def _set(self, path: Path, value: Any) -> "EditedFile":
        while path and value_at(self.document, path[:-1], ...) is ...:
            if not isinstance(path[-1], str):
                value_at(self.document, path)
            path, value = path[:-1], {path[-1]: value}
        parent, old = value_at(self.document, path[:-1]), value_at(self.document, path, ...)
        if old is not ...:
            if is_same(old, value):
                return self
            return self._prove(path, value, lambda it: it.replace(path, value))
        if path[-1] != len(parent) if isinstance(parent, list) else not isinstance(parent, dict):
            value_at(self.document, path)
        return self._add(path[:-1], {path[-1]: value})

    def _add(self, path: Path, members: Mapping[Any, Any]) -> "EditedFile":
        every = [*_members(value_at(self.document, path)), *members.items()]
        return self._change(path, every, lambda it: it.add(path, members))

    def _spell_out(self, path: Path) -> "EditedFile":
        entries = long_entries(value_at(self.document, path))
        return self._prove(path, entries, lambda it: it.spell_out(path, entries))

    def _change(self, path: Path, members: list[tuple[Any, Any]], edit: Callable[[Editor], str]) -> "EditedFile":
        is_map = isinstance(value_at(self.document, path), dict)
        return self._prove(path, dict(members) if is_map else [value for _, value in members], edit)

    def _prove(self, path: Path, value: Any, edit: Callable[[Editor], str]) -> "EditedFile":
        """Keeps the smallest edit whose text parses back to the document with `value` at `path`."""
        intended = _replaced(self.document, path, value)
        rewrites = [_rewriting(path[:length], intended) for length in range(len(path), 1, -1)]
        for attempt in (edit, *rewrites):
            for unshare in (False, True):
                with suppress(Unsuited, DeckError):
                    text = self._editor(self.text, ()).unshared(path) if unshare else self.text
                    text = attempt(self._editor(text, path))
                    if attempt is not edit and text.count("#") < self.text.count("#"):
                        continue  # writing a larger part afresh would lose its comments
                    if is_same(document := parse(self.name, text), intended):
                        self.text, self.document = text, document
                        return self
        where = ".".join(map(str, path)) or "the file"
        raise UsageError.at(self.name, f"{where} is laid out in a way that cannot be edited safely", "Edit it by hand.")

    def _editor(self, text: str, focus: Path) -> Editor:
        source = text_source(self.name, text)
        if isinstance(source, JsonSource):
            return JsonEditor(source, self.document, focus)
        return (YamlEditor if isinstance(source, YamlSource) else TomlEditor)(source, self.document, focus)


def parse(name: str, text: str) -> Any:
    return text_source(name, text).parse_whole()


def _is_in_entries(path: Path) -> bool:
    return len(path) > 3 and (path[0], path[2]) == ("tables", "entries")


def _members(container: Any) -> list[tuple[Any, Any]]:
    return list(container.items() if isinstance(container, dict) else enumerate(container))


def _replaced(document: Any, path: Path, value: Any) -> Any:
    """Copies only the way down, since aliases make several places one object."""
    if not path:
        return value
    copy = document.copy()
    copy[path[0]] = _replaced(document[path[0]], path[1:], value)
    return copy


def _rewriting(path: Path, document: Any) -> Callable[[Editor], str]:
    return lambda editor: editor.replace(path, value_at(document, path))
