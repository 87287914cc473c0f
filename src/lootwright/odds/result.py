"""The odds of one table, and the questions that can be put to them."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from copy import copy
from fractions import Fraction
from functools import cached_property, partial
from math import inf
from operator import or_
from typing import TYPE_CHECKING, Any, Literal

from lootwright.advice import Advice
from lootwright.dealing.rules import Measure
from lootwright.errors import UsageError, whole_number
from lootwright.estimate import Method, method_of, proportion
from lootwright.formulas import plain
from lootwright.odds.building.builder import TOO_DEEP
from lootwright.odds.building.never_empty import never_empty
from lootwright.odds.building.observables import AnyDrop, Data, Items, Observable, Tag, Variables, key_of
from lootwright.odds.building.slicing import Slice, own_entries
from lootwright.odds.by_item import Found, affected_items, is_switched_off, look, stand_ins, timeless_items
from lootwright.odds.circuit.distributions import Distributions
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.events import Total, Wanted
from lootwright.odds.figures import Amount, Event, Route, Value, Wait, largest_first
from lootwright.odds.item_odds import ItemOdds
from lootwright.odds.names import Names
from lootwright.odds.question import HOOKS_LEFT_OUT, Answer, Question
from lootwright.tables import Drop
from lootwright.tables.drop import with_parts
from lootwright.tables.graph import reachable
from lootwright.tables.variables import check_variable

if TYPE_CHECKING:
    from lootwright.odds.monte_carlo import MonteCarlo

_KINDS: dict[bool, Number] = {True: Fraction, False: float}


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
    It is "without hooks" if the dealer has hooks, and the caller did not say whether to call them. Where all the
    items together are much work, each is calculated when it is first needed; `method` and a listing need them all.
    """

    def __init__(self, question: Question) -> None:
        self.table = question.table.name
        self.rolls = question.rolls
        self._question = question
        self._names = Names(question.deck)
        self._amounts: dict[Hashable, Amount[Value]] = {}
        self._long_runs: dict[Hashable, Value] = {}
        with question.one_purse():
            self._items = ItemOdds(question)
            if self._items.is_hopeless:
                self._listed  # noqa: B018 - a roll that fails does so here, as it does where odds are calculated

    @property
    def method(self) -> Method | Literal["without hooks"]:
        return "without hooks" if self._question.leaves_out_hooks else "estimated" if self.reason else "exact"

    @property
    def reason(self) -> str:
        self._items.figures  # noqa: B018
        return self._items.reason or HOOKS_LEFT_OUT * self._question.leaves_out_hooks

    @property
    def reasons_met(self) -> list[str]:
        """Why figures have been estimated so far. Unlike `reason`, it calculates nothing."""
        return list(dict.fromkeys(self._question.reasons))

    def __getitem__(self, item: Any) -> Amount[Value]:
        key = self.key(item)
        if key not in self._amounts:
            if (whole := self._items.whole) is not None:
                self._amounts[key] = self._amount(whole, key, False)
            elif not (key in self._known or self._question.has_hooks):
                self._amounts[key] = self._amount(None, key, False)
            elif found := self._items.of(key):
                self._amounts[key] = self._amount(*found, False)
            else:
                self._amounts[key] = self._monte_carlo.amount_of(key, False)
        return self._amounts[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._order)

    def __repr__(self) -> str:
        return f'<Odds of {len(self)} items from "{self.table}" ({self.method})>'

    @property
    def changes_over_time(self) -> bool:
        """Whether stock, `misses`, `once` or a variable can make a later roll differ from the first."""
        return self._question.table.facts.changes_over_time

    @cached_property
    def empty(self) -> Value:
        """The chance that nothing drops."""

        def calculate(fractions: bool) -> Value:
            budget = self._question.budget()
            whole = self._items.whole
            if not whole and self._question.table in never_empty(self._question.graph):
                return self._number(0)
            if not whole and self.rolls > 1 and (first := self._first_roll.empty) == 0 and method_of(first) == "exact":
                return first
            root = whole.root if whole else self._question.circuit(AnyDrop(), fractions, budget)
            shares = Distributions(lambda leaf: {int(leaf.key is not TOO_DEEP): 1}, budget, or_).of(root)
            return self._number(shares.get(0, 0) if 1 in shares else 1)

        def estimate(_: str) -> Number:
            return proportion(self._monte_carlo.tally.empty, self._monte_carlo.tally.trials)

        return self._answer(calculate, estimate)

    def amount(self, name: Any) -> Amount[Value]:
        """Of an item; or else of a tag."""
        key, observable = self._names.subject(name, self._known)
        return self.tags[name] if isinstance(observable, Tag) else self[key]

    @cached_property
    def tags_below(self) -> list[str]:
        """The tags of the entries that the table reaches."""
        return sorted({tag for entry in self._question.graph.entries for tag in entry.tags})

    def affected_by(self, tables: Container[str]) -> tuple[list[Any], list[str]]:
        """The items, and the tags, whose figures could move if these tables were edited. Nothing is calculated."""
        graph, whole = self._question.graph, self._items.whole
        items = [*self] if whole and not self.changes_over_time else affected_items(self._question, tables)
        return items, [tag for tag in self.tags_below if Slice(graph, Tag(tag)).looks_at(tables)]

    @cached_property
    def parts(self) -> set[Any]:
        """The items that the table reaches only as the parts of cards."""
        tables = reachable([self._question.table], lambda table: [it.child for it in table.entries if it.child])
        return set(self._reachable) - {key_of(it) for table in tables for it in own_entries(table) if it.serial >= 0}

    @cached_property
    def tags(self) -> Mapping[str, Amount[Value]]:
        """The same by tag: the chance of a drop that has it, and the quantity of all such drops."""
        return _Tags(self)

    @cached_property
    def variables(self) -> Mapping[str, Amount[Value]]:
        """Each variable after the rolls: its `mean`, its `distribution`, and the `chance` that it is not 0."""
        return _Variables(self)

    def mean_of(self, key: str) -> Value:
        """The mean total of a number in the drops' data, such as a price, each times its drop's quantity."""
        observable = Data(key)
        if not any(map(observable.may_mark, self._question.graph.entries)):
            self._names.check_data_key(key)

        def calculate(fractions: bool) -> Value:
            return self._number(
                look(self._question, observable, fractions, self._question.budget()).figures.get(key, (0, 0))[1]
            )

        return self._answer(
            calculate, lambda _: self._number(self._monte_carlo.mean_of(self._measure(Total("data", key))))
        )

    def distribution_of(self, key: str) -> dict[int | float, Value]:
        """The chance of each total of a number in the drops' data, in rising order. mean_of() is its mean."""
        self._names.check_data_key(key)
        return self._distribution_of(Total("data", key))

    def _distribution_of(self, total: Total) -> dict[Any, Value]:
        from lootwright.odds.joint import Joint

        def calculate(fractions: bool) -> dict[Any, Number]:
            if total.kind == "variable" and not fractions:
                found = [([*values.values()], chance) for values, chance in self._after(Variables([total.key]))]
            else:
                joint = Joint([total], [inf], budget := self._question.budget())
                found = joint.of(self._question.circuit(joint.observable, fractions, budget))
            return {value: chance if len(found) > 1 else self._number(1) for (value,), chance in found}

        def estimate(_: str) -> dict[Any, Number]:
            seen = self._monte_carlo.measured(self._measure(total))
            return {value: proportion(trials, seen.total()) for value, trials in seen.items()}

        shares: dict[Any, Any] = {}
        for value, chance in sorted(self._question.answer(calculate, estimate).items()):
            shares[plain(value)] = shares[plain(value)] + chance if plain(value) in shares else chance
        return shares

    def _after(self, seen: Variables) -> list[tuple[dict[str, int], float]]:
        from lootwright.odds.markov.schedule import variables_after

        return variables_after(self._question, seen, self._question.budget())

    def event(self, condition: str, *, card: Any = None, given: str | None = None) -> Event[Value]:
        """That a condition holds, such as "count('life') and total('price') > 100".

        With a `card`, it must hold for one drop of that name and its parts. With another condition `given`, the chance
        is among the results for which that one holds. A variable has its value after the rolls.
        """
        from lootwright.odds.joint import Outcomes

        wanted = Wanted(self._question.deck, self._question.inputs, condition, card, given)

        def calculate(fractions: bool) -> Number:
            shares: dict[Any, Number] = {}
            if not fractions and (seen := wanted.variables_alone):
                for values, chance in self._after(seen):
                    if (outcome := wanted.outcome([], values)) is not None:
                        shares[int(outcome)] = shares.get(int(outcome), 0) + chance
            else:
                outcomes = Outcomes(wanted, budget := self._question.budget())
                shares = outcomes.shares(self._question.circuit(outcomes.observable, fractions, budget))
            if not shares:
                raise wanted.never_given("never happens")
            return self._number(shares[1] / (shares[0] + shares[1]) if len(shares) > 1 else next(iter(shares)))

        def estimate(_: str) -> Number:
            seen = self._monte_carlo.measured(wanted.outcome)
            if not seen[True] + seen[False]:
                raise wanted.never_given(f"never came up in {seen.total():,} trials")
            return proportion(seen[True], seen[True] + seen[False])

        return Event(wanted, partial(self._question.answer, calculate, estimate))

    def until(self, item: Any, copies: int = 1) -> Wait[Value]:
        """The rolls until so many of an item or a tag have dropped in all, or an event has happened in so many."""
        from lootwright.odds.markov.hitting_time import until

        sought, key = self._sought(item)
        calculate = partial(until, self._question, sought, whole_number("copies", copies, 1))
        gain = self._measure(key)
        return self._question.answer(
            calculate, lambda why: self._monte_carlo.wait({key: copies}, lambda *rolled: [(key, gain(*rolled))], why)
        )

    def collect(self, items: Iterable[Any] | None = None) -> Wait[Value]:
        """The rolls until each of these items or tags has dropped; by default, each item that can."""
        from lootwright.odds.markov.hitting_time import collect

        if items is None:
            with self._question.one_purse():
                totals = [Total("item", key) for key in self._ever_dropped()]
        else:
            totals = list(dict.fromkeys(map(self._total, [items] if isinstance(items, str) else items)))
        if not totals:
            raise UsageError(f'there is nothing to collect from table "{self.table}"', "Check the inputs and filters.")

        def gains(drops: list[Drop], _: object) -> Iterator[tuple[Any, int]]:
            for _slot, drop in with_parts(drops):
                yield from [(("item", self._names.of(drop)), 1), *[(("tag", tag), 1) for tag in drop.tags]]

        calculate = partial(collect, self._question, totals)
        return self._question.answer(
            calculate, lambda why: self._monte_carlo.wait(dict.fromkeys(totals, 1), gains, why)
        )

    def long_run(self, item: Any, *, mean: bool = False) -> Value:
        """The share of all rolls with an item, tag or event, as rolls go on for ever; or its `mean` quantity a roll."""
        return self._long_run(*self._sought(item), mean)

    def long_run_beside_wait(self, item: Any) -> Value | None:
        """None where it would add nothing: every roll is like the first, or the wait is for variables."""
        is_of_drops = not (isinstance(item, Event) and item.wanted.variables_alone)
        return self.long_run(item) if self.changes_over_time and is_of_drops else None

    def long_runs(self, *, tags: bool = False) -> dict[Any, Value]:
        """The long run of each item, or each tag, that goes on dropping."""
        with self._question.one_purse():
            sought: dict[Hashable, Observable] = {tag: Tag(tag) for tag in self.tags_below if tags}
            sought |= {key: Items({key}) for key in self._reachable if not tags}
            rates = {key: self._long_run(it, Total.counting(key, it), False) for key, it in sought.items()}
        return {key: rate for key, rate in rates.items() if rate}

    def _total(self, name: Any) -> Total:
        return Total.counting(*self._names.subject(name, self._known))

    def _sought(self, name: Any) -> tuple[Observable | Wanted, Total | Wanted]:
        """As it is calculated, and as it is simulated."""
        if not isinstance(name, Event):
            key, observable = self._names.subject(name, self._known)
            return observable, Total.counting(key, observable)
        if name.wanted.given is not None:
            raise UsageError("only the chance of an event can take something as given", 'Join the two with "and".')
        wanted = name.wanted.with_inputs(self._question.deck, self._question.inputs)
        return wanted, wanted

    def _measure(self, sought: Total | Wanted) -> Measure:
        if isinstance(sought, Wanted):
            return sought.outcome
        return lambda drops, variables: sought.of(drops, self._names, variables)

    def _long_run(self, sought: Observable | Wanted, key: Total | Wanted, mean: bool) -> Value:
        from lootwright.odds.markov.long_run import long_run

        question = self._question
        with question.one_purse():
            if isinstance(key, Total) and key.kind == "item" and not question.has_hooks:
                if key.key not in self._lasting:
                    return self._number(0)
                if key.key in self._timeless and (first := self._first_roll[key.key]).method == "exact":
                    return first.mean if mean else first.chance
                twin = self._stand_ins.get(key.key, key.key)
                sought, key = Items({twin}), Total("item", twin)
            if (key, mean) not in self._long_runs:
                calculate = partial(long_run, question, sought, mean)
                rate = question.answer(calculate, partial(self._estimated_long_run, key, mean))
                self._long_runs[key, mean] = self._number(rate)
        return self._long_runs[key, mean]

    def _estimated_long_run(self, key: Total | Wanted, mean: bool, _: str) -> Number:
        if isinstance(key, Total) and key.kind == "tag":
            rate = self._sum_of_items(key.key, mean, lambda it: self._long_run(Items({it}), Total("item", it), mean))
            if rate is not None:
                return rate
        return self._monte_carlo.long_run(key, mean)

    def _estimated_tag(self, tag: str, _: str) -> Amount[Value]:
        simulated = self._monte_carlo.amount_of(tag, True)
        chance = self._sum_of_items(tag, False, lambda it: self[it].chance, self.rolls)
        mean = self._sum_of_items(tag, True, lambda it: self[it].mean)
        if mean is None:
            return simulated
        return Amount(simulated.chance if chance is None else chance, mean, lambda: simulated.distribution)

    def _sum_of_items(self, tag: str, is_mean: bool, figure: Callable[[Any], Number], rolls: int = 1) -> Number:
        """A tag's figure, if its items' are exact and add up to it, or else None. Each may need less state."""
        keys = None if self._items.is_hopeless or self._question.dealer else self._question.graph.items_of(tag)
        if keys is None or not (is_mean or len(keys) == 1 or (rolls == 1 and self._question.has_one_drop)):
            return None
        total: Number = self._number(0)
        for key in filter(keys.__contains__, self._reachable):
            if method_of(value := figure(key)) != "exact":
                return None
            total += value
        return total

    @cached_property
    def _lasting(self) -> set[Hashable]:
        return {key_of(entry) for entry in self._question.graph.lasting if entry.serial >= 0}

    @cached_property
    def _timeless(self) -> set[Hashable]:
        """For an item that no stock or counter bears on, every roll is like the first."""
        return set(timeless_items(self._question))

    @cached_property
    def _stand_ins(self) -> dict[Hashable, Hashable]:
        return stand_ins(self._question)

    @cached_property
    def _first_roll(self) -> "Odds[Value]":
        question = copy(self._question)
        question.rolls = 1
        return self if self.rolls == 1 else Odds(question)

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
        if self._items.figures is not self._listed:
            return sorted(self._listed, key=lambda key: -self[key].chance)
        keys = [key for key in self._reachable if key in self._listed]
        keys += [key for key in self._listed if key not in self._reachable]  # what a hook once left in a kept result
        return sorted(keys, key=lambda key: largest_first(self._items.figures[key][0]))

    @cached_property
    def _reachable(self) -> dict[Hashable, None]:
        tables = reversed(self._question.graph.tables)
        entries = (entry for table in tables for entry in own_entries(table) if entry.serial >= 0)
        return dict.fromkeys(key_of(entry) for entry in entries)

    @cached_property
    def _listed(self) -> Mapping[Hashable, Any]:  # type: ignore[override]
        figures = self._items.figures
        if not self._items.reason:
            return figures
        return {**{key: None for key in self._monte_carlo.items if not self._items.of(key)}, **figures}

    @cached_property
    def _known(self) -> Container[Hashable]:
        """What may be listed, as far as is known with no more work. A hook can give what no entry does."""
        is_listed = self._question.has_hooks or self._items.whole is not None
        return self._listed if is_listed else self._question.graph.giving

    def _ever_dropped(self) -> list[Hashable]:
        """With state, an item may be out of reach at first; and an estimate does not list one that never came up."""
        is_whole = self._listed is self._items.figures and not self.changes_over_time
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
            fix = Advice("Name the items to collect", Advice(", or raise max_states", page=""), ".")
            raise UsageError(cause, fix) from None

    def _answer(self, calculate: Callable[[bool], Answer], estimate: Callable[[str], Answer]) -> Answer:
        """What is too much for any item is not tried again."""
        return estimate(self._items.reason) if self._items.is_hopeless else self._question.answer(calculate, estimate)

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
        return self._names.item(item, self._known)


class _Tags(_Amounts[Value]):
    def __init__(self, odds: Odds[Value]) -> None:
        self._odds = odds
        self._amounts: dict[str, Amount[Value]] = {}

    def __getitem__(self, tag: str) -> Amount[Value]:
        odds, question = self._odds, self._odds._question
        if self.key(tag) not in self._amounts:
            self._amounts[tag] = odds._answer(
                lambda fractions: odds._amount(look(question, Tag(tag), fractions, question.budget()), tag, True),
                partial(odds._estimated_tag, tag),
            )
        return self._amounts[tag]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._listed)

    @cached_property
    def _listed(self) -> dict[Hashable, None]:  # type: ignore[override]
        tags = self._odds.tags_below
        with self._odds._question.one_purse():
            listed = [tag for tag in tags if self[tag].chance]
        return dict.fromkeys(sorted(listed, key=lambda tag: (-self[tag].chance, tag)))

    def key(self, name: Any) -> Hashable:
        return self._odds._names.tag(name)


class _Variables(Mapping[str, Amount[Value]]):
    def __init__(self, odds: Odds[Value]) -> None:
        self._odds, self._known = odds, odds._question.deck.variables
        self._amounts: dict[str, Amount[Value]] = {}

    def __getitem__(self, name: str) -> Amount[Value]:
        check_variable(self._known, name)
        if name not in self._amounts:
            odds, total = self._odds, Total("variable", name)
            shares = odds._distribution_of(total)
            if method_of(*shares.values()) == "exact":
                chance = sum([share for value, share in shares.items() if value]) if 0 in shares else 1
                mean = sum([value * share for value, share in shares.items()])
            else:
                chance = odds.event(f"{name} != 0").chance
                mean = odds._monte_carlo.mean_of(odds._measure(total))
            self._amounts[name] = Amount(odds._number(chance), odds._number(mean), lambda: shares)
        return self._amounts[name]

    def __contains__(self, name: object) -> bool:
        return name in self._known

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)
