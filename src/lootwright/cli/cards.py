"""lootwright cards"""

import click

from lootwright.cli import output
from lootwright.cli.options import with_deck, with_format
from lootwright.errors import UsageError, did_you_mean, printable
from lootwright.tables import Deck
from lootwright.tables.catalogue import Candidate, candidates


@click.command("cards")
@with_deck
@click.argument("card", required=False)
@with_format("json")
def command(deck: Deck, card: str | None, form: str) -> None:
    """Show each card's slots, the parts that can fill them, and the limits that they bring."""
    names = [name for name, table in deck.tables.items() if table.slots]
    if card is not None:
        if deck.table_name(card) not in names:
            raise UsageError(f'table "{card}" is not a card', did_you_mean(card, names, "cards"))
        names = [deck.table_name(card)]
    cards = {name: {slot: candidates(deck, each) for slot, each in deck.tables[name].slots.items()} for name in names}
    if form == "json":
        listed = {
            name: {slot: [part.to_json() for part in parts] for slot, parts in slots.items()}
            for name, slots in cards.items()
        }
        output.print_json({"cards": listed})
        return
    if not cards:
        output.note('The deck has no cards. A card is a table with "slots".')
    for name, slots in cards.items():
        print(printable(name))
        for slot, parts in slots.items():
            print(printable(f"  {slot}, from {deck.tables[name].slots[slot]}"))
            for part in parts:
                print(printable(f"    {_described(part)}"))


def _described(part: Candidate) -> str:
    limits = [f"{slot} {'not' if limit.refused else 'only'} {' or '.join(limit.names)}" for slot, limit in part.limits]
    tags = f" [{', '.join(part.tags)}]" if part.tags else ""
    return part.name + " (a card)" * part.is_card + tags + (f": {'; '.join(limits)}" if limits else "")
