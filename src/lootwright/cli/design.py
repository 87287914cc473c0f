"""lootwright design"""

import os
from pathlib import Path
from typing import Any

import click

from lootwright.cli import output
from lootwright.cli.options import note_reading, with_reader_options
from lootwright.extras import require


@click.command("design")
@click.argument("file", default="deck.yaml")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@with_reader_options
def command(reader_options: dict[str, Any], file: str, port: int, no_browser: bool) -> None:
    """Edit a deck in the browser, and watch its odds move.

    A FILE that is not there yet is a new deck. One of another format is opened as a copy, to save as a deck.
    """
    require("designer")
    from lootwright.designer.server import serve
    from lootwright.designer.workspace import Workspace

    drafts = Path(os.environ.get("LOOTWRIGHT_DRAFTS") or Path(click.get_app_dir("lootwright"), "drafts"))
    workspace = Workspace(file, reader_options)
    if workspace.as_read:
        note_reading(workspace.as_read, file)
    serve(workspace, drafts, port, not no_browser, output.note)
