"""Prints the typed tree in a language of braces and semicolons. Each gives its own spellings."""

import json
from collections.abc import Collection, Iterable, Mapping

from lootwright.export.translator import tree
from lootwright.export.translator.tree import Assign, Block, Count, Do, Each, Expression, If, Leave, Local, Try, While

_INFIX = {
    **{sign: sign for sign in ("+", "-", "*", "<", "<=", ">", ">=")},
    **{"and": "&&", "or": "||"},
}


def quoted(text: str) -> str:
    """A literal of both languages. It is ASCII, and cannot end the script element of a page."""
    return json.dumps(text).replace("<", "\\u003c").replace("\x7f", "\\u007f")


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


class BracesPrinter:
    """`forms` spell the tree's operations, by str.format. The classes in `public` keep their names, and are the user's.

    Only variables begin with an underscore, so they hide nothing and are no keywords.
    """

    forms: Mapping[str, str] = {
        **{kind: f"({{0}} {sign} {{1}})" for kind, sign in _INFIX.items()},
        **{"not": "(!{0})", "negative": "(-{0})", "length": "{0}.length", "size": "{0}.size"},
        **{"element": "{0}[{1}]", "cell": "{0}[{1}]", "push": "{0}.push({1})", "pop": "{0}.pop()"},
    }

    def __init__(self, translated: tree.Tree, public: Collection[str] = ()) -> None:
        self.tree, self.public = translated, public

    def class_name(self, name: str) -> str:
        return name if name in self.public else "PyError" if name == "Exception" else f"Py{name}"

    def name(self, variable: Local) -> str:
        return f"_{variable.name}"

    def expression(self, node: Expression) -> str:
        operands = [] if node.kind == "lambda" else list(map(self.expression, node.operands))
        match node.kind:
            case "literal":
                text = quoted(node.detail) if isinstance(node.detail, str) else self.literal(node)
                return f"({text})" if text[0] == "-" else text
            case "local":
                return self.name(node.detail)
            case "constant":
                return str(node.detail)
            case "field":
                return f"{operands[0]}.{self.field_name(node.detail)}"
            case "call" | "helper":
                return f"{'py_' * (node.kind == 'helper')}{node.detail}({', '.join(operands)})"
            case "new":
                return f"new {self.class_name(node.detail)}()"
            case "join":
                return f"({' + '.join(operands)})"
        return self.forms[node.kind].format(*operands) if node.kind in self.forms else self.special(node, operands)

    def block(self, statements: Block) -> list[str]:
        return indented(line for each in statements for line in self.statement(each))

    def statement(self, node: tree.Statement) -> list[str]:
        match node:
            case Assign(place, Expression("+" | "-" as sign, _, (left, right))) if left == place:
                return [f"{self.expression(place)} {sign}= {self.expression(right)};"]
            case Assign(place, value):
                return [f"{self.expression(place)} = {self.expression(value)};"]
            case Do(call):
                return [f"{self.expression(call)};"]
            case If(test, then, [If() as other]):
                first, *rest = self.statement(other)
                return [f"if ({self.expression(test)}) {{", *self.block(then), f"}} else {first}", *rest]
            case If(test, then, otherwise):
                rest = ["} else {", *self.block(otherwise)] if otherwise else []
                return [f"if ({self.expression(test)}) {{", *self.block(then), *rest, "}"]
            case While(test, body):
                return [f"while ({self.expression(test)}) {{", *self.block(body), "}"]
            case Count(counter, start, test, step, body):
                at, move = self.name(counter), "++" if step > 0 else "--"
                return [
                    f"for ({at} = {self.expression(start)}; {self.expression(test)}; {at}{move}) {{",
                    *self.block(body),
                    "}",
                ]
            case Try(body, caught, handler, at_last):
                catching = [] if caught is None else [*self.catch(caught), *self.block(handler)]
                return [
                    "try {",
                    *self.block(body),
                    *catching,
                    *["} finally {", *self.block(at_last)] * bool(at_last),
                    "}",
                ]
            case Leave(how, value):
                word = "throw" if how == "raise" else how
                return [f"{word};" if value is None else f"{word} {self.expression(value)};"]
        return self.each(node)

    def literal(self, node: Expression) -> str:
        return json.dumps(node.detail)

    def field_name(self, member: tree.Member) -> str:
        raise NotImplementedError

    def special(self, node: Expression, operands: list[str]) -> str:
        """An operation that needs more than a form."""
        raise NotImplementedError

    def each(self, loop: Each) -> list[str]:
        raise NotImplementedError

    def catch(self, caught: Local) -> list[str]:
        """From the end of the body to the start of the handler."""
        raise NotImplementedError
