"""Applies a mistake's remedies to the deck: makes what is missing, or corrects a name."""

from contextlib import suppress
from typing import Any

from lootwright.advice import Declare, Rename, remedies
from lootwright.designer.listings import Inputs, Variables, add_table
from lootwright.designer.reading import Change, Reading
from lootwright.errors import AT_KEY, FormulaError, Problem, UsageError
from lootwright.formats.editing.text import value_at
from lootwright.formulas import Formula, nodes
from lootwright.formulas.changes import Changes


def mends(reading: Reading, problem: Problem) -> list[Declare | Rename]:
    """Those of its remedies that an edit can apply."""
    return [
        each
        for each in remedies(problem.fix)
        if isinstance(each, Declare) or (isinstance(each, Rename) and _is_there(reading, each, problem))
    ]


def mend(change: Change, remedy: Declare | Rename, problem: Problem) -> None:
    reading, written = change.reading, _written(change.reading, problem)
    if isinstance(remedy, Rename):
        if not _is_there(reading, remedy, problem):
            raise UsageError(f'"{remedy.old}" is no longer there')
        if problem.offset == AT_KEY:
            change[problem.place.file].rename(problem.path, remedy.new)
        else:
            change[problem.place.file].set_value(problem.path, remedy.applied(written, problem.offset))
    elif remedy.kind == "table":
        add_table(change, remedy.name, {"entries": []})
    elif remedy.kind == "variable":
        Variables(reading, reading.name, ("variables",)).add(change, [{"variable": remedy.name}])
    else:
        cells = {"input": remedy.name, "default": _default(remedy.name, str(written), problem.path[-1] == "when")}
        Inputs(reading, reading.name, ("inputs",)).add(change, [cells])


def _is_there(reading: Reading, rename: Rename, problem: Problem) -> bool:
    """Whether the old name is written at the problem's path, in a file that can be edited."""
    if problem.offset == AT_KEY:
        keys = reading.map_at(problem.place.file, problem.path[:-1])
        return problem.path[-1] == rename.old and rename.old in keys and rename.new not in keys
    written = _written(reading, problem)
    return bool(problem.path and rename.applied(written, problem.offset) != written)


def _written(reading: Reading, problem: Problem) -> Any:
    """A short form leaves out the last key: `sword: luck` has no "weight"."""
    document, path = reading.documents.get(problem.place.file), problem.path
    short = value_at(document, path[:-1], "")
    return value_at(document, path, short if isinstance(short, str) else "")


def _default(name: str, written: str, is_condition: bool) -> str:
    """Of the type that the formula takes it for."""
    with suppress(FormulaError):
        formula = Formula(written)
        if words := Changes(formula.root, name).words:
            return next(iter(words))
        for node in formula.nodes():
            if any(isinstance(each, nodes.Name) and each.name == name for each in node.operands):
                values = [each.value for each in node.operands if isinstance(each, nodes.Constant)]
                if any(type(each) is not bool for each in values):
                    return "1"
        if is_condition and not set("<>=") & set(written):
            return "false"
    return "1"
