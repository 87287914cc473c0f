"""A dealer's state, to and from plain JSON. State is filed under names and ids, so that it outlives a patch."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from lootwright.dealing.program.deck import Program
from lootwright.dealing.program.override import NO_OVERRIDE, Override, rate_key
from lootwright.dealing.program.table import CompiledEntry
from lootwright.dealing.state import unnamed
from lootwright.dealing.state.dealer_state import DealerState, TableState
from lootwright.dealing.state.kept import (
    each_written,
    entry_at,
    has_its_objects,
    read_drop,
    saved_id,
    withdrawn,
    written_drop,
)
from lootwright.dealing.state.save_format import BY_ID, FORMAT, LARGEST_PLAIN, OF_DECK, PLAIN_FORMAT
from lootwright.errors import SaveError, UsageError
from lootwright.sampling import seed_text
from lootwright.tables.drop import copy_data

if TYPE_CHECKING:
    from lootwright.dealing.dealer import Dealer


def as_saved(dealer: "Dealer", lasting: bool = False, with_world: bool = False) -> dict[str, Any]:
    """Only a `lasting` one is plain JSON, and fit for another deck."""
    with dealer._state:
        tables: dict[str, Any] = copy_data(dealer._state.orphans or {})
        for table, table_state in dealer._state.tables.items():
            if not dealer._state.owns(table):
                if not with_world:
                    continue
                tables.pop(table.name, None)  # what it had there before it joined the world
            for key, value in _written_state(table_state, dealer._program, lasting).items():
                filed = tables.setdefault(table.name, {})
                filed[key] = {**filed.get(key, {}), **value} if key in BY_ID else value
        if dealer._state.variables:  # all of them, so that a patch of a first value leaves this dealer's alone
            tables.setdefault(OF_DECK, {}).setdefault("variables", {}).update(dealer._state.variables)
        for name, sketch in unnamed.sketches(dealer._program, tables if lasting else []).items():
            tables.setdefault(name, {})["sketch"] = list(sketch)
        own = written_streams(dealer)
    for name, words in own.pop("streams").items():
        tables[name] = {"stream": words, **tables.get(name, {})}
    seed = dealer.seed if isinstance(dealer.seed, str) or abs(dealer.seed) <= LARGEST_PLAIN else seed_text(dealer.seed)
    format = FORMAT if "variables" in tables.get(OF_DECK, {}) else PLAIN_FORMAT
    saved = {"format": format, "seed": seed, "fork": list(dealer._keys), "tables": dict(sorted(tables.items()))}
    if dealer._state.world is not None and len(dealer.deck.world_tables) > 0 and not with_world:
        saved.update({"format": FORMAT, "world": True})
    return {**saved, **own}


def written_tables(dealer: "Dealer", names: Collection[str]) -> dict[str, Any]:
    """The state that those of these tables have, if any, whoever owns it. It has no streams and no orphans."""
    with dealer._state:
        touched = [each for table, each in dealer._state.tables.items() if table.name in names]
        tables = {each.table.name: _written_state(each, dealer._program, True) for each in touched}
        if OF_DECK in names:
            tables.setdefault(OF_DECK, {})["variables"] = dealer._state.variables
    return {name: state for name, state in tables.items() if state}


def resume(dealer: "Dealer", state: Mapping[str, Any], where: str) -> list[str]:
    """For a new dealer, and a save that has been checked. It returns what the game should be warned of."""
    if state.get("world") and dealer._state.world is None and len(dealer.deck.world_tables) > 0:
        raise SaveError(
            f'the save is of a player in a world, and alone would get their own "{dealer.deck.world_tables[0]}"',
            "Load the world's save first, and give that dealer as this one's world.",
        )
    tables = unnamed.renamed(dealer._program, copy_data({name: dict(each) for name, each in state["tables"].items()}))
    doubtful = _upgrade_kept(dealer._program, tables) if state["format"] == 1 else []
    apply(dealer, {**state, "tables": tables})
    doubts = [
        (_gone(dealer._state.orphans or {}), "state that this deck does not use, which is kept"),
        (doubtful, "kept results that this deck cannot give, which are given until a refill"),
    ]
    return [
        f"{where}the save has {what}: {', '.join(things[:10])}{', ...' if len(things) > 10 else ''}"
        for things, what in doubts
        if things
    ]


def apply(dealer: "Dealer", state: Mapping[str, Any]) -> None:
    """For a new dealer, and a state that is known to be well formed."""
    dealer.seed, dealer._keys = state["seed"], tuple(state["fork"])
    orphans, streams = {}, {}
    for name, saved in state["tables"].items():
        unused = copy_data(saved)
        if name == OF_DECK and "variables" in unused:
            firsts = dealer._program.variables
            dealer._state.variables = {each: unused["variables"].pop(each, firsts[each]) for each in firsts}
        if name in dealer.deck.tables:
            if "stream" in unused:
                streams[name] = unused.pop("stream")
            if dealer._state.owns(table := dealer._program.table(name)):
                _read_state(dealer._state, dealer._state.of(table), dealer._program, unused)
        if unused := {key: value for key, value in unused.items() if value != {}}:
            orphans[name] = unused
    dealer._state.orphans = orphans or None
    read_streams(dealer, {"streams": streams, "forks": state.get("forks", {})})


def forget(dealer: "Dealer") -> None:
    """Make it as new, to resume another save. Those who have it for their world go on sharing its tables."""
    for table, table_state in dealer._state.tables.items():
        TableState.__init__(table_state, table)


def written_streams(dealer: "Dealer") -> dict[str, Any]:
    """What a fork does not share with its parent: its streams, and the forks that it keeps."""
    streams = dict(dealer._unused_streams or {})
    for table, stream, _ in list(dealer._streams.values()):
        if stream._has_moved():
            streams[table.name] = stream._to_hex()
    forks = {key: written_streams(fork) for key, fork in sorted((dealer._forks or {}).items())}
    return {"streams": streams, **({"forks": forks} if forks else {})}


def read_streams(dealer: "Dealer", saved: Mapping[str, Any]) -> None:
    for name, words in saved["streams"].items():
        if name in dealer.deck.tables:
            dealer._line(name)[1]._from_hex(words)
        else:
            dealer._unused_streams = {**(dealer._unused_streams or {}), name: words}
    for key, fork in saved.get("forks", {}).items():
        read_streams(dealer.fork(key, keep=True), fork)


def _written_state(table_state: TableState, program: Program, lasting: bool) -> dict[str, Any]:
    entries = table_state.table.entries
    counted = list(zip(table_state.table.counters, table_state.misses, strict=True))
    fields: dict[str, Any] = {
        "hits": {
            saved_id(entries[index], lasting): count for index, count in sorted(table_state.hits.items()) if count
        },
        "misses": {saved_id(entry, lasting): count for entry, count in counted if count},
        "waits": {saved_id(entries[index], lasting): wait for index, wait in sorted(table_state.waits.items())},
        "overrides": {
            saved_id(entries[index], lasting): _written_override(entries[index], override)
            for index, override in (table_state.overrides or {}).items()
        },
    }
    fields = {key: value for key, value in fields.items() if value}
    if table_state.kept is not None:
        fields["kept"] = [written_drop(drop, table_state.table, program, lasting) for drop in table_state.kept]
    if table_state.forced is not None:
        fields["forced"] = {"table": table_state.forced.owner.name, "id": saved_id(table_state.forced, lasting)}
    return fields


def _written_override(entry: CompiledEntry, override: Override) -> dict[str, Any]:
    fields: dict[str, Any] = {"enabled": override.enabled, "always": override.always}
    if override.rate is not None:
        fields[rate_key(entry.owner.source, entry.source)] = f"{override.rate.numerator}/{override.rate.denominator}"
    if (entries := len(entry.owner.entries_with_id(entry.id))) > 1:
        fields["entries"] = entries
    return {key: value for key, value in fields.items() if value is not None}


def _read_state(state: DealerState, table_state: TableState, program: Program, saved: dict[str, Any]) -> None:
    """What is used is taken out of `saved`."""
    table = table_state.table
    for id in list(saved.get("hits", ())):
        for entry in table.entries_with_id(id):
            if entry.stock >= 0:
                state.add_hits(table_state, entry, saved["hits"].pop(id))
    table_state.misses = [saved.get("misses", {}).pop(entry.id, 0) for entry in table.counters]
    for entry in table.cooling:
        if wait := min(saved.get("waits", {}).pop(entry.id, 0), entry.cooldown):
            table_state.waits[entry.key] = wait
    if table.refills_when_empty and table_state.spent == len(table.stocked):  # a patch took away the last of them
        state.refill(table_state)

    for id, written in list(saved.get("overrides", {}).items()):
        changes = dict(written)
        if len(table.entries_with_id(id)) > changes.pop("entries", 1):  # nothing tells the new entry from the old
            continue
        try:
            found = {
                entry.index: NO_OVERRIDE.changed(table.source, entry.source, changes)
                for entry in table.entries_with_id(id)
            }
        except UsageError:  # its weight has become a chance, or the like
            continue
        if found:
            table_state.overrides = {**(table_state.overrides or {}), **found}
            del saved["overrides"][id]
    if "forced" in saved and (forced := entry_at(program, saved["forced"])):
        table_state.forced = forced
        del saved["forced"]
    state.is_overridden |= bool(table_state.overrides or table_state.forced)

    if (
        "kept" in saved
        and table.once
        and not withdrawn(saved["kept"], table.name, program)
        and has_its_objects(saved["kept"], program)
    ):
        table_state.kept = [read_drop(each, program) for each in saved.pop("kept")]


def _upgrade_kept(program: Program, tables: dict[str, Any]) -> list[str]:
    """Format 1 does not tell a drop that a hook added from one that a patch removed, so both stay, and are named."""
    found = []
    for name, saved in tables.items():
        if name in program.deck.tables and program.deck.tables[name].once:
            for drop in withdrawn(saved.get("kept", []), name, program):
                drop["added"] = True
                found.append(f'"{drop["item"]}" of table "{name}"')
    return found


def _gone(orphans: Mapping[str, Any]) -> list[str]:
    found = []
    for table, saved in orphans.items():
        ids = [id for key in BY_ID for id in saved.get(key, ())]
        ids += [drop["item"] for drop in each_written(saved.get("kept", []))]
        found += [
            f'variable "{id}"' if table == OF_DECK else f'"{id}" of table "{table}"' for id in dict.fromkeys(ids)
        ] or [f'table "{table}"']
    return found
