"""A deck as a download, for a game or another program."""

import io
import warnings
import zipfile
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lootwright.balance import convert
from lootwright.errors import UsageError
from lootwright.export import export_code
from lootwright.formats import save
from lootwright.tables import Deck


class Target(NamedTuple):
    suffix: str
    write: Callable[[Deck, Path], object]
    hint: str


class Download(NamedTuple):
    name: str
    data: bytes
    notes: list[str]


_CODE = "The deck and its dealer, as code that needs nothing else. A seed gives the same drops as here."
_FITS = "If the deck does not fit, you are told what stands in the way."
TARGETS = {
    "JavaScript": Target(".mjs", export_code, f"{_CODE} It comes in a zip, with its types."),
    "C#": Target(".cs", export_code, f"{_CODE} The name is the namespace."),
    "Lua": Target(".lua", export_code, f"{_CODE} It suits LÖVE and Defold."),
    "Luau": Target(".luau", export_code, f"{_CODE} It suits Roblox."),
    "Pack": Target(".pack.json", export_code, "The deck alone, for exported code to load while the game runs."),
    "Web page": Target(".html", export_code, "One file that rolls the deck in a browser, with nothing installed."),
    "Minecraft": Target(".zip", partial(convert, to="minecraft"), f"A data pack with the same odds. {_FITS}"),
    "Foundry VTT": Target(".json", partial(convert, to="foundry"), f"Roll tables with the same odds. {_FITS}"),
    "CSV": Target(".csv", save, f"One row for each entry. {_FITS}"),
    "Excel": Target(".xlsx", save, f"One row for each entry. {_FITS}"),
}


def export(deck: Deck, target: Target, stem: str) -> Download:
    if not stem or not stem.isprintable() or set(stem) & set("/\\:"):
        raise UsageError("this is not a file's name", "Give one with no folder.")
    return download(stem.removesuffix(target.suffix) + target.suffix, partial(target.write, deck))


def download(name: str, write: Callable[[Path], object]) -> Download:
    """What `write` puts at that name and beside it; several files as a zip. It may give notes, or warn.

    It runs in the temporary folder, so that no message names that. So call it in a process that does nothing else.
    """
    with TemporaryDirectory() as folder, warnings.catch_warnings(record=True, action="always") as warned:
        with chdir(folder):
            told = write(Path(name))
        notes = [each for each in (told if isinstance(told, list) else ()) if isinstance(each, str)]
        notes += [str(each.message) for each in warned or () if each.category is UserWarning]
        files = sorted(Path(folder).iterdir())
        if len(files) == 1:
            return Download(files[0].name, files[0].read_bytes(), notes)
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
    return Download(f"{name}.zip", packed.getvalue(), notes)
