"""Reading whole files, with errors that a user can act on."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from lootwright import limits
from lootwright.advice import Advice, SetOption
from lootwright.errors import UsageError

FilePath = str | os.PathLike[str]
_FORMS = (("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "cp1252"))
# Unicode, and what Windows saves in its several languages.
_SHEET_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949"]
_drafts: ContextVar[Mapping[str, bytes]] = ContextVar("drafts")


def file_name(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"a file's name is text or a Path, not {path!r:.40}")
    return os.fspath(path)


@contextmanager
def as_if_written(files: Mapping[str, bytes]) -> Iterator[None]:
    """Within the block, these files are read with these contents. So a change is tried before it is made."""
    token = _drafts.set({os.path.abspath(name): data for name, data in files.items()})
    try:
        yield
    finally:
        _drafts.reset(token)


def read_bytes(path: FilePath, limit: int = limits.FILE_BYTES) -> bytes:
    if (drafts := _drafts.get(None)) and (draft := drafts.get(os.path.abspath(path))) is not None:
        return draft
    try:
        with open(file_name(path), "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError.at(path, f"cannot be read: {error.strerror}", "Check the path.") from None
    if len(data) > limit:
        raise UsageError.at(path, f"larger than the limit of {limit // 2**20} MB", "Split it into several files.")
    return data


def decode(data: bytes, name: FilePath) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252. Sheets have more, and a slower detector."""
    from charset_normalizer import from_bytes

    # Tables are full of symbols, which the library would count against the right encoding. With a sample of one
    # character and no threshold, it takes the first encoding in which all of the bytes are valid.
    match = from_bytes(data, steps=1, chunk_size=1, threshold=9, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise UsageError.at(name, "not a text file", "Save it as UTF-8.")
    return str(match)


def decode_sheet(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    import chardet

    encoding = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_SHEET_ENCODINGS, compat_names=False)[
            "encoding"
        ]
    )
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff"), encoding or "utf-8"
    except UnicodeError:
        fix = Advice("Save it as UTF-8, or name its encoding with ", SetOption("encoding"), ".")
        raise UsageError.at(name, f"not a text file, or not in the encoding {encoding or 'utf-8'}", fix) from None


def encoded_like(text: str, old_text: str, old_data: bytes | None, known: str = "utf-8") -> bytes:
    """An edited text in the encoding that its file has, if it fits in that. Otherwise in UTF-8."""
    for mark, encoding in (*_FORMS, ("", known)):
        with suppress(UnicodeError):
            if (mark + old_text).encode(encoding) == old_data:
                return (mark + text).encode(encoding)
    return text.encode()


def read_text(path: FilePath) -> str:
    return decode(read_bytes(path), path)
