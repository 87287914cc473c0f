"""Edits of YAML, and of JSON, whose brackets are YAML's."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml

from lootwright.formats.document import Literal
from lootwright.formats.editing.text import LINE_REST, Editor, Splice, Unsuited
from lootwright.formats.json_deck import JsonSource
from lootwright.formats.yaml_deck import YamlSource, write_yaml
from lootwright.tables.origin import Path

_UP_TO_DASH = re.compile(r"(?:\s|#[^\n]*\n|&\S+\s)*(?=-)")
_DEPTHS = {yaml.MappingStartEvent: 1, yaml.SequenceStartEvent: 1, yaml.MappingEndEvent: -1, yaml.SequenceEndEvent: -1}
_COLON = re.compile(r"\s*:")


@dataclass(slots=True)
class Node:
    """A value in the text. `head` is where its key or dash starts."""

    event: Any
    start: int
    end: int
    head: int
    key: "Node | None" = None
    members: list["Node"] = field(default_factory=list)

    @property
    def is_block(self) -> bool:
        return bool(self.members) and not self.event.flow_style

    @property
    def is_alias(self) -> bool:
        return isinstance(self.event, yaml.AliasEvent)

    def member(self, key: str | int) -> "Node | None":
        if isinstance(key, int):
            return self.members[key] if 0 <= key < len(self.members) and not self.members[key].key else None
        return next((each for each in self.members if each.key and getattr(each.key.event, "value", None) == key), None)

    def walk(self) -> Iterator["Node"]:
        if self.key:
            yield self.key
        yield self
        for each in self.members:
            yield from each.walk()


class YamlEditor(Editor):
    @cached_property
    def root(self) -> Node | None:
        assert isinstance(self.source, YamlSource)
        events = (self.source.as_yaml() if isinstance(self.source, JsonSource) else self.source).read_events()
        return next((self._read(event, events, 0) for event in events if isinstance(event, yaml.NodeEvent)), None)

    def find(self, path: Path) -> Node:
        node = self.root
        for key in path:
            node = node and node.member(key)
        if node is None:
            raise Unsuited
        return node

    def inline(self, value: Any) -> str:
        """As it is written between brackets."""
        return write_yaml([value], flow=True).strip()[1:-1]

    def replace(self, path: Path, value: Any) -> str:
        return self.replace_all({path: value})

    def replace_all(self, values: Mapping[Path, Any]) -> str:
        """A key that its map lacks is added. So one that `<<` merged in is outranked."""
        splices: list[Splice] = []
        lacking: dict[Path, dict[Any, Any]] = {}
        for path, value in values.items():
            if path and self.find(path[:-1]).member(path[-1]) is None:
                lacking.setdefault(path[:-1], {})[path[-1]] = value
            else:
                splices.append(self._replacement(path, value))
        for parent, members in lacking.items():
            splices += self._addition(parent, members)
        return self.spliced(*splices)

    def _replacement(self, path: Path, value: Any) -> Splice:
        parent, node = self.find(path[:-1]), self.find(path)
        if self.text.startswith('"', node.start) and not node.members and self.inline(value).startswith("'"):
            return node.start, node.end, json.dumps(value, ensure_ascii=False)  # in the quotes that it had
        if not parent.is_block or not node.key:
            return node.start, node.end, self.inline(value)
        keeps_brackets = node.members and not node.is_block
        written = " " + self.inline(value) if keeps_brackets else self._after_colon(path, value, self._indent(node))
        if not node.is_block and written.startswith(" "):
            return node.start, node.end, written[1:]
        colon = _COLON.match(self.text, node.key.end)
        if colon is None:
            raise Unsuited
        rest = LINE_REST.match(self.text, colon.end() if node.is_block else node.end)
        comment = rest["comment"] if rest else ""
        end = rest.end() if rest and not node.is_block else self._line_end(node.end)
        return colon.end(), end, comment + written if written.startswith("\n") else written + comment

    def add(self, parent: Path, members: Mapping[Any, Any]) -> str:
        if self.root is None or self.root.start == self.root.end:
            lines = [self._block_member((key,), value, "") + "\n" for key, value in members.items()]
            gap = "\n" if self.text and not self.text.endswith("\n") else ""
            return self.spliced((len(self.text), len(self.text), gap + "".join(lines)))
        return self.spliced(*self._addition(parent, members))

    def _addition(self, parent: Path, members: Mapping[Any, Any]) -> list[Splice]:
        node = self.find(parent)
        if not node.members:
            is_map = isinstance(node.event, yaml.MappingStartEvent)
            return [self._replacement(parent, dict(members) if is_map else list(members.values()))]
        last = node.members[-1]
        indent, rest = self._indent(last), LINE_REST.match(self.text, last.end)
        if node.is_block:
            is_spaced = len(node.members) > 1 and re.search(r"\n\s*\n", self.text[node.members[-2].end : last.head])
            gap, end = "\n\n" if is_spaced else "\n", self._line_end(last.end)
            lines = [gap + indent + self._block_member((*parent, key), it, indent) for key, it in members.items()]
            return [(end, end, "".join(lines))]
        lines = [self._flow_member(key, value, last) for key, value in members.items()]
        if not self.starts_line(last.head) or rest is None:
            return [(last.end, last.end, ", " + ", ".join(lines))]
        written = ",".join(f"\n{indent}{line}" for line in lines) + ("," if rest["comma"] else "")
        return [(last.end, last.end, "" if rest["comma"] else ","), (rest.end(), rest.end(), written)]

    def remove(self, path: Path) -> str:
        parent, node = self.find(path[:-1]), self.find(path)
        if len(parent.members) == 1:
            return self.replace(path[:-1], {} if node.key else [])
        index = next(at for at, each in enumerate(parent.members) if each is node)
        rest = LINE_REST.match(self.text, node.end)
        is_last = index == len(parent.members) - 1
        if rest and self.starts_line(node.head):
            lines = self.lines_of(path, node.head, rest.end())
            before = LINE_REST.match(self.text, parent.members[index - 1].end)
            if is_last and not rest["comma"] and before and before["comma"]:
                return self.spliced((*before.span("comma"), ""), lines)
            return self.spliced(lines)
        if is_last:
            return self.spliced((parent.members[index - 1].end, node.end, ""))
        if parent.is_block and rest:  # the key beside a dash: comments on the lines below it stay
            return self.spliced((node.head, len(self.text) - len(self.text[rest.end() :].lstrip()), ""))
        return self.spliced((node.head, parent.members[index + 1].head, ""))

    def move(self, parent: Path, old: int, new: int) -> str:
        members = self.find(parent).members[min(old, new) : max(old, new) + 1]
        return self.rotated([(each.head, each.end) for each in members], forward=old < new)

    def rename(self, path: Path, key: str) -> str:
        old = self.find(path).key
        assert old is not None
        return self.spliced((old.start, old.end, self._key(key, self.find(path[:-1]).is_block)))

    def spell_out(self, path: Path, entries: list[Any]) -> str:
        node = self.find(path)
        if len(node.members) != len(entries) or not entries:
            raise Unsuited
        dash = "- " if node.is_block else ""
        lines = [(it.head, it.end, dash + self.inline(entry)) for it, entry in zip(node.members, entries, strict=True)]
        if node.is_block:
            return self.spliced(*lines)
        opening = self.text.index("{", node.start)
        return self.spliced((opening, opening + 1, "["), *lines, (node.end - 1, node.end, "]"))

    def unshared(self, path: Path) -> str:
        way = [self.find(())]
        for key in path:
            if (member := way[-1].member(key)) is None:
                break
            way.append(member)
        touched = {id(node) for node in (*way, *way[-1].walk())}
        anchors: dict[str, Node] = {}
        values: dict[int, Any] = {}
        splices: list[Splice] = []

        def value_of(node: Node) -> Any:
            if node.is_alias:
                anchored = anchors[node.event.anchor]
                if node is way[-1] or id(anchored) in touched:
                    splices.append((node.start, node.end, self.inline(values[id(anchored)])))
                return values[id(anchored)]
            value: Any
            if isinstance(node.event, yaml.ScalarEvent):
                value = YamlSource.scalar(node.event)
            elif isinstance(node.event, yaml.MappingStartEvent):
                value = {value_of(each.key): value_of(each) for each in node.members if each.key}
            else:
                value = [value_of(each) for each in node.members]
            if node.event.anchor:
                anchors[node.event.anchor], values[id(node)] = node, value
            return value

        value_of(way[0])
        if not splices:
            raise Unsuited
        return self.spliced(*splices)

    def _read(self, event: Any, events: Iterator[Any], depth: int) -> Node:
        node = Node(event, event.start_mark.index, event.end_mark.index, event.start_mark.index)
        if not isinstance(event, yaml.CollectionStartEvent):
            if getattr(event, "style", None) in ("|", ">"):
                node.end = node.start + len(self.text[node.start : node.end].rstrip())
            return node
        while not isinstance(child := next(events), yaml.CollectionEndEvent):
            member = self._read(child, events, depth + 1)
            if isinstance(event, yaml.MappingStartEvent):
                is_aside = depth == 1 < len(self.focus) and getattr(child, "value", None) not in (self.focus[1], "<<")
                key, member = member, _skip(events) if is_aside else self._read(next(events), events, depth + 1)
                member.key, member.head = key, key.start
            elif not event.flow_style:
                dash = _UP_TO_DASH.match(self.text, node.members[-1].end if node.members else node.start)
                member.head = dash.end() if dash else member.start
            node.members.append(member)
        node.end = node.members[-1].end if node.is_block else child.end_mark.index  # type: ignore[union-attr]
        return node

    def _indent(self, node: Node) -> str:
        return re.sub(r"[^\t]", " ", self.text[self.line_start(node.head) : node.head])

    def _line_end(self, index: int) -> int:
        rest = LINE_REST.match(self.text, index)
        return rest.end() if rest else index

    def _key(self, key: str, in_block: bool) -> str:
        written = write_yaml({key: 0}, flow=not in_block).strip()
        if written.startswith(("? ", "{? ")):  # how a long key, or one of several lines, is emitted
            return json.dumps(key, ensure_ascii=False)
        return written[:-3] if in_block else written[1:-4]

    def _flow_member(self, key: str | int, value: Any, sibling: Node) -> str:
        return f"{self._key(key, False)}: {self.inline(value)}" if isinstance(key, str) else self.inline(value)

    def _block_member(self, path: Path, value: Any, indent: str) -> str:
        if isinstance(path[-1], int):
            return f"- {self.inline(value)}"
        return f"{self._key(path[-1], True)}:{self._after_colon(path, value, indent)}"

    def _after_colon(self, path: Path, value: Any, indent: str) -> str:
        if not isinstance(value, dict | list):
            return write_yaml({"k": value}).rstrip("\n")[2:]
        written = write_yaml(value, at=path).rstrip("\n")
        if written.startswith(("[", "{")):
            return " " + written
        if isinstance(value, dict):
            written = re.sub(r"(?m)^( *)- ", r"\1  - ", written)
        return "\n" + textwrap.indent(written, indent + "  ")


class JsonEditor(YamlEditor):
    def inline(self, value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self._key(key, False)}: {self.inline(it)}" for key, it in value.items()) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(self.inline, value)) + "]"
        return str(value) if isinstance(value, Literal) else json.dumps(value, ensure_ascii=False)

    def _key(self, key: str, in_block: bool) -> str:
        return json.dumps(key, ensure_ascii=False)

    def _flow_member(self, key: str | int, value: Any, sibling: Node) -> str:
        """A member to a line, if its neighbour has that."""
        if not (sibling.members and self.starts_line(sibling.members[0].head) and isinstance(value, dict) and value):
            return super()._flow_member(key, value, sibling)
        inner = sibling.members[-1]
        lines = ",\n".join(self._indent(inner) + self._flow_member(name, it, inner) for name, it in value.items())
        head = f"{self._key(key, False)}: " if isinstance(key, str) else ""
        return f"{head}{{\n{lines}\n{self._indent(sibling)}}}"


def _skip(events: Iterator[Any]) -> Node:
    """Passes over a value, such as one of a thousand other tables, without noting where its parts are."""
    depth = 0
    for event in events:
        depth += _DEPTHS.get(type(event), 0)
        if not depth:
            break
    return Node(event, 0, 0, 0)
