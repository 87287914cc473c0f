"""Tables, inputs, variables and `let` names that nothing uses, and items that were perhaps meant to use one."""

import re
from collections.abc import Iterator, Sequence

from lootwright.advice import Advice
from lootwright.balance.checking.dead_entries import Deaths
from lootwright.balance.checking.remarks import Draft, draft
from lootwright.tables import Deck
from lootwright.tables.graph import reachable
from lootwright.tables.origin import Origin

_NAMES_SHOWN = 12


def unused_tables(deaths: Deaths, rolled: Sequence[str]) -> Iterator[Draft]:
    """Only the game knows which tables it rolls. Unless it says, each that no other uses may be one."""
    deck = deaths.deck
    bases = _bases(deck)
    checked = [name for each in deck.expect for name in each.mix or [each.table]]
    starts = rolled or [*deck.top_tables, *(name for name in checked if name in deck.tables)]
    named = set(reachable(starts, deck.children))
    reached = set(reachable(starts, deaths.children))
    for name, table in deck.tables.items():
        is_included = deck.source is not None and table.origin.source is not deck.source
        if name in reached or name in bases or is_included:
            continue
        if name in named:
            cause, fix = "it is reached only through entries that can never drop", "Mend those, or remove it."
            yield draft("warning", "unused-table", table.origin, cause, fix)
        elif rolled:
            cause, fix = "it is unused: no table that the game rolls leads to it", "Use it, or remove it."
            yield draft("warning", "unused-table", table.origin, cause, fix)
    tops = [name for name in deck.top_tables if name not in bases]
    if not rolled and len(tops) > 1:
        listed = ", ".join(f'"{name}"' for name in tops[:_NAMES_SHOWN])
        listed += f" and {len(tops) - _NAMES_SHOWN:,} more" if len(tops) > _NAMES_SHOWN else ""
        cause = f"no table uses {listed}, so each is unused unless the game rolls it"
        yield draft("note", "top-tables", Origin(deck.source), cause, "To be sure, name the tables that it rolls.")


def unused_names(deck: Deck) -> Iterator[Draft]:
    inputs: set[str] = set()
    lets: dict[tuple[Origin, str], bool] = {}
    for table in deck.tables.values():
        read = {name for entry in table.entries for _, formula in entry.formulas() for name in formula.names}
        read = read.union(*[formula.names for path, formula in table.formulas() if path[0] != "let"])
        for name, formula in reversed(list(table.let.items())):  # each hides an input of its name from what follows
            lets[table.origin, name] = name in read
            read = read - {name} | formula.names
        inputs.update(*[piece.set for piece in table.pieces])  # the game may be what reads it
        inputs |= read
    bases = _bases(deck)
    for (origin, name), is_read in lets.items():
        if not is_read and origin.path[-1] not in bases:
            yield draft("warning", "unused-let", origin.inside("let", name), f'no formula reads "{name}"', "Remove it.")
    for name in [name for name in deck.variables if name not in inputs]:
        cause = f'variable "{name}" is unused: no formula reads or sets it'
        yield draft(
            "warning", "unused-variable", Origin(deck.source, ("variables", name)), cause, "Use it, or remove it."
        )
    for name in deck.inputs:
        if name not in inputs and name != "depth_range" and not deck.unreadable:  # which dungeons read
            cause = f'input "{name}" is unused: no formula reads it'
            yield draft(
                "warning", "unused-input", Origin(deck.source, ("inputs", name)), cause, "Use it, or remove it."
            )


def mistaken_items(deck: Deck) -> Iterator[Draft]:
    """In `{sword: 3, nothing: 5, gems: 1}` each name is an item, whatever else it is the name of."""
    for name, table in deck.tables.items():
        for index, entry in enumerate(table.entries):
            origin = table.entry_origin(index)
            named = [each for each in re.findall(r"\{([^{}]+)\}", entry.name) if each in deck.tables]
            if entry.is_item and entry.text is None and named:
                cause = f'this drops "{entry.name}" as it is typed, and does not roll "{named[0]}"'
                yield draft("warning", "mistaken-item", origin, cause, 'Braces are filled only in an entry\'s "text".')
            is_in_a_map, is_nothing = isinstance(origin.path[-1], str), entry.name.lower() == "nothing"
            if entry.is_item and (is_nothing or (is_in_a_map and entry.name in deck.tables and entry.name != name)):
                meant = "nothing: true" if is_nothing else f"table: {entry.name}"
                listed = f"make the entries a list, with {{{meant}, weight: {entry.weight.text}}}"
                typed = listed if is_in_a_map else f"write {{{meant}}} in its place"
                kind = "nothing" if is_nothing else "table"
                fix = Advice("If that is not meant, ", Advice(typed, page=f"set its kind to {kind}"), ".")
                yield draft("warning", "mistaken-item", origin, f'this drops an item called "{entry.name}"', fix)


def _bases(deck: Deck) -> set[str | int]:
    """The tables that others extend, known by the entries that they lent."""
    paths = ((name, entry.origin.path) for name, table in deck.tables.items() for entry in table.entries)
    return {path[1] for name, path in paths if len(path) > 1 and path[1] != name}
