"""Makes the table or input whose lack is a mistake."""

from contextlib import suppress

from lootwright.balance.landmarks import words_in
from lootwright.designer.listings import Inputs, add_table
from lootwright.designer.reading import Change
from lootwright.errors import FormulaError, Problem
from lootwright.formats.editing.text import value_at
from lootwright.formulas import Formula, nodes


def make_missing(change: Change, kind: str, name: str, problem: Problem) -> None:
    if kind == "table":
        add_table(change, name, {"entries": []})
    else:
        reading = change.reading
        written = value_at(reading.documents.get(problem.place.file), problem.path, "")
        cells = {"input": name, "default": _default(name, str(written), problem.path[-1] == "when")}
        Inputs(reading, reading.name, ("inputs",)).add(change, [cells])


def _default(name: str, written: str, is_condition: bool) -> str:
    """Of the type that the formula takes it for."""
    with suppress(FormulaError):
        formula = Formula(written)
        for node in formula.nodes():
            if any(isinstance(each, nodes.Name) and each.name == name for each in node.operands):
                values = [each.value for each in node.operands if isinstance(each, nodes.Constant)]
                if any(type(each) is str or isinstance(each, tuple) for each in values) and words_in(formula):
                    return words_in(formula)[0]
                if any(type(each) is not bool for each in values):
                    return "1"
        if is_condition and not set("<>=") & set(written):
            return "false"
    return "1"
