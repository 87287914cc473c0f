"""Stands for the `cython` module where Cython is not installed. Compiled code never imports either."""

from collections.abc import Callable
from typing import TypeVar

_Class = TypeVar("_Class", bound=type)

compiled = False


def cclass(decorated: _Class) -> _Class:
    return decorated


no_gc = cclass


def freelist(size: int) -> Callable[[_Class], _Class]:
    return cclass
