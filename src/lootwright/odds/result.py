"""The odds of one table, and the questions that can be put to them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import cached_property, partial
from operator import or_
from typing import TYPE_CHECKING, Any, Literal

from lootwright.errors import UsageError, whole_number
from lootwright.estimate import Method, proportion
from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.building.builder import TOO_DEEP
from lootwright.odds.building.observables import AnyDrop, Data, Items, Observable, Tag, key_of
from lootwright.odds.building.slicing import own_entries
from lootwright.odds.by_item import Found, every_item, is_switched_off, look, stand_ins, timeless_items
from lootwright.odds.circuit.distributions import Distributions
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.figures import Amount, Route, Value, Wait, largest_first
from lootwright.odds.names import Names
from lootwright.odds.question import HOOKS_LEFT_OUT, Answer, Question
from lootwright.tables import Drop
from lootwright.tables.parts import has_own

if TYPE_CHECKING:
    from lootwright.odds.monte_carlo import MonteCarlo

_KINDS: dict[bool, Number] = {True: Fraction, False: float}
_SIDE_PART = 10  # of the states, for what is calculated beside the main answer


class _Amounts(Mapping[Any, Amount[Value]]):
    """Lists what can drop, likeliest first. What the deck has but cannot drop here is found, with a chance of 0."""

    _listed: Mapping[Hashable, Any]

    def __len__(self) -> int:
        return len(self._listed)

    def __contains__(self, name: object) -> bool:
        try:
            return self.key(name) in self._listed
        except KeyError:
            return False

    def key(self, name: Any) -> Hashable:
        raise NotImplementedError


class Odds(_Amounts[Value]):
    """Maps each item to its Amount, in the first `rolls` rolls. A card counts under its name, its parts under theirs.

    `method` is "exact" or "estimated"; if estimated, `reason` says why, and each simulated number is an Estimate.
    It is "without hooks" if the dealer has hooks, and the caller did not say whether to call them.
    """

    def __init__(self, question: Question) -> None:
        self.table = question.table.name
        self.rolls = question.rolls
        self.reason = HOOKS_LEFT_OUT if question.leaves_out_hooks else ""
        self._question = question
        self._names = Names(question.deck)
        self._amounts: dict[Hashable, Amount[Value]] = {}
        self._found: Found | None = question.answer(partial(every_item, question), self._estimate)
        self._listed = self._amounts.copy() if self._found is None else self._found.figures
        self.method: Method | Literal["without hooks"] = (
            "without hooks" if question.leaves_out_hooks else "estimated" if self._found is None else "exact"
        )

    def __getitem__(self, item: Any) -> Amount[Value]:
        key = self.key(item)
        if key not in self._amounts:
            is_exact = self._found is not None or not self._can_reach(key)
            self._amounts[key] = self._amount(self._found, key, False) if is_exact else self._monte_carlo.amount(None)
        return self._amounts[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._order)

    def __repr__(self) -> str:
        return f'<Odds of {len(self)} items from "{self.table}" ({self.method})>'

    @property
    def changes_over_time(self) -> bool:
        """Whether stock, `misses` or `once` can make a later roll differ from the first."""
        return bool(self._question.graph.stateful)

    @cached_property
    def empty(self) -> Value:
        """The chance that nothing drops."""

        def calculate(fractions: bool) -> Value:
            budget = self._question.budget()
            whole = self._found and self._found.whole
            root = whole.root if whole else self._question.circuit(AnyDrop(), fractions, budget)
            shares = Distributions(lambda leaf: {int(leaf.key is not TOO_DEEP): 1}, budget, or_).of(root)
            return self._number(shares.get(0, 0) if 1 in shares else 1)

        def estimate(_: str) -> Number:
            return proportion(self._monte_carlo.tally.empty, self._monte_carlo.tally.trials)

        return self._answer(calculate, estimate)

    def amount(self, name: Any) -> Amount[Value]:
        """Of an item; or else of a tag."""
        key, observable = self._names.subject(name, self._listed)
        return self.tags[name] if isinstance(observable, Tag) else self[key]

    @cached_property
    def tags_below(self) -> list[str]:
        """The tags of the entries that the table reaches."""
        return sorted({tag for entry in self._question.graph.entries for tag in entry.tags})

    @cached_property
    def tags(self) -> Mapping[str, Amount[Value]]:
        """The same by tag: the chance of a drop that has it, and the quantity of all such drops."""
        return _Tags(self)

    def mean_of(self, key: str) -> Value:
        """The mean total of a number in the drops' data, such as a price, each times its drop's quantity."""
        observable = Data(key)
        if not any(map(observable.may_mark, self._question.graph.entries)):
            self._names.check_data_key(key)

        def calculate(fractions: bool) -> Value:
            return self._number(
                look(self._question, observable, fractions, self._question.budget()).figures.get(key, (0, 0))[1]
            )

        return self._answer(calculate, lambda _: self._number(self._monte_carlo.mean_of(partial(_worth, key))))

    def until(self, item: Any, copies: int = 1) -> Wait[Value]:
        """The rolls until so many of an item, or of a tag, have dropped in all."""
        from lootwright.odds.markov.hitting_time import until

        key, observable = self._names.subject(item, self._listed)
        calculate = partial(until, self._question, observable, whole_number("copies", copies, 1))
        return self._question.answer(
            calculate, lambda why: self._monte_carlo.wait({key: copies}, isinstance(observable, Tag), why)
        )

    def collect(self, items: Iterable[Any] | None = None) -> Wait[Value]:
        """The rolls until each of these items has dropped; by default, each that can."""
        from lootwright.odds.markov.hitting_time import collect

        if isinstance(items, str):
            items = [items]
        keys = list(dict.fromkeys(self._ever_dropped() if items is None else map(self.key, items)))
        if not keys:
            raise UsageError(f'there is nothing to collect from table "{self.table}"', "Check the inputs and filters.")
        needed = dict.fromkeys(keys, 1)
        calculate = partial(collect, self._question, keys)
        return self._question.answer(calculate, lambda why: self._monte_carlo.wait(needed, False, why))

    def long_run(self, item: Any, *, mean: bool = False) -> Value:
        """The share of all rolls that give an item or tag, as rolls go on for ever; or its `mean` quantity a roll."""
        return self._long_run(*self._names.subject(item, self._listed), mean, self._question.budget())

    def long_runs(self, *, tags: bool = False) -> dict[Any, Value]:
        """The long run of each item, or each tag, that goes on dropping. They share a part of one budget."""
        budget = Budget(self._question.max_states // _SIDE_PART + 1)
        twins = {} if tags else stand_ins(self._question)
        rates: dict[Any, Number] = {} if tags else self._timeless_rates()
        lasting = {key_of(entry) for entry in self._question.graph.lasting if entry.serial >= 0}
        for key in self.tags_below if tags else self._reachable:
            if key not in twins and key not in rates and (tags or key in lasting or self._question.has_hooks):
                rates[key] = self._long_run(key, Tag(key) if tags else Items({key}), False, budget)  # type: ignore[arg-type]
        rates = {key: rates.get(twin, 0) for key, twin in twins.items()} | rates
        return {key: rate for key, rate in rates.items() if rate}

    def _timeless_rates(self) -> dict[Any, Number]:
        """For an item that no stock or counter bears on, every roll is like the first."""
        keys = timeless_items(self._question)
        first = self
        if keys and self.rolls > 1:
            question = copy(self._question)
            question.rolls = 1
            first = Odds(question)
        return {key: first[key].chance if key in first._listed else 0 for key in keys} if first._found else {}

    def _long_run(self, key: Hashable, observable: Observable, mean: bool, budget: Budget) -> Value:
        from lootwright.odds.markov.hitting_time import long_run

        calculate = partial(long_run, self._question, observable, mean, budget)
        estimate = lambda _: self._monte_carlo.long_run(isinstance(observable, Tag), key, mean)  # noqa: E731
        return self._number(self._question.answer(calculate, estimate))

    def paths(self, item: Any, most: int = 100) -> list[Route[Value]]:
        """The routes to an item, largest first. Their shares add up to 1, unless there are more than `most`."""
        from lootwright.odds.paths import routes

        def refuse(why: str) -> list[Route[Value]]:
            raise UsageError(f"the routes cannot be calculated, since {why}", "See them one by one with explain().")

        return self._question.answer(
            partial(routes, self._question, self.key(item), whole_number("most", most, 1)), refuse
        )

    @cached_property
    def _monte_carlo(self) -> "MonteCarlo":
        from lootwright.odds.monte_carlo import MonteCarlo

        return MonteCarlo(self._question)

    @cached_property
    def _order(self) -> list[Hashable]:
        if self._found is None:
            return sorted(self._listed, key=lambda key: -self._amounts[key].chance)
        keys = [key for key in self._reachable if key in self._listed]
        keys += [key for key in self._listed if key not in self._reachable]  # what a hook once left in a kept result
        return sorted(keys, key=lambda key: largest_first(self._listed[key][0]))

    @cached_property
    def _reachable(self) -> dict[Hashable, None]:
        tables = reversed(self._question.graph.tables)
        entries = (entry for table in tables for entry in own_entries(table) if entry.serial >= 0)
        return dict.fromkeys(key_of(entry) for entry in entries)

    def _can_reach(self, key: Hashable) -> bool:
        return key in self._reachable or self._question.has_hooks

    def _ever_dropped(self) -> list[Hashable]:
        """With state, an item may be out of reach at first; and an estimate does not list one that never came up."""
        is_whole = self._found is not None and not self.changes_over_time
        others = [] if is_whole else [key for key in self._reachable if key not in self._listed]
        return [*self, *filter(self._can_ever_drop, others)]

    def _can_ever_drop(self, key: Hashable) -> bool:
        question = self._question
        if is_switched_off(question, key):
            return False
        try:
            return bool(self.until(key).ever)
        except UsageError as error:
            cause = f'"{question.graph.giving[key][0].name}" never came up: {error.cause}'
            raise UsageError(cause, "Name the items to collect, or raise max_states.") from None

    def _estimate(self, reason: str) -> None:
        self.reason = reason
        self._amounts = self._monte_carlo.items()
        question = self._question
        with suppress(Inexact, RecursionError):  # another item's stock or pity may be all that was too much
            if self.changes_over_time and (keys := timeless_items(question)):
                found = look(question, Items(set(keys)), False, Budget(question.max_states // _SIDE_PART + 1))
                self._amounts |= {key: self._amount(found, key, False) for key in found.figures}

    def _answer(self, calculate: Callable[[bool], Answer], estimate: Callable[[str], Answer]) -> Answer:
        """What was too much for the items is not tried again."""
        return estimate(self.reason) if self._found is None else self._question.answer(calculate, estimate)

    def _amount(self, found: Found | None, key: Hashable, is_tag: bool) -> Amount[Value]:
        if found is None or key not in found.figures:
            return Amount(self._number(0), self._number(0), lambda: {0: self._number(1)})
        chance, mean = found.figures[key]
        return Amount(chance, mean, partial(self._distribution, found, key, is_tag))

    def _distribution(self, found: Found, key: Hashable, is_tag: bool) -> dict[int, Number]:
        def estimate(_: str) -> dict[int, Number]:
            return self._monte_carlo.amount_of(key, is_tag).distribution

        shares = self._question.answer(lambda _: found.shares(key, self._question.budget()), estimate)
        return shares if len(shares) > 1 else {total: self._number(share) for total, share in shares.items()}

    def _number(self, value: Number) -> Value:
        number: Value = value if type(value) is not int else _KINDS[self._question.fractions](value)
        return number

    def key(self, item: Any) -> Hashable:
        """What an item is listed as."""
        return self._names.item(item, self._listed)


class _Tags(_Amounts[Value]):
    def __init__(self, odds: Odds[Value]) -> None:
        self._odds = odds
        self._amounts: dict[str, Amount[Value]] = {}
        self._budget = odds._question.budget()  # for all the tags together

    def __getitem__(self, tag: str) -> Amount[Value]:
        odds, question = self._odds, self._odds._question
        if self.key(tag) not in self._amounts:
            self._amounts[tag] = odds._answer(
                lambda fractions: odds._amount(look(question, Tag(tag), fractions, self._budget), tag, True),
                lambda _: odds._monte_carlo.amount_of(tag, True),
            )
        return self._amounts[tag]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._listed)

    @cached_property
    def _listed(self) -> dict[Hashable, None]:  # type: ignore[override]
        tags = self._odds.tags_below
        return dict.fromkeys(
            sorted((tag for tag in tags if self[tag].chance), key=lambda tag: (-self[tag].chance, tag))
        )

    def key(self, name: Any) -> Hashable:
        return self._odds._names.tag(name)


def _worth(key: str, drop: Drop) -> float:
    value = drop.data.get(key, 0) if isinstance(drop.data, dict) else 0
    if not isinstance(value, int | float):
        raise UsageError(f'"{key}" is not a number in the data of "{drop.name}"', "Only a number has a mean.")
    stands_for_parts = drop.entry is not None and has_own(drop.entry, key)
    parts = [] if stands_for_parts else [part for each in drop.parts.values() for part in each]
    return value * drop.quantity + sum(_worth(key, part) for part in parts)
