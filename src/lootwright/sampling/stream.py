"""Streams of random numbers. The generator (SFC64) and the way it is seeded are frozen.

Each 64-bit operation is masked, so that this module gives the same numbers compiled and uncompiled.
Methods with an underscore take trusted C values, and are for lootwright's other compiled modules.
"""

from collections.abc import MutableSequence, Sequence
from hashlib import blake2b
from operator import index as as_integer
from os import urandom
from struct import unpack
from typing import Any, TypeVar

from lootwright.errors import UsageError
from lootwright.portable import IN_PYTHON, Whole, Word
from lootwright.sampling.chooser import Chooser

Seed = int | str
Item = TypeVar("Item")

_MASK_32 = 0xFFFFFFFF
_MASK_64 = 0xFFFFFFFFFFFFFFFF
_WARM_UP = 12


def system_seed() -> int:
    """A fresh seed, small enough to pass through any JSON reader unchanged."""
    return int.from_bytes(urandom(7), "big") >> 3


def seed_text(seed: Any) -> str:
    """Seeds and keys are compared as text, so 42 and "42" are the same."""
    if isinstance(seed, str):
        return str.__str__(seed)
    if IN_PYTHON:
        try:
            return str(as_integer(seed))
        except (TypeError, ValueError):
            pass
    elif type(seed) is int:
        return str(seed)
    raise UsageError(f"a seed or key is a whole number or text, not this {type(seed).__name__}")


class Stream:
    """The random numbers of a seed, and of any keys after it. With no seed, one comes from the system.

    >>> stream = Stream(42, "weather")
    >>> stream.integer(1, 6) == Stream("42").fork("weather").integer(1, 6)
    True
    """

    __slots__ = ("_a", "_b", "_c", "_chooser", "_counter", "_keys", "seed")

    def __init__(self, seed: Seed | None = None, *keys: Seed) -> None:
        self.seed: Seed = system_seed() if seed is None else seed
        self._keys: tuple[Seed, ...] = keys
        self._hash([seed_text(part) for part in (self.seed, *keys)])
        self._counter = 1
        self._chooser: Chooser | None = None
        self._skip(_WARM_UP)

    def fork(self, key: Seed) -> "Stream":
        """An independent stream, which starts afresh on each call. This one does not move."""
        return Stream(self.seed, *self._keys, key)

    def bits(self) -> Whole:
        """The next 64 bits."""
        return self._next()

    def random(self) -> float:
        """A float from 0 up to, but not including, 1."""
        return (self._next() >> 11) * 1.1102230246251565e-16  # 2 ** -53

    def uniform(self, low: float, high: float) -> float:
        """A float between low and high."""
        return low + (high - low) * self.random()

    def below(self, bound: Whole) -> Whole:
        """A whole number from 0 to bound - 1, each exactly as likely as another."""
        bound = as_integer(bound)
        if bound < 1:
            raise UsageError("there is nothing to choose from: the range is empty")
        if bound <= _MASK_32:
            return self._below(bound) if self._chooser is None else self._chooser.dice(1, bound) - 1
        width = bound.bit_length()
        while True:  # each turn succeeds at least half of the time
            value: Whole = 0
            for _ in range((width + 63) // 64):
                value = value << 64 | self.bits()
            value >>= -width % 64
            if value < bound:
                return value

    def integer(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        return low + self.below(high - low + 1)

    def bell(self, low: int, high: int, dice: int = 3) -> int:
        """The rounded mean of several whole numbers from low to high. More dice give a narrower bell."""
        if dice < 1:
            raise UsageError("a bell needs at least one die")
        mean, rest = divmod(sum(self.integer(low, high) for _ in range(dice)), dice)
        # A coin settles an exact half, so that the bell does not lean.
        return mean + (self.coin() if 2 * rest == dice else 2 * rest > dice)

    def coin(self, chance: float = 0.5) -> bool:
        """True with the given chance."""
        if not 0 <= chance <= 1:
            raise UsageError(f"a chance is from 0 to 1, not {chance!r}")
        return self.random() < chance

    def choice(self, items: Sequence[Item]) -> Item:
        """One of the items, each as likely as another."""
        if IN_PYTHON and (not hasattr(items, "__getitem__") or hasattr(items, "keys")):
            raise UsageError("choice() takes a list", "For a dict of items with weights, use lootwright.choice().")
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Put the items in a random order, in place."""
        for index in range(len(items) - 1, 0, -1):
            other = self._below(index + 1)
            if hasattr(items, "ndim"):  # rows of a NumPy array are views, which a plain swap would overwrite
                items[[index, other]] = items[[other, index]]  # type: ignore[call-overload]
            else:
                items[index], items[other] = items[other], items[index]

    @property
    def state(self) -> tuple[int, int, int, int]:
        """Four 64-bit words, in the order of NumPy's SFC64. Set it to go back to an earlier point."""
        return self._a, self._b, self._c, self._counter

    @state.setter
    def state(self, words: Sequence[int]) -> None:
        if len(words) != 4 or not all(type(word) is int and 0 <= word < 2**64 for word in words):
            raise UsageError("a stream's state is four whole numbers of 64 bits")
        self._a, self._b, self._c, self._counter = words

    def __reduce__(self) -> tuple[Any, ...]:
        return Stream, (self.seed, *self._keys), (None, {"state": self.state})

    def _has_moved(self) -> bool:
        return self._counter != 1 + _WARM_UP

    def _to_hex(self) -> str:
        """Its state, as a save has it."""
        return "".join([f"{word:016x}" for word in self.state])

    def _from_hex(self, digits: str) -> None:
        self.state = [int(digits[at : at + 16], 16) for at in range(0, 64, 16)]

    def _hash(self, parts: list[str]) -> int:
        name = b""
        for part in parts:
            text = part.encode("utf-8", "surrogatepass")
            name += len(text).to_bytes(4, "little") + text
        words: tuple[int, int, int] = unpack("<3Q", blake2b(name, digest_size=24).digest())
        self._a, self._b, self._c = words
        return 0

    def _next(self) -> Word:
        a, b, c = self._a, self._b, self._c
        result = (a + b + self._counter) & _MASK_64
        self._counter = (self._counter + 1) & _MASK_64
        self._a = b ^ (b >> 11)
        self._b = (c + (c << 3)) & _MASK_64
        self._c = (((c << 24) | (c >> 40)) + result) & _MASK_64
        return result

    def _restart(self, a: int, b: int, c: int) -> "Stream":
        """From three numbers, far more cheaply than from a seed. It takes 18 steps to mix them."""
        self._set(a, b, c)
        self._counter, self._chooser = 1, None
        self._skip(18)
        return self

    def _set(self, a: int, b: int, c: int) -> None:
        self._a, self._b, self._c = a, b, c

    def _skip(self, count: int) -> None:
        for _ in range(count):
            self._next()

    def _fill(self, out: MutableSequence[int], start: int, stop: int) -> None:
        for index in range(start, stop):
            out[index] = self._next()

    def _below(self, bound: int) -> int:
        """For bounds of 32 bits: multiply and shift, and draw again on the few values that would bias it."""
        product = (self._next() >> 32) * bound
        if product & _MASK_32 < bound:
            uneven = (_MASK_32 + 1) % bound
            while product & _MASK_32 < uneven:
                product = (self._next() >> 32) * bound
        return product >> 32

    def _succeeds(self, chance: float) -> bool:
        return self.random() < chance if self._chooser is None else self._chooser.succeeds(chance)

    def _dice(self, count: int, sides: int) -> int:
        if self._chooser is not None:
            return self._chooser.dice(count, sides)
        total = count
        for _ in range(count):
            total += self._below(sides)
        return total
