"""The JSON schema of a deck file, by which editors complete and check its keys."""

from typing import Any

from lootwright.formats.document import DECK_KEYS
from lootwright.tables import Entry, Table
from lootwright.tables.expectation import Expectation
from lootwright.tables.keys import Key

SCHEMA_FILE = "lootwright.schema.json"


def json_schema() -> dict[str, Any]:
    gives = [{"required": [key]} for key in ("item", "table", "nothing")]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A lootwright deck",
        **_object(DECK_KEYS),
        "definitions": {
            "table": _object(Table.KEYS),
            "entry": {**_object(Entry.KEYS), "anyOf": gives},
            "check": {**_object(Expectation.KEYS), "required": ["table"]},
        },
    }


def _object(keys: dict[str, Key]) -> dict[str, Any]:
    properties = {name: {"description": key.meaning, **key.kind.schema} for name, key in keys.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}
