"""Picks that can never be filled, and counters in tables of several picks."""

from collections.abc import Iterator, Mapping
from math import gcd, inf

from lootwright.balance.checking.cases import Cases
from lootwright.balance.checking.dead_entries import Deaths
from lootwright.balance.checking.remarks import Draft, draft
from lootwright.tables import Entry, Table
from lootwright.tables.analysis import used_picks


def check_picks(deaths: Deaths, cases: Mapping[str, Cases]) -> Iterator[Draft]:
    for name, table in deaths.deck.tables.items():
        if "picks" not in table.given:
            continue
        budgets = cases[name].values(table.picks)
        living = deaths.living(name)
        if budgets is not None and (why := _shortfall(deaths, table, living, {each // 1 for each in budgets})):
            yield draft("warning", "unfilled-picks", table.origin.inside("picks"), *why)
        spent = used_picks(table, lambda entry: entry.when is None and entry.stock is None)
        if max(budgets or [inf]) - spent >= 2:
            yield from _counters(table)


def _counters(table: Table) -> Iterator[Draft]:
    for index, entry in enumerate(table.entries):
        is_prd = entry.chance is not None and not any("misses" in formula.text for _, formula in entry.formulas())
        if entry.counts_misses and not is_prd:  # prd() in a chance gives just the rate that it promises
            cause = f'"misses" of "{entry.name}" counts rolls, not picks, and a roll here may have several picks'
            fix = 'For a ten-pull, keep one pick here, and roll this table from an entry with "quantity: 10".'
            yield draft("warning", "misses", table.entry_origin(index), cause, fix)


def _shortfall(deaths: Deaths, table: Table, living: list[Entry], budgets: set[int]) -> tuple[str, str] | None:
    """The cause and the fix, if the largest budget can never be spent."""
    most = max(budgets)
    weighted = [entry for entry in living if entry.is_weighted]
    always = [entry.cost for entry in living if entry.always]
    if not weighted:
        if most <= max(1, sum(always)):
            return None
        fix = 'A "chance" is tried once in a roll. To try it again, roll this table from an entry with a quantity.'
        return "its picks go unused, since no entry that can drop has a weight", fix
    capacities = [(sum(entry.cost * _most_hits(table, entry) for entry in weighted), '"unique" and "stock" allow')]
    dearest = max(entry.cost for entry in weighted)
    wastes = table.on_repeat is not None and any(entry.unique for entry in weighted)
    if not wastes and (gifts := _sure_gifts(deaths, table, weighted)) is not None:
        capacities.append((dearest * (table.max_drops or inf), '"max_drops" allows'))
        capacities.append((dearest * len(gifts) if table.distinct and "" not in gifts else inf, '"distinct" allows'))
    capacity, rule = min(capacities)
    if most > capacity + sum(always):
        cause = f"a roll may have {most} picks, but {rule} only {capacity + sum(always)} to be filled"
        return cause, 'Lower "picks", or add entries.'
    step = gcd(*always, *(entry.cost for entry in weighted))
    if all(budget % step for budget in budgets):
        return f"every cost is a multiple of {step}, so some picks are always left over", 'Change "picks" or a cost.'
    return None


def _most_hits(table: Table, entry: Entry) -> float:
    if entry.unique:
        return inf if table.on_repeat else 1  # with `skip`, picks are wasted on purpose
    return inf if entry.stock is None else entry.stock


def _sure_gifts(deaths: Deaths, top: Table, entries: list[Entry]) -> set[str] | None:
    """If every hit of these entries gives a drop: what `distinct` would count each as, or "" if as nothing."""
    gifts: set[str] = set()
    seen: set[tuple[str, str]] = set()
    waiting = [(entry, "") for entry in entries]
    for entry, label in waiting:
        if isinstance(top.distinct, tuple):
            label = label or next((tag for tag in entry.tags if tag in top.distinct), "")
        if entry.nothing or not entry.is_weighted or (entry.quantity.constant or 0) < 1:
            return None
        if entry.table is None or deaths.deck.tables[entry.table].slots:
            gifts.add(entry.name if top.distinct is True else label)
        elif (entry.table, label) not in seen:
            seen.add((entry.table, label))
            table, living = deaths.deck.tables[entry.table], deaths.living(entry.table)
            if table.let or (table.picks.constant or 0) < max((each.cost for each in living), default=1):
                return None
            waiting += [(each, label) for each in living]
    return gifts
