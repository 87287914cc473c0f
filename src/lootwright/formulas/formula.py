"""A formula: text, a plain value or a Python function, behind one face."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, Protocol

from lootwright.errors import FormulaError, Place, Problem
from lootwright.formulas import nodes
from lootwright.formulas.arithmetic import NoValue, add, exact, negate, plain, subtract
from lootwright.formulas.nodes import Apply, Constant, Name, Node
from lootwright.formulas.parser import named, parse
from lootwright.formulas.values import Value
from lootwright.portable import FrozenDict
from lootwright.sampling.stream import Stream


class Formula:
    """Parsed once, and never changed.

    A Python function stands for a formula that reads the names of its required parameters.
    `item` is what the name "item" stands for, in a formula that an entry has bound.

    >>> Formula("floor(100 * 29%)").constant, Formula(lambda level: level * 2).evaluate({"level": 4})
    (29, 8)
    """

    __slots__ = ("constant", "is_function", "is_random", "item", "names", "root", "source", "text")

    def __init__(self, source: Any, item: str | None = None) -> None:
        self.source = source
        self.item = item
        self.text = ""
        self.is_function = callable(source)
        try:
            self._grow(self._read(source))
        except NoValue as error:
            raise self.error(error) from None

    def _grow(self, root: Node) -> None:
        self.root = root
        every_node = list(self.nodes())
        self.names: frozenset[str] = frozenset(node.name for node in every_node if isinstance(node, Name))
        self.is_random = any(isinstance(node, nodes.Random) for node in every_node)
        self.constant: Any = self.root.value if type(self.root) is Constant else None

    def evaluate(self, scope: Mapping[str, object], stream: Stream | None = None) -> Any:
        """Its exact value. That is a `Value`, unless a Python function gives something else."""
        try:
            values = {name: exact(scope[name]) for name in self.names if name in scope}
            return self.root.evaluate(values, stream or (Stream() if self.is_random else None))  # type: ignore[arg-type]
        except NoValue as error:
            raise self.error(error) from None

    def with_item(self, item: str | None) -> "Formula":
        """The same text, in which "item" stands for this; or for None, is a name again.

        >>> Formula("levels[item]").with_item("whip").evaluate({"levels": {"whip": 3}})
        3
        """
        is_same = item == self.item or (self.item is None and "item" not in self.names)
        return self if is_same else type(self)(self.source, item)

    def is_steady(self, inputs: Mapping[str, object]) -> bool:
        """Whether it is sure to have one value for the same inputs, if they are of these kinds."""
        if not self.is_function:
            return not self.is_random
        from lootwright.formulas.purity import is_pure

        return is_pure(self.source, map(inputs.get, self.names))

    def nodes(self) -> Iterator[Node]:
        waiting = [self.root]
        while waiting:
            yield (node := waiting.pop())
            waiting.extend(reversed(node.operands))

    def summands(self) -> "list[Formula]":
        """Formulas that add up to this one."""
        found, waiting = [], [(self.root, False)]
        for node, is_taken_away in waiting:
            if isinstance(node, Apply) and node.function in (add, subtract):
                waiting += zip(
                    node.operands, (is_taken_away, is_taken_away != (node.function is subtract)), strict=True
                )
            else:
                found.append(summand := Formula.__new__(Formula))
                summand.source, summand.text, summand.is_function = self.source, self.text, self.is_function
                summand.item = self.item
                summand._grow(Apply(node.offset, negate, node) if is_taken_away else node)
        return found

    def tree(self) -> tuple[Hashable, ...]:
        """Equal for formulas that differ only in their spaces, brackets or the spelling of their numbers."""
        return tuple(map(_step, self.nodes()))

    def error(self, failure: NoValue) -> FormulaError:
        return FormulaError([Problem(failure.cause, failure.fix, self.place(failure.offset), offset=failure.offset)])

    def place(self, offset: int) -> Place:
        return Place() if self.is_function else Place(column=offset + 1, text=self.text)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Formula):
            return NotImplemented
        if self.item != other.item:
            return False
        return self.source is other.source if self.is_function else (type(self), self.text) == (type(other), other.text)

    def __hash__(self) -> int:
        return hash(self.text) if self.item is None else hash((self.text, self.item))

    def __repr__(self) -> str:
        return f"Formula({self.source!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return (as_formula, (self.source,)) if self.item is None else (Formula, (self.source, self.item))

    def _read(self, source: Any) -> Node:
        if isinstance(source, str):
            self.text = source
            return parse(source, item=self.item)
        if self.is_function:
            self.text = getattr(source, "__name__", "function") + "()"
            return _call(source, self.item)
        value = exact(source)
        self.text = repr(source) if type(source) is float else _written(value)
        return Constant(0, value)


class _HasFormula(Protocol):
    """Such as Dice."""

    formula: Formula


FormulaSource = str | float | Fraction | Callable[..., object] | Formula | _HasFormula


def as_formula(source: object) -> Formula:
    """Equal sources share one Formula, so a large deck parses and evaluates each only once."""
    if type(source) in (str, int, float, bool):
        return _shared(source)
    source = getattr(source, "formula", source)
    return source if isinstance(source, Formula) else Formula(source)


_shared = lru_cache(maxsize=4096, typed=True)(Formula)


def _call(function: Callable[..., object], item: str | None) -> Node:
    from inspect import Parameter, signature

    try:
        parameters = list(signature(function).parameters.values())
    except ValueError:  # a built-in that does not tell
        parameters = []
    by_name = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    names = [each.name for each in parameters if each.kind in by_name and each.default is each.empty]

    def call(*values: object) -> Any:
        result = function(**{name: plain(value) for name, value in zip(names, values, strict=True)})
        return exact(result) if isinstance(result, float) or hasattr(result, "dtype") else result

    return Apply(0, call, *[named(0, name, item) for name in names])


def _step(node: Node) -> tuple[object, ...]:
    function = getattr(node, "function", None)
    operation = (
        getattr(function, "func", function),
        getattr(function, "args", getattr(node, "faces", None)),
    )  # a comparison has operators
    return type(node), len(node.operands), operation, getattr(node, "name", None), repr(getattr(node, "value", None))


def _written(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, str):
        return f"'{value}'" if '"' in value else f'"{value}"'
    if isinstance(value, FrozenDict):
        raise NoValue("a formula cannot hold a map", "Give it as an input.")
    return str(value).lower()
