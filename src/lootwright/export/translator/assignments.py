"""Assignments. A variable has one type, from its annotation or its first value."""

import ast
from functools import partial

from lootwright.export.translator.calls import Calls
from lootwright.export.translator.expressions import operands_of
from lootwright.export.translator.frame import has_effects, is_settled, read
from lootwright.export.translator.tree import Assign, Expression, Local
from lootwright.export.translator.types import ABSENT, BYTES, FLOAT, INT, NONE, VALUE, WORD, Type, annotated


class Assignments(Calls):
    def do_Assign(self, node: ast.Assign) -> None:
        targets = [each for each in node.targets if not self.is_absent(each)]
        match targets, node.value:
            case [], _:
                pass
            case [ast.Tuple(places)], ast.Tuple(values) if len(places) == len(values):
                pairs = [pair for pair in zip(places, values, strict=True) if not self.is_absent(pair[0])]
                self._side_by_side([place for place, _ in pairs], self.codes([value for _, value in pairs]))
            case [target], _:
                self.assign(target, self.code(node.value))
            case _:
                self._side_by_side(targets, [self.kept(self.code(node.value))] * len(targets))

    def do_AnnAssign(self, node: ast.AnnAssign) -> None:
        if self.is_absent(node.target):
            return
        value = None if node.value is None else self.code(node.value)
        if isinstance(node.target, ast.Name) and node.target.id not in self.variables:
            variable = self.declare(node.target.id, annotated(self.module, node.annotation))
            value = value and self.converted(value, variable.type)
        if value is not None:
            self.assign(node.target, value)

    def do_AugAssign(self, node: ast.AugAssign) -> None:
        holders = self.codes(operands_of(node.target))
        if len(holders) > 2:
            raise self.refusal("this change of a slice")
        if any(map(has_effects, holders)):  # they are read twice
            holders = [self.kept(each) for each in holders]
        if isinstance(node.target, ast.Attribute):
            present = self.attribute(holders[0], node.target.attr)
        else:
            present = self.item(*holders) if holders else self.code(node.target)
        steps, change = self.apart(partial(self.code, node.value))
        if steps or has_effects(change):
            holders, present = [self.kept(each) for each in holders], self.kept(present)
        self.block += steps
        if present.type.kind == "list" and isinstance(node.op, ast.Add):
            self._store(node.target, holders, self.extension(present, change))
        elif present.type.can_change:
            raise self.refusal(f"this change of {present.type} in place")
        else:
            self._store(node.target, holders, self.operation(present, node.op, change))

    def do_Delete(self, node: ast.Delete) -> None:
        match node.targets:
            case [ast.Subscript(_, index) as target] if not isinstance(index, ast.Slice) and (
                given := self.codes(operands_of(target))
            )[0].type.kind in (
                "dict",
                "value",
            ):
                return self.discard(self.helper("pop", NONE, *given))
        raise self.refusal(ast.unparse(node))

    def on_NamedExpr(self, node: ast.NamedExpr) -> Expression:
        self.assign(node.target, self.code(node.value))
        return self.code(node.target)

    def assign(self, target: ast.expr, value: Expression) -> None:
        if isinstance(target, ast.Tuple):
            whole = self.listed(value)
            whole = self.copied(whole) if _is_among(whole, target.elts) else self.kept(whole)
            places = [self.place(whole, at) for at in range(len(target.elts))]
            is_plain = all(isinstance(each, ast.Name) for each in target.elts)
            for each, place in zip(target.elts, places if is_plain else list(map(self.kept, places)), strict=True):
                self.assign(each, place)
        else:
            given = self.in_order([lambda: value, *[partial(self.code, each) for each in operands_of(target)]])
            value, *holders = self.in_any_order(given)
            self._store(target, holders, value)

    def variable(self, name: str, of: Type) -> Local:
        """The one that is given a value of this type."""
        if name not in self.variables and of in (NONE, ABSENT):
            raise self.refusal(f"the variable {name}, which needs an annotation")
        variable = self.variables.get(name) or self.declare(name, of)
        if of == VALUE and variable.type in (INT, FLOAT):
            raise self.refusal(f"a Value in {name}, which could not hold all of it")
        return variable

    def is_absent(self, target: ast.expr) -> bool:
        """Whether it is a PythonOnly field. What is assigned to one is left out."""
        if not isinstance(target, ast.Attribute):
            return False
        holder = self.apart(partial(self.code, target.value))[1]
        member = (
            self.reach.field(holder.type.of, target.attr) if holder.type.of and holder.type.kind == "instance" else None
        )
        return member is not None and member.type == ABSENT

    def _side_by_side(self, targets: list[ast.expr], values: list[Expression]) -> None:
        """All the values are worked out before any is assigned."""
        are_variables = all(isinstance(each, ast.Name) for each in targets) and not self.has_handlers
        is_read = any(_is_among(value, targets[:at]) for at, value in enumerate(values))
        is_plain = all(map(is_settled, values[1:])) and not any(isinstance(it, ast.Call) for it in ast.walk(targets[0]))
        for at, value in enumerate(values if is_read or not (are_variables or is_plain) else ()):
            if not is_settled(value) or _is_among(value, targets[:at]):
                values[at] = self.copied(value)
        for target, value in zip(targets, values, strict=True):
            self.assign(target, value)

    def _store(self, target: ast.expr, holders: list[Expression], value: Expression) -> None:
        of = holders[0].type if holders else NONE
        match target:
            case ast.Name("_"):
                self.discard(value)
            case ast.Name(name):
                variable = self.variable(name, value.type)
                self.block.append(Assign(read(variable), self.converted(value, variable.type)))
            case ast.Attribute(_, name) if of.defines(f"{name}_setter"):
                self.discard(self.special_method(f"{name}_setter", holders[0], value))
            case ast.Subscript(_, ast.Slice()):
                if not (of == value.type == BYTES or (of.kind == "list" and value.type.is_sequence)):
                    raise self.refusal(f"{value.type} in a slice of {of}")
                self.check_fits(value.type.element, of.element)
                self.discard(self.helper("splice", NONE, *holders, value))
            case ast.Attribute(_, name) if (place := self.attribute(holders[0], name)).kind == "field":
                self.block.append(Assign(place, self.converted(value, place.type)))
            case ast.Subscript() if of.kind == "array" and of.element == WORD:
                operands = (*self.slot(*holders).operands, self.converted(value, VALUE))
                self.discard(Expression("store word", NONE, operands))
            case ast.Subscript() if of.kind in ("array", "list"):
                stored = self.converted(value, of.element)
                if has_effects(stored) and not self.is_natural(holders[1]):  # they may change the length
                    stored = self.kept(stored)
                self.block.append(Assign(self.slot(*holders), stored if of.kind == "array" else self.held(stored)))
            case ast.Subscript() if of.kind in ("dict", "value"):
                self.key(holders[1].type)
                key, held = of.parts or (VALUE, VALUE)
                self.check_fits(holders[1].type, key)
                self.discard(self.helper("put", NONE, *holders, self.converted(value, held)))
            case _:
                raise self.refusal(f"an assignment to {ast.unparse(target)}")


def _is_among(value: Expression, targets: list[ast.expr]) -> bool:
    """Whether it reads a variable that may be assigned there."""
    names = [each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)]
    stored = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    if value.kind == "local":
        return value.detail.name.lstrip("0123456789") in stored
    return any(_is_among(each, targets) for each in value.operands)
