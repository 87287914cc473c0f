"""Python's own functions, and the methods of its text and containers. Most are the prelude's, by the same name."""

import ast
from collections.abc import Callable

from lootwright.export.translator.expressions import TYPE_NAMES, Expressions
from lootwright.export.translator.scope import FALSE, NULL, Code
from lootwright.export.translator.sources import Class
from lootwright.export.translator.targets import quoted
from lootwright.export.translator.types import (
    BOOL,
    FLOAT,
    FUNCTION,
    INT,
    NONE,
    STR,
    VALUE,
    WORD,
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


def _same(of: Type) -> Type:
    return of


# The prelude's name for each, how many arguments it takes at most, and its result.
_FUNCTIONS: dict[str, tuple[str, int, Result]] = {
    "abs": ("abs", 1, VALUE),
    "all": ("all", 1, BOOL),
    "any": ("any", 1, BOOL),
    "dict": ("dict", 1, lambda of: of if of.kind == "dict" else Type("dict", of.element.places or (VALUE, VALUE))),
    "dict.fromkeys": ("unique", 1, _listed),
    "enumerate": ("enumerate", 1, lambda of: list_of(tuple_of(INT, of.element))),
    "fractions.Fraction": ("fraction", 2, VALUE),
    "FrozenDict": ("dict", 1, _same),
    "frozenset": ("set", 1, _set),
    "getattr": ("getattr", 2, VALUE),
    "int": ("whole", 1, VALUE),
    "list": ("list", 1, _listed),
    "re.fullmatch": ("fullmatch", 2, BOOL),
    "reversed": ("reversed", 1, _listed),
    "set": ("set", 1, _set),
    "setattr": ("setattr", 3, NONE),
    "sorted": ("sorted", 2, _listed),
    "str": ("str", 1, STR),
    "str.__str__": ("str", 1, STR),
    "sum": ("sum", 1, VALUE),
    "tuple": ("list", 1, lambda of: Type("row", (of.element,))),
    "type": ("type", 1, STR),
}
_METHODS: dict[str, tuple[int, Result]] = {
    "bit_length": (1, INT),
    "clear": (1, NONE),
    "count": (2, INT),
    "endswith": (2, BOOL),
    "extend": (2, NONE),
    "isdisjoint": (2, BOOL),
    "issuperset": (2, BOOL),
    "items": (1, lambda of: list_of(tuple_of(of.element, _held(of)))),
    "join": (2, STR),
    "lower": (1, STR),
    "partition": (2, tuple_of(STR, STR, STR)),
    "replace": (3, STR),
    "rpartition": (2, tuple_of(STR, STR, STR)),
    "split": (2, list_of(STR)),
    "union": (2, _same),
    "update": (2, NONE),
    "upper": (1, STR),
    "values": (1, lambda of: list_of(_held(of))),
}
_NOT_EXPORTED = ("decimal.Decimal", "enum.Enum")
_ARRAYS = {"d": FLOAT, "I": INT, "q": INT, "Q": WORD}


class BuiltinCalls(Expressions):
    def builtin(self, name: str, node: ast.Call) -> Code:
        if any(each.arg != {"sorted": "key", "zip": "strict"}.get(name, "") for each in node.keywords):
            raise self.refusal(f"this keyword of {name}()")
        match name, node.args:
            case "hasattr", _:  # asks after an object of Python's
                return FALSE
            case "isinstance", [value, kinds]:
                return self._is_instance(value, kinds)
            case "bool", [value]:
                return self.test(value)
            case "array.array", [ast.Constant(str(letter)), _]:
                return Code(self.target.new_array(_ARRAYS[letter], "1"), Type("array", (_ARRAYS[letter],)))
            case "functools.partial", [function, *bound]:
                return self.helper("partial", FUNCTION, self.code(function), self.sequence(bound))
        given = [self.code(each) for each in node.args + [each.value for each in node.keywords if name == "sorted"]]
        match name, given:
            case "len", [sized]:
                return self.length(sized)
            case "operator.index", [number]:
                return number
            case "tuple", [made] if isinstance(node.args[0], ast.ListComp | ast.GeneratorExp):
                return made._replace(type=Type("row", made.type.parts))
            case "float", [number] if number.type.is_number or number.type == VALUE:
                return Code(self.converted(number, FLOAT), FLOAT)
            case "min" | "max", [first, second] if (both := joined(first.type, second.type)) in (INT, FLOAT):
                return self.form(name, both, self.converted(first, both), self.converted(second, both))
            case "min" | "max", _:
                among = given[0] if len(given) == 1 else self.literal(given)
                return self.read(self.helper(name, VALUE, among).text, among.type.element)
            case "range", [_] | [_, _]:
                return self.helper("range", list_of(INT), *[self.integer(0), *given][-2:])
            case "zip", [first, second]:
                return self.helper("zip", list_of(tuple_of(first.type.element, second.type.element)), first, second)
        if name not in _FUNCTIONS:
            raise self.refusal(f"this call of {name}()")
        return self._from_prelude(*_FUNCTIONS[name], given)

    def builtin_method(self, holder: Code, name: str, node: ast.Call) -> Code:
        if node.keywords:
            raise self.refusal(f"a keyword of .{name}()")
        of, given = holder.type, [self.code(each) for each in node.args]
        match name, given:
            case "append", [element]:
                stored = Code(self.converted(element, of.element), of.element)
                return Code(f"{self.converted(holder, _listed(of))}.push({self.converted(stored, VALUE)})", NONE)
            case "pop", [] if of.kind == "list":
                return self.read(f"{holder.text}.pop()", of.element)
            case "copy", [] if of.kind == "dict":
                return self.helper("dict", of, holder)
            case "keys", []:
                return self.helper("set", _set(of), holder)
            case "get" | "pop" | "setdefault", [key, *rest] if of.kind in ("dict", "value"):
                default = rest[0] if rest else NULL
                result = _held(of) if name == "pop" and not rest else joined(_held(of), default.type)
                return self.read(
                    self.helper(name, VALUE, holder, key, *rest).text, VALUE if _held(of) == VALUE else result
                )
            case "add", [element] if of.kind == "set":
                return self.helper("include", NONE, holder, element)
            case "remove", [element] if of.kind == "set":
                return self.helper("pop", NONE, holder, element)
        if name not in _METHODS:
            raise self.refusal(f"this call of .{name}() on {of.kind}")
        return self._from_prelude(name, *_METHODS[name], [holder, *given])

    def length(self, sized: Code) -> Code:
        if sized.type.is_sequence:
            return Code(f"{sized.text}.length", INT)
        if sized.type.kind in ("dict", "set"):
            return Code(f"{sized.text}.size", INT)
        if sized.type not in (STR, VALUE):
            raise self.refusal(f"len() of {sized.type.kind}")
        return self.helper("len", INT, sized)

    def _from_prelude(self, name: str, count: int, result: Result, given: list[Code]) -> Code:
        if len(given) > count:
            raise self.refusal(f"{name} with so many arguments")
        return self.helper(
            name, result if isinstance(result, Type) else result(given[0].type if given else VALUE), *given
        )

    def _is_instance(self, node: ast.expr, kinds: ast.expr) -> Code:
        symbols = []
        while isinstance(kinds, ast.BinOp):
            symbols.append(self.symbol(kinds.right))
            kinds = kinds.left
        symbols.append(self.symbol(kinds))
        value, tests = self.code(node), []
        for symbol in symbols + ["bool"] * ("int" in symbols):
            if isinstance(symbol, Class) and symbol.is_record:
                lengths = [len(each.places) for each in value.type.parts or (value.type,)]
                if lengths.count(len(symbol.annotated)) != 1:
                    raise self.refusal("isinstance() of records that their lengths do not tell apart")
                tests.append(self.form("==", BOOL, self.length(value).text, str(len(symbol.annotated))).text)
            elif isinstance(symbol, Class):
                tests.append(self.form("is instance", BOOL, value.text, self.reach.add_class(symbol)).text)
            elif isinstance(symbol, str) and symbol in TYPE_NAMES:
                tests.append(
                    self.form("is", BOOL, self.helper("type", STR, value).text, quoted(TYPE_NAMES[symbol])).text
                )
            elif symbol not in _NOT_EXPORTED:
                raise self.refusal(f"isinstance() of {symbol}")
        if len(set(tests)) > 1 and not isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
            raise self.refusal("isinstance() of several types, on what cannot be read twice")
        return Code(f"({' || '.join(dict.fromkeys(tests))})", BOOL) if tests else FALSE
