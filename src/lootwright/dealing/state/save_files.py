"""Saves as a Python game meets them: as files or dicts, with Python's own warnings."""

import json
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lootwright.dealing.state.save_format import FORMAT, check_save, damaged, not_json
from lootwright.dealing.state.saves import as_saved, resume
from lootwright.errors import SaveError, UsageError
from lootwright.files import FilePath, read_bytes
from lootwright.sampling import Seed, seed_text
from lootwright.writing import check_replaceable, write_atomically

if TYPE_CHECKING:
    from lootwright.dealing.dealer import Dealer

_LOCK_SECONDS = 60
_START = re.compile(rb'\{"format": [1-%d], "seed": .*?, "fork": \[' % FORMAT)


def save(dealer: "Dealer", path: FilePath | None, force: bool) -> dict[str, Any]:
    state = as_saved(dealer, lasting=True)
    try:
        text = json.dumps(state, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise SaveError(
            f"a kept result has data that JSON cannot hold: {error}", "Pickle the dealer instead."
        ) from None
    if path is not None:
        if not force:
            check_replaceable(path, "a dealer's save", lambda target: _is_save(read_bytes(target)))
        write_atomically(path, text + "\n")
    return state


def restore(dealer: "Dealer", saved: Mapping[str, Any] | FilePath, seed: Seed | None) -> None:
    where = "" if isinstance(saved, Mapping) else f"{saved}: "
    try:
        state = saved if isinstance(saved, Mapping) else json.loads(read_bytes(saved))
    except UsageError as error:
        raise SaveError(error.cause, error.fix) from None
    except (ValueError, RecursionError):
        raise not_json(where) from None
    check_save(state, where)
    if seed is not None and seed_text(seed) != seed_text(state["seed"]):
        raise SaveError(
            f"{where}the save has the seed {state['seed']}, not {seed}", "Leave out the seed to go on with it."
        )
    try:
        doubts = resume(dealer, state, where)
    except SaveError as error:
        raise SaveError(where + error.cause, error.fix) from None
    except (TypeError, RecursionError):  # in typed data, whose shape only its reader knows
        raise damaged(where, "a kept result") from None
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)


@contextmanager
def locked(path: FilePath) -> Iterator[None]:
    """Held from reading a save file to writing it, so that two processes lose no update."""
    from filelock import FileLock, Timeout

    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise UsageError(f"{path}: there is no such folder", "Create it first.")
    lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise SaveError(f"{path}: another command has held the save for a minute", "Try again when it ends.") from None
    except OSError as error:
        raise SaveError(
            f"{path}: cannot be locked: {error.strerror}", "Keep it in a folder that you can write to."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _is_save(data: bytes) -> bool:
    """Whether a new save may take its place: it is one, whole or cut short, and not of a later release."""
    try:
        state = json.loads(data)
    except ValueError:
        return _START.match(data) is not None
    check_save(state, "")
    return True
