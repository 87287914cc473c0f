"""Statements, and what steers them."""

import ast
from functools import partial

from lootwright.export.translator.frame import literal, negated, read
from lootwright.export.translator.searches import Searches
from lootwright.export.translator.sources import Class
from lootwright.export.translator.tree import Block, Expression, If, Leave, Local, Statement, Try, While, leaves
from lootwright.export.translator.types import NONE, VALUE, instance, result_of

UNREACHABLE = Leave("raise", Expression("helper", VALUE, (), "unreachable"))


class Statements(Searches):
    result = NONE
    ending = Leave("return")  # for a `return` with no value
    yielded: Expression | None = None  # so far, in a generator
    _caught: Local | None = None

    def statements(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            self.node = node
            translate = getattr(self, f"do_{type(node).__name__}", None)
            if translate is None or (getattr(node, "orelse", None) and not isinstance(node, ast.If)):
                raise self.refusal(f"this {type(node).__name__.lower()} statement")
            translate(node)
            if leaves(self.block):  # what follows is never run, and need not be in the subset
                break

    def body(self, nodes: list[ast.stmt]) -> Block:
        return self.apart(partial(self.statements, nodes))[0]

    def do_Expr(self, node: ast.Expr) -> None:
        match node.value:
            case ast.Yield(ast.expr() as one) if self.yielded:
                element = self.held(self.typed(one, self.yielded.type.element))
                self.discard(Expression("push", NONE, (self.yielded, element)))
            case ast.YieldFrom(more) if self.yielded:
                self.discard(self.extension(self.yielded, *self.consumed([more])))
            case _:
                self.discard(self.code(node.value))

    def do_Pass(self, node: ast.stmt) -> None:
        pass

    do_Assert = do_Import = do_ImportFrom = do_Pass

    def do_Break(self, node: ast.Break | ast.Continue) -> None:
        self.block.append(Leave(type(node).__name__.lower()))

    do_Continue = do_Break

    def do_Return(self, node: ast.Return) -> None:
        value = literal(None) if node.value is None else self.code(node.value)
        self.block.append(self.ending if value.type == NONE else Leave("return", self.converted(value, self.result)))

    def do_Raise(self, node: ast.Raise) -> None:
        if node.exc is not None and self.symbol(node.exc) == "NotImplementedError":
            return self.block.append(UNREACHABLE)
        error = self.code(node.exc) if node.exc else read(self._caught) if self._caught else None
        if error is None or error.type.of is None or not error.type.of.is_error:
            raise self.refusal("the raising of what is not one of the source's own errors")
        return self.block.append(Leave("raise", error))

    def do_If(self, node: ast.If) -> None:
        test = self.test(node.test)
        if test.kind == "literal":
            self.statements(node.body if test.detail else node.orelse)
            return
        then, otherwise = self.body(node.body), self.body(node.orelse)
        if then or otherwise:
            self.block.append(If(test, then, otherwise))
        else:
            self.discard(test)

    def do_While(self, node: ast.While) -> None:
        steps, test = self.apart(partial(self.test, node.test))
        body = self.body(node.body)
        self.block.append(
            While(literal(True), [*steps, If(negated(test), [Leave("break")], []), *body])
            if steps
            else While(test, body)
        )

    def do_For(self, node: ast.For) -> None:
        if not self.is_absent(node.iter):
            self.loop(node.target, node.iter, partial(self.statements, node.body))

    def do_Try(self, node: ast.Try) -> None:
        body, caught, handled = self.body(node.body), None, list[Statement]()
        for handler in node.handlers:
            kind = None if handler.type is None else self.symbol(handler.type)
            if (
                len(node.handlers) > 1
                or not (isinstance(kind, Class) and kind.is_error)
                or handler.name in self.variables
            ):
                raise self.refusal("any handler but one, with a new name, for one of the source's own errors")
            outer, self._caught = self._caught, self.declare(handler.name or "", instance(kind))
            caught, handled = self._caught, self.body(handler.body)
            self._caught = outer
            self.variables.pop(handler.name or "", None)
        if any(
            isinstance(it, ast.Return | ast.Break | ast.Continue) for each in node.finalbody for it in ast.walk(each)
        ):
            raise self.refusal("a way out of a finally block")
        at_last = self.body(node.finalbody)
        if caught and handled == [Leave("raise", read(caught))]:
            caught, handled = None, []
        self.block += [Try(body, caught, handled, at_last)] if caught or at_last else body

    def do_With(self, node: ast.With) -> None:
        held = self.copied(self.code(node.items[0].context_expr))
        enter, leave = (held.type.of and held.type.of.method(name) for name in ("__enter__", "__exit__"))
        if len(node.items) > 1 or node.items[0].optional_vars or not (enter and leave) or result_of(leave) != NONE:
            raise self.refusal("this with statement")
        self.discard(self.called(enter, held, [], {}))
        at_last = self.apart(lambda: self.discard(self.called(leave, held, [], {})))[0]
        self.block.append(Try(self.body(node.body), None, [], at_last))
