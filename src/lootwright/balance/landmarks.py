"""The values of each input at which a deck's formulas change their course."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise
from math import ceil
from typing import Any, NamedTuple

from lootwright.errors import FormulaError
from lootwright.formulas import Formula, Template, arithmetic, nodes
from lootwright.sampling import Stream
from lootwright.tables import Deck
from lootwright.tables.graph import reachable

_RATES = ("weight", "chance", "quantity", "picks")  # at 0 or less, nothing drops
_CHOOSERS = (arithmetic.compare, arithmetic.smallest, arithmetic.largest, arithmetic.clamp)
_LADDER = [0, *[2**power for power in range(0, 31, 2)]]
_HANDINGS = 3  # how many times a `let` or a `with` may hand an input on
_HANDED_TURNS = 64  # and the last
Scope = tuple[tuple[str, Any], ...]


class Landmarks(NamedTuple):
    """Of a number: the `turns` of the formulas that read it. Of text: the `words` that it is compared with."""

    turns: list[Any]
    words: list[str]


@lru_cache(maxsize=4)
def inputs_read(deck: Deck, *tables: str) -> dict[str, Landmarks]:
    """The inputs that the tables can read, in the deck's order."""
    found: dict[str, Landmarks] = defaultdict(lambda: Landmarks([], []))
    handed: dict[tuple[str, Formula, Scope], None] = {}
    for name in reachable([it for it in tables if it in deck.tables], deck.children):
        table, values = deck.tables[name], {**deck.inputs, "misses": 0, "left": 1}
        for let, formula in table.let.items():
            with suppress(FormulaError):
                values[let] = formula.evaluate(values, Stream(0))
        for path, formula in table.all_formulas():
            scope = tuple((it, values[it]) for it in sorted(formula.names) if it in values)
            if scope and (path[0] == "let" or "with" in path[:-1]):
                handed[str(path[-1]), formula, scope] = None
            for read, value in scope:
                found[read].words.extend(words_in(formula))
                if _is_number(value):
                    found[read].turns.extend(_turns(formula, read, scope, path[0]))
    for target, formula, scope in list(handed) * _HANDINGS:
        turns = sorted(set(found[target].turns))
        turns = turns[:_HANDED_TURNS] + turns[_HANDED_TURNS:][-1:]
        for read, value in scope if not formula.is_random else ():
            for turn in turns if _is_number(value) and read != target else ():
                found[read].turns.extend(_meetings(formula.root, nodes.Constant(0, turn), read, scope, False))
    return {name: Landmarks(*[list(dict.fromkeys(it)) for it in found[name]]) for name in deck.inputs if name in found}


def words_in(formula: Formula) -> list[str]:
    constants = [node.value for node in formula.nodes() if isinstance(node, nodes.Constant)]
    values = (value for each in constants for value in (each if isinstance(each, tuple) else [each]))
    return [] if isinstance(formula, Template) else [value for value in values if isinstance(value, str)]


@lru_cache(maxsize=2**14)
def _turns(formula: Formula, name: str, scope: Scope, key: object) -> list[Any]:
    """Where a comparison flips, a min or max changes sides, a list ends, or a rate leaves zero."""
    is_rate = key in _RATES
    is_off = is_rate and not formula.is_random and (_gap(formula.root, None, dict(scope)) or 0) <= 0
    found = [*map(ceil, _meetings(formula.root, None, name, scope, is_off))] if is_rate else []
    if key == "chance" and isinstance(formula.root, nodes.Name):
        found.append(Fraction(1, 2))
    for node in (node for node in formula.nodes() if isinstance(node, nodes.Apply)):
        function = getattr(node.function, "func", node.function)
        for one, other in _sides(function, node.operands, dict(scope)):
            is_test = function is arithmetic.compare
            met = _meetings(one, other, name, scope, is_off or is_test)
            found += met if is_test else map(ceil, met)  # only a test against 0.5 shows that halves are meant
    return found


def _sides(
    function: Callable[..., Any], operands: tuple[nodes.Node, ...], scope: Mapping[str, Any]
) -> Iterator[tuple[nodes.Node, nodes.Node]]:
    """The pairs whose meeting changes what the function does."""
    first, last = operands[0], operands[-1]
    if function is arithmetic.compare and isinstance(last, nodes.Constant) and isinstance(last.value, tuple):
        yield from ((first, nodes.Constant(0, value)) for value in last.value)
    elif function in _CHOOSERS:
        yield from combinations(operands[:8], 2)
    elif function in (arithmetic.floor, arithmetic.floor_divide):
        yield first, nodes.Constant(0, 1) if function is arithmetic.floor else last
    elif function is arithmetic.element and isinstance(values := _value(first, scope), tuple):
        yield last, nodes.Constant(0, len(values) - 1)


def _meetings(one: nodes.Node, other: nodes.Node | None, name: str, scope: Scope, below_zero: bool) -> list[Any]:
    """The values of a name at which two nodes are equal, or one is 0: bracketed, and then found by bisection."""
    inside = reachable([one, other] if other else [one], lambda node: node.operands)
    if not any(isinstance(node, nodes.Name) and node.name == name for node in inside):
        return []
    if any(isinstance(node, nodes.Random) for node in inside):
        return []

    def gap(value: Any) -> Any:
        return _gap(one, other, {**dict(scope), name: arithmetic.exact(value)})

    at_zero, at_one = gap(0), gap(1)
    if None not in (at_zero, at_one) and at_zero != at_one and gap(root := Fraction(at_zero) / (at_zero - at_one)) == 0:
        return [root] if root >= 0 or below_zero else []  # it is a straight line, as most are
    ladder = [-step for step in reversed(_LADDER[1:]) if below_zero] + _LADDER
    sides = [(value, found > 0) for value in ladder if (found := gap(value)) is not None]
    meetings = []
    for (low, side), (high, next_side) in pairwise(sides):
        while side != next_side and high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if ((gap(middle) or 0) > 0) == side else (low, middle)
        meetings += [low] * (side != next_side)
    return [each for each in meetings if each >= 0] or meetings


def _gap(one: nodes.Node, other: nodes.Node | None, scope: Mapping[str, Any]) -> Any:
    left, right = _value(one, scope), _value(other, scope) if other else 0
    return left - right if _is_number(left) and _is_number(right) else None


def _value(node: nodes.Node, scope: Mapping[str, Any]) -> Any:
    with suppress(arithmetic.NoValue):
        return node.evaluate(dict(scope), Stream(0))
    return None


def _is_number(value: Any) -> bool:
    return type(value) in (int, Fraction)
