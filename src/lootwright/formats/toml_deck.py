"""TOML. The standard library reads it, and tomlkit, which keeps the layout, finds places and writes."""

import re
import tomllib
from typing import Any

from lootwright.errors import UsageError
from lootwright.formats.syntax import Span, TextSource
from lootwright.tables.origin import Path

_MARKER = "\ue000marker"
_LOCATING_BUDGET = 3_000_000  # characters written in all, since each place costs a copy of the file


class TomlSource(TextSource):
    def parse(self) -> Any:
        try:
            return self.shallow(tomllib.loads(self.text))
        except ValueError as error:
            cause, _, where = str(error).partition(" (at ")
            index = len(self.text.rstrip())
            if spot := re.fullmatch(r"line (\d+), column (\d+)\)", where):
                index = sum(len(line) + 1 for line in self.text.split("\n")[: int(spot[1]) - 1]) + int(spot[2]) - 1
            fix = 'Check the quotes and brackets here. Formulas and percentages are text: chance = "25%".'
            raise self.syntax_error(f"not valid TOML: {cause[:1].lower()}{cause[1:100]}", fix, index) from None
        except RecursionError:
            raise self.too_deep() from None

    def spans(self, paths: set[Path]) -> dict[Path, Span]:
        """No TOML library tells positions. So each value in turn is swapped for a marker, which is looked for."""
        import tomlkit

        found: dict[Path, Span] = {}
        allowed = _LOCATING_BUDGET // (len(self.text) + 1)
        document = tomlkit.parse(self.text) if allowed > 10 else {}
        for path in sorted(paths, key=lambda path: (-len(path), repr(path)))[:allowed]:
            parent, key, value, is_whole = _first_inline_value(document, path)
            if value is None:
                continue
            parent[key] = _MARKER
            start = tomlkit.dumps(document).find(_MARKER) - 1
            parent[key] = value
            end = start + len(value.as_string())
            key_start = self.text.rfind(key, 0, start) if isinstance(key, str) else -1
            found[path] = Span(start, end, key_start) if is_whole else Span(max(key_start, 0), end)
        return found


def _first_inline_value(document: Any, path: Path) -> tuple[Any, Any, Any, bool]:
    """The value at a path, with its parent and key. For a [section], which has no one place, its first value."""
    from tomlkit import items

    parent, key, value = None, None, document
    try:
        for key in path:
            parent, value = value, value[key]
            value = items.item(value) if isinstance(value, bool) else value
        is_whole = True
        while isinstance(value, dict | items.AoT) and not isinstance(value, items.InlineTable):
            parent, key, is_whole = value, next(iter(value)) if isinstance(value, dict) else 0, False
            value = items.item(parent[key]) if isinstance(parent[key], bool) else parent[key]
    except (LookupError, TypeError, StopIteration):
        return None, None, None, False
    return parent, key, value if isinstance(value, items.Item) else None, is_whole


def write_toml(document: Any) -> str:
    import tomlkit

    try:
        return tomlkit.dumps(document)
    except tomlkit.exceptions.ConvertError:
        raise UsageError("TOML has no null, which this deck's data holds", "Write it as YAML or JSON.") from None
