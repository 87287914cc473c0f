"""Whether two decks of different make have the same exact odds."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from math import isclose
from typing import Any

from lootwright.balance.probes import other_inputs
from lootwright.errors import RollError
from lootwright.estimate import Estimate
from lootwright.tables import Deck
from lootwright.wording import percent

_TOLERANCE = 1e-6  # relative: files hold decimals
_PROBES = 12  # sets of inputs beside the defaults
_LATER_ROLLS = 3  # where one roll bears on the next


class Inexact(Exception):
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
        theirs = {inputs[name]: value for name, value in (defaults | given).items() if inputs[name] in other.inputs}
        for rolls in (1, _LATER_ROLLS):
            try:
                odds = deck.odds(table, rolls=rolls, inputs=given)
                wanted = dict(_figures(odds, items))
            except RollError:
                if not given:
                    raise
                break  # the deck is not meant for these inputs
            found = dict(_figures(other.odds(twin, rolls=rolls, inputs=theirs), {}))
            for figure in wanted | found:
                old, new = wanted.get(figure, 0), found.get(figure, 0)
                if not isclose(old, new, rel_tol=_TOLERANCE, abs_tol=1e-13):
                    where = "".join(f" with {name}={value}" for name, value in given.items())
                    values = [f"{each:.9g}" if figure.startswith("mean") else percent(each) for each in (old, new)]
                    return f'in table "{table}"{where}, the {figure} would be {values[1]}, not {values[0]}'
            if not odds.changes_over_time:
                break
    return None


def _figures(odds: Any, names: Mapping[str, str]) -> Iterator[tuple[str, float]]:
    figures = [("chance of nothing", odds.empty)]
    for item, amount in odds.items():
        name = f'"{names.get(item, item)}"'
        figures += [(f"chance of {name}", amount.chance), (f"mean of {name}", amount.mean)]
        figures += [(f"chance of {count} of {name}", each) for count, each in amount.distribution.items() if count]
    for figure, value in figures:
        if isinstance(value, Estimate):
            raise Inexact
        yield figure, value
