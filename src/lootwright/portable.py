"""Marks for the code that `lootwright export` translates. docs/architecture.md states the subset that it keeps to."""

from typing import Annotated, Any, NoReturn, TypeVar

_Field = TypeVar("_Field")

IN_PYTHON: bool = True  # False once translated, so what it guards is left out and may be any Python

PythonOnly = Annotated[_Field, "python only"]  # a field or a parameter that is always None or False once translated
Unchecked = Annotated[_Field, "unchecked"]  # what a user gave, which may be anything until it is checked
Whole = int  # of any size, where a plain `int` stays below 2 ** 53
Word = int  # 64 bits of a stream, to be used up before the next are drawn


def can_hash(value: object) -> bool:
    """Only for code that IN_PYTHON guards, or that is not translated."""
    try:
        hash(value)
    except TypeError:
        return False
    return True


class FrozenDict(dict[str, Any]):
    """A dict that never changes, and so can be part of a key. Once translated, it is any dict."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return FrozenDict, (dict(self),)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("this map never changes, so change a copy: dict(map)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse
