"""lootwright new"""

import os
import shlex
from pathlib import Path

import click

from lootwright.cli import output
from lootwright.errors import UsageError
from lootwright.formats.deck_files import SCHEMA, STARTER
from lootwright.writing import write_atomically


@click.command("new")
@click.argument("file", default="deck.yaml")
def command(file: str) -> None:
    """Write a commented starter deck, and beside it the schema by which editors complete it."""
    if Path(file).suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"{file}: the starter deck is YAML, for its comments\nEnd the name with .yaml.")
    if os.path.lexists(file):
        raise UsageError(f"{file}: it is already there, and was left alone\nChoose another name.")
    write_atomically(file, f"# yaml-language-server: $schema={SCHEMA.name}\n{STARTER.read_text('utf-8')}")
    write_atomically(Path(file).with_name(SCHEMA.name), SCHEMA.read_bytes())
    output.note(f"Wrote {file}. Try: lootwright roll {shlex.quote(file)} -n 5")
