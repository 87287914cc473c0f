"""What `lootwright odds --sweep` says in answer to each question."""

from collections.abc import Callable
from math import inf
from typing import Any

from lootwright.cli.odds_reports import (
    ESTIMATED,
    QUANTILES,
    View,
    groups_of,
    span_of,
    title_of,
    wait_fields,
    wanted,
    written,
)
from lootwright.cli.reports import Chart, Grid, Report
from lootwright.estimate import method_of
from lootwright.formulas import plain
from lootwright.odds import Odds, Wait
from lootwright.odds.events import NeverGiven, described
from lootwright.odds.listing import header_of
from lootwright.odds.progress import each_done
from lootwright.wording import as_json, number, percent


def rates(results: dict[Any, Odds], name: str, view: View) -> Report:
    """Of the items and the values, the fewer go across."""
    found = each_done(lambda value: groups_of(results[value], view), results)
    means = {value: {f"mean_{key}": odds.mean_of(key) for key in view.means_of} for value, odds in results.items()}
    methods = {
        value: method_of(*[each.chance for group in found[value].values() for each in group.values()])
        if view.items
        else odds.method
        for value, odds in results.items()
    }
    columns: dict[tuple[str, Any], dict[Any, Any]] = {}
    records, listed = [], []
    for value, groups in found.items():
        start = {name: plain(value), "method": methods[value], **as_json(means[value])}
        listed.append({"value": plain(value), "method": methods[value], **as_json(means[value])})
        for kind, group in groups.items():
            listed[-1][f"{kind}s"] = {
                str(key): as_json({"chance": e.chance, "mean": e.mean}) for key, e in group.items()
            }
            records += [{name: None, kind: key, **each, **start} for key, each in listed[-1][f"{kind}s"].items()]
            for key, each in group.items():
                columns.setdefault((kind, key), dict.fromkeys(results, 0))[value] = each.chance
    ranked = sorted(columns.items(), key=lambda pair: -max(pair[1].values()))
    labels = [str(key) + " (tag)" * (kind == "tag") for (kind, key), _ in ranked]
    series = {label: list(column.values()) for label, (_, column) in zip(labels, ranked, strict=True)}
    cells = [[label, *map(percent, chances)] for label, chances in series.items()]
    cells += [[f"mean {key}", *(number(each[f"mean_{key}"]) for each in means.values())] for key in view.means_of]
    table = [[name, *map(written, results)], *cells]
    headers, *rows = table if len(cells) > len(results) else [list(row) for row in zip(*table, strict=True)]

    first = next(iter(results.values()))
    method = "exact" if set(methods.values()) == {"exact"} else "estimated"
    title = title_of(first, f"the chance of at least one in {span_of(first, view)}, by {name}", view, method)
    json = {**header_of(first, method), "input": name, "sweep": listed}
    panels: dict[str, list[str]] = {"drops": [], "parts of cards": [], "tags": []}
    for label, ((kind, key), _) in zip(labels, ranked, strict=True):
        panels["tags" if kind == "tag" else "parts of cards" if key in first.parts else "drops"].append(label)
    lines = {key: list(map(float, each)) for key, each in series.items()}
    chart = Chart(
        "lines", list(results), dict(lines), name, "chance", True, {it: each for it, each in panels.items() if each}
    )
    if view.means_of:
        lines = {key: [float(each[f"mean_{key}"]) for each in means.values()] for key in view.means_of}
        chart = Chart("lines", list(results), dict(lines), name, "mean total", False)
    return Report(title, [Grid(headers, rows)], [ESTIMATED] * (method != "exact"), json, records, lambda: chart)


def event(results: dict[Any, Odds], name: str, condition: str, view: View) -> Report:
    def chance(odds: Odds) -> dict[str, Any]:
        try:
            return {"chance": odds.event(condition, card=view.card, given=view.given).chance}
        except NeverGiven:
            return {"chance": None}

    found = each_done(lambda value: chance(results[value]), results)
    span = span_of(next(iter(results.values())), view)
    what = f"the chance of {described(condition, view.card, view.given)} in {span}"
    return _curves(results, name, found, "event", what, view)


def until(results: dict[Any, Odds], name: str, item: str, view: View) -> Report:
    return _waits(results, name, item, lambda odds: odds.until(item, view.copies), view)


def until_event(results: dict[Any, Odds], name: str, condition: str, view: View) -> Report:
    what = described(condition, view.card, None)
    return _waits(
        results, name, what, lambda odds: odds.until(odds.event(condition, card=view.card), view.copies), view
    )


def _waits(results: dict[Any, Odds], name: str, what: str, ask: Callable[[Odds], Wait], view: View) -> Report:
    found = each_done(lambda value: wait_fields(ask(results[value])), results)
    return _curves(results, name, found, "until", f"rolls until {wanted(what, view)}", view)


def _curves(results: dict[Any, Odds], name: str, found: dict[Any, Any], key: str, what: str, view: View) -> Report:
    is_chance = key == "event"
    keys, shown = (["chance"], _chance) if is_chance else (["mean", *QUANTILES], number)
    methods = {value: method_of(fields[keys[0]]) for value, fields in found.items()}
    method = "estimated" if "estimated" in methods.values() else "exact"
    grid = Grid([name, *keys], [[written(value), *(shown(each[it]) for it in keys)] for value, each in found.items()])
    records = [{name: plain(value), **as_json(each), "method": methods[value]} for value, each in found.items()]
    listed = [{"value": plain(value), "method": methods[value], key: as_json(each)} for value, each in found.items()]
    series = {it: [inf if each[it] is None else float(each[it]) for each in found.values()] for it in keys}
    first = next(iter(results.values()))
    json = {**header_of(first, method), "input": name, "sweep": listed}
    chart = Chart("lines", list(results), dict(series), name, "chance" if is_chance else "rolls", is_chance)
    title = title_of(first, f"{what}, by {name}", view, method)
    return Report(title, [grid], [ESTIMATED] * (method != "exact"), json, records, lambda: chart)


def _chance(chance: Any) -> str:
    return "never given" if chance is None else percent(chance)
