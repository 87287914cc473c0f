"""Literals, names, fields and items."""

import ast
import math
from functools import partial

from lootwright.export.translator import tree
from lootwright.export.translator.frame import has_effects, literal, read
from lootwright.export.translator.operators import Operators
from lootwright.export.translator.sources import Class, Constant, Function, Module, Symbol
from lootwright.export.translator.tree import Expression, Leave
from lootwright.export.translator.types import ABSENT, BOOL, BYTES, INT, STR, VALUE, Type, annotated, list_of, tuple_of

# What the prelude's type() gives for each of Python's.
TYPE_NAMES = {
    **{name: name for name in ("bool", "int", "float", "str", "list", "dict", "set")},
    **{"tuple": "list", "frozenset": "set", "fractions.Fraction": "Fraction", "collections.abc.Mapping": "dict"},
    "FrozenDict": "dict",
}


class Expressions(Operators):
    def on_Constant(self, node: ast.Constant) -> Expression:
        match node.value:
            case int(value) if value >= 2**53:
                return self.helper("fraction", VALUE, literal(str(value)))
            case None | int() | str():
                return literal(node.value)
            case float(value) if math.isfinite(value):
                return literal(value)
        raise self.refusal(ast.unparse(node))

    def on_JoinedStr(self, node: ast.JoinedStr) -> Expression:
        return Expression("join", STR, tuple(self.codes(node.values))) if node.values else literal("")

    def on_FormattedValue(self, node: ast.FormattedValue) -> Expression:
        value = self.code(node.value)
        layout = "" if node.format_spec is None else ast.unparse(node.format_spec)[2:-1]
        if node.conversion == ord("r") and (not layout or (layout[0] == "." and layout[1:].isdigit())):
            text = self.helper("repr", STR, value)
            return (
                self.cast(self.helper("slice", VALUE, text, literal(None), literal(int(layout[1:]))), STR)
                if layout
                else text
            )
        if node.conversion >= 0 or layout not in ("", ",") or (layout and value.type not in (INT, VALUE)):
            raise self.refusal(f"the format of {ast.unparse(node)}")
        return self.helper("grouped", STR, value) if layout else self.as_text(value)

    def as_text(self, value: Expression) -> Expression:
        if value.type.defines("__str__"):
            return self.special_method("__str__", value)
        if value.type not in (INT, STR, VALUE):
            raise self.refusal(f"{value.type} as text, which each language writes in its own way")
        return value if value.type == STR else self.helper("str", STR, value)

    def on_List(self, node: ast.List) -> Expression:
        return self.sequence(node.elts)

    def on_Tuple(self, node: ast.Tuple) -> Expression:
        if not node.elts:
            return Expression("constant", Type("row", (VALUE,)), (), "py_nothing")
        if any(isinstance(each, ast.Starred) for each in node.elts):
            listed = self.sequence(node.elts)
            return listed._replace(type=Type("row", listed.type.parts))
        places = self.codes(node.elts)
        return self.new_list(places)._replace(type=tuple_of(*[each.type for each in places]))

    def on_Set(self, node: ast.Set) -> Expression:
        listed = self.sequence(node.elts)
        return self.helper("set", Type("set", (self.key(listed.type.element),)), listed)

    def on_Dict(self, node: ast.Dict) -> Expression:
        made = Expression("dict", Type("dict", (VALUE, VALUE)))
        kinds: list[tuple[Type, ...]] = []
        for key, value in zip(node.keys, node.values, strict=True):
            later = [partial(self.code, each) for each in (key, value) if each is not None]
            made, *given = self.in_order([partial(_same, made), *later])
            merged = given[0].type.parts if given[0].type.kind == "dict" else (VALUE, VALUE)
            kinds.append((self.key(given[0].type), given[1].type) if key else merged)
            made = self.helper("put" if key else "update", made.type, made, *given)
        parts = tuple(tuple_of(*each).element for each in zip(*kinds, strict=True))
        return made._replace(type=Type("dict", parts or (VALUE, VALUE)))

    def key(self, of: Type) -> Type:
        """Of a dict or a set."""
        if of == BOOL or any(each.defines("__eq__") for each in of.within()):
            raise self.refusal(f"{of} as a key")
        return of

    def sequence(self, nodes: list[ast.expr]) -> Expression:
        """A new list of these, of which some may be starred."""
        if not any(isinstance(each, ast.Starred) for each in nodes):
            return self.new_list(self.codes(nodes))
        made, elements = self.new_list([]), []
        for node in nodes:
            later = partial(self.lazy, node.value) if isinstance(node, ast.Starred) else partial(self.code, node)
            made, more = self.in_order([partial(_same, made), later])
            more = self.listed(more) if isinstance(node, ast.Starred) else self.new_list([more])
            made = self.helper("extend", made.type, made, more)
            elements.append(more.type.element)
        return made._replace(type=list_of(tuple_of(*elements).element))

    def new_list(self, elements: list[Expression]) -> Expression:
        of = list_of(tuple_of(*[each.type for each in elements]).element)
        return Expression("list", of, tuple(self.held(each) for each in elements))

    def on_Name(self, node: ast.Name) -> Expression:
        if node.id not in self.variables:
            return self._named(self.symbol(node))
        found = read(self.variables[node.id])
        return literal(None)._replace(type=ABSENT) if found.type == ABSENT else found

    def on_Attribute(self, node: ast.Attribute) -> Expression:
        if isinstance(self.symbol(node.value), Module | Class) or self.symbol(node) == "cython.compiled":
            return self._named(self.symbol(node))
        return self.attribute(self.code(node.value), node.attr)

    def attribute(self, holder: Expression, name: str) -> Expression:
        if holder.type == STR and name == "__name__":  # of a type()
            return holder
        if holder.type == VALUE and name in ("numerator", "denominator"):
            return self.helper(name, VALUE, holder)
        holder = self.narrowed(holder, name)
        of = holder.type.of
        if of is not None and of.is_record and name in of.annotated:
            return self.place(holder, list(of.annotated).index(name))
        if of is not None and not of.is_record and (member := self.reach.field(of, name)) is not None:
            if member.type == ABSENT:
                self.discard(holder)
                return literal(None)._replace(type=ABSENT)
            return Expression("field", member.type, (holder,), member)
        if of is not None and (method := of.method(name)) is not None and method.is_property:
            return self.called(method, holder, [], {})
        raise self.refusal(f".{name}, since the type before the dot has no such field")

    def narrowed(self, holder: Expression, name: str) -> Expression:
        """One of several records, as the one that has this field or method."""
        parts = holder.type.parts if holder.type.kind == "union" else ()
        having = [each for each in parts if each.of and (name in each.of.annotated or name in each.of.methods)]
        return holder._replace(type=having[0]) if len(having) == 1 else holder

    def place(self, holder: Expression, index: int) -> Expression:
        return self.cast(Expression("element", VALUE, (holder, literal(index))), holder.type.at(index))

    def on_Subscript(self, node: ast.Subscript) -> Expression:
        if ast.unparse(node.slice) == "::-1" and (holder := self.code(node.value)).type.kind == "list":
            return self.helper("reversed", holder.type, holder)
        if isinstance(node.slice, ast.Slice) and node.slice.step is None:
            holder, *ends = self.codes(operands_of(node))
            if not (holder.type.is_sequence or holder.type in (STR, VALUE, BYTES, Type("array", (INT,)))):
                raise self.refusal(f"a slice of {holder.type}")
            part = Type("row", (holder.type.element,)) if holder.type.places else holder.type
            return self.cast(
                self.helper("cells_between" if part.kind == "array" else "slice", VALUE, holder, *ends), part
            )
        return self.item(*self.codes([node.value, node.slice]))

    def item(self, holder: Expression, index: Expression) -> Expression:
        of = holder.type
        if of.defines("__getitem__"):
            return self.special_method("__getitem__", holder, index)
        if of.is_sequence and index.kind == "literal" and index.type == INT and index.detail >= 0:
            return self.place(holder, index.detail)
        if of.kind == "array":
            return self.slot(holder, index)
        if of.is_sequence:
            return self.cast(self.slot(holder, index), of.element)
        if of.kind == "dict":
            self.key(index.type)
            return self.cast(self.helper("get", VALUE, holder, index), of.parts[1])
        if of not in (VALUE, STR):
            raise self.refusal(f"an item of {of}")
        return self.cast(self.helper("item", VALUE, holder, index), of)

    def slot(self, holder: Expression, index: Expression) -> Expression:
        """Of a list or an array. A negative index counts from the end, except in a compiled module."""
        index, is_array = self.converted(index, INT), holder.type.kind == "array"
        if not (self.is_natural(index) or (self.module.is_compiled and index.kind != "literal")):
            holder = (
                self.kept(holder) if has_effects(holder) or has_effects(index) or holder.kind != "field" else holder
            )
            length = Expression("cells" if is_array else "length", INT, (holder,))
            index = Expression("helper", INT, (index, length), "from_start")
        return Expression(
            "cell" if is_array else "element", holder.type.element if is_array else VALUE, (holder, index)
        )

    def is_natural(self, number: Expression) -> bool:
        """Whether an int is sure not to be negative."""
        if number.kind in ("+", "*", "//", "min"):
            return all(map(self.is_natural, number.operands))
        is_count = number.kind in ("length", "size", "bool to int")
        return (
            is_count
            or (number.kind == "literal" and number.detail >= 0)
            or (number.kind == "local" and number.detail in self.naturals)
        )

    def lone_cell(self, node: ast.expr) -> tuple[str, int] | None:
        module, symbol = self.module, self.symbol(node)
        if isinstance(symbol, Constant):
            module, node = symbol.module, symbol.value
        match node:
            case ast.Call(name, [ast.Constant("d" | "i" | "I" | "q" | "Q" as letter), ast.List([cell])]):
                is_plain = ast.unparse(cell) in ("0", "0.0") or (letter, ast.unparse(cell)) == ("i", "-1")
                if is_plain and module.resolve(name) == "array.array":
                    return str(letter), int(ast.literal_eval(cell))
            case ast.Call(name, [ast.Constant(bytes(cells))]) if module.resolve(name) == "bytearray":
                return ("B", cells[0]) if len(cells) == 1 else None
        return None

    def called(
        self, function: Function, holder: Expression | None, given: list[ast.expr], named: dict[str, ast.expr]
    ) -> Expression:
        raise NotImplementedError

    def as_value(self, symbol: Function | Class) -> Expression:
        raise NotImplementedError

    def _named(self, symbol: Symbol | None) -> Expression:
        if symbol in ("IN_PYTHON", "cython.compiled", "lootwright.uncompiled.compiled"):
            return literal(False)
        if isinstance(symbol, Constant):
            if symbol not in self.reach.constants:
                self.reach.constants[symbol] = self._constant(symbol)
            return self.reach.constants[symbol]
        if isinstance(symbol, Function | Class):
            return self.as_value(symbol)
        if symbol in ("math.pi", "math.tau"):
            return literal(math.pi if symbol == "math.pi" else math.tau)
        if isinstance(symbol, str) and symbol in TYPE_NAMES:
            return literal(TYPE_NAMES[symbol])
        raise self.refusal(f"the name {symbol}")

    def _constant(self, constant: Constant) -> Expression:
        frame = type(self)(self.reach, constant.module, constant.value)
        value = frame.code(constant.value)
        if constant.annotation is not None:
            value = frame.converted(value, annotated(constant.module, constant.annotation))
        if constant.module.changes(constant.name):
            raise frame.refusal("a constant that takes more than one expression to make")
        if frame.block:
            maker = f"{self.reach.name(constant)}_made"
            self.reach.made.append(
                tree.Function(maker, [], value.type, frame.declared, [*frame.block, Leave("return", value)])
            )
            value = Expression("call", value.type, (), maker)
        if value.kind == "literal":
            return value
        self.reach.definitions[self.reach.name(constant)] = value
        return Expression("constant", self.reach.add_type(value.type), (), self.reach.name(constant))


def operands_of(node: ast.expr) -> list[ast.expr]:
    """What is worked out before a field, an item or a slice is read or assigned."""
    match node:
        case ast.Subscript(holder, ast.Slice(start, stop, None)):
            return [holder, start or ast.Constant(None), stop or ast.Constant(None)]
        case ast.Subscript(holder, index):
            return [holder, index]
    return [node.value] if isinstance(node, ast.Attribute) else []


def _same(value: Expression) -> Expression:
    return value
