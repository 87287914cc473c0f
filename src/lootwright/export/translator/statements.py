"""Statements, as lines. A variable has one type, from its annotation or its first value."""

import ast

from lootwright.export.translator.calls import Calls
from lootwright.export.translator.scope import Code
from lootwright.export.translator.sources import Class
from lootwright.export.translator.targets import Field, indented
from lootwright.export.translator.types import ABSENT, FLOAT, INT, NONE, VALUE, WORD, Type, annotated, instance


class Statements(Calls):
    result = NONE
    ending = "return;"  # for a `return` with no value
    _caught = ""

    def block(self, nodes: list[ast.stmt]) -> list[str]:
        lines: list[str] = []
        for node in nodes:
            self.node = node if hasattr(node, "lineno") else self.node
            translate = getattr(self, f"do_{type(node).__name__}", None)
            if translate is None or (getattr(node, "orelse", None) and not isinstance(node, ast.If)):
                raise self.refusal(f"this {type(node).__name__.lower()} statement")
            lines += translate(node)
            if leaves(lines):  # what follows is never run, and need not be in the subset
                break
        return lines

    def do_Expr(self, node: ast.Expr) -> list[str]:
        if isinstance(node.value, ast.Constant):
            return []
        code = self.code(node.value)
        is_bare_call = code.type == NONE or not code.text.startswith("(")
        return [f"{code.text};" if is_bare_call else self.form("discard", NONE, code.text).text]

    def do_Pass(self, node: ast.stmt) -> list[str]:
        return []

    do_Assert = do_Import = do_ImportFrom = do_Pass

    def do_Break(self, node: ast.Break) -> list[str]:
        return ["break;"]

    def do_Continue(self, node: ast.Continue) -> list[str]:
        return ["continue;"]

    def do_Return(self, node: ast.Return) -> list[str]:
        return [self.ending if node.value is None else f"return {self.text(node.value, self.result)};"]

    def do_Raise(self, node: ast.Raise) -> list[str]:
        if node.exc is None:
            return [self.form("rethrow", NONE, self._caught).text]
        if self.symbol(node.exc) == "NotImplementedError":
            return ["throw py_unreachable();"]
        return [f"throw {self.code(node.exc).text};"]

    def do_Assign(self, node: ast.Assign) -> list[str]:
        targets = [each for each in node.targets if not self._is_absent(each)]
        match targets, node.value:
            case [], _:
                return []
            case [ast.Tuple(places)], ast.Tuple(values) if len(places) == len(values):
                return self._side_by_side(
                    [pair for pair in zip(places, values, strict=True) if not self._is_absent(pair[0])]
                )
            case [target], _:
                return self.assignment(target, self.code(node.value))
        lines: list[str] = []
        value = self._kept(self.code(node.value), lines)
        return lines + [line for target in targets for line in self.assignment(target, value)]

    def do_AnnAssign(self, node: ast.AnnAssign) -> list[str]:
        if node.value is None or self._is_absent(node.target):
            return []
        value = self.code(node.value)
        if isinstance(node.target, ast.Name) and node.target.id not in self.variables:
            variable = self.declare(node.target.id, annotated(self.module, node.annotation))
            return [f"{variable.text} = {self.converted(value, variable.type)};"]
        return self.assignment(node.target, value)

    def do_AugAssign(self, node: ast.AugAssign) -> list[str]:
        if any(isinstance(each, ast.Call) for each in ast.walk(node.target)):
            raise self.refusal("a call on the left of an augmented assignment")
        present, change = self.code(node.target), self.code(node.value)
        if present.type.kind == "list" and isinstance(node.op, ast.Add):
            return [f"{self.helper('extend', NONE, present, change).text};"]
        result = self.operation(present, node.op, change)
        if (
            isinstance(node.op, ast.Add | ast.Sub)
            and present.type == change.type == INT
            and not isinstance(node.target, ast.Subscript)
        ):
            return [f"{present.text} {'+' if isinstance(node.op, ast.Add) else '-'}= {change.text};"]
        return self.assignment(node.target, result)

    def do_Delete(self, node: ast.Delete) -> list[str]:
        match node.targets:
            case [ast.Subscript(holder, key)]:
                return [f"{self.helper('pop', NONE, self.code(holder), self.code(key)).text};"]
        raise self.refusal(ast.unparse(node))

    def on_NamedExpr(self, node: ast.NamedExpr) -> Code:
        (line,) = self.assignment(node.target, self.code(node.value))
        return Code(f"({line.removesuffix(';')})", self.variables[node.target.id].type)

    def do_If(self, node: ast.If) -> list[str]:
        test = self.test(node.test)
        if test.known is not None:
            return self.block(node.body if test.known else node.orelse)
        then, otherwise = self.block(node.body), self.block(node.orelse)
        return [
            f"if ({test.text}) {{",
            *indented(then),
            *(["} else {", *indented(otherwise)] if otherwise else []),
            "}",
        ]

    def do_While(self, node: ast.While) -> list[str]:
        return [f"while ({self.test(node.test).text}) {{", *indented(self.block(node.body)), "}"]

    def do_For(self, node: ast.For) -> list[str]:
        if self._is_absent(node.iter):
            return []
        lines: list[str] = []
        match node.iter:
            case ast.Call(ast.Name("range"), [_] | [_, _] | [_, _, ast.UnaryOp(ast.USub(), ast.Constant(1))] as ends):
                element, start = self._counter(node), "0" if len(ends) == 1 else self.text(ends[0], INT)
                at, stop = element.text, self._kept(Code(self.text(ends[len(ends) > 1], INT), INT), lines).text
                head = f"{at} = {start}; " + (f"{at} > {stop}; {at}--" if len(ends) == 3 else f"{at} < {stop}; {at}++")
            case _ if self.target.has_patterns:
                listed = self.listed(self.code(node.iter))
                if pattern := self._pattern(node.target, listed.type.element):
                    return [f"for ({pattern} of {listed.text}) {{", *indented(self.block(node.body)), "}"]
                element = self.temporary(listed.type.element)
                head = f"{element.text} of {listed.text}"
            case _:  # the list may grow on the way, as in Python
                listed, at = self._kept(self.listed(self.code(node.iter)), lines), self.temporary(INT).text
                head = f"{at} = 0; {at} < {listed.text}.length; {at}++"
                element = self.read(f"{listed.text}[{at}]", listed.type.element)
        body = self.assignment(node.target, element) + self.block(node.body)
        if self.variables.get(ast.unparse(node.target)) is element:  # it has gone one further than Python's would
            del self.variables[ast.unparse(node.target)]
        return [*lines, f"for ({head}) {{", *indented(body), "}"]

    def do_Try(self, node: ast.Try) -> list[str]:
        lines = ["try {", *indented(self.block(node.body))]
        for handler in node.handlers:
            kind = None if handler.type is None else self.symbol(handler.type)
            if len(node.handlers) > 1 or not isinstance(kind, Class):
                raise self.refusal("any handler but one, for one class of the source's own")
            outer, self._caught = self._caught, f"caught_{handler.lineno}"
            self.variables[handler.name or ""] = Code(self._caught, instance(kind))
            lines += self.target.handler(self._caught, self.reach.add_class(kind), self.block(handler.body))
            self._caught = outer
        return [*lines, *(["} finally {", *indented(self.block(node.finalbody))] if node.finalbody else []), "}"]

    def do_With(self, node: ast.With) -> list[str]:
        lines: list[str] = []
        held = self._kept(self.code(node.items[0].context_expr), lines)
        ends = [held.type.of and held.type.of.method(name) for name in ("__enter__", "__exit__")]
        if len(node.items) > 1 or node.items[0].optional_vars or not (ends[0] and ends[1]):
            raise self.refusal("this with statement")
        enter, leave = (f"{self.called(each, held, [], {}).text};" for each in (ends[0], ends[1]))
        return [*lines, enter, "try {", *indented(self.block(node.body)), "} finally {", *indented([leave]), "}"]

    def assignment(self, target: ast.expr, value: Code) -> list[str]:
        match target:
            case ast.Name("_"):
                return []
            case ast.Name(name):
                variable = self._variable(name, value)
                return [] if value == variable else [f"{variable.text} = {self.converted(value, variable.type)};"]
            case ast.Tuple(places):
                lines: list[str] = []
                whole = self._kept(self.listed(value), lines)
                return lines + [
                    line for at, each in enumerate(places) for line in self.assignment(each, self.place(whole, at))
                ]
            case ast.Attribute(before) if (field := self._field(target)) is not None:
                return [f"{self.code(before).text}.{field.name} = {self.converted(value, field.type)};"]
            case ast.Subscript(before, index):
                return [f"{self._store(self.code(before), index, value)};"]
        raise self.refusal(f"an assignment to {ast.unparse(target)}")

    def _counter(self, loop: ast.For) -> Code:
        """The loop's own variable if it is new and only read, since Python would not let a change to it count."""
        name = ast.unparse(loop.target)
        is_set = [
            each
            for each in ast.walk(loop)
            if isinstance(each, ast.Name) and each.id == name and isinstance(each.ctx, ast.Store)
        ]
        return self.temporary(INT) if name in (*self.variables, "_") or len(is_set) > 1 else self.declare(name, INT)

    def _side_by_side(self, pairs: list[tuple[ast.expr, ast.expr]]) -> list[str]:
        """a, b = x, y. The values are kept first, if assigning one could change a later one."""
        is_plain = not any(
            _could_read(later, place) for at, (place, _) in enumerate(pairs) for _, later in pairs[at + 1 :]
        )
        if is_plain:
            return [line for place, value in pairs for line in self.assignment(place, self.code(value))]
        lines: list[str] = []
        values = [self._kept(self.code(each), lines) for _, each in pairs]
        return lines + [
            line for pair, value in zip(pairs, values, strict=True) for line in self.assignment(pair[0], value)
        ]

    def _pattern(self, target: ast.expr, of: Type) -> str | None:
        """A loop's variables as the target itself can fill them, unless a value must be converted on the way."""
        match target:
            case ast.Name(name) if (
                self.converted(Code("", of), (variable := self._variable(name, Code("", of))).type) == ""
            ):
                return variable.text
            case ast.Tuple(places):
                parts = [
                    "" if ast.unparse(each) == "_" else self._pattern(each, of.at(at)) for at, each in enumerate(places)
                ]
                return None if None in parts else f"[{', '.join(map(str, parts))}]"
        return None

    def _variable(self, name: str, value: Code) -> Code:
        if name not in self.variables and value.type == NONE:
            raise self.refusal(f"the variable {name}, which needs an annotation")
        variable = self.variables.get(name) or self.declare(name, value.type)
        if value.type == VALUE and variable.type in (INT, FLOAT):
            raise self.refusal(f"a Value in {name}, which could not hold all of it")
        return variable

    def _store(self, holder: Code, index: ast.expr, value: Code) -> str:
        of = holder.type
        if of.kind == "array" and of.element == WORD:
            return self.form("store word", NONE, holder.text, self.text(index, INT), self.converted(value, VALUE)).text
        if of.kind in ("array", "list"):
            stored = self.converted(value, of.element)
            stored = stored if of.kind == "array" else self.target.boxed(stored, of.element)
            return f"{holder.text}[{self.text(index, INT)}] = {stored}"
        if of.kind not in ("dict", "value"):
            raise self.refusal(f"an assignment to an item of {of.kind}")
        return self.helper("put", NONE, holder, self.code(index), value).text

    def _kept(self, value: Code, lines: list[str]) -> Code:
        """In a variable, so that it is worked out once, and now."""
        if value.known is not None or value.text.strip("(-L)").isdigit():
            return value
        kept = self.temporary(value.type)
        lines.append(f"{kept.text} = {value.text};")
        return kept

    def _field(self, target: ast.expr) -> Field | None:
        of = self.code(target.value).type if isinstance(target, ast.Attribute) else NONE
        return self.reach.field(of.of, target.attr) if of.of is not None and of.kind == "instance" else None  # type: ignore[attr-defined]

    def _is_absent(self, target: ast.expr) -> bool:
        return (field := self._field(target)) is not None and field.type == ABSENT


def leaves(lines: list[str]) -> bool:
    return bool(lines) and lines[-1].startswith(("return ", "return;", "throw ", "throw;", "break;", "continue;"))


def _could_read(value: ast.expr, place: ast.expr) -> bool:
    if isinstance(place, ast.Name):
        return any(isinstance(each, ast.Name) and each.id == place.id for each in ast.walk(value))
    return not isinstance(value, ast.Name | ast.Constant)
