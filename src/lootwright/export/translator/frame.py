"""One function as it is being translated: its variables, its statements so far, and the order of evaluation.

To translate an expression may add statements, which run before what it gives. So whatever was translated earlier, and
is not yet used, must be kept in a variable first. `in_order` sees to that, and all with several operands use it.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from lootwright.export.translator.reach import Reach
from lootwright.export.translator.sources import Module, Symbol, Untranslatable
from lootwright.export.translator.tree import Assign, Block, Do, Expression, If, Local
from lootwright.export.translator.types import BOOL, FLOAT, INT, NONE, STR, Type

_Made = TypeVar("_Made")
Later = Callable[[], Expression]

_ACTIONS = ("call", "apply", "apply to list", "push", "pop", "store word")
_CHANGING_HELPERS = (
    *("clear", "extend", "include", "include_all", "pop", "put", "setattr", "setdefault", "set_message", "splice"),
    "update",
)


def literal(value: str | float | None) -> Expression:
    return Expression("literal", {bool: BOOL, int: INT, float: FLOAT, str: STR}.get(type(value), NONE), (), value)


def read(variable: Local) -> Expression:
    return Expression("local", variable.type, (), variable)


def negated(test: Expression) -> Expression:
    opposites = {"==": "!=", "!=": "==", "is": "is not", "is not": "is"}
    if test.kind == "literal":
        return literal(not test.detail)
    if test.kind in opposites:
        return test._replace(kind=opposites[test.kind])
    return test.operands[0] if test.kind == "not" else Expression("not", BOOL, (test,))


def is_settled(value: Expression) -> bool:
    """Whether it stays the same, whatever else is worked out first."""
    if value.kind in ("box", "cast", "int to float"):
        return is_settled(value.operands[0])
    return value.kind in ("literal", "constant", "lambda") or (value.kind == "local" and not value.detail.is_reassigned)


def has_effects(value: Expression) -> bool:
    return _is_action(value) or (value.kind != "lambda" and any(map(has_effects, value.operands)))


def _is_action(value: Expression) -> bool:
    return value.kind in _ACTIONS or (value.kind == "helper" and value.detail in _CHANGING_HELPERS)


class Frame:
    def __init__(self, reach: Reach, module: Module, node: ast.AST) -> None:
        self.reach, self.module = reach, module
        self.node = node  # the one to blame
        self.block: Block = []
        self.variables: dict[str, Local] = {}
        self.declared: list[Local] = []
        self.naturals: set[Local] = set()  # ints that are never negative
        nodes = list(ast.walk(node))
        self._reassigned = {each.target.id for each in nodes if isinstance(each, ast.NamedExpr)}
        self.has_handlers = any(isinstance(each, ast.Try) for each in nodes)
        self._own_names = _assigned_in(nodes)
        self._stores = Counter(each.id for each in _stored(nodes))
        self._stores.update(each.arg for each in nodes if isinstance(each, ast.arg))
        self._taken: set[str] = set()

    def code(self, node: ast.expr) -> Expression:
        found = self.lazy(node)
        if found.kind == "lazy":
            raise self.refusal(f"{ast.unparse(node)}, unless a loop or a built-in uses it up at once", node)
        return found

    def lazy(self, node: ast.expr) -> Expression:
        """As `code`. But a generator or a view is "lazy": its operand lists what it would give if used up now."""
        outer = self.node
        self.node = node if hasattr(node, "lineno") else outer
        translate = getattr(self, f"on_{type(node).__name__}", None)
        if translate is None:
            raise self.refusal(ast.unparse(node))
        found: Expression = translate(node)
        self.reach.add_type(found.type)
        self.node = outer
        if found.type == NONE:  # not every language can use the result of a function that has none
            self.discard(found)
            return literal(None)
        return found

    def codes(self, nodes: Iterable[ast.expr]) -> list[Expression]:
        return self.in_order([partial(self.code, node) for node in nodes])

    def consumed(self, nodes: Iterable[ast.expr]) -> list[Expression]:
        """The operands of what uses them up at once."""
        return self.in_order([partial(self.lazy, node) for node in nodes])

    def in_order(self, operands: Sequence[Later]) -> list[Expression]:
        found: list[Expression] = []
        is_waiting = False  # a lazy one, which Python would not read yet
        for operand in operands:
            steps, value = self.apart(operand)
            if is_waiting and (has_effects(value) or any(map(_changes_things, steps))):
                raise self.refusal("a call between a generator or a view, and its use")
            if steps:
                found = [self.kept(each) for each in found]
                self.block += steps
            is_waiting |= value.kind == "lazy"
            found.append(value.operands[0] if value.kind == "lazy" else value)
        return found

    def in_any_order(self, values: Sequence[Expression]) -> list[Expression]:
        """These, which stand in Python's order, made fit to be used in another."""
        moving = [each for each in values if not is_settled(each)]
        clash = len(moving) > 1 and any(map(has_effects, moving))
        return [self.kept(each) if clash else each for each in values]

    def apart(self, translate: Callable[[], _Made]) -> tuple[Block, _Made]:
        """With the statements that it adds."""
        outer, self.block = self.block, []
        made = translate()
        steps, self.block = self.block, outer
        return steps, made

    def kept(self, value: Expression) -> Expression:
        """Worked out now, and once."""
        return value if is_settled(value) else self.copied(value)

    def copied(self, value: Expression) -> Expression:
        if value.kind == "literal":
            return value
        kept = read(self.temporary(value.type))
        self.block.append(Assign(kept, value))
        return kept

    def discard(self, value: Expression) -> None:
        """Keep only its effects."""
        if _is_action(value):
            self.block.append(Do(value))
        elif value.kind in ("and", "or", "choice") and any(map(has_effects, value.operands[1:])):
            test = negated(value.operands[0]) if value.kind == "or" else value.operands[0]
            sides = [self.apart(partial(self.discard, each))[0] for each in value.operands[1:]]
            self.block.append(If(test, sides[0], sides[1] if sides[1:] else []))
        elif has_effects(value):
            for operand in value.operands:
                self.discard(operand)

    def symbol(self, node: ast.expr) -> Symbol | None:
        """What a name stands for, unless it is a variable or is found through one."""
        first = node
        while isinstance(first, ast.Attribute):
            first = first.value
        if isinstance(first, ast.Name) and first.id in self._own_names and first.id not in self.variables:
            raise self.refusal(f"the name {first.id}, which has no value yet")
        return None if isinstance(first, ast.Name) and first.id in self.variables else self.module.resolve(node)

    def is_only_assignment(self, target: ast.Name) -> bool:
        return self._stores[target.id] == 1

    def bind(self, name: str, of: Type) -> Local:
        unique = f"{len(self._taken)}{name.strip()}" if name in self._taken or not name.isidentifier() else name
        self._taken.add(unique)
        variable = Local(unique, self.reach.add_type(of), name in self._reassigned)
        if name:
            self.variables[name] = variable
        return variable

    def declare(self, name: str, of: Type) -> Local:
        self.declared.append(self.bind(name, of))
        return self.declared[-1]

    def temporary(self, of: Type) -> Local:
        return self.declare("", of)

    def refusal(self, cause: str, node: ast.AST | None = None) -> Untranslatable:
        return self.module.refusal(node if hasattr(node, "lineno") else self.node, cause)


def _changes_things(step: object) -> bool:
    """Whether it may change more than variables and new lists."""
    if isinstance(step, Expression):
        return any(map(has_effects, step.operands)) if step.kind == "push" else has_effects(step)
    return isinstance(step, tuple | list) and any(map(_changes_things, step))


def _assigned_in(nodes: list[ast.AST]) -> set[str]:
    """A function's own variables, without those of its comprehensions."""
    loops = [each.target for each in nodes if isinstance(each, ast.comprehension)]
    inner = {each for target in loops for each in ast.walk(target)}
    return {each.id for each in _stored(nodes) if each not in inner}


def _stored(nodes: list[ast.AST]) -> list[ast.Name]:
    return [each for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]
