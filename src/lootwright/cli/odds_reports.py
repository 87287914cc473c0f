"""What `lootwright odds` says in answer to each question."""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from lootwright.cli.reports import Chart, Grid, Report
from lootwright.estimate import method_of
from lootwright.formulas import plain
from lootwright.odds import Amount, Odds, Wait
from lootwright.odds.events import described
from lootwright.odds.figures import quantiles
from lootwright.odds.listing import Listing, header_of
from lootwright.wording import as_json, number, one_in, percent

FEW_TAGS = 20
_MOST_ROUTES = 1_000
_SHOWN_ROUTES = 30
_POINTS = 200
_MOST_TOTALS = 100  # that are listed for a person to read
_SHARES = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999)
QUANTILES = {"median": "half of players", "p90": "90% of players", "p99": "99% of players"}
ESTIMATED = "Figures with ~ are estimated by simulation, and ± is the reach of a 95% interval."


class View(NamedTuple):
    options: dict[str, Any]  # those of deck.odds()
    items: tuple[str, ...]
    tags: bool | None
    means_of: tuple[str, ...]
    copies: int
    form: str
    state: str | None
    card: str | None
    given: str | None
    variables: Mapping[str, int] = {}  # that were assigned first


def rates(odds: Odds, view: View) -> Report:
    listing = Listing(odds, view.items, _has_tags(odds, view))
    fields, method = listing.fields, listing.method
    facts = {f"mean_{key}": odds.mean_of(key) for key in view.means_of}
    notes = []
    if not view.items:  # or all the others would have to be calculated too
        total = "~" * (method != "exact") + number(sum(float(each.mean) for each in odds.values()))
        notes.append(f"Items in all, on average: {total}. Nothing drops: {percent(odds.empty)}.")
    notes += [f"Total {key}, on average: {number(facts[f'mean_{key}'])}." for key in view.means_of]
    if odds.changes_over_time:
        notes.append(
            'Stock, pity or a kept result makes later rolls differ. "long run" is the rate that they settle at.'
        )
    notes += _method_notes(odds, *listing.figures, *facts.values(), 0 if view.items else odds.empty)
    json = listing.to_json(**facts) if view.form == "json" else {}
    records = [
        {"item": str(name), **as_json(each), **({"kind": kind} if view.tags else {}), "method": method}
        for kind, group in fields.items()
        for name, each in group.items()
    ]
    chances = [float(each["chance"]) for each in fields["item"].values()]
    chart = Chart("ranking", list(fields["item"]), {"": chances}, "", "chance of at least one")
    grids = [rate_grid(kind, group) for kind, group in reversed(fields.items())]
    return Report(title_of(odds, span_of(odds, view), view, method), grids, notes, json, records, lambda: chart)


def distribution(odds: Odds, name: str, view: View) -> Report:
    amount = odds.amount(name)
    facts = {"item": name, **as_json({"chance": amount.chance, "mean": amount.mean})}
    return _distribution_report(odds, amount.distribution, amount.mean, "quantity", f"how much {name}", facts, view)


def distribution_of(odds: Odds, key: str, view: View) -> Report:
    shares, mean = odds.distribution_of(key), odds.mean_of(key)
    return _distribution_report(
        odds, shares, mean, "total", f"the total {key}", {"key": key, **as_json({"mean": mean})}, view
    )


def variable(odds: Odds, name: str, view: View) -> Report:
    amount = odds.variables[name]
    facts = {"variable": name, **as_json({"mean": amount.mean})}
    return _distribution_report(odds, amount.distribution, amount.mean, "value", f"variable {name}", facts, view)


def event(odds: Odds, condition: str, view: View) -> Report:
    chance = odds.event(condition, card=view.card, given=view.given).chance
    method, what = method_of(chance), described(condition, view.card, view.given)
    grid = rate_grid("", {"it happens": {"chance": chance, "mean": 0}})
    fields = {"condition": condition, "card": view.card, "given": view.given, **as_json({"chance": chance})}
    chart = Chart("ranking", [what], {"": grid.bars}, "", "chance")
    title = title_of(odds, f"{what}, in {span_of(odds, view)}", view, method)
    json = {**header_of(odds, method), "event": fields}
    return Report(title, [grid], _method_notes(odds, chance), json, _marked([fields], method), lambda: chart)


def until(odds: Odds, name: str, view: View) -> Report:
    return _until(odds, name, name, view)


def until_event(odds: Odds, condition: str, view: View) -> Report:
    return _until(odds, odds.event(condition, card=view.card), described(condition, view.card, None), view)


def collect(odds: Odds, view: View) -> Report:
    listed = ", ".join(view.items) + " have all" if view.items else "every item has"
    return _wait_report(odds, odds.collect(view.items or None), "collect", f"rolls until {listed} dropped", view)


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
    title = title_of(odds, f"routes to {name} in {span_of(odds, view)}", view, "exact")
    return Report(
        title, [grid], notes, {**header_of(odds, "exact"), "item": name, "paths": listed}, records, lambda: chart
    )


def groups_of(odds: Odds, view: View) -> dict[str, dict[Any, Amount]]:
    groups: dict[str, dict[Any, Amount]] = {"item": {odds.key(name): odds[name] for name in view.items or odds}}
    return groups | ({"tag": dict(odds.tags)} if view.tags else {})


def _has_tags(odds: Odds, view: View) -> bool:
    is_for_reading = view.form not in ("json", "csv") and not view.items
    return bool(view.tags or (view.tags is None and is_for_reading and len(odds.tags_below) <= FEW_TAGS))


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


def wait_fields(wait: Wait) -> dict[str, Any]:
    return {key: getattr(wait, key) for key in ("mean", *QUANTILES, "worst", "ever")}


def _distribution_report(
    odds: Odds, shares: Mapping[Any, Any], mean: Any, heading: str, what: str, facts: dict[str, Any], view: View
) -> Report:
    method = method_of(*shares.values())
    tails = list(accumulate(reversed(list(shares.values()))))[::-1]
    tails[0] = type(tails[0])(1) if method == "exact" else 1  # whatever the rounding, or the end that is left off
    notes = [f"On average: {number(mean)}.", *_method_notes(odds, *shares.values())]
    some = sum(chance for size, chance in shares.items() if size)
    last = max((at for at, tail in enumerate(tails) if tail > 1e-4 * some), default=0) + 1
    if heading != "quantity" and len(shares) > _MOST_TOTALS:
        marks = {percent(share): total for share, total in quantiles(shares, _SHARES).items()}
        if "variable" not in facts:  # whose far tails may be left off
            marks = {"the least": min(shares), **marks, "all": max(shares)}
        grid = Grid(["of results", "have at most"], [[mark, f"{total:,}"] for mark, total in marks.items()])
        chart = Chart("lines", [*shares][:last], {"": [*map(float, tails[:last])]}, heading, "chance of at least that")
        notes.insert(0, f"There are {len(shares):,} different {heading}s. --json and --csv list them all.")
    else:
        columns = {heading: [f"{size:,}" for size in shares], "chance": [*map(percent, shares.values())]}
        if method == "exact":  # a sum of estimates would lack its interval
            columns["at least"] = [*map(percent, tails)]
        bars = [*map(float, shares.values())]
        grid = Grid([*columns], [*zip(*columns.values(), strict=True)], bars)
        chart = Chart("bars", [*shares][:last], {"": bars[:last]}, heading, "chance")
    records = [{heading: size, **as_json({"chance": chance})} for size, chance in shares.items()]
    title = title_of(odds, f"{what} {'after' if heading == 'value' else 'in'} {span_of(odds, view)}", view, method)
    json = {**header_of(odds, method), **facts, "distribution": records}
    return Report(title, [grid], notes, json, _marked(records, method), lambda: chart)


def _until(odds: Odds, sought: Any, name: str, view: View) -> Report:
    report = _wait_report(odds, odds.until(sought, view.copies), "until", f"rolls until {wanted(name, view)}", view)
    if (rate := odds.long_run_beside_wait(sought)) is not None:
        report.notes.insert(0, f"In the long run {percent(rate)} of rolls give it.")
        report.json.update(as_json({"long_run": rate}))
    return report


def _wait_report(odds: Odds, wait: Wait, key: str, what: str, view: View) -> Report:
    fields = wait_fields(wait)
    rows = [["on average", number(wait.mean)], *([label, number(fields[name])] for name, label in QUANTILES.items())]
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
    return Report(
        title_of(odds, what, view, wait.method), [grid], notes, json, _marked([json[key]], wait.method), chart
    )


def title_of(odds: Odds, what: str, view: View, method: str) -> str:
    filters = [
        f"{word} {', '.join(names)}"
        for word, key in (("only", "only"), ("without", "exclude"))
        if (names := view.options[key])
    ]
    asked = with_settings(what, view.options["inputs"] | view.variables)
    return f"{odds.table}: {', '.join([asked, *filters])} ({method})"


def with_settings(what: str, inputs: Mapping[str, Any]) -> str:
    return ", ".join([what, *(f"{name} = {written(value)}" for name, value in inputs.items())])


def span_of(odds: Odds, view: View) -> str:
    which = "next" if view.state else "first"
    if odds.rolls == 1:
        return f"the {which} roll" if odds.changes_over_time else "one roll"
    return f"the {which} " * odds.changes_over_time + f"{odds.rolls:,} rolls"


def wanted(name: str, view: View) -> str:
    return name if view.copies == 1 else f"{view.copies:,} × {name}"


def written(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(plain(value))


def _marked(records: list[Any], method: str) -> list[dict[str, Any]]:
    return [{**record, "method": method} for record in records]


def _method_notes(odds: Odds, *figures: Any) -> list[str]:
    if method_of(*figures) == "exact":
        return []
    return [ESTIMATED] + [f"They could not be calculated, since {reason}." for reason in odds.reasons_met[:1]]
