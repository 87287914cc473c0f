"""What can drop, as a graph of choices and repeats. It is made once, and then asked for any figure.

A node stands for some of the ways that a roll can go. Its `mass` is their chance, and its drops are those that
come given that one of them happens. Numbers are all floats or all fractions.
"""

import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from lootwright.tables.graph import components

Number = Any  # a float, or else an int or Fraction
Value = TypeVar("Value")
_RANKS = itertools.count()


class Node:
    """`mass` is None while it waits on a loop. By `rank`, a node comes after its children, unless it is a loop."""

    __slots__ = ("mass", "rank")

    def __init__(self, mass: Number) -> None:
        self.mass = mass
        self.rank: int = next(_RANKS)

    def children(self) -> Sequence["Node"]:
        return ()


class Leaf(Node):
    """One drop. `amounts` maps each quantity that it can have to its chance."""

    __slots__ = ("amounts", "key", "mean")

    def __init__(self, key: Hashable, amounts: dict[int, Number], mean: Number) -> None:
        self.mass = 1
        self.key = key
        self.amounts = amounts
        self.mean = mean


Term = tuple[Number, Node, Node]  # a chance, and two nodes that then both happen


class Mix(Node):
    """One of its terms happens; or, with the chance `rest`, no drop. A BLANK is never the first node of a term."""

    __slots__ = ("rest", "terms")

    def __init__(self, terms: list[Term]) -> None:
        Node.__init__(self, None)
        self.terms = terms
        self.rest: Number = 0
        self.weigh()

    def children(self) -> Sequence[Node]:
        return [node for term in self.terms for node in term[1:] if type(node) is not Leaf and node is not BLANK]

    def weigh(self) -> None:
        """Find its mass, and make its terms' chances add up to 1. Nothing changes while a child waits."""
        terms = []
        mass: Number = 0
        rest: Number = 0
        for chance, first, second in self.terms:
            if first.mass is None or second.mass is None:
                self.mass = None
                return
            share = chance * first.mass * second.mass
            mass += share
            if is_blank(second):
                second = BLANK
            if is_blank(first):
                first, second = second, BLANK
            if first is BLANK:
                rest += share
            else:
                terms.append((share, first, second))
        if mass != 1 and mass != 0:
            terms = [(share / mass, first, second) for share, first, second in terms]
            rest /= mass
        self.mass, self.terms, self.rest = mass, terms, rest


class Repeat(Node):
    """Its body, afresh each time. `counts` maps each number of times to its chance."""

    __slots__ = ("body", "counts")

    def __init__(self, body: Node, counts: dict[int, Number]) -> None:
        Node.__init__(self, 1)
        self.body = body
        self.counts = counts

    def children(self) -> Sequence[Node]:
        return () if type(self.body) is Leaf else (self.body,)


class Link(Node):
    """The same as its `body`. It either has a `label`, or closes a loop and gets its body later.

    A label that is a function says what the sum of the body's drops counts as.
    """

    __slots__ = ("body", "label")

    def __init__(self, body: Node | None = None, label: Any = None) -> None:
        Node.__init__(self, None if body is None else body.mass)
        self.body = body or BLANK
        self.label = label

    def children(self) -> Sequence[Node]:
        return () if type(self.body) is Leaf else (self.body,)


_nothing = Mix([])
_nothing.mass = _nothing.rest = 1
BLANK: Node = _nothing


def mix(terms: list[Term]) -> Node:
    if len(terms) == 1 and terms[0][0] == 1:
        _, first, second = terms[0]
        if first is BLANK or second is BLANK:
            return second if first is BLANK else first
    return Mix(terms)


def repeat(body: Node, counts: dict[int, Number]) -> Node:
    """The body is certain to happen: its mass is 1."""
    if is_blank(body) or counts.keys() == {0}:
        return BLANK
    return body if counts.keys() == {1} else Repeat(body, counts)


def power(value: Value, count: int, times: Callable[[Value, Value], Value]) -> Value:
    """So many of a value put together, by doubling. The count is 1 or more."""
    result = value
    for digit in bin(count)[3:]:
        result = times(result, result)
        if digit == "1":
            result = times(result, value)
    return result


def is_blank(node: Node) -> bool:
    return type(node) is Mix and not node.terms


def is_loop(node: Node) -> bool:
    return type(node) is Link and node.label is None


def groups_under(roots: Iterable[Node], known: Any = ()) -> list[list[Node]]:
    """All but the leaves and the `known`, children first. Nodes that reach each other are one group."""

    def unknown(nodes: Iterable[Node]) -> Iterable[Node]:
        return [node for node in nodes if node not in known] if known else nodes

    starts = unknown(root for root in roots if type(root) is not Leaf)
    groups = components(starts, lambda node: unknown(node.children()))
    for group in groups:
        if len(group) > 1:
            group.sort(key=lambda node: node.rank)
    return groups
