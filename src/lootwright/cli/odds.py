"""lootwright odds"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lootwright.cli import odds_reports as reports
from lootwright.cli import output, sweep_reports
from lootwright.cli.options import max_states_option, variables_given, with_event, with_filters, with_format, with_mix
from lootwright.cli.reports import Report, publish
from lootwright.errors import UsageError
from lootwright.formulas import dates
from lootwright.odds import odds, progress, sweep
from lootwright.purse import one_purse
from lootwright.tables import Deck
from lootwright.tables.inputs import typed_input
from lootwright.tables.mixes import Rolled

_MOST_SWEPT = 10_000
_RANGE = re.compile(r"([-+./%\d]+?)\s*\.\.\s*([-+./%\d]+)(?:\s*:\s*([./%\d]+))?")
# What each question has no use for.
_UNUSED: dict[str | None, tuple[str, ...]] = {
    "until": ("rolls", "item", "tags", "mean-of", "card", "given"),
    "until-event": ("rolls", "item", "tags", "mean-of", "given"),
    "event": ("item", "tags", "mean-of", "copies"),
    "collect": ("rolls", "tags", "mean-of", "copies", "sweep", "card", "given"),
    **dict.fromkeys(
        ("paths", "distribution", "distribution-of", "variable"),
        ("item", "tags", "mean-of", "copies", "sweep", "card", "given"),
    ),
    None: ("copies", "card", "given"),
}


@click.command("odds")
@with_mix
@click.option("--rolls", type=click.IntRange(1), help="The odds over the first so many rolls.  [default: 1]")
@with_filters
@click.option(
    "--item", multiple=True, metavar="ITEM", help="Show only this item; or collect this item or tag. May be repeated."
)
@click.option("--tags/--no-tags", default=None, help="Show the odds of tags too. By default, if they are few.")
@click.option("--mean-of", multiple=True, metavar="KEY", help="Show the mean total of this number in the drops' data.")
@click.option("--distribution", metavar="ITEM", help="The chance of each quantity of an item or tag.")
@click.option("--distribution-of", metavar="KEY", help="The chance of each total of this number in the drops' data.")
@click.option("--variable", metavar="NAME", help="The chance of each value of a variable, after the rolls.")
@with_event
@click.option(
    "--until-event", metavar="CONDITION", help="How many rolls until one in which, or after which, this holds."
)
@click.option("--until", metavar="ITEM", help="How many rolls until an item or tag drops.")
@click.option("--copies", type=click.IntRange(1), help="With --until: how many are wanted.  [default: 1]")
@click.option("--collect", is_flag=True, default=None, help="How many rolls until every item has dropped.")
@click.option("--paths", metavar="ITEM", help="Each route to an item, with its share.")
@click.option("--sweep", metavar="NAME=VALUES", help="Vary an input: level=1..60, level=0..60:10 or biome=cave,mine.")
@click.option("--state", metavar="SAVE", help="Start from this save's stock and counters. It is not changed.")
@click.option("--fractions", is_flag=True, help="Show fractions where the numbers are rational.")
@max_states_option
@click.option("--plot", metavar="OUT", help="Also draw a chart, as .png or .svg.")
@output.force_option
@with_format("json", "csv", "markdown", "html")
def command(deck: Deck, table: Rolled, plot: str | None, force: bool, form: str, **given: Any) -> None:
    """Calculate the odds of a table's drops. With --html and no table, those of the whole deck."""
    options = {name: given.pop(name) for name in ("inputs", "only", "exclude", "fractions", "max_states")}
    asked = {name.replace("_", "-") for name, value in given.items() if value not in (None, ())}
    question = _question(asked)
    if plot is not None:
        from lootwright.cli import plots

        plots.check_save(plot, force)  # before the work, which may be long
    with output.progress("Calculating") as advance, progress.listening(advance), one_purse(options["max_states"]):
        if form == "html" and table is None and not (asked or plot):
            from lootwright.cli.rates_page import RatesPage

            name = Path(deck.source.name).stem if deck.source and "://" not in deck.source.name else ""
            page = RatesPage(deck, options).html(f"Drop rates{': ' * bool(name)}{name}")
        else:
            page, report = "", _report(deck, table, question, options, given, form)
    if page:
        print(page)
        return
    if plot is not None:
        plots.save(report.chart(), report.title, plot, force)
    publish(report, form)


def _report(
    deck: Deck, table: Rolled, question: str | None, options: dict[str, Any], given: dict[str, Any], form: str
) -> Report:
    source = deck if given["state"] is None else deck.dealer(saved=given["state"])
    variables = variables_given(deck)
    if not isinstance(source, Deck):
        source.variables.update(variables)
    options["rolls"] = given["rolls"] or 1
    shown = given["item"], given["tags"], given["mean_of"], given["copies"] or 1
    view = reports.View(options, *shown, form, given["state"], given["card"], given["given"], variables)
    name = (question or "rates").replace("-", "_")
    arguments = [] if question in (None, "collect") else [given[name]]
    answer: Callable[..., Report] = getattr(reports if given["sweep"] is None else sweep_reports, name)
    if given["sweep"] is None:
        return answer(odds(source, table, **options), *arguments, view)
    swept, values = _swept(deck, given["sweep"])
    options["inputs"].pop(swept, None)
    return answer(sweep(source, table, swept, values, **options), swept, *arguments, view)


def _question(given: set[str]) -> str | None:
    asked = [name for name in _UNUSED if name in given]
    if len(asked) > 1:
        raise UsageError(f"--{asked[0]} and --{asked[1]} were both given", "Ask one question at a time.")
    question = asked[0] if asked else None
    for option in _UNUSED[question]:
        if option in given:
            goes_with = "until" if option == "copies" else "event"
            cause = f"--{question} has no use for --{option}" if question else f"--{option} goes with --{goes_with}"
            raise UsageError(cause, f"Leave --{option} out.")
    return question


def _swept(deck: Deck, text: str) -> tuple[str, list[Any]]:
    name, _, listed = (part.strip() for part in text.partition("="))
    if not listed:
        raise UsageError(f'--sweep "{text}" has no values', "Write --sweep level=1..60 or --sweep biome=cave,mine.")
    if not (span := _RANGE.fullmatch(listed)):
        values = [typed_input(deck.inputs, name, each.strip()) for each in listed.split(",")]
        return name, [tuple(value) if isinstance(value, list) else value for value in values]
    as_number = {**deck.inputs, name: 0} if name in deck.inputs else deck.inputs
    is_date = dates.is_date(deck.inputs.get(name))
    ends = [typed_input(deck.inputs if is_date else as_number, name, each) for each in span.groups()[:2]]
    low, high = (dates.days(end) or end for end in ends)
    step = typed_input(as_number, name, span[3] or "1")
    if low > high or not step:
        raise UsageError(f"the range {listed} is empty, or has no step", "Put the lower end first, as in 0..60:10.")
    if (high - low) // step >= _MOST_SWEPT:
        raise UsageError(f"the range {listed} has more than {_MOST_SWEPT:,} values", "Give a step, as in 0..60:10.")
    values = [low + step * index for index in range((high - low) // step + 1)]
    return name, list(map(dates.from_days, values)) if is_date else values
