"""lootwright new"""

import json
import os
import shlex
from pathlib import Path

import click

from lootwright.cli import output
from lootwright.errors import UsageError
from lootwright.formats.deck_files import STARTER
from lootwright.formats.json_schema import SCHEMA_FILE, json_schema
from lootwright.sealing import sealed
from lootwright.writing import check_sealed, left_alone, write_all_atomically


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
        check_sealed(schema, "schema")
    starter = f"# yaml-language-server: $schema={SCHEMA_FILE}\n{STARTER.read_text('utf-8')}"
    described = sealed(f"{json.dumps(json_schema(), indent=1)}\n".encode(), ".json", "schema")
    write_all_atomically({Path(file): starter.encode(), schema: described})
    output.note(f"Wrote {file}. Try: lootwright roll {shlex.quote(file)} -n 5")
