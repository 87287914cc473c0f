"""An item of a deck, with the functions in its data, as an entry."""

import json
from typing import Any

from lootwright.formats.minecraft.functions import AIR, DETAILS, ENCHANTING
from lootwright.formats.minecraft.ids import short_id
from lootwright.formats.minecraft.translator.names import Ids
from lootwright.formats.minecraft.translator.shapes import Json, Unfit
from lootwright.formats.minecraft.translator.upgrading import downgraded

_GONE = ("set_nbt", "copy_nbt")  # since 1.20.5


def item_entry(name: str, items: Ids, functions: Any) -> Json:
    if name.startswith("dynamic:"):
        entry: Json = {"type": "minecraft:dynamic", "name": name.replace("dynamic:", "minecraft:", 1)}
    else:
        entry = {"type": "minecraft:item", "name": items(name)}
    if entry["name"] == AIR:
        raise Unfit("air is no item in the game", 'Write "nothing: true".')
    functions = list(map(downgraded, functions)) if isinstance(functions, list | tuple) else functions
    kinds = _kinds(functions)
    if entry["name"] == "minecraft:enchanted_book" and kinds & set(ENCHANTING):
        entry["name"] = "minecraft:book"  # it is the function that makes it an enchanted one
    if "exploration_map" in kinds:
        raise Unfit("an explorer's map is one item or another, by what the game finds", "Leave it out.")
    return entry | {"functions": list(functions)} if functions else entry


def _kinds(functions: Any) -> set[str]:
    try:
        json.dumps(functions, allow_nan=False)
        kinds = {short_id(each["function"]) for each in functions}
    except (TypeError, ValueError, KeyError, AttributeError):
        cause = 'its "functions" are not a list of the game\'s, as versions 1.21 to 26.2 write them'
        raise Unfit(cause, 'Give each a "function" key, or remove them.') from None
    for kind in sorted(kinds):
        if kind not in DETAILS or kind in _GONE:
            cause = f'"{kind}" is not a function of versions 1.21 to 26.2 that leaves the item and its count alone'
            raise Unfit(cause, "Remove it.")
    return kinds
