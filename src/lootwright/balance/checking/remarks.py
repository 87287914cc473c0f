"""What `check` has to say."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from lootwright.errors import Problem
from lootwright.tables.origin import Finding, Invalid, Origin, placed

Level = Literal["error", "warning", "note"]


class Remark(NamedTuple):
    """`kind` names the check that made it, such as "never-drops". `problem` has the cause, the fix and the place."""

    level: Level
    kind: str
    problem: Problem

    def to_json(self) -> dict[str, Any]:
        cause, fix, place, path, *_ = self.problem
        where = {"file": place.file, "line": place.line, "column": place.column, "path": list(path)}
        return {"level": self.level, "kind": self.kind, "message": cause, "fix": fix, **where}

    def __str__(self) -> str:
        return str(self.problem._replace(cause=f"{self.level}: {self.problem.cause}"))


class Draft(NamedTuple):
    """A remark that has not yet been found in its file."""

    level: Level
    kind: str
    finding: Finding


def draft(level: Level, kind: str, origin: Origin, cause: str, fix: str) -> Draft:
    return Draft(level, kind, origin.finding(Invalid(cause, fix)))


def remarks(drafts: Iterable[Draft]) -> list[Remark]:
    """Each once, in the order of the files."""
    by_finding = {each.finding: each for each in drafts}
    return [Remark(*by_finding[finding][:2], problem) for finding, problem in placed(by_finding)]
