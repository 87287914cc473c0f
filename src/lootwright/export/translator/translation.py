"""Translates some functions, and all that they reach.

A method becomes a function of its instance, which a minifier can rename. One that is overridden starts by handing
over to the others.
"""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from lootwright.export.translator import tree
from lootwright.export.translator.frame import literal, read
from lootwright.export.translator.reach import Reach
from lootwright.export.translator.sources import Class, Function, Sources
from lootwright.export.translator.statements import UNREACHABLE, Statements
from lootwright.export.translator.tree import Do, Expression, If, Leave, Tree, leaves
from lootwright.export.translator.types import BOOL, NONE, instance, parameters, result_of


class Boundary(NamedTuple):
    """Where the translated code meets what is written by hand. Each is as in "package.module:Class.method"."""

    roots: Sequence[str]  # are called from outside
    primitives: Sequence[str] = ()  # are left for the prelude to define
    frozen: Sequence[str] = ()  # see Class.is_frozen
    named_fields: Sequence[str] = ()  # by their names alone: those that are read from outside, or by getattr


def translate(sources: Sources, boundary: Boundary) -> Tree:
    for each in map(sources.find, boundary.frozen):
        assert isinstance(each, Class)
        each.is_frozen = True
    reach = Reach()
    for root in map(sources.find, boundary.roots):
        assert isinstance(root, Function)
        reach.add_function(root)

    by_hand = set(map(sources.find, boundary.primitives))
    done: dict[Function, tree.Function] = {}
    while waiting := [each for each in reach.every_function() if each not in done and each not in by_hand]:
        done |= {function: _function(reach, function) for function in waiting}

    in_order = sorted(done, key=lambda it: (it.module.name, it.node.lineno))
    functions = [done[it]._replace(body=[*_handovers(reach, it, done[it]), *done[it].body]) for it in in_order]
    classes = {}
    for of, members in reach.fields.items():
        base = reach.name(of.base) if isinstance(of.base, Class) else "Exception" if of.is_error else None
        alike_together = sorted(members.values(), key=lambda it: (it.type.is_number, it.type == BOOL))
        classes[reach.name(of)] = tree.Class(reach.name(of), base, alike_together)
    return Tree(classes, functions, reach.definitions, frozenset(boundary.named_fields))


def _function(reach: Reach, function: Function) -> tree.Function:
    frame = Statements(reach, function.module, function.node)
    if unknown := function.decorators - {"property", "staticmethod"}:
        raise frame.refusal(f"the decorator {min(unknown)}")
    if function.owner is not None and function.takes_self:
        frame.bind([*function.node.args.posonlyargs, *function.node.args.args][0].arg, instance(function.owner))
    for parameter in parameters(function):
        frame.bind(parameter.name, parameter.type)
    takes, result = list(frame.variables.values()), reach.add_type(result_of(function))

    frame.result = result
    if function.name == "__init__":
        frame.ending = Leave("return", read(takes[0]))
    elif result != NONE:
        frame.ending = UNREACHABLE if result.is_number else Leave("return", literal(None)._replace(type=result))
    body = frame.body(function.node.body)
    ending = [frame.ending] if result != NONE and not leaves(body) else []
    return tree.Function(reach.add_function(function), takes, result, frame.declared, [*body, *ending])


def _handovers(reach: Reach, function: Function, own: tree.Function) -> list[If]:
    found = []
    for other in reach.overriding(function):
        assert other.owner is not None
        frame = Statements(reach, other.module, other.node)
        names = [
            [(it.name, it.default and ast.dump(it.default)) for it in parameters(each)] for each in (function, other)
        ]
        if names[0] != names[1] or function.decorators != other.decorators or not function.takes_self:
            raise frame.refusal(f"{other.full_name}, which is not called as the method that it overrides")
        this, *rest = map(read, own.parameters)
        given = [frame.converted(each, wanted.type) for each, wanted in zip(rest, parameters(other), strict=True)]
        call = Expression(
            "call", result_of(other), (frame.cast(this, instance(other.owner)), *given), reach.name(other)
        )
        test = Expression("is a", BOOL, (this,), reach.name(other.owner))
        if NONE in (call.type, own.result):
            found.append(If(test, [Do(call), Leave("return", None if own.result == NONE else literal(None))], []))
        else:
            found.append(If(test, [Leave("return", frame.converted(call, own.result))], []))
    return found
