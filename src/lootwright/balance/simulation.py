"""Measures a table's drops over many new dealers."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from fractions import Fraction
from functools import cached_property
from math import ceil, inf
from typing import TYPE_CHECKING, Any

from lootwright import limits
from lootwright.balance.measures import changes_over_time
from lootwright.balance.trials import Job, Sums, Totals
from lootwright.dealing.program.deck import program_of
from lootwright.dealing.tally import Tally
from lootwright.errors import UnknownName, UsageError, whole_number
from lootwright.estimate import Interval, mean_interval, proportion
from lootwright.files import FilePath
from lootwright.formats.loading import as_deck
from lootwright.sampling import Seed
from lootwright.tables import Deck
from lootwright.tables.fields import name_of
from lootwright.tables.mixes import Rolled, as_mix, mix_name

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from lootwright.odds.names import Names


def simulate(
    deck: Deck | FilePath,
    table: Rolled = None,
    *,
    trials: int = 100_000,
    rolls: int = 1,
    inputs: Mapping[str, Any] | None = None,
    seed: Seed | None = None,
    only: Any = None,
    exclude: Any = None,
    event: str | None = None,
    card: Any = None,
    given: str | None = None,
    detailed: bool | None = None,
    workers: int = 1,
    executor: "Executor | str | None" = None,
    progress: Callable[[float], None] | None = None,
) -> "Simulation":
    """Give each of `trials` new dealers its first `rolls` rolls, and count what drops.

    The table may be a mix, as for the odds. `event`, `card` and `given` are as for odds.event().
    `detailed` also counts tags and each item's distribution; by default it does so for several rolls.
    `workers` is a number of local processes. `executor` is any Executor, or the address of a Dask scheduler.
    Neither changes the result. `progress` is called with the share of the work that is done.

    >>> simulate(Deck({"chest": {"gold": 1, "dust": 0}}), trials=1000, rolls=3)["gold"].mean
    3.0
    """
    trials = whole_number("trials", trials, 1, limits.TRIALS)
    rolls = whole_number("rolls", rolls, 1, limits.TRIAL_ROLLS)
    workers = whole_number("workers", workers, 1, limits.WORKERS)
    deck = as_deck(deck)
    dealer = deck.dealer(seed)
    mix, inputs = as_mix(deck, table), dict(inputs or {})
    whole_number("the rolls of a trial", rolls * sum(mix.values()), 1, limits.TRIAL_ROLLS)
    Tally(dealer).run(mix, inputs, 0, 1, only, exclude)  # a bad input or filter is refused before workers start
    detailed = rolls > 1 if detailed is None else detailed
    if (event, card, given) != (None, None, None):
        from lootwright.odds.events import wanted_if_any

        wanted_if_any(deck, deck.inputs, event, card, given)
    asked = None if event is None else (event, card, given)
    job = Job(deck, mix, inputs, trials, rolls, dealer.seed, only, exclude, detailed, asked)
    totals = Totals()
    with ExitStack() as stack:
        if executor is None and workers == 1:
            steps = job.run(job.chunks, totals)
        else:
            from lootwright.balance.workers import cluster, run_on
            from lootwright.processes import Processes

            watch = None
            if isinstance(executor, str):
                executor, workers, watch = stack.enter_context(cluster(executor))
            elif executor is None:
                executor = stack.enter_context(closing(Processes(min(workers, len(job.chunks)))))
            steps = run_on(executor, job, totals, workers, watch)
            stack.callback(steps.close)  # cancels the tasks that wait, before the executor waits for them
        for done in steps:
            if progress is not None:
                progress(done / trials)
    return Simulation(job, totals)


class Measured:
    """One item or tag: the `chance` of at least one in a trial, and the `mean` total quantity."""

    def __init__(self, sums: Sums, trials: int, detailed: bool) -> None:
        self.chance = sums.trials / trials
        self.mean = sums.total / trials
        self._sums = sums
        self._trials = trials
        self._detailed = detailed

    @property
    def chance_interval(self) -> Interval:
        """It holds the true chance 95 times in 100."""
        return proportion(self._sums.trials, self._trials).interval

    @property
    def mean_interval(self) -> Interval:
        """The same for the mean. It has no upper end if the trials tell nothing of the spread."""
        if self._trials < 2 or not self._sums.trials:
            return 0.0, inf
        return mean_interval(self._sums.total, self._sums.squares, self._trials)

    @property
    def distribution(self) -> dict[int, float]:
        """Each total quantity, with the share of trials that gave it. Over 50,000 of them are rounded to 4 digits."""
        return {quantity: trials / self._trials for quantity, trials in self._histogram()}

    def unluckiest(self, share: float = 0.0) -> int:
        """The most that this share of the trials got, from the worst up: 0 is the very worst, 0.5 the median."""
        if not 0 <= share <= 1:
            raise UsageError(f"a share is from 0 to 1, not {share}", "For the unluckiest 1%, write 0.01.")
        wanted = ceil(Fraction(str(share)) * self._trials)
        for quantity, trials in self._histogram():
            wanted -= trials
            if wanted <= 0:
                return quantity
        raise AssertionError("a histogram holds every trial")

    def __repr__(self) -> str:
        return f"Measured(chance={self.chance:.6g}, mean={self.mean:.6g})"

    def _histogram(self) -> list[tuple[int, int]]:
        if not self._detailed:
            raise UsageError("this simulation kept no distributions", "Call simulate with detailed=True.")
        without = self._trials - self._sums.trials
        return [(0, without)] * (without > 0) + sorted(self._sums.histogram.items())


class Simulation(Mapping[str, Measured]):
    """The items that dropped, by name, likeliest first. Any other item of the deck can be looked up, and is 0.

    `empty` is the share of trials with no drop, and `seed` repeats the run. `changes_over_time` is whether
    stock, `misses` or `once` can make later rolls differ from these.
    """

    def __init__(self, job: Job, totals: Totals) -> None:
        self.table, self.trials, self.rolls, self.seed = mix_name(job.mix), job.trials, job.rolls, job.seed
        self.empty = totals.empty / job.trials
        self.changes_over_time = any(changes_over_time(job.deck, table) for table in job.mix)
        self._job = job
        self._items = self._measured(totals.items)
        self._tags = self._measured(totals.tags)
        self._outcomes = totals.outcomes

    @cached_property
    def event(self) -> Measured:
        """Its `chance` is among the trials in which what is given held."""
        if (wanted := self._job.wanted()) is None:
            raise UsageError("this simulation had no event", "Call simulate with event=.")
        if not (trials := self._outcomes[True] + self._outcomes[False]):
            raise wanted.never_given(f"never came up in {self.trials:,} trials")
        sums = Sums()
        sums.trials = sums.total = sums.squares = self._outcomes[True]
        sums.histogram += Counter({1: sums.trials})
        return Measured(sums, trials, True)

    @property
    def tags(self) -> Mapping[str, Measured]:
        """The tags that dropped."""
        if not self._job.detailed:
            raise UsageError("this simulation counted no tags", "Call simulate with detailed=True.")
        return self._tags

    def __getitem__(self, item: Any) -> Measured:
        return self._items.get(self._name(item)) or Measured(Sums(), self.trials, self._job.detailed)

    def __contains__(self, item: object) -> bool:
        try:
            return self._name(item) in self._items
        except KeyError:
            return False

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f'<Simulation of "{self.table}": {self.trials:,} trials, {len(self)} items>'

    def _name(self, item: Any) -> str:
        names = program_of(self._job.deck).names
        name = names.of(item, name_of(item) or "")
        if name in self._items or name in names.listed:
            return name
        if not name.strip():
            raise UnknownName(f"the deck has no item {item!r:.40}")
        return names.of(self._deck_names.item(name, ()), name)

    @cached_property
    def _deck_names(self) -> "Names":
        """Finds a name without its namespace, or says which was meant."""
        from lootwright.odds.names import Names

        return Names(self._job.deck)

    def _measured(self, counted: Mapping[str, Sums]) -> dict[str, Measured]:
        order = sorted(counted, key=lambda name: (-counted[name].trials, -counted[name].total, name))
        return {name: Measured(counted[name], self.trials, self._job.detailed) for name in order}
