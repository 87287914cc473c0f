"""The types of a module's public names: written for Luau, and from that as annotations for the Lua language server."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from lootwright.export.data_types import data_types, has_only_maps, table_names
from lootwright.export.lua.printer import quoted
from lootwright.export.runtime import Extent
from lootwright.portable import FrozenDict
from lootwright.tables import Deck

_MOST_NAMES = 500  # of one kind. With more, Luau's analyser gives up
_KEYWORDS = "and break do else elseif end false for function if in local nil not or repeat return then true until while"


def declarations(deck: Deck, of_faces: str, extent: Extent) -> str:
    names = {"Table": table_names(deck), "Item": deck.item_names, "Tag": deck.tags, "Event": deck.events}
    kinds = {"number": "number?", "text": "string?", "bool": "boolean?", "any": "any"}
    game = {"Deck": "Decks", "Dealer": "Dealers", "null": "any"}
    if extent >= Extent.DUNGEONS:
        game |= {"Dungeon": "Dungeons", "dig": "(seed: Seed, options: DigOptions?) -> Dungeon"}
    data = _record("Data", {key: kinds[kind] for key, kind in data_types(deck).items() if "\0" not in key})
    return "\n".join(
        [
            *[f"export type {kind}Name = {_one_of(listed)}" for kind, listed in names.items()],
            data if has_only_maps(deck) else "export type Data = any",
            _record("Inputs", {name: _type_of(default) for name, default in deck.inputs.items()}),
            _record("Variables", dict.fromkeys(deck.variables, "number")),
            of_faces + _record("Game", game),
            "",
        ]
    )


def as_annotations(types: str, namespace: str) -> str:
    """Of declarations with a line for each alias and each field. A whole project shares the names of types."""
    names, lines = "|".join(re.findall(r"^export type (\w+)", types, re.MULTILINE)), []

    def spelled(luau: str) -> str:
        return luau if luau.startswith('"') else re.sub(rf"\b({names})\b", rf"{namespace}.\1", _annotation(luau))

    for line in types.split("\n"):
        if head := re.fullmatch(r"export type (\w+) = (.*)", line):
            name = spelled(head[1])
            lines += ["", f"---@class {name}" if head[2] == "{" else f"---@alias {name} {spelled(head[2])}"]
        elif field := re.fullmatch(r'\t(\w+|\["[^"]*"\]): (.*?),(?: --( .*))?', line):
            lines.append(f"---@field {field[1]} {spelled(field[2])}" + (f" #{field[3]}" if field[3] else ""))
    return "\n".join([*lines, ""])


def with_any(code: str) -> str:
    """Lua as Luau that its strict analyser leaves alone: every variable and result may be anything."""

    def typed(names: str) -> str:
        return ", ".join(f"{name}: any" for name in names.split(", ") if name)

    def annotated(found: re.Match[str]) -> str:
        if found["names"]:
            return f"local {typed(found['names'])}"
        return f"{found['head']}({typed(found['parameters'])}): ...any" if found["head"] else found[0]

    text_or_comment = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|--.*"""
    local = r"\blocal (?!function\b)(?P<names>\w+(?:, \w+)*)"
    function = r"(?P<head>\bfunction ?[\w.]*)\((?P<parameters>[^)]*)\)"
    return (
        re.sub(f"{text_or_comment}|{local}|{function}", annotated, code)
        .replace("bit32 or bit", "bit32")
        .replace("= jit\n", "= nil\n")
    )


def _annotation(luau: str) -> str:
    luau = re.sub(r"^\((.*)\) -> (.*)", r"fun(\1): \2", luau).removesuffix(": ()")
    while "{" in luau:
        luau = re.sub(r"\{\[(\w+)\]: ([^{}]*)\}", r"table<\1, \2>", re.sub(r"\{(\w+)\}", r"\1[]", luau))
    return luau


def _record(name: str, fields: Mapping[str, str]) -> str:
    lines = [f"\t{key if _is_name(key) else f'[{quoted(key)}]'}: {kind}," for key, kind in fields.items()]
    return "\n".join([f"export type {name} = {{", *lines, "}"])


def _is_name(key: str) -> bool:
    return key.isascii() and key.isidentifier() and key not in _KEYWORDS.split()


def _one_of(names: Iterable[str]) -> str:
    listed = list(dict.fromkeys(names))
    is_listable = 0 < len(listed) <= _MOST_NAMES and "\0" not in "".join(listed)  # which a type cannot hold
    return " | ".join(map(quoted, listed)) if is_listable else "string"


def _type_of(default: Any) -> str:
    return {bool: "boolean?", str: "string?", tuple: "{any}?", FrozenDict: "any"}.get(type(default), "number?")
