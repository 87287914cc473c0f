"""Calls of the source's own functions, methods and classes. Keywords and defaults are settled here."""

import ast

from lootwright.export.translator.builtin_calls import BuiltinCalls
from lootwright.export.translator.scope import Code
from lootwright.export.translator.sources import Class, Constant, Function
from lootwright.export.translator.types import FUNCTION, NONE, STR, VALUE, Type, instance, parameters, result_of


class Calls(BuiltinCalls):
    def on_Call(self, node: ast.Call) -> Code:
        symbol, named = self.symbol(node.func), {each.arg or "**": each.value for each in node.keywords}
        if isinstance(symbol, Constant) and (record := _made_by(symbol)) is not None:
            return Code(self.text(node.args[0], instance(record)), instance(record))
        if isinstance(symbol, Function) and symbol.owner is not None and symbol.takes_self:
            of = instance(symbol.owner)
            return self.called(symbol, Code(self.text(node.args[0], of), of), node.args[1:], named)
        if isinstance(symbol, Function):
            return self.called(symbol, None, node.args, named)
        if isinstance(symbol, Class):
            return self._record(symbol, node.args, named) if symbol.is_record else self.made(symbol, node.args, named)
        if isinstance(symbol, str):
            return self.builtin(symbol, node)
        match node.func:
            case ast.Attribute(kind, "__new__") if isinstance(blank := self.symbol(kind), Class):
                return self.blank(blank)
            case ast.Attribute(kind, "__new__"):  # a class in a variable is a function that makes a blank instance
                return self._through_variable(self.code(kind), [])
            case ast.Attribute(ast.Call(ast.Name("super")), "__init__") if self._is_in_error():
                return Code(f"self.set_message({self.text(node.args[0], STR)})", NONE)
            case ast.Attribute(before, name):
                holder = self.narrowed(self.code(before), name)
                if holder.type.of is None:
                    return self.builtin_method(holder, name, node)
                if (method := holder.type.of.method(name)) is not None:
                    return self.called(method, holder, node.args, named)
        if named:
            raise self.refusal("a keyword in a call through a variable")
        return self._through_variable(self.code(node.func), node.args)

    def called(
        self, function: Function, holder: Code | None, given: list[ast.expr], named: dict[str, ast.expr]
    ) -> Code:
        texts, given, named = [], list(given), dict(named)
        for parameter in parameters(function):
            if parameter.is_starred:
                code, given = self.sequence(given), []
            elif given or parameter.name in named:
                code = self.code(given.pop(0) if given else named.pop(parameter.name))
            elif parameter.default is not None:
                code = type(self)(self.reach, function.module, function.node).code(parameter.default)
            else:
                raise self.refusal(f"a call of {function.full_name} that leaves out {parameter.name}")
            texts.append(self.converted(code, parameter.type))
        if given or named:
            raise self.refusal(f"a call of {function.full_name} with arguments that it does not name")
        name = self.reach.add_function(function)
        first = [holder.text] if holder is not None and function.takes_self else []
        return Code(f"{name}({', '.join(first + texts)})", result_of(function))

    def blank(self, of: Class) -> Code:
        return Code(f"new {self.reach.add_class(of)}()", instance(of))

    def made(self, of: Class, given: list[ast.expr], named: dict[str, ast.expr]) -> Code:
        start = of.method("__init__")
        if start is None:
            return self.blank(of)
        text = self.called(start, self.blank(of), given, named).text
        return Code(text, instance(of)) if start.owner is of else self.read(text, instance(of))

    def _record(self, of: Class, given: list[ast.expr], named: dict[str, ast.expr]) -> Code:
        if any(isinstance(each, ast.Starred) for each in given):  # which must then come to all its fields
            return Code(self.sequence(given).text, instance(of))
        fields = dict(zip(of.annotated, given, strict=False)) | named
        codes = []
        for name, field in of.annotated.items():
            if name not in fields and field.value is None:
                raise self.refusal(f"{of.name}() without its {name}")
            scope = self if name in fields else type(self)(self.reach, of.module, field)
            codes.append(scope.code(fields.get(name) or field.value))  # type: ignore[arg-type]
        return Code(self.literal(codes).text, instance(of))

    def _through_variable(self, function: Code, given: list[ast.expr]) -> Code:
        text = self.converted(function, FUNCTION)
        if len(given) in (1, 2) and not any(isinstance(each, ast.Starred) for each in given):
            return self.form("call", VALUE, text, ", ".join(self.text(each) for each in given))
        return self.form("call with list", VALUE, text, self.sequence(given).text)

    def _is_in_error(self) -> bool:
        of = self.variables.get("self", Code("", Type(""))).type.of
        return of is not None and of.base == "Exception"


def _made_by(constant: Constant) -> Class | None:
    """The record that partial(tuple.__new__, Record) makes."""
    match constant.value:
        case ast.Call(ast.Name("partial"), [ast.Attribute(ast.Name("tuple"), "__new__"), ast.Name(name)]):
            found = constant.module.symbol(name)
            return found if isinstance(found, Class) else None
    return None
