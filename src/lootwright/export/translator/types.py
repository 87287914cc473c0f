"""The types of the subset, as annotations give them.

A container holds anything at run time, as in Python. Its parts only say how to treat what is read from it. So lists,
tuples and named tuples are one thing in the other languages, and pass for each other with no code.
"""

import ast
from typing import NamedTuple

from lootwright.export.translator.sources import Class, Constant, Function, Module


class Type(NamedTuple):
    """A "row" is a tuple of any length. A "tuple" has a part for each place, and a "union" one for each record.

    A "sequence" may be a list or a tuple. All but numbers may be None.
    """

    kind: str
    parts: "tuple[Type, ...]" = ()
    of: Class | None = None  # for an "instance" or a "record"

    @property
    def is_sequence(self) -> bool:
        return self.kind in ("list", "row", "tuple", "record", "union", "sequence")

    @property
    def can_change(self) -> bool:
        """In place, as far as its type tells."""
        return self.kind in ("list", "sequence", "dict", "set", "array", "instance")

    @property
    def is_ordered(self) -> bool:
        return not any(each.kind == "set" or each.defines("__lt__") for each in self.within())

    @property
    def is_number(self) -> bool:
        return self.kind in ("bool", "int", "float")

    @property
    def places(self) -> "tuple[Type, ...]":
        """The type at each index of a tuple or a record."""
        if self.kind == "record" and self.of is not None:
            return tuple(annotated(self.of.module, each.annotation) for each in self.of.annotated.values())
        return self.parts if self.kind == "tuple" else ()

    @property
    def element(self) -> "Type":
        """What a loop over it gives."""
        if self.kind in ("list", "row", "sequence", "set", "dict", "array"):
            return self.parts[0]
        if len(set(self.places)) == 1 and self.places[0] not in (NONE, ABSENT):
            return self.places[0]
        return STR if self == STR else VALUE

    def at(self, index: int) -> "Type":
        place = self.places[index] if index < len(self.places) else self.element
        return VALUE if place in (NONE, ABSENT) else place

    def defines(self, method: str) -> bool:
        return self.of is not None and self.of.method(method) is not None

    def within(self) -> "list[Type]":
        """Itself, and all that it holds but for records' fields."""
        return [self, *[each for part in self.parts for each in part.within()]]

    def passes_for(self, other: "Type") -> bool:
        """With no conversion. A container of Values is taken to hold what it is said to."""
        if self == other or VALUE in (self, other) or (self in (NONE, ABSENT) and not other.is_number):
            return True
        if self.is_sequence and other.is_sequence:
            is_unlike = self.kind == "sequence" or (self.kind == "list") != (other.kind == "list")
            if other.kind != "sequence" and is_unlike:
                return False
            count = 0 if "union" in (self.kind, other.kind) else len(self.places or other.places or [0])
            return all(self.at(at).passes_for(other.at(at)) for at in range(count))
        if self.of is not None and other.of is not None:
            return other.of in self.of.lineage
        if self.kind == other.kind != "array":
            return all(each.passes_for(wanted) for each, wanted in zip(self.parts, other.parts, strict=True))
        return (self, other) == (INT, FLOAT)

    def __str__(self) -> str:
        return self.of.name if self.of else f"{self.kind}[{', '.join(map(str, self.parts))}]".removesuffix("[]")


INT, FLOAT, BOOL, STR, NONE = Type("int"), Type("float"), Type("bool"), Type("str"), Type("none")
VALUE, WORD, FUNCTION = Type("value"), Type("word"), Type("function")
ABSENT = Type("absent")  # of a PythonOnly field
BYTES = Type("array", (INT, Type("byte")))


def list_of(element: Type) -> Type:
    return Type("list", (element,))


def tuple_of(*places: Type) -> Type:
    return Type("tuple", places)


def instance(of: Class) -> Type:
    return Type("record" if of.is_record else "instance", (), of)


_NAMED = {
    "int": INT,
    "float": FLOAT,
    "bool": BOOL,
    **dict.fromkeys(["str", "type", "typing.Literal"], STR),
    **dict.fromkeys(["bytes", "bytearray"], BYTES),
    "typing.NoReturn": NONE,
    "Word": WORD,
    "fractions.Fraction": VALUE,
    "PythonOnly": ABSENT,
    "collections.abc.Callable": FUNCTION,
    **dict.fromkeys(
        ["Unchecked", "Whole", "object", "typing.Any", "typing.TypeVar", "collections.abc.Hashable"], VALUE
    ),
}
_CONTAINERS = {
    **dict.fromkeys(["list", "collections.abc.MutableSequence"], "list"),
    **dict.fromkeys(["collections.abc.Sequence", "collections.abc.Iterable"], "sequence"),
    **dict.fromkeys(["dict", "collections.abc.Mapping"], "dict"),
    **dict.fromkeys(["set", "frozenset"], "set"),
    "array.array": "array",
    "tuple": "tuple",
}


def annotated(module: Module, node: ast.expr) -> Type:
    match node:
        case ast.Constant(None):
            return NONE
        case ast.Constant(str(text)):
            return annotated(module, ast.increment_lineno(ast.parse(text, mode="eval"), node.lineno - 1).body)
        case ast.BinOp(left, ast.BitOr(), right):
            first = annotated(module, left)  # a union with a Value is one, so the rest may name the union itself
            return first if first == VALUE else joined(first, annotated(module, right), True)
    symbol = module.resolve(node.value if isinstance(node, ast.Subscript) else getattr(node, "func", node))
    if isinstance(symbol, Class):
        return instance(symbol)
    if isinstance(symbol, Constant):
        return annotated(symbol.module, symbol.value)
    if isinstance(symbol, str) and symbol in _NAMED:
        return _NAMED[symbol]
    if isinstance(symbol, str) and symbol in _CONTAINERS and isinstance(node, ast.Subscript):
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if ast.unparse(parts[-1]) == "...":
            return Type("row", (annotated(module, parts[0]),))
        return Type(_CONTAINERS[symbol], tuple(annotated(module, each) for each in parts))
    raise module.refusal(node, f"the type {ast.unparse(node)}")


def joined(first: Type, second: Type, is_held: bool = False) -> Type:
    """The type of an expression that gives one or the other. An int beside a float becomes one, unless it `is_held`."""
    if first == second:
        return first
    if {first, second} & {NONE, ABSENT}:
        other = first if second in (NONE, ABSENT) else second
        return VALUE if other.is_number and {first, second} != {BOOL, ABSENT} else other
    if {first, second} == {INT, FLOAT} and not is_held:
        return FLOAT
    if first.of is not None and second.of is not None and first.kind == second.kind == "instance":
        return next((instance(each) for each in first.of.lineage if each in second.of.lineage), VALUE)
    if {first.kind, second.kind} <= {"record", "union"}:
        return Type("union", tuple(dict.fromkeys((first.parts or (first,)) + (second.parts or (second,)))))
    if first.is_sequence and second.is_sequence:
        if len(first.places) == len(second.places) > 0:
            places = tuple_of(*map(_beside, first.places, second.places))
            return next((each for each in (first, second) if each.of and each.places == places.parts), places)
        kinds = {each.kind if each.kind in ("list", "sequence") else "row" for each in (first, second)}
        return Type(kinds.pop() if len(kinds) == 1 else "sequence", (_beside(first.element, second.element),))
    if first.kind == second.kind != "array" and first.parts:
        return Type(first.kind, tuple(map(_beside, first.parts, second.parts)))
    return VALUE


def _beside(first: Type, second: Type) -> Type:
    """What two containers hold. One of Values is taken to hold the same as the other, as an empty one does."""
    return second if first == VALUE else first if second == VALUE else joined(first, second, True)


class Parameter(NamedTuple):
    name: str
    type: Type
    default: ast.expr | None = None
    stars: int = 0


def parameters(function: Function) -> list[Parameter]:
    """In the order that the translated function takes them, without `self`. `*rest` is a list, and `**rest` a dict."""
    arguments = function.node.args

    def typed(argument: ast.arg) -> Type:
        if argument.annotation is None:
            raise function.module.refusal(argument, f"the parameter {argument.arg}, which has no annotation")
        return annotated(function.module, argument.annotation)

    plain = [*arguments.posonlyargs, *arguments.args][function.takes_self :]
    defaults = [None] * (len(plain) - len(arguments.defaults)) + arguments.defaults
    found = [Parameter(each.arg, typed(each), default) for each, default in zip(plain, defaults, strict=True)]
    if arguments.vararg:
        found.append(Parameter(arguments.vararg.arg, Type("row", (typed(arguments.vararg),)), None, 1))
    found += [
        Parameter(each.arg, typed(each), arguments.kw_defaults[at]) for at, each in enumerate(arguments.kwonlyargs)
    ]
    if arguments.kwarg:
        found.append(Parameter(arguments.kwarg.arg, Type("dict", (STR, VALUE)), ast.Dict([], []), 2))
    return found


def result_of(function: Function) -> Type:
    """A constructor gives its instance, and a generator a list of all that it yields."""
    returns = function.node.returns
    if function.owner is not None and (function.name == "__init__" or (returns and ast.unparse(returns) == "Self")):
        return instance(function.owner)
    if function.is_generator and isinstance(returns, ast.Subscript):
        return list_of(annotated(function.module, returns.slice))
    if returns is None:
        raise function.module.refusal(function.node, f"{function.full_name}, whose result has no annotation")
    return annotated(function.module, returns)


def declared_field(owner: Class, name: str) -> Type | None:
    """By its annotation, or else by the first parameter, literal or test that the class assigns to it."""
    if name in owner.shared and not any(each.is_frozen for each in owner.lineage):
        raise owner.module.refusal(owner.node, f"the field {name}, which has a value in the body of {owner.name}")
    if name in owner.annotated:
        return annotated(owner.module, owner.annotated[name].annotation)
    assigned = []
    for method, node in owner.assignments:
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.target) == f"self.{name}":
            return annotated(owner.module, node.annotation)
        for target in node.targets if isinstance(node, ast.Assign) else ():
            pairs = zip(getattr(target, "elts", [target]), getattr(node.value, "elts", [node.value]), strict=False)
            assigned += [(method, value) for each, value in pairs if ast.unparse(each) == f"self.{name}"]
    for method, value in assigned:
        if found := _evident(method, value):
            return found
    if assigned:
        raise owner.module.refusal(assigned[0][1], f"the field {name}, which needs an annotation")
    return None


def _evident(method: Function, value: ast.expr) -> Type | None:
    match value:
        case ast.Name(id):
            arguments = ast.walk(method.node.args)
            given = [each.annotation for each in arguments if isinstance(each, ast.arg) and each.arg == id]
            return annotated(method.module, given[0]) if given and given[0] else None
        case ast.Constant(constant) | ast.UnaryOp(ast.USub(), ast.Constant(constant)):
            return _NAMED.get(type(constant).__name__)
        case ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("bool")):
            return BOOL
        case ast.Call(ast.Name("len")):
            return INT
        case ast.Call(ast.Name("bytearray" | "str" as name)):
            return _NAMED[name]
        case ast.Call(function) if isinstance(made := method.module.resolve(function), Class):
            return instance(made)
    return None
