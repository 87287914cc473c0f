"""A deck file as it was last seen on disk."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from lootwright.errors import UsageError
from lootwright.files import decode, encoded_like, read_bytes
from lootwright.writing import write_atomically


class DiskFile(NamedTuple):
    """`data` is None while there is no such file."""

    name: str
    data: bytes | None = None
    text: str = ""

    @classmethod
    def read(cls, name: str) -> "DiskFile":
        data = read_bytes(name)
        return cls(name, data, decode(data, name) if data else "")

    def again(self) -> "DiskFile":
        """As it is now. The bytes are compared, since a clock may be too coarse to show a change."""
        if not os.path.lexists(self.name):
            return self._replace(data=None)
        return self if read_bytes(self.name) == self.data else self.read(self.name)

    @property
    def is_writable(self) -> bool:
        """Its folder must be too, since the file is replaced."""
        target = os.path.realpath(self.name)
        return all(os.access(each, os.W_OK) for each in (target, os.path.dirname(target)) if os.path.exists(each))

    def write(self, text: str) -> "DiskFile":
        data = encoded_like(text, self.text, self.data)
        write_atomically(self.name, data)
        return DiskFile(self.name, data, text)


def write_new(texts: Mapping[str, str]) -> dict[str, DiskFile]:
    """Files that are not there yet: all of them, or none."""
    written: dict[str, DiskFile] = {}
    try:
        for name, text in texts.items():
            written[name] = DiskFile(name).write(text)
    except UsageError:
        for name in written:
            os.remove(name)
        raise
    return written
