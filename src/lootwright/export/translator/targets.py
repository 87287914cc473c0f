"""How each language spells what the translator prints. Their preludes give the same names to all else."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from lootwright.export.translator.sources import Class
from lootwright.export.translator.types import ARGUMENTS, BOOL, FLOAT, INT, NONE, VALUE, WORD, Type


class Signature(NamedTuple):
    name: str
    parameters: Mapping[str, Type]
    result: Type


def quoted(text: str) -> str:
    """A literal of both languages. It is ASCII, and cannot end the script element of a page."""
    return json.dumps(text).replace("<", "\\u003c").replace("\x7f", "\\u007f")


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


class Target:
    """`forms` are filled with str.format. The classes named in `public` keep their names, and are the user's."""

    forms: Mapping[str, str]

    def __init__(self, public: Collection[str] = ()) -> None:
        self.public = public

    def class_name(self, of: Class) -> str:
        return of.name if of.name in self.public else f"Py{of.name.lstrip('_')}"

    def member(self, name: str) -> str:
        return name

    def read(self, text: str, wanted: Type) -> str:
        """What a container holds, as the type that it is known to have."""
        raise NotImplementedError

    def boxed(self, text: str, present: Type) -> str:
        """As a Value."""
        raise NotImplementedError

    def widened(self, text: str, wanted: Type) -> str:
        """One side of a choice, as the type of the whole."""
        raise NotImplementedError

    def new_array(self, element: Type, length: str) -> str:
        raise NotImplementedError

    def variable(self, name: str, of: Type) -> str:
        raise NotImplementedError

    def constant(self, name: str, of: Type, text: str) -> str:
        raise NotImplementedError

    def function(self, signature: Signature, body: list[str]) -> list[str]:
        raise NotImplementedError

    def method(self, signature: Signature, body: list[str], overrides: bool, is_overridden: bool) -> list[str]:
        raise NotImplementedError

    def handler(self, caught: str, kind: str, body: list[str]) -> list[str]:
        raise NotImplementedError

    def definition(self, of: Class, fields: Mapping[Class, Mapping[str, Type]], methods: list[str]) -> list[str]:
        """`fields` has those of every class."""
        raise NotImplementedError

    def assembled(self, classes: list[str], functions: list[str], constants: list[str]) -> str:
        raise NotImplementedError

    def _base(self, of: Class) -> str | None:
        return self.class_name(of.base) if isinstance(of.base, Class) else "PyError" if of.is_error else None

    def _blank(self, of: Type) -> str:
        return "false" if of == BOOL else "0" if of in (INT, FLOAT, WORD) else "null"


class JavaScript(Target):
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
        "list": "[{0}]",
        "empty list": "[]",
        "dict": "new Map()",
        "function": "{0}",
        "call": "{0}({1})",
        "call with list": "{0}(...{1})",
        "discard": "{0};",
        "rethrow": "throw {0};",
    }

    def read(self, text: str, wanted: Type) -> str:
        return text

    def boxed(self, text: str, present: Type) -> str:
        return text

    def widened(self, text: str, wanted: Type) -> str:
        return text

    def new_array(self, element: Type, length: str) -> str:
        if element == WORD:  # as two halves
            return f"new Uint32Array(2 * {length})"
        return f"new {'Float64' if element == FLOAT else 'Int32'}Array({length})"

    def variable(self, name: str, of: Type) -> str:
        return f"let {name} = {'null' if of == WORD else self._blank(of)};"

    def constant(self, name: str, of: Type, text: str) -> str:
        return f"const {name} = {text};"

    def function(self, signature: Signature, body: list[str]) -> list[str]:
        first, *rest = self.method(signature, body, False, False)
        return [f"function {first}", *rest]

    def method(self, signature: Signature, body: list[str], overrides: bool, is_overridden: bool) -> list[str]:
        names = [f"...{name}" if of == ARGUMENTS else name for name, of in signature.parameters.items()]
        return [f"{signature.name}({', '.join(names)}) {{", *indented(body), "}"]

    def handler(self, caught: str, kind: str, body: list[str]) -> list[str]:
        return [f"}} catch ({caught}) {{", *indented([f"if (!({caught} instanceof {kind})) throw {caught};", *body])]

    def definition(self, of: Class, fields: Mapping[Class, Mapping[str, Type]], methods: list[str]) -> list[str]:
        base = self._base(of)
        start = [f"this.{name} = {self._blank(each)};" for name, each in fields[of].items()]  # so all have one shape
        start += [f"this.name = {quoted(of.name)};"] if of.is_error else []
        constructor = ["constructor() {", *indented(["super();", *start] if base else start), "}"]
        return [
            f"class {self.class_name(of)}{f' extends {base}' if base else ''} {{",
            *indented(constructor + methods),
            "}",
        ]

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
    "arguments": "PyArguments",
}


class CSharp(Target):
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
        "list": "new PyList(new object[] {{ {0} }})",
        "empty list": "new PyList()",
        "dict": "new PyDict()",
        "function": "new PyFunction({0})",
        "call": "{0}(new PyArguments({1}))",
        "call with list": "{0}(PyArguments.All({1}))",
        "discard": "py_discard({0});",
        "rethrow": "throw;",
    }

    def member(self, name: str) -> str:
        return f"@{name}" if name in ("base", "lock", "operator", "override", "fixed", "event", "params") else name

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

    def new_array(self, element: Type, length: str) -> str:
        return f"new {self.type_name(element)}[{length}]"

    def variable(self, name: str, of: Type) -> str:
        return f"{self.type_name(of)} {name} = {self._blank(of)};"

    def constant(self, name: str, of: Type, text: str) -> str:
        return f"internal static readonly {self.type_name(of)} {name} = {text};"

    def function(self, signature: Signature, body: list[str]) -> list[str]:
        return self._headed("internal static", signature, body)

    def method(self, signature: Signature, body: list[str], overrides: bool, is_overridden: bool) -> list[str]:
        words = "internal override" if overrides else "internal virtual" if is_overridden else "internal"
        return self._headed(words, signature._replace(name=self.member(signature.name)), body)

    def handler(self, caught: str, kind: str, body: list[str]) -> list[str]:
        return [f"}} catch ({kind} {caught}) {{", *indented(body)]

    def definition(self, of: Class, fields: Mapping[Class, Mapping[str, Type]], methods: list[str]) -> list[str]:
        words = "public" if of.name in self.public else "internal"
        words += "" if any(each.base is of for each in fields) else " sealed"
        members = [f"internal {self.type_name(each)} {self.member(name)};" for name, each in fields[of].items()]
        members.append(f"internal {self.class_name(of)}() {{ }}")
        members += self._by_name({name: each for owner in of.lineage for name, each in fields[owner].items()})
        bases = ", ".join(filter(None, [self._base(of), "IPyFields"]))
        return [f"{words} partial class {self.class_name(of)} : {bases} {{", *indented(members + methods), "}"]

    def assembled(self, classes: list[str], functions: list[str], constants: list[str]) -> str:
        return "\n".join([*classes, "internal static partial class Py {", *indented(constants + functions), "}", ""])

    def _headed(self, words: str, signature: Signature, body: list[str]) -> list[str]:
        listed = ", ".join(f"{self.type_name(of)} {name}" for name, of in signature.parameters.items())
        result = "void" if signature.result == NONE else self.type_name(signature.result)
        return [f"{words} {result} {signature.name}({listed}) {{", *indented(body), "}"]

    def _by_name(self, fields: Mapping[str, Type]) -> list[str]:
        """getattr and setattr, with no reflection."""
        gets, sets = [], []
        for name, of in fields.items():
            gets.append(f"  case {quoted(name)}: return {self.boxed(f'this.{self.member(name)}', of)};")
            sets.append(f"  case {quoted(name)}: this.{self.member(name)} = {self.read('value', of)}; return;")
        last = "  default: throw new ArgumentException(name);"
        return [
            *["object IPyFields.Get(string name) { switch (name) {", *gets, last, "} }"],
            *["void IPyFields.Set(string name, object value) { switch (name) {", *sets, last, "} }"],
        ]
