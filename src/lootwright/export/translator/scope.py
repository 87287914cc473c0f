"""One function as it is being translated: its variables, and how a value of one type is used as another."""

import ast
from typing import NamedTuple

from lootwright.export.translator.reach import Reach
from lootwright.export.translator.sources import Module, Symbol, Untranslatable
from lootwright.export.translator.types import BOOL, FLOAT, INT, NONE, VALUE, WORD, Type, joined

_RESERVED = frozenset(
    "arguments base bool byte case catch char checked const decimal default delegate delete do double enum event "  # noqa: SIM905
    "explicit export fixed float function implicit int interface internal let lock long namespace new null object "
    "operator out override package params private protected public ref short static string struct switch this throw "
    "typeof unchecked using var virtual void".split()
)


class Code(NamedTuple):
    """An expression in the target, which needs no brackets around it."""

    text: str
    type: Type
    known: bool | None = None  # its truth, where that is settled before it runs


NULL = Code("null", NONE, False)
TRUE, FALSE = Code("true", BOOL, True), Code("false", BOOL, False)


class Scope:
    def __init__(self, reach: Reach, module: Module, node: ast.AST) -> None:
        self.reach, self.target, self.module = reach, reach.target, module
        self.node = node  # the one to blame
        self.variables: dict[str, Code] = {}
        self.declarations: dict[str, Type] = {}

    def code(self, node: ast.expr) -> Code:
        outer = self.node
        self.node = node if hasattr(node, "lineno") else outer
        translate = getattr(self, f"on_{type(node).__name__}", None)
        if translate is None:
            raise self.refusal(ast.unparse(node))
        found: Code = translate(node)
        self.reach.add_type(found.type)
        self.node = outer
        return found

    def text(self, node: ast.expr, wanted: Type = VALUE) -> str:
        return self.converted(self.code(node), wanted)

    def test(self, node: ast.expr) -> Code:
        """As a condition, of which only the truth matters."""
        if not isinstance(node, ast.BoolOp):
            return self.truth(self.code(node))
        settles = isinstance(node.op, ast.Or)
        tests: list[str] = []
        for value in node.values:
            test = self.test(value)
            if test.known is settles:  # what follows is never run, and need not be in the subset
                return test if not tests else self._chain([*tests, test.text], settles)._replace(known=settles)
            tests += [test.text] if test.known is None else []
        return self._chain(tests, settles) if tests else FALSE if settles else TRUE

    def truth(self, code: Code) -> Code:
        if code.known is not None:
            return TRUE if code.known else FALSE
        if code.type == BOOL:
            return code
        if code.type.is_number:
            return self.negated(self.form("==", BOOL, code.text, "0"))
        if code.type.kind == "instance" and code.type.of is not None and code.type.of.method("__len__"):
            raise self.refusal("the truth of an object that has a length")
        if code.type.kind in ("instance", "record", "function"):
            return self.negated(self.form("is", BOOL, code.text, "null"))
        helper = "has_items" if code.type.is_sequence else "has_keys" if code.type.kind in ("dict", "set") else "truth"
        return Code(f"py_{helper}({code.text})", BOOL)

    def negated(self, test: Code) -> Code:
        return Code(f"(!{test.text})", BOOL) if test.known is None else FALSE if test.known else TRUE

    def converted(self, code: Code, wanted: Type) -> str:
        present = code.type
        if present == wanted or (present.is_sequence and wanted.is_sequence):
            return code.text
        if wanted == VALUE:
            return f"py_whole_word({code.text})" if present == WORD else self.target.boxed(code.text, present)
        if present == VALUE and wanted.kind == "list":  # which stands for any Iterable
            return f"py_listed({code.text})"
        if present == VALUE:
            return f"py_{wanted.kind}({code.text})" if wanted in (INT, FLOAT) else self.target.read(code.text, wanted)
        if present == BOOL and wanted in (INT, FLOAT):
            return self.converted(self.form("bool to int", INT, code.text), wanted)
        if present == INT and wanted == FLOAT:
            return self.form("int to float", FLOAT, code.text).text
        if present == NONE and (wanted == BOOL or not wanted.is_number):
            return "false" if wanted == BOOL else code.text
        if present.kind == wanted.kind and (present.kind != "instance" or joined(present, wanted) == wanted):
            return code.text
        if wanted.kind == "list" and present.kind in ("dict", "set"):
            return self.listed(code).text
        raise self.refusal(f"{_named(present)} where {_named(wanted)} is wanted")

    def listed(self, code: Code) -> Code:
        """As a sequence, to loop over."""
        if code.type.is_sequence:
            return code
        if code.type.kind not in ("dict", "set", "str", "value"):
            raise self.refusal(f"a loop over {_named(code.type)}")
        return self.helper("list", Type("list", (code.type.element,)), code)

    def form(self, name: str, result: Type, *texts: str) -> Code:
        return Code(self.target.forms[name].format(*texts), result)

    def helper(self, name: str, result: Type, *arguments: Code) -> Code:
        """A function of the prelude, which takes Values."""
        return Code(f"py_{name}({', '.join(self.converted(each, VALUE) for each in arguments)})", result)

    def read(self, text: str, of: Type) -> Code:
        return Code(self.target.read(text, self.reach.add_type(of)), of)

    def integer(self, number: int) -> Code:
        return self.form("int", INT, str(number))

    def symbol(self, node: ast.expr) -> Symbol | None:
        """What a name stands for, unless it is a variable or is found through one."""
        first = node
        while isinstance(first, ast.Attribute):
            first = first.value
        return None if isinstance(first, ast.Name) and first.id in self.variables else self.module.resolve(node)

    def bind(self, name: str, of: Type) -> Code:
        self.variables[name] = Code(f"{name}_" if name in _RESERVED else name, self.reach.add_type(of))
        return self.variables[name]

    def declare(self, name: str, of: Type) -> Code:
        variable = self.bind(name, of)
        self.declarations[variable.text] = of
        return variable

    def temporary(self, of: Type) -> Code:
        return self.declare(f"t_{len(self.declarations)}", of)

    def refusal(self, cause: str) -> Untranslatable:
        return self.module.refusal(self.node, cause)

    def _chain(self, tests: list[str], is_or: bool) -> Code:
        return Code(f"({(' || ' if is_or else ' && ').join(tests)})", BOOL)


def _named(of: Type) -> str:
    return of.kind if of.of is None else of.of.name
