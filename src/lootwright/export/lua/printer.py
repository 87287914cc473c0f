"""The typed tree as Lua that 5.1, 5.4, LuaJIT and Luau all read.

A chunk may have only 200 locals, so the prelude's functions are in the table `py`, and the tree's in `fn`.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import ClassVar

from lootwright.export.translator import tree
from lootwright.export.translator.frame import has_effects
from lootwright.export.translator.tree import Assign, Block, Count, Do, Each, Expression, If, Leave, Local, Try, While
from lootwright.export.translator.types import BOOL, FLOAT, NONE, VALUE, WORD

_TYPE_TESTS = {
    "bool": '(type({0}) == "boolean")',
    "int": "py.is_whole({0})",
    "str": '(type({0}) == "string")',
    "list": "py.is_list({0})",
    "Fraction": "(getmetatable({0}) == Fraction)",
}
_RESERVED = ("and", "or")  # of the helpers' names


def quoted(text: str) -> str:
    """A literal of its UTF-8 bytes, in ASCII."""
    data = text.encode("utf-8", "surrogatepass")
    return '"' + "".join(chr(it) if 32 <= it < 127 and it not in b'"\\' else f"\\{it:03}" for it in data) + '"'


class Lua:
    """None is the table NONE, so that no list has a hole. An instance has its fields by number, or by name."""

    forms: ClassVar[dict[str, str]] = {
        **{sign: f"({{0}} {sign} {{1}})" for sign in ("+", "-", "*", "<", "<=", ">", ">=", "==", "and", "or")},
        **{f"float {sign}": f"({{0}} {sign} {{1}})" for sign in "+-*/"},
        **{"!=": "({0} ~= {1})", "is": "({0} == {1})", "is not": "({0} ~= {1})", "not": "(not {0})"},
        **{"//": "floor({0} / {1})", "<<": "floor({0} * 2 ^ {1})", ">>": "floor({0} / 2 ^ {1})", "negative": "(-{0})"},
        **{"bits &": "py.and_({0}, {1})", "bits |": "py.or_({0}, {1})", "bits ^": "py.xor({0}, {1})"},
        **{"&": "py.both({0}, {1})", "|": "py.either({0}, {1})", "min": "min({0}, {1})", "max": "max({0}, {1})"},
        **{"bool to int": "({0} and 1 or 0)", "int to float": "({0} + 0.0)", "box": "{0}", "dict": "py.empty()"},
        **{"length": "#{0}", "size": "#{0}", "has items": "(#{0} > 0)", "has keys": "(#{0} > 0)"},
        **{"push": "py.push({0}, {1})", "pop": "table.remove({0})", "apply to list": "({0})(unpack({1}))"},
        **{"high bits": "py.high_bits({0}, {1})", "store word": "py.store_word({0}, {1}, {2})"},
    }

    def __init__(self, translated: tree.Tree, is_luau: bool = False) -> None:
        self.tree = translated
        # Luau's analyser gives up on a module once 1,000 values have had to wait for their types.
        self._cast = " :: any" * is_luau
        self._held: dict[Local, int] = {}  # the variables that the body of a try assigns, by their places in `held`
        self._lifted: list[str] = []  # those bodies, as functions
        self._function = ""
        self._exits: dict[str, str] = {}  # how break, continue and return are spelled here

    def text(self) -> str:
        lines = [line for of in self.tree.classes.values() for line in self._class(of)]
        lines += [line for function in self.tree.functions for line in self._whole(function)]
        lines += [f"fn.{name} = {self._value(value)}" for name, value in self.tree.constants.items()]
        return "\n".join([*lines, ""])

    def name(self, variable: Local) -> str:
        return f"held[{self._held[variable]}]" if variable in self._held else f"_{variable.name}"

    def expression(self, node: Expression) -> str:
        operands = [] if node.kind == "lambda" else list(map(self.expression, node.operands))
        if self._cast and node.kind in ("is", "is not", "==", "!=", "has type"):  # or the test would narrow their types
            operands = [f"({each}{self._cast})" for each in operands]
        if node.kind in self.forms:
            return self.forms[node.kind].format(*operands)
        match node.kind:
            case "literal":
                text = quoted(node.detail) if isinstance(node.detail, str) else str(node.detail).lower()
                return "NONE" if node.detail is None else f"({text})" if text[0] == "-" else text
            case "local":
                return self.name(node.detail)
            case "constant":
                return f"fn.{node.detail}"
            case "helper" if node.detail == "remainder":
                return f"({operands[0]} % {operands[1]})"
            case "helper" if node.detail == "from_start" and node.operands[0].kind == "local":
                return "({0} < 0 and {0} + {1} or {0})".format(*operands)
            case "helper":
                return f"py.{node.detail}{'_' * (node.detail in _RESERVED)}({', '.join(operands)})"
            case "call":
                return f"fn.{node.detail}({', '.join(operands)})"
            case "new":
                return f"new.{node.detail}()"
            case "field":
                key = self._keys[node.detail]
                return _prefix(operands[0]) + (f"[{key}]" if isinstance(key, int) else f".{key}")
            case "element" | "cell":
                index = node.operands[1]
                return (
                    f"{_prefix(operands[0])}[{index.detail + 1 if index.kind == 'literal' else f'{operands[1]} + 1'}]"
                )
            case "cast":  # on 5.4, two integers would multiply as such
                return f"({operands[0]} + 0.0)" if node.type == FLOAT else operands[0]
            case "choice" if self._cast:
                return "(if {} then {} else {})".format(*operands)
            case "choice":
                return _choice(node, *operands)
            case "join":
                return f"({' .. '.join(operands)})"
            case "list":
                return f"{{{', '.join(self._mixed(operands))}}}"
            case "apply":
                return f"{_prefix(operands[0])}({', '.join(operands[1:])})"
            case "is a":
                return f"py.is_a({operands[0]}, class.{node.detail})"
            case "has type":
                return _TYPE_TESTS[node.detail].format(*operands)
            case "cells":
                return f"(#{operands[0]} / 2)" if node.operands[0].type.element == WORD else f"#{operands[0]}"
            case "array":  # a word is two halves
                length = "2 * " * (node.detail == "Q") + operands[0]
                return f"py.filled({length}, {operands[1]}{'.0' * (node.detail == 'd')})"
        return self._lambda(node.operands[0], node.detail)

    def _value(self, node: Expression) -> str:
        """What is assigned or returned."""
        return f"({self.expression(node)}){self._cast}" if self._cast else self.expression(node)

    def _mixed(self, elements: list[str]) -> list[str]:
        """Luau would take the type of a list's first for that of all."""
        return [each + self._cast for each in elements]

    def block(self, statements: Block) -> list[str]:
        return _indented(line for each in statements for line in self.statement(each))

    def statement(self, node: tree.Statement) -> list[str]:
        match node:
            case Assign(place, value):
                return _plain(f"{self.expression(place)} = {self._value(value)}")
            case Do(Expression("push", _, (Expression("local") as to, value))) if not has_effects(value):
                return [f"{self.expression(to)}[#{self.expression(to)} + 1] = {self._value(value)}"]
            case Do(call):
                return _plain(self.expression(call))
            case If(test, then, [If() as other]):
                first, *rest = self.statement(other)
                return [f"if {self.expression(test)} then", *self.block(then), f"else{first}", *rest]
            case If(test, then, otherwise):
                rest = ["else", *self.block(otherwise)] if otherwise else []
                return [f"if {self.expression(test)} then", *self.block(then), *rest, "end"]
            case While(test, body):
                return [f"while {self.expression(test)} do", *self._turn(body), "end"]
            case Count():
                return self._count(node)
            case Each(things, element, value, body):
                taken = [
                    f"{self.name(element)} = each{self._cast}",
                    *[f"{self.name(it)} = things.map[each]{self._cast}" for it in [value] if it],
                ]
                loop = ["for _, each in ipairs(things) do", *_indented(taken), *self._turn(body), "end"]
                return [f"do local things = {self._value(things)}", *loop, "end"]
            case Try():
                return self._try(node)
            case Leave("raise", Expression() as error):
                return [f"py.raise({self.expression(error)})"]
        assert isinstance(node, Leave)
        return [self._exit(node.how, self._value(node.value) if node.value else "NONE")]

    def _exit(self, how: str, value: str) -> str:
        return self._exits[how].format(value)

    def _count(self, loop: Count) -> list[str]:
        at, start, test = self.name(loop.counter), self.expression(loop.start), loop.test
        if test.kind == "<>"[loop.step < 0] and test.operands[0].detail is loop.counter:
            last = f"{self.expression(test.operands[1])} {'- 1' if loop.step > 0 else '+ 1, -1'}"
            return [f"for {at} = {start}, {last} do", *self._turn(loop.body), "end"]
        head = f"do local {at} = {start}", f"while {self.expression(test)} do do"
        return [*head, *self._turn(loop.body), f"end {at} = {at} + {loop.step} end end"]

    def _turn(self, body: Block) -> list[str]:
        """No `continue` or `goto` is common to all, so a turn is left by breaking out of a loop of one."""
        outer, ways = self._exits, set(_ways_out(body))
        has_both = ways >= {"break", "continue"}
        self._exits = outer | {"continue": "break", "break": "is_done = true; break" if has_both else "break"}
        lines, self._exits = self.block(body), outer
        if "continue" in ways:
            lines = ["\trepeat", *lines, "\tuntil true"]
        return ["\tlocal is_done = false", *lines, "\tif is_done then break end"] if has_both else lines

    def _try(self, node: Try) -> list[str]:
        """What is protected is a function of its own: a closure would make garbage, and LuaJIT cannot compile one."""
        guarded: Block = [Try(node.body, node.caught, node.handler, [])] if node.caught and node.at_last else node.body
        counters = {it.counter for it in _nodes(guarded) if isinstance(it, Count)}
        read = [it.detail for it in _nodes(guarded) if isinstance(it, Expression) and it.kind == "local"]
        names = ["held", *dict.fromkeys(self.name(it) for it in read if it not in self._held and it not in counters)]
        outer, self._exits = self._exits, {how: f'return "{how}", {{0}}' for how in ("break", "continue", "return")}
        body, self._exits = self.block(guarded), outer
        name = f"fn.{self._function}_try{len(self._lifted)}"
        self._lifted.append("\n".join([f"{name} = function({', '.join(names)})", *body, f"end{self._cast}"]))

        lines = [f"local is_good, how, value = pcall({', '.join([name, *names])})"]
        lines.append("if not is_good then how = py.caught(how) end")
        if node.at_last or node.caught is None:
            lines += ["do", *self.block(node.at_last), "end", "if not is_good then py.raise(how) end"]
        else:
            assert node.caught.type.of is not None
            kind = node.caught.type.of.name.lstrip("_")
            taken = f"if not py.is_a(how, class.{kind}) then py.raise(how) end", f"{self.name(node.caught)} = how"
            lines += ["if not is_good then", *_indented(taken), *self.block(node.handler), "end"]
        lines += [f'if how == "{how}" then {self._exit(how, "value")} end' for how in sorted(set(_ways_out(guarded)))]
        return ["do", *_indented(lines), "end"]

    def _lambda(self, result: Expression, parameters: tree.Parameters) -> str:
        names = [self.name(each) for each, _ in parameters.plain]
        steps = [f"local {self.name(parameters.rest)} = {{...}}"] if parameters.rest else []
        for name, (_, default) in zip(names, parameters.plain, strict=True):
            steps += [f"if {name} == nil then {name} = {self.expression(default)} end"] if default else []
        steps.append(
            f"{self.expression(result)}; return NONE" if result.type == NONE else f"return {self._value(result)}"
        )
        return f"function({', '.join(names + ['...'] * bool(parameters.rest))}) {'; '.join(steps)} end"

    def _whole(self, function: tree.Function) -> list[str]:
        tries = [each for each in _nodes(function.body) if isinstance(each, Try)]
        held = dict.fromkeys(
            variable for each in tries for variable in _assigned(each.body + each.handler, each.caught)
        )
        self._held = {each: at for at, each in enumerate(held, 1)}
        self._function, self._lifted, self._exits = function.name, [], {"return": "return {0}"}
        counters = {each.counter for each in _nodes(function.body) if isinstance(each, Count)}
        own = [self.name(each) for each in function.variables if each not in held and each not in counters]
        firsts = [f"_{each.name}" if each in function.parameters else "false" for each in held]
        start = [f"local {', '.join(own)}"] * bool(own) + [f"local held = {{{', '.join(firsts)}}}"] * bool(tries)
        head = f"fn.{function.name} = function({', '.join(f'_{each.name}' for each in function.parameters)})"
        return [head, *_indented(start), *self.block(function.body), f"end{self._cast}", *self._lifted]

    @cached_property
    def _keys(self) -> dict[tree.Member, int | str]:
        keys: dict[tree.Member, int | str] = {}
        for members in map(self.tree.members, self.tree.classes):
            numbered = [each for each in members if each.name not in self.tree.named_fields]
            keys |= {each: each.name for each in members} | {each: at for at, each in enumerate(numbered, 1)}
        return keys

    def _class(self, of: tree.Class) -> list[str]:
        members = self.tree.members(of.name)
        keys = [self._keys[each] for each in members]
        blanks = ["false" if it.type == BOOL else "0" if it.type.is_number else "NONE" for it in members]
        fields = [
            blank if isinstance(key, int) else f"{key} = {blank}" for key, blank in zip(keys, blanks, strict=True)
        ]
        listed = ", ".join(self._mixed([quoted(key) if isinstance(key, str) else str(key) for key in keys]))
        return [
            f"class.{of.name} = py.class({quoted(of.name)}, class.{of.base or 'object'}, {{{listed}}}){self._cast}"
            f" -- {', '.join(each.name for each in members)}",
            f"new.{of.name} = function() return setmetatable({{{', '.join(self._mixed(fields))}}}, class.{of.name})"
            f"{self._cast} end{self._cast}",
        ]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"\t{line}" for line in lines]


def _plain(statement: str) -> list[str]:
    """A bracket at its start would call what ends the line before."""
    return [f"do {statement} end" if statement[0] == "(" else statement]


def _prefix(text: str) -> str:
    """As what may be indexed or called."""
    return f"({text})" if text.startswith(("{", "function")) else text


def _choice(node: Expression, test: str, then: str, otherwise: str) -> str:
    """`and` and `or` choose only if what they give first cannot be false."""
    if not _may_be_false(node.operands[1]):
        return f"({test} and {then} or {otherwise})"
    if not _may_be_false(node.operands[2]):
        return f"(not {test} and {otherwise} or {then})"
    return f"py.chosen({test} and ({then} or py) or {otherwise})"


def _may_be_false(node: Expression) -> bool:
    if node.kind in ("literal", "box"):
        return _may_be_false(node.operands[0]) if node.operands else node.detail is False
    return node.type in (BOOL, VALUE)


def _nodes(node: object) -> Iterator[object]:
    """All the statements and expressions in it, but for those of lambdas."""
    if isinstance(node, tuple | list):
        yield node
        for each in (() if node.kind == "lambda" else node.operands) if isinstance(node, Expression) else node:
            yield from _nodes(each)


def _assigned(body: Block, *more: Local | None) -> Iterator[Local]:
    found = list(more)
    for node in _nodes(body):
        match node:
            case Assign(Expression("local", _, _, variable), _):
                found.append(variable)
            case Each(_, element, value, _):
                found += element, value
    return filter(None, found)


def _ways_out(body: Block) -> Iterator[str]:
    """A break or a continue counts only if it leaves this block."""
    for node in body:
        match node:
            case Leave(how) if how != "raise":
                yield how
            case If(_, then, otherwise):
                yield from _ways_out(then + otherwise)
            case Try(tried, _, handler, _):
                yield from _ways_out(tried + handler)
            case While() | Count() | Each():
                yield from (how for how in _ways_out(node.body) if how == "return")
