"""Whether two decks of different make have the same exact odds."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from math import isclose
from typing import TYPE_CHECKING

from lootwright.balance.probes import other_inputs
from lootwright.errors import RollError
from lootwright.estimate import Estimate
from lootwright.tables import Deck
from lootwright.wording import percent

if TYPE_CHECKING:
    from lootwright.odds import Odds

_TOLERANCE = 1e-6  # relative: files hold decimals
_PROBES = 12  # sets of inputs beside the defaults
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
) -> str | None:
    """The first figure of a table that its twin does not have, in words. `items` and `inputs` are their names there.

    Each item's chance, mean and distribution are compared, and the chance of nothing: at the default inputs, and
    at those where a formula turns.
    """
    inputs = {name: name for name in deck.inputs} if inputs is None else inputs
    formulas = [formula for name in deck.tables_under(table) for _, formula in deck.tables[name].all_formulas()]
    defaults = {name: deck.inputs[name] for name in inputs}
    for given in chain([{}], islice(other_inputs(formulas, defaults), _PROBES)):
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
