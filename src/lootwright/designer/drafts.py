"""Unsaved work, kept on disk away from the deck, so that it outlives the command."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from lootwright.errors import UsageError
from lootwright.writing import write_atomically

Edits = dict[str, tuple[str, str]]  # by file: the text that the work began from, and the text now


class Draft:
    """One command's work on one deck. It is locked while that command runs, so a second one has its own."""

    def __init__(self, folder: Path, source: str) -> None:
        self._folder = folder
        self._key = sha256(os.fsencode(source)).hexdigest()[:24]
        self._use(folder / f"{self._key}-{os.urandom(4).hex()}.json")
        self._kept: Edits = {}

    def recover(self) -> Edits:
        """Takes over a draft whose command has ended. One that cannot be read is left alone."""
        own = self._file
        for file in sorted(self._folder.glob(f"{self._key}-*.json")):
            self._use(file)
            with suppress(OSError, ValueError, TypeError, AttributeError):  # a lock that is held is an OSError too
                self._lock.acquire()
                pairs = json.loads(file.read_bytes()).items()
                self._kept = {name: (str(base), str(text)) for name, (base, text) in pairs}
                return self._kept
            self._lock.release(force=True)
        self._use(own)
        return {}

    def keep(self, edits: Edits) -> None:
        """With no edits, the draft is deleted."""
        if edits == self._kept:
            return
        try:
            if edits:
                self._folder.mkdir(0o700, parents=True, exist_ok=True)
                self._lock.acquire()
                write_atomically(self._file, json.dumps(edits))
            else:
                self._file.unlink(missing_ok=True)
                self._lock.release(force=True)
                Path(self._lock.lock_file).unlink(missing_ok=True)
        except (OSError, UsageError):
            cause = f"unsaved work cannot be kept in {self._folder}"
            raise UsageError(cause, "Save before you stop the command.") from None
        self._kept = edits

    def _use(self, file: Path) -> None:
        self._file, self._lock = file, FileLock(file.with_suffix(".lock"), timeout=0, thread_local=False)
