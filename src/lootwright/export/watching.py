"""Writes a deck's output again whenever its files change."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from glob import glob
from pathlib import Path

from lootwright.errors import DeckError, LootwrightError
from lootwright.tables import Deck

_SECONDS_BETWEEN_LOOKS = 0.25


def watch(
    file: str, load: Callable[[str], Deck], write: Callable[[Deck], list[Path]], tell: Callable[[str], object]
) -> None:
    """Until it is interrupted. It tells of a mistake, and goes on. `write` gives the files that it wrote."""
    files, written = {file}, set[Path]()
    while True:
        before, beside, is_good = _stamps(files, written), _beside(file), False
        try:
            deck = load(file)
            files |= set(deck.files)
            before = _stamps(files, written) | before
            written |= {each.resolve() for each in write(deck)}
            is_good = True
        except LootwrightError as error:
            problems = error.problems if isinstance(error, DeckError) else []
            files |= {it.place.file for it in problems if it.place and it.place.file}
            before = _stamps(files, written) | before
            tell(str(error))
        while (now := _stamps(files, written)) == before and (is_good or _beside(file) == beside):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        while now != before:  # until an editor has finished
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            before, now = now, _stamps(files, written)


def _beside(file: str) -> list[str]:
    """Since a deck may include a file that is yet to be made."""
    return sorted(glob("*", root_dir=Path(file).parent))


def _stamps(names: Collection[str], left_out: Collection[Path]) -> dict[Path, tuple[int, int]]:
    """A folder stands for all that it holds. What is not a file, such as a built-in deck, has none."""
    found = {}
    for name in names:
        with suppress(OSError, ValueError):
            top = Path(name).resolve()
            for path in top.rglob("*") if top.is_dir() else [top]:
                if path.is_file() and path not in left_out:
                    found[path] = path.stat().st_mtime_ns, path.stat().st_size
    return found
