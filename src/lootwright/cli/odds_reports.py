"""What `lootwright odds` says in answer to each question."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from math import inf
from typing import Any, NamedTuple

from lootwright.cli.reports import Chart, Grid, Report
from lootwright.estimate import method_of
from lootwright.formulas import plain
from lootwright.odds import Amount, Odds, Wait
from lootwright.wording import as_json, number, one_in, percent

_FEW_TAGS = 20
_MOST_ROUTES = 1_000
_SHOWN_ROUTES = 30
_POINTS = 200
_QUANTILES = {"median": "half of players", "p90": "90% of players", "p99": "99% of players"}
ESTIMATED = "Figures with ~ are estimated by simulation, and ± is the reach of a 95% interval."


class View(NamedTuple):
    options: dict[str, Any]  # those of deck.odds()
    items: tuple[str, ...]
    tags: bool | None
    means_of: tuple[str, ...]
    copies: int
    form: str
    state: str | None


def rates(odds: Odds, view: View) -> Report:
    groups = _groups(odds, view)
    long_runs = {kind: odds.long_runs(tags=kind == "tag") for kind in groups} if odds.changes_over_time else {}
    fields: dict[str, dict[str, dict[str, Any]]] = {}
    for kind, group in groups.items():
        later = long_runs.get(kind, {})
        if not view.items:  # what cannot drop at first
            group |= {name: (odds.tags if kind == "tag" else odds)[name] for name in later if name not in group}
        fields[kind] = {
            name: {"chance": each.chance, "mean": each.mean} | ({"long_run": later.get(name, 0)} if long_runs else {})
            for name, each in group.items()
        }
    facts = {"empty": odds.empty, **{f"mean_{key}": odds.mean_of(key) for key in view.means_of}}
    figures = [value for group in fields.values() for each in group.values() for value in each.values()]

    total = sum(float(each.mean) for each in odds.values())
    notes = [f"Items in all, on average: {'~' * (odds.method != 'exact')}{number(total)}."]
    notes[0] += f" Nothing drops: {percent(odds.empty)}."
    notes += [f"Total {key}, on average: {number(facts[f'mean_{key}'])}." for key in view.means_of]
    if long_runs:
        notes.append(
            'Stock, pity or a kept result makes later rolls differ. "long run" is the rate that they settle at.'
        )
    notes += _method_notes(odds, *figures, *facts.values())
    listed = {f"{kind}s": {str(name): as_json(each) for name, each in group.items()} for kind, group in fields.items()}
    json = {**_header(odds, odds.method), "changes_over_time": odds.changes_over_time, **as_json(facts), **listed}
    records = [
        {"item": str(name), **as_json(each), **({"kind": kind} if view.tags else {}), "method": odds.method}
        for kind, group in fields.items()
        for name, each in group.items()
    ]
    chances = [float(each["chance"]) for each in fields["item"].values()]
    chart = Chart("ranking", list(fields["item"]), {"": chances}, "", "chance of at least one")
    grids = [rate_grid(kind, group) for kind, group in reversed(fields.items())]
    return Report(_title(odds, _span(odds, view), view, odds.method), grids, notes, json, records, lambda: chart)


def distribution(odds: Odds, name: str, view: View) -> Report:
    amount = odds.amount(name)
    shares = amount.distribution
    method = method_of(*shares.values())
    tails = list(accumulate(reversed(shares.values())))[::-1]
    tails[0] = type(tails[0])(1)  # whatever the rounding, or the end of an endless list that is left off
    rows = [
        [f"{quantity:,}", percent(chance), percent(tail)]
        for (quantity, chance), tail in zip(shares.items(), tails, strict=True)
    ]
    width = 3 if method == "exact" else 2  # a sum of estimates would lack its interval
    bars = [float(chance) for chance in shares.values()]
    grid = Grid(["quantity", "chance", "at least"][:width], [row[:width] for row in rows], bars)
    notes = [f"On average: {number(amount.mean)}.", *_method_notes(odds, *shares.values())]
    records = [{"quantity": quantity, **as_json({"chance": chance})} for quantity, chance in shares.items()]
    json = {**_header(odds, method), "item": name, **as_json({"chance": amount.chance, "mean": amount.mean})}
    last = max((at for at, tail in enumerate(tails) if tail > 1e-4 * amount.chance), default=0) + 1
    chart = Chart("bars", list(shares)[:last], {"": grid.bars[:last]}, "quantity", "chance")
    title = _title(odds, f"how much {name} in {_span(odds, view)}", view, method)
    return Report(title, [grid], notes, {**json, "distribution": records}, _marked(records, method), lambda: chart)


def until(odds: Odds, name: str, view: View) -> Report:
    wait = odds.until(name, view.copies)
    report = _wait_report(odds, wait, "until", f"rolls until {_wanted(name, view)}", view)
    if odds.changes_over_time:
        rate = odds.long_run(name)
        report.notes.insert(0, f"In the long run {percent(rate)} of rolls give it.")
        report.json.update(as_json({"long_run": rate}))
    return report


def collect(odds: Odds, view: View) -> Report:
    wanted = ", ".join(view.items) + " have all" if view.items else "every item has"
    return _wait_report(odds, odds.collect(view.items or None), "collect", f"rolls until {wanted} dropped", view)


def paths(odds: Odds, name: str, view: View) -> Report:
    routes = odds.paths(name, _MOST_ROUTES if view.form in ("json", "csv") else _SHOWN_ROUTES)
    rows = [[str(route), percent(route.share), number(route.mean)] for route in routes]
    grid = Grid(["route", "share", "mean"], rows, [float(route.share) for route in routes])
    rest = 1 - sum(route.share for route in routes)
    notes = [f"Chance of at least one: {percent(odds[name].chance)}." if routes else "It cannot drop here."]
    notes += [f"Rarer routes have the other {percent(rest)}."] * (bool(routes) and rest > 1e-12)
    records = [{"route": str(route), **as_json({"share": route.share, "mean": route.mean})} for route in routes]
    listed = [
        {**record, "steps": [step._asdict() for step in route.steps]}
        for record, route in zip(records, routes, strict=True)
    ]
    chart = Chart("ranking", [row[0] for row in rows], {"": grid.bars}, "", "share of its drops")
    title = _title(odds, f"routes to {name} in {_span(odds, view)}", view, "exact")
    return Report(
        title, [grid], notes, {**_header(odds, "exact"), "item": name, "paths": listed}, records, lambda: chart
    )


def swept(results: dict[Any, Odds], name: str, view: View) -> Report:
    """Of the items and the values, the fewer go across."""
    view = view._replace(tags=bool(view.tags))
    found = {value: _groups(odds, view) for value, odds in results.items()}
    means = {value: {f"mean_{key}": odds.mean_of(key) for key in view.means_of} for value, odds in results.items()}
    columns: dict[tuple[str, Any], dict[Any, Any]] = {}
    records, listed = [], []
    for value, groups in found.items():
        start = {name: plain(value), "method": results[value].method, **as_json(means[value])}
        listed.append({"value": plain(value), "method": results[value].method, **as_json(means[value])})
        for kind, group in groups.items():
            listed[-1][f"{kind}s"] = {
                str(key): as_json({"chance": e.chance, "mean": e.mean}) for key, e in group.items()
            }
            records += [{name: None, kind: key, **each, **start} for key, each in listed[-1][f"{kind}s"].items()]
            for key, each in group.items():
                columns.setdefault((kind, key), dict.fromkeys(results, 0))[value] = each.chance
    ranked = sorted(columns.items(), key=lambda pair: -max(pair[1].values()))
    series = {str(key) + " (tag)" * (kind == "tag"): list(column.values()) for (kind, key), column in ranked}
    cells = [[label, *map(percent, chances)] for label, chances in series.items()]
    cells += [[f"mean {key}", *(number(each[f"mean_{key}"]) for each in means.values())] for key in view.means_of]
    table = [[name, *map(_value, results)], *cells]
    headers, *rows = table if len(cells) > len(results) else [list(row) for row in zip(*table, strict=True)]

    first = next(iter(results.values()))
    method = "exact" if all(odds.method == "exact" for odds in results.values()) else "estimated"
    title = _title(first, f"the chance of at least one in {_span(first, view)}, by {name}", view, method)
    json = {**_header(first, method), "input": name, "sweep": listed}
    chart = Chart("lines", list(results), {key: list(map(float, each)) for key, each in series.items()}, name, "chance")
    return Report(title, [Grid(headers, rows)], [ESTIMATED] * (method != "exact"), json, records, lambda: chart)


def swept_wait(results: dict[Any, Odds], name: str, item: str, view: View) -> Report:
    waits = {value: _wait_fields(odds.until(item, view.copies)) for value, odds in results.items()}
    methods = {value: method_of(fields["mean"]) for value, fields in waits.items()}
    method = "estimated" if "estimated" in methods.values() else "exact"
    keys = ["mean", *_QUANTILES]
    grid = Grid([name, *keys], [[_value(value), *(number(each[key]) for key in keys)] for value, each in waits.items()])
    records = [{name: plain(value), **as_json(each), "method": methods[value]} for value, each in waits.items()]
    listed = [
        {"value": plain(value), "method": methods[value], "until": as_json(each)} for value, each in waits.items()
    ]
    series = {key: [inf if each[key] is None else float(each[key]) for each in waits.values()] for key in keys}
    first = next(iter(results.values()))
    title = _title(first, f"rolls until {_wanted(item, view)}, by {name}", view, method)
    json = {**_header(first, method), "input": name, "sweep": listed}
    chart = Chart("lines", list(results), dict(series), name, "rolls", is_chance=False)
    return Report(title, [grid], [ESTIMATED] * (method != "exact"), json, records, lambda: chart)


def _groups(odds: Odds, view: View) -> dict[str, dict[Any, Amount]]:
    groups: dict[str, dict[Any, Amount]] = {"item": {odds.key(name): odds[name] for name in view.items or odds}}
    is_for_reading = view.form not in ("json", "csv") and not view.items
    if view.tags or (view.tags is None and is_for_reading and len(odds.tags_below) <= _FEW_TAGS):
        groups["tag"] = dict(odds.tags)
    return groups


def rate_grid(kind: str, group: Mapping[Any, dict[str, Any]]) -> Grid:
    """The mean is left out where it only repeats the chance."""
    columns: dict[str, Iterable[str]] = {
        kind: map(str, group),
        "chance": (percent(each["chance"]) for each in group.values()),
        "1 in": (one_in(each["chance"]) for each in group.values()),
    }
    if any(each["mean"] > each["chance"] * (1 + 1e-9) for each in group.values()):
        columns["mean"] = (number(each["mean"]) for each in group.values())
    if any("long_run" in each for each in group.values()):
        columns["long run"] = (percent(each["long_run"]) for each in group.values())
    return Grid(list(columns), list(zip(*columns.values(), strict=True)), [float(e["chance"]) for e in group.values()])


def _wait_fields(wait: Wait) -> dict[str, Any]:
    return {key: getattr(wait, key) for key in ("mean", *_QUANTILES, "worst", "ever")}


def _wait_report(odds: Odds, wait: Wait, key: str, what: str, view: View) -> Report:
    fields = _wait_fields(wait)
    rows = [["on average", number(wait.mean)], *([label, number(fields[name])] for name, label in _QUANTILES.items())]
    rows += [["at worst", "none found" if wait.worst is None else number(wait.worst)]] * (wait.method == "exact")
    notes = _method_notes(odds, wait.mean)
    if wait.ever < 1:
        notes.append(f"The chance that it ever happens is {percent(wait.ever)}." if wait.ever else "It cannot happen.")

    def chart() -> Chart:
        last = wait.worst if wait.worst and wait.worst < 2 * (wait.p99 or 0) else None
        last = int(last or (wait.rolls_for(0.995 * float(wait.ever)) if wait.ever else 10) or 10)
        rolls = sorted({last * point // _POINTS for point in range(_POINTS + 1)})
        return Chart("lines", rolls, {"": [wait.chance_by(each) for each in rolls]}, "rolls", "players who are done")

    json = {"method": wait.method, "table": odds.table, key: as_json(fields)}
    grid = Grid(["", "rolls"], rows if wait.ever else [])
    return Report(_title(odds, what, view, wait.method), [grid], notes, json, _marked([json[key]], wait.method), chart)


def _header(odds: Odds, method: str) -> dict[str, Any]:
    return {"method": method, "table": odds.table, "rolls": odds.rolls}


def _title(odds: Odds, what: str, view: View, method: str) -> str:
    filters = [
        f"{word} {', '.join(names)}"
        for word, key in (("only", "only"), ("without", "exclude"))
        if (names := view.options[key])
    ]
    return f"{odds.table}: {', '.join([with_settings(what, view.options['inputs']), *filters])} ({method})"


def with_settings(what: str, inputs: Mapping[str, Any]) -> str:
    return ", ".join([what, *(f"{name} = {_value(value)}" for name, value in inputs.items())])


def _span(odds: Odds, view: View) -> str:
    which = "next" if view.state else "first"
    if odds.rolls == 1:
        return f"the {which} roll" if odds.changes_over_time else "one roll"
    return f"the {which} " * odds.changes_over_time + f"{odds.rolls:,} rolls"


def _wanted(name: str, view: View) -> str:
    return name if view.copies == 1 else f"{view.copies:,} × {name}"


def _value(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(plain(value))


def _marked(records: list[Any], method: str) -> list[dict[str, Any]]:
    return [{**record, "method": method} for record in records]


def _method_notes(odds: Odds, *figures: Any) -> list[str]:
    if method_of(*figures) == "exact":
        return []
    return [ESTIMATED] + [f"They could not be calculated, since {odds.reason}."] * bool(odds.reason)
