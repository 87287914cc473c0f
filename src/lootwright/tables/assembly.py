"""From tables as they were written to tables as they are rolled: included, extended, and all named."""

from collections.abc import Container, Iterable, Mapping
from itertools import takewhile
from typing import Any

from lootwright import limits
from lootwright.errors import did_you_mean
from lootwright.formulas import Formula, nodes
from lootwright.tables.entry import Entry
from lootwright.tables.origin import Finding, Invalid, Origin, Path, deck_error
from lootwright.tables.parts import has_own, tables_in_text
from lootwright.tables.table import Table


def assemble(
    layers: Iterable[Mapping[str, Table]], inputs: Mapping[str, Any], findings: list[Finding]
) -> tuple[dict[str, Table], dict[str, list[str]]]:
    """Later layers replace or extend the tables of earlier ones. It also gives the others that start from each."""
    versions: dict[str, list[Table]] = {}
    for layer in layers:
        for name, table in layer.items():
            versions.setdefault(name, []).append(table)
    names = {each[-1]: name for name, each in versions.items()}
    chains = {name: _chain(name, versions, findings) for name in versions}
    repeated, heirs = 0, dict[str, list[str]]()
    for name, chain in chains.items():
        for extended in dict.fromkeys(each.extend for each in chain if each.extend and each.extend != name):
            heirs.setdefault(str(extended), []).append(name)
        repeated += sum(len(base.entries) for base in chain[1:])
        if repeated > limits.EXTENDED_ENTRIES:
            cause = f'"extend" repeats more than the limit of {limits.EXTENDED_ENTRIES:,} entries'
            raise deck_error(
                [chain[0].origin.finding(Invalid(cause, "Roll the shared table from an entry.", "extend"))]
            )
    tables = {name: _merged(name, chain) for name, chain in chains.items()}

    def name_for(table: Any, suggestion: str) -> Any:
        """A Table that Python nested in another gets a name after its place."""
        if isinstance(table, Table) and table not in names:
            while suggestion in tables:
                suggestion += "'"
            names[table] = suggestion
            tables[suggestion] = table
            waiting.append(suggestion)
        return names[table] if isinstance(table, Table) else table

    waiting = list(tables)
    for name in waiting:
        table = tables[name]
        if not table.origin.path:
            table = table.replace(origin=_origin(name, table))
        changes: dict[str, Any] = {}
        slots = {slot: name_for(each, f"{name}/{slot}") for slot, each in table.slots.items()}
        slots |= {each: each for each in tables_in_text(table, [*inputs, *slots], versions)}
        if table.text is not None and not slots and not table.entries:  # with no parts, it is a plain item
            item = Entry(name, values=table.values, text=table.text, origin=table.origin)  # type: ignore[arg-type]
            table = table.replace(entries=[item], values=None, text=None)
        if slots != table.slots or table.slot_inputs:
            changes["slots"] = {slot: _written_slot(table, slot, each, inputs) for slot, each in slots.items()}
        entries = list(table.entries)
        for index, entry in enumerate(entries):
            if isinstance(entry.table, Table):
                entry = entries[index] = entry.replace(table=name_for(entry.table, f"{name}/{entry.id or index + 1}"))
            if entry.with_ and (given := _with_words(entry.with_, inputs, table)) != entry.with_:
                entry = entries[index] = entry.replace(with_=given)
            if bound := _with_item(entry, "item" in inputs or "item" in table.let, versions):
                entry = entries[index] = entry.replace(**bound)
            if entry.text is not None and (parts := tables_in_text(entry, [*inputs, *table.let], versions)) != (
                *entry.slots,
            ):
                entries[index] = entry.replace()
                vars(entries[index])["slots"] = {each: each for each in parts}
        if entries != list(table.entries):
            changes["entries"] = entries
        tables[name] = table.replace(**changes) if changes else table
    return tables, heirs


def _chain(name: str, versions: dict[str, list[Table]], findings: list[Finding]) -> list[Table]:
    """A table and those that it extends.

    `extend` of another name means that table's last version, so a game's changes reach all of a genre.
    """
    version = len(versions[name]) - 1
    chain = [versions[name][version]]
    origin = _origin(name, chain[0])
    while (base := chain[-1].extend) is not None:
        version = version - 1 if base == name else len(versions.get(base, ())) - 1
        name = base
        if version < 0:
            fix = "Include the deck that has it." if base in versions else did_you_mean(base, versions, "tables")
            mistake = Invalid(f'there is no table "{base}" to extend', fix, "extend")
        elif len(chain) > limits.TABLE_NESTING or versions[name][version] in chain:
            mistake = Invalid("tables extend each other in a circle", 'Remove one "extend".', "extend")
        else:
            chain.append(versions[name][version])
            continue
        findings.append((chain[-1].origin if chain[-1].origin.path else origin).finding(mistake))
        return chain[:1]
    return chain


def _merged(name: str, chain: list[Table]) -> Table:
    if len(chain) == 1:
        return chain[0]
    keys: dict[str, Any] = {}
    for table in reversed(chain):
        for key, value in table.given.items():
            if key in keys and key in ("entries", "slots", "let", "values", "set"):
                value = keys[key] + value if key == "entries" else {**keys[key], **value}
            keys[key] = value
    return Table(**{**keys, "extend": None}, origin=_origin(name, chain[0]))


def _origin(name: str, table: Table) -> Origin:
    return table.origin if table.origin.path else Origin(None, ("tables", name))


def _with_item(entry: Entry, is_taken: bool, tables: Container[str]) -> dict[str, Any]:
    """The keys that change when "item" stands for what the entry gives, wherever the name has no other meaning."""
    changes: dict[str, Any] = {}
    for path, formula in entry.formulas():
        if formula.item is None and "item" not in formula.names:
            continue
        bound = formula.with_item(None if is_taken or _has_own_item(entry, path, tables) else entry.name)
        if bound is not formula:
            key = Entry.ATTRIBUTES[str(path[0])]
            changes[key] = {**changes.get(key, getattr(entry, key)), path[1]: bound} if path[1:] else bound
    return changes


def _has_own_item(entry: Entry, path: Path, tables: Container[str]) -> bool:
    """A text also reads tables and the drop's data, and a value reads those before it."""
    if path[0] == "values":
        return "item" in takewhile(lambda name: name != path[1], entry.values)
    return path[0] == "text" and ("item" in tables or has_own(entry, "item"))


def _written_slot(card: Table, slot: str, table: str, inputs: Mapping[str, Any]) -> Any:
    return {"table": table, "with": _with_words(card.slot_inputs.get(slot, {}), inputs, card)}


def _with_words(given: Mapping[str, Formula], inputs: Mapping[str, Any], table: Table) -> dict[str, Formula]:
    """In `with: {biome: cave}`, a bare word for a text input is that text, unless it names a value."""
    words = {
        name: Formula(f'"{formula.root.name}"')
        for name, formula in given.items()
        if isinstance(inputs.get(name), str)
        and isinstance(formula.root, nodes.Name)
        and formula.root.name not in inputs
        and formula.root.name not in (*table.let, *table.slots)
        and "." not in formula.root.name
    }
    return {**given, **words}
