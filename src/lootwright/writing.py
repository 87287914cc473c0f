"""Writing a whole file, so that nothing is lost."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from lootwright.errors import LootwrightError, UsageError
from lootwright.files import FilePath, file_name

_Made = TypeVar("_Made")
_ABANDONED_SECONDS = 600


def check_replaceable(
    path: FilePath, kind: str, is_only_that: Callable[[Path], object], inputs: Iterable[FilePath] = ()
) -> None:
    """Refuse a file that is one of the inputs, or that holds anything but this kind of thing.

    `is_only_that` may fail as a reader would, which counts as no.
    """
    target = Path(file_name(path))
    if not os.path.isfile(target) or not target.stat().st_size:
        return
    check_not_input(path, inputs)
    with suppress(LootwrightError, ValueError, RecursionError, OSError):
        if is_only_that(target):
            return
    raise left_alone(path, f"it holds something other than {kind}")


def check_not_input(path: FilePath, inputs: Iterable[FilePath]) -> None:
    if os.path.isfile(path) and any(os.path.isfile(each) and os.path.samefile(each, path) for each in inputs):
        raise left_alone(path, "this would replace a file that is being read")


def left_alone(path: FilePath, cause: str) -> UsageError:
    return UsageError(f"{path}: {cause}", "Choose another name, or replace it with --force (in Python, force=True).")


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Whatever interrupts this, the file is whole: the old one or the new one. Text is written as UTF-8."""
    target = Path(os.path.realpath(file_name(path)))
    data = content.encode() if isinstance(content, str) else content
    try:
        if target.exists() and not target.is_file():
            Path(path).write_bytes(data)  # a device or pipe must not be replaced
        elif target.exists() and not os.access(target, os.W_OK):  # replacing it would get round that
            raise UsageError(
                f"{path}: it is read-only, and was left alone", "Make it writable, or choose another name."
            )
        else:
            _replace(target, data)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}", "Nothing was changed.") from None


def write_all_atomically(files: Mapping[str, bytes]) -> None:
    """If one cannot be written, those before it are put back as they were."""
    before: dict[str, bytes | None] = {}
    try:
        for name, data in files.items():
            old = Path(name).read_bytes() if os.path.isfile(name) else None
            write_atomically(name, data)
            before[name] = old
    except BaseException:
        for name, old in before.items():
            os.remove(name) if old is None else write_atomically(name, old)
        raise


def _replace(target: Path, data: bytes) -> None:
    """On Linux the draft has no name until it is whole, so a killed process leaves none behind."""
    try:
        unnamed = os.open(target.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
        try:
            _fill(unnamed, target, data)
            # Python follows the link only where it is given a descriptor, which an absolute path then ignores.
            draft, _ = _new_draft(target, lambda name: os.link(f"/proc/self/fd/{unnamed}", name, src_dir_fd=unnamed))
        finally:
            os.close(unnamed)
        file = None
    except (AttributeError, OSError):  # not on this system or disk; a real fault comes again below
        draft, file = _new_draft(target, lambda name: open(name, "xb"))  # noqa: SIM115
    try:
        if file is not None:
            with file:
                _fill(file.fileno(), target, data)
        os.replace(draft, target)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def _new_draft(target: Path, create: Callable[[Path], _Made]) -> tuple[Path, _Made]:
    """Drafts are numbered from 0, so that the next write finds one that was abandoned, with no search of the folder."""
    number = 0
    while True:
        draft = target.with_name(f".{target.name[:100]}.{number}.tmp")
        with suppress(FileExistsError):
            return draft, create(draft)
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()
        number += 1


def _fill(descriptor: int, target: Path, data: bytes) -> None:
    if target.exists() and hasattr(os, "fchmod"):
        os.fchmod(descriptor, target.stat().st_mode)
    with open(descriptor, "wb", closefd=False) as file:
        file.write(data)
    os.fsync(descriptor)
