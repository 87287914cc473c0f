"""Calls of the source's own functions, methods and classes. Keywords and defaults are settled here."""

import ast
from collections.abc import Callable
from functools import partial

from lootwright.export.translator.builtin_calls import BuiltinCalls
from lootwright.export.translator.frame import Later, has_effects, literal, read
from lootwright.export.translator.sources import Class, Constant, Function, Module
from lootwright.export.translator.tree import Expression, Parameters
from lootwright.export.translator.types import (
    ABSENT,
    FUNCTION,
    NONE,
    STR,
    VALUE,
    Parameter,
    Type,
    instance,
    parameters,
    result_of,
)


class Calls(BuiltinCalls):
    def on_Call(self, node: ast.Call) -> Expression:
        symbol, named = self.symbol(node.func), {each.arg or "**": each.value for each in node.keywords}
        if isinstance(symbol, Constant) and (record := _made_by(symbol)) is not None:
            return self.typed(node.args[0], instance(record))
        if isinstance(symbol, Function):
            return self._through_name(symbol, node.args, named)
        if isinstance(symbol, Class):
            return self._record(symbol, node.args, named) if symbol.is_record else self._made(symbol, node.args, named)
        if isinstance(symbol, str):
            return self.builtin(symbol, node)
        match node.func:
            case ast.Attribute(kind, "__new__") if isinstance(blank := self.symbol(kind), Class):
                return self._blank(blank)
            case ast.Attribute(kind, "__new__"):  # a class in a variable is a function that makes a blank instance
                return self._through_variable(self.code(kind), [])
            case ast.Attribute(ast.Call(ast.Name("super")), "__init__") if self._is_in_error() and len(node.args) == 1:
                return self.helper("set_message", NONE, read(self.variables["self"]), self.typed(node.args[0], STR))
            case ast.Attribute(before, name) if not isinstance(self.symbol(before), Module):
                holder = self.narrowed(self.code(before), name)
                if holder.type.of is None:
                    return self.builtin_method(holder, name, node)
                if name == "_replace" and holder.type.kind == "record":
                    return self._replaced(holder, named)
                if (method := holder.type.of.method(name)) is not None and not method.is_property:
                    return self.called(method, holder, node.args, named)
                function = self.attribute(holder, name)
            case _:
                function = self.code(node.func)
        if named:
            raise self.refusal("a keyword in a call through a variable")
        return self._through_variable(function, node.args)

    def called(
        self, function: Function, holder: Expression | None, given: list[ast.expr], named: dict[str, ast.expr]
    ) -> Expression:
        if holder is not None and not function.takes_self:
            self.discard(holder)
        first = [holder] if holder is not None and function.takes_self else []
        values = self._arguments(function.full_name, function.module, parameters(function), first, given, named)
        call = Expression("call", result_of(function), tuple(values), self.reach.add_function(function))
        return Expression("lazy", call.type, (call,)) if function.is_generator else call

    def special_method(self, name: str, holder: Expression, *operands: Expression) -> Expression:
        method = holder.type.of.method(name) if holder.type.of else None
        assert method is not None
        given = holder, *map(self.converted, operands, [each.type for each in parameters(method)])
        return Expression("call", result_of(method), given, self.reach.add_function(method))

    def as_value(self, symbol: Function | Class) -> Expression:
        """A class stands for a function that makes a blank instance."""
        inner, plain, rest = type(self)(self.reach, symbol.module, ast.Pass()), [], None
        inner.node = symbol.node
        if isinstance(symbol, Class):
            result = inner._blank(symbol)
        else:
            given: list[ast.expr] = []
            this = [Parameter("self", VALUE)] if symbol.takes_self else []
            for name, of, default, stars in [*this, *parameters(symbol)]:
                if is_starred := stars == 1:
                    rest = inner.bind(name, of)
                else:
                    plain.append((inner.bind(name, VALUE), None if default is None else inner.typed(default, VALUE)))
                given.append(ast.Starred(ast.Name(name)) if is_starred else ast.Name(name))
            result = inner._through_name(symbol, given, {})
        if inner.block or result.kind == "lazy":
            raise self.refusal(f"{symbol.name} as a value")
        if result.type != NONE:
            return Expression("lambda", FUNCTION, (inner.held(result),), Parameters(plain, rest))
        name = f"{self.reach.name(symbol)}_value"  # made once, since steps are compared
        self.reach.definitions.setdefault(name, Expression("lambda", FUNCTION, (result,), Parameters(plain, rest)))
        return Expression("constant", FUNCTION, (), name)

    def on_Lambda(self, node: ast.Lambda) -> Expression:
        inner = type(self)(self.reach, self.module, node)
        inner._own_names = self._own_names | self.variables.keys()  # so it can capture none
        plain = [(inner.bind(each.arg, VALUE), None) for each in node.args.args]
        result = inner.code(node.body)
        if inner.block or ast.unparse(node.args) != ", ".join(each.arg for each in node.args.args):
            raise self.refusal("a lambda that is more than plain parameters and a plain expression")
        return Expression("lambda", FUNCTION, (inner.held(result),), Parameters([*plain], None))

    def _through_name(self, function: Function, given: list[ast.expr], named: dict[str, ast.expr]) -> Expression:
        if function.owner is None or not function.takes_self:
            return self.called(function, None, given, named)
        if function.name != "__init__" and function.module.has_heirs(function.owner):
            raise self.refusal("a method that is called through a class that has others under it")
        return self.called(function, self.typed(given[0], instance(function.owner)), given[1:], named)

    def _arguments(
        self,
        what: str,
        module: Module,
        wanted: list[Parameter],
        first: list[Expression],
        given: list[ast.expr],
        named: dict[str, ast.expr],
    ) -> list[Expression]:
        """In the order of the parameters, after the `first`."""
        written: dict[str, Later] = {}
        given, types = list(given), {each.name: each.type for each in wanted}
        for name, of, _, stars in wanted:
            if stars == 1:
                written[name], given = partial(self._rest, given, of), []
            elif given:
                written[name] = partial(self._argument, given.pop(0), of)
        if "**" in named:
            types["**"] = Type("dict", (STR, VALUE))
        if given or any(name in written or name not in types for name in named):
            raise self.refusal(f"a call of {what} with arguments that it does not name")
        written |= {name: partial(self._argument, node, types[name]) for name, node in named.items()}
        values = self.in_order([*[partial(first.__getitem__, 0)] * len(first), *written.values()])
        if "**" in named:
            values = [self.kept(each) for each in values]
        elif list(written) != [name for name in types if name in written]:
            values = self.in_any_order(values)
        by_name = dict(zip(written, values[len(first) :], strict=True))
        spread = self.copied(self.helper("dict", types["**"], by_name["**"])) if "**" in named else None
        for name, of, default, stars in wanted:
            if name in by_name:
                continue
            if spread is None:
                by_name[name] = self._default(f"{name} of {what}", module, default, of)
            elif stars:
                by_name[name] = spread
            else:
                usual = self._default(f"{name} of {what}", module, default, of) if default else literal(None)
                by_name[name] = self.copied(self.converted(self.helper("pop", VALUE, spread, literal(name), usual), of))
        return values[: len(first)] + [by_name[each.name] for each in wanted]

    def _argument(self, node: ast.expr, of: Type) -> Expression:
        return literal(None)._replace(type=of) if of == ABSENT else self.typed(node, of)

    def _rest(self, given: list[ast.expr], of: Type) -> Expression:
        match given:
            case [ast.Starred(ast.Name(name))] if name in self.variables and self.variables[name].type == of:
                return read(self.variables[name])
        listed = self.sequence(given)
        self.check_fits(listed.type.element, of.element)
        return listed._replace(type=of)

    def _default(self, what: str, module: Module, default: ast.expr | None, of: Type) -> Expression:
        if default is None:
            raise self.refusal(f"a call that leaves out {what}")
        if of == ABSENT:
            return self._argument(default, of)
        frame = type(self)(self.reach, module, default)
        value = frame.code(default)
        is_shared = hasattr(default, "lineno") and value.kind != "constant" and value.type.can_change
        if frame.block or has_effects(value) or (is_shared and ast.unparse(default) != "frozenset()"):
            raise frame.refusal(f"the default for {what}, which Python makes only once")
        return frame.converted(value, of)

    def _blank(self, of: Class) -> Expression:
        return Expression("new", instance(of), (), self.reach.add_class(of))

    def _made(self, of: Class, given: list[ast.expr], named: dict[str, ast.expr]) -> Expression:
        start = of.method("__init__")
        if start is None and (given or named):
            raise self.refusal(f"arguments for {of.name}, which has no __init__")
        made = self._blank(of) if start is None else self.called(start, self._blank(of), given, named)
        return made if made.type == instance(of) else self.cast(made, instance(of))

    def _record(self, of: Class, given: list[ast.expr], named: dict[str, ast.expr]) -> Expression:
        if any(isinstance(each, ast.Starred) for each in given) and not named:  # it must come to all its fields
            return self.sequence(given)._replace(type=instance(of))
        fields = zip(of.annotated.items(), instance(of).places, strict=True)
        wanted = [Parameter(name, place, field.value) for (name, field), place in fields]
        return self.new_list(self._arguments(of.name, of.module, wanted, [], given, named))._replace(type=instance(of))

    def _replaced(self, record: Expression, named: dict[str, ast.expr]) -> Expression:
        assert record.type.of is not None
        types = dict(zip(record.type.of.annotated, record.type.places, strict=True))
        if named.keys() - types.keys():
            raise self.refusal(f"a field that {record.type} does not have")
        later = [partial(self.typed, node, types[name]) for name, node in named.items()]
        record, *values = map(self.kept, self.in_order([lambda: record, *later]))
        given = dict(zip(named, values, strict=True))
        places = [
            given.get(name) or Expression("element", VALUE, (record, literal(at))) for at, name in enumerate(types)
        ]
        return self.new_list(places)._replace(type=record.type)

    def _through_variable(self, function: Expression, given: list[ast.expr]) -> Expression:
        callee: Callable[[], Expression] = partial(self.converted, function, FUNCTION)
        if len(given) in (1, 2) and not any(isinstance(each, ast.Starred) for each in given):
            operands = self.in_order([callee, *[partial(self.typed, each, VALUE) for each in given]])
            return Expression("apply", VALUE, tuple(operands))
        match given:
            case [ast.Starred(things)]:
                function, listed = self.in_order([callee, partial(self.code, things)])
                return Expression("apply to list", VALUE, (function, self.listed(listed)))
        return Expression("apply to list", VALUE, tuple(self.in_order([callee, partial(self.sequence, given)])))

    def _is_in_error(self) -> bool:
        of = self.variables["self"].type.of if "self" in self.variables else None
        return of is not None and of.base == "Exception"


def _made_by(constant: Constant) -> Class | None:
    """The record that partial(tuple.__new__, Record) makes."""
    match constant.value:
        case ast.Call(ast.Name("partial"), [ast.Attribute(ast.Name("tuple"), "__new__"), ast.Name(name)]):
            found = constant.module.symbol(name)
            return found if isinstance(found, Class) else None
    return None
