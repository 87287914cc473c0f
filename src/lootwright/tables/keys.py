"""How a key of a deck is described. Entry, Table and Expectation describe each of theirs once, with key().

Loading, the JSON schema, the database's columns, the designer's cells and renaming all follow from that.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Flag, auto
from functools import lru_cache, reduce
from operator import or_
from typing import Any, ClassVar, Literal, NamedTuple

from lootwright.formulas import Formula
from lootwright.tables.origin import Invalid, Origin, Path

Reader = Callable[[str, Any], Any]
Shape = Literal["name", "names", "text", "switch", "whole", "formula", "formulas", "map", "data", "entries"]


class Effect(Flag):
    """What a key can do to a roll, beyond saying what an entry gives. A shortcut names those that it allows."""

    NONE = 0
    SETS_RATES = auto()
    SETS_COUNTS = auto()  # of picks, rolls or items
    CHANGES_INPUTS = auto()
    HOLDS_PARTS = auto()
    ORDERS_HITS = auto()  # an entry is tried only if those before it missed
    CAPS_DROPS = auto()
    RULES_OUT = auto()  # a hit makes other entries or items impossible, within one roll
    KEEPS_STATE = auto()  # one roll bears on the next
    USES_VARIABLES = auto()  # likewise, but any table may read what it leaves


class Kind(NamedTuple):
    """The type of a key's value. `read` takes the key's name and what was typed, or raises Invalid."""

    shape: Shape
    read: Reader
    schema: Mapping[str, object]


class Key(NamedTuple):
    """`column` is its name in a database, if not its own. `names` is what its value, or each of its values, names."""

    kind: Kind
    meaning: str
    default: object = None
    effects: Effect = Effect.NONE
    column: str = ""
    names: Literal["table", "label"] | None = None
    example: str = ""


key: Callable[..., Any] = Key  # for a class's body, where the attribute has the type of the value


class Frozen:
    """A piece of a deck. Only the keys that were given are stored; the class has the defaults."""

    KEYS: ClassVar[dict[str, Key]]  # as a file spells them
    ATTRIBUTES: ClassVar[dict[str, str]]  # for each key, how Python spells it
    READERS: ClassVar[dict[str, Reader]]  # by attribute
    _EFFECTS: ClassVar[dict[str, Effect]]  # likewise, for those that have any
    origin: Origin = Origin()

    def __init_subclass__(cls) -> None:
        described = {name: each for name, each in vars(cls).items() if isinstance(each, Key)}
        if described:
            cls.KEYS = {name.rstrip("_"): each for name, each in described.items()}
            cls.ATTRIBUTES = dict(zip(cls.KEYS, described, strict=True))
            cls.READERS = {name: each.kind.read for name, each in described.items()}
            cls._EFFECTS = {name: each.effects for name, each in described.items() if each.effects}
        for name, each in described.items():
            setattr(cls, name, each.default)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a deck never changes, so {name} cannot be set: use dealer.override()")

    @classmethod
    def keys_shaped(cls, *shapes: Shape) -> list[str]:
        return [name for name, each in cls.KEYS.items() if each.kind.shape in shapes]

    @property
    def given(self) -> dict[str, Any]:
        """The keys that were given, as they were read, by attribute."""
        return {name: value for name, value in vars(self).items() if name in self.READERS}

    @classmethod
    def in_effect(cls, pieces: Iterable["Frozen"]) -> dict[str, Effect]:
        """The keys with an effect that any of these has, and has not switched off or left empty."""
        stored = list(map(vars, pieces))
        given = cls._EFFECTS.keys() & set().union(*stored)
        used = [name for name in given if any(each.get(name) or type(each.get(name)) is int for each in stored)]
        return {name.rstrip("_"): cls._EFFECTS[name] for name in used}

    @property
    def effects(self) -> Effect:
        """Those of its own keys."""
        return all_of(tuple(self.in_effect([self]).values()))

    def _read(self, values: Mapping[str, Any], origin: Origin | None) -> list[Invalid]:
        stored = vars(self)
        if origin is not None:
            stored["origin"] = origin
        mistakes = []
        for name, value in values.items():
            if value is not None:
                try:
                    stored[name] = (_read_text if isinstance(value, str) else _read)(self.READERS[name], name, value)
                except Invalid as invalid:
                    invalid.problem = invalid.problem._replace(path=(name.rstrip("_"), *invalid.problem.path))
                    mistakes.append(invalid)
        return mistakes

    def _formulas_in(self, attributes: Mapping[str, object]) -> Iterator[tuple[Path, Formula]]:
        """Each with the keys that lead to it."""
        stored = vars(self)
        for attribute in attributes:
            if isinstance(value := stored.get(attribute), Formula):
                yield _path(attribute), value
            elif type(value) is dict and self.KEYS[name := attribute.rstrip("_")].kind.shape == "formulas":
                yield from (((name, inner), formula) for inner, formula in value.items())


def _read(read: Reader, attribute: str, value: Any) -> Any:
    return read(attribute.rstrip("_"), value)


_read_text = lru_cache(maxsize=4096, typed=True)(_read)  # a large deck has few different weights


@lru_cache(maxsize=1024)
def all_of(effects: tuple[Effect, ...]) -> Effect:
    return reduce(or_, effects, Effect.NONE)


@lru_cache
def _path(attribute: str) -> Path:
    return (attribute.rstrip("_"),)
