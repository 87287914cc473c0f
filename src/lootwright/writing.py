"""Writing a whole file, so that nothing is lost."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from lootwright import limits
from lootwright.advice import Advice, SetOption
from lootwright.errors import LootwrightError, UsageError
from lootwright.files import FilePath, file_name, read_bytes
from lootwright.sealing import Kind, is_sealed, sealed

_Made = TypeVar("_Made")
_Name = TypeVar("_Name", bound=FilePath)
_ABANDONED_SECONDS = 600
_IN_USE = (5, 32)  # Windows' errors while an editor, a virus scanner or a sync client has a file open
_PAUSES = [0.01 * 2**step for step in range(9)]  # five seconds in all


def write_sealed(files: Mapping[_Name, str | bytes], kind: Kind, force: bool, inputs: Iterable[FilePath] = ()) -> None:
    """All of the files or none. Without `force`, it replaces only those that still have their seal."""
    for path in () if force else files:
        check_sealed(path, kind, inputs)
    write_all_atomically({path: sealed(_bytes(each), Path(path).suffix, kind) for path, each in files.items()})


def check_sealed(path: FilePath, kind: Kind, inputs: Iterable[FilePath] = ()) -> None:
    check_replaceable(path, unedited(kind), lambda it: is_sealed(read_bytes(it, limits.UNPACKED_BYTES), kind), inputs)


def unedited(kind: Kind) -> str:
    return f"the {kind} that lootwright wrote, unchanged"


def check_replaceable(
    path: FilePath, what: str, is_only_that: Callable[[Path], object], inputs: Iterable[FilePath] = ()
) -> None:
    """Refuse a file that is one of the inputs, or that holds anything else.

    `is_only_that` may fail as a reader would, which counts as no.
    """
    target = Path(file_name(path))
    if not os.path.isfile(target) or not target.stat().st_size:
        return
    check_not_input(path, inputs)
    with suppress(LootwrightError, ValueError, RecursionError, OSError):
        if is_only_that(target):
            return
    raise left_alone(path, f"it holds something other than {what}")


def check_not_input(path: FilePath, inputs: Iterable[FilePath]) -> None:
    if os.path.isfile(path) and any(os.path.isfile(each) and os.path.samefile(each, path) for each in inputs):
        raise left_alone(path, "this would replace a file that is being read")


def left_alone(path: FilePath, cause: str) -> UsageError:
    forcing = Advice(", or replace it with ", SetOption("force", True), " (in Python, force=True)", page="")
    return UsageError.at(path, cause, Advice("Choose another name", forcing, "."))


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Whatever interrupts this, the file is whole: the old one or the new one. Text is written as UTF-8."""
    write_all_atomically({path: _bytes(content)})


def write_all_atomically(files: Mapping[_Name, bytes]) -> None:
    """None takes its place until all are on the disk. If one then cannot, those before it are put back."""
    drafts: dict[FilePath, tuple[Path, Path]] = {}
    replaced: dict[Path, bytes | None] = {}
    try:
        for path, data in files.items():
            with _writing(path) as target:
                if target.exists() and not target.is_file():
                    Path(path).write_bytes(data)  # a device or pipe must not be replaced
                else:
                    _check_writable(path, [target])
                    drafts[path] = _draft(target, data), target
        for each, (draft, target) in list(drafts.items()):
            with _writing(each):
                old = target.read_bytes() if len(drafts) > 1 and target.exists() else None
                _replace(draft, target)
            del drafts[each]
            replaced[target] = old
    except BaseException:
        for draft, _ in drafts.values():
            draft.unlink(missing_ok=True)
        for target, old in replaced.items() if drafts else ():
            os.remove(target) if old is None else write_atomically(target, old)
        raise


def write_folder_atomically(path: FilePath, files: Mapping[str, bytes]) -> None:
    """The new folder is made beside the old one, and takes its name only when it is whole."""
    import shutil

    with _writing(path) as target:
        if Path.cwd().is_relative_to(target):  # the shell would be left in the old one, which is deleted
            raise UsageError.at(path, "a new folder would replace the one that you are in", "Run it from outside that.")
        _check_writable(path, [target, *target.rglob("*")])
        drafts, _ = _new_draft(target, os.mkdir)  # on Windows, a folder of tempfile's would shut out other users
        new, old = drafts / "new", drafts / "old"
        try:
            for name, data in files.items():
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(data)
            if target.exists():
                shutil.copymode(target, new)
                _replace(target, old)
            _replace(new, target)
        finally:
            if old.exists() and not target.exists():
                _replace(old, target)
            shutil.rmtree(drafts, ignore_errors=True)


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


@contextmanager
def _writing(path: FilePath) -> Iterator[Path]:
    """Gives what the path leads to."""
    try:
        yield Path(os.path.realpath(file_name(path)))
    except OSError as error:
        fix = "Nothing was changed." + " Close any program that has it open." * _is_in_use(error)
        raise UsageError.at(path, f"cannot be written: {error.strerror}", fix) from None


def _check_writable(path: FilePath, targets: Iterable[Path]) -> None:
    """Replacing one would get round its being read-only."""
    if any(each.exists() and not os.access(each, os.W_OK) for each in targets):
        raise UsageError.at(path, "it is read-only, and was left alone", "Make it writable, or choose another name.")


def _is_in_use(error: OSError) -> bool:
    return getattr(error, "winerror", None) in _IN_USE


def _replace(source: Path, target: Path) -> None:
    for pause in _PAUSES:
        try:
            return os.replace(source, target)
        except OSError as error:
            if not _is_in_use(error):
                raise
        time.sleep(pause)
    os.replace(source, target)


def _draft(target: Path, data: bytes) -> Path:
    """On Linux it has no name until it is whole, so a killed process leaves no half of one behind."""
    with suppress(AttributeError, OSError):  # not on this system or disk; a real fault comes again below
        unnamed = os.open(target.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
        try:
            _fill(unnamed, target, data)
            # Python follows the link only where it is given a descriptor, which an absolute path then ignores.
            return _new_draft(target, lambda name: os.link(f"/proc/self/fd/{unnamed}", name, src_dir_fd=unnamed))[0]
        finally:
            os.close(unnamed)
    draft, file = _new_draft(target, lambda name: open(name, "xb"))  # noqa: SIM115
    try:
        with file:
            _fill(file.fileno(), target, data)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    return draft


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
