"""lootwright simulate"""

from collections.abc import Mapping
from math import isfinite
from typing import Any

import click

from lootwright.balance import Measured, Simulation, simulate
from lootwright.cli import output
from lootwright.cli.options import seed_option, with_event, with_filters, with_format, with_mix
from lootwright.errors import UsageError, printable
from lootwright.tables import Deck
from lootwright.tables.mixes import Rolled
from lootwright.wording import number, percent

_LUCK = {"worst": 0.0, "p1": 0.01, "p10": 0.1, "median": 0.5}


@click.command("simulate")
@with_mix
@click.option("-n", "trials", type=int, default=100_000, help="How many trials, each a new dealer.", show_default=True)
@click.option("--rolls", type=int, default=1, help="How many rolls each dealer makes.", show_default=True)
@seed_option
@with_filters
@with_event
@click.option("--tags", is_flag=True, help="Count tags as well as items.")
@click.option("--workers", type=int, default=1, help="Share the trials among so many processes.")
@click.option("--scheduler", metavar="ADDRESS", help="Share the trials among the workers of a Dask cluster.")
@with_format("json", "csv")
def command(deck: Deck, table: Rolled, tags: bool, scheduler: str | None, form: str, **options: Any) -> None:
    """Measure how often each item drops, over many new dealers."""
    if scheduler is not None and options["workers"] != 1:
        raise UsageError("--workers and --scheduler were both given", "Choose one: a cluster has its own workers.")
    with output.progress("Simulating") as advance:
        result = simulate(deck, table, detailed=tags or None, executor=scheduler, progress=advance, **options)
    groups: dict[str, Mapping[str, Measured]] = {"item": result, **({"tag": result.tags} if tags else {})}
    if options["event"] is not None:
        from lootwright.odds.events import described

        groups["event"] = {described(options["event"], options["card"], options["given"]): result.event}
    if form == "json":
        facts = {key: getattr(result, key) for key in ("table", "trials", "rolls", "seed", "empty")}
        listed = {f"{kind}s": {name: _json(result, group[name]) for name in group} for kind, group in groups.items()}
        if events := listed.pop("events", None):
            (listed["event"],) = events.values()
        output.print_json({**facts, "changes_over_time": result.changes_over_time, **listed})
    elif form == "csv":
        luck = list(_LUCK) if result.rolls > 1 else []
        output.print_csv(
            [["item", "chance", "mean", "chance_low", "chance_high", *luck, *["kind"] * (len(groups) > 1)]]
        )
        output.print_csv(
            [
                name,
                each.chance,
                each.mean,
                *each.chance_interval,
                *_luck(result, each).values(),
                *[kind] * (len(groups) > 1),
            ]
            for kind, group in groups.items()
            for name, each in group.items()
        )
    else:
        _print(result, groups)


def _luck(result: Simulation, measured: Measured) -> dict[str, int]:
    return {name: measured.unluckiest(share) for name, share in _LUCK.items()} if result.rolls > 1 else {}


def _json(result: Simulation, measured: Measured) -> dict[str, Any]:
    fields = {"chance": measured.chance, "mean": measured.mean, "chance_interval": measured.chance_interval}
    fields["mean_interval"] = [end if isfinite(end) else None for end in measured.mean_interval]
    return {**fields, **_luck(result, measured)}


def _print(result: Simulation, groups: Mapping[str, Mapping[str, Measured]]) -> None:
    rolls = "roll" if result.rolls == 1 else f"{result.rolls:,} rolls"
    print(printable(f"{result.table}: the first {rolls} of {result.trials:,} new dealers, seed {result.seed}"))
    luck = ["worst", "worst 1%", "worst 10%", "median"] if result.rolls > 1 else []
    for kind, group in groups.items():
        rows = [
            [name, percent(each.chance), f"±{_margin(each)}", number(each.mean)]
            + [f"{quantity:,}" for quantity in _luck(result, each).values()]
            for name, each in group.items()
        ]
        if rows:
            print()
            output.print_table([kind, "chance", "", "mean", *luck], rows, [each.chance for each in group.values()])
    print("\nThese are estimates: ± is the reach of a 95% interval.")
    if luck:
        print('"worst 1%" is the most that the unluckiest 1% of dealers got.')
    if result.empty:
        print(f"Nothing dropped in {percent(result.empty)} of trials.")
    if result.changes_over_time:
        print("Stock, pity or a kept result makes later rolls differ from these. See more of them with --rolls.")


def _margin(measured: Measured) -> str:
    low, high = measured.chance_interval
    return percent(float(f"{max(high - measured.chance, measured.chance - low):.2g}"))
