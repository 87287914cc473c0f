"""A loot table of 1.21 to 26.2 in the schema of 26.3, which passes over the older keys without a word."""

from typing import Any

from lootwright.formats.minecraft.ids import listed, short_id
from lootwright.formats.minecraft.translator.shapes import Json, Unfit

# Where the functions that a deck's data may hold have a number, whose "type" can no longer be left out.
_NUMBERS = ("levels", "damage", "amount", "duration", "amplifier", "count", "rolls", "bonus_rolls")
_RESHAPED = ("reference", "value_check", "damage_source_properties", "tag", "sum")  # which we never write ourselves
_INNER = ("pools", "entries", "children", "value", "effects", "modifiers")


def upgraded(holder: Json) -> Json:
    """A table, a pool, an entry or a function."""
    _check(holder.get("function", holder.get("type")))
    new: Json = {}
    for key, value in holder.items():
        if key == "conditions" and value:
            terms = list(map(_condition, value))
            new["condition"] = terms[0] if len(terms) == 1 else {"type": "minecraft:all_of", "terms": terms}
        elif key in ("functions", "modifier") and value:
            functions = list(map(upgraded, listed(value)))
            new["modifier"] = functions[0] if len(functions) == 1 else functions
        elif key in _INNER and isinstance(value, list | dict):
            new[key] = upgraded(value) if isinstance(value, dict) else list(map(upgraded, value))
        elif key in _NUMBERS:
            new[key] = _number(value)
        elif key == "enchantments" and isinstance(value, dict):
            new[key] = {name: _number(level) for name, level in value.items()}
        elif key not in ("conditions", "functions"):
            new[key] = value
    if "function" in new:
        if short_id(new["function"]) == "set_loot_table":
            new["loot_table_id"] = new.pop("name", None)
        new.pop("type", None)
        new = {"type": new.pop("function"), **new}
    return new


def downgraded(function: Any) -> Any:
    """One that was read from 26.3, if only the name of its kind differs."""
    if isinstance(function, dict) and "function" not in function and "type" in function:
        older = {"function" if key == "type" else key: value for key, value in function.items()}
        if older.keys().isdisjoint(["condition", "modifier", "entries", "loot_table_id"]):
            return older
    return function


def _condition(old: Json) -> Json:
    _check(kind := old["condition"])
    keys = {key: value for key, value in old.items() if key != "condition"}
    if short_id(kind) == "block_state_property":
        return {"type": "minecraft:match_block", "blocks": keys["block"], "state": keys.get("properties", {})}
    if "term" in keys:
        keys["term"] = _condition(keys["term"])
    if "terms" in keys:
        keys["terms"] = list(map(_condition, keys["terms"]))
    return {"type": kind, **keys}


def _number(provider: Any) -> Any:
    if not isinstance(provider, dict):
        return provider
    _check(provider.get("type"))
    return {"type": "minecraft:uniform", **provider}


def _check(kind: Any) -> None:
    if isinstance(kind, str) and short_id(kind) in _RESHAPED:
        raise Unfit(f'"{short_id(kind)}" has another form there', "Remove it.")
