"""Marks for the code that `lootwright export` translates. docs/architecture.md states the subset that it keeps to."""

from typing import Annotated, TypeVar

_Field = TypeVar("_Field")

IN_PYTHON: bool = True  # False once translated, so what it guards is left out and may be any Python

PythonOnly = Annotated[_Field, "python only"]  # a field that is always None or False once translated
Whole = int  # of any size, where a plain `int` stays below 2 ** 53
Word = int  # 64 bits of a stream, to be used up before the next are drawn
