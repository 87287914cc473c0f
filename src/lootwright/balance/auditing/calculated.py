"""Tests a log against exact odds, where each roll stands on its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import exp
from typing import TYPE_CHECKING

from lootwright.balance.auditing.log import Call, LoggedRoll
from lootwright.balance.auditing.verdicts import Comparison, binomial_p, mean_of, quantities_p
from lootwright.balance.measures import EMPTY, Subject
from lootwright.tables import Deck
from lootwright.tables.graph import reachable

if TYPE_CHECKING:
    from lootwright.odds import Odds

_CERTAIN = 1 - 1e-12


def marked(deck: Deck, table: str, groups: Mapping[Subject, frozenset[str]]) -> Deck:
    """With a tag for each group on the entries of its items, so that the odds tell the chance of any of them."""
    memberships = memberships_of(groups)
    tables = dict(deck.tables)
    for name in reachable([table], deck.children):
        if tables[name].entries:
            entries = tables[name].entries
            tagged = [
                it.replace(tags=[*it.tags, *map(repr, memberships.get(it.name, ()))]) if it.is_item else it
                for it in entries
            ]
            tables[name] = tables[name].replace(entries=tagged)
    return Deck(tables, deck.inputs) if groups else deck


def compare_rolls(
    table: str,
    rolls: Counter[LoggedRoll],
    odds: Mapping[Call, "Odds"],
    groups: Mapping[Subject, frozenset[str]],
    has_empty: bool,
    has_quantities: bool,
) -> Iterator[Comparison]:
    """Without `has_empty`, each chance is that in a roll which drops something."""
    sizes: Counter[Call] = Counter()
    hits: dict[Subject, Counter[Call]] = defaultdict(Counter)
    quantities: dict[str, dict[Call, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
    memberships = memberships_of(groups)
    for (call, drops), times in rolls.items():
        sizes[call] += times
        for subject in subjects_in([name for name, _ in drops], memberships):
            hits[subject][call] += times
        for name, quantity in drops:
            quantities[name][call][quantity] += times
    items = {Subject.item(item): None for each in odds.values() for item in each}
    for subject in {**items, **dict.fromkeys([*hits, *groups, *[EMPTY] * has_empty])}:
        chances = {call: _chance(each, subject, has_empty) for call, each in odds.items()}
        if (comparison := _rate(table, subject, sizes, hits[subject], chances)) is not None:
            yield comparison
    for name, seen in quantities.items() if has_quantities else ():
        if all(name in odds[call] and is_exact(odds[call], name) for call in seen):
            yield from _quantity(table, name, seen, odds)


def compare_totals(
    table: str, totals: Mapping[str, int], rolls: int, odds: "Odds", has_empty: bool
) -> Iterator[Comparison]:
    """For a log that tells only how much of each item dropped in all."""
    for name in {**{Subject.item(item).name: 0 for item in odds}, **totals}:
        shares = _positive(odds, name)
        scale = 1.0 if has_empty or not shares else 1 - odds.empty
        shares = {quantity: share / scale for quantity, share in shares.items()}
        total, chance = totals.get(name, 0), sum(shares.values())
        if not shares or (len(shares) == 1 and (total % max(shares) or total > rolls * max(shares))):
            p_value = 0.0
        elif len(shares) == 1:
            p_value = binomial_p(total // max(shares), rolls, chance)
        else:
            p_value = _chernoff_p({0: max(0.0, 1 - chance), **shares}, rolls, total)
        yield Comparison(table, "item", name, "total", total, rolls * chance * mean_of(shares), p_value)


def is_exact(odds: "Odds", name: str) -> bool:
    """Whether all its quantities could be listed."""
    return not hasattr(next(iter(odds[name].distribution.values())), "interval")


def memberships_of(groups: Mapping[Subject, frozenset[str]]) -> dict[str, list[Subject]]:
    """The groups that each item is in."""
    memberships = defaultdict(list)
    for subject, items in groups.items():
        for item in items:
            memberships[item].append(subject)
    return memberships


def subjects_in(names: list[str], memberships: Mapping[str, list[Subject]]) -> list[Subject]:
    """Those that a roll with these items counts for."""
    found = [Subject("item", name) for name in names] or [EMPTY]
    return found + list({subject: None for name in names for subject in memberships.get(name, ())})


def _chance(odds: "Odds", subject: Subject, has_empty: bool) -> float:
    if subject == EMPTY:
        return float(odds.empty)
    if subject.kind == "item":
        chance = float(odds[subject.name].chance) if subject.name in odds else 0.0
    else:
        chance = float(odds.tags[repr(subject)].chance)
    return chance if has_empty or not chance else chance / max(chance, 1 - odds.empty)


def _rate(
    table: str, subject: Subject, sizes: Counter[Call], hits: Counter[Call], chances: Mapping[Call, float]
) -> Comparison | None:
    """Where chances vary by row, their mean is tested: by Hoeffding's theorem that errs on the safe side."""
    expected = sum(sizes[call] * chance for call, chance in chances.items())
    uncertain = [call for call, chance in chances.items() if 0 < chance < _CERTAIN]
    if any(hits[call] != sizes[call] * round(chances[call]) for call in chances.keys() - uncertain):
        p_value = 0.0
    elif uncertain:
        trials = sum(sizes[call] for call in uncertain)
        chance = sum(sizes[call] * chances[call] for call in uncertain) / trials
        p_value = binomial_p(sum(hits[call] for call in uncertain), trials, chance)
    else:
        return None
    return Comparison(table, *subject, "rate", hits.total(), expected, p_value)


def _quantity(
    table: str, name: str, seen: Mapping[Call, Counter[int]], odds: Mapping[Call, "Odds"]
) -> Iterator[Comparison]:
    observed: Counter[int] = Counter()
    expected: dict[int, float] = defaultdict(float)
    is_possible = True
    for call, quantities in seen.items():
        shares = _positive(odds[call], name)
        scale = quantities.total() / (sum(shares.values()) or 1)
        for quantity, share in shares.items():
            expected[quantity] += share * scale
        observed.update(quantities)
        is_possible = is_possible and quantities.keys() <= shares.keys()
    if (p_value := quantities_p(observed, expected) if is_possible else 0.0) is not None:
        yield Comparison(table, "item", name, "quantity", mean_of(observed), mean_of(expected), p_value)


def _positive(odds: "Odds", name: str) -> dict[int, float]:
    distribution = odds[name].distribution if name in odds else {}
    return {quantity: float(share) for quantity, share in distribution.items() if quantity > 0 and share > 0}


def _chernoff_p(shares: Mapping[int, float], rolls: int, total: int) -> float:
    """A bound on the chance of a total this far out. Unlike a normal curve, it holds for rare large drops."""
    import numpy as np
    from scipy.optimize import minimize_scalar
    from scipy.special import logsumexp

    excess = (np.array(list(shares), dtype=float) - total / rolls) / max(shares)
    weights = np.array(list(shares.values()))
    best = minimize_scalar(lambda tilt: logsumexp(tilt * excess, b=weights), bounds=(-200, 200), method="bounded")
    return max(min(1.0, 2 * exp(rolls * min(0.0, best.fun))), 1e-300)
