"""Where a question about odds begins."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal, Protocol, overload

from lootwright.dealing.rules import Dealer
from lootwright.odds.progress import each_done
from lootwright.odds.question import Question
from lootwright.odds.result import Odds
from lootwright.purse import one_purse
from lootwright.tables import Deck
from lootwright.tables.mixes import Rolled


class AsksOdds(Protocol):
    """The signature of deck.odds() and dealer.odds()."""

    @overload
    def __call__(
        self,
        table: Rolled = None,
        /,
        *,
        rolls: int = ...,
        fractions: Literal[False] = False,
        inputs: Mapping[str, object] | None = None,
        only: object = None,
        exclude: object = None,
        max_states: int | None = ...,
        call_hooks: bool | None = None,
        **named_inputs: object,
    ) -> Odds[float]: ...

    @overload
    def __call__(
        self,
        table: Rolled = None,
        /,
        *,
        rolls: int = ...,
        fractions: bool,
        inputs: Mapping[str, object] | None = None,
        only: object = None,
        exclude: object = None,
        max_states: int | None = ...,
        call_hooks: bool | None = None,
        **named_inputs: object,
    ) -> Odds[float | Fraction]: ...


def odds(
    source: Deck | Dealer,
    table: Rolled = None,
    /,
    *,
    rolls: int = 1,
    fractions: bool = False,
    inputs: Mapping[str, Any] | None = None,
    only: Any = None,
    exclude: Any = None,
    max_states: int | None = None,
    call_hooks: bool | None = None,
    **named_inputs: Any,
) -> Odds:
    """The odds of the next so many rolls: of a new dealer, or of this one as it stands.

    In place of a table, a mix such as {"goblin": 10, "boss": 1} makes those rolls one. `inputs` is for inputs that have
    the name of an option. Past `max_states`, the odds are estimated. So they are with `call_hooks`, which calls a
    dealer's hooks on a copy of it, many thousands of times.
    """
    given = {**(inputs or {}), **named_inputs}
    options: dict[str, Any] = {"rolls": rolls, "fractions": fractions, "only": only, "exclude": exclude}
    return Odds(Question(source, table, given, max_states=max_states, call_hooks=call_hooks, **options))


def sweep(source: Deck | Dealer, table: Rolled, name: str, values: Iterable[Any], /, **options: Any) -> dict[Any, Odds]:
    """The odds at each value of one input. The options are those of deck.odds()."""
    inputs = options.pop("inputs", None) or {}
    if name not in (odds.__kwdefaults__ or ()):
        options.pop(name, None)
    with one_purse(options.get("max_states")):
        return each_done(lambda value: odds(source, table, inputs={**inputs, name: value}, **options), list(values))
