"""lootwright new"""

import json
import os
import shlex
from pathlib import Path

import click

from lootwright.cli import output
from lootwright.errors import UsageError
from lootwright.files import read_bytes
from lootwright.formats.deck_files import STARTER
from lootwright.formats.json_schema import SCHEMA_FILE, json_schema
from lootwright.writing import check_replaceable, left_alone, write_atomically


@click.command("new")
@click.argument("file", default="deck.yaml")
@output.force_option
def command(file: str, force: bool) -> None:
    """Write a commented starter deck, and beside it the schema by which editors complete it."""
    if Path(file).suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"{file}: the starter deck is YAML, for its comments", "End the name with .yaml.")
    if os.path.lexists(file) and not force:
        raise left_alone(file, "it is already there, and was left alone")
    schema = Path(file).with_name(SCHEMA_FILE)
    if not force:
        check_replaceable(schema, "lootwright's schema", _is_schema)
    write_atomically(file, f"# yaml-language-server: $schema={SCHEMA_FILE}\n{STARTER.read_text('utf-8')}")
    write_atomically(schema, json.dumps(json_schema(), indent=1) + "\n")
    output.note(f"Wrote {file}. Try: lootwright roll {shlex.quote(file)} -n 5")


def _is_schema(path: Path) -> bool:
    found = json.loads(read_bytes(path))
    return isinstance(found, dict) and found.get("title") == json_schema()["title"]
