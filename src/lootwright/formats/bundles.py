"""Many files taken as one: a folder or a zip, within limits on what it unpacks to."""

import io
import json
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from lootwright import limits
from lootwright.errors import DeckError, LootwrightError, Place, Problem, UsageError
from lootwright.files import decode, read_bytes
from lootwright.formats.document import typed

_ASIDE = re.compile(r"/\.|/node_modules/")  # hidden files, such as those that macOS adds to a zip, and others' code
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


class Bundle:
    """The files in a folder. `names` are relative, with forward slashes, in order."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.unpacked = 0

    def names(self, suffixes: tuple[str, ...] = (".json",)) -> list[str]:
        found, seen = [], 0
        for folder, inner, files in os.walk(self.path):
            inner[:] = [each for each in inner if not _ASIDE.search(f"/{each}/")]
            seen += len(files) + 1
            _check_count(self.path, seen)
            relative = os.path.relpath(folder, self.path).replace(os.sep, "/")
            found += [each if relative == "." else f"{relative}/{each}" for each in files]
        return _ending_in(suffixes, found)

    def has(self, name: str) -> bool:
        return os.path.isfile(self.label(name))

    def label(self, name: str) -> str:
        """What a message calls the file."""
        return os.path.join(self.path, name)

    def document(self, name: str) -> Any:
        return parse_document(self.counted(self.read(name)), self.label(name))

    def counted(self, data: bytes) -> bytes:
        """For all that is parsed, which has a limit."""
        self.unpacked += len(data)
        check_size(self.path, self.unpacked)
        return data

    def holds(
        self, names: Iterable[str], is_wanted: Callable[[Any], bool], clue: re.Pattern[bytes] | None = None
    ) -> Iterator[str]:
        """Those of the files that parse to such a document. Only those with the clue are parsed."""
        for name in names:
            with suppress(LootwrightError):
                if (clue is None or has_clue(self.read(name), clue)) and is_wanted(self.document(name)):
                    yield name

    def read(self, name: str) -> bytes:
        return read_bytes(self.label(name))


class ZipBundle(Bundle):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.archive = open_zip(read_bytes(path, limits.ZIP_BYTES), path)
        self.members = {each.filename.replace("\\", "/"): each for each in self.archive.infolist()}

    def names(self, suffixes: tuple[str, ...] = (".json",)) -> list[str]:
        return _ending_in(suffixes, self.members)

    def has(self, name: str) -> bool:
        return name in self.members

    def read(self, name: str) -> bytes:
        if self.members[name].file_size > limits.FILE_BYTES:
            raise UsageError.at(
                self.label(name), f"larger than the limit of {limits.FILE_BYTES // 2**20} MB", "Split it."
            )
        return unzip(self.archive, self.members[name], self.path)


def has_clue(data: bytes, clue: re.Pattern[bytes]) -> bool:
    """A search for ASCII that is far quicker than parsing. Without its zeros, UTF-16 matches too."""
    return clue.search(data.replace(b"\0", b"")) is not None


def open_zip(data: bytes, name: str) -> zipfile.ZipFile:
    """Its members are within the limits, by the sizes that they state. `unzip` holds them to those."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_FAULTS:
        raise damaged(name) from None
    _check_count(name, len(archive.infolist()))
    check_size(name, sum(each.file_size for each in archive.infolist()))
    return archive


def unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without a bound
        raise damaged(name)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _ZIP_FAULTS:
        raise damaged(name) from None


def parse_document(data: bytes, name: str) -> Any:
    """Another program's JSON or YAML, by its extension."""
    if not name.lower().endswith((".yaml", ".yml")):
        return parse_json(data, name)
    from lootwright.formats.yaml_deck import YamlSource

    return typed(YamlSource(name, decode(data, name)).parse_data())


def parse_json(data: bytes, name: str) -> Any:
    """Another program's JSON, where a repeated key means what it does there: the last one counts."""
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        line = error.doc[error.pos - error.colno + 1 : error.pos + 200].partition("\n")[0]
        place = Place(name, error.lineno, error.colno, line)
        cause, fix = f"not valid JSON: {error.msg.lower()}", "Check the quotes, commas and brackets here."
    except UnicodeError:
        place, cause, fix = Place(name), "not UTF-8 text", "Save it as UTF-8."
    except (RecursionError, ValueError):
        place, cause, fix = Place(name), "its nesting or one of its numbers is past the limit", "Simplify it."
    raise DeckError([Problem(cause, fix, place)])


def _ending_in(suffixes: tuple[str, ...], names: Iterable[str]) -> list[str]:
    return sorted(each for each in names if each.lower().endswith(suffixes) and not _ASIDE.search(f"/{each}"))


def _check_count(name: str, files: int) -> None:
    if files > limits.BUNDLE_FILES:
        raise UsageError.at(name, f"holds more than the limit of {limits.BUNDLE_FILES:,} files", "Give a part of it.")


def check_size(name: str, size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise UsageError.at(name, f"unpacks to more than the limit of {limits.UNPACKED_BYTES // 2**20} MB", "Split it.")


def damaged(name: str) -> UsageError:
    return UsageError.at(name, "damaged, locked with a password, or not what its extension says", "Save it again.")
