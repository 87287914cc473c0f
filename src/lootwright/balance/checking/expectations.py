"""A deck's own `expect` list, held against its odds."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lootwright.advice import Advice, joined
from lootwright.balance.checking.remarks import Draft, draft
from lootwright.balance.measures import EXACTNESS, MEASURE_WORDS, figure, shown, subject_of
from lootwright.errors import LootwrightError, Problem
from lootwright.estimate import Estimate, interval_of
from lootwright.formulas import plain
from lootwright.tables import Deck
from lootwright.tables.expectation import MEASURES, Bounds, Expectation
from lootwright.tables.mixes import mix_name
from lootwright.tables.origin import Origin

if TYPE_CHECKING:
    from lootwright.odds import Odds


def check_expectations(deck: Deck) -> Iterator[Draft]:
    known: dict[Any, Odds] = {}
    for index, each in enumerate(deck.expect):
        origin = each.origin if each.origin.path else Origin(None, ("expect", index))
        event, given = (None if it is None else it.text for it in (each.event, each.given_))
        try:
            subject = subject_of(deck, each.item, each.tag, event, each.card, given, each.collect)
        except LootwrightError as error:
            yield draft("error", "expect", origin, error.cause, error.fix)
            continue
        question = repr(each.rolled), each.rolls, repr(each.with_)
        for measure in MEASURES:
            if (bounds := getattr(each, measure)) is None:
                continue
            what = f"the {MEASURE_WORDS[measure]} of {subject} {_circumstances(each, measure)}"
            try:
                if question not in known:
                    known[question] = deck.odds(each.rolled, rolls=each.rolls, inputs=each.with_)
                found = figure(deck, known[question], subject, measure)
            except LootwrightError as error:
                why = str(Problem(error.cause, place=error.place._replace(text="")))
                yield draft(
                    "error", "expect", origin, f"{what} cannot be found", joined(" ", filter(None, [why, error.fix]))
                )
            else:
                yield from _judged(origin.inside(measure), what, measure, found, bounds)


def _judged(origin: Origin, what: str, measure: str, found: float, bounds: Bounds) -> Iterator[Draft]:
    """An estimate fails only if its whole interval is out of bounds."""
    low, high = (float(end) if end < 1e300 else 1e300 for end in bounds[:2])
    low, high = low * (1 - EXACTNESS), high * (1 + EXACTNESS)
    least, most = interval_of(found)
    if low <= least and most <= high:
        return
    digits = next((n for n in range(4, 12) if not low <= float(f"{found:.{n}g}") <= high), 4)
    value = shown(measure, found, digits)
    if isinstance(found, Estimate):
        value = f"estimated at {shown(measure, least, 4)} to {shown(measure, most, 4)}"
    if most < low or high < least:
        fix = Advice("Change the deck (", Advice("lootwright tune", page="Study"), " finds the value), or the bounds.")
        if bounds.low == bounds.high:
            fix = Advice(fix, " One number must be met exactly: for a range, write low..high.")
        yield draft("error", "expect", origin, f"{what} is {value}, not {bounds.text}", fix)
    else:
        cause = f"{what} is {value}, which may or may not be within {bounds.text}"
        yield draft(
            "warning", "expect", origin, cause, "It is too large to calculate. Widen the bounds, or raise max_states."
        )


def _circumstances(expectation: Expectation, measure: str) -> str:
    text = f'from "{mix_name(expectation.mix) if expectation.mix else expectation.table}"'
    if expectation.rolls > 1 and measure != "until":
        text += f" in {expectation.rolls:,} rolls"
    inputs = ", ".join(f"{name}={plain(value)}" for name, value in expectation.with_.items())
    return f"{text} with {inputs}" if inputs else text
