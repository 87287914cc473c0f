"""What the three deck file formats have in common."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.errors import AT_KEY, DeckError, Place, Problem
from lootwright.tables.origin import Path, Source

_LONGEST_LINE = 10_000  # in a longer one, such as minified JSON, no column is looked for


class Span(NamedTuple):
    """Where a value stands in a text, and where its key starts (or -1), in characters."""

    start: int
    end: int
    key: int = -1


class TextSource(Source):
    """A deck file's text. Each format says how it is parsed, and where the value at a path stands."""

    def __init__(self, name: str, text: str) -> None:
        super().__init__(name)
        self.text = text

    def parse(self) -> Any:
        """Maps, lists and scalars. Raises DeckError if the text is not in this format."""
        raise NotImplementedError

    def parse_whole(self) -> Any:
        """The same, if no line was misread: what that left out would only raise false alarms, or be lost."""
        document = self.parse()
        if self.findings:
            raise DeckError([finding.problem for finding in self.findings])
        return document

    def spans(self, paths: set[Path]) -> dict[Path, Span]:
        """Those of the paths that the text has. Found on demand, so that a good file costs nothing."""
        raise NotImplementedError

    def places(self, problems: Sequence[Problem]) -> list[Place]:
        spans = self.spans({each.path[:length] for each in problems for length in range(len(each.path) + 1)})
        starts = [self._start(problem, spans) for problem in problems]
        lines: dict[int | None, int] = {}
        line, counted = 1, 0
        for start in sorted(start for start in starts if start is not None):
            line += self.text.count("\n", counted, start)
            lines[start], counted = line, start
        return [
            problem.place._replace(file=self.name) if start is None else self.place_at(start, lines[start])
            for problem, start in zip(problems, starts, strict=True)
        ]

    def place_at(self, index: int, line: int | None = None) -> Place:
        line = line or self.text.count("\n", 0, index) + 1
        start = self.text.rfind("\n", max(0, index - _LONGEST_LINE), index) + 1
        if index - start > _LONGEST_LINE:
            return Place(self.name, line)
        return Place(self.name, line, index - start + 1, self.text[start : index + 200].partition("\n")[0])

    def syntax_error(self, cause: str, fix: str, index: int) -> DeckError:
        return DeckError([Problem(cause, fix, self.place_at(index))])

    def too_deep(self, index: int = 0) -> DeckError:
        return self.syntax_error(f"nested more than the limit of {limits.DATA_NESTING} deep", "Flatten it.", index)

    def shallow(self, document: Any) -> Any:
        """The document, if it is within the limit on nesting."""
        if not is_shallow(document):
            raise self.too_deep()
        return document

    def _start(self, problem: Problem, spans: dict[Path, Span]) -> int | None:
        if problem.place.line:
            return None  # found while parsing, and already placed
        path = problem.path
        while path and path not in spans:
            path = path[:-1]
        if not path:
            return None
        start, end, key = spans[path]
        value = self.text[start : min(end, start + limits.FORMULA_LENGTH + 2)]
        if problem.offset is not None and problem.offset >= 0:
            return start + max(0, value.find(problem.place.text)) + problem.offset * (problem.place.text in value)
        spreads = "\n" in value.strip() or "\n" in self.text[max(key, start - 200) : start]
        return key if key >= 0 and (problem.offset == AT_KEY or spreads) else start


def is_shallow(document: Any) -> bool:
    level = [document]
    for _ in range(limits.DATA_NESTING + 1):
        level = [each for each in level if isinstance(each, dict | list)]
        if not level:
            return True
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
    return False
