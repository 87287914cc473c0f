"""Monte Carlo simulation, for what cannot be calculated. It is seeded, so a question always gets the same answer."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import islice
from math import ceil, inf, sqrt
from typing import Any

from lootwright.advice import Advice
from lootwright.dealing.rules import Count, Dealer, Tally, trial_dealer
from lootwright.errors import UsageError
from lootwright.estimate import Estimate, Z, mean_interval, proportion
from lootwright.odds import progress
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.events import Total
from lootwright.odds.figures import Amount, Wait
from lootwright.odds.question import Question
from lootwright.tables import Drop, Entry
from lootwright.tables.drop import with_parts

_FEWEST_TRIALS = 30
_MOST_WAITS = 10_000
_RUNS = 40
_WORK = 3  # rolls and random numbers, for each state


class MonteCarlo:
    """The budget of states also sets how much is simulated: see docs/odds.md."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._effort = max(question.max_states, 20_000)
        self._kinds: dict[Hashable, list[Drop]] = {}  # one late roll of each kind

    @cached_property
    def tally(self) -> Tally:
        return self._filled(Tally(self._dealer("trials"), detailed=True), 1)

    def measured(self, measure: Callable[[list[Drop]], Any]) -> Counter[Any]:
        """The trials whose drops had each value. There are fewer, since each is looked at in Python."""
        return self._filled(Tally(self._dealer("trials"), measure=measure), 3).measured

    def _filled(self, tally: Tally, slowness: int) -> Tally:
        question = self._question
        most, rolls = self._effort // 5 // slowness, question.rolls * sum(question.mix.values())
        while tally.trials < most and (
            tally.trials < _FEWEST_TRIALS
            or sum(map(tally.numbers_drawn, question.mix)) + tally.trials * rolls < self._effort * _WORK // slowness
        ):
            trials = min(max(10, tally.trials // 4), most - tally.trials)
            tally.run(question.mix, question.given, trials, question.rolls, question.only, question.exclude)
            progress.report(tally.trials / most)
        return tally

    @cached_property
    def items(self) -> dict[Hashable, Amount[Number]]:
        return {self._key_of(entry): self.amount(count) for entry, count in self.tally.items()}

    def amount(self, count: Count | None) -> Amount[Number]:
        return _amount({} if count is None else count.histogram, self.tally.trials)

    def amount_of(self, key: Any, is_tag: bool) -> Amount[Number]:
        return self.amount(self.tally.tags.get(key)) if is_tag else self.items.get(key) or self.amount(None)

    def hits(self) -> list[Amount[Number]]:
        """For each entry of the table itself."""
        question, dealer = self._question, self._dealer("hits")
        name, entries = question.table.name, question.table.source.entries
        histograms: dict[int, Counter[int]] = {id(entry): Counter() for entry in entries}
        open_rolls: list[Counter[int]] = []

        def close(*_: Any) -> None:
            hits = open_rolls.pop()
            for entry, times in () if open_rolls else hits.items():
                histograms[entry][times] += 1

        dealer.before_roll(lambda *_: open_rolls.append(Counter()), name)
        dealer.on_hit(lambda _, __, entry: open_rolls[-1].update([id(entry)]), name)
        dealer.after_roll(close, name)
        trials = max(_FEWEST_TRIALS, self.tally.trials // 4)
        Tally(dealer).run(name, question.given, trials)
        return [_amount(histograms[id(entry)], trials) for entry in entries]

    def mean_of(self, worth: Callable[[list[Drop]], Any]) -> Estimate:
        seen = self.measured(worth)
        total, squares = (sum([float(value) ** power * times for value, times in seen.items()]) for power in (1, 2))
        return average(total, squares, seen.total())

    def long_run(self, gain: Callable[[list[Drop]], int], mean: bool) -> Estimate:
        """From the second half of each of several runs."""
        rolls, runs = self._late_rolls
        gains = {kind: gain(drops) for kind, drops in self._kinds.items()}
        totals = [
            sum([times * (gains[kind] if mean else gains[kind] > 0) for kind, times in run.items()]) for run in runs
        ]
        if any(totals):
            rate = _mean([total / rolls for total in totals])
            low, high = rate.interval
            return Estimate(rate, (max(0, low), high if mean else min(1, high)))
        return Estimate(0, (0, inf)) if mean else proportion(0, rolls * _RUNS)

    @cached_property
    def _late_rolls(self) -> tuple[int, list[Counter[Any]]]:
        half = min(self._rolls_allowed, self._effort) // _RUNS // 10 + 1
        runs: list[Counter[Any]] = [Counter() for _ in range(_RUNS)]
        for number, run in enumerate(runs):
            for drops in islice(self._rolls(number, 2 * half), half, None):
                kind = tuple([(id(it.entry), it.quantity, it.tags, repr(it.data)) for _, it in with_parts(drops)])
                self._kinds.setdefault(kind, drops)
                run[kind] += 1
        return half, runs

    def wait(
        self, needed: Mapping[Any, int], gains: Callable[[list[Drop]], Iterable[tuple[Any, int]]], why: str
    ) -> Wait[Number]:
        """Until the rolls' `gains` come to so many of each key."""
        allowed = self._rolls_allowed
        cause = f"the wait cannot be calculated, since {why}; and it is too long to simulate"
        too_long = UsageError(cause, Advice("Ask for less, or raise max_states.", page="Ask for less."))
        is_steady = not (self._question.graph.stateful or self._question.has_hooks)
        totals = [each for each in needed if isinstance(each, Total)]
        if is_steady and not all(it.key in (self.tally.tags if it.kind == "tag" else self.items) for it in totals):
            raise too_long  # one of them never came up in all the trials
        waits: list[int] = []
        spent = 0
        while len(waits) < _MOST_WAITS and spent < allowed:
            missing = dict(needed)
            for rolls, drops in enumerate(self._rolls(len(waits), allowed), 1):  # noqa: B007
                for key, quantity in gains(drops):
                    if key in missing:
                        missing[key] -= quantity
                        if missing[key] <= 0:
                            del missing[key]
                if not missing:
                    break
            spent += rolls + 20
            waits.append(rolls)
            if missing or (spent >= allowed and len(waits) < _FEWEST_TRIALS):
                raise too_long
        return Wait(_mean(waits), 1, _Seen(sorted(waits)), lambda: None)

    @property
    def _rolls_allowed(self) -> int:
        return 5 * self.tally.trials * self._question.rolls

    def _key_of(self, entry: Entry) -> Hashable:
        return self._question.table.item_names.key(entry)

    def _dealer(self, key: Any) -> Dealer:
        question = self._question
        return question.deck.dealer(0).fork(key) if question.dealer is None else trial_dealer(question.dealer, key)

    def _rolls(self, key: int, count: int) -> Iterator[list[Drop]]:
        """From the start."""
        question, dealer = self._question, self._dealer(key)
        roll = partial(dealer.roll, only=question.only, exclude=question.exclude, **question.given)
        for _ in range(count):
            yield [drop for table, times in question.mix.items() for _ in range(times) for drop in roll(table)]


class _Seen:
    """The timeline of simulated waits."""

    def __init__(self, waits: list[int]) -> None:
        self._waits = waits

    def chance_by(self, rolls: int) -> Estimate:
        return proportion(bisect_right(self._waits, rolls), len(self._waits))

    def rolls_for(self, chance: float) -> Estimate:
        waits, size = self._waits, len(self._waits)
        margin = Z * sqrt(chance * (1 - chance) * size)
        low, at, high = (ceil(chance * size + shift) - 1 for shift in (-margin, 0, margin + 1))
        return Estimate(waits[at], (waits[low] if low >= 0 else 1, waits[high] if high < size else inf))


def average(total: float, squares: float, trials: int) -> Estimate:
    mean, (low, high) = total / trials, mean_interval(total, squares, trials)
    least = 3 * abs(mean) / trials  # trials that all agree may yet have missed a rare case
    return Estimate(mean, (min(low, mean - least), max(high, mean + least)))


def _amount(histogram: dict[int, int], trials: int) -> Amount[Number]:
    """From the number of trials that gave each quantity above 0."""
    hits = sum(histogram.values())
    total, squares = (sum(float(amount) ** power * times for amount, times in histogram.items()) for power in (1, 2))
    return Amount(
        proportion(hits, trials),
        average(total, squares, trials) if hits else Estimate(0, (0, inf)),
        lambda: {
            amount: proportion(times, trials)
            for amount, times in sorted({0: trials - hits, **histogram}.items())
            if times
        },
    )


def _mean(values: list[Any]) -> Estimate:
    return average(sum(values), sum(value * value for value in values), len(values))
