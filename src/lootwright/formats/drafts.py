"""What a format hands over before anything is written, so that it can be read back first."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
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
    largest: Mapping[str, int] = {}  # value of an input, in the game
    older: Sequence[bytes] = ()  # what older versions of the game read of it, where that differs


def misfit(game: str, table: str, position: int | None, gives: str, key: str, why: str, fix: str) -> UsageError:
    """For a key of a table, or of the entry at that position, that a translator has no way to say."""
    entry = "" if position is None else f', entry {position + 1} ("{gives}")'
    return UsageError(f'table "{table}"{entry}: "{key}" does not fit {game}: {why}', fix)


def as_whole_numbers(weights: Sequence[int | Fraction], most: int) -> list[int] | None:
    """In the same proportions, and unchanged if they will do. None if they cannot be held to `most` in all."""
    scale = lcm(*(each.denominator for each in weights))
    whole = [int(each * scale) for each in weights]
    if scale > 1 or sum(map(abs, whole)) > most:
        common = gcd(*whole)
        whole = [each // common for each in whole]
    return whole if sum(map(abs, whole)) <= most else None
