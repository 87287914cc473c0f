"""Putting a translated pack in a zip or a folder, where it replaces only a pack that was written the same way."""

import os
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from lootwright.errors import UsageError
from lootwright.formats.bundles import Bundle, ZipBundle, open_zip
from lootwright.formats.drafts import Translation
from lootwright.formats.minecraft.layout import METADATA
from lootwright.formats.minecraft.packaging import metadata
from lootwright.sealing import is_sealed, sealed
from lootwright.writing import (
    check_replaceable,
    left_alone,
    unedited,
    write_all_atomically,
    write_atomically,
    write_folder_atomically,
)

_DESCRIPTION = "Loot tables written by lootwright"


def write(translation: Translation, path: str, force: bool, inputs: Iterable[str]) -> None:
    if is_zip(path):
        if not force:
            check_replaceable(path, unedited("data pack"), _is_our_zip, inputs)
        write_atomically(path, translation.data)
        return
    archive = open_zip(translation.data, path)
    try:
        _write_folder({name: archive.read(name) for name in archive.namelist()}, path, force, inputs)
    except OSError as error:
        raise UsageError.at(path, f"cannot be written: {error.strerror}", "Nothing was changed.") from None


def is_zip(path: str) -> bool:
    return Path(path).suffix.lower() == ".zip" and not os.path.isdir(path)


def with_metadata(files: Mapping[str, bytes], versions: Mapping[str, Any]) -> dict[str, bytes]:
    """The seal in pack.mcmeta covers them all."""
    return {METADATA: sealed(metadata(versions, _DESCRIPTION), ".json", "data pack", _listing(files)), **files}


def _listing(files: Mapping[str, bytes]) -> bytes:
    lines = {name: files[name].replace(b"\r\n", b"\n") for name in sorted(files)}
    return b"".join(os.fsencode(name) + sha256(data).hexdigest().encode() for name, data in lines.items())


def _write_folder(files: Mapping[str, bytes], path: str, force: bool, inputs: Iterable[str]) -> None:
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_dir():
        raise UsageError.at(path, "it is a file, where a folder would be written", "Give a folder, or a .zip.")
    is_input = any(Path(os.path.realpath(each)).is_relative_to(target) for each in inputs if each)
    if not target.exists() or not any(target.iterdir()) or (not is_input and _is_our_folder(target)):
        write_folder_atomically(path, files)
    elif force:  # it may hold any amount of other work, so only the pack's own files are replaced
        for name in files:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
        write_all_atomically({target / name: data for name, data in files.items()})
    elif is_input:
        raise left_alone(path, "this would replace files that are being read")
    else:
        raise left_alone(path, f"it holds something other than {unedited('data pack')}")


def _is_our_zip(path: Path) -> bool:
    return _is_ours(bundle := ZipBundle(str(path)), bundle.members)


def _is_our_folder(folder: Path) -> bool:
    inside = (each for each in folder.rglob("*") if each.is_symlink() or not each.is_dir())
    return _is_ours(Bundle(str(folder)), (each.relative_to(folder).as_posix() for each in inside))


def _is_ours(bundle: Bundle, names: Iterable[str]) -> bool:
    if not bundle.has(METADATA):
        return False
    others = [name for name in names if name != METADATA]
    return all(name.endswith(".json") and bundle.has(name) for name in others) and is_sealed(
        bundle.read(METADATA), "data pack", _listing({name: bundle.read(name) for name in others})
    )
