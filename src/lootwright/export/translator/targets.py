"""How each language spells what the translator prints. Their preludes give the same names to all else."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from string import ascii_letters
from typing import NamedTuple

from lootwright.export.translator.sources import Class
from lootwright.export.translator.types import BOOL, FLOAT, INT, NONE, VALUE, WORD, Type


class Signature(NamedTuple):
    name: str
    parameters: Mapping[str, Type]
    result: Type


class Field(NamedTuple):
    name: str  # in the target
    type: Type


def quoted(text: str) -> str:
    """A literal of both languages. It is ASCII, and cannot end the script element of a page."""
    return json.dumps(text).replace("<", "\\u003c").replace("\x7f", "\\u007f")


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


class Target:
    """`forms` are filled with str.format. The classes named in `public` keep their names, and are the user's."""

    forms: Mapping[str, str]
    after_the_end: Sequence[str] = ()  # of a function that always returns before it
    has_patterns = False  # loops and closures that take a list apart, and convert nothing

    def __init__(self, public: Collection[str] = ()) -> None:
        self.public = public

    def class_name(self, of: Class) -> str:
        return of.name if of.name in self.public else f"Py{of.name.lstrip('_')}"

    def field_name(self, name: str, index: int, depth: int) -> str:
        """For a field that nothing finds by its name: its class's `index`th, below `depth` bases."""
        raise NotImplementedError

    def read(self, text: str, wanted: Type) -> str:
        """What a container holds, as the type that it is known to have."""
        raise NotImplementedError

    def boxed(self, text: str, present: Type) -> str:
        """As a Value."""
        raise NotImplementedError

    def widened(self, text: str, wanted: Type) -> str:
        """One side of a choice, as the type of the whole."""
        raise NotImplementedError

    def new_list(self, values: list[str]) -> str:
        raise NotImplementedError

    def new_array(self, element: Type, length: str) -> str:
        raise NotImplementedError

    def declared(self, variables: Mapping[str, Type], body: list[str]) -> list[str]:
        """The lines of a function, with its variables."""
        raise NotImplementedError

    def constant(self, name: str, of: Type, text: str) -> str:
        raise NotImplementedError

    def function(self, signature: Signature, body: list[str]) -> list[str]:
        raise NotImplementedError

    def handler(self, caught: str, kind: str, body: list[str]) -> list[str]:
        raise NotImplementedError

    def definition(self, of: Class, fields: Mapping[Class, Mapping[str, Field]]) -> list[str]:
        """`fields` has those of every class."""
        raise NotImplementedError

    def assembled(self, classes: list[str], functions: list[str], constants: list[str]) -> str:
        raise NotImplementedError

    def _base(self, of: Class) -> str | None:
        return self.class_name(of.base) if isinstance(of.base, Class) else "PyError" if of.is_error else None


class JavaScript(Target):
    has_patterns = True
    forms = {  # noqa: RUF012
        "int": "{0}",
        "bool to int": "(+{0})",
        "int to float": "{0}",
        "rounded": "({0})",
        "quotient": "Math.floor({0} / {1})",
        "<<": "({0} * 2 ** {1})",
        ">>": "Math.floor({0} / 2 ** {1})",
        "word >>": "py_high_bits({0}, {1})",
        "store word": "py_store_word({0}, {1}, {2})",
        "==": "({0} === {1})",
        "is": "({0} === {1})",
        "bool |": "(({0} | {1}) > 0)",
        "bool &": "(({0} & {1}) > 0)",
        "min": "Math.min({0}, {1})",
        "max": "Math.max({0}, {1})",
        "is instance": "({0} instanceof {1})",
        "dict": "new Map()",
        "closure": "((...{0}) => {1})",
        "closure of one": "(({0}) => {1})",
        "call": "{0}({1})",
        "call with list": "{0}(...{1})",
        "discard": "{0};",
        "rethrow": "throw {0};",
    }

    def field_name(self, name: str, index: int, depth: int) -> str:
        """Short, since no minifier dares to shorten it."""
        return ascii_letters[index] + "$" * depth

    def read(self, text: str, wanted: Type) -> str:
        return text

    def boxed(self, text: str, present: Type) -> str:
        return text

    def widened(self, text: str, wanted: Type) -> str:
        return text

    def new_list(self, values: list[str]) -> str:
        return f"[{', '.join(values)}]"

    def new_array(self, element: Type, length: str) -> str:
        if element == WORD:  # as two halves
            return f"new Int32Array(2 * {length})"
        return f"new {'Float64' if element == FLOAT else 'Int32'}Array({length})"

    def declared(self, variables: Mapping[str, Type], body: list[str]) -> list[str]:
        return [f"let {', '.join(variables)};", *body] if variables else body

    def constant(self, name: str, of: Type, text: str) -> str:
        return f"const {name} = {text};"

    def function(self, signature: Signature, body: list[str]) -> list[str]:
        """As a constant, which a call need not check to be still the same."""
        return [f"const {signature.name} = ({', '.join(signature.parameters)}) => {{", *indented(body), "};"]

    def handler(self, caught: str, kind: str, body: list[str]) -> list[str]:
        return [f"}} catch ({caught}) {{", *indented([f"if (!({caught} instanceof {kind})) throw {caught};", *body])]

    def definition(self, of: Class, fields: Mapping[Class, Mapping[str, Field]]) -> list[str]:
        base = self._base(of)
        start = ["super();"] if base else []
        start += [f"this.name = {quoted(of.name)};"] if of.is_error else []
        blanks = {
            each.name: "false" if each.type == BOOL else "0" if each.type.is_number else "null"
            for each in fields[of].values()
        }
        for blank in sorted(set(blanks.values())):  # set at once, so that all its instances have one shape
            start.append("".join(f"this.{name} = " for name in blanks if blanks[name] == blank) + f"{blank};")
        start.append(
            "// " + ", ".join(f"{each.name}: {name}" for name, each in fields[of].items() if each.name != name)
        )
        head = f"class {self.class_name(of)}{f' extends {base}' if base else ''} {{"
        return [head, *indented(["constructor() {", *indented(start), "}"]), "}"]

    def assembled(self, classes: list[str], functions: list[str], constants: list[str]) -> str:
        return "\n".join([*classes, *functions, *constants, ""])


_CSHARP_TYPES = {
    "int": "long",
    "float": "double",
    "bool": "bool",
    "str": "string",
    "word": "ulong",
    "value": "object",
    "none": "object",
    "dict": "PyDict",
    "set": "PySet",
    "function": "PyFunction",
}


class CSharp(Target):
    after_the_end = ("throw py_unreachable();",)
    forms = {  # noqa: RUF012
        "int": "{0}L",
        "bool to int": "({0} ? 1L : 0L)",
        "int to float": "((double){0})",
        "rounded": "((double)({0}))",  # without the cast, C# may keep more digits than Python does
        "quotient": "py_quotient({0}, {1})",
        "<<": "({0} << (int){1})",
        ">>": "({0} >> (int){1})",
        "word >>": "((long)({0} >> (int){1}))",
        "store word": "{0}[{1}] = py_word({2})",
        "==": "({0} == {1})",
        "is": "((object){0} == (object){1})",
        "bool |": "({0} | {1})",
        "bool &": "({0} & {1})",
        "min": "py_lesser({0}, {1})",
        "max": "py_greater({0}, {1})",
        "is instance": "({0} is {1})",
        "dict": "new PyDict()",
        "closure": "((PyFunction)({0} => {1}))",
        "call": "{0}(new PyArguments({1}))",
        "call with list": "{0}(PyArguments.All({1}))",
        "discard": "py_discard({0});",
        "rethrow": "throw;",
    }

    def field_name(self, name: str, index: int, depth: int) -> str:
        return f"{name}_" if name in ("base", "event", "fixed", "lock", "operator", "override", "params") else name

    def type_name(self, of: Type) -> str:
        if of.kind == "array":
            return f"{self.type_name(of.element)}[]"
        if of.is_sequence:
            return "PyList"
        return _CSHARP_TYPES[of.kind] if of.of is None else self.class_name(of.of)

    def read(self, text: str, wanted: Type) -> str:
        if wanted in (INT, FLOAT):
            return f"py_{wanted.kind}({text})"
        return text if wanted in (VALUE, NONE) else f"(({self.type_name(wanted)}){text})"

    def boxed(self, text: str, present: Type) -> str:
        return f"py_box({text})" if present.is_number else text

    def widened(self, text: str, wanted: Type) -> str:
        return text if wanted.is_number else f"(({self.type_name(wanted)}){text})"

    def new_list(self, values: list[str]) -> str:
        return f"new PyList({len(values) or ''})" + "".join(f".push({each})" for each in values)

    def new_array(self, element: Type, length: str) -> str:
        return f"new {self.type_name(element)}[{length}]"

    def declared(self, variables: Mapping[str, Type], body: list[str]) -> list[str]:
        return [
            f"{self.type_name(of)} {name} = default({self.type_name(of)});" for name, of in variables.items()
        ] + body

    def constant(self, name: str, of: Type, text: str) -> str:
        return f"internal static readonly {self.type_name(of)} {name} = {text};"

    def function(self, signature: Signature, body: list[str]) -> list[str]:
        listed = ", ".join(f"{self.type_name(of)} {name}" for name, of in signature.parameters.items())
        result = "void" if signature.result == NONE else self.type_name(signature.result)
        return [f"internal static {result} {signature.name}({listed}) {{", *indented(body), "}"]

    def handler(self, caught: str, kind: str, body: list[str]) -> list[str]:
        return [f"}} catch ({kind} {caught}) {{", *indented(body)]

    def definition(self, of: Class, fields: Mapping[Class, Mapping[str, Field]]) -> list[str]:
        words = "public" if of.name in self.public else "internal"
        words += "" if any(each.base is of for each in fields) else " sealed"
        members = [f"internal {self.type_name(each.type)} {each.name};" for each in fields[of].values()]
        members.append(f"internal {self.class_name(of)}() {{ }}")
        members += self._by_name([each for owner in of.lineage for each in fields[owner].values()])
        bases = ", ".join(filter(None, [self._base(of), "IPyFields"]))
        return [f"{words} partial class {self.class_name(of)} : {bases} {{", *indented(members), "}"]

    def assembled(self, classes: list[str], functions: list[str], constants: list[str]) -> str:
        return "\n".join([*classes, "internal static partial class Py {", *indented(constants + functions), "}", ""])

    def _by_name(self, fields: list[Field]) -> list[str]:
        """getattr and setattr, with no reflection."""
        gets, sets = [], []
        for name, of in fields:
            gets.append(f"  case {quoted(name)}: return {self.boxed(f'this.{name}', of)};")
            sets.append(f"  case {quoted(name)}: this.{name} = {self.read('value', of)}; return;")
        last = "  default: throw new ArgumentException(name);"
        return [
            *["object IPyFields.Get(string name) { switch (name) {", *gets, last, "} }"],
            *["void IPyFields.Set(string name, object value) { switch (name) {", *sets, last, "} }"],
        ]
