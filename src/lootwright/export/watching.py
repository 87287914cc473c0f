"""Does something again whenever a deck's files change."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from glob import glob
from pathlib import Path

from lootwright.errors import DeckError, LootwrightError
from lootwright.tables import Deck

_SECONDS_BETWEEN_LOOKS = 0.25


def watch(file: str, load: Callable[[str], Deck], use: Callable[[Deck], object], tell: Callable[[str], object]) -> None:
    """Until it is interrupted. A mistake is told of, and the files of the last good deck are still watched."""
    files = {file}
    while True:
        before, is_good = _stamps(files), False
        try:
            deck = load(file)
            files |= set(deck.files)
            before = _stamps(files) | before
            use(deck)
            is_good = True
        except LootwrightError as error:
            problems = error.problems if isinstance(error, DeckError) else []
            files |= {it.place.file for it in problems if it.place and it.place.file}
            before = _stamps(files) | before
            tell(str(error))
        beside = _beside(file)
        while (now := _stamps(files)) == before and (is_good or _beside(file) == beside):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        while True:  # until an editor has finished
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            if now == (now := _stamps(files)):
                break


def _beside(file: str) -> list[str]:
    """Since a deck may include a file that is yet to be made."""
    return sorted(glob("*", root_dir=Path(file).parent))


def _stamps(names: Iterable[str]) -> dict[str, tuple[int, int]]:
    """A folder stands for all that it holds. What is not a file, such as a built-in deck, has none."""
    found = {}
    for name in names:
        for path in [Path(name), *(Path(name).rglob("*") if os.path.isdir(name) else ())]:
            with suppress(OSError, ValueError):
                status = path.stat()
                found[str(path)] = status.st_mtime_ns, status.st_size
    return found
