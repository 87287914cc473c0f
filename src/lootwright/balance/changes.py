"""Which odds differ between two decks."""

from collections.abc import Mapping
from itertools import islice
from math import isclose
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.balance.edits import Edit, edits_between, written
from lootwright.balance.measures import EMPTY, EXACTNESS, Subject, changes_over_time, figure
from lootwright.balance.probes import (
    bearing_on,
    each_once,
    other_inputs,
    switching_inputs,
    telling_inputs,
    values_to_try,
)
from lootwright.dealing.stranding import Strand, at_risk
from lootwright.errors import DeckError, RollError, UsageError, whole_number
from lootwright.estimate import interval_of, method_of
from lootwright.files import FilePath
from lootwright.formats.harvest import owner
from lootwright.formats.loading import as_deck
from lootwright.formulas import plain
from lootwright.purse import NotExact, Purse, one_purse, purse_for
from lootwright.tables import Deck
from lootwright.tables.graph import components, parents, reachable
from lootwright.tables.inputs import checked_inputs

if TYPE_CHECKING:
    from lootwright.odds import Odds

_LATER_ROLLS = (10, 100, 1_000)
_PROBES_IN_A_PURSE = 3  # of the largest kind
_PROBES = 400  # other sets of inputs, shared by the tables
_FEWEST_PROBES, _MOST_PROBES = 4, 64  # of one table

Side = tuple[Deck, dict[str, Any]]  # with its inputs


class Rates(NamedTuple):
    """`long_run` is given only where stock or pity makes later rolls differ."""

    chance: float
    mean: float
    long_run: float | None = None


class Change(NamedTuple):
    """`kind` is "item", "tag", or "empty" for the chance of no drop at all.

    The figures are for the first `rolls`, with `inputs` in place of the defaults.
    """

    table: str
    kind: str
    name: str
    old: Rates
    new: Rates
    method: str  # "exact" or "estimated"
    inputs: dict[str, Any]
    rolls: int

    @property
    def size(self) -> float:
        """In points of chance. A change of quantity counts by its share, times the chance of the drop."""
        old, new = self.old, self.new
        by_quantity = _share(old.mean, new.mean) * max(old.chance, new.chance)
        return max(abs(new.chance - old.chance), abs((new.long_run or 0) - (old.long_run or 0)), by_quantity)

    @property
    def relative_size(self) -> float:
        """From 0 to 1, where a half is twice or half as much, and 1 is new or gone."""
        return max(_share(old or 0, new or 0) for old, new in zip(self.old, self.new, strict=True))


class Waited(NamedTuple):
    """As in a Wait. `long_run` is given only where it differs from the rate of the first roll."""

    mean: float
    median: int | None
    p90: int | None
    p99: int | None
    worst: int | None
    long_run: float | None


class Diff(NamedTuple):
    """`changes` come largest first. `added` and `removed` are tables.

    `unmoved` are tables that were edited, yet are sure to give the same. `unproven` may give other drops, though no
    figure was seen to move. `incomplete` are too large to calculate in full, so `changes` may lack some.
    `stranded` is the stock, pity and such that the old deck keeps, and the new one has no place for.
    `waits` are the old and the new, if one was asked for.
    """

    changes: list[Change]
    added: list[str]
    removed: list[str]
    unmoved: list[str]
    incomplete: list[str]
    unproven: list[str]
    stranded: list[Strand]
    waits: list[Waited]

    @property
    def differs(self) -> bool:
        """False only if the decks are sure to give the same drops with the same odds."""
        return bool(self.changes or self.added or self.removed or self.unproven or self.stranded)


def diff(
    old: Deck | FilePath,
    new: Deck | FilePath,
    table: str | None = None,
    *,
    rolls: int = 1,
    inputs: Mapping[str, Any] | None = None,
    until: Any = None,
    until_event: str | None = None,
    copies: int = 1,
    relative: bool = False,
    max_states: int | None = None,
) -> Diff:
    """The odds that moved, in one table or in all. `relative` orders them by ratio, so rare items stand out.

    It compares the first `rolls` at the default inputs, and then other inputs and later rolls where an edit shows
    only there. Those named in `inputs` stay as given. `max_states` is the budget of it all.
    It also compares the wait `until` so many `copies` of an item or tag, or `until_event`.

    >>> before, after = Deck({"chest": {"dust": 99, "crown": 1}}), Deck({"chest": {"dust": 99, "crown": 2}})
    >>> [(change.name, round(change.new.chance, 4)) for change in diff(before, after, relative=True).changes]
    [('crown', 0.0198), ('dust', 0.9802)]
    """
    old, new = as_deck(old), as_deck(new)
    rolls = whole_number("rolls", rolls, 1)
    stranded = at_risk(old, new)
    if len(old.tables) == len(new.tables) == 1 and old.tables.keys() != new.tables.keys():
        old = _renamed(old, new.table_name())  # as for two sheets, whose tables are named after their files
    shared = [name for name in new.tables if name in old.tables]
    given = checked_inputs({**old.inputs, **new.inputs}, inputs or {})
    settings = [(deck, {name: given[name] for name in given if name in deck.inputs}) for deck in (old, new)]
    is_waiting = until is not None or until_event is not None
    if (until is not None and until_event is not None) or (copies != 1 and not is_waiting):
        raise UsageError("say what the wait is for", "Give an item or a tag, or else an event.")
    table = new.table_name(table) if is_waiting else table
    if table is not None:
        shared = [old.table_name(new.table_name(table))]
    elif not shared:
        raise UsageError("the two decks have no table of the same name", "Give the table one name in both.")
    edits = edits_between(old, new, given)
    old_users, new_users = parents(old.tables, old.children), parents(new.tables, new.children)
    affected = set(reachable(edits, lambda name: old_users[name] + new_users[name]))
    parts = {name: whole for name in affected if not table and (whole := _whole_of(name, old, new)) != name}
    compared = [name for name in shared if name in affected and name not in parts]
    edited = {parts.get(name, name) for name in edits}
    with one_purse(max_states) as purse:
        waits = [_waited(*side, shared[0], until, until_event, copies) for side in settings if is_waiting]
        changes, incomplete = _compare_tables(compared, rolls, settings, edits, purse)
    changes.sort(key=lambda it: [-round(size, 12) for size in (it.relative_size * relative, it.size, it.relative_size)])
    moved = {change.table for change in changes}
    unreadable = [name for name in {**old.unreadable, **new.unreadable} if table is None]
    return Diff(
        changes,
        added=[name for name in new.tables if name not in old.tables and table is None],
        removed=[name for name in old.tables if name not in new.tables and table is None],
        unmoved=[it for it in shared if it not in affected and written(old.tables[it]) != written(new.tables[it])],
        incomplete=incomplete,
        unproven=[name for name in compared if name not in moved and (name in edited or table)] + unreadable,
        stranded=[
            it for it in stranded if table is None or it.table in old.tables_under(shared[0]) or it.key == "variables"
        ],
        waits=waits,
    )


def _waited(deck: Deck, inputs: dict[str, Any], table: str, item: Any, event: str | None, copies: int) -> Waited:
    odds = deck.odds(table, inputs=inputs)
    sought = item if event is None else odds.event(event)
    wait = odds.until(sought, copies)
    return Waited(wait.mean, wait.median, wait.p90, wait.p99, wait.worst, odds.long_run_beside_wait(sought))


def _whole_of(name: str, old: Deck, new: Deck) -> str:
    """The outermost table of both decks that a helper table is a part of; for any other table, itself."""
    whole = outer = name
    while owner(outer) != outer:
        outer = owner(outer)
        if all(outer in deck.tables for deck in (old, new)) and name in old.tables_under(outer) + new.tables_under(
            outer
        ):
            whole = outer
    return whole


def _compare_tables(
    tables: list[str], rolls: int, sides: list[Side], edits: Mapping[str, Edit], purse: Purse
) -> tuple[list[Change], list[str]]:
    """The changes, and the tables that were too much. Inner tables go first, and other inputs get what is left."""
    deck, wanted = sides[1][0], set(tables)
    order = [name for group in components(tables, deck.children) for name in group if name in wanted]
    found = {name: _compare(name, rolls, sides, edits, {}, purse) for name in order}
    for name, (seen, is_whole) in found.items():
        probes = min(_MOST_PROBES, max(_FEWEST_PROBES, _PROBES // len(tables)))
        below = {it for side, _ in sides for it in side.tables_under(name) if it in edits}
        is_told = bool(seen) and name not in below and wanted.issuperset(below)  # by the edited tables' own rows
        with purse.exactly():
            hidden, is_probed = _hidden_changes(name, rolls, sides, edits, seen, probes, is_told)
        found[name] = seen + hidden, is_whole and is_probed
    return [change for name in tables for change in found[name][0]], [name for name in tables if not found[name][1]]


def _renamed(deck: Deck, name: str) -> Deck:
    """Of one table, which may reach itself."""
    table = deck.tables[deck.table_name()]
    entries = [entry if entry.table is None else entry.replace(table=name) for entry in table.entries]
    return deck.with_tables({name: table.replace(entries=entries)})


def _hidden_changes(
    table: str, rolls: int, sides: list[Side], edits: Mapping[str, Edit], seen: list[Change], probes: int, is_told: bool
) -> tuple[list[Change], bool]:
    """Those that show only, or at twice the size, with other inputs or in later rolls; and whether all fitted."""
    decks = [deck for deck, _ in sides]
    entries, formulas = bearing_on(decks, table, edits)
    defaults = {name: value for deck, given in sides for name, value in deck.inputs.items() if name not in given}
    has_state = any(changes_over_time(deck, table) for deck in decks)
    is_stocked = rolls == 1 and any(entry.stock is not None for entry in entries)  # the long run hides its size
    sizes = {(change.kind, change.name): change.size for change in seen}
    hidden: list[Change] = []
    names = {name for formula in formulas for name in formula.names}
    values = values_to_try(
        decks, [table, table], {name: defaults[name] for name in defaults if name in names}, formulas
    )
    switching = [it for deck, given in sides for it in switching_inputs(deck, table, given, values, set(entries))]
    tried = each_once([{}, *switching, *islice(other_inputs(values), 0 if is_told else 4 * probes)])
    is_probed = True
    for inputs in islice(telling_inputs(sides, table, edits, tried), 1 + probes):
        for count in [rolls] * bool(inputs) + [count for count in _LATER_ROLLS if count > rolls and has_state]:
            if count > rolls and sizes and (inputs or not is_stocked):
                break
            try:
                found, _ = _compare(table, count, sides, edits, inputs, None)
            except (DeckError, RollError, UsageError):  # such as an index past the end of a list
                break
            except NotExact:
                is_probed &= count > rolls
                break
            for change in found:
                key = change.kind, change.name
                if key not in sizes or change.size > 2 * sizes[key]:
                    hidden.append(change)
                    sizes[key] = change.size
            if found:
                break
        if not is_probed:
            break
    return hidden, is_probed


def _compare(
    table: str, rolls: int, sides: list[Side], edits: Mapping[str, Edit], others: dict[str, Any], purse: Purse | None
) -> tuple[list[Change], bool]:
    """The changes, and whether every figure could be calculated. A probe has no purse, and leaves out the long run."""
    states = None if purse else 1 + purse_for(None).states // _PROBES_IN_A_PURSE
    sides = [(deck, given | {name: others[name] for name in others if name in deck.inputs}) for deck, given in sides]
    odds = [(deck, deck.odds(table, rolls=rolls, inputs=inputs, max_states=states)) for deck, inputs in sides]
    inputs = {name: plain(value) for _, given in sides for name, value in given.items()}
    affected = [each.affected_by(edits) for _, each in odds]
    subjects = [Subject("tag", tag) for _, tags in affected for tag in tags]
    subjects += [Subject.item(item) for items, _ in affected for item in items]
    has_state = any(each.changes_over_time for _, each in odds)
    figures = {
        subject: [[figure(*side, subject, measure) for measure in ("chance", "mean")] for side in odds]
        for subject in dict.fromkeys([*subjects, EMPTY])
    }
    is_whole = purse is None or not has_state or _add_long_runs(odds, figures, purse)
    changes = []
    for subject, (old, new) in figures.items():
        is_exact = method_of(*old, *new) == "exact"
        is_whole = is_whole and is_exact
        if any(map(_differ, old, new)):
            before, after = (Rates(*map(float, side)) for side in (old, new))
            changes.append(Change(table, *subject, before, after, "exact" if is_exact else "estimated", inputs, rolls))
    return changes, is_whole


def _add_long_runs(odds: list[tuple[Deck, "Odds"]], figures: dict[Subject, list[list[float]]], purse: Purse) -> bool:
    """The rarest first, since pity is for those. False if some were too much work."""
    is_whole = True
    for subject in sorted(figures, key=lambda each: figures[each][1][0]):
        if subject.kind == "item" or (subject != EMPTY and all(subject.name not in it.item_names for it, _ in odds)):
            try:
                with purse.exactly():
                    rates = [figure(*side, subject, "long_run") for side in odds]
            except NotExact:
                is_whole = False
            else:
                for side, rate in zip(figures[subject], rates, strict=True):
                    side.append(rate)
    return is_whole


def _differ(old: float, new: float) -> bool:
    """Estimates differ only if their intervals do not meet."""
    (old_low, old_high), (low, high) = interval_of(old), interval_of(new)
    return (old_high < low or high < old_low) and not isclose(old, new, rel_tol=EXACTNESS)


def _share(old: float, new: float) -> float:
    return abs(new - old) / max(old, new) if old != new else 0.0
