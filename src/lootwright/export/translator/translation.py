"""Translates some functions, and all that they reach.

A method becomes a function of its instance, which a minifier can rename. One that is overridden starts by handing
over to the others.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from lootwright.export.translator.closures import Closures
from lootwright.export.translator.reach import Reach
from lootwright.export.translator.sources import Class, Function, Sources
from lootwright.export.translator.statements import leaves
from lootwright.export.translator.targets import Signature, Target
from lootwright.export.translator.types import NONE, instance, parameters, result_of


class Translated(NamedTuple):
    text: str
    fields: dict[str, dict[str, str]]  # by the name of each class, those that the text uses, and how it spells them


class Boundary(NamedTuple):
    """Where the translated code meets what is written by hand. Each is as in "package.module:Class.method"."""

    roots: Sequence[str]  # are called from outside
    primitives: Sequence[str] = ()  # are left for the prelude to define
    frozen: Sequence[str] = ()  # see Class.is_frozen
    named_fields: Sequence[str] = ()  # by their names alone: those that are read from outside, or by getattr
    unused: Collection[
        str
    ] = ()  # fields that are always empty, as "Class.field"; classes and functions that no value is


def translate(sources: Sources, target: Target, boundary: Boundary) -> Translated:
    for each in map(sources.find, boundary.frozen):
        assert isinstance(each, Class)
        each.is_frozen = True
    reach = Reach(target, boundary.named_fields, boundary.unused)
    for root in map(sources.find, boundary.roots):
        assert isinstance(root, Function)
        reach.add_function(root)

    by_hand = set(map(sources.find, boundary.primitives))
    bodies: dict[Function, tuple[Signature, list[str]]] = {}
    while waiting := [each for each in reach.every_function() if each not in bodies and each not in by_hand]:
        for function in waiting:
            bodies[function] = _body(reach, function)

    functions = []
    for function in sorted(bodies, key=lambda it: (it.module.name, it.node.lineno)):
        signature, lines = bodies[function]
        functions += target.function(signature, _handovers(reach, function, signature) + lines)
    classes = [line for of in reach.fields for line in target.definition(of, reach.fields)]
    fields = {
        of.name: {name: field.name for owner in of.lineage for name, field in reach.fields[owner].items()}
        for of in reach.fields
    }
    return Translated(target.assembled(classes, functions, reach.definitions), fields)


def _body(reach: Reach, function: Function) -> tuple[Signature, list[str]]:
    scope = Closures(reach, function.module, function.node)
    if unknown := function.decorators - {"property", "staticmethod"}:
        raise scope.refusal(f"the decorator {min(unknown)}")
    if function.owner is not None and function.takes_self:
        scope.bind("self", instance(function.owner))
    for parameter in parameters(function):
        scope.bind(parameter.name, parameter.type)
    takes = {code.text: code.type for code in scope.variables.values()}
    signature = Signature(reach.add_function(function), takes, reach.add_type(result_of(function)))

    scope.result = signature.result
    scope.ending = "return self;" if function.name == "__init__" else "return;"
    lines = scope.block(function.node.body)
    if not leaves(lines) and scope.result != NONE:
        lines += [scope.ending] if function.name == "__init__" else reach.target.after_the_end
    return signature, reach.target.declared(scope.declarations, lines)


def _handovers(reach: Reach, function: Function, signature: Signature) -> list[str]:
    lines, target = [], reach.target
    for other in reach.overriding(function):
        assert other.owner is not None
        test = target.forms["is instance"].format("self", target.class_name(other.owner))
        given = [target.read("self", instance(other.owner)), *list(signature.parameters)[1:]]
        call = f"{reach.add_function(other)}({', '.join(given)});"
        lines.append(f"if {test} {{ {f'{call} return;' if signature.result == NONE else f'return {call}'} }}")
    return lines
