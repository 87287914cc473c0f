"""What Save as writes: new files that hold all of the work, so that the old deck stays as it was."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path as FilePath

from lootwright.designer.reading import Reading
from lootwright.errors import UsageError
from lootwright.formats.deck_writer import deck_text
from lootwright.formats.editing import EditedFile
from lootwright.formats.registry import SYNTAXES
from lootwright.tables.graph import parents, reachable
from lootwright.tables.origin import Path


def copies(reading: Reading, edited: Collection[str], name: str) -> dict[str, str]:
    """The text of each new file, with `name` last.

    An included file that was edited is copied too, and so is each that leads to it. The others stay shared.
    """
    syntax = SYNTAXES[FilePath(name).suffix.lower()]
    if syntax != SYNTAXES[FilePath(reading.name).suffix.lower()]:
        if reading.deck is None:
            raise UsageError("a deck with mistakes cannot change its format", "Mend them, or keep the extension.")
        return {name: deck_text(reading.deck, syntax)}
    included = [file for file in edited if file != reading.name]
    if not included:
        return {name: reading.texts[reading.name]}
    if not reading.is_parsed or not reading.texts.keys() >= set(included):
        raise UsageError("a mistake hides the included files that you edited", "Mend it first.")
    includers = parents(reading.texts, lambda file: [target for _, _, target in _includes(reading, file)])
    copied = [file for file in reachable(included, includers.__getitem__) if file != reading.name]
    label, texts = FilePath(name).stem, {}
    for file in (*copied, reading.name):
        copy = EditedFile(file, reading.texts[file], reading.documents[file])
        for path, written, target in _includes(reading, file):
            if target in copied:
                copy.set_value(path, _labelled(written, label))
        texts[name if file == reading.name else _labelled(file, label)] = copy.text
    return texts


def _includes(reading: Reading, file: str) -> Iterator[tuple[Path, str, str]]:
    """Where the file names another of the deck's files, how it writes the name, and which file that is."""
    files = {os.path.realpath(each): each for each in reading.texts}
    listed = reading.map_at(file, ()).get("include", [])
    for index, written in enumerate(listed if isinstance(listed, list) else [listed]):
        target = os.path.realpath(os.path.join(os.path.dirname(file), str(written).replace("\\", "/")))
        if target in files:
            yield ("include", index) if isinstance(listed, list) else ("include",), str(written), files[target]


def _labelled(file: str, label: str) -> str:
    stem, extension = os.path.splitext(file)
    return f"{stem}.{label}{extension}"
