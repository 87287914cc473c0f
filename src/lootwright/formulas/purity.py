"""Whether a Python function is sure to give the same value for the same arguments, judged from its bytecode."""

import builtins
import dis
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from types import CodeType, FunctionType
from typing import Any

_PURE = (abs, all, any, bool, divmod, float, int, len, max, min, pow, range, round, sorted, str, sum, Fraction)
_MATHS = {name: each for name, each in vars(math).items() if not name.startswith("_")}
_DATA = (bool, int, float, str, Fraction, type(None))


def is_pure(function: Any, arguments: Iterable[Any], callers: tuple[Any, ...] = ()) -> bool:
    """It may read the game's state. It may call only arithmetic built-ins, `math`, and functions that do the same."""
    if type(function) is not FunctionType:
        return any(function is each for each in (*_PURE, math, *_MATHS.values()))
    if function in callers:
        return True
    steps = list(_instructions(function.__code__))
    if any(step.opname.startswith(("STORE_GLOBAL", "STORE_ATTR", "STORE_SUBSCR", "IMPORT")) for step in steps):
        return False
    if any(step.opname == "STORE_DEREF" and step.argval in function.__code__.co_freevars for step in steps):
        return False
    if not any(step.opname.startswith("CALL") for step in steps):
        return True
    # Bytecode does not say plainly what is called, so all that the function names must be harmless to call.
    scope = {**vars(builtins), **function.__globals__}
    named = [scope.get(step.argval) for step in steps if step.opname == "LOAD_GLOBAL"]
    named += [cell.cell_contents for cell in function.__closure__ or ()]
    named += [*arguments, *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    attributes = {step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")}
    is_harmless = [_is_data(each) or is_pure(each, (), (*callers, function)) for each in named]
    return all(is_harmless) and attributes <= {*_MATHS, "get"}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_data(value: Any) -> bool:
    if type(value) in (tuple, list, set, frozenset, dict):
        return all(map(_is_data, value.values() if type(value) is dict else value))
    return isinstance(value, _DATA)
