"""Events: conditions on what drops, with their names looked up in a deck."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from lootwright.errors import UsageError, did_you_mean
from lootwright.formulas import arithmetic, nodes
from lootwright.formulas.condition import Condition
from lootwright.odds.building.numbers import not_a_number
from lootwright.odds.building.observables import Observable, Tag, Variables
from lootwright.odds.names import Names
from lootwright.tables import Deck, Drop
from lootwright.tables.drop import with_parts
from lootwright.tables.parts import has_own


class NeverGiven(UsageError):
    """What was given does not happen, so the event has no chance to speak of."""


class Total(NamedTuple):
    """The quantity of an item or tag; the sum of a number in data, each times its drop's quantity; or a variable."""

    kind: Literal["item", "tag", "data", "variable"]
    key: Any

    @classmethod
    def counting(cls, key: Any, observable: Observable) -> "Total":
        return cls("tag" if isinstance(observable, Tag) else "item", key)

    def of(self, drops: Iterable[Drop], names: Names, variables: Mapping[str, int]) -> Any:
        if self.kind == "variable":
            return variables[self.key]
        if self.kind == "data":
            return sum([_worth(self.key, drop) for drop in drops])
        if self.kind == "tag":
            return sum([drop.quantity for _, drop in with_parts(drops) if self.key in drop.tags])
        return sum([drop.quantity for _, drop in with_parts(drops) if names.of(drop) == self.key])


class Test:
    """One condition, with the `totals` that it reads, by its names for them."""

    def __init__(self, text: Any, names: Names, inputs: Mapping[str, Any], variables: Collection[str]) -> None:
        if not isinstance(text, str):
            raise UsageError(f"an event is text, not {text!r:.40}", "Write \"count('life') and count('fire') >= 2\".")
        self.condition = Condition(text)
        self.totals: dict[str, Total] = {}
        self._inputs = inputs
        self._known: dict[Hashable, bool] = {}
        for node in self.condition.nodes():
            if isinstance(node, nodes.Name) and node.name not in inputs:
                is_variable = node.name in variables
                self.totals[node.name] = (
                    Total("variable", node.name) if is_variable else self._total(node, names, variables)
                )

    def holds(self, values: Sequence[Any]) -> bool:
        """With these values of its totals."""
        if (key := tuple(values)) not in self._known:
            if len(self._known) > 100_000:
                self._known.clear()
            value = self.condition.evaluate({**self._inputs, **dict(zip(self.totals, values, strict=True))})
            if isinstance(value, str | tuple):
                fix = "Write count('life') for an item or a tag, and total('price') for a number in data."
                raise UsageError(f'the event "{self.condition.text}" is neither true nor false', fix)
            self._known[key] = bool(value)
        return self._known[key]

    def is_met(self, drops: list[Drop], names: Names, variables: Mapping[str, int]) -> bool:
        return self.holds([total.of(drops, names, variables) for total in self.totals.values()])

    def _total(self, node: nodes.Name, names: Names, variables: Collection[str]) -> Total:
        function, colon, name = node.name.partition(":")
        try:
            if not colon:
                inputs = (
                    did_you_mean(node.name, known, "inputs" + " and variables" * bool(variables))
                    if (known := [*self._inputs, *variables])
                    else ""
                )
                fix = f"For an item or a tag, write count('{node.name}'). {inputs}"
                raise UsageError(f'there is no input{" or variable" * bool(variables)} "{node.name}"', fix.strip())
            if function == "count":
                return Total.counting(*names.subject(name, ()))
            names.check_data_key(name)
            return Total("data", name)
        except UsageError as error:
            failure = arithmetic.NoValue(error.cause, error.fix)
            failure.offset = node.offset
            raise self.condition.error(failure) from None


class Wanted:
    """An event: its `test` holds for all the drops, or for at least one that is the `card`, with its parts.

    If something is `given`, only the results for which that holds are counted.
    """

    def __init__(self, deck: Deck, inputs: Mapping[str, Any], text: str, card: Any = None, given: str | None = None):
        self._names = Names(deck)
        self.test = Test(text, self._names, inputs, deck.variables)
        self.given = None if given is None else Test(given, self._names, inputs, deck.variables)
        self.card = None if card is None else self._card(deck, card)
        if card is not None and not self.test.totals.keys().isdisjoint(deck.variables):
            raise UsageError("a variable is no part of one card", "Leave the card out, or take the variable as given.")

    @property
    def tests(self) -> list[Test]:
        return [self.test, *filter(None, [self.given])]

    @property
    def variables_alone(self) -> Variables | None:
        """What it sees, if that is nothing of the drops."""
        totals = [total for test in self.tests for total in test.totals.values()]
        if self.card is not None or not totals or any(total.kind != "variable" for total in totals):
            return None
        return Variables([total.key for total in totals], tuple([test.condition for test in self.tests]))

    def with_inputs(self, deck: Deck, inputs: Mapping[str, Any]) -> "Wanted":
        """The same event with nothing given, for another question."""
        return Wanted(deck, inputs, self.test.condition.text, self.card)

    def outcome(self, drops: list[Drop], variables: Mapping[str, int]) -> bool | None:
        """None if what is given does not hold."""
        names = self._names
        if self.given is not None and not self.given.is_met(drops, names, variables):
            return None
        if self.card is None:
            return self.test.is_met(drops, names, variables)
        return any(
            names.of(drop) == self.card and self.test.is_met([drop], names, variables) for _, drop in with_parts(drops)
        )

    def never_given(self, how: str) -> UsageError:
        assert self.given is not None
        return NeverGiven(f'"{self.given.condition.text}" {how}, so it cannot be given', "Check it, and the inputs.")

    def _card(self, deck: Deck, card: Any) -> Hashable:
        try:
            return self._names.item(card, ())
        except KeyError:
            cards = [name for name, table in deck.tables.items() if table.slots]
            fix = did_you_mean(str(card), dict.fromkeys([*cards, *deck.item_names]), "cards and items")
            raise UsageError(f'the deck has no card or item "{card}"', fix) from None


def wanted_if_any(
    deck: Deck, inputs: Mapping[str, Any], text: str | None, card: Any, given: str | None
) -> Wanted | None:
    if text is None and (card is not None or given is not None):
        option = "given" if card is None else "card"
        raise UsageError(f"{option} goes with an event", f"Add one, or leave {option} out.")
    return None if text is None else Wanted(deck, inputs, text, card, given)


def described(text: str, card: Any, given: str | None) -> str:
    return text + ("" if card is None else f" on one {card}") + ("" if given is None else f", given {given}")


def _worth(key: str, drop: Drop) -> Any:
    value = drop.data.get(key, 0) if isinstance(drop.data, dict) else 0
    if not isinstance(value, int | float):
        raise not_a_number(key, drop.name)
    stands_for_parts = drop.entry is not None and has_own(drop.entry, key)
    parts = [] if stands_for_parts else [part for each in drop.parts.values() for part in each]
    return arithmetic.number(value) * drop.quantity + sum([_worth(key, part) for part in parts])
