"""Arithmetic, comparisons and choices. Values go to the prelude, and machine numbers to the target's own operators."""

import ast

from lootwright.export.translator.scope import FALSE, TRUE, Code, Scope
from lootwright.export.translator.types import BOOL, FLOAT, INT, NONE, STR, VALUE, WORD, Type, joined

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


class Operators(Scope):
    def on_BinOp(self, node: ast.BinOp) -> Code:
        return self.operation(self.code(node.left), node.op, self.code(node.right))

    def operation(self, left: Code, operator: ast.operator, right: Code) -> Code:
        sign, types = _SIGNS.get(type(operator), ""), {left.type, right.type}
        if types == {BOOL} and sign in ("|", "&"):
            return self.form(f"bool {sign}", BOOL, left.text, right.text)
        if (
            left.type == WORD
            and sign == ">>"
            and right.text.rstrip("L").isdigit()
            and int(right.text.rstrip("L")) in range(11, 32)
        ):
            return self.form("word >>", INT, left.text, right.text)
        if types <= {BOOL, INT} and sign in ("+", "-", "*", "//", "%", "<<", ">>"):
            return self._on_integers(self.converted(left, INT), sign, self.converted(right, INT))
        if types <= {BOOL, INT, FLOAT} and sign in ("+", "-", "*", "/"):
            return self.form("rounded", FLOAT, f"{self.converted(left, FLOAT)} {sign} {self.converted(right, FLOAT)}")
        if STR in types and types <= {STR, VALUE} and sign == "+":
            return Code(f"({self.converted(left, STR)} + {self.converted(right, STR)})", STR)
        if types <= {BOOL, INT, VALUE} and sign in _ON_VALUES:
            return self.helper(_ON_VALUES[sign], VALUE, left, right)
        if left.type.is_sequence and right.type.is_sequence and sign == "+":
            kind = "list" if left.type.kind == "list" else "row"
            return self.helper("concatenated", Type(kind, (joined(left.type, right.type).element,)), left, right)
        if left.type.kind == "list" and right.type == INT and sign == "*":
            return self.helper("repeated", left.type, left, right)
        if left.type.kind == "array" and right.type == INT and sign == "*":  # of zeros
            return Code(self.target.new_array(left.type.element, right.text), left.type)
        if left.type.kind == right.type.kind == "set" and sign in _ON_SETS:
            return self.helper(_ON_SETS[sign], left.type, left, right)
        raise self.refusal(f"{left.type.kind} {sign} {right.type.kind}")

    def on_UnaryOp(self, node: ast.UnaryOp) -> Code:
        if isinstance(node.op, ast.Not):
            return self.negated(self.test(node.operand))
        operand = self.code(node.operand)
        if isinstance(node.op, ast.USub) and (
            operand.type == FLOAT or getattr(node.operand, "value", 0) in range(1, 99)
        ):
            return Code(f"(-{operand.text})", operand.type)
        if isinstance(node.op, ast.USub):  # so that JavaScript makes no negative zero
            return self.operation(self.integer(0), ast.Sub(), operand)
        raise self.refusal(ast.unparse(node))

    def on_BoolOp(self, node: ast.BoolOp) -> Code:
        first, is_or = self.code(node.values[0]), isinstance(node.op, ast.Or)
        if len(node.values) == 1 or first.known is is_or:
            return first
        rest = self.on_BoolOp(ast.BoolOp(node.op, node.values[1:]))
        if first.known is not None:
            return rest
        if first.type == BOOL and rest.type in (BOOL, NONE):  # None stands for a PythonOnly switch
            return Code(f"({first.text} {'||' if is_or else '&&'} {self.converted(rest, BOOL)})", BOOL)
        first, again = self._twice(first)
        return self.choice(self.truth(first), again, rest) if is_or else self.choice(self.truth(first), rest, again)

    def on_IfExp(self, node: ast.IfExp) -> Code:
        test = self.test(node.test)
        if test.known is not None:
            return self.code(node.body if test.known else node.orelse)
        return self.choice(test, self.code(node.body), self.code(node.orelse))

    def on_Compare(self, node: ast.Compare) -> Code:
        left, tests = self.code(node.left), []
        for at, (operator, operand) in enumerate(zip(node.ops, node.comparators, strict=True)):
            right = self.code(operand)
            right, again = self._twice(right) if at + 1 < len(node.ops) else (right, right)
            tests.append(self._comparison(left, operator, right))
            left = again
        return tests[0] if len(tests) == 1 else Code(f"({' && '.join(each.text for each in tests)})", BOOL)

    def _twice(self, code: Code) -> tuple[Code, Code]:
        """For its first use and its second, so that it is worked out once."""
        if all(map(str.isidentifier, code.text.split("."))):
            return code, code
        kept = self.temporary(code.type)
        return Code(f"({kept.text} = {code.text})", code.type), kept

    def _on_integers(self, left: str, sign: str, right: str) -> Code:
        if sign == "%":
            return Code(f"py_remainder({left}, {right})", INT)
        if sign in ("//", "<<", ">>"):
            return self.form("quotient" if sign == "//" else sign, INT, left, right)
        return Code(f"({left} {sign} {right})", INT)

    def choice(self, test: Code, then: Code, otherwise: Code) -> Code:
        result = joined(then.type, otherwise.type)
        sides = [self.target.widened(self.converted(each, result), result) for each in (then, otherwise)]
        return Code(f"({test.text} ? {sides[0]} : {sides[1]})", result)

    def _comparison(self, left: Code, operator: ast.cmpop, right: Code) -> Code:
        match operator:
            case ast.IsNot() | ast.NotEq() | ast.NotIn():
                opposite = {ast.IsNot: ast.Is, ast.NotEq: ast.Eq, ast.NotIn: ast.In}[type(operator)]
                return self.negated(self._comparison(left, opposite(), right))
            case ast.Is() if NONE in (left.type, right.type) and (left.type == right.type or left.type.is_number):
                return TRUE if left.type == right.type else FALSE
            case ast.Is():
                return self.form("is", BOOL, self.converted(left, VALUE), self.converted(right, VALUE))
            case ast.In() if right.type.kind in ("dict", "set"):
                return self.helper("has", BOOL, right, left)
            case ast.In() if right.type.is_sequence or right.type == VALUE:
                return self.helper("contains", BOOL, right, left)
            case ast.Eq():
                return self._equality(left, right)
            case ast.LtE() if left.type.kind == right.type.kind == "set":
                return self.helper("issuperset", BOOL, right, left)
            case ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() if "set" not in (left.type.kind, right.type.kind):
                sign, both = _SIGNS[type(operator)], joined(joined(left.type, right.type), INT)
                if both.is_number:
                    return Code(f"({self.converted(left, both)} {sign} {self.converted(right, both)})", BOOL)
                return Code(f"({self.helper('compare', INT, left, right).text} {sign} 0)", BOOL)
        raise self.refusal(f"this comparison of {left.type.kind} with {right.type.kind}")

    def _equality(self, left: Code, right: Code) -> Code:
        both = joined(left.type, right.type)
        if both.kind == "instance" and both.of is not None and both.of.method("__eq__"):
            raise self.refusal("== on a class that defines it")
        if both.is_number or both == STR:
            return self.form("==", BOOL, self.converted(left, both), self.converted(right, both))
        return self.helper("equal", BOOL, left, right)
