"""lootwright odds"""

import re
from typing import Any

import click

from lootwright.cli import odds_reports as reports
from lootwright.cli.options import max_states_option, with_filters, with_format, with_table
from lootwright.cli.output import force_option
from lootwright.cli.reports import publish
from lootwright.errors import UsageError
from lootwright.odds import odds, sweep
from lootwright.tables import Deck
from lootwright.tables.inputs import typed_input

_MOST_SWEPT = 10_000
_RANGE = re.compile(r"([-+./%\d]+?)\s*\.\.\s*([-+./%\d]+)(?:\s*:\s*([./%\d]+))?")
# What each question has no use for.
_UNUSED = {
    "until": ("rolls", "item", "tags", "mean-of"),
    "collect": ("rolls", "tags", "mean-of", "copies", "sweep"),
    "paths": ("item", "tags", "mean-of", "copies", "sweep"),
    "distribution": ("item", "tags", "mean-of", "copies", "sweep"),
    None: ("copies",),
}


@click.command("odds")
@with_table
@click.option("--rolls", type=click.IntRange(1), help="The odds over the first so many rolls.  [default: 1]")
@with_filters
@click.option("--item", multiple=True, metavar="ITEM", help="Show, or collect, only this item. May be repeated.")
@click.option("--tags/--no-tags", default=None, help="Show the odds of tags too. By default, if they are few.")
@click.option("--mean-of", multiple=True, metavar="KEY", help="Show the mean total of this number in the drops' data.")
@click.option("--distribution", metavar="ITEM", help="The chance of each quantity of an item or tag.")
@click.option("--until", metavar="ITEM", help="How many rolls until an item or tag drops.")
@click.option("--copies", type=click.IntRange(1), help="With --until: how many are wanted.  [default: 1]")
@click.option("--collect", is_flag=True, default=None, help="How many rolls until every item has dropped.")
@click.option("--paths", metavar="ITEM", help="Each route to an item, with its share.")
@click.option("--sweep", metavar="NAME=VALUES", help="Vary an input: level=1..60, level=0..60:10 or biome=cave,mine.")
@click.option("--state", metavar="SAVE", help="Start from this save's stock and counters. It is not changed.")
@click.option("--fractions", is_flag=True, help="Show fractions where the numbers are rational.")
@max_states_option
@click.option("--plot", metavar="OUT", help="Also draw a chart, as .png or .svg.")
@force_option
@with_format("json", "csv", "markdown", "html")
def command(deck: Deck, table: str, state: str | None, plot: str | None, force: bool, form: str, **given: Any) -> None:
    """Calculate the odds of a table's drops."""
    options = {name: given.pop(name) for name in ("inputs", "only", "exclude", "fractions", "max_states")}
    question = _question({name.replace("_", "-") for name, value in given.items() if value not in (None, ())})
    if plot is not None:
        from lootwright.cli import plots

        plots.check_save(plot, force)  # before the work, which may be long
    source = deck if state is None else deck.dealer(saved=state)
    options["rolls"] = given["rolls"] or 1
    view = reports.View(options, given["item"], given["tags"], given["mean_of"], given["copies"] or 1, form, state)

    if given["sweep"] is not None:
        name, values = _swept(deck, given["sweep"])
        options["inputs"].pop(name, None)
        results = sweep(source, table, name, values, **options)
        report = (
            reports.swept_wait(results, name, given["until"], view) if question else reports.swept(results, name, view)
        )
    elif question in ("until", "paths", "distribution"):
        report = getattr(reports, question)(odds(source, table, **options), given[question], view)
    else:
        report = (reports.collect if question else reports.rates)(odds(source, table, **options), view)
    if plot is not None:
        plots.save(report.chart(), report.title, plot)
    publish(report, form)


def _question(given: set[str]) -> str | None:
    asked = [name for name in _UNUSED if name in given]
    if len(asked) > 1:
        raise UsageError(f"--{asked[0]} and --{asked[1]} were both given", "Ask one question at a time.")
    question = asked[0] if asked else None
    for option in _UNUSED[question]:
        if option in given:
            cause = f"--{question} has no use for --{option}" if question else f"--{option} goes with --until"
            raise UsageError(cause, f"Leave --{option} out.")
    return question


def _swept(deck: Deck, text: str) -> tuple[str, list[Any]]:
    name, _, listed = (part.strip() for part in text.partition("="))
    if not listed:
        raise UsageError(f'--sweep "{text}" has no values', "Write --sweep level=1..60 or --sweep biome=cave,mine.")
    if not (span := _RANGE.fullmatch(listed)):
        values = [typed_input(deck.inputs, name, each.strip()) for each in listed.split(",")]
        return name, [tuple(value) if isinstance(value, list) else value for value in values]
    low, high, step = (
        typed_input({**deck.inputs, name: 0} if name in deck.inputs else deck.inputs, name, each or "1")
        for each in span.groups()
    )
    if low > high or not step:
        raise UsageError(f"the range {listed} is empty, or has no step", "Put the lower end first, as in 0..60:10.")
    if (high - low) // step >= _MOST_SWEPT:
        raise UsageError(f"the range {listed} has more than {_MOST_SWEPT:,} values", "Give a step, as in 0..60:10.")
    return name, [low + step * index for index in range((high - low) // step + 1)]
