"""Whether a Python function is sure to give the same value for the same arguments, judged from its bytecode."""

import builtins
import dis
import math
import operator
from collections.abc import Iterable, Iterator
from enum import Enum, EnumType
from fractions import Fraction
from functools import lru_cache
from inspect import getattr_static
from types import CodeType, FunctionType, MemberDescriptorType
from typing import Any

from lootwright.portable import FrozenDict

_PURE = (abs, all, any, bool, divmod, float, int, len, max, min, pow, range, round, sorted, str, sum, Fraction)
_MATHS = {name: each for name, each in vars(math).items() if not name.startswith("_")}
_OPERATORS = ["__getattr__", "__getattribute__", "__missing__", "__bool__", "__len__", "__iter__"]
_OPERATORS += [f"__{side}{name.strip('_')}__" for name in operator.__all__ for side in ("", "r")]
_DATA = (bool, int, float, str, Fraction, type(None))


def is_pure(function: object, arguments: Iterable[object], callers: tuple[object, ...] = ()) -> bool:
    """It may read the game's state. It may call only arithmetic built-ins, `math`, and functions that do the same."""
    if type(function) is not FunctionType:
        return any(function is each for each in (*_PURE, math, *_MATHS.values()))
    if function in callers:
        return True
    steps = _instructions(function.__code__)
    if any(step.opname.startswith(("STORE_GLOBAL", "STORE_ATTR", "STORE_SUBSCR", "IMPORT")) for step in steps):
        return False
    if any(step.opname == "STORE_DEREF" and step.argval in function.__code__.co_freevars for step in steps):
        return False
    # Bytecode does not say plainly what is read or called, so all that the function names must be harmless.
    scope = {**vars(builtins), **function.__globals__}
    named = [scope.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"]
    named += [cell.cell_contents for cell in function.__closure__ or ()]
    named += [*arguments, *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    attributes = {step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")}
    if not any(step.opname.startswith("CALL") for step in steps):
        return all(is_pure(code, [owner], (*callers, function)) for code, owner in _hidden_calls(named, attributes))
    is_harmless = [_is_data(each) or is_pure(each, (), (*callers, function)) for each in named]
    return all(is_harmless) and attributes <= {*_MATHS, "get"}


def _hidden_calls(things: list[object], attributes: set[str]) -> Iterator[tuple[object, object]]:
    """The properties and operators that reading these attributes of these things may run, each with its owner."""
    seen: set[int] = set()
    for thing in things:
        if id(thing) in seen or isinstance(thing, (*_DATA, FrozenDict, Enum, EnumType)):
            continue
        seen.add(id(thing))
        if isinstance(thing, tuple | list | set | frozenset | dict):
            things += thing.values() if isinstance(thing, dict) else thing
        for name in attributes:
            found = getattr_static(thing, name, None)
            if isinstance(found, MemberDescriptorType):  # a slot
                things.append(getattr(thing, name, None))
            elif isinstance(found, property) or type(type(found).__dict__.get("__get__")) is FunctionType:
                yield getattr(found, "fget", None) or getattr(found, "func", None), thing
            else:
                things.append(found)
        kind: type = type(thing)
        yield from ((function, thing) for function in _operators(kind))
        if isinstance(thing, Iterator):
            yield next, thing


@lru_cache(maxsize=256)
def _operators(kind: type) -> list[FunctionType]:
    """Those that are written in Python. A game's state has many things of few types."""
    found = (getattr_static(kind, name, None) for name in _OPERATORS)
    return [each for each in found if type(each) is FunctionType]


@lru_cache(maxsize=256)
def _instructions(code: CodeType) -> list[dis.Instruction]:
    inner = [step for each in code.co_consts if isinstance(each, CodeType) for step in _instructions(each)]
    return [*dis.get_instructions(code), *inner]


def _is_data(value: Any) -> bool:
    if type(value) in (tuple, list, set, frozenset, dict, FrozenDict):
        return all(map(_is_data, value.values() if isinstance(value, dict) else value))
    return isinstance(value, _DATA)
