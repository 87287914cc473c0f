"""The typed tree. All that is Python's own has been settled in it, so a printer only spells each node.

Operands are worked out from left to right, and no expression assigns. There are no closures, and every conversion is
a node. A list, a dict or a set holds only Values.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from lootwright.export.translator.types import Type


@dataclass(eq=False)
class Local:
    """A variable or a parameter. Its name is unique in its function, and begins with a digit if it is not Python's."""

    name: str
    type: Type
    is_reassigned: bool = False  # in the middle of an expression, by :=


class Member(NamedTuple):
    owner: str
    name: str
    type: Type


class Expression(NamedTuple):
    """These kinds have a `detail`. Any other is an operation, whose meaning is in OPERATIONS.

    literal      its value                     local      a Local
    constant     its name                      field      a Member, of the operand
    call         the name of a Function        helper     the name of a function of the prelude
    new          the name of a Class           is a       the name of a Class, of which the operand may be one
    has type     a name that type() gives      array      its letter in Python. Operands: length, filling
    lambda       Parameters. The operand is its result, and reads no other Local. One of the type NONE gives null
    """

    kind: str
    type: Type
    operands: "tuple[Expression, ...]" = ()
    detail: Any = None


OPERATIONS = {
    **dict.fromkeys(["+", "-", "*"], "of two ints"),
    **dict.fromkeys(["//", "<<", ">>", "bits &", "bits |", "bits ^"], "of two ints, as in Python"),
    **dict.fromkeys(["float +", "float -", "float *", "float /"], "of two floats, rounded to a double"),
    **dict.fromkeys(["<", "<=", ">", ">=", "min", "max"], "of two ints, or of two floats"),
    **dict.fromkeys(["==", "!="], "of two numbers, or two texts, of one type"),
    **dict.fromkeys(["is", "is not"], "of two Values"),
    **dict.fromkeys(["and", "or"], "of two bools. The second is worked out only if it is needed"),
    **dict.fromkeys(["&", "|"], "of two bools. Both are worked out"),
    **dict.fromkeys(["not", "negative", "bool to int", "int to float"], "of one"),
    "choice": "the second if the first holds, or else the third",
    "join": "texts, end to end",
    "box": "a bool, an int or a float as a Value",
    "cast": "a Value, or an instance, as the type that it is known to have",
    "list": "a new one, of the operands",
    "dict": "a new one",
    "length": "of a list",
    "cells": "the length of an array",
    "size": "of a dict or a set",
    "has items": "whether a list is neither null nor empty",
    "has keys": "likewise, of a dict or a set",
    "element": "of a list, at an index that it has",
    "cell": "likewise, of an array",
    "push": "adds the second to a list",
    "pop": "takes a list's last",
    "apply": "calls a lambda with the other operands: one or two",
    "apply to list": "calls it with those in a list",
    "high bits": "a word, shifted right by 11 to 31",
    "store word": "in an array, at an index, from a Value",
}


class Parameters(NamedTuple):
    """All are Values. `rest` is a list of any further ones."""

    plain: list[tuple[Local, Expression | None]]  # each with its default
    rest: Local | None


class Assign(NamedTuple):
    """`place` is a local, a field, an element or a cell. It does not matter which side is worked out first."""

    place: Expression
    value: Expression


class Do(NamedTuple):
    call: Expression


class If(NamedTuple):
    test: Expression
    then: "Block"
    otherwise: "Block"


class While(NamedTuple):
    test: Expression
    body: "Block"


class Count(NamedTuple):
    """A While, whose `counter` has a start, and takes a step after each turn."""

    counter: Local
    start: Expression
    test: Expression
    step: int
    body: "Block"


class Each(NamedTuple):
    """Over a list, which may grow on the way; a set; or a dict, which also has a `value`. It casts to their types."""

    things: Expression
    element: Local
    value: Local | None
    body: "Block"


class Try(NamedTuple):
    """`handler` is for errors of the class of `caught`."""

    body: "Block"
    caught: Local | None
    handler: "Block"
    at_last: "Block"


class Leave(NamedTuple):
    how: str  # break, continue, return or raise
    value: Expression | None = None


Statement = Assign | Do | If | While | Count | Each | Try | Leave
Block = list[Statement]


class Function(NamedTuple):
    name: str
    parameters: list[Local]
    result: Type
    variables: list[Local]
    body: Block


class Class(NamedTuple):
    """A new instance has false, 0 or null in each field."""

    name: str
    base: str | None  # "Exception" for the first of the errors
    members: list[Member]  # its own


class Tree(NamedTuple):
    """A class comes after its base, and a constant after those that it reads. No two have one name."""

    classes: dict[str, Class]
    functions: list[Function]
    constants: dict[str, Expression]
    named_fields: frozenset[str]  # that something finds by its name

    def members(self, name: str | None) -> list[Member]:
        """With those of its bases, which come first."""
        of = self.classes.get(name or "")
        return [] if of is None else self.members(of.base) + of.members


def leaves(block: Block) -> bool:
    last = block[-1] if block else None
    if isinstance(last, Try):
        return leaves(last.body) and (last.caught is None or leaves(last.handler))
    return isinstance(last, Leave) or (isinstance(last, If) and leaves(last.then) and leaves(last.otherwise))
