"""Putting a translated pack in a zip or a folder, where it replaces only a pack that was written the same way."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lootwright.errors import UsageError
from lootwright.formats.bundles import Bundle, ZipBundle, open_zip
from lootwright.formats.drafts import Translation
from lootwright.formats.minecraft.layout import METADATA
from lootwright.formats.minecraft.packaging import mark_of, metadata
from lootwright.writing import check_replaceable, left_alone, write_all_atomically, write_atomically

_DESCRIPTION = "Loot tables written by lootwright"
_KIND = "a data pack that lootwright wrote, and that has not been edited"


def write(translation: Translation, path: str, force: bool, inputs: Iterable[str]) -> None:
    if is_zip(path):
        if not force:
            check_replaceable(path, _KIND, _is_our_zip, inputs)
        write_atomically(path, translation.data)
        return
    archive = open_zip(translation.data, path)
    try:
        _write_folder({name: archive.read(name) for name in archive.namelist()}, path, force, inputs)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}", "Nothing was changed.") from None


def is_zip(path: str) -> bool:
    return Path(path).suffix.lower() == ".zip" and not os.path.isdir(path)


def signed(files: Mapping[str, bytes], versions: Mapping[str, Any]) -> dict[str, bytes]:
    """With a pack.mcmeta that holds a digest of all, by which any later edit shows."""
    unsigned = {METADATA: metadata(versions, _DESCRIPTION, {"digest": ""}), **files}
    return unsigned | {METADATA: metadata(versions, _DESCRIPTION, {"digest": _digest(unsigned)})}


def _digest(files: Mapping[str, bytes]) -> str:
    hashes = (os.fsencode(name) + hashlib.sha256(files[name]).digest() for name in sorted(files))
    return hashlib.sha256(b"".join(hashes)).hexdigest()


def _write_folder(files: Mapping[str, bytes], path: str, force: bool, inputs: Iterable[str]) -> None:
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_dir():
        raise UsageError(f"{path}: it is a file, where a folder would be written", "Give a folder, or a .zip.")
    is_input = any(Path(os.path.realpath(each)).is_relative_to(target) for each in inputs if each)
    if not target.exists() or not any(target.iterdir()) or (not is_input and _is_our_folder(target)):
        _swap_in(files, target, path)
    elif force:  # it may hold any amount of other work, so only the pack's own files are replaced
        for name in files:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
        write_all_atomically({str(target / name): data for name, data in files.items()})
    else:
        raise left_alone(
            path,
            "this would replace files that are being read" if is_input else f"it holds something other than {_KIND}",
        )


def _swap_in(files: Mapping[str, bytes], target: Path, path: str) -> None:
    """The new folder is made beside the old one, and takes its name only when it is whole."""
    if Path.cwd().is_relative_to(target):  # the shell would be left in the old one, which is deleted
        raise UsageError(f"{path}: a new folder would replace the one that you are in", "Run it from outside that.")
    if target.exists() and not all(os.access(each, os.W_OK) for each in (target, *target.rglob("*"))):
        raise UsageError(f"{path}: it is read-only, and was left alone", "Make it writable, or choose another name.")
    with tempfile.TemporaryDirectory(".tmp", f".{target.name[:100]}.", target.parent) as drafts:
        new, old = Path(drafts, "new"), Path(drafts, "old")
        for name, data in files.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(data)
        try:
            if target.exists():
                shutil.copymode(target, new)
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


def _is_our_zip(path: Path) -> bool:
    return _is_ours(bundle := ZipBundle(str(path)), bundle.members)


def _is_our_folder(folder: Path) -> bool:
    inside = (each for each in folder.rglob("*") if each.is_symlink() or not each.is_dir())
    return _is_ours(Bundle(str(folder)), (each.relative_to(folder).as_posix() for each in inside))


def _is_ours(bundle: Bundle, names: Iterable[str]) -> bool:
    if not (noted := str(mark_of(bundle).get("digest", ""))):
        return False
    listed = list(names)
    if not all(name == METADATA or (name.endswith(".json") and bundle.has(name)) for name in listed):
        return False
    return noted == _digest({name: bundle.read(name).replace(noted.encode(), b"") for name in listed})
