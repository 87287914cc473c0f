"""Trials in fixed chunks, each on its own fork, so that their sum is the same wherever they run."""

from collections import Counter
from collections.abc import Generator, Mapping
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.dealing.program.deck import program_of
from lootwright.dealing.tally import Count, Tally
from lootwright.sampling import Seed
from lootwright.tables import Deck

if TYPE_CHECKING:
    from lootwright.odds.events import Wanted

_CHUNK_ROLLS = 2**16  # changing this changes what a seed gives
_SLICE_SECONDS = 0.05
_MOST_QUANTITIES = 50_000  # in a histogram; with more, it keeps only so many digits of each
_DIGITS = 4


class Sums:
    """One item or tag over many trials. All are whole numbers, so the order of adding does not matter."""

    def __init__(self) -> None:
        self.trials = self.total = self.squares = 0
        self.histogram: Counter[int] = Counter()
        self.is_rounded = False

    def add(self, other: "Sums | Count") -> None:
        self.trials += other.trials
        self.total += int(other.total)
        self.squares += int(other.squares)
        added = other.histogram
        if not self.is_rounded:
            self.histogram.update(added)
            self.is_rounded = len(self.histogram) > _MOST_QUANTITIES or getattr(other, "is_rounded", False)
            if not self.is_rounded:
                return
            added, self.histogram = self.histogram, Counter()
        for quantity, trials in added.items():
            self.histogram[round(quantity, _DIGITS - len(str(quantity)))] += trials


class Totals:
    """What some chunks gave."""

    def __init__(self) -> None:
        self.trials = self.empty = 0
        self.items: dict[str, Sums] = {}
        self.tags: dict[str, Sums] = {}
        self.outcomes: Counter[bool | None] = Counter()  # of the event

    def add(self, trials: int, empty: int, items: Mapping[str, Sums | Count], tags: Mapping[str, Sums | Count]) -> None:
        self.trials += trials
        self.empty += empty
        for own, others in ((self.items, items), (self.tags, tags)):
            for name, counted in others.items():
                (own.get(name) or own.setdefault(name, Sums())).add(counted)


class Job(NamedTuple):
    """A whole simulation, as it is sent to a worker."""

    deck: Deck
    mix: dict[str, int]
    inputs: Mapping[str, Any]
    trials: int
    rolls: int
    seed: Seed
    only: Any
    exclude: Any
    detailed: bool
    event: tuple[str, Any, str | None] | None  # its condition, its card and what is given

    def wanted(self) -> "Wanted | None":
        if self.event is None:
            return None
        from lootwright.odds.events import Wanted

        return Wanted(self.deck, program_of(self.deck).inputs(dict(self.inputs)), *self.event)

    @property
    def chunk_size(self) -> int:
        return max(1, _CHUNK_ROLLS // (self.rolls * sum(self.mix.values())))

    @property
    def chunks(self) -> range:
        return range(-(-self.trials // self.chunk_size))

    def run(self, chunks: range, totals: Totals) -> Generator[int, None, None]:
        """Adds the chunks to the totals. It often yields the trials so far, since compiled code hears no Ctrl-C."""
        dealer = self.deck.dealer(self.seed)
        names = program_of(self.deck).names
        step, wanted = 1, self.wanted()
        for chunk in chunks:
            tally = Tally(dealer.fork(chunk), self.detailed, None if wanted is None else wanted.outcome)
            size = min(self.chunk_size, self.trials - chunk * self.chunk_size)
            while tally.trials < size:
                started, trials = monotonic(), min(step, size - tally.trials)
                tally.run(self.mix, self.inputs, trials, self.rolls, self.only, self.exclude)
                if trials == step and monotonic() - started < _SLICE_SECONDS:
                    step *= 2  # the stream goes on from slice to slice, so the clock never changes a result
                yield totals.trials + tally.trials
            items = {names.of(entry.item, entry.name): count for entry, count in tally.items()}
            totals.add(tally.trials, tally.empty, items, tally.tags)
            totals.outcomes += tally.measured
