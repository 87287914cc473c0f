"""Loops and comprehensions."""

import ast
from collections.abc import Callable
from functools import partial

from lootwright.export.translator.assignments import Assignments
from lootwright.export.translator.frame import literal, read
from lootwright.export.translator.tree import Assign, Block, Count, Do, Each, Expression, If, Local
from lootwright.export.translator.types import BOOL, INT, NONE, VALUE, Type, list_of

Turn = Callable[[], object]  # adds the statements of one
Comprehension = ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp


class Loops(Assignments):
    def loop(self, target: ast.expr, things: ast.expr, turn: Turn, hide: Turn = tuple) -> None:
        """`hide` is called once `things` are translated, since they are outside a comprehension."""

        def body(*values: Expression) -> Block:
            def steps() -> None:
                for place, value in zip(getattr(target, "elts", ()) if values[1:] else [target], values, strict=True):
                    self.assign(place, value)
                turn()

            hide()
            return self.apart(steps)[0]

        name = self.symbol(things.func) if isinstance(things, ast.Call) else None
        is_pair = isinstance(target, ast.Tuple) and len(target.elts) == 2
        match things:
            case ast.Call(_, [_, _, step] as ends) if name == "range" and ast.unparse(step) != "-1":
                start, stop, stride = map(self.copied, self.in_order([partial(self.typed, it, INT) for it in ends]))
                at = self.temporary(INT)
                number = Expression("+", INT, (start, Expression("*", INT, (read(at), stride))))
                left = Expression("*", INT, (Expression("-", INT, (stop, number)), stride))
                self.block.append(Count(at, literal(0), Expression(">", BOOL, (left, literal(0))), 1, body(number)))
            case ast.Call(_, [_] | [_, _] | [_, _, _] as ends) if name == "range":
                given = self.in_order([partial(self.typed, each, INT) for each in ends[:2]])
                start, stop = self.kept(given[0] if ends[1:] else literal(0)), self.copied(given[-1])
                at, way = self.temporary(INT), -1 if ends[2:] else 1
                if self.is_natural(start) if way > 0 else stop.kind == "literal" and stop.detail >= -1:
                    self._note_natural(target)
                self.block.append(
                    Count(at, start, Expression("<>"[way < 0], BOOL, (read(at), stop)), way, body(read(at)))
                )
            case ast.Call(_, [listed], []) if name == "enumerate" and is_pair:
                count = read(self.temporary(INT))
                self.block.append(Assign(count, literal(-1)))
                self._note_natural(target.elts[0])  # type: ignore[attr-defined]

                def counted(element: Expression) -> Block:
                    return [Assign(count, Expression("+", INT, (count, literal(1)))), *body(count, element)]

                self._each(listed, counted)
            case ast.Call(_, [_, _] as both) if name == "zip" and is_pair:
                sides = [self.copied(self._sequence(each)) for each in self.codes(both)]
                at = self.temporary(INT)
                tests = [Expression("<", BOOL, (read(at), self.length(each))) for each in sides]
                pair = [self.cast(Expression("element", VALUE, (it, read(at))), it.type.element) for it in sides]
                self.block.append(Count(at, literal(0), Expression("and", BOOL, tuple(tests)), 1, body(*pair)))
            case ast.Call(ast.Attribute(holder, "items"), []) if is_pair:
                keyed = self._dict(holder)
                key, value = map(self.temporary, keyed.type.parts)
                self.block.append(_without_copies(Each(keyed, key, value, body(read(key), read(value)))))
            case _:
                self._each(things, body)

    def _each(self, node: ast.expr, body: Callable[[Expression], Block]) -> None:
        match node:
            case ast.Call(ast.Attribute(holder, "values"), []):
                keyed = self._dict(holder)
                key, value = self.temporary(VALUE), self.temporary(keyed.type.parts[1])
                self.block.append(_without_copies(Each(keyed, key, value, body(read(value)))))
            case ast.Call(function, [listed], []) if self.symbol(function) == "reversed":
                things, at = self.copied(self._sequence(self.code(listed))), self.temporary(INT)
                ends = (
                    Expression(">=", BOOL, (read(at), literal(0))),
                    Expression("<", BOOL, (read(at), self.length(things))),
                )
                last = Expression("-", INT, (self.length(things), literal(1)))
                element = self.cast(Expression("element", VALUE, (things, read(at))), things.type.element)
                self.block.append(Count(at, last, Expression("and", BOOL, ends), -1, body(element)))
            case _:
                things = self.code(node)
                self.check_order(things.type)
                things = things if things.type.kind in ("dict", "set") else self.listed(things)
                each = self.temporary(things.type.element)
                self.block.append(_without_copies(Each(things, each, None, body(read(each)))))

    def _dict(self, node: ast.expr) -> Expression:
        keyed = self.code(node)
        return keyed if keyed.type.kind == "dict" else self.converted(keyed, Type("dict", (VALUE, VALUE)))

    def _sequence(self, things: Expression) -> Expression:
        if things.type.kind == "dict":
            raise self.refusal("a dict in zip() or reversed(), in a loop")
        return self.listed(things)

    def _note_natural(self, target: ast.expr) -> None:
        if isinstance(target, ast.Name) and target.id != "_" and self.is_only_assignment(target):
            self.naturals.add(self.variable(target.id, INT))

    def on_ListComp(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> Expression:
        made, types = self.copied(self.new_list([])), []

        def add() -> None:
            element = self.code(node.elt)
            types.append(element.type)
            self.block.append(Do(Expression("push", NONE, (made, self.held(element)))))

        self.comprehension(node, add)
        return made._replace(type=list_of(types[0] if types and types[0] != NONE else VALUE))

    def on_GeneratorExp(self, node: ast.GeneratorExp) -> Expression:
        listed = self.on_ListComp(node)
        return Expression("lazy", listed.type, (listed,))

    def on_SetComp(self, node: ast.SetComp) -> Expression:
        listed = self.on_ListComp(node)
        return self.helper("set", Type("set", (self.key(listed.type.element),)), listed)

    def on_DictComp(self, node: ast.DictComp) -> Expression:
        made, types = self.copied(Expression("dict", Type("dict", (VALUE, VALUE)))), []

        def add() -> None:
            key, value = self.codes([node.key, node.value])
            types.extend([self.key(key.type), value.type])
            self.discard(self.helper("put", NONE, made, key, value))

        self.comprehension(node, add)
        return made._replace(type=Type("dict", tuple(types))) if types else made

    def comprehension(self, node: Comprehension, turn: Turn, *after_inner: If) -> None:
        own = {it.id for loop in node.generators for it in ast.walk(loop.target) if isinstance(it, ast.Name)}
        outer: dict[str, Local] = {}

        def hide() -> None:
            outer.update({name: self.variables.pop(name) for name in own if name in self.variables})

        def filtered(loops: list[ast.comprehension]) -> None:
            test = self.junction(False, [partial(self.test, each) for each in loops[0].ifs])
            if test != literal(False):
                inner = (
                    partial(self.loop, loops[1].target, loops[1].iter, partial(filtered, loops[1:]))
                    if loops[1:]
                    else turn
                )
                steps = [*self.apart(inner)[0], *(after_inner if loops[1:] else ())]
                self.block += steps if test.kind == "literal" else [If(test, steps, [])]

        self.loop(node.generators[0].target, node.generators[0].iter, partial(filtered, node.generators), hide)
        self.variables = {name: each for name, each in self.variables.items() if name not in own} | outer


def _without_copies(loop: Each) -> Each:
    """Where its body begins by copying its variables, it fills the copies itself."""
    for field in ("element", "value"):
        match loop.body:
            case [Assign(Expression("local", _, _, copy), value), *rest] if (
                own := getattr(loop, field)
            ) and value == read(own):
                if copy.type == own.type:
                    loop = loop._replace(body=rest, **{field: copy})
    return loop
