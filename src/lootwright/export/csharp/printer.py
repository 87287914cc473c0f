"""The typed tree as C# 7."""

from lootwright.export.braces import BracesPrinter, indented, quoted
from lootwright.export.translator.tree import Assign, Class, Each, Expression, Function, Local, Member, Statement
from lootwright.export.translator.types import BYTES, FLOAT, INT, NONE, VALUE, Type

_TYPES = {
    **{"int": "long", "float": "double", "bool": "bool", "str": "string", "word": "ulong", "value": "object"},
    **{"none": "object", "absent": "object", "dict": "PyDict", "set": "PySet", "function": "PyFunction"},
}
_TYPE_TESTS = {
    "bool": "({0} is bool)",
    "int": "py_is_whole({0})",
    "str": "({0} is string)",
    "list": "({0} is PyList)",
    "Fraction": "({0} is PyFraction)",
}


class CSharp(BracesPrinter):
    forms = {  # noqa: RUF012
        **BracesPrinter.forms,
        # Without the cast, C# may keep more digits than Python does.
        **{f"float {sign}": f"((double)({{0}} {sign} {{1}}))" for sign in "+-*/"},
        **{sign: f"({{0}} {sign} {{1}})" for sign in ("==", "!=", "&", "|")},
        **{"is": "((object){0} == (object){1})", "is not": "((object){0} != (object){1})"},
        **{"//": "py_quotient({0}, {1})", "<<": "({0} << (int){1})", ">>": "({0} >> (int)Math.Min({1}, 63))"},
        **{"bool to int": "({0} ? 1L : 0L)", "int to float": "((double){0})", "box": "py_box({0})"},
        **{"min": "py_lesser({0}, {1})", "max": "py_greater({0}, {1})", "dict": "new PyDict()"},
        **{"has items": "py_has_items({0})", "has keys": "py_has_keys({0})"},
        **{"high bits": "((long)({0} >> (int){1}))", "store word": "{0}[{1}] = py_word({2})"},
        "<": "({0} < +{1})",  # or Mono's compiler may take a bracket after it for a tuple's type
        **{f"bits {sign}": f"({{0}} {sign} {{1}})" for sign in "&|^"},
        "cells": "((long){0}.Length)",
        "apply to list": "{0}(PyArguments.All({1}))",
    }
    _depth = 0  # of loops
    _arguments: dict[Local, str] = {}  # of the lambda in hand  # noqa: RUF012

    def text(self) -> str:
        classes = [line for of in self.tree.classes.values() for line in self._class(of)]
        constants = [
            f"internal static readonly {self._type(value.type)} {name} = {self.expression(value)};"
            for name, value in self.tree.constants.items()
        ]
        functions = [line for function in self.tree.functions for line in self._function(function)]
        return "\n".join([*classes, "internal static partial class Py {", *indented(constants + functions), "}", ""])

    def name(self, variable: Local) -> str:
        return self._arguments.get(variable) or super().name(variable)

    def expression(self, node: Expression) -> str:
        return f"((long){super().expression(node)})" if _is_byte(node) else super().expression(node)

    def statement(self, node: Statement) -> list[str]:
        if isinstance(node, Assign) and _is_byte(node.place):
            return [f"{super().expression(node.place)} = (byte){self.expression(node.value)};"]
        return super().statement(node)

    def literal(self, node: Expression) -> str:
        if node.detail is None:
            return f"(({self._type(node.type)})null)"
        return super().literal(node) + "L" * (type(node.detail) is int)

    def field_name(self, member: Member) -> str:
        return f"@{member.name}"

    def special(self, node: Expression, operands: list[str]) -> str:
        match node.kind:
            case "cast":
                return self._cast(operands[0], node.type)
            case "choice":
                sides = (
                    operands[1:] if node.type.is_number else [f"({self._type(node.type)}){it}" for it in operands[1:]]
                )
                return f"({operands[0]} ? {sides[0]} : {sides[1]})"
            case "list":
                return f"new PyList({len(operands) or ''})" + "".join(f".push({each})" for each in operands)
            case "apply":
                return f"{operands[0]}(new PyArguments({', '.join(operands[1:])}))"
            case "is a":
                return f"((object){operands[0]} is {self.class_name(node.detail)})"
            case "has type":
                return _TYPE_TESTS[node.detail].format(f"(object){operands[0]}")
            case "array":
                made = f"(new {self._type(node.type)[:-2]}[{operands[0]}])"
                return made if operands[1] == "0L" else f"py_filled({made}, {operands[1]})"
        plain, rest = node.detail
        self._arguments = {rest: f"py_rest(args, {len(plain)})"}
        for at, (each, default) in enumerate(plain):
            given = f"args[{at}]"
            self._arguments[each] = f"(args.length > {at} ? {given} : {self.expression(default)})" if default else given
        result = self.expression(node.operands[0])
        return f"((PyFunction)(args => {f'{{ {result}; return null; }}' if node.operands[0].type == NONE else result}))"

    def each(self, loop: Each) -> list[str]:
        self._depth += 1
        things, at, body = f"things{self._depth}", f"at{self._depth}", self.block(loop.body)
        self._depth -= 1
        if loop.things.type.is_sequence:
            head, taken = f"{at} = 0; {at} < {things}.length; {at}++", [f"{things}[{at}]"]
        else:
            head = f"{at} = {things}.after(-1); {at} >= 0; {at} = {things}.after({at})"
            taken = [f"{things}.key({at})", f"{things}.value({at})"]
        pairs = zip([loop.element, loop.value], taken, strict=False)
        first = [f"{self.name(it)} = {self._cast(text, it.type)};" for it, text in pairs if it is not None]
        lines = [
            f"var {things} = {self.expression(loop.things)};",
            f"for (long {head}) {{",
            *indented(first),
            *body,
            "}",
        ]
        return ["{", *indented(lines), "}"]

    def catch(self, caught: Local) -> list[str]:
        error = f"error{caught.name}"
        return [f"}} catch ({self._type(caught.type)} {error}) {{", f"  {self.name(caught)} = {error};"]

    def _type(self, of: Type) -> str:
        if of.kind == "array":
            return "byte[]" if of == BYTES else f"{self._type(of.element)}[]"
        if of.is_sequence:
            return "PyList"
        return _TYPES[of.kind] if of.of is None else self.class_name(of.of.name.lstrip("_"))

    def _cast(self, text: str, wanted: Type) -> str:
        if wanted in (INT, FLOAT):
            return f"py_{wanted.kind}({text})"
        return text if wanted == VALUE else f"(({self._type(wanted)})(object){text})"

    def _function(self, function: Function) -> list[str]:
        listed = ", ".join(f"{self._type(each.type)} {self.name(each)}" for each in function.parameters)
        result = "void" if function.result == NONE else self._type(function.result)
        variables = [
            f"{self._type(it.type)} {self.name(it)} = default({self._type(it.type)});" for it in function.variables
        ]
        body = self.block(function.body)
        return [f"internal static {result} {function.name}({listed}) {{", *indented(variables), *body, "}"]

    def _class(self, of: Class) -> list[str]:
        name, words = self.class_name(of.name), "public" if of.name in self.public else "internal"
        words += "" if any(each.base == of.name for each in self.tree.classes.values()) else " sealed"
        lines = [f"internal {self._type(each.type)} {self.field_name(each)};" for each in of.members]
        lines += [f"internal {name}() {{ }}", *self._by_name(self.tree.members(of.name))]
        bases = ", ".join([*([self.class_name(of.base)] if of.base else []), "IPyFields"])
        return [f"{words} partial class {name} : {bases} {{", *indented(lines), "}"]

    def _by_name(self, members: list[Member]) -> list[str]:
        """For getattr and setattr, with no reflection."""
        gets, sets = [], []
        for member in members:
            case, field = f"  case {quoted(member.name)}:", f"this.{self.field_name(member)}"
            if member.name in self.tree.named_fields:
                gets.append(f"{case} return {f'py_box({field})' if member.type.is_number else field};")
            sets.append(f"{case} {field} = {self._cast('value', member.type)}; return;")
        last = ["  default: throw new ArgumentException(name);", "} }"]
        return [
            f"string IPyFields.Names => {quoted(' '.join(each.name for each in members))};",
            *["object IPyFields.Get(string name) { switch (name) {", *gets, *last],
            *["void IPyFields.Set(string name, object value) { switch (name) {", *sets, *last],
        ]


def _is_byte(node: Expression) -> bool:
    return node.kind == "cell" and node.operands[0].type == BYTES
