"""From a deck to a data pack with the same odds."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lootwright.advice import Advice
from lootwright.errors import UsageError
from lootwright.formats.drafts import Translation
from lootwright.formats.harvest import owner, some_of
from lootwright.formats.minecraft.overlays import newest_supported
from lootwright.formats.minecraft.packaging import (
    FORMAT_OF_1_21,
    FORMAT_OF_26_2,
    FORMAT_OF_26_3,
    OLDER_TABLES,
    Era,
    as_json,
    versions_from,
    zipped,
)
from lootwright.formats.minecraft.translator.conditions import LARGEST_LEVEL, Conditions
from lootwright.formats.minecraft.translator.copies import Copies, copies_in
from lootwright.formats.minecraft.translator.names import Ids, slug
from lootwright.formats.minecraft.translator.output import is_zip, with_metadata, write
from lootwright.formats.minecraft.translator.pools import PoolWriter
from lootwright.formats.minecraft.translator.shapes import Json, Unfit
from lootwright.formats.minecraft.translator.upgrading import upgraded
from lootwright.formats.registry import SUFFIXES
from lootwright.tables import Deck
from lootwright.tables.graph import components, is_cycle

__all__ = ["translate", "write"]


def translate(deck: Deck, path: str) -> Translation:
    if Path(path).suffix.lower() in SUFFIXES and not is_zip(path) and not os.path.isdir(path):
        raise UsageError.at(path, "a data pack is a folder or a .zip", "Give one of those.")
    copies = copies_in(deck)
    others = [name for name in deck.tables if owner(name) not in copies.tables]
    _check(deck, others, copies.era)
    is_before_26_2 = copies.versions is not None and newest_supported(copies.versions)[0] < FORMAT_OF_26_2
    conditions = Conditions(deck.inputs, "type" if is_before_26_2 else "entity_type")
    tables = Ids(deck.tables, slug(Path(os.path.abspath(path)).stem) or "loot", "table")
    writer = PoolWriter(deck, tables, Ids(deck.item_names, "minecraft", "item"), conditions)
    names = {name: tables(name) for name in others if name not in writer.inline}
    documents = {id: {"pools": writer.pools(name)} for name, id in names.items()} | writer.extra
    paths = {copies.changed.get(id) or "data/{}/loot_table/{}.json".format(*id.split(":")): id for id in documents}
    tables_by_path = {path: documents[id] for path, id in paths.items()}
    if copies.versions:
        files = copies.files | {path: as_json(_in_era(table, copies.era)) for path, table in tables_by_path.items()}
        versions, span, older = copies.versions, copies.span, []
    else:
        files, versions, span = _for_every_version(tables_by_path, conditions.tests_types)
        older = [zipped({path: as_json(table) for path, table in tables_by_path.items()})] * ("overlays" in versions)
    data = zipped(with_metadata(files, versions))
    names |= {name: name for name in copies.tables}
    inputs = {name: name for name in deck.inputs}
    largest = {name: LARGEST_LEVEL for name in ("looting", "fortune") if type(deck.inputs.get(name)) is int}
    return Translation(data, ".zip", names, writer.items.given, inputs, [*_notes(writer, copies, span)], largest, older)


def _for_every_version(tables: dict[str, Json], tests_types: bool) -> tuple[dict[str, bytes], dict[str, Any], str]:
    """The files, the versions that they are for, and those in words. The key for an entity's type changed in 26.2."""
    first, start = (FORMAT_OF_26_2, "26.2") if tests_types else (FORMAT_OF_1_21, "1.21")
    older = {path: as_json(table) for path, table in tables.items()}
    try:
        files = {path: as_json(upgraded(table)) for path, table in tables.items()}
    except Unfit as error:
        return older, versions_from(first, FORMAT_OF_26_2), f"Minecraft {start} to 26.2, and not 26.3: {error.cause}"
    overlay = {f"{OLDER_TABLES}/{path}": data for path, data in older.items() if data != files[path]}
    return (
        files | overlay,
        versions_from(first, FORMAT_OF_26_3, bool(overlay)),
        f"Minecraft Java Edition {start} to 26.3",
    )


def _in_era(table: Json, era: Era) -> Json:
    try:
        return upgraded(table) if era is Era.MODIFIERS else table
    except Unfit as error:
        raise UsageError(f"a changed table does not fit Minecraft 26.3: {error.cause}", error.fix) from None


def _check(deck: Deck, tables: list[str], era: Era) -> None:
    if tables and era is Era.PLURAL:
        cause = f'table "{owner(tables[0])}" is new or changed, and would be written for Minecraft {Era.SINGULAR.value}'
        fix = Advice("Write changes back", Advice(" with tune --write", page=""), ".")
        raise UsageError(f"{cause}, but the others are for {era.value}", fix)
    for group in components(tables, deck.children):
        if is_cycle(group, deck.children):
            cause = f'table "{group[0]}" does not fit Minecraft: it reaches itself, which the game does not allow'
            raise UsageError(cause, "Break the circle.")


def _notes(writer: PoolWriter, copies: Copies, span: str) -> Iterator[str]:
    if copies.tables:
        yield f"{len(copies.tables):,} unchanged tables are copies from their pack, and need what it needs."
    yield f"The pack is for {span}. Put it in a world's datapacks folder."
    if renamed := [id for name, id in writer.tables.given.items() if name != id and name in writer.deck.tables]:
        yield f"Tables got ids: {some_of(renamed)}. Try one with /loot give @s loot {renamed[0]}"
    if changed := writer.items.changed:
        yield f"Items got ids: {some_of(changed)}."
    if items := writer.items.given.values():
        yield f"The game must have each item, or it refuses the table: {some_of(items)}."
    if inputs := sorted(writer.inputs & writer.deck.inputs.keys()):
        yield f"In the game, {some_of(inputs)} will come from play, and not from the deck's defaults."
    if writer.left_out:
        yield f"Left out, since they have no bearing on the odds: {', '.join(writer.left_out)}."
