"""lootwright tune"""

from contextlib import suppress
from math import inf
from typing import Any

import click

from lootwright.balance import Tuning, tune
from lootwright.balance.amending import WAYS_TO_WHOLE
from lootwright.balance.measures import MEASURE_WORDS, shown
from lootwright.cli import output
from lootwright.cli.options import max_states_option, with_event, with_format, with_mix
from lootwright.errors import UsageError, printable
from lootwright.tables import Deck

_FACTS = ("table", "entry", "key", "old", "new", "value", "measure", "before", "after", "also_moves", "scale")
_FACTS_OF_A_SET = (*_FACTS, "variable")


@click.command("tune")
@with_mix
@click.option("--item", metavar="ITEM", help="The item whose odds are wanted.")
@click.option("--tag", metavar="TAG", help="Or the tag.")
@click.option("--collect", multiple=True, metavar="ITEM", help="Or a full set of items and tags. May be repeated.")
@with_event
@click.option("--chance", metavar="2%", help="The chance of at least one.")
@click.option("--mean", metavar="N", help="The mean quantity.")
@click.option("--until", metavar="N", help="The mean number of rolls to the first.")
@click.option("--share", metavar="90%", help="With --until: so many players are done within those rolls.")
@click.option("--long-run", metavar="2%", help="The share of all rolls that give it, with pity.")
@click.option("--rolls", type=int, default=1, help="The rolls that --chance or --mean is for.", show_default=True)
@click.option("--entry", metavar="NAME", help="The entry to change, by its id or what it gives.")
@click.option("--position", type=click.IntRange(1), metavar="N", help="Or by its place in its table, from 1.")
@click.option("--in", "within", metavar="TABLE", help="The table of the entry to change.")
@click.option("--variable", metavar="NAME", help="Change a number in the set of this variable, and no weight.")
@click.option("--number", metavar="TEXT", help="Which number of a formula to change, as it is typed there.")
@click.option("--digits", type=int, metavar="N", help="Round the answer to so many significant digits.")
@click.option("--write", is_flag=True, help="Change that one value in the file, and keep the rest as typed.")
@click.option(
    "--whole", type=click.Choice(WAYS_TO_WHOLE), help="For a file of whole weights: the nearest, or scale the table."
)
@max_states_option
@with_format("json")
def command(
    deck: Deck, entry: str | None, position: int | None, whole: str | None, write: bool, form: str, **options: Any
) -> None:
    """Find the weight, chance or number in a set that gives a wanted rate or wait."""
    if entry is not None and position is not None:
        raise UsageError("--entry and --position were both given", "Choose one.")
    tuning = tune(deck, entry=entry if position is None else position - 1, **options)
    if whole:
        tuning = tuning.made_whole(whole)
    if write and tuning.needs_whole:
        raise UsageError(f"the weight would be {tuning.new}, and the file holds whole numbers", _offers(tuning))
    files, notes = tuning.write_back() if write else ([], [])
    written = ", ".join(files) if write else None
    for note in [*notes, *([f"The file holds whole numbers. {_offers(tuning)}"] if tuning.needs_whole else [])]:
        output.note(note)
    if form == "json":
        facts = {fact: getattr(tuning, fact) for fact in (_FACTS_OF_A_SET if tuning.variable else _FACTS)}
        output.print_json({**facts, "before": None if tuning.before == inf else tuning.before, "written": written})
        return
    before, after = shown(tuning.measure, tuning.before), shown(tuning.measure, tuning.after)
    subject = options["item"] or options["tag"] or options["event"] or f"all of {', '.join(options['collect'])}"
    figure = f'{MEASURE_WORDS[tuning.measure]} of "{subject}"'
    if options["share"]:
        figure = f'share of players with "{subject}" within {options["until"]} rolls'
    for line in (
        f'table "{tuning.table}"' + f', entry "{tuning.entry}"' * bool(tuning.entry) + ", set" * bool(tuning.variable),
        f"- {tuning.variable or tuning.key}: {tuning.old}",
        f"+ {tuning.variable or tuning.key}: {tuning.new}",
        f"The {figure} goes from {before} to {after}.",
    ):
        print(printable(line))
    if tuning.scale > 1:
        print(f"The table's other weights are multiplied by {tuning.scale}.")
    if tuning.also_moves:
        print(printable(f"It also moves the odds of: {', '.join(tuning.also_moves)}."))
    output.note(
        f"Wrote {written}." if written else "Nothing was written." + " Add --write to change the file." * (not write)
    )


def _offers(tuning: Tuning) -> str:
    offers = []
    for way in WAYS_TO_WHOLE:
        with suppress(UsageError):
            made = tuning.made_whole(way)
            others = f", and the others × {made.scale}" * (made.scale > 1)
            offers.append(f"--whole {way} (weight {made.new}{others}: {shown(made.measure, made.after)})")
    return f"Add {' or '.join(offers)}."
