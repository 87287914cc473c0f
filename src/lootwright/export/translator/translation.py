"""Translates some functions, and all that they reach."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from lootwright.export.translator.lifting import Lifting
from lootwright.export.translator.reach import Reach, is_method
from lootwright.export.translator.scope import Code
from lootwright.export.translator.sources import Class, Function, Sources
from lootwright.export.translator.statements import leaves
from lootwright.export.translator.targets import Signature, Target
from lootwright.export.translator.types import NONE, Type, instance, parameters, result_of


class Translated(NamedTuple):
    text: str
    fields: dict[str, dict[str, Type]]  # by the name of each class, those that the text uses


def translate(
    sources: Sources, target: Target, roots: Iterable[str], primitives: Collection[str] = (), frozen: Iterable[str] = ()
) -> Translated:
    """Each is named as "package.module:Class.method". A primitive is the prelude's, as py_Class_method."""
    for each in map(sources.find, frozen):
        assert isinstance(each, Class)
        each.is_frozen = True
    reach = Reach(target)
    by_hand = [sources.find(each) for each in primitives]
    for root in map(sources.find, roots):
        reach.add_class(root) if isinstance(root, Class) else reach.add_function(root)  # type: ignore[arg-type]

    bodies: dict[Function, tuple[Signature, list[str]]] = {}
    while waiting := [
        each for known in reach.functions for each in (known, *reach.overriding(known)) if each not in bodies
    ]:
        for function in dict.fromkeys(waiting):
            bodies[function] = _body(reach, function, function in by_hand)

    functions, methods = list(reach.lifted), {of: list[str]() for of in reach.fields}
    overriding = {each for known in bodies for each in reach.overriding(known)}
    for function, (signature, lines) in bodies.items():
        if function.owner is not None and is_method(function):
            is_overridden = bool(reach.overriding(function))
            methods[function.owner] += target.method(signature, lines, function in overriding, is_overridden)
        else:
            functions += target.function(signature, lines)
    classes = [line for of in reach.fields for line in target.definition(of, reach.fields, methods[of])]
    fields = {
        of.name: {name: each for owner in of.lineage for name, each in reach.fields[owner].items()}
        for of in reach.fields
    }
    return Translated(target.assembled(classes, functions, reach.definitions), fields)


def _body(reach: Reach, function: Function, is_primitive: bool) -> tuple[Signature, list[str]]:
    scope = Lifting(reach, function.module, function.node)
    if unknown := function.decorators - {"property", "staticmethod"}:
        raise scope.refusal(f"the decorator {min(unknown)}")
    if function.owner is not None and is_method(function):
        scope.variables["self"] = Code("this", instance(function.owner))
    elif function.owner is not None and function.takes_self:
        scope.bind("self", instance(function.owner))
    for parameter in parameters(function):
        scope.bind(parameter.name, parameter.type)
    takes = dict(code[:2] for code in scope.variables.values() if code.text != "this")
    signature = Signature(reach.add_function(function), takes, reach.add_type(result_of(function)))

    scope.result = signature.result
    scope.ending = "return this;" if function.name == "__init__" else "return;"
    if is_primitive:
        name = "_".join(part.lstrip("_") for part in function.full_name.split("."))
        call = f"py_{name}({', '.join(code.text for code in scope.variables.values())});"
        return signature, [call if scope.result == NONE else f"return {call}"]
    lines = scope.block(function.node.body)
    if not leaves(lines) and scope.result != NONE:
        lines.append(scope.ending if function.name == "__init__" else "throw py_unreachable();")
    return signature, scope.declarations + lines
