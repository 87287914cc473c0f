"""Where each piece of a deck was written, so that a mistake can be shown there."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lootwright.errors import DeckError, Place, Problem

Path = tuple[str | int, ...]


class Source:
    """A file that is being read. It gathers mistakes, so that all of them can be listed at the end."""

    def __init__(self, name: str = "") -> None:
        self.name = name
        self.location = name if "://" in name or not name else os.path.abspath(name)  # whatever folder comes later
        self.findings: list[Finding] = []
        self.remarks: list[str] = []  # the few words that every command prints, on what the reader had to guess

    def check_inputs(self, inputs: Mapping[str, Any]) -> None:
        """A format whose inputs have limits overrides this."""

    def places(self, problems: Sequence[Problem]) -> list[Place]:
        """Formats that know lines and columns override this."""
        return [problem.place._replace(file=self.name) for problem in problems]


class Finding(NamedTuple):
    source: Source | None
    problem: Problem


class Invalid(Exception):
    """A value that cannot be used. `keys` lead to the faulty part of it."""

    def __init__(
        self, cause: str, fix: str, *keys: str | int, offset: int | None = None, place: Place | None = None
    ) -> None:
        self.problem = Problem(cause, fix, place or Place(), keys, offset)

    @classmethod
    def of(cls, error: DeckError, *keys: str | int) -> "Invalid":
        cause, fix, place, _, offset, *_ = error.problems[0]
        return cls(cause, fix, *keys, offset=offset, place=place)


class Origin(NamedTuple):
    """With no source, the piece was built in Python."""

    source: Source | None = None
    path: Path = ()

    @property
    def table(self) -> str:
        """The name of the table that it lies in."""
        return str(self.path[1]) if self.path[:1] == ("tables",) and len(self.path) > 1 else ""

    def inside(self, *keys: str | int) -> "Origin":
        return Origin(self.source, self.path + keys)

    def finding(self, invalid: Invalid) -> Finding:
        return Finding(self.source, invalid.problem._replace(path=self.path + invalid.problem.path))

    def report(self, mistakes: Iterable[Invalid]) -> None:
        """Hand the mistakes to the file's source; in Python, raise them at once."""
        findings = [self.finding(invalid) for invalid in mistakes]
        if self.source is not None:
            self.source.findings += findings
        elif findings:
            raise deck_error(findings)


def deck_error(findings: Iterable[Finding]) -> DeckError:
    """All the mistakes, each once, with its table and its place, in the order of its file."""
    return DeckError([problem for _, problem in placed(findings)])


def placed(findings: Iterable[Finding]) -> list[tuple[Finding, Problem]]:
    """Each finding once, beside its problem as it is shown."""
    by_source: dict[Source | None, list[Finding]] = {}
    for finding in dict.fromkeys(findings):
        by_source.setdefault(finding.source, []).append(finding)
    listed = []
    for source, found in by_source.items():
        problems = [finding.problem for finding in found]
        places = source.places(problems) if source else [problem.place for problem in problems]
        pairs = zip(found, map(_placed, problems, places), strict=True)
        listed += sorted(pairs, key=lambda pair: (not pair[1].place.line, pair[1].place[1:3]))
    return listed


def _placed(problem: Problem, place: Place) -> Problem:
    match problem.path:
        case ("tables", name, "entries", int(index), *_) if not place.line:
            problem = problem.in_table(str(name), index)
        case ("tables", name, *_):
            problem = problem.in_table(str(name))
    return problem._replace(place=place)
