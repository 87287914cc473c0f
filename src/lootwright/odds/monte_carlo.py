"""Monte Carlo simulation, for what cannot be calculated. It is seeded, so a question always gets the same answer."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from math import ceil, inf, sqrt
from typing import Any

from lootwright.dealing.rules import Count, Dealer, Tally, trial_dealer
from lootwright.errors import UsageError
from lootwright.estimate import Estimate, Z, mean_interval, proportion
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.figures import Amount, Wait
from lootwright.odds.question import Question
from lootwright.tables import Drop, Entry
from lootwright.tables.drop import with_parts

_FEWEST_TRIALS = 30
_MOST_WAITS = 10_000
_RUNS = 40


class MonteCarlo:
    """The budget of states also sets how much is simulated: see docs/odds.md."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._effort = max(question.max_states, 20_000)

    @cached_property
    def tally(self) -> Tally:
        question, dealer = self._question, self._dealer("trials")
        tally = Tally(dealer, detailed=True)
        most = self._effort // 5
        while tally.trials < most and (
            tally.trials < _FEWEST_TRIALS
            or tally.numbers_drawn(question.table.name) + tally.trials * question.rolls < self._effort * 10
        ):
            trials = min(max(10, tally.trials // 2), most - tally.trials)
            tally.run(question.table.name, question.given, trials, question.rolls, question.only, question.exclude)
        return tally

    def items(self) -> dict[Hashable, Amount[Number]]:
        return {self._key_of(entry): self.amount(count) for entry, count in self.tally.items()}

    def amount(self, count: Count | None) -> Amount[Number]:
        return _amount({} if count is None else count.histogram, self.tally.trials)

    def amount_of(self, key: Any, is_tag: bool) -> Amount[Number]:
        return self.amount(self.tally.tags.get(key)) if is_tag else self.items().get(key) or self.amount(None)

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

    def mean_of(self, worth: Callable[[Drop], float]) -> Estimate:
        rolls = self._question.rolls
        trials = max(_FEWEST_TRIALS, min(self.tally.trials // 10, self._effort // rolls))
        return _mean(
            [sum(worth(drop) for drops in self._whole_rolls(trial, rolls) for drop in drops) for trial in range(trials)]
        )

    def long_run(self, is_tag: bool, key: Hashable, mean: bool) -> Estimate:
        """From the second half of each of several runs."""
        rolls, runs = self._late_rolls
        totals = [run[is_tag, key, mean] for run in runs]
        if any(totals):
            rate = _mean([total / rolls for total in totals])
            low, high = rate.interval
            return Estimate(rate, (max(0, low), high if mean else min(1, high)))
        return Estimate(0, (0, inf)) if mean else proportion(0, rolls * _RUNS)

    @cached_property
    def _late_rolls(self) -> tuple[int, list[Counter[Any]]]:
        half = self._rolls_allowed // _RUNS // 10 + 1
        runs: list[Counter[Any]] = [Counter() for _ in range(_RUNS)]
        for number, run in enumerate(runs):
            for drops in islice(self._rolls(number, 2 * half), half, None):
                gains = [
                    (kind, key, drop.quantity)
                    for drop in drops
                    for kind in (False, True)
                    for key in self._keys(drop, kind)
                ]
                for kind, key, quantity in gains:
                    run[kind, key, True] += quantity
                run.update({(kind, key, False) for kind, key, _ in gains})
        return half, runs

    def wait(self, needed: dict[Hashable, int], is_tag: bool, why: str) -> Wait[Number]:
        """Until so many of each key have dropped."""
        allowed = self._rolls_allowed
        cause = f"the wait cannot be calculated, since {why}; and it is too long to simulate"
        too_long = UsageError(cause, "Ask for less, or raise max_states.")
        is_steady = not (self._question.graph.stateful or self._question.has_hooks)
        if is_steady and not needed.keys() <= (self.tally.tags if is_tag else self.items()).keys():
            raise too_long  # one of them never came up in all the trials
        waits: list[int] = []
        spent = 0
        while len(waits) < _MOST_WAITS and spent < allowed:
            missing = Counter(needed)
            for rolls, drops in enumerate(self._rolls(len(waits), allowed), 1):  # noqa: B007
                for key, quantity in [
                    (key, drop.quantity) for drop in drops for key in self._keys(drop, is_tag) if key in missing
                ]:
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

    def _keys(self, drop: Drop, is_tag: bool) -> Iterable[Hashable]:
        return drop.tags if is_tag else [self._key_of(drop.entry or Entry(drop.item))]

    def _dealer(self, key: Any) -> Dealer:
        question = self._question
        return question.deck.dealer(0).fork(key) if question.dealer is None else trial_dealer(question.dealer, key)

    def _rolls(self, key: int, count: int) -> Iterator[list[Drop]]:
        """From the start, each with its cards' parts."""
        return ([drop for _, drop in with_parts(drops)] for drops in self._whole_rolls(key, count))

    def _whole_rolls(self, key: int, count: int) -> Iterator[list[Drop]]:
        question, dealer = self._question, self._dealer(key)
        for _ in range(count):
            yield dealer.roll(question.table.name, only=question.only, exclude=question.exclude, **question.given)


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
            amount: proportion(times, trials) for amount, times in {0: trials - hits, **histogram}.items() if times
        },
    )


def _mean(values: list[Any]) -> Estimate:
    return average(sum(values), sum(value * value for value in values), len(values))
