"""Takes new weights, chances and quantities back to the file of another format that a deck was read from."""

import os
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from lootwright.balance.equivalence import Unprovable, odds_difference
from lootwright.errors import LootwrightError, UsageError, did_you_mean
from lootwright.files import as_if_written
from lootwright.formats.comparing import keys_that_differ, same_table
from lootwright.formats.drafts import AMENDABLE, Amendment, Rewrite
from lootwright.formats.harvest import Harvest, owner, some_of
from lootwright.formats.loading import load_quietly
from lootwright.formats.options import reader_options
from lootwright.formats.registry import FORMATS, format_of, module
from lootwright.formats.syntax import TextSource
from lootwright.tables import Deck, Table
from lootwright.writing import write_all_atomically

WAYS_TO_WHOLE = ("nearest", "scale")
_NEAR = Fraction(1, 2000)  # relative: how near to its weight a scaled entry comes
_LARGEST_SCALE = 10**6


class Written(NamedTuple):
    files: list[str]
    notes: list[str]


class NotWhole(UsageError):
    """A weight that the file cannot hold."""


def write_back(deck: Deck, edited: Deck, *, whole: str | None = None) -> Written:
    """Put the weights, chances and quantities of `edited` in the Minecraft, Foundry or text files that gave `deck`.

    Every other byte is kept. Nothing is written unless the files then read as `edited` does. Where they hold only
    whole weights, `whole` is "nearest", or "scale" to multiply all of a table's weights.
    """
    changed = [name for name in {**deck.tables, **edited.tables} if not same_table(deck, edited, name)]
    sources = {name: source_of(deck, name) for name in changed}
    if dict(deck.inputs) != dict(edited.inputs):
        raise _not_amendable("the inputs")
    if dict(deck.variables) != dict(edited.variables):
        raise _not_amendable("the variables")
    rewrites = []
    for source in dict.fromkeys(sources.values()):
        tables = {name: edited.tables.get(name) for name in changed if sources[name] is source}
        rewrites.append(_rewrite(source, deck, tables, whole))
    files = {name: data for rewrite in rewrites for name, data in rewrite.files.items()}
    write_all_atomically(files)
    return Written(list(files), [note for rewrite in rewrites for note in rewrite.notes])


def can_write_back(deck: Deck) -> bool:
    """Whether its format has a way to."""
    source = deck.source
    return isinstance(source, Harvest) and bool(FORMATS[format_of(source.location)].amender)


def has_whole_weights(deck: Deck, table: str) -> bool:
    """Whether the file that it was read from can hold no others. A deck file that replaces or extends it can."""
    if isinstance(deck.tables[table].origin.source, TextSource):
        return False
    return any(isinstance(each, Harvest) and table in each.whole_weights for each in deck.sources)


def source_of(deck: Deck, table: str) -> Harvest:
    for source in reversed(deck.sources):
        if isinstance(source, Harvest) and table in source.tables:
            return source
    raise _not_amendable(f'table "{table}"')


def made_whole(table: Table, way: str) -> Table:
    """With each weight rounded, after all are multiplied by a power of ten if the way is "scale"."""
    if way not in WAYS_TO_WHOLE:
        raise UsageError(f'whole cannot be "{way}"', did_you_mean(way, WAYS_TO_WHOLE, "choices"))
    weights = [each.weight.constant for each in table.entries if each.is_weighted]
    numbers = [Fraction(each) for each in weights if each is not None]
    scale = 1
    while way == "scale" and scale < _LARGEST_SCALE and not all(_is_nearly_whole(scale * each) for each in numbers):
        scale *= 10
    if scale > 1 and None in weights:
        raise UsageError("weights that are formulas cannot be scaled", "Take the nearest whole number.")
    entries = []
    for each in table.entries:
        weight = each.weight.constant if each.is_weighted else None
        rounded = weight and max(1, round(weight * scale))
        entries.append(each if rounded == weight else each.replace(weight=rounded))
    return table.replace(entries=entries)


def has_fractions(table: Table) -> bool:
    return any(each.is_weighted and (each.weight.constant or 0) % 1 for each in table.entries)


def _is_nearly_whole(number: Fraction) -> bool:
    return abs(round(number) - number) <= number * _NEAR


def _rewrite(source: Harvest, deck: Deck, tables: dict[str, Table | None], whole: str | None) -> Rewrite:
    path = source.name if os.path.abspath(source.name) == source.location else source.location
    if not (amender := FORMATS[format_of(path)].amender):
        fix = "Change it by hand, or convert it to a deck."
        raise UsageError.at(source.name, "only Minecraft's, Foundry's and text files can be written back", fix)
    now = load_quietly(path, **source.options)
    amended, amendments = dict(now.tables), list[Amendment]()
    for name, table in tables.items():
        if table is None:
            raise _not_amendable(f'the removal of table "{name}"')
        if not same_table(deck, now, name):
            cause = f'{source.name}: it has changed since it was read, or a deck extends table "{name}"'
            raise UsageError(cause, "Nothing was written. Read it again.")
        if name in source.whole_weights and has_fractions(table):
            if whole is None:
                fix = "Take the nearest, or scale the whole table."
                raise NotWhole.at(source.name, f'the weights of table "{name}" are whole numbers there', fix)
            table = made_whole(table, whole)
        amendments += _amendments(name, now.tables[name], table)
        amended[name] = table
    if not amendments:
        return Rewrite({}, path, source.options)
    try:
        rewrite: Rewrite = module(amender).amend(path, reader_options(source.options), amendments)
    except UsageError as error:
        raise UsageError.at(source.name, error.cause_within(path), error.fix) from None
    for each in rewrite.implied:
        entries = list(amended[each.table].entries)
        entries[each.position] = entries[each.position].replace(**{each.key: each.value})
        amended[each.table] = amended[each.table].replace(entries=entries)
    if rewrite.path != path and os.path.exists(rewrite.path):  # a pack of overrides, with those of earlier edits
        earlier = load_quietly(rewrite.path, **rewrite.options).tables
        kept = earlier.keys() - set(map(owner, tables))
        amended = {name: each for name, each in amended.items() if owner(name) not in kept}
        amended |= {name: each for name, each in earlier.items() if owner(name) in kept}
    wanted = now.with_tables(amended)
    return rewrite._replace(notes=[*rewrite.notes, *_side_effects(source.name, rewrite, wanted, list(tables))])


def _amendments(name: str, old: Table, new: Table) -> Iterator[Amendment]:
    for key in keys_that_differ(old, new):
        raise _not_amendable(f'"{key}" of table "{name}"')
    if len(old.entries) != len(new.entries):
        raise _not_amendable(f'an entry that is added to or taken from table "{name}"')
    for position, (entry, edited) in enumerate(zip(old.entries, new.entries, strict=True)):
        for key in keys_that_differ(entry, edited):
            if key not in AMENDABLE or entry.is_weighted != edited.is_weighted or getattr(edited, key) is None:
                raise _not_amendable(f'this change to "{key}" of "{entry.name}" in table "{name}"')
            yield Amendment(name, position, key, getattr(edited, key))


def _side_effects(name: str, rewrite: Rewrite, wanted: Deck, amended: list[str]) -> Iterator[str]:
    """Refuses files that do not give the amended tables. Tells of other tables that share what was changed."""
    owners = _owners(wanted, amended)
    try:
        with as_if_written(rewrite.files):
            again = load_quietly(rewrite.path, **rewrite.options)
        differing = _owners(wanted, [each for each in wanted.tables if not same_table(wanted, again, each)])
        for table in owners.keys() & differing:
            if found := odds_difference(wanted, table, again, table):
                raise UsageError(found)
    except (LootwrightError, Unprovable) as error:
        why = error.cause if isinstance(error, LootwrightError) else "its odds can only be estimated"
        raise UsageError.at(name, f"it would not read back as wanted: {why}", "Nothing was written.") from None
    moved = []
    for table in differing:
        with suppress(Unprovable):
            if table in again.tables and table not in owners and odds_difference(wanted, table, again, table):
                moved.append(table)
    if moved:
        yield f"These tables share what was changed, and move too: {some_of(moved)}."


def _owners(deck: Deck, tables: list[str]) -> dict[str, None]:
    """A table of the file may have # in its own name, as "Chest #1" has. It is then under no owner."""
    return dict.fromkeys(
        owner(each) if owner(each) in deck.tables and each in deck.tables_under(owner(each)) else each
        for each in tables
    )


def _not_amendable(what: str) -> UsageError:
    fix = "Only an entry's weight, chance or quantity can. Save the rest as a deck, and convert that."
    return UsageError(f"{what} cannot be written back", fix)
