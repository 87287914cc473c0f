"""lootwright diff"""

import json
from collections.abc import Callable
from math import isclose
from typing import Any

import click

from lootwright.balance import Change, Diff, diff
from lootwright.balance.changes import Waited
from lootwright.balance.measures import EXACTNESS, shown
from lootwright.cli import output
from lootwright.cli.odds_reports import QUANTILES
from lootwright.cli.options import (
    max_states_option,
    read_settings,
    set_option,
    var_option,
    variables_given,
    with_format,
    with_loader,
)
from lootwright.dealing.stranding import KEEP_IT, listed
from lootwright.errors import printable
from lootwright.estimate import method_of
from lootwright.tables import Deck
from lootwright.wording import as_json, number, percent


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.argument("table", required=False)
@with_loader
@set_option
@var_option
@click.option("--rolls", type=int, default=1, help="Compare the first so many rolls.", show_default=True)
@click.option("--until", metavar="ITEM", help="Also compare the wait for an item or tag, and its long run.")
@click.option("--until-event", metavar="CONDITION", help="Or the wait for a roll after which this holds.")
@click.option("--copies", type=click.IntRange(1), default=1, help="How many are waited for.", show_default=True)
@click.option("--relative", is_flag=True, help="Order by ratio, so that rare items stand out.")
@click.option("--exit-code", is_flag=True, help="Exit with status 1 unless the decks are sure to give the same.")
@max_states_option
@with_format("json", "csv")
def command(
    load: Callable[[str], Deck],
    old: str,
    new: str,
    settings: tuple[str, ...],
    exit_code: bool,
    form: str,
    **options: Any,
) -> None:
    """Show which odds moved between two decks, largest first, side effects included."""
    decks = load(old), load(new)
    given = variables_given(*decks)
    before, after = (it.with_variables(**{name: given[name] for name in given if name in it.variables}) for it in decks)
    inputs: dict[str, Any] = {}
    for setting in settings:
        inputs |= read_settings(before if setting.partition("=")[0].strip() in before.inputs else after, (setting,))
    result = diff(before, after, inputs=inputs, **options)
    if form == "json":
        changes = [_json(change) for change in result.changes]
        stranded = [each._asdict() for each in result.stranded]
        waits = [{**as_json(each._asdict()), "method": method_of(each.mean)} for each in result.waits]
        listed = {"changes": changes, "stranded": stranded, "waits": waits}
        output.print_json({"differs": result.differs, **result._asdict(), **listed})
    elif form == "csv" and result.waits:
        output.print_csv([["deck", *Waited._fields, "method"]])
        output.print_csv(
            [name, *each, method_of(each.mean)] for name, each in zip(("old", "new"), result.waits, strict=True)
        )
    elif form == "csv":
        figures = [f"{side}_{measure}" for side in ("old", "new") for measure in ("chance", "mean", "long_run")]
        output.print_csv([["table", "kind", "name", *figures, "method", "inputs", "rolls"]])
        output.print_csv(
            [*each[:3], *each.old, *each.new, each.method, _settings(each.inputs), each.rolls]
            for each in result.changes
        )
        for remark in _remarks(result):
            output.note(remark)
    else:
        if result.waits:
            _print_waits(result.waits, options["until"] or options["until_event"], options["copies"])
        _print(result, inputs, options["rolls"])
    if exit_code and result.differs:
        raise click.exceptions.Exit(1)


def _json(change: Change) -> dict[str, Any]:
    return {**change._asdict(), "old": change.old._asdict(), "new": change.new._asdict()}


def _print_waits(waits: list[Waited], sought: str, copies: int) -> None:
    old, new = waits
    labels = {"mean": "on average", **QUANTILES, "worst": "at worst"}
    rows = [[label, *[number(getattr(it, name)) for it in (old, new)]] for name, label in labels.items()]
    if old.long_run is not None and new.long_run is not None:
        rows.append(["rolls that give it, in the long run", percent(old.long_run), percent(new.long_run)])
    output.print_table([f"rolls until {f'{copies:,} × ' * (copies > 1)}{sought}", "old", "new"], rows, text_columns=1)
    print()


def _print(result: Diff, inputs: dict[str, Any], rolls: int) -> None:
    changes = result.changes
    measures = {"chance": "chance"}
    if any(
        abs(rates.mean - rates.chance) > EXACTNESS * rates.mean for each in changes for rates in (each.old, each.new)
    ):
        measures["mean"] = "mean"
    if any(each.new.long_run is not None for each in changes):
        measures["long_run"] = "long run"
    places = [_place(each, inputs, rolls) for each in changes]
    rows = [
        [each.table, _label(each), *[place] * any(places), *(_cell(each, it) for it in measures), _ratio(each)]
        for each, place in zip(changes, places, strict=True)
    ]
    if rows:
        headings = ["table", "item", *["at"] * any(places)]
        output.print_table([*headings, *measures.values(), ""], rows, text_columns=len(headings))
    elif not (result.unproven or result.waits):
        print("No odds moved.")
    if any(each.method != "exact" for each in changes):
        print("~ marks an estimate.")
    for remark in _remarks(result):
        print(printable(remark))


def _remarks(result: Diff) -> list[str]:
    kinds = {
        "Too large to calculate in full, so a change can be missed": result.incomplete,
        "New tables": result.added,
        "Tables that are gone": result.removed,
        "Edited, but sure to give the same": result.unmoved,
        "May give other drops, though no chance or mean was seen to move": result.unproven,
    }
    remarks = [f"{what}: {', '.join(names)}." for what, names in kinds.items() if names]
    return remarks + [f"In saves and stores, this strands {listed(result.stranded)}.", KEEP_IT] * bool(result.stranded)


def _place(change: Change, inputs: dict[str, Any], rolls: int) -> str:
    """How it differs from what was asked."""
    others = _settings({name: value for name, value in change.inputs.items() if name not in inputs})
    return ", ".join(filter(None, [others, f"{change.rolls:,} rolls" * (change.rolls != rolls)]))


def _settings(inputs: dict[str, Any]) -> str:
    return " ".join(f"{name}={it if isinstance(it, str) else json.dumps(it)}" for name, it in inputs.items())


def _label(change: Change) -> str:
    return {"item": change.name, "tag": f"(tag) {change.name}", "empty": "(no drop)"}[change.kind]


def _cell(change: Change, measure: str) -> str:
    old, new = getattr(change.old, measure), getattr(change.new, measure)
    if old is None or (change.kind == "empty" and measure == "mean"):
        return ""
    mark = "" if change.method == "exact" else "~"
    for digits in range(4, 10):
        if shown(measure, old, digits) != shown(measure, new, digits):
            return f"{mark}{shown(measure, old, digits)} → {mark}{shown(measure, new, digits)}"
    return mark + shown(measure, old, 4)


def _ratio(change: Change) -> str:
    """Of the first figure that moved."""
    for old, new in zip(change.old, change.new, strict=True):
        if old is not None and new is not None and not isclose(old, new, rel_tol=EXACTNESS):
            return "new" if not old else "gone" if not new else f"×{new / old:,.4g}"
    return ""
