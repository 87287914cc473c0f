"""Arithmetic, comparisons and choices. Values go to the prelude, and machine numbers to the language's operators."""

import ast
from functools import partial

from lootwright.export.translator.conversions import Conversions
from lootwright.export.translator.frame import Later, literal, negated
from lootwright.export.translator.tree import Expression
from lootwright.export.translator.types import ABSENT, BOOL, BYTES, FLOAT, INT, STR, VALUE, WORD, Type, joined

_SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.LShift: "<<", ast.RShift: ">>", ast.BitOr: "|", ast.BitAnd: "&", ast.BitXor: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}
_ON_VALUES = {
    **{"+": "add", "-": "subtract", "*": "multiply", "//": "floor_divide", "%": "modulo", "**": "power"},
    **{"<<": "shift_left", ">>": "shift_right", "|": "or", "&": "and", "^": "xor"},
}
_ON_SETS = {"|": "union", "&": "intersection", "-": "difference"}
_OPPOSITES: dict[type, type[ast.cmpop]] = {ast.IsNot: ast.Is, ast.NotEq: ast.Eq, ast.NotIn: ast.In}
TESTED_TYPES = ("bool", "int", "str", "list", "Fraction")  # each language can tell these without asking for a name
_ARRAYS = {"B": BYTES, **{letter: Type("array", (INT,)) for letter in "iIq"}}
_ARRAYS |= {"d": Type("array", (FLOAT,)), "Q": Type("array", (WORD,))}


def new_array(letter: str, filling: int, length: Expression) -> Expression:
    return Expression("array", _ARRAYS[letter], (length, literal(filling)), letter)


class Operators(Conversions):
    def on_BinOp(self, node: ast.BinOp) -> Expression:
        if isinstance(node.op, ast.Mult) and (cell := self.lone_cell(node.left)):
            return new_array(*cell, self.typed(node.right, INT))
        left, right = self.in_order([partial(self._operand, node.left), partial(self._operand, node.right)])
        return self.operation(left, node.op, right)

    def _operand(self, node: ast.expr) -> Expression:
        """A dict's keys are a set here."""
        found = self.lazy(node) if ast.unparse(node).endswith(".keys()") else self.code(node)
        if found.kind != "lazy":
            return found
        keys = self.helper("set", Type("set", (found.operands[0].type.element,)), *found.operands)
        return found._replace(type=keys.type, operands=(keys,))

    def lone_cell(self, node: ast.expr) -> tuple[str, int] | None:
        """If it is an array of one whole number, its letter and that number."""
        raise NotImplementedError

    def special_method(self, name: str, holder: Expression, *operands: Expression) -> Expression:
        raise NotImplementedError

    def operation(self, left: Expression, operator: ast.operator, right: Expression) -> Expression:
        sign, types = _SIGNS.get(type(operator), ""), {left.type, right.type}

        def both(kind: str, of: Type) -> Expression:
            return Expression(kind, of, (self.converted(left, of), self.converted(right, of)))

        if types <= {BOOL, ABSENT} and sign in ("|", "&"):
            return both(sign, BOOL)
        if left.type == WORD and sign == ">>" and right.kind == "literal" and right.detail in range(11, 32):
            return Expression("high bits", INT, (left, right))
        if types <= {BOOL, INT} and sign in ("+", "-", "*", "//", "<<", ">>"):
            return both(sign, INT)
        if types <= {BOOL, INT} and INT in types and sign in ("&", "|", "^"):
            return both(f"bits {sign}", INT)
        if types <= {BOOL, INT} and sign == "%":
            return both("helper", INT)._replace(detail="remainder")
        if types <= {BOOL, INT, FLOAT} and sign in ("+", "-", "*", "/"):
            return both(f"float {sign}", FLOAT)
        if STR in types and types <= {STR, VALUE} and sign == "+":
            return both("join", STR)
        if types <= {BOOL, INT, VALUE} and sign in _ON_VALUES:
            return self.helper(_ON_VALUES[sign], VALUE, left, right)
        if left.type.is_sequence and right.type.is_sequence and sign == "+":
            kind = left.type.kind if left.type.kind in ("list", "sequence") else "row"
            return self.helper(
                "concatenated", Type(kind, (joined(left.type.element, right.type.element, True),)), left, right
            )
        if left.type.kind == "list" and right.type in (BOOL, INT) and sign == "*":
            return self.helper("repeated", left.type, left, self.converted(right, INT))
        if left.type.kind == right.type.kind == "set" and sign in _ON_SETS:
            return self.helper(_ON_SETS[sign], joined(left.type, right.type), left, right)
        raise self.refusal(f"{left.type} {sign} {right.type}")

    def on_UnaryOp(self, node: ast.UnaryOp) -> Expression:
        if isinstance(node.op, ast.Not):
            return negated(self.test(node.operand))
        if not isinstance(node.op, ast.USub):
            raise self.refusal(ast.unparse(node))
        operand = self.code(node.operand)
        if operand.kind == "literal" and operand.type in (INT, FLOAT):
            return literal(-operand.detail)
        if operand.type == FLOAT:
            return Expression("negative", FLOAT, (operand,))
        return self.operation(literal(0), ast.Sub(), operand)  # so that no language makes a negative zero

    def on_BoolOp(self, node: ast.BoolOp) -> Expression:
        first, is_or = self.code(node.values[0]), isinstance(node.op, ast.Or)
        if len(node.values) == 1:
            return first
        later = partial(self.code, ast.BoolOp(node.op, node.values[1:]))
        if first.kind == "literal":
            return first if bool(first.detail) is is_or else later()
        steps, rest = self.apart(later)

        def replayed(of: Type) -> Expression:
            self.block += steps
            return self.converted(rest, of)

        if first.type == BOOL and rest.type in (BOOL, ABSENT):
            return self.junction(is_or, [lambda: first, partial(replayed, BOOL)])
        kept = self.kept(first)
        sides: list[Later] = [lambda: kept, partial(replayed, rest.type)]
        return self.choice(self.truth(kept), *(sides if is_or else sides[::-1]))

    def on_IfExp(self, node: ast.IfExp) -> Expression:
        return self.choice(self.test(node.test), partial(self.code, node.body), partial(self.code, node.orelse))

    def on_Compare(self, node: ast.Compare) -> Expression:
        first, operand = node.ops[0], node.comparators[0]
        listed = operand.elts if isinstance(first, ast.In | ast.NotIn) and isinstance(operand, ast.Tuple) else []
        if listed and len(node.ops) == 1 and not any(isinstance(each, ast.Starred) for each in listed):
            sought, *others = map(self.kept, self.codes([node.left, *listed]))  # so that no tuple is made
            among = self.junction(True, [partial(self._equality, sought, each) for each in others])
            return among if isinstance(first, ast.In) else negated(among)
        return self._chain(self.code(node.left), list(zip(node.ops, node.comparators, strict=True)))

    def _chain(self, first: Expression, links: list[tuple[ast.cmpop, ast.expr]]) -> Expression:
        (operator, operand), *rest = links
        left, right = self.in_order([lambda: first, partial(self.code if rest else self._operand, operand)])
        if not rest:
            return self._comparison(left, operator, right)
        left, right = self.kept(left), self.kept(right)
        return self.junction(
            False, [partial(self._comparison, left, operator, right), partial(self._chain, right, rest)]
        )

    def _comparison(self, left: Expression, operator: ast.cmpop, right: Expression) -> Expression:
        match operator:
            case ast.IsNot() | ast.NotEq() | ast.NotIn():
                return negated(self._comparison(left, _OPPOSITES[type(operator)](), right))
            case ast.Is():
                return self._identity(left, right)
            case ast.In() if right.type.defines("__contains__"):
                left, right = self.in_any_order([left, right])
                return self.special_method("__contains__", right, left)
            case ast.In() if right.type == STR and left.type in (STR, VALUE):
                left, right = self.in_any_order([left, right])
                return Expression(">", BOOL, (self.helper("count", INT, right, left), literal(0)))
            case ast.In() if right.type.is_sequence or right.type.kind in ("dict", "set", "value"):
                self.check_comparable(left.type, right.type.element)
                left, right = self.in_any_order([left, right])
                return self.helper("has" if right.type.kind in ("dict", "set") else "contains", BOOL, right, left)
            case ast.Eq():
                return self._equality(left, right)
            case ast.LtE() if left.type.kind == right.type.kind == "set":
                left, right = self.in_any_order([left, right])
                return self.helper("issuperset", BOOL, right, left)
            case ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() if left.type.is_ordered and right.type.is_ordered:
                sign = _SIGNS[type(operator)]
                if left.type.is_number and right.type.is_number:
                    both = FLOAT if FLOAT in (left.type, right.type) else INT
                    return Expression(sign, BOOL, (self.converted(left, both), self.converted(right, both)))
                return Expression(sign, BOOL, (self.helper("compare", INT, left, right), literal(0)))
        raise self.refusal(f"this comparison of {left.type} with {right.type}")

    def _identity(self, left: Expression, right: Expression) -> Expression:
        nulls = [each.kind == "literal" and each.detail is None for each in (left, right)]
        if all(nulls) or (any(nulls) and (left.type.is_number or right.type.is_number)):
            self.discard(left if nulls[1] else right)
            return literal(all(nulls))
        if left.type == right.type == BOOL or (left.kind, left.detail) == ("helper", "type"):
            return self._equality(left, right)
        return Expression("is", BOOL, (self.held(left), self.held(right)))

    def _equality(self, left: Expression, right: Expression) -> Expression:
        self.check_comparable(left.type, right.type)
        if left.kind == "helper" and left.detail == "type" and right.kind == "literal" and right.detail in TESTED_TYPES:
            return Expression("has type", BOOL, left.operands, right.detail)
        if left.type.is_number and right.type.is_number:
            both = left.type if left.type == right.type else FLOAT if FLOAT in (left.type, right.type) else INT
            return Expression("==", BOOL, (self.converted(left, both), self.converted(right, both)))
        return (
            Expression("==", BOOL, (left, right))
            if left.type == right.type == STR
            else self.helper("equal", BOOL, left, right)
        )

    def check_comparable(self, first: Type, second: Type) -> None:
        if any(each.defines("__eq__") for of in (first, second) for each in of.within()):
            raise self.refusal("== on a class that defines it")
        if first.is_sequence and second.is_sequence and (first.kind == "list") != (second.kind == "list"):
            raise self.refusal("== between a list and what may be a tuple")
