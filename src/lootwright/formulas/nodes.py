"""The tree that a formula is parsed into. Each node evaluates itself."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.formulas import arithmetic
from lootwright.formulas.arithmetic import NoValue
from lootwright.formulas.values import Number, Value
from lootwright.portable import IN_PYTHON, Whole
from lootwright.sampling.stream import Stream

Scope = dict[str, Any]  # what formulas read, by name: a Value, or any object of the game's for a Python function
Terms = tuple[Any, ...]  # of a draw. Each kind of node has its own, which its `terms` states


class Node:
    """`offset` is where it stands in the formula's text."""

    def __init__(self, offset: int, *operands: "Node") -> None:
        self.offset = offset
        self.operands: tuple[Node, ...] = operands
        self.depth: int = 1 + max([operand.depth for operand in operands], default=0)

    def evaluate(self, scope: Scope, stream: Stream) -> Value:
        return self._evaluate(scope, stream)

    def _evaluate(self, scope: Scope, stream: Stream) -> Value:
        raise NotImplementedError

    def _values(self, scope: Scope, stream: Stream) -> list[Value]:
        return [operand._evaluate(scope, stream) for operand in self.operands]

    def _blame(self, error: NoValue) -> None:
        """Point the error at this node, unless an operand has claimed it."""
        vars(error).setdefault("offset", self.offset)


class Constant(Node):
    def __init__(self, offset: int, value: Value) -> None:
        Node.__init__(self, offset)
        self.value = value

    def _evaluate(self, scope: Scope, stream: Stream) -> Value:
        return self.value


class Name(Node):
    def __init__(self, offset: int, name: str) -> None:
        Node.__init__(self, offset)
        self.name = name

    def _evaluate(self, scope: Scope, stream: Stream) -> Value:
        value: Value | Name = scope.get(self.name, self)
        if isinstance(value, Name):
            error = NoValue(f'"{self.name}" has no value', "Give it as an input.")
            if IN_PYTHON:
                self._blame(error)
            raise error
        return value


class Choice(Node):
    """`a if c else b`, and so also `and` and `or`. Only the side that is taken is evaluated."""

    def __init__(self, offset: int, condition: Node, then: Node, otherwise: Node) -> None:
        Node.__init__(self, offset, condition, then, otherwise)
        self._condition, self._then, self._otherwise = condition, then, otherwise

    def _evaluate(self, scope: Scope, stream: Stream) -> Value:
        if arithmetic.truth(self._condition._evaluate(scope, stream)):
            return self._then._evaluate(scope, stream)
        return self._otherwise._evaluate(scope, stream)


class Apply(Node):
    """An operator or function of `arithmetic`, on the values of its operands."""

    def __init__(self, offset: int, function: Callable[..., Value], *operands: Node) -> None:
        Node.__init__(self, offset, *operands)
        self.function = function
        self._left: Node | None = operands[0] if len(operands) == 2 else None
        self._right: Node | None = operands[1] if len(operands) == 2 else None

    def _evaluate(self, scope: Scope, stream: Stream) -> Value:
        try:
            if self._left is not None and self._right is not None:
                return self.function(self._left._evaluate(scope, stream), self._right._evaluate(scope, stream))
            return self.function(*self._values(scope, stream))
        except NoValue as error:
            if IN_PYTHON:
                self._blame(error)
            raise


class Random(Node):
    """A node that draws. `terms` checks its operands' values, and says what is drawn."""

    def __init__(self, offset: int, *operands: Node) -> None:
        Node.__init__(self, offset, *operands)
        values = [operand.value for operand in operands if type(operand) is Constant]
        self._fixed: Terms | None = self._checked(values) if len(values) == len(operands) else None

    def terms(self, *values: Value) -> Terms:
        raise NotImplementedError

    def _checked(self, values: list[Value]) -> Terms:
        try:
            return self.terms(*values)
        except NoValue as error:
            if IN_PYTHON:
                self._blame(error)
            raise

    def _evaluate(self, scope: Scope, stream: Stream) -> Value:
        if self._fixed is not None:
            return self._draw(self._fixed, stream)
        return self._draw(self._checked(self._values(scope, stream)), stream)

    def _draw(self, terms: Terms, stream: Stream) -> Number:
        raise NotImplementedError


class DiceRoll(Random):
    """Terms: how many dice, their sides, and how many of the highest count (if negative, of the lowest)."""

    def terms(self, *values: Value) -> tuple[Whole, Whole, Whole]:
        return _dice_terms(values)

    def _draw(self, terms: Terms, stream: Stream) -> Number:
        count, sides, keep = terms
        if keep == count:
            return stream._dice(count, sides)
        faces = []
        for _ in range(count):
            faces.append(stream._dice(1, sides))
        return _kept(faces, keep)


class Faces(NamedTuple):
    """What becomes of each die's face. A pair is the lowest and the highest that the rule holds for."""

    lowest: int
    rerolled: tuple[int, int] | None
    explodes: bool
    counted: tuple[int, int] | None

    def is_rerolled(self, face: int) -> bool:
        return self.rerolled is not None and self.rerolled[0] <= face <= self.rerolled[1]

    def worth(self, face: int) -> int:
        return face if self.counted is None else 1 if self.counted[0] <= face <= self.counted[1] else 0

    def explosions(self, sides: int) -> int:
        """The most of one die: so many in a row come less than once in 10 ** 15 times. So the odds can list them."""
        most, rarity = 0, 1.0
        while self.explodes and rarity < 1e15:
            most, rarity = most + 1, rarity * sides
        return most


class DicePool(Random):
    """Dice that are not simply added up. Terms: as for DiceRoll."""

    def __init__(self, offset: int, faces: Faces, *operands: Node) -> None:
        self.faces = faces
        Random.__init__(self, offset, *operands)

    def terms(self, *values: Value) -> tuple[Whole, Whole, Whole]:
        if self.faces.explodes and arithmetic.floor(values[1]) == 1:
            raise NoValue("a die of one side would explode for ever", "Give it two sides or more.")
        return _dice_terms(values)

    def _draw(self, terms: Terms, stream: Stream) -> Number:
        sides: int = terms[1]
        faces, totals = self.faces, []
        for _ in range(terms[0]):
            face = faces.lowest - 1 + stream._dice(1, sides)
            if faces.is_rerolled(face):
                face = faces.lowest - 1 + stream._dice(1, sides)
            total, explosions = faces.worth(face), 0
            while face == faces.lowest + sides - 1 and explosions < faces.explosions(sides):
                face = faces.lowest - 1 + stream._dice(1, sides)
                total, explosions = total + faces.worth(face), explosions + 1
            totals.append(total)
        return _kept(totals, terms[2])


class Range(Random):
    """Terms: the lowest whole number, and how many there are."""

    def terms(self, *values: Value) -> tuple[Whole, Whole]:
        low, high = arithmetic.floor(values[0]), arithmetic.floor(values[1])
        if low > high:
            raise NoValue(f"the range {low}..{high} is empty", "Put the lower end first.")
        return low, high - low + 1

    def _draw(self, terms: tuple[Whole, Whole], stream: Stream) -> Number:
        return terms[0] + stream.below(terms[1])


class Binomial(Random):
    """Terms: the number of trials, and the chance of each."""

    def terms(self, *values: Value) -> tuple[Whole, Number]:
        return _count(values[0], "trials"), arithmetic.clamp(values[1], 0, 1)

    def _draw(self, terms: Terms, stream: Stream) -> Number:
        trials, chance = terms[0], float(terms[1])
        successes = 0
        for _ in range(trials):
            successes += stream._succeeds(chance)
        return successes


class Uniform(Random):
    """Terms: the lowest value, and the width of the interval."""

    def terms(self, *values: Value) -> tuple[Number, Number]:
        width = arithmetic.subtract(values[1], values[0])
        if width < 0:
            raise NoValue("uniform()'s low end is above its high end", "Put the lower end first.")
        return arithmetic.number(values[0]), width

    def _draw(self, terms: Terms, stream: Stream) -> Number:
        return arithmetic.add(terms[0], terms[1] * Fraction(stream.random()))


def _dice_terms(values: tuple[Value, ...]) -> tuple[Whole, Whole, Whole]:
    count, sides = _count(values[0], "dice"), arithmetic.floor(values[1])
    if not 1 <= sides <= limits.SIDES:
        raise NoValue(f"a die cannot have {sides} sides", f"A die has from 1 to {limits.SIDES:,}.")
    return count, sides, max(-count, min(count, arithmetic.floor(values[2]))) if len(values) == 3 else count


def _kept(faces: list[Whole], keep: int) -> Whole:
    faces = sorted(faces)
    return sum(faces[len(faces) - keep :] if keep >= 0 else faces[:-keep])


def _count(value: Value, things: str) -> Whole:
    count = arithmetic.floor(value)
    if not 0 <= count <= limits.DICE:
        raise NoValue(f"cannot roll {count} {things}", f"Use from 0 to {limits.DICE:,}.")
    return count
