"""Translates some functions, and all that they reach.

A method becomes a function of its instance, which a minifier can rename. One that is overridden starts by handing
over to the others.
"""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from lootwright.export.translator import tree
from lootwright.export.translator.frame import literal, negated, read
from lootwright.export.translator.reach import Reach
from lootwright.export.translator.sources import Class, Function, Sources
from lootwright.export.translator.statements import UNREACHABLE, Statements
from lootwright.export.translator.tree import Do, Expression, If, Leave, Tree, leaves
from lootwright.export.translator.types import BOOL, NONE, VALUE, Type, instance, parameters, result_of


class Boundary(NamedTuple):
    """Where the translated code meets what is written by hand. Each is as in "package.module:Class.method"."""

    roots: Sequence[str]  # are called from outside
    primitives: Sequence[str] = ()  # are left for the prelude to define
    frozen: Sequence[str] = ()  # see Class.is_frozen
    named_fields: Sequence[str] = ()  # by their names alone: those that are read from outside, or by getattr
    kept_fields: Sequence[str] = ()  # although nothing may read them


def translate(sources: Sources, boundary: Boundary) -> Tree:
    for each in map(sources.find, boundary.frozen):
        assert isinstance(each, Class)
        each.is_frozen = True
    reach = Reach()
    for root in map(sources.find, boundary.roots):
        assert isinstance(root, Function)
        reach.add_function(root)
    for path in boundary.kept_fields:
        owner, _, name = path.rpartition(".")
        of = sources.find(owner)
        assert isinstance(of, Class)
        reach.field(of, name)

    by_hand = set(map(sources.find, boundary.primitives))
    done: dict[Function, tree.Function] = {}
    while waiting := [each for each in reach.every_function() if each not in done and each not in by_hand]:
        done |= {function: _function(reach, function) for function in waiting}

    in_order = sorted(done, key=lambda it: (it.module.name, it.node.lineno))
    functions = [done[it]._replace(body=[*_handovers(reach, it, done[it]), *done[it].body]) for it in in_order]
    functions += reach.made
    classes = {}
    for of, members in reach.fields.items():
        base = reach.name(of.base) if isinstance(of.base, Class) else "Exception" if of.is_error else None
        alike_together = sorted(members.values(), key=lambda it: (it.type.is_number, it.type == BOOL, it.name))
        classes[reach.name(of)] = tree.Class(reach.name(of), base, alike_together)
    return Tree(classes, functions, _in_order_of_need(reach.definitions, functions), frozenset(boundary.named_fields))


def _in_order_of_need(constants: dict[str, Expression], functions: list[tree.Function]) -> dict[str, Expression]:
    """A constant comes after those that it reads, also by way of the functions that it calls."""
    waiting: dict[str, object] = {**constants, **{each.name: each.body for each in functions}}
    ordered = {}

    def visit(node: object) -> None:
        if isinstance(node, Expression):
            if node.kind in ("call", "constant") and node.detail in waiting:
                visit(waiting.pop(node.detail))
                if node.kind == "constant":
                    ordered[node.detail] = constants[node.detail]
            visit(() if node.kind == "lambda" else node.operands)
        elif isinstance(node, tuple | list):
            for each in node:
                visit(each)

    visit([Expression("constant", value.type, (), name) for name, value in constants.items()])
    return ordered


def _function(reach: Reach, function: Function) -> tree.Function:
    frame = Statements(reach, function.module, function.node)
    unknown = function.decorators - {"property", "staticmethod", f"{function.node.name}.setter"}
    if len(unknown) > bool(function.cache_size):
        raise frame.refusal(f"the decorator {min(unknown)}")
    if function.owner is not None and function.takes_self:
        frame.bind([*function.node.args.posonlyargs, *function.node.args.args][0].arg, instance(function.owner))
    for parameter in parameters(function):
        frame.bind(parameter.name, parameter.type)
    takes, result = list(frame.variables.values()), reach.add_type(result_of(function))

    frame.result = result
    if function.name == "__init__":
        frame.ending = Leave("return", read(takes[0]))
    elif function.is_generator:
        frame.yielded = frame.copied(frame.new_list([])._replace(type=result))
        frame.ending = Leave("return", frame.yielded)
    elif result != NONE:
        frame.ending = UNREACHABLE if result.is_number else Leave("return", literal(None)._replace(type=result))
    body = frame.block + frame.body(function.node.body)
    ending = [frame.ending] if result != NONE and not leaves(body) else []
    translated = tree.Function(reach.add_function(function), takes, result, frame.declared, [*body, *ending])
    return (
        _remembering(frame, translated, function.cache_size) if function.cache_size and result != NONE else translated
    )


def _remembering(frame: Statements, function: tree.Function, size: int) -> tree.Function:
    """It forgets all at once, where Python forgets the oldest."""
    afresh, name = function._replace(name=f"{function.name}_afresh"), f"{function.name}_known"
    frame.reach.made.append(afresh)
    known = Expression("constant", Type("dict", (VALUE, VALUE)), (), name)
    frame.reach.definitions[name] = Expression("dict", known.type)
    frame.block, frame.declared = [], []
    given = tuple(map(read, function.parameters))
    key = frame.copied(frame.new_list(list(given)))

    def work_out() -> None:
        result = frame.copied(Expression("call", function.result, given, afresh.name))
        is_full = Expression(">=", BOOL, (frame.length(known), literal(size)))
        frame.block += [If(is_full, [Do(frame.helper("clear", NONE, known))], [])]
        frame.discard(frame.helper("put", NONE, known, key, result))

    steps = frame.apart(work_out)[0]
    frame.block.append(If(negated(frame.helper("has", BOOL, known, key)), steps, []))
    result = Leave("return", frame.cast(frame.helper("get", VALUE, known, key), function.result))
    return function._replace(variables=frame.declared, body=[*frame.block, result])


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
