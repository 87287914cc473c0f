"""A deck and its dealer as one JavaScript module, with its types."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from lootwright.export.braces import quoted
from lootwright.export.data_types import data_types, has_only_maps, table_names
from lootwright.export.javascript.printer import JavaScript
from lootwright.export.packing import pack_version, packed
from lootwright.export.runtime import PUBLIC, Extent, runtime
from lootwright.formulas.dates import is_date
from lootwright.portable import FrozenDict
from lootwright.tables import Deck


def module(deck: Deck, extent: Extent = Extent.DEALER) -> str:
    data = f"const VERSION = {quoted(pack_version())};\nconst PACKED = {packed(deck)};\n"
    preludes = ["prelude.mjs", "words.mjs", "grids.mjs", "drawing.mjs"][: 2 + extent]
    faces = ["face.mjs", "dungeons.mjs", "maps.mjs"][: 1 + extent]
    return "\n".join([*map(_part, preludes), _runtime(extent), data, *map(_part, faces)])


@cache
def _runtime(extent: Extent) -> str:
    return JavaScript(runtime(extent), PUBLIC).text()


def types(deck: Deck, extent: Extent) -> str:
    lines = [
        f"export type TableName = {_one_of(table_names(deck))};",
        f"export type ItemName = {_one_of(deck.item_names)};",
        f"export type TagName = {_one_of(deck.tags)};",
        f"export type EventName = {_one_of(deck.events)};",
        f"export type VariableName = {_one_of(deck.variables)};",
        "export type Input = number | bigint | string | boolean | Date | readonly Input[] | InputMap;",
        "export type InputMap = { readonly [key: string]: Input | undefined } | ReadonlyMap<string | number, Input>;",
        *_data(deck),
        "export interface Inputs {",
        *[f"  {quoted(name)}?: {_type_of(default)};" for name, default in deck.inputs.items()],
        *([] if deck.inputs else ["  [name: string]: never;"]),
        "}",
    ]
    return "\n".join([*lines, "", _part("face.d.mts"), *[_part("dungeons.d.mts")] * (extent >= Extent.DUNGEONS)])


def _data(deck: Deck) -> list[str]:
    if not has_only_maps(deck):
        return ["export type Data = any;"]
    types = {"number": "number", "text": "string", "bool": "boolean", "any": "any"}
    keys = [f"  {quoted(key)}?: {types[kind]};" for key, kind in data_types(deck).items()]
    return ["export interface Data {", *keys, "}"]


def _one_of(names: Iterable[str]) -> str:
    return " | ".join(map(quoted, dict.fromkeys(names))) or "never"


def _type_of(default: Any) -> str:
    types = {bool: "boolean", str: "string", tuple: "readonly Input[]", FrozenDict: "InputMap"}
    return "Date | string" if is_date(default) else types.get(type(default), "number | bigint")


def _part(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
