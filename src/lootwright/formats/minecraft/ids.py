"""Namespaced ids, by which the files of a pack refer to each other."""

from typing import Any

from lootwright.advice import Advice, SetOption
from lootwright.formats.harvest import Unreadable


def full_id(name: str) -> str:
    return name if ":" in name else f"minecraft:{name}"


def short_id(name: str) -> str:
    return name.removeprefix("minecraft:")


def listed(value: Any) -> list[Any]:
    """The game takes one value wherever it takes a list."""
    return [] if value is None else value if isinstance(value, list) else [value]


def missing(kind: str, name: str) -> Unreadable:
    fix = Advice("Give the pack or the game's jar that has it, with ", SetOption("base"), ".")
    return Unreadable(f'the {kind} "{name}" is not here', fix)
