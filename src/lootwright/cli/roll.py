"""lootwright roll"""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import click

from lootwright.cli import output
from lootwright.cli.options import seed_option, variables_given, with_filters, with_format, with_table
from lootwright.dealing import Dealer
from lootwright.errors import RollError, printable
from lootwright.tables import Deck, Drop, stack
from lootwright.tables.drop import with_parts


@click.command("roll")
@with_table
@click.option("-n", "count", type=click.IntRange(0), default=1, help="How many rolls.", show_default=True)
@seed_option
@click.option("--state", metavar="SAVE", help="Go on from this save, or create it, and save to it afterwards.")
@click.option("--refill", "events", multiple=True, metavar="EVENT", help="Refill on this event before rolling.")
@with_filters
@click.option("--explain", is_flag=True, help="Show the path of tables and picks behind each drop.")
@click.option("--stack", "stacks", is_flag=True, help="Make one drop of those that differ only in quantity.")
@with_format("json", "csv")
def command(deck: Deck, seed: str | None, state: str | None, **options: Any) -> None:
    """Roll a table, and print a line for each roll."""
    if state is None:
        dealer = deck.dealer(seed)
        _roll(dealer, sys.stdout, **options)
        _note_variables(dealer, options["form"])
        if seed is None and options["form"] == "text":
            output.note(f"seed: {dealer.seed}")
        return

    from shutil import copyfileobj
    from tempfile import SpooledTemporaryFile

    from lootwright.dealing.state.save_files import locked

    failure = None
    # Nothing is shown until it is saved, so that a crown that was seen can never drop again.
    with SpooledTemporaryFile[str](2**24, "w+", encoding="utf-8", newline="", errors="backslashreplace") as results:
        with locked(state):
            dealer = deck.dealer(seed, saved=state if os.path.exists(state) else None)
            dealer.variables.update(variables_given(deck))
            try:
                _roll(dealer, results, **options)  # type: ignore[arg-type]
            except RollError as error:  # the stream has gone on, and is saved so that the next roll is another
                failure = error
            dealer.save(state)
        results.seek(0)
        copyfileobj(results, sys.stdout)
    if failure is not None:
        raise failure
    _note_variables(dealer, options["form"])


def _note_variables(dealer: Dealer, form: str) -> None:
    if dealer.variables and form == "text":
        output.note(", ".join(f"{name} = {value}" for name, value in dealer.variables.items()))


def _roll(
    dealer: Dealer,
    out: TextIO,
    table: str,
    inputs: dict[str, Any],
    count: int,
    events: tuple[str, ...],
    explain: bool,
    stacks: bool,
    form: str,
    **filters: Any,
) -> None:
    for event in events:
        dealer.refill(event)
    roll = dealer.explain if explain else dealer.roll
    rolls = (roll(table, **filters, **inputs) for _ in range(count))
    if stacks:
        rolls = (stack(drops) for drops in rolls)
    if form == "json":
        encode = json.JSONEncoder().encode
        out.writelines(encode([drop.to_json() for drop in drops]) + "\n" for drops in rolls)
    elif form == "csv":
        output.print_csv(_csv_rows(rolls, explain, _has_text(dealer.deck), bool(dealer.deck.tags)), out)
    else:
        for drops in rolls:
            out.write((", ".join(map(_described, drops)) or "(nothing)") + "\n")
            out.writelines(printable(line) + "\n" for line in (_paths(drops, "  ") if explain else ()))


def _has_text(deck: Deck) -> bool:
    return any(each.text for table in deck.tables.values() for each in table.pieces)


def _described(drop: Drop) -> str:
    if drop.has_text:
        return "\n".join(map(printable, str(drop).splitlines()))
    text = drop.name if drop.quantity == 1 else f"{drop.name} x{drop.quantity}"
    if drop.parts:
        parts = [f"{slot}: {' + '.join(map(_described, each))}" for slot, each in drop.parts.items() if each]
        text += f" ({', '.join(parts)})"
    if drop.data != {}:
        pairs = drop.data.items() if isinstance(drop.data, dict) else [("data", drop.data)]
        text += " [" + "; ".join(f"{key}: {_shown(value)}" for key, value in pairs) + "]"
    return printable(text)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _paths(drops: list[Drop], indent: str) -> Iterator[str]:
    for drop in drops:
        yield indent + (" > ".join(map(str, drop.path)) or drop.name)
        for parts in drop.parts.values():
            yield from _paths(parts, indent + "  ")


def _csv_rows(rolls: Iterable[list[Drop]], explain: bool, has_text: bool, has_tags: bool) -> Iterator[list[Any]]:
    """A row for each drop and each part of a card. An empty roll has a row with no item."""
    yield ["roll", "item", "quantity", "slot", "data"] + ["text"] * has_text + ["path"] * explain + ["tags"] * has_tags
    for number, drops in enumerate(rolls, 1):
        if not drops:
            yield [number, "", 0, "", ""] + [""] * (has_text + explain + has_tags)
        for slot, drop in with_parts(drops):
            row = [number, drop.name, drop.quantity, slot, "" if drop.data == {} else _shown(drop.data)]
            row += [drop.text] * has_text + [" > ".join(map(str, drop.path))] * explain
            yield row + [", ".join(sorted(drop.tags))] * has_tags
