"""Python's own functions, and the methods of its text and containers. Most are the prelude's, by the same name."""

import ast
from collections.abc import Callable
from functools import partial

from lootwright.export.translator.expressions import TYPE_NAMES, Expressions
from lootwright.export.translator.frame import literal
from lootwright.export.translator.operators import TESTED_TYPES, new_array
from lootwright.export.translator.sources import Class, Symbol
from lootwright.export.translator.tree import Expression
from lootwright.export.translator.types import (
    BOOL,
    BYTES,
    FLOAT,
    FUNCTION,
    INT,
    NONE,
    STR,
    VALUE,
    Type,
    joined,
    list_of,
    tuple_of,
)

Result = Type | Callable[[Type], Type]  # or how it follows from the first argument's


def _held(of: Type) -> Type:
    return of.parts[1] if of.kind == "dict" else VALUE


def _listed(of: Type) -> Type:
    return list_of(of.element)


def _set(of: Type) -> Type:
    return Type("set", (of.element,))


def _dict(of: Type) -> Type:
    return of if of.kind == "dict" else Type("dict", of.element.places or (VALUE, VALUE))


# Each kind of argument, by the kinds of type that it may have.
_ANY, _NUMBER, _REAL, _TEXT = None, ("int", "value"), ("int", "float"), ("str", "value")
_SEQUENCE = ("list", "row", "tuple", "record", "sequence", "value")
_THINGS = (*_SEQUENCE, "dict", "set", "str")
_DICT, _SET = ("dict", "value"), ("set", "value")
Kinds = tuple[str, ...] | None

# The prelude's name for each, its arguments, how many of those it needs, and its result.
_FUNCTIONS: dict[str, tuple[str, tuple[Kinds, ...], int, Result]] = {
    "abs": ("abs", (_NUMBER,), 1, VALUE),
    **dict.fromkeys(("bytes", "bytearray"), ("bytes", (("list", "array"),), 1, BYTES)),
    "chr": ("chr", (_NUMBER,), 1, STR),
    "copy.copy": ("copy", (("instance",),), 1, lambda of: of),
    "dict": ("dict", ((*_SEQUENCE, "dict"),), 1, _dict),
    "dict.fromkeys": ("fromkeys", (_THINGS,), 1, lambda of: Type("dict", (of.element, VALUE))),
    "enumerate": ("enumerate", (_THINGS,), 1, lambda of: list_of(tuple_of(INT, of.element))),
    "fractions.Fraction": ("fraction", ((*_NUMBER, "float", "str"), _NUMBER), 1, VALUE),
    "FrozenDict": ("dict", (_DICT,), 1, _dict),
    "frozenset": ("set", (_THINGS,), 0, _set),
    "getattr": ("getattr", (_ANY, _TEXT), 2, VALUE),
    "html.escape": ("escape", (_TEXT,), 1, STR),
    "int": ("whole", ((*_NUMBER, "bool", "float", "str"),), 1, VALUE),
    "list": ("list", (_THINGS,), 0, _listed),
    "math.isqrt": ("isqrt", (("int",),), 1, INT),
    **{f"math.{name}": (name, (_REAL,), 1, FLOAT) for name in ("cos", "sin", "sqrt")},
    "re.fullmatch": ("fullmatch", (_TEXT, _TEXT), 2, BOOL),
    "re.search": ("search", (_TEXT, _TEXT), 2, BOOL),
    "reversed": ("reversed", (_SEQUENCE,), 1, _listed),
    "round": ("round", (("float",),), 1, INT),
    "set": ("set", (_THINGS,), 0, _set),
    "setattr": ("setattr", (_ANY, _TEXT, _ANY), 3, NONE),
    "sorted": ("sorted", (_THINGS,), 1, _listed),
    "str.__str__": ("str", (_TEXT,), 1, STR),
    "tuple": ("list", (_THINGS,), 0, lambda of: Type("row", (of.element,))),
    "type": ("type", (_ANY,), 1, STR),
    "types.MappingProxyType": ("dict", (_DICT,), 1, _dict),
}
_METHODS: dict[str, tuple[tuple[Kinds, ...], Result]] = {
    "bit_length": ((_NUMBER,), INT),
    "clear": ((("list", "dict", "set", "value"),), NONE),
    "count": (((*_SEQUENCE, "str"), _ANY), INT),
    "decode": ((("array",),), STR),
    "encode": ((("str",),), BYTES),
    "endswith": ((_TEXT, ("str",)), BOOL),
    "index": ((("list",), _ANY), INT),
    "isdisjoint": ((_SET, _THINGS), BOOL),
    "isprintable": ((_TEXT,), BOOL),
    "issuperset": ((_SET, _THINGS), BOOL),
    "items": ((_DICT,), lambda of: list_of(tuple_of(of.element, _held(of)))),
    "join": ((_TEXT, _THINGS), STR),
    "ljust": ((_TEXT, ("int",)), STR),
    "lower": ((_TEXT,), STR),
    "partition": ((_TEXT, _TEXT), tuple_of(STR, STR, STR)),
    "replace": ((_TEXT, _TEXT, _TEXT), STR),
    "rpartition": ((_TEXT, _TEXT), tuple_of(STR, STR, STR)),
    "split": ((_TEXT, _TEXT), list_of(STR)),
    "splitlines": ((_TEXT,), list_of(STR)),
    "startswith": ((_TEXT, ("str",)), BOOL),
    "union": ((_SET, _THINGS), _set),
    "update": ((_DICT, _DICT), NONE),
    "upper": ((_TEXT,), STR),
    "values": ((_DICT,), lambda of: list_of(_held(of))),
}
_LAZY = ("enumerate", "items", "itertools.pairwise", "reversed", "values", "zip")
_BLIND_TO_ORDER = ("frozenset", "isdisjoint", "issuperset", "set", "sorted", "type", "union")
_NOT_EXPORTED = ("decimal.Decimal", "enum.Enum")
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_ABSTRACT = {"numbers.Integral": ["int"], "numbers.Real": ["int", "float", "fractions.Fraction"]}
_ABSTRACT["collections.abc.Iterable"] = ["list", "set", "dict", "str"]


class BuiltinCalls(Expressions):
    def builtin(self, name: str, node: ast.Call) -> Expression:
        if any((name, each.arg) != ("zip", "strict") for each in node.keywords):
            raise self.refusal(f"this keyword of {name}()")
        match name, node.args:
            case "hasattr", [value, ast.Constant()]:  # asks after an object of Python's
                self.discard(self.code(value))
                return literal(False)
            case "isinstance", [value, kinds]:
                return self._is_instance(self.code(value), kinds)
            case "bool", [value]:
                return self.test(value)
            case "functools.partial", [function, *bound]:
                given = self.in_order([partial(self.typed, function, FUNCTION), partial(self.sequence, bound)])
                return self.helper("partial", FUNCTION, *given)
        found = self._on_values(name, self.consumed(node.args), node)
        return Expression("lazy", found.type, (found,)) if name in _LAZY else found

    def _on_values(self, name: str, given: list[Expression], node: ast.Call) -> Expression:
        match name, given:
            case "len", [sized]:
                return self.length(sized)
            case "operator.index", [number] if number.type in (INT, VALUE):
                return number
            case "tuple", [made] if isinstance(node.args[0], ast.ListComp | ast.GeneratorExp):
                return made._replace(type=Type("row", made.type.parts))
            case "str", [value]:
                return self.as_text(value)
            case "float", [number] if number.type.is_number or number.type == VALUE:
                return self.converted(number, FLOAT)
            case "sum", [things] if things.type.kind in _THINGS and things.type.element in (BOOL, INT, VALUE):
                return self.converted(self.helper("sum", VALUE, things), VALUE if things.type.element == VALUE else INT)
            case "abs", [number] if number.type in (INT, FLOAT):
                number = self.kept(number)
                return Expression("max", number.type, (number, self.operation(literal(0), ast.Sub(), number)))
            case "divmod", [first, second] if first.type == second.type == INT:
                first, second = self.kept(first), self.kept(second)
                parts = [self.operation(first, sign, second) for sign in (ast.FloorDiv(), ast.Mod())]
                return self.new_list(parts)._replace(type=tuple_of(INT, INT))
            case "bytearray", [length] if length.type == INT:
                return new_array("B", 0, length)
            case "bytes" | "bytearray", [cells] if cells.type.element not in (BOOL, INT):
                raise self.refusal(f"bytes of {cells.type}")
            case "min" | "max", [first, second] if (both := joined(first.type, second.type)) in (INT, FLOAT):
                return Expression(name, both, (self.converted(first, both), self.converted(second, both)))
            case "min" | "max", [first, second] if first.type.is_ordered and second.type.is_ordered:
                return self.cast(self.helper(f"{name}_of", VALUE, first, second), joined(first.type, second.type, True))
            case "min" | "max", [among] if among.type.kind in _THINGS and among.type.element.is_ordered:
                return self.cast(self.helper(name, VALUE, among), among.type.element)
            case "itertools.pairwise", [things]:
                things = self.kept(self.listed(things))
                pairs = list_of(tuple_of(things.type.element, things.type.element))
                return self.helper("zip", pairs, things, self.helper("slice", VALUE, things, literal(1), literal(None)))
            case "zip", [first, second]:
                pairs = list_of(tuple_of(first.type.element, second.type.element))
                return self.helper("zip", pairs, self.listed(first), self.listed(second))
            case "sorted", [things] if not things.type.element.is_ordered:
                raise self.refusal(f"a sort of {things.type.element}")
            case "set" | "frozenset" | "dict" | "dict.fromkeys", [things] if things.type.kind != "dict":
                self.key(_dict(things.type).element if name == "dict" else things.type.element)
        if name not in _FUNCTIONS:
            raise self.refusal(f"this call of {name}()")
        helper, kinds, least, result = _FUNCTIONS[name]
        return self._from_prelude(name, kinds[: max(least, len(given))], result, given)._replace(detail=helper)

    def builtin_method(self, holder: Expression, name: str, node: ast.Call) -> Expression:
        if node.keywords:
            raise self.refusal(f"a keyword of .{name}()")
        operand = self.lazy if name in ("isdisjoint", "issuperset", "join", "union") else self.code
        holder, *given = self.in_order([lambda: holder, *[partial(operand, each) for each in node.args]])
        of = holder.type
        match name, given:
            case "append", [element] if of.kind in ("list", "value"):
                stored = self.held(self.converted(element, of.element))
                return Expression("push", NONE, (self.converted(holder, _listed(of)), stored))
            case "extend", [more] if of.kind == "list":
                return self.extension(holder, more)._replace(type=NONE)
            case "pop", [] if of.kind == "list":
                return self.cast(Expression("pop", VALUE, (holder,)), of.element)
            case "keys", [] if of.kind in _DICT:
                return Expression("lazy", of, (self.converted(holder, _dict(of)),))
            case "copy", [] if of.kind == "dict":
                return self.helper("dict", of, holder)
            case "get" | "pop" | "setdefault", [key] | [key, _] if of.kind in _DICT:
                self.key(key.type)
                if name == "setdefault":
                    given = [key, self.converted(given[1] if given[1:] else literal(None), _held(of))]
                default = given[1].type if given[1:] else _held(of) if name == "pop" else NONE
                return self.cast(self.helper(name, VALUE, holder, *given), joined(_held(of), default, True))
            case "add" | "remove", [element] if of.kind == "set":
                member = self.converted(element, self.key(of.element))
                return self.helper("include" if name == "add" else "pop", NONE, holder, member)
            case "update", [more] if of.kind == "set" and more.type.kind in _THINGS:
                self.check_fits(more.type.element, of.element)
                return self.helper("include_all", NONE, holder, more)
            case "remove", [element] if of.kind == "list":
                self.check_comparable(of.element, element.type)
                holder = self.kept(holder)
                return self.helper("pop", NONE, holder, self.helper("index", INT, holder, element))
            case "strip" | "lstrip" | "rstrip", [] | [_] if of.kind in _TEXT:
                letters = self.converted(given[0], STR) if given else literal(_SPACES)
                return self.helper("strip", STR, holder, letters, literal(name != "rstrip"), literal(name != "lstrip"))
            case "count", [cell] if of == BYTES and cell.type == INT:
                return self.helper("count_bytes", INT, holder, cell)
            case "count" | "index", [element]:
                self.check_comparable(of.element, element.type)
            case "update" | "union", [more] if of != VALUE:
                self.converted(more, of) if name == "update" else self.check_fits(more.type.element, of.element)
        if name not in _METHODS:
            raise self.refusal(f"this call of .{name}() on {of}")
        found = self._from_prelude(name, *_METHODS[name], [holder, *given])
        return Expression("lazy", found.type, (found,)) if name in _LAZY else found

    def extension(self, holder: Expression, more: Expression) -> Expression:
        """It gives the list."""
        self.check_fits(more.type.element, holder.type.element)
        return self.helper("extend", holder.type, holder, self.listed(more))

    def check_fits(self, element: Type, wanted: Type) -> None:
        if not list_of(element).passes_for(list_of(wanted)):
            raise self.refusal(f"{element} among what should be {wanted}")

    def length(self, sized: Expression) -> Expression:
        if sized.type.is_sequence or sized.type.kind in ("dict", "set"):
            return Expression("length" if sized.type.is_sequence else "size", INT, (sized,))
        if sized.type.kind == "array":
            return Expression("cells", INT, (sized,))
        if sized.type not in (STR, VALUE):
            raise self.refusal(f"len() of {sized.type}")
        return self.helper("len", INT, sized)

    def _from_prelude(self, name: str, kinds: tuple[Kinds, ...], result: Result, given: list[Expression]) -> Expression:
        if len(given) != len(kinds) or any(
            it and each.type.kind not in it for each, it in zip(given, kinds, strict=True)
        ):
            raise self.refusal(f"this call of {name}() on {', '.join(str(each.type) for each in given) or 'nothing'}")
        for each, allowed in zip(given, kinds, strict=True):
            if allowed is _THINGS and name not in _BLIND_TO_ORDER:
                self.check_order(each.type)
        return self.helper(
            name, result if isinstance(result, Type) else result(given[0].type if given else VALUE), *given
        )

    def _is_instance(self, value: Expression, kinds: ast.expr) -> Expression:
        symbols: list[Symbol | None] = []
        while isinstance(kinds, ast.BinOp):
            symbols.append(self.symbol(kinds.right))
            kinds = kinds.left
        symbols.append(self.symbol(kinds))
        symbols = [each for it in symbols for each in (_ABSTRACT.get(it, [it]) if isinstance(it, str) else [it])]
        value, tests = self.kept(value) if len(symbols) > 1 or "int" in symbols else value, []
        for symbol in symbols + ["bool"] * ("int" in symbols):
            if isinstance(symbol, Class) and symbol.is_record:
                lengths = [len(each.places) for each in value.type.parts] if value.type.kind == "union" else []
                if lengths.count(len(symbol.annotated)) != 1:
                    raise self.refusal("isinstance() of records that their lengths do not tell apart")
                test = Expression("==", BOOL, (self.length(value), literal(len(symbol.annotated))))
            elif isinstance(symbol, Class):
                test = Expression("is a", BOOL, (self.held(value),), self.reach.add_class(symbol))
            elif isinstance(symbol, str) and TYPE_NAMES.get(symbol) in TESTED_TYPES:
                test = Expression("has type", BOOL, (self.held(value),), TYPE_NAMES[symbol])
            elif isinstance(symbol, str) and symbol in TYPE_NAMES:
                test = Expression("==", BOOL, (self.helper("type", STR, value), literal(TYPE_NAMES[symbol])))
            elif symbol in _NOT_EXPORTED:
                continue
            else:
                raise self.refusal(f"isinstance() of {symbol}")
            tests += [test] * (test not in tests)
        if not tests:
            self.discard(value)
        return self.junction(True, [partial(tests.__getitem__, at) for at in range(len(tests))])
