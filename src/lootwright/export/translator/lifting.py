"""Lambda lifting: a comprehension or a lambda becomes a function that is handed the variables that it reads.

A closure would cost every call of the function around it an allocation, even where it is not reached.
"""

import ast
from typing import Self

from lootwright.export.translator.scope import Code
from lootwright.export.translator.sources import Class, Function
from lootwright.export.translator.statements import Statements
from lootwright.export.translator.targets import Signature
from lootwright.export.translator.types import ARGUMENTS, FUNCTION, NONE, VALUE, Type, list_of, parameters


class _Gather(ast.stmt):
    """The innermost step of a comprehension."""

    element: ast.expr


class Lifting(Statements):
    _gathered = VALUE

    def on_ListComp(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> Code:
        return self._comprehension(node, node.elt, node.generators)

    on_GeneratorExp = on_ListComp  # run to its end at once

    def on_SetComp(self, node: ast.SetComp) -> Code:
        listed = self.on_ListComp(node)
        return self.helper("set", Type("set", listed.type.parts), listed)

    def on_DictComp(self, node: ast.DictComp) -> Code:
        pairs = self._comprehension(node, ast.Tuple([node.key, node.value]), node.generators)
        return self.helper("dict", Type("dict", pairs.type.element.places), pairs)

    def do__Gather(self, node: _Gather) -> list[str]:
        element = self.code(node.element)
        self._gathered = element.type
        return [f"gathered.push({self.converted(element, VALUE)});"]

    def on_Lambda(self, node: ast.Lambda) -> Code:
        own = [each.arg for each in node.args.args]
        captured = self._captured(node, set(own))
        inner = self._inner()
        for at, name in enumerate([*captured, *own]):
            inner.variables[name] = inner.read(f"args[{at}]", captured[name].type if name in captured else VALUE)
        name = inner._finished("lambda", {"args": ARGUMENTS}, VALUE, [f"return {inner.text(node.body)};"])
        return self.helper(
            "partial", FUNCTION, self.form("function", FUNCTION, name), self.literal([*captured.values()])
        )

    def adaptor(self, symbol: Function | Class) -> Code:
        """A function as a value takes and gives Values. A class as a value makes a blank instance."""
        if symbol not in self.reach.adaptors:
            inner = type(self)(self.reach, symbol.module, symbol.node)
            result = inner.blank(symbol) if isinstance(symbol, Class) else inner._forwarded(symbol)
            if result.type == NONE:
                raise self.refusal("a function with no result, as a value")
            body = [f"return {inner.converted(result, VALUE)};"]
            self.reach.adaptors[symbol] = inner._finished("adaptor", {"args": ARGUMENTS}, VALUE, body)
        return self.form("function", FUNCTION, self.reach.adaptors[symbol])

    def _forwarded(self, function: Function) -> Code:
        given: list[ast.expr] = []
        for at, parameter in enumerate(parameters(function)):
            code = Code(f"py_rest(args, {at})", list_of(VALUE)) if parameter.is_starred else Code(f"args[{at}]", VALUE)
            if parameter.default is not None:
                code = Code(f"(args.length > {at} ? {code.text} : {self.text(parameter.default)})", VALUE)
            self.variables[parameter.name] = code
            given.append(ast.Starred(ast.Name(parameter.name)) if parameter.is_starred else ast.Name(parameter.name))
        return self.called(function, None, given, {})

    def _comprehension(self, node: ast.expr, element: ast.expr, loops: list[ast.comprehension]) -> Code:
        body: ast.stmt = _Gather()
        body.element = element  # type: ignore[attr-defined]
        for loop in reversed(loops):
            for test in reversed(loop.ifs):
                body = ast.If(test, [body], [])
            body = ast.For(loop.target, loop.iter, [body], [])
        own = {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
        captured = self._captured(node, own)
        inner = self._inner()
        signature = {inner.bind(name, code.type).text: code.type for name, code in captured.items()}
        inner.declare("gathered", list_of(VALUE))
        lines = [f"gathered = {self.literal([]).text};", *inner.block([body]), "return gathered;"]
        name = inner._finished("comprehension", signature, list_of(VALUE), lines)
        return Code(f"{name}({', '.join(code.text for code in captured.values())})", list_of(inner._gathered))

    def _captured(self, node: ast.expr, own: set[str]) -> dict[str, Code]:
        names = [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and each.id not in own]
        return {name: self.variables[name] for name in names if name in self.variables}

    def _inner(self) -> Self:
        return type(self)(self.reach, self.module, self.node)

    def _finished(self, stem: str, takes: dict[str, Type], result: Type, lines: list[str]) -> str:
        name = self.reach.fresh_name(self.module.global_name(stem))
        self.reach.lifted += self.target.function(Signature(name, takes, result), self.declarations + lines)
        return name
