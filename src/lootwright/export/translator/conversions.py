"""How a value of one type is used as another, as a condition, or as a list."""

import ast
from collections.abc import Sequence
from functools import partial

from lootwright.export.translator.frame import Frame, Later, literal, negated
from lootwright.export.translator.tree import Assign, Expression, If
from lootwright.export.translator.types import ABSENT, BOOL, FLOAT, INT, NONE, STR, VALUE, WORD, Type, joined, list_of

ANY_ORDER = "# in any order"


class Conversions(Frame):
    def typed(self, node: ast.expr, wanted: Type) -> Expression:
        return self.converted(self.code(node), wanted)

    def converted(self, value: Expression, wanted: Type) -> Expression:
        present = value.type
        if present == wanted:
            return value
        if present in (NONE, ABSENT) and (not wanted.is_number or (present, wanted) == (ABSENT, BOOL)):
            return literal(False) if wanted == BOOL else literal(None)._replace(type=wanted)
        if wanted == VALUE:
            if present.defines("__bool__") or present.defines("__len__"):
                raise self.refusal(f"{present} as a Value, which would lose its truth")
            if present == WORD:
                return Expression("helper", VALUE, (value,), "whole_word")
            return Expression("box", VALUE, (value,)) if present.is_number else value._replace(type=VALUE)
        if present == VALUE and (wanted in (INT, FLOAT) or wanted.kind == "sequence"):
            return Expression("helper", wanted, (value,), wanted.kind if wanted.is_number else "listed")
        if present == VALUE:
            return self.cast(value, wanted)
        if present == BOOL and wanted in (INT, FLOAT):
            return self.converted(Expression("bool to int", INT, (value,)), wanted)
        if present == INT and wanted == FLOAT:
            return Expression("int to float", FLOAT, (value,))
        if wanted.kind == "sequence" and present.kind in ("dict", "set"):
            return self.listed(value)._replace(type=wanted)
        if present.passes_for(wanted):
            return value._replace(type=wanted)
        if present.kind == wanted.kind == "instance" and wanted.passes_for(present):  # as isinstance() has found
            return self.cast(value, wanted)
        raise self.refusal(f"{present} where {wanted} is wanted")

    def held(self, value: Expression) -> Expression:
        """As a container holds it."""
        return value if value.type.kind == "instance" else self.converted(value, VALUE)

    def cast(self, value: Expression, wanted: Type) -> Expression:
        return value if wanted == VALUE else Expression("cast", self.reach.add_type(wanted), (value,))

    def helper(self, name: str, result: Type, *operands: Expression) -> Expression:
        """A function of the prelude, which takes Values."""
        return Expression("helper", result, tuple(map(self.held, operands)), name)

    def listed(self, things: Expression) -> Expression:
        """As a sequence, which may be the very one."""
        if things.type.is_sequence:
            return things
        self.check_order(things.type)
        if things.type.kind not in ("dict", "set", "str", "value"):
            raise self.refusal(f"a loop over {things.type}")
        return self.helper("listed", list_of(things.type.element), things)

    def check_order(self, of: Type) -> None:
        if of.kind == "set" and ANY_ORDER not in self.module.line(self.node):
            raise self.refusal(f'the order of a set. Sort it, or end the line with "{ANY_ORDER}"')

    def test(self, node: ast.expr) -> Expression:
        """As a condition, of which only the truth matters. It is a literal if that is known."""
        if isinstance(node, ast.BoolOp):
            return self.junction(isinstance(node.op, ast.Or), [partial(self.test, each) for each in node.values])
        return self.truth(self.code(node))

    def truth(self, value: Expression) -> Expression:
        of = value.type
        if value.kind == "literal":
            return literal(bool(value.detail))
        if of.defines("__bool__") or of.defines("__len__"):
            raise self.refusal(f"the truth of {of}, which defines it")
        if of.is_number:
            return value if of == BOOL else Expression("!=", BOOL, (value, self.converted(literal(0), of)))
        if of.kind in ("instance", "record", "function"):
            return Expression("is not", BOOL, (value, literal(None)))
        if of.is_sequence or of.kind in ("dict", "set"):
            return Expression("has items" if of.is_sequence else "has keys", BOOL, (value,))
        if of not in (STR, VALUE):
            raise self.refusal(f"the truth of {of}")
        return self.helper("truth", BOOL, value)

    def junction(self, is_or: bool, tests: Sequence[Later]) -> Expression:
        """What follows a test that is known to settle it is never run, and need not be in the subset."""
        first = tests[0]() if tests else literal(not is_or)
        if len(tests) < 2 or first.kind == "literal":
            return first if len(tests) < 2 or first.detail is is_or else self.junction(is_or, tests[1:])
        steps, rest = self.apart(lambda: self.junction(is_or, tests[1:]))
        if rest.kind == "literal" and not steps:
            if rest.detail is not is_or:
                return first
            self.discard(first)
            return rest
        if not steps:
            return Expression("or" if is_or else "and", BOOL, (first, rest))
        kept = self.copied(first)
        self.block.append(If(negated(kept) if is_or else kept, [*steps, Assign(kept, rest)], []))
        return kept

    def choice(self, test: Expression, then: Later, otherwise: Later) -> Expression:
        if test.kind == "literal":
            return then() if test.detail else otherwise()
        (first_steps, first), (second_steps, second) = self.apart(then), self.apart(otherwise)
        result = joined(first.type, second.type)
        first, second = self.converted(first, result), self.converted(second, result)
        if not (first_steps or second_steps):
            if result in (NONE, ABSENT):
                self.discard(test)
                return first
            return Expression("choice", result, (test, first, second))
        if result in (NONE, ABSENT):
            self.block.append(If(test, first_steps, second_steps))
            return first
        kept = Expression("local", result, (), self.temporary(result))
        self.block.append(If(test, [*first_steps, Assign(kept, first)], [*second_steps, Assign(kept, second)]))
        return kept
