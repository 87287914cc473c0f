"""Pieces of loot tables, for the tests to build packs of."""

import json
import zipfile

import pytest


def item(name, *functions, **keys):
    return {"type": "item", "name": name, "functions": list(functions), **keys}


def pool(*entries, rolls=1, **keys):
    return {"rolls": rolls, "entries": list(entries), **keys}


def table(*pools, **keys):
    return {"pools": list(pools), **keys}


def chance(value):
    return {"condition": "minecraft:random_chance", "chance": value}


def count(value, **keys):
    return {"function": "minecraft:set_count", "count": value, **keys}


def between(low, high):
    return {"type": "minecraft:uniform", "min": low, "max": high}


def nested(value, **keys):
    return {"type": "loot_table", "value": value, **keys}


BY_PLAYER = {"condition": "killed_by_player"}


def looting(value, **keys):
    return {"function": "enchanted_count_increase", "enchantment": "minecraft:looting", "count": value, **keys}


def bonus(formula, **parameters):
    return {"function": "apply_bonus", "enchantment": "fortune", "formula": formula, "parameters": parameters}


def means(deck, name="t", **inputs):
    odds = deck.odds(name, **inputs)
    found = {name.removeprefix("minecraft:"): odds[name].mean for name in odds}
    return pytest.approx({name: mean for name, mean in found.items() if mean}, abs=1e-12)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def written(folder, files, namespace="minecraft", meta='{"pack": {"pack_format": 48}}'):
    """A pack of these documents or bytes, by their paths in the namespace."""
    for path, document in files.items():
        file = folder / f"data/{namespace}/{path}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
    if meta:
        (folder / "pack.mcmeta").write_text(meta)
    return folder


def contents(path):
    """Of every file in a folder or a zip."""
    if path.is_dir():
        return {each.relative_to(path).as_posix(): each.read_bytes() for each in path.rglob("*") if each.is_file()}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
