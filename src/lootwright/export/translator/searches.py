"""The built-ins that come down to a loop, such as any(), next(), map(), and those that take a key."""

import ast

from lootwright.export.translator.frame import literal, negated, read
from lootwright.export.translator.loops import Loops
from lootwright.export.translator.tree import Assign, Expression, If, Leave
from lootwright.export.translator.types import BOOL, INT, NONE, VALUE, joined

_EACH = ast.Name("each ", ast.Store())  # a name that no source can have


def _over(things: ast.expr, element: ast.expr = _EACH, *tests: ast.expr) -> ast.GeneratorExp:
    return ast.GeneratorExp(element, [ast.comprehension(_EACH, things, [*tests], 0)])


class Searches(Loops):
    def builtin(self, name: str, node: ast.Call) -> Expression:
        match name, node.args, node.keywords:
            case "any" | "all", [things], []:
                return self._search(self._generator(things) or _over(things), name == "any")
            case "next", [things] | [things, ast.Constant() | ast.Name()], [] if generator := self._generator(things):
                return self._first(generator, self.copied(self.code(node.args[1])) if node.args[1:] else None)
            case "map" | "filter" | "range", _, [] if generator := self._generator(node):
                return self.on_GeneratorExp(generator)
            case "sorted", [things], [ast.keyword("key", key)]:
                listed, keys = self._keyed(things, key)
                return self.helper("sorted", listed.type, listed, keys)
            case "min" | "max", [things], [ast.keyword("key", key)]:
                listed, keys = self._keyed(things, key)
                best = self.helper("index", INT, keys, self.helper(name, VALUE, keys))
                return self.cast(Expression("element", VALUE, (listed, best)), listed.type.element)
            case "min" | "max", [things], [ast.keyword("default", ast.Constant() as default)]:
                listed = self._listed(things)
                best = self.cast(self.helper(name, VALUE, listed), listed.type.element)
                if listed.type.element.is_ordered:
                    return self.choice(self.truth(listed), lambda: best, lambda: self.code(default))
        return super().builtin(name, node)

    def builtin_method(self, holder: Expression, name: str, node: ast.Call) -> Expression:
        if holder.type.kind != "list" or name not in ("sort", "reverse") or node.args:
            return super().builtin_method(holder, name, node)
        holder = self.copied(holder)
        self.variables["1"] = holder.detail
        call = ast.Call(node.func, [ast.Name("1")], node.keywords)
        in_order = self.builtin("sorted", call) if name == "sort" else self.helper("reversed", holder.type, holder)
        return self.helper("splice", NONE, holder, literal(None), literal(None), in_order)

    def _generator(self, node: ast.expr) -> ast.GeneratorExp | None:
        name = self.symbol(node.func) if isinstance(node, ast.Call) else None
        match name, getattr(node, "args", None):
            case "map", [ast.Name() | ast.Attribute(ast.Name()) as function, things]:
                return _over(things, ast.Call(function, [_EACH], []))
            case "filter", [ast.Constant(None) | ast.Name() as test, things]:
                return _over(things, _EACH, ast.Call(test, [_EACH], []) if isinstance(test, ast.Name) else _EACH)
            case "range", [_] | [_, _] | [_, _, _]:
                return _over(node)
        return node if isinstance(node, ast.GeneratorExp) else None

    def _listed(self, things: ast.expr) -> Expression:
        return self.copied(self.builtin("list", ast.Call(things, [things], [])))

    def _keyed(self, things: ast.expr, key: ast.expr) -> tuple[Expression, Expression]:
        """A new list of the things, and one of their keys."""
        if any(isinstance(each, ast.NamedExpr) for each in ast.walk(key)):
            raise self.refusal(":= in a lambda")
        each = ast.Name(ast.unparse(key.args), ast.Store()) if isinstance(key, ast.Lambda) else _EACH
        key = key.body if isinstance(key, ast.Lambda) else ast.Call(key, [each], [])
        listed = self._listed(things)
        self.variables["0"] = listed.detail
        keys = self.on_ListComp(ast.ListComp(key, [ast.comprehension(each, ast.Name("0"), [], 0)]))
        if not keys.type.element.is_ordered:
            raise self.refusal(f"a sort by {keys.type.element}")
        return listed, keys

    def _search(self, node: ast.GeneratorExp, sought: bool) -> Expression:
        """It stops at the first whose truth is the one sought."""
        is_found = self._flag()

        def ask() -> None:
            test = self.test(node.elt)
            self.block.append(
                If(test if sought else negated(test), [Assign(is_found, literal(True)), Leave("break")], [])
            )

        self.comprehension(node, ask, If(is_found, [Leave("break")], []))
        return is_found if sought else negated(is_found)

    def _first(self, node: ast.GeneratorExp, default: Expression | None) -> Expression:
        is_found, found = self._flag(), []

        def take() -> None:
            element = self.code(node.elt)
            found.append(read(self.temporary(joined(element.type, (default or element).type, True))))
            self.block += [Assign(found[0], self.converted(element, found[0].type)), Assign(is_found, literal(True))]
            self.block.append(Leave("break"))

        self.comprehension(node, take, If(is_found, [Leave("break")], []))
        if not found:
            raise self.refusal("next() of what is known to be empty")
        if default is not None:
            self.block.append(If(negated(is_found), [Assign(found[0], self.converted(default, found[0].type))], []))
        return found[0]

    def _flag(self) -> Expression:
        flag = read(self.temporary(BOOL))
        self.block.append(Assign(flag, literal(False)))
        return flag
