"""What a deck tells a language's types: the names of its tables, and what the drops' data holds under each key."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from lootwright.formulas import Formula, arithmetic, nodes
from lootwright.tables import Deck
from lootwright.tables.parts import data_of

_KINDS = {bool: "bool", int: "number", float: "number", Fraction: "number", str: "text"}
_GIVES = {arithmetic.invert: "bool", arithmetic.element: "any", arithmetic.make_list: "any"}


def data_types(deck: Deck) -> dict[str, str]:
    """Each key is a "number", "text", "bool" or "any"."""
    found: dict[str, set[str]] = defaultdict(set)
    for table in deck.tables.values():
        scope = {name: _kind(it) for name, it in deck.inputs.items()} | dict.fromkeys(deck.variables, "number")
        scope |= {"misses": "number", "left": "number"}
        scope |= _kinds(table.let, scope)
        for piece in table.pieces:
            own = {key: _kind(it) for key, it in data_of(piece).items()} | _kinds(piece.values, scope)
            for key, kind in own.items():
                found[key].add(kind)
    return {key: _common(*kinds) for key, kinds in found.items()}


def table_names(deck: Deck) -> list[str]:
    """A namespace may be left out."""
    return [*deck.tables, *[name.partition(":")[2] for name in deck.tables if ":" in name]]


def has_only_maps(deck: Deck) -> bool:
    return all(isinstance(entry.data, dict | None) for table in deck.tables.values() for entry in table.entries)


def _kinds(formulas: Mapping[str, Formula], scope: dict[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, formula in formulas.items():
        found[name] = _of_node(formula.root, {**found, **scope})
        if name in scope:  # a `let` hides it, and a value does not
            scope = {**scope, name: _common(scope[name], found[name])}
    return found


def _of_node(node: nodes.Node, scope: dict[str, str]) -> str:
    if isinstance(node, nodes.Constant):
        return _kind(node.value)
    if isinstance(node, nodes.Name):
        return scope.get(node.name, "any")
    if isinstance(node, nodes.Choice):
        return _common(*[_of_node(each, scope) for each in node.operands[1:]])
    function = getattr(node, "function", None)
    return "bool" if getattr(function, "func", None) is arithmetic.compare else _GIVES.get(function, "number")  # type: ignore[arg-type]


def _kind(value: Any) -> str:
    return _KINDS.get(type(value), "any")


def _common(*kinds: str) -> str:
    return kinds[0] if len(set(kinds)) == 1 else "any"
