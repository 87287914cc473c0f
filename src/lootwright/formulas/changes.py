"""Where a formula changes as one name does: the formula as a piecewise linear function of that name.

Each operation is cut where it bends or jumps. Between the cuts it is a straight line, which two points settle.
"""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import inf, lcm
from typing import Any, NamedTuple

from lootwright.formulas import arithmetic, dates
from lootwright.formulas.nodes import Apply, Choice, Constant, Name, Node
from lootwright.formulas.values import Number, Value

TESTS = (arithmetic.compare, arithmetic.truth, arithmetic.invert)
_SUMS = (arithmetic.add, arithmetic.subtract, arithmetic.negate, arithmetic.number)
_CHOOSERS = (arithmetic.compare, arithmetic.smallest, arithmetic.largest, arithmetic.clamp)
_BENT_AT_ZERO = (arithmetic.absolute, arithmetic.truth, arithmetic.invert)
_STAIRS = (arithmetic.floor, arithmetic.ceil, arithmetic.round_half_up, arithmetic.floor_divide, arithmetic.mod)
_MOST_PIECES = 2_500  # each nested abs() can double them
_MOST_PAIRED = 8  # operands of one operation that vary, each of which may meet all the others


@dataclass(frozen=True)
class Line:
    slope: Number  # never 0
    offset: Number

    def at(self, point: Number) -> Number:
        return self.slope * point + self.offset


@dataclass(frozen=True)
class Unknown:
    period: int  # the same values come again when the name rises by this


STEADY = Unknown(1)  # the name makes no difference, though dice or other names may, or the formula may fail
UNSURE = Unknown(0)
Shape = Value | Line | Unknown


class Piece(NamedTuple):
    """The shape holds strictly between the ends. Only an infinite end is a float."""

    low: Number | float
    high: Number | float
    shape: Shape = UNSURE

    def inside(self) -> tuple[Number, Number]:
        low = (0 if isinstance(self.high, float) else self.high - 3) if isinstance(self.low, float) else self.low
        third = 1 if isinstance(self.high, float) else Fraction(self.high - low, 3)
        return low + third, low + 2 * third


class Meeting(NamedTuple):
    """An operation acts otherwise once `one` passes `other`. That is `at` a value of the name, if it can be solved."""

    function: object
    one: Node
    other: Node | Number
    at: Number | None


class Changes:
    """How a formula depends on a number, whatever the dice and the names that `scope` lacks. For text, see `words`.

    A date counts as its number of days. In place of a name, it may follow one node, such as that of levels['whip'].
    `pieces`, and all that follows from them, are proved. A caller that searches can go on from `meetings`.

    >>> from lootwright.formulas import Formula
    >>> changes = Changes(Formula("2 * level > 14 and mod(level, 4) == luck").root, "level")
    >>> changes.turns, changes.is_stepped, changes.period, changes.ceiling
    ([7], False, 4, inf)
    """

    def __init__(
        self,
        root: Node,
        name: str | Node,
        scope: Mapping[str, Value] = {},
        within: Piece | None = None,
        most_steps: int = 32,
    ) -> None:
        """`within` bounds the name, and `most_steps` how many steps of rounding are followed in all."""
        self._name, self._scope = name, scope
        self._within, self._is_number, self._steps_left = within or Piece(-inf, inf), bool(within), most_steps
        self._texts: list[str] = []
        self.meetings: dict[Meeting, None] = {}
        self.words: dict[str, None] = {}  # that it is compared with. If it `is_stepped`, all others do alike
        self.pieces = self._pieces(root)
        self.turns = [piece.high for piece in self.pieces[:-1] if not isinstance(piece.high, float)]
        self.is_stepped = not any(_varies(piece.shape) for piece in self.pieces)  # it changes only at its turns
        self.period = _period(self.pieces[-1].shape)  # past the last turn; 1 if nothing changes, and 0 if not known
        self.ceiling: float = max([0, *wholes_near(self.turns)]) if self.period == 1 else inf  # nothing changes from it

    def _pieces(self, node: Node) -> list[Piece]:
        if node is self._name or (isinstance(node, Name) and node.name == self._name):
            return [self._within._replace(shape=Line(1, 0))]
        if isinstance(node, Name | Constant):
            shape = node.value if isinstance(node, Constant) else self._scope.get(node.name, STEADY)
            self._texts += [each for each in (shape if isinstance(shape, tuple) else [shape]) if isinstance(each, str)]
            return [self._within._replace(shape=shape)]
        first_text, operands, found = len(self._texts), list(map(self._pieces, node.operands)), []
        ends = sorted({*self._within[:2], *[piece.high for each in operands for piece in each]})
        for low, high in pairwise(ends):
            shapes = [each[bisect_left(each, high, key=lambda piece: piece.high)].shape for each in operands]
            if _function(node) is arithmetic.compare and any(map(_varies, shapes)):
                self.words |= dict.fromkeys(self._texts[first_text:])
            if _function(node) in (arithmetic.compare, arithmetic.subtract) and any(map(_varies, shapes)):
                shapes = list(map(_in_days, shapes))
            found += self._cut(node, shapes, Piece(low, high))
        self._texts += dict.fromkeys(piece.shape for piece in found if isinstance(piece.shape, str))
        return found if len(found) <= _MOST_PIECES or len(ends) == 2 else [self._within]

    def _cut(self, node: Node, shapes: list[Shape], piece: Piece) -> list[Piece]:
        """The pieces of an operation, over a piece in which each operand has one shape."""
        function, line, cuts = _function(node), shapes[0], self._meet(node, shapes, piece)
        lines = sum(isinstance(each, Line) for each in shapes)
        is_straight = function in (*_SUMS, *_BENT_AT_ZERO) or (function in _CHOOSERS and lines <= _MOST_PAIRED)
        is_straight |= lines == 1 and function is arithmetic.multiply
        is_straight |= function is arithmetic.divide and not _varies(shapes[1])
        is_straight &= self._is_number or not _may_take_list(node, shapes)
        if isinstance(line, Line) and function in _STAIRS and isinstance(given := [*shapes, 0][1], Number):
            is_round = function is arithmetic.round_half_up
            step: Number = Fraction(10) ** -max(-999, min(given // 1, 999)) if is_round else max(given, -given) or 1
            if (steps := self._steps(line, piece, step, Fraction(step, 2) * is_round)) is not None:
                cuts, is_straight = steps, True
            elif function is arithmetic.mod:  # mod(x, 1) is not STEADY, so it is given a multiple of its period
                return [piece._replace(shape=Unknown(max(2, abs(Fraction(step, line.slope).numerator))))]
        inner = sorted({cut for cut in cuts if piece.low < cut < piece.high and is_straight})
        parts = pairwise([piece.low, *inner, piece.high])
        return [Piece(*ends, _shape(node, shapes, Piece(*ends), is_straight)) for ends in parts]

    def _meet(self, node: Node, shapes: list[Shape], piece: Piece) -> list[Number]:
        """Note the meetings of an operation's operands, and give those that can be solved."""
        shape_of, solved = dict(zip(node.operands, shapes, strict=True)), []
        for one, other in _sides(node, shape_of):
            ours, theirs = shape_of[one], shape_of[other] if isinstance(other, Node) else other
            if isinstance(ours, Line) and isinstance(theirs, Line | Number):
                slope, offset = (theirs.slope, theirs.offset) if isinstance(theirs, Line) else (0, theirs)
                at = None if slope == ours.slope else _ratio(offset - ours.offset, ours.slope - slope)
                if at is not None and piece.low <= at <= piece.high:
                    solved.append(at)
                    self.meetings[Meeting(_function(node), one, other, at)] = None
            elif (_varies(ours) or _varies(theirs)) and not isinstance(theirs, str | tuple):
                self.meetings[Meeting(_function(node), one, other, None)] = None
        return solved

    def _steps(self, line: Line, piece: Piece, step: Number, offset: Number) -> list[Number] | None:
        """Where a line climbs each step of a staircase; None if there are too many."""
        if isinstance(piece.low, float) or isinstance(piece.high, float):
            return None
        first, last = sorted((line.at(end) - offset) // step for end in (piece.low, piece.high))
        if last - first > self._steps_left:
            return None
        self._steps_left -= last - first
        return [_ratio(offset + step * index - line.offset, line.slope) for index in range(first, last + 1)]


def wholes_near(turns: list[Number]) -> list[int]:
    """A stepped formula gives at these every value that it gives at any whole number."""
    return sorted({turn // 1 + step for turn in turns for step in (-1, 0, 1)})


def _sides(node: Node, shape_of: dict[Node, Shape]) -> list[tuple[Node, Node | Number]]:
    """The pairs whose meeting changes what an operation does. Of a staircase, they give only the first step."""
    function, first, last = _function(node), node.operands[0], node.operands[-1]
    if function in _CHOOSERS:
        listed = [it for each in shape_of.values() if isinstance(each, tuple) for it in each if isinstance(it, Number)]
        paired = [each for each in node.operands if _varies(shape_of[each])][:_MOST_PAIRED]
        return [(one, other) for one in paired for other in (*node.operands, *listed) if other is not one]
    if function is arithmetic.element and isinstance(values := shape_of[first], tuple):
        return [(last, len(values) - 1)]
    if function in (arithmetic.floor, arithmetic.floor_divide):
        return [(first, 1 if first is last else last)]
    return [(first, 0)] if function in _BENT_AT_ZERO else []


def _shape(node: Node, shapes: list[Shape], piece: Piece, is_straight: bool) -> Shape:
    """Of an operation, over a piece in which it has no cut."""
    known = [each for each in shapes if not isinstance(each, Unknown)]
    is_flat = not any(map(_varies, known))
    try:
        if isinstance(node, Choice) and not isinstance(shapes[0], Unknown):
            return shapes[1] if isinstance(shapes[0], Line) or arithmetic.truth(shapes[0]) else shapes[2]
        if isinstance(node, Apply) and len(known) == len(shapes) and (is_flat or is_straight):
            near, far = piece.inside()
            a, b = (node.function(*[it.at(x) if isinstance(it, Line) else it for it in known]) for x in (near, far))
            slope = 0 if a == b else _ratio(arithmetic.subtract(b, a), far - near)
            return Line(slope, arithmetic.number(a) - slope * near) if slope else a
    except arithmetic.NoValue:  # a sum that has too many digits here may have fewer elsewhere
        return STEADY if is_flat or _function(node) in TESTS else UNSURE
    return Unknown(lcm(*map(_period, shapes)))


def _may_take_list(node: Node, shapes: list[Shape]) -> bool:
    """Whether the name may be a list, as in min(name), 3 in name, or name == [1, 2]."""
    symbols: tuple[str, ...] = getattr(getattr(node, "function", None), "args", [("",)])[0]
    last = shapes[-1] if isinstance(shapes[-1], tuple) else ((),)
    compared = (*shapes[:-1], *last) if "in" in symbols[-1] else shapes
    return _function(node) in _CHOOSERS and (len(shapes) == 1 or any(isinstance(each, tuple) for each in compared))


def _in_days(shape: Any) -> Any:
    return tuple(map(_in_days, shape)) if isinstance(shape, tuple) else dates.days(shape) or shape


def _function(node: Node) -> object:
    function = arithmetic.truth if isinstance(node, Choice) else getattr(node, "function", None)
    return getattr(function, "func", function)  # a comparison holds its operators


def _period(shape: Shape) -> int:
    return shape.period if isinstance(shape, Unknown) else 0 if isinstance(shape, Line) else 1


def _varies(shape: Shape) -> bool:
    return _period(shape) != 1


def _ratio(top: Number, bottom: Number) -> Number:
    return Fraction(top, bottom) if top % bottom else top // bottom
