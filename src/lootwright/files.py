"""Reading whole files, with errors that a user can act on."""

import os
from contextlib import suppress

from lootwright import limits
from lootwright.errors import UsageError

FilePath = str | os.PathLike[str]
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949")  # what Windows saves, by its language
_FORMS = [("\ufeff", each) for each in ("utf-8", "utf-16-le", "utf-16-be")]
_FORMS += [("", each) for each in ("utf-8", *_CODE_PAGES)]


def file_name(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"a file's name is text or a Path, not {path!r:.40}")
    return os.fspath(path)


def read_bytes(path: FilePath, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with open(file_name(path), "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}\nCheck the path.") from None
    if len(data) > limit:
        raise UsageError(f"{path}: larger than the limit of {limit // 2**20} MB\nSplit it into several files.")
    return data


def decode(data: bytes, name: FilePath, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise UsageError(f"{name}: not a text file, or not in the encoding {encoding}\nSave it as UTF-8.") from None


def encoding_of(data: bytes) -> str:
    # Valid UTF-8 leaves nothing to detect, and loading the detector takes longer than a small deck's whole roll.
    with suppress(UnicodeError):
        data.decode()
        return "utf-8"
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=["utf-16", *_CODE_PAGES], compat_names=False)
    return found["encoding"] or "utf-8"


def encoded_like(text: str, old_text: str, old_data: bytes | None) -> bytes:
    """An edited text in the encoding that its file has, if it fits in that. Otherwise in UTF-8."""
    for mark, encoding in _FORMS:
        with suppress(UnicodeError):
            if (mark + old_text).encode(encoding) == old_data:
                return (mark + text).encode(encoding)
    return text.encode()


def read_text(path: FilePath) -> str:
    return decode(read_bytes(path), path)
