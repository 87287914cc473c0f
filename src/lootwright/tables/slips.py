"""Rates whose percent sign was left out. A chance may rightly pass 100%, so only a sure slip is refused."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from lootwright.formulas import Formula, arithmetic, nodes, plain
from lootwright.tables.entry import Entry
from lootwright.tables.origin import Invalid
from lootwright.tables.table import Table

_BARE_NUMBER = re.compile(r"[0-9.]++(?!\s*[-+*/%])")
_CERTAIN = 100  # with or without its sign


def chance_slips(chance: Formula, scope: Mapping[str, Any]) -> Iterator[Invalid]:
    """`scope` has the default inputs, as on a first roll."""
    for node, number in _bare_results(chance):
        if 1 < number != _CERTAIN:
            cause = f"a chance of {plain(number)} is more than 1"
            yield Invalid(
                cause, f"Write {plain(number)}%.", "chance", offset=node.offset, place=chance.place(node.offset)
            )
            return
    value = first_value(chance, scope)
    if is_whole(chance, scope) and not isinstance(chance.root, nodes.Name) and 1 < value != _CERTAIN:
        cause = f"chance {chance.text:.60} has no percent sign, and comes to {100 * value:,}% with the default inputs"
        yield Invalid(cause, f"For {value}%, write ({chance.text:.200})%.", "chance")


def first_value(formula: Formula, scope: Mapping[str, Any]) -> Any:
    """A number; or 0, if it has none."""
    try:
        return 0 if formula.is_function else arithmetic.number(formula.root.evaluate(dict(scope), None))  # type: ignore[arg-type]
    except arithmetic.NoValue:
        return 0


def is_whole(formula: Formula, scope: Mapping[str, Any]) -> bool:
    """Whether it has nothing that could make a share: no fraction, percent sign or division."""
    values = [scope.get(name) for name in formula.names]
    is_plain = all(isinstance(each, int | str) for each in values)
    return is_plain and not formula.is_function and not re.search(r"(?i)[.%]|(?<!/)/(?!/)|e-|prd|\*\*", formula.text)


def percent_weights(table: Table) -> tuple[list[Entry], list[Entry]]:
    """The entries whose weights are plain percentages, and those whose weights are other plain numbers."""
    given = [each for each in table.entries if each.is_weighted and each.weight.constant]
    return [it for it in given if it.weight.text.endswith("%")], [it for it in given if "%" not in it.weight.text]


def weight_slips(table: Table) -> Iterator[tuple[Entry, Invalid]]:
    """A weight of 30% is 0.3, which is not what is meant beside one of 70."""
    if any(each.weight.text.endswith("%") for each in table.entries):
        percents, others = percent_weights(table)
        total = sum(100 * each.weight.constant for each in percents) + sum(each.weight.constant for each in others)
        if percents and others and 99 <= total <= 101 and (largest := max(others, key=_size)).weight.constant > 1:
            yield percents[0], mixed_weights(percents[0], largest)


def mixed_weights(percent: Entry, other: Entry) -> Invalid:
    cause = f"weight {percent.weight.text} is {plain(percent.weight.constant)}, beside a weight of {other.weight.text}"
    return Invalid(cause, "Give all of the table's weights a percent sign, or none of them.", "weight")


def _size(entry: Entry) -> Any:
    return entry.weight.constant


def _bare_results(formula: Formula) -> Iterator[tuple[nodes.Node, Any]]:
    """The plain numbers that it chooses among, by a condition or from a list."""
    waiting = [] if formula.constant is not None else [formula.root]
    for node in waiting:
        if isinstance(node, nodes.Choice):
            waiting += node.operands[1:]
        elif getattr(node, "function", None) is arithmetic.element and "%" not in formula.text:
            values = getattr(node.operands[0], "value", ())
            yield from ((node.operands[0], it) for it in values if not isinstance(it, str | tuple))
        elif isinstance(node, nodes.Constant) and _BARE_NUMBER.match(formula.text, node.offset):
            yield from [(node, node.value)] if not isinstance(node.value, str | tuple) else ()
