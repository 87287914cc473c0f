"""Comprehensions, lambdas and functions as values. Each becomes a closure that takes and gives Values.

A closure that reads the variables around it costs every call of their function an allocation, even where it is not
reached. So on a hot path, such a comprehension has a function of its own.
"""

import ast
from collections.abc import Callable

from lootwright.export.translator.scope import NULL, Code
from lootwright.export.translator.sources import Class, Function
from lootwright.export.translator.statements import Statements
from lootwright.export.translator.types import FUNCTION, NONE, VALUE, Type, list_of, parameters


class Closures(Statements):
    def on_ListComp(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> Code:
        return self._comprehension(node.elt, node.generators)

    on_GeneratorExp = on_ListComp  # run to its end at once

    def on_SetComp(self, node: ast.SetComp) -> Code:
        listed = self.on_ListComp(node)
        return self.helper("set", Type("set", listed.type.parts), listed)

    def on_DictComp(self, node: ast.DictComp) -> Code:
        pairs = self._comprehension(ast.Tuple([node.key, node.value]), node.generators)
        return self.helper("dict", Type("dict", pairs.type.element.places), pairs)

    def on_Lambda(self, node: ast.Lambda) -> Code:
        if len(node.args.args) != 1:
            raise self.refusal("a lambda that does not take one argument")
        return self._closure(ast.Name(node.args.args[0].arg), VALUE, lambda: self.code(node.body))

    def as_value(self, symbol: Function | Class) -> Code:
        """A class stands for a function that makes a blank instance."""
        if symbol.name in self.reach.unused:
            return NULL
        args, inner = self.reach.fresh_name("args"), type(self)(self.reach, symbol.module, symbol.node)
        result = inner.blank(symbol) if isinstance(symbol, Class) else inner._forwarded(symbol, args)
        if result.type == NONE:
            raise self.refusal("a function with no result, as a value")
        if isinstance(symbol, Function) and self.target.has_patterns:
            name, given = self.reach.add_function(symbol), [f"{args}[{at}]" for at in range(len(parameters(symbol)))]
            if result.text == f"{name}({', '.join(given)})":
                return Code(name, FUNCTION)
        return self.form("closure", FUNCTION, args, inner.converted(result, VALUE))

    def _forwarded(self, function: Function, args: str) -> Code:
        given: list[ast.expr] = []
        for at, (name, _, default, is_starred) in enumerate(parameters(function)):
            code = Code(f"py_rest({args}, {at})", list_of(VALUE)) if is_starred else Code(f"{args}[{at}]", VALUE)
            if default is not None:
                code = Code(f"({args}.length > {at} ? {code.text} : {self.text(default)})", VALUE)
            self.variables[name] = code
            given.append(ast.Starred(ast.Name(name)) if is_starred else ast.Name(name))
        return self.called(function, None, given, {})

    def _comprehension(self, element: ast.expr, loops: list[ast.comprehension]) -> Code:
        loop, *inner = loops
        gives: list[Code] = []

        def step() -> Code:
            test = self.test(ast.BoolOp(ast.And(), loop.ifs))
            gives.append(self._comprehension(element, inner) if inner else self.code(element))
            return gives[0] if test.known else self.choice(test, gives[0], Code("py_skip", VALUE))

        things = self.listed(self.code(loop.iter))
        each = self.helper("each", VALUE, things, self._closure(loop.target, things.type.element, step))
        return self.helper("flattened", gives[0].type, each) if inner else each._replace(type=list_of(gives[0].type))

    def _closure(self, target: ast.expr, of: Type, body: Callable[[], Code]) -> Code:
        own = [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]
        outer = {name: self.variables.pop(name) for name in own if name in self.variables}
        args = self.reach.fresh_name("args")
        pattern = self._bound(target, self.read(f"{args}[0]", of))
        result = body()
        self.variables = {name: each for name, each in self.variables.items() if name not in own} | outer
        head = ("closure of one", pattern) if self.target.has_patterns else ("closure", args)
        return self.form(head[0], FUNCTION, head[1], self.converted(result, VALUE))

    def _bound(self, target: ast.expr, value: Code) -> str:
        """Gives its names their meaning in a closure, and returns it as a pattern."""
        if isinstance(target, ast.Tuple):
            whole = Code(
                self.converted(value, list_of(VALUE)), value.type if value.type.is_sequence else list_of(VALUE)
            )
            return f"[{', '.join(self._bound(each, self.place(whole, at)) for at, each in enumerate(target.elts))}]"
        name = ast.unparse(target)
        pattern = self.bind(self.reach.fresh_name("_") if name == "_" else name, value.type).text
        if not self.target.has_patterns:
            self.variables[name] = value
        return pattern
