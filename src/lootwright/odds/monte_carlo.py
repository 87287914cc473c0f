"""Monte Carlo simulation, for what cannot be calculated. It is seeded, so a question always gets the same answer."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property, partial
from math import ceil, inf, sqrt
from operator import or_
from typing import Any

from lootwright.advice import Advice
from lootwright.dealing.rules import Count, Dealer, Measure, Tally, state_of, trial_dealer
from lootwright.errors import UsageError
from lootwright.estimate import Estimate, Z, mean_interval, proportion
from lootwright.odds import progress
from lootwright.odds.building.effects import INDEPENDENT
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.events import Total, Wanted
from lootwright.odds.figures import Amount, Wait
from lootwright.odds.question import Question
from lootwright.purse import purse_for
from lootwright.tables import Drop, Entry

_FEWEST_TRIALS = 30
_EFFORT_OF_A_TRIAL = 15  # at the least, since more trials would add no digit that is shown
_MOST_WAITS = 10_000
_RUNS = 40
_ASK_FOR_LESS = Advice("Ask for less, or raise max_states.", page="Ask for less.")
_IN_PYTHON = 20  # the effort of looking at a roll's drops
_ENTRIES_IN_AN_EFFORT = 8  # of a table that must look at each of them, as with `distinct`


class MonteCarlo:
    """Each simulation takes its share of the purse."""

    def __init__(self, question: Question) -> None:
        self._question = question
        widths = [len(table.entries) for table in question.graph.tables if table.facts.own_effects not in INDEPENDENT]
        self._slowness = 1 + max(widths, default=0) / _ENTRIES_IN_AN_EFFORT + _IN_PYTHON * question.has_hooks

    @cached_property
    def tally(self) -> Tally:
        return self._filled(Tally(self._dealer("trials"), detailed=True), self._effort(), self._question.rolls)

    def measured(self, measure: Measure) -> Counter[Any]:
        """The trials whose drops had each value. There are fewer, since each is looked at in Python."""
        return self._filled(
            Tally(self._dealer("trials"), measure=measure), self._effort(), self._question.rolls, 4
        ).measured

    def _effort(self) -> int:
        return purse_for(self._question.max_states).effort(self._question.max_states)

    def _filled(
        self, tally: Tally, effort: float, rolls: int, slowness: int = 1, fewest: int = _FEWEST_TRIALS
    ) -> Tally:
        """With as many trials as the effort allows."""
        question, purse = self._question, purse_for(self._question.max_states)
        most, spent = max(fewest, effort // _EFFORT_OF_A_TRIAL // slowness), 0.0
        each = float(rolls * sum(question.mix.values()))  # the effort of a trial, until one has been made
        while tally.trials < most and (tally.trials < fewest or spent + each <= effort):
            if each * fewest > purse.most_effort:
                raise UsageError("these odds cannot be calculated, and are too much to simulate", _ASK_FOR_LESS)
            trials = min(1 + tally.trials, most - tally.trials, max(1, (effort - spent) // each))
            tally.run(question.mix, question.given, int(trials), rolls, question.only, question.exclude)
            spent = tally.effort * self._slowness * slowness
            each = spent / tally.trials
            progress.report(min(1, max(tally.trials / most, spent / effort)))
        purse.effort_left -= int(spent)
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
        trials = self._filled(Tally(dealer), self._effort(), 1, 8).trials
        return [_amount(histograms[id(entry)], trials) for entry in entries]

    def mean_of(self, worth: Measure) -> Estimate:
        seen = self.measured(worth)
        total, squares = (sum([float(value) ** power * times for value, times in seen.items()]) for power in (1, 2))
        return average(total, squares, seen.total())

    def long_run(self, sought: Total | Wanted, mean: bool) -> Estimate:
        """From the late rolls of each of several runs."""
        if isinstance(sought, Wanted):
            runs = self._late_rolls(sought.outcome)
            totals: list[float] = [run.measured[True] for run in runs]
        else:
            runs, counts = self._late_counts
            found = [each.get(sought) for each in counts]
            totals = [0 if it is None else it.total if mean else it.trials for it in found]
        rolls = sum([run.trials for run in runs])
        if not any(totals):
            return Estimate(0, (0, inf)) if mean else proportion(0, rolls)
        rates = [total / run.trials for total, run in zip(totals, runs, strict=True)]
        rate, least = sum(rates) / _RUNS, 3 / rolls * max(1, *rates)  # runs that agree may yet have missed a rare case
        low, high = mean_interval(sum(rates), sum([it * it for it in rates]), _RUNS)
        low, high = min(low, rate - least), max(high, rate + least)
        return Estimate(rate, (max(0, low), high if mean else min(1, high)))

    @cached_property
    def _late_counts(self) -> tuple[list[Tally], list[dict[Total, Count]]]:
        runs = self._late_rolls(None)
        items = [{Total("item", self._key_of(entry)): count for entry, count in run.items()} for run in runs]
        tags = [{Total("tag", tag): count for tag, count in run.tags.items()} for run in runs]
        return runs, [*map(or_, items, tags)]

    def _late_rolls(self, measure: Measure | None) -> list[Tally]:
        """Each run first warms up for half as long. Runs differ in length, so that no cycle is met at one point."""
        question, effort, runs = self._question, self._effort() / _RUNS, []
        for number in range(_RUNS):
            dealer = self._dealer(number)
            for entry in question.in_the_end.graph.spent:
                table_state = state_of(dealer).of(entry.owner)
                table_state.add_hits(entry, table_state.left(entry))
            self._filled(Tally(dealer, goes_on=True), effort * (0.5 + number / _RUNS) / 3, 1, fewest=1)
            late = Tally(dealer, measure is None, measure, goes_on=True)
            runs.append(self._filled(late, effort * 2 / 3, 1, 1 if measure is None else 4, fewest=1))
        return runs

    def wait(self, needed: Mapping[Any, int], gains: Measure, why: str) -> Wait[Number]:
        """Until the rolls' `gains`, each a key and an amount, are enough. Its first few waits may empty the purse."""
        question, purse, effort = self._question, purse_for(self._question.max_states), self._effort()
        too_long = UsageError(
            f"the wait cannot be calculated, since {why}; and it is too long to simulate", _ASK_FOR_LESS
        )
        is_steady = not (question.graph.stateful or question.graph.setters or question.has_hooks)
        totals = [each for each in needed if isinstance(each, Total)]
        if is_steady and not all(it.key in (self.tally.tags if it.kind == "tag" else self.items) for it in totals):
            raise too_long  # one of them never came up in all the trials
        sample = self._filled(Tally(self._dealer("sample"), goes_on=True), effort / 100, 1, fewest=1)
        each = sample.effort / sample.trials * self._slowness + _IN_PYTHON / 2
        wanted, allowed = effort / each, int(min(purse.most_effort, 4 * effort) / each)
        waits: list[int] = []
        spent = 0
        while len(waits) < _FEWEST_TRIALS or (len(waits) < _MOST_WAITS and spent < wanted):
            missing, rolls = dict(needed), 0
            for rolls, rolled in enumerate(self._rolls(len(waits), allowed - spent), 1):  # noqa: B007
                for key, quantity in gains(*rolled):
                    if key in missing:
                        missing[key] -= quantity
                        if missing[key] <= 0:
                            del missing[key]
                if not missing:
                    break
            spent += rolls + 3
            purse.effort_left -= int((rolls + 3) * each)
            if missing:
                raise too_long
            waits.append(rolls)
        return Wait(_mean(waits), 1, _Seen(sorted(waits)), lambda: None)

    def _key_of(self, entry: Entry) -> Hashable:
        return self._question.table.item_names.key(entry)

    def _dealer(self, key: Any) -> Dealer:
        question = self._question
        return question.deck.dealer(0).fork(key) if question.dealer is None else trial_dealer(question.dealer, key)

    def _rolls(self, key: int, count: int) -> Iterator[tuple[list[Drop], Mapping[str, int]]]:
        """From the start."""
        question, dealer = self._question, self._dealer(key)
        roll = partial(dealer.roll, only=question.only, exclude=question.exclude, **question.given)
        for _ in range(count):
            drops = [drop for table, times in question.mix.items() for _ in range(times) for drop in roll(table)]
            yield drops, state_of(dealer).variables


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
