"""lootwright check"""

import click

from lootwright.balance import check
from lootwright.cli import output
from lootwright.cli.options import max_states_option, with_deck, with_format
from lootwright.errors import counted
from lootwright.tables import Deck


@click.command("check")
@with_deck
@click.argument("tables", nargs=-1, metavar="[TABLE]...")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@max_states_option
@with_format("json")
def command(deck: Deck, tables: tuple[str, ...], strict: bool, max_states: int, form: str) -> None:
    """Find entries that can never drop and what is unused, and test the deck's "expect" list.

    Name the TABLEs that the game rolls, and any table that they do not reach is reported as unused.
    """
    report = check(deck, tables, max_states=max_states)
    passed = report.passed and not (strict and report.warnings)
    if form == "json":
        output.print_json({"passed": passed, "remarks": [remark.to_json() for remark in report.remarks]})
    else:
        if report.remarks:
            print(report, end="\n\n")
        found = f"{_counted(len(report.errors), 'error')} and {_counted(len(report.warnings), 'warning')}"
        tested = f" and {_counted(len(deck.expect), 'expectation')}" if deck.expect else ""
        print(f"{'Passed' if passed else 'Failed'}: {found}, in {_counted(len(deck.tables), 'table')}{tested}.")
    if not passed:
        raise click.exceptions.Exit(1)


def _counted(count: int, thing: str) -> str:
    return counted(count, thing) if count else f"no {thing}s"
