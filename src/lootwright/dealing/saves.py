"""A dealer's state, to and from plain JSON. State is filed under names and ids, so that it outlives a patch."""

import json
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lootwright.dealing.book import Book
from lootwright.dealing.memory import Memory, Record
from lootwright.dealing.override import NO_OVERRIDE, Override, rate_key
from lootwright.dealing.plan import Rule
from lootwright.dealing.save_format import FORMAT, check_save
from lootwright.errors import LootwrightError, SaveError, UsageError
from lootwright.files import FilePath, read_bytes
from lootwright.sampling import Seed, Stream, seed_text
from lootwright.tables import Drop, Entry
from lootwright.tables.drop import Label, copy_data, labelled
from lootwright.tables.entry import Limit
from lootwright.writing import write_atomically

if TYPE_CHECKING:
    from lootwright.dealing.dealer import Dealer

_UNMOVED = Stream(0).state[3]
_LOCK_SECONDS = 60


def save(dealer: "Dealer", path: FilePath | None) -> dict[str, Any]:
    state = snapshot(dealer, lasting=True)
    try:
        text = json.dumps(state, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise SaveError(f"a kept result has data that JSON cannot hold: {error}\nPickle the dealer instead.") from None
    if path is not None:
        write_atomically(path, text + "\n")
    return state


def restore(dealer: "Dealer", saved: Mapping[str, Any] | FilePath, seed: Seed | None) -> None:
    where = "" if isinstance(saved, Mapping) else f"{saved}: "
    try:
        state = saved if isinstance(saved, Mapping) else json.loads(read_bytes(saved))
    except (ValueError, RecursionError) as error:
        cause = (
            str(error) if isinstance(error, LootwrightError) else f"{where}the save is damaged: it is not whole JSON"
        )
        raise SaveError(cause if "\n" in cause else f"{cause}\nRestore it from a backup, or start a new one.") from None
    check_save(state, where)
    if seed is not None and seed_text(seed) != seed_text(state["seed"]):
        raise SaveError(
            f"{where}the save has the seed {state['seed']}, not {seed}\nLeave out the seed to go on with it."
        )
    apply(dealer, state)
    if gone := _gone(dealer._memory.orphans or {}):
        listed = ", ".join(gone[:10]) + (", ..." if len(gone) > 10 else "")
        warnings.warn(f"{where}the save has state that this deck does not use, which is kept: {listed}", stacklevel=3)


@contextmanager
def locked(path: FilePath) -> Iterator[None]:
    """Held from reading a save file to writing it, so that two processes lose no update."""
    from filelock import FileLock, Timeout

    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise UsageError(f"{path}: there is no such folder\nCreate it first.")
    lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise SaveError(f"{path}: another command has held the save for a minute\nTry again when it ends.") from None
    except OSError as error:
        raise SaveError(
            f"{path}: cannot be locked: {error.strerror}\nKeep it in a folder that you can write to."
        ) from None
    try:
        yield
    finally:
        lock.release()


def snapshot(dealer: "Dealer", lasting: bool = False) -> dict[str, Any]:
    """Unless it must be `lasting`, an entry with no name is filed under its position."""
    with dealer._memory:
        tables: dict[str, Any] = copy_data(dealer._memory.orphans or {})
        for plan, stream, _ in list(dealer._streams.values()):
            if stream.state[3] != _UNMOVED:
                tables.setdefault(plan.name, {})["stream"] = "".join(f"{word:016x}" for word in stream.state)
        for plan, record in dealer._memory.records.items():
            for key, value in _written_record(record, dealer._book, lasting).items():
                table = tables.setdefault(plan.name, {})
                table[key] = {**table.get(key, {}), **value} if key in ("hits", "misses", "overrides") else value
    seed = dealer.seed if isinstance(dealer.seed, str) or abs(dealer.seed) < 2**53 else seed_text(dealer.seed)
    return {"format": FORMAT, "seed": seed, "fork": list(dealer._keys), "tables": dict(sorted(tables.items()))}


def apply(dealer: "Dealer", state: Mapping[str, Any]) -> None:
    """For a new dealer, and a state that is known to be well formed."""
    dealer.seed, dealer._keys = state["seed"], tuple(state["fork"])
    orphans = {}
    for name, saved in state["tables"].items():
        unused = copy_data(dict(saved))
        if name in dealer.deck.tables:
            if words := unused.pop("stream", None):
                dealer._line(name)[1].state = [int(words[at : at + 16], 16) for at in range(0, 64, 16)]
            _read_record(dealer._memory, dealer._memory.record(dealer._book.plan(name)), dealer._book, unused)
        if unused := {key: value for key, value in unused.items() if value != {}}:
            orphans[name] = unused
    dealer._memory.orphans = orphans or None


def _written_record(record: Record, book: Book, lasting: bool) -> dict[str, Any]:
    def id_of(rule: Rule, is_shared: bool = False) -> str:
        if lasting and (is_shared or rule.entry.lasting_id is None):
            raise SaveError(
                f'table "{rule.plan.name}", entry {rule.index + 1}: it has no name of its own to save it under\n'
                'Give it one, as in Entry(item, id="crown").'
            )
        return rule.id

    def written_drop(drop: Drop) -> dict[str, Any]:
        fields: dict[str, Any] = {"item": drop.name, "quantity": drop.quantity, "data": copy_data(drop.data)}
        if type(drop.item) is not str:
            rule = book.find(record.plan.name, drop.entry or drop.item, nested=True)[0]
            is_shared = any(each.item is not rule.item for each in rule.plan.rules_with_id(rule.id))
            fields["entry"] = {
                "table": rule.plan.name,
                **({"id": id_of(rule, is_shared)} if lasting else {"index": rule.index}),
            }
        if drop.tags:
            fields["tags"] = sorted(drop.tags)
        if limits := drop._label.limits:
            fields["limits"] = [[slot, list(limit.names), limit.refused] for slot, limit in limits]
        if drop.parts:
            fields["parts"] = [[slot, [written_drop(each) for each in parts]] for slot, parts in drop.parts.items()]
        return fields

    rules = record.plan.rules
    counted = zip(record.plan.counters, record.misses, strict=True)
    fields: dict[str, Any] = {
        "hits": {id_of(rules[index]): count for index, count in sorted(record.hits.items()) if count},
        "misses": {id_of(rule): count for rule, count in counted if count},
        "overrides": {
            id_of(rules[index]): _written_override(rules[index], override)
            for index, override in (record.overrides or {}).items()
        },
    }
    fields = {key: value for key, value in fields.items() if value}
    if record.kept is not None:
        fields["kept"] = [written_drop(drop) for drop in record.kept]
    if record.forced is not None:
        fields["forced"] = {"table": record.forced.plan.name, "id": id_of(record.forced)}
    return fields


def _written_override(rule: Rule, override: Override) -> dict[str, Any]:
    fields: dict[str, Any] = {"enabled": override.enabled, "always": override.always}
    if override.rate is not None:
        rate = Fraction(override.rate)
        fields[rate_key(rule.plan.table, rule.entry)] = f"{rate.numerator}/{rate.denominator}"
    if (entries := len(rule.plan.rules_with_id(rule.id))) > 1:
        fields["entries"] = entries
    return {key: value for key, value in fields.items() if value is not None}


def _read_record(memory: Memory, record: Record, book: Book, saved: dict[str, Any]) -> None:
    """What is used is taken out of `saved`."""
    plan = record.plan
    for id in list(saved.get("hits", ())):
        for rule in plan.rules_with_id(id):
            if rule.stock >= 0:
                memory.add_hits(record, rule, saved["hits"].pop(id))
    record.misses = [saved.get("misses", {}).pop(rule.id, 0) for rule in plan.counters]
    if plan.refills_when_empty and record.spent == len(plan.stocked):  # a patch took away the last of them
        memory.refill(record)

    for id, written in list(saved.get("overrides", {}).items()):
        changes = dict(written)
        if len(plan.rules_with_id(id)) > changes.pop("entries", 1):  # nothing tells the new entry from the old
            continue
        try:
            found = {
                rule.index: NO_OVERRIDE.changed(plan.table, rule.entry, changes) for rule in plan.rules_with_id(id)
            }
        except UsageError:  # its weight has become a chance, or the like
            continue
        if found:
            record.overrides = {**(record.overrides or {}), **found}
            del saved["overrides"][id]
    if "forced" in saved and (forced := _rule_at(book, saved["forced"])):
        record.forced = forced
        del saved["forced"]
    memory.is_overridden |= bool(record.overrides or record.forced)

    if "kept" in saved and plan.once:
        try:
            record.kept = [_read_drop(book, each) for each in saved["kept"]]
        except LookupError:
            return
        del saved["kept"]


def _rule_at(book: Book, place: Mapping[str, Any]) -> Rule | None:
    if "index" in place:
        return book.plan(place["table"]).rules[int(place["index"])]
    rules = book.plan(place["table"]).rules_with_id(place["id"]) if place["table"] in book.deck.tables else []
    return rules[0] if rules else None


def _read_drop(book: Book, fields: Mapping[str, Any]) -> Drop:
    entry = Entry(fields["item"])
    if "entry" in fields:  # a Python object, which only the deck can give
        rule = _rule_at(book, fields["entry"])
        if rule is None or not rule.entry.is_item:
            raise LookupError
        entry = rule.entry
    parts = {slot: [_read_drop(book, each) for each in drops] for slot, drops in fields.get("parts", ())}
    limits = tuple((slot, Limit(tuple(names), refused)) for slot, names, refused in fields.get("limits", ()))
    label = Label(entry.item, entry, frozenset(fields.get("tags", ())), limits, book.serial(entry), parts or None)
    return labelled(label, fields["quantity"], copy_data(fields["data"]))


def _gone(orphans: Mapping[str, Any]) -> list[str]:
    found = []
    for table, saved in orphans.items():
        ids = [id for key in ("hits", "misses", "overrides") for id in saved.get(key, ())]
        found += [f'"{id}" of table "{table}"' for id in dict.fromkeys(ids)] or [f'table "{table}"']
    return found
