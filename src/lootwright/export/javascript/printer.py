"""The typed tree as JavaScript."""

from functools import cached_property
from itertools import groupby
from string import ascii_letters

from lootwright.export.braces import BracesPrinter, indented, quoted
from lootwright.export.translator.tree import Class, Each, Expression, Function, Local, Member
from lootwright.export.translator.types import BOOL, NONE, WORD

_TYPE_TESTS = {
    "bool": '(typeof {0} === "boolean")',
    "int": "py_is_whole({0})",
    "str": '(typeof {0} === "string")',
    "list": "Array.isArray({0})",
    "Fraction": "({0} instanceof PyFraction)",
}
_ARRAYS = {
    **{"B": "Uint8Array({0})", "i": "Int32Array({0})", "I": "Uint32Array({0})"},
    **{"d": "Float64Array({0})", "q": "Float64Array({0})", "Q": "Int32Array(2 * {0})"},  # a word is two halves
}


class JavaScript(BracesPrinter):
    forms = {  # noqa: RUF012
        **BracesPrinter.forms,
        **{f"float {sign}": f"({{0}} {sign} {{1}})" for sign in "+-*/"},
        **dict.fromkeys(["box", "cast", "int to float"], "{0}"),
        **dict.fromkeys(["==", "is"], "({0} === {1})"),
        **dict.fromkeys(["!=", "is not"], "({0} !== {1})"),
        **{"//": "Math.floor({0} / {1})", "<<": "({0} * 2 ** {1})", ">>": "Math.floor({0} / 2 ** {1})"},
        **{"&": "(({0} & {1}) > 0)", "|": "(({0} | {1}) > 0)", "bool to int": "(+{0})"},
        **{"bits &": "py_and({0}, {1})", "bits |": "py_or({0}, {1})", "bits ^": "py_xor({0}, {1})"},
        **{"min": "Math.min({0}, {1})", "max": "Math.max({0}, {1})", "choice": "({0} ? {1} : {2})"},
        **{"has items": "({0}?.length > 0)", "has keys": "({0}?.size > 0)", "dict": "new Map()"},
        **{"high bits": "py_high_bits({0}, {1})", "store word": "py_store_word({0}, {1}, {2})"},
        "apply to list": "{0}(...{1})",
    }

    def text(self) -> str:
        lines = [line for of in self.tree.classes.values() for line in self._class(of)]
        lines += [line for function in self.tree.functions for line in self._function(function)]
        lines += [f"const {name} = {self.expression(value)};" for name, value in self.tree.constants.items()]
        return "\n".join([*lines, ""])

    def field_name(self, member: Member) -> str:
        return self._field_names[member]

    def special(self, node: Expression, operands: list[str]) -> str:
        match node.kind:
            case "list":
                return f"[{', '.join(operands)}]"
            case "apply":
                return f"{operands[0]}({', '.join(operands[1:])})"
            case "is a":
                return f"({operands[0]} instanceof {self.class_name(node.detail)})"
            case "has type":
                return _TYPE_TESTS[node.detail].format(*operands)
            case "cells":
                return (
                    f"({operands[0]}.length / 2)" if node.operands[0].type.element == WORD else f"{operands[0]}.length"
                )
            case "array":
                return f"new {_ARRAYS[node.detail].format(*operands)}" + f".fill({operands[1]})" * (operands[1] != "0")
        plain, rest = node.detail
        names = [self.name(it) + ("" if default is None else f" = {self.expression(default)}") for it, default in plain]
        listed, result = (
            ", ".join(names + ([f"...{self.name(rest)}"] if rest else [])),
            self.expression(node.operands[0]),
        )
        if node.operands[0].type == NONE:
            return f"(({listed}) => ({result}, null))"
        return (
            result.removesuffix(f"({listed})")
            if names and result.partition("(")[2] == f"{listed})"
            else f"(({listed}) => {result})"
        )

    def each(self, loop: Each) -> list[str]:
        things, taken = self.expression(loop.things), self.name(loop.element)
        if loop.value is not None:
            taken = f"[{taken}, {self.name(loop.value)}]"
        elif loop.things.type.kind == "dict":
            things += ".keys()"
        return [f"for ({taken} of {things}) {{", *self.block(loop.body), "}"]

    def catch(self, caught: Local) -> list[str]:
        assert caught.type.of is not None
        test = f"if (!(error instanceof {self.class_name(caught.type.of.name.lstrip('_'))})) throw error;"
        return ["} catch (error) {", *indented([test, f"{self.name(caught)} = error;"])]

    @cached_property
    def _field_names(self) -> dict[Member, str]:
        """Short, since no minifier dares to shorten them."""
        return {
            member: member.name if member.name in self.tree.named_fields else ascii_letters[at % 52] + "$" * (at // 52)
            for name in self.tree.classes
            for at, member in enumerate(self.tree.members(name))
        }

    def _function(self, function: Function) -> list[str]:
        """As a constant, which a call need not check to be still the same."""
        head = f"const {function.name} = ({', '.join(map(self.name, function.parameters))}) => {{"
        variables = [f"  let {', '.join(map(self.name, function.variables))};"] * bool(function.variables)
        return [head, *variables, *self.block(function.body), "};"]

    def _class(self, of: Class) -> list[str]:
        """Its fields are all set at once, so that its instances have one shape; and in the order of its members."""
        start = ["super();"] if of.base else []
        if "Exception" in self._bases(of):
            start.append(f"this.name = {quoted(of.name)};")
        for blank, alike in groupby(
            of.members, lambda it: "false" if it.type == BOOL else "0" if it.type.is_number else "null"
        ):
            start.append("".join(f"this.{self.field_name(each)} = " for each in reversed(list(alike))) + f"{blank};")
        start.append("// " + ", ".join(f"{self.field_name(each)}: {each.name}" for each in of.members))
        head = f"class {self.class_name(of.name)}{f' extends {self.class_name(of.base)}' if of.base else ''} {{"
        return [head, *indented(["constructor() {", *indented(start), "}"]), "}"]

    def _bases(self, of: Class) -> list[str | None]:
        return [of.base, *(self._bases(self.tree.classes[of.base]) if of.base in self.tree.classes else ())]
