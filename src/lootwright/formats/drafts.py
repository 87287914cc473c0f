"""What a format hands over before anything is written, so that it can be read back first."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lootwright.errors import UsageError
from lootwright.formulas import Formula

AMENDABLE = ("weight", "chance", "quantity")


class Amendment(NamedTuple):
    """A new weight, chance or quantity for an entry of the deck that a file gives."""

    table: str
    position: int
    key: str
    value: Formula

    def refused(self, why: str, fix: str = "Change it by hand.") -> UsageError:
        cause = f'the {self.key} of entry {self.position + 1} in table "{self.table}" cannot be written back: {why}'
        return UsageError(cause, fix)


class Rewrite(NamedTuple):
    """Amended files, whole, by their paths. Loading `path` with `options` then gives the amended deck.

    `implied` are the changes that come with those that were asked for, where several entries are one in the file.
    """

    files: Mapping[str, bytes]
    path: str
    options: Mapping[str, Any]
    notes: Sequence[str] = ()
    implied: Sequence[Amendment] = ()


class Translation(NamedTuple):
    """A deck in a game's format, as one file with this suffix, and what its names have become there.

    A name that is not listed is the same. The deck's other `inputs` are fixed at their defaults.
    """

    data: bytes
    suffix: str
    tables: Mapping[str, str] = {}
    items: Mapping[str, str] = {}
    inputs: Mapping[str, str] = {}
    notes: Sequence[str] = ()
