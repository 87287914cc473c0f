"""Recognising the formulas that the game has a way to say."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from lootwright.formats.harvest import Unreadable
from lootwright.formulas import as_formula
from lootwright.formulas.arithmetic import NoValue
from lootwright.formulas.nodes import Constant, Name, Node, Random

Json = dict[str, Any]
SURVIVAL = "1 / max(1, explosion_radius)"


class Unfit(Unreadable):
    """Something in a deck that a loot table cannot express."""


def like(node: Node, pattern: str) -> list[Node]:
    """The parts of a formula that stand where the pattern has capitals, in their order. Empty if it is not alike.

    A pattern with no capitals gives the formula itself.
    """
    parts: dict[str, Node] = {}
    return ([parts[name] for name in sorted(parts)] or [node]) if _fits(node, as_formula(pattern).root, parts) else []


def is_same(node: Node, other: Node) -> bool:
    return _fits(node, other, None)


def nodes_in(node: Node) -> Iterator[Node]:
    yield node
    for operand in node.operands:
        yield from nodes_in(operand)


def names_in(node: Node) -> list[str]:
    return list(dict.fromkeys(each.name for each in nodes_in(node) if isinstance(each, Name)))


def is_steady(node: Node) -> bool:
    return not any(isinstance(each, Random) for each in nodes_in(node))


def value_of(node: Node, scope: Mapping[str, Any] = {}) -> Any:
    """None if it draws, or reads a name that the scope lacks."""
    if not is_steady(node) or not scope.keys() >= set(names_in(node)):
        return None
    try:
        return node.evaluate(dict(scope), None)  # type: ignore[arg-type]
    except NoValue as error:
        where = "".join(f" with {name}={value}" for name, value in scope.items())
        raise Unfit(f"it fails{where}: {error.cause}", error.fix) from None


def whole_of(node: Node) -> int | None:
    value = value_of(node)
    return int(value) if isinstance(value, int | Fraction) and value % 1 == 0 else None


def decimal(value: Fraction | int) -> float | int:
    return int(value) if value % 1 == 0 else float(value)


def _fits(node: Node, pattern: Node, parts: dict[str, Node] | None) -> bool:
    if parts is not None and isinstance(pattern, Name) and pattern.name.isupper():
        return is_same(parts.setdefault(pattern.name, node), node)
    pairs = zip(node.operands, pattern.operands, strict=True)
    return _step(node) == _step(pattern) and all(_fits(each, wanted, parts) for each, wanted in pairs)


def _step(node: Node) -> tuple[object, ...]:
    function = getattr(node, "function", None)
    operation = getattr(function, "func", function), getattr(function, "args", getattr(node, "faces", None))
    own = node.value if isinstance(node, Constant) else getattr(node, "name", None)
    return type(node), len(node.operands), operation, own
