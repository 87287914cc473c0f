"""YAML, read from the parser's events: they keep each scalar as typed, and tell where it stands."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

from lootwright import limits
from lootwright.errors import Problem
from lootwright.formats.document import JSON_LITERAL, Literal
from lootwright.formats.syntax import Span, TextSource
from lootwright.tables.origin import Finding, Path

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DUMPER: Any = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_EMPTY: Any = object()


class PunctuationFix(str):
    """The fix for a comma or a space that YAML reads otherwise than was meant. It holds for a lone value too."""


class YamlSource(TextSource):
    _is_foreign = False  # another program's may have empty values, and tags for its own classes

    def parse(self) -> Any:
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = self._repeated = self._deepest = self._open_anchors = 0
        self._check_spaces()
        self._events = self.read_events()
        documents: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if documents:
                    raise self.syntax_error("a deck is one document", 'Remove the second "---".', _start(event))
                documents.append(self._value(event, 0))
        del self._events, self._anchors
        return documents[0] if documents and documents[0] is not _EMPTY else {}

    def parse_data(self) -> Any:
        """Another program's YAML, where a value may be empty. One that a comma or colon has cut is still a mistake."""
        self._is_foreign = True
        return self.parse_whole()

    def spans(self, paths: set[Path]) -> dict[Path, Span]:
        found: dict[Path, Span] = {}
        events = self.read_events()

        def walk(event: Any, path: Path, key: int) -> int:
            end: int = event.end_mark.index
            if isinstance(event, yaml.CollectionStartEvent):
                for index, child in enumerate(events):
                    if isinstance(child, yaml.CollectionEndEvent):
                        end = child.end_mark.index if event.flow_style else end  # type: ignore[union-attr]
                        break
                    if isinstance(event, yaml.SequenceStartEvent):
                        end = walk(child, (*path, index), -1)
                    else:
                        end = walk(next(events), (*path, getattr(child, "value", "")), _start(child))
            if path in paths:
                found.setdefault(path, Span(_start(event), end, key))
            return end

        for event in events:
            if isinstance(event, yaml.NodeEvent):
                walk(event, (), -1)
        return found

    def read_events(self) -> Iterator[Any]:
        try:
            yield from iter(_LOADER(self.text).get_event, None)
        except yaml.MarkedYAMLError as error:
            index = error.problem_mark.index if error.problem_mark else 0
            if self.text[index : index + 1] == "\t" or "tab" in (error.problem or ""):
                raise self.syntax_error(
                    "YAML is not indented with tabs", PunctuationFix("Use spaces."), index
                ) from None
            fix = "Check the indentation and brackets here, and put text with : # [ ] { } or commas in quotes."
            raise self.syntax_error(f"not valid YAML: {error.problem}", fix, index) from None
        except (yaml.YAMLError, UnicodeError):
            index = next((at for at, each in enumerate(self.text) if not (each.isprintable() or each in "\t\r\n")), 0)
            raise self.syntax_error("YAML does not allow this character", "Remove it.", index) from None

    @staticmethod
    def scalar(event: Any) -> Any:
        value = event.value
        if event.style:
            return value
        return _plain_scalar(value)

    def _check_spaces(self) -> None:
        """Text from a web page has no-break spaces, which YAML takes for part of a name."""
        for event in self.read_events() if "\xa0" in self.text else ():
            if type(event) is yaml.ScalarEvent and not event.style and re.search("(^-?|:)\xa0", event.value):
                cause, index = "this is a no-break space", self.text.index("\xa0", _start(event))
                raise self.syntax_error(cause, PunctuationFix("Type a plain space, or put the text in quotes."), index)

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.ScalarEvent and event.anchor is event.tag is None and not self._open_anchors:
            return self.scalar(event)  # sizes matter only inside an anchor
        if kind is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.tag is not None and not self._is_foreign:
            raise self.syntax_error("a deck has no YAML tags", "Put text that starts with ! in quotes.", _start(event))
        before, deepest = self._values, self._deepest
        self._values += 1
        self._deepest = depth
        self._open_anchors += event.anchor is not None
        value: Any
        if kind is yaml.ScalarEvent:
            value = self.scalar(event)
            self._values += len(event.value) >> 6
        elif depth >= limits.DATA_NESTING:
            raise self.too_deep(_start(event))
        else:
            value = self._map(depth + 1) if kind is yaml.MappingStartEvent else self._list(depth + 1)
        if event.anchor is not None:
            self._open_anchors -= 1
            self._anchors[event.anchor] = value, self._values - before, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            fix = "Define it earlier with &, or put text that starts with * in quotes."
            raise self.syntax_error(f'there is no finished anchor "{event.anchor}"', fix, _start(event))
        value, size, height = self._anchors[event.anchor]
        self._values += size
        self._repeated += size
        self._deepest = max(self._deepest, depth + height)
        if self._deepest > limits.DATA_NESTING:
            raise self.too_deep(_start(event))
        if self._repeated > limits.ALIAS_VALUES:
            cause = f"aliases repeat more than the limit of {limits.ALIAS_VALUES:,} values"
            raise self.syntax_error(cause, "Put what is shared in a table of its own.", _start(event))
        return value

    def _list(self, depth: int) -> list[Any]:
        values = []
        for event in self._events:
            if type(event) is yaml.SequenceEndEvent:
                break
            if (value := self._value(event, depth)) is not _EMPTY:
                values.append(value)
            elif not self._is_foreign:
                self._report("an empty value", "Write something after the dash, or remove it.", event)
        return values

    def _map(self, depth: int) -> dict[str, Any]:
        values: dict[str, Any] = {}
        merged: list[Any] = []
        for event in self._events:
            if type(event) is yaml.MappingEndEvent:
                break
            key = self._value(event, depth)
            if not isinstance(key, str):
                raise self.syntax_error("a key must be a name", "Put it in quotes.", _start(event))
            value = self._value(next(self._events), depth)
            if value is _EMPTY:
                if (fix := self._fix_for_cut(key, event)) or not self._is_foreign:
                    self._report(f'"{key}" has no value', fix or 'Give it one, or write "" for empty text.', event)
            elif key in values:
                self._report(f'"{key}" is there twice', "Remove one, or rename it.", event)
            elif key == "<<" and not getattr(event, "style", None) and isinstance(value, dict | list):
                merged += value if isinstance(value, list) else [value]
                if not all(isinstance(base, dict) for base in merged):
                    self._report('"<<" merges maps, and this is not one', 'For a name, write "<<" in quotes.', event)
            else:
                values[str(key)] = value
        for base in merged:
            if isinstance(base, dict):
                values.update({key: value for key, value in base.items() if key not in values})
        return values

    def _follows_comma(self, event: Any) -> bool:
        return self.text[max(0, _start(event) - 20) : _start(event)].rstrip().endswith(",")

    def _fix_for_cut(self, key: str, event: Any) -> str:
        """For a key that has no value since a colon, a brace or a comma was misread; or else nothing."""
        if ":" in key:
            return PunctuationFix(f"Put a space after the colon: {': '.join(key.rsplit(':', 1))}")
        if re.search(r"\btext: *\{ *$", self.text[max(0, _start(event) - 20) : _start(event)]):
            return "To YAML, a brace at the start opens a map: put the whole text in quotes."
        if not self._follows_comma(event):
            return ""
        if key.rstrip("%").isdigit():
            return PunctuationFix("YAML ends a value at a comma: write numbers as 1000 or 0.5, and put text in quotes.")
        fix = 'YAML ends a value at a comma: put the whole value in quotes, as in "max(1, level)".'
        is_in_a_number = re.fullmatch("[0-9],[0-9]", self.text[max(0, _start(event) - 2) : _start(event) + 1])
        return PunctuationFix(
            "If this comma is part of a number, write 0.5 or 1000. If not, " * bool(is_in_a_number) + fix
        )

    def _report(self, cause: str, fix: str, event: Any) -> None:
        if len(self.findings) < 1000:
            place = self.place_at(_start(event), event.start_mark.line + 1)
            self.findings.append(Finding(self, Problem(cause, fix, place)))


@lru_cache(maxsize=4096)
def _plain_scalar(text: str) -> Any:
    return Literal(text) if JSON_LITERAL.fullmatch(text) else text or _EMPTY


def _start(event: Any) -> int:
    start: int = event.start_mark.index
    return start


def write_yaml(document: Any, *, flow: bool = False, at: Path = ()) -> str:
    """Tidy text, with an entry to a line. With `flow`, all on one line. `at` is where a piece of a deck belongs."""
    start = [yaml.StreamStartEvent(), yaml.DocumentStartEvent()]
    events = [*start, *_events_of(document, at, flow), yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    text: str = yaml.emit(events, Dumper=_DUMPER, width=10**9, allow_unicode=True)
    return text


def _events_of(value: Any, path: Path, flow: bool) -> Iterator[Any]:
    if isinstance(value, dict | list):
        is_block = len(path) < 2 or (path[0] == "tables" and path[2:] in ((), ("entries",)))
        flow = flow or not is_block
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, True, flow_style=flow)
        for key, each in value.items():
            yield _scalar(key, is_name=True)
            yield from _events_of(each, (*path, key), flow)
        yield yaml.MappingEndEvent()
    elif isinstance(value, list):
        yield yaml.SequenceStartEvent(None, None, True, flow_style=flow)
        for index, each in enumerate(value):
            yield from _events_of(each, (*path, index), flow)
        yield yaml.SequenceEndEvent()
    else:
        yield _scalar(value)


def _scalar(value: Any, is_name: bool = False) -> Any:
    if not isinstance(value, str):
        return yaml.ScalarEvent(None, None, (True, True), json.dumps(value))
    looks_literal = not is_name and not isinstance(value, Literal) and JSON_LITERAL.fullmatch(value)
    needs_quotes = value in ("", "<<") or looks_literal or not value.isprintable()
    return yaml.ScalarEvent(None, None, (True, True), str(value), style='"' if needs_quotes else None)
