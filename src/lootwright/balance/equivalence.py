"""Whether two decks of different make have the same exact odds."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from math import isclose
from typing import TYPE_CHECKING

from lootwright.balance.probes import each_once, other_inputs, switching_inputs, values_to_try
from lootwright.errors import RollError
from lootwright.estimate import Estimate
from lootwright.tables import Deck
from lootwright.wording import percent

if TYPE_CHECKING:
    from lootwright.odds import Odds

_TOLERANCE = 1e-6  # relative: files hold decimals
_PROBES = 12  # combinations of inputs, where there are few single values to try
_LATER_ROLLS = 3  # where one roll bears on the next


class Unprovable(Exception):
    """The odds can only be estimated, which proves nothing."""


def odds_difference(
    deck: Deck,
    table: str,
    other: Deck,
    twin: str,
    items: Mapping[str, str] = {},
    inputs: Mapping[str, str] | None = None,
    largest: Mapping[str, int] = {},
) -> str | None:
    """The first figure of a table that its twin does not have, in words. `items` and `inputs` are their names there.
    Some inputs may have a `largest` value.

    Each item's chance, mean and distribution are compared, and the chance of nothing: at the default inputs, at
    each value where a formula of either deck turns, and with each entry switched on and off.
    """
    inputs = {name: name for name in deck.inputs} if inputs is None else inputs
    defaults = {name: deck.inputs[name] for name in inputs}
    values = values_to_try([deck, other], [table, twin], defaults)
    values = {name: [it for it in each if name not in largest or it <= largest[name]] for name, each in values.items()}
    shared = {name: each for name, each in values.items() if type(other.inputs.get(name)) is type(defaults[name])}
    probes = [*switching_inputs(deck, table, {}, values), *switching_inputs(other, twin, {}, shared)]
    probes += [{name: value} for name in values for value in values[name]]
    for given in each_once([{}, *probes, *islice(other_inputs(values), _PROBES)]):
        theirs = {
            inputs[name]: int(value) if _is_level(value, other.inputs[inputs[name]]) else value
            for name, value in (defaults | given).items()
            if inputs[name] in other.inputs
        }
        try:
            found = _difference(
                partial(deck.odds, table, inputs=given), partial(other.odds, twin, inputs=theirs), items
            )
        except (RollError, Unprovable):
            if not given:
                raise
            continue  # the deck is not meant for these inputs
        if found:
            where = "".join(f" with {name}={value}" for name, value in given.items())
            return f'in table "{table}"{where}, the {found}'
    return None


def _is_level(value: object, default: object) -> bool:
    """Whether a switch of ours is a number there, as an enchantment is."""
    return isinstance(value, bool) and not isinstance(default, bool)


def _difference(ask: Callable[..., "Odds"], ask_twin: Callable[..., "Odds"], items: Mapping[str, str]) -> str | None:
    for rolls in (1, _LATER_ROLLS):
        odds, twin = ask(rolls=rolls), ask_twin(rolls=rolls)
        wanted, found = dict(_figures(odds, items)), dict(_figures(twin, {}))
        for figure in wanted | found:
            old, new = wanted.get(figure, 0), found.get(figure, 0)
            if not isclose(old, new, rel_tol=_TOLERANCE, abs_tol=1e-13):
                values = [f"{each:.9g}" if figure.startswith("mean") else percent(each) for each in (old, new)]
                return f"{figure} would be {values[1]}, not {values[0]}"
        if not (odds.changes_over_time or twin.changes_over_time):
            break
    return None


def _figures(odds: "Odds", names: Mapping[str, str]) -> Iterator[tuple[str, float]]:
    figures = [("chance of nothing", odds.empty)]
    for item, amount in odds.items():
        name = f'"{names.get(item, item)}"'
        figures += [(f"chance of {name}", amount.chance), (f"mean of {name}", amount.mean)]
        figures += [(f"chance of {count} of {name}", each) for count, each in amount.distribution.items() if count]
    for figure, value in figures:
        if isinstance(value, Estimate):
            raise Unprovable
        yield figure, value
