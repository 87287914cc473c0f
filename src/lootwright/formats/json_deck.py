"""JSON. Places in the text come from the YAML parser, which reads JSON too."""

import json
import re
from typing import Any

from lootwright.errors import DeckError, Place, Problem
from lootwright.formats.document import Literal
from lootwright.formats.syntax import Span
from lootwright.formats.yaml_deck import YamlSource
from lootwright.tables.origin import Finding, Path


class JsonSource(YamlSource):
    def parse(self) -> Any:
        repeated: list[str] = []

        def read_map(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            values: dict[str, Any] = {}
            for key, value in pairs:
                if key in values:
                    repeated.append(key)
                values[key] = value
            return values

        try:
            numbers: dict[str, Any] = dict.fromkeys(("parse_int", "parse_float", "parse_constant"), Literal)
            document = self.shallow(json.loads(self.text, object_pairs_hook=read_map, **numbers))
        except json.JSONDecodeError as error:
            fix = "Check the quotes, commas and brackets here. JSON has no comments, and no comma before a ] or }."
            raise self.syntax_error(f"not valid JSON: {error.msg.lower()}", fix, error.pos) from None
        except RecursionError:
            raise self.too_deep() from None
        if repeated:
            self._report_repeated(repeated[0])
        return document

    def spans(self, paths: set[Path]) -> dict[Path, Span]:
        spelled = {tuple(json.loads(_for_yaml(json.dumps(path)))): path for path in paths}
        try:
            found = self.as_yaml().spans(paths | spelled.keys())
        except DeckError:
            return {}
        return {spelled.get(path, path): span for path, span in found.items()}

    def as_yaml(self) -> YamlSource:
        return YamlSource(self.name, _for_yaml(self.text))

    def _report_repeated(self, key: str) -> None:
        source = self.as_yaml()
        try:
            source.parse()
        except DeckError:
            source.findings = []
        unplaced = Problem(f'"{key}" is there twice', "Remove one, or rename it.", Place(self.name))
        self.findings += source.findings or [Finding(self, unplaced)]


def _for_yaml(text: str) -> str:
    """The same length, without what JSON may have and the YAML parser refuses: tabs, surrogates and some controls."""
    return (
        re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", "x", text)
        .replace("\t", " ")
        .replace("\\ud", "\\u0")
        .replace("\\uD", "\\u0")
    )


def write_json(document: Any) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"
