"""lootwright audit"""

from typing import Any

import click

from lootwright.balance import Audit, Comparison, audit
from lootwright.balance.measures import shown
from lootwright.cli import output
from lootwright.cli.options import (
    max_states_option,
    read_pairs,
    read_settings,
    set_option,
    var_option,
    with_deck,
    with_format,
)
from lootwright.errors import printable
from lootwright.tables import Deck

_ROWS = 10  # that fit, shown after those that do not
_TESTS = {
    "rate": "rolls with it",
    "rate when likelier": "rolls with it, when likelier",
    "rate when rarer": "rolls with it, when rarer",
    "quantity": "mean quantity",
    "total": "total quantity",
    "roll": "impossible rolls",
}


@click.command("audit")
@with_deck
@click.argument("log")
@click.argument("table", required=False)
@set_option
@var_option
@click.option("--rolls", type=int, help="How many rolls were made, if the log leaves out the empty ones.")
@click.option(
    "--log-column",
    "headings",
    multiple=True,
    metavar="HEADING=ROLE",
    help="Say that a column is the item, quantity, roll, dealer, table, an input, or to ignore. May be repeated.",
)
@click.option("--alpha", type=float, default=0.01, help="The share of fair logs that may fail.", show_default=True)
@click.option("--all", "show_all", is_flag=True, help="Show every comparison.")
@max_states_option
@with_format("json", "csv")
def command(
    deck: Deck, settings: tuple[str, ...], headings: tuple[str, ...], show_all: bool, form: str, **options: Any
) -> None:
    """Test whether a LOG of real drops, in CSV, JSON Lines or a store's database, fits the deck."""
    columns = read_pairs("--log-column", headings, "role", "Reward=item")
    with output.progress("Auditing") as advance:
        inputs = read_settings(deck, settings)
        result = audit(deck, inputs=inputs, columns=columns, progress=advance, **options)
    if form == "json":
        comparisons = [each._asdict() for each in result.comparisons]
        output.print_json({"passed": result.passed, **result._asdict(), "comparisons": comparisons})
    elif form == "csv":
        output.print_csv([Comparison._fields, *result.comparisons])
        for note in result.notes:
            output.note(note)
    else:
        _print(result, show_all)
    if not result.passed:
        raise click.exceptions.Exit(1)


def _print(result: Audit, show_all: bool) -> None:
    listed = result.comparisons if show_all else result.comparisons[: len(result.failures) + _ROWS]
    rows = [
        [each.table, _label(each), _TESTS[each.test], *(shown("mean", it, 5) for it in each[4:6]), _verdict(each)]
        for each in listed
    ]
    if rows:
        output.print_table(["table", "item", "compared", "log", "deck", "p"], rows, text_columns=3)
        if len(listed) < len(result.comparisons):
            print(f"... and {len(result.comparisons) - len(listed):,} more that fit. See them with --all.")
        print()
    for note in result.notes:
        print(printable(note))
    tests = f"of {len(result.comparisons):,} tests fail, on {result.rolls:,} rolls, at alpha {result.alpha:g}"
    print(
        f"The log fits the deck: none {tests}."
        if result.passed
        else f"The log does not fit: {len(result.failures):,} {tests}."
    )


def _label(comparison: Comparison) -> str:
    kind, name = comparison.kind, comparison.name
    return {"item": name, "empty": "(no drop)", "roll": "(whole roll)", "table": f"(items of) {name}"}.get(
        kind, f"({kind}) {name}"
    )


def _verdict(comparison: Comparison) -> str:
    if comparison.p_value == 0:
        return "impossible"
    return f"{max(comparison.p_value, 1e-99):.2g}" + ("" if comparison.fits else " FAILS")
