"""Literals, names, fields and items."""

import ast
import math

from lootwright.export.translator.operators import Operators
from lootwright.export.translator.scope import FALSE, NULL, TRUE, Code
from lootwright.export.translator.sources import Class, Constant, Function, Module, Symbol
from lootwright.export.translator.targets import quoted
from lootwright.export.translator.types import (
    ABSENT,
    FLOAT,
    INT,
    STR,
    VALUE,
    Type,
    annotated,
    list_of,
    tuple_of,
)

# What the prelude's type() gives for each of Python's.
TYPE_NAMES = {
    **{name: name for name in ("bool", "int", "float", "str", "list", "dict", "set")},
    **{"tuple": "list", "frozenset": "set", "fractions.Fraction": "Fraction", "collections.abc.Mapping": "dict"},
    "FrozenDict": "dict",
}


class Expressions(Operators):
    def on_Constant(self, node: ast.Constant) -> Code:
        match node.value:
            case None:
                return NULL
            case bool(value):
                return TRUE if value else FALSE
            case int(value):
                return self.integer(value) if value < 2**53 else Code(f"py_fraction({quoted(str(value))})", VALUE)
            case float(value) if math.isfinite(value):
                return Code(repr(value), FLOAT)
            case str(value):
                return Code(quoted(value), STR)
        raise self.refusal(ast.unparse(node))

    def on_JoinedStr(self, node: ast.JoinedStr) -> Code:
        return Code(f"({' + '.join(self.text(each, STR) for each in node.values)})", STR)

    def on_FormattedValue(self, node: ast.FormattedValue) -> Code:
        value = self.code(node.value)
        layout = "" if node.format_spec is None else ast.unparse(node.format_spec)[2:-1]
        if layout == ",":
            return self.helper("grouped", STR, value)
        if value.type == STR and node.conversion < 0 and not layout:
            return value
        text = self.helper("repr" if node.conversion == ord("r") else "str", STR, value)
        if layout[:1] == "." and layout[1:].isdigit() and node.conversion == ord("r"):
            return self.read(self.helper("slice", VALUE, text, NULL, self.integer(int(layout[1:]))).text, STR)
        if layout:
            raise self.refusal(f"the format :{layout}")
        return text

    def on_List(self, node: ast.List) -> Code:
        return self.sequence(node.elts)

    def on_Tuple(self, node: ast.Tuple) -> Code:
        if not node.elts:
            return Code("py_nothing", Type("row", (VALUE,)))
        if any(isinstance(each, ast.Starred) for each in node.elts):
            listed = self.sequence(node.elts)
            return listed._replace(type=Type("row", listed.type.parts))
        places = [self.code(each) for each in node.elts]
        return self.literal(places)._replace(type=tuple_of(*[each.type for each in places]))

    def on_Set(self, node: ast.Set) -> Code:
        listed = self.sequence(node.elts)
        return self.helper("set", Type("set", listed.type.parts), listed)

    def on_Dict(self, node: ast.Dict) -> Code:
        made = self.form("dict", Type("dict", (VALUE, VALUE)))
        if node.keys and all(node.keys):
            pairs = [
                self.literal([self.code(key), self.code(value)])
                for key, value in zip(node.keys, node.values, strict=True)
                if key
            ]
            return self.helper("dict", made.type, self.literal(pairs))
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                merged = self.code(value)
                made = self.helper("update", merged.type if merged.type.kind == "dict" else made.type, made, merged)
            else:
                made = self.helper("put", made.type, made, self.code(key), self.code(value))
        return made

    def sequence(self, nodes: list[ast.expr]) -> Code:
        """A new list of these, of which some may be starred."""
        if not any(isinstance(each, ast.Starred) for each in nodes):
            return self.literal([self.code(each) for each in nodes])
        runs = [
            self.listed(self.code(each.value)) if isinstance(each, ast.Starred) else self.literal([self.code(each)])
            for each in nodes
        ]
        return self.helper(
            "flattened", list_of(tuple_of(*[each.type.element for each in runs]).element), self.literal(runs)
        )

    def literal(self, elements: list[Code]) -> Code:
        of = list_of(tuple_of(*[each.type for each in elements]).element)
        return Code(self.target.new_list([self.converted(each, VALUE) for each in elements]), of)

    def on_Name(self, node: ast.Name) -> Code:
        return self.variables.get(node.id) or self._named(self.module.symbol(node.id))

    def on_Attribute(self, node: ast.Attribute) -> Code:
        if isinstance(self.symbol(node.value), Module) or self.symbol(node) == "cython.compiled":
            return self._named(self.symbol(node))
        holder, name = self.code(node.value), node.attr
        if holder.type == STR and name == "__name__":  # of a type()
            return holder
        if holder.type == VALUE and name in ("numerator", "denominator"):
            return self.helper(name, VALUE, holder)
        holder = self.narrowed(holder, name)
        of = holder.type.of
        if of is not None and of.is_record and name in of.annotated:
            return self.place(holder, list(of.annotated).index(name))
        if of is not None and not of.is_record and (field := self.reach.field(of, name)) is not None:
            return NULL if field.type == ABSENT else Code(f"{holder.text}.{field.name}", field.type)
        if of is not None and (method := of.method(name)) is not None and method.is_property:
            return self.called(method, holder, [], {})
        raise self.refusal(f"{ast.unparse(node)}, since the type before the dot has no such field")

    def narrowed(self, holder: Code, name: str) -> Code:
        """One of several records, as the one that has this field or method."""
        for each in holder.type.parts if holder.type.kind == "union" else ():
            if each.of is not None and (name in each.of.annotated or name in each.of.methods):
                return holder._replace(type=each)
        return holder

    def place(self, holder: Code, index: int) -> Code:
        return self.read(f"{holder.text}[{index}]", holder.type.at(index))

    def on_Subscript(self, node: ast.Subscript) -> Code:
        holder, of = (code := self.code(node.value)), code.type
        match node.slice:
            case ast.Slice(lower, upper, None):
                ends = [NULL if each is None else self.code(each) for each in (lower, upper)]
                part = Type("row", (of.element,)) if of.places else of
                return self.read(self.helper("slice", VALUE, holder, *ends).text, part)
            case ast.Constant(int(index)) if of.is_sequence:
                return self.place(holder, index)
            case ast.UnaryOp(ast.USub()):
                raise self.refusal("a negative index")
        if of.kind == "array":
            return Code(f"{holder.text}[{self.text(node.slice, INT)}]", of.element)
        if of.is_sequence:
            return self.read(f"{holder.text}[{self.text(node.slice, INT)}]", of.element)
        if of.kind == "dict":
            return self.read(self.helper("get", VALUE, holder, self.code(node.slice)).text, of.parts[1])
        if of in (VALUE, STR):
            return self.read(self.helper("item", VALUE, holder, self.code(node.slice)).text, of)
        raise self.refusal(ast.unparse(node))

    def called(
        self, function: Function, holder: Code | None, given: list[ast.expr], named: dict[str, ast.expr]
    ) -> Code:
        raise NotImplementedError

    def as_value(self, symbol: Function | Class) -> Code:
        raise NotImplementedError

    def _named(self, symbol: Symbol | None) -> Code:
        if symbol in ("IN_PYTHON", "cython.compiled", "lootwright.uncompiled.compiled"):
            return FALSE
        if isinstance(symbol, Constant):
            return self._constant(symbol)
        if isinstance(symbol, Function | Class):
            return self.as_value(symbol)
        if isinstance(symbol, str) and symbol in TYPE_NAMES:
            return Code(quoted(TYPE_NAMES[symbol]), STR)
        raise self.refusal(f"the name {symbol}")

    def _constant(self, constant: Constant) -> Code:
        if constant not in self.reach.constants:
            scope = type(self)(self.reach, constant.module, constant.value)
            code = scope.code(constant.value)
            of = code.type if constant.annotation is None else annotated(constant.module, constant.annotation)
            text = scope.converted(code, of)
            if scope.declarations:
                raise scope.refusal("a constant that needs a variable")
            if not (
                isinstance(constant.value, ast.Constant | ast.Name | ast.Attribute) and (of.is_number or of == STR)
            ):
                name = constant.module.global_name(constant.name)
                self.reach.definitions.append(self.target.constant(name, self.reach.add_type(of), text))
                text = name
            self.reach.constants[constant] = text, of
        return Code(*self.reach.constants[constant])
