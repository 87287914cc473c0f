"""Writing a whole file, so that nothing is lost."""

import os
from pathlib import Path

from lootwright.errors import UsageError
from lootwright.files import FilePath, file_name


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Whatever interrupts this, the file is whole: the old one or the new one. Text is written as UTF-8."""
    target = Path(os.path.realpath(file_name(path)))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    data = content.encode() if isinstance(content, str) else content
    try:
        if target.exists() and not target.is_file():
            Path(path).write_bytes(data)  # a device or pipe must not be replaced
            return
        if target.exists() and not os.access(target, os.W_OK):  # replacing it would get round that
            raise UsageError(f"{path}: it is read-only, and was left alone\nMake it writable, or choose another name.")
        try:
            with open(draft, "xb") as file:
                if target.exists():
                    os.chmod(draft, target.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}\nNothing was changed.") from None
