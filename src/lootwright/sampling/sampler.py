"""The shape that the three weighted samplers share. Each says how it turns 64 bits into an index."""

from array import array
from collections.abc import Iterable, Iterator, MutableSequence
from typing import TYPE_CHECKING, Any

from lootwright.errors import OutOfRange, UsageError
from lootwright.portable import IN_PYTHON, Word
from lootwright.sampling.stream import Seed, Stream

if TYPE_CHECKING:
    from numpy import int64
    from numpy.typing import NDArray

_ONE_ZERO = array("d", [0.0])
_SMALL_INDEXES = tuple(range(4096))  # making an int costs as much as the draw


class Sampler:
    """Draws indexes by weight. `seed` may be a Stream, which is then shared with its other users."""

    def __init__(self, weights: Iterable[float], seed: Seed | Stream | None = None) -> None:
        self.stream: Stream = seed if isinstance(seed, Stream) else Stream(seed)
        self._copy(weights, 8)
        self._build()
        self._stale = False

    def draw(self) -> int:
        """One index."""
        return self._draw()

    def draws(self, count: int, *, replace: bool = True) -> "NDArray[int64]":
        """An array of indexes: the same as `count` calls of draw().

        With replace=False none comes twice. That costs O(n + count log n), and leaves the weights as they are.
        """
        import numpy

        if count < 0:
            raise UsageError(f"cannot make {count} draws")
        out = numpy.empty(count, numpy.int64)
        if not replace:
            out[:] = self._draw_different(count)
        elif count:
            self._draw_into(memoryview(out.view(numpy.uint64)), count)  # type: ignore[arg-type]
        return out

    def probability(self, index: int) -> float:
        """The chance that a draw gives this index."""
        self._ready()
        return self._weights[self._index(index)] * self._scale / self._total

    @property
    def total(self) -> float:
        """The sum of the weights."""
        if self._stale:
            self._measure()
        return self._total / self._scale

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[float]:
        return iter([self._weights[index] for index in range(self._size)])

    def __getitem__(self, index: int) -> float:
        return self._weights[self._index(index)]

    def __setitem__(self, index: int, weight: float) -> None:
        self._set(self._index(index), checked_weight(weight))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (list(self), self.stream)

    def _draw(self) -> int:
        if self._stale or self._total == 0:
            self._ready()
        index = self._locate(self.stream._next())
        return _SMALL_INDEXES[index] if IN_PYTHON and index < 4096 else index

    def _draw_different(self, count: int) -> list[int]:
        weights = list(self)
        possible = len(weights) - weights.count(0)
        if count > possible:
            raise UsageError(f"cannot draw {count} without replacement: {possible} weights are above 0")
        tree = self._tree(weights)
        drawn = []
        for _ in range(count):
            index = tree.draw()
            tree[index] = 0
            drawn.append(index)
        return drawn

    def _copy(self, weights: Any, room: int) -> int:
        """Keep the weights as doubles, with zeros after them up to a multiple of `room`."""
        if IN_PYTHON and type(weights) is not list:
            weights = _list_or_array(weights)
        self._size = len(weights)
        storage = _ONE_ZERO * (self._size // room * room + room)
        copy = storage
        if IN_PYTHON and type(weights) is not list:
            import numpy

            numpy.frombuffer(storage)[: self._size] = weights
        else:
            for index in range(self._size):
                copy[index] = checked_weight(weights[index])
        self._weights: array[float] = copy
        return 0

    def _measure(self) -> int:
        """Check the weights, and find their total, scaled where it would overflow or lose digits."""
        total = 0.0
        valid = True
        for index in range(self._size):
            weight = self._weights[index]
            total += weight
            valid &= weight >= 0
        self._scale = 1.0
        if not (valid and 1e-200 < total < 1e200):
            heaviest = total = 0.0
            for index in range(self._size):
                heaviest = max(heaviest, checked_weight(self._weights[index]))
            self._scale = scale_for(heaviest)
            for index in range(self._size):
                total += self._weights[index] * self._scale
        self._total: float = total
        return 0

    def _ready(self) -> int:
        if self._stale:
            self._build()
            self._stale = False
        if self._total == 0:
            raise UsageError("there is nothing to draw: no weight is above 0")
        return 0

    def _index(self, index: int) -> int:
        if not -self._size <= index < self._size:
            raise OutOfRange(f"index {index} is outside the {self._size} weights")
        return index + self._size if index < 0 else index

    def _set(self, index: int, weight: float) -> int:
        self._weights[index] = weight
        self._stale = True
        return 0

    def _draw_into(self, out: MutableSequence[int], count: int) -> int:
        # Bits first and look-ups after, a block at a time, so that the look-ups' cache misses overlap.
        self._ready()
        for start in range(0, count, 1024):
            stop = min(start + 1024, count)
            self.stream._fill(out, start, stop)
            self._locate_all(out, start, stop)
        return 0

    def _locate_all(self, out: MutableSequence[int], start: int, stop: int) -> None:
        for index in range(start, stop):
            out[index] = self._locate(out[index])

    def _tree(self, weights: list[float]) -> "Sampler":
        """A SumTree of these, on the same stream."""
        raise NotImplementedError

    def _build(self) -> int:
        raise NotImplementedError

    def _locate(self, bits: Word) -> int:
        raise NotImplementedError


def checked_weight(weight: Any) -> float:
    if not IN_PYTHON:  # where only the dealer's own weights come
        return float(weight)
    try:
        value: float = weight if type(weight) is float or type(weight) is int else weight.__float__()
        value *= 1.0
    except (AttributeError, TypeError, OverflowError):
        value = -1.0
    if not 0 <= value <= 1.7976931348623157e308:
        raise UsageError(f"a weight is a finite number from 0 up, not {weight!r:.40}")
    return value


def scale_for(heaviest: float) -> float:
    """A power of two, so that scaling changes no digit."""
    if heaviest > 1e150:
        return 2.409919865102884e-181  # 2 ** -600
    return 4.149515568880993e180 if heaviest < 1e-150 else 1.0


def _list_or_array(weights: Any) -> Any:
    if hasattr(weights, "dtype") and hasattr(weights, "astype"):
        if weights.ndim != 1 or weights.dtype.kind not in "biufO":
            raise UsageError("weights must be one row of numbers")
        return weights
    if hasattr(weights, "keys"):
        raise UsageError("a sampler takes a list of weights; for items with weights use Distribution")
    return list(weights)
