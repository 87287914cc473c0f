"""Names for the page: short where a namespace says nothing, and longer where two entries would read the same."""

import re
from collections import Counter
from collections.abc import Collection

from lootwright.odds import Route
from lootwright.tables import Deck

_NAMESPACE = re.compile(r"[a-z0-9_.-]+:(?=[a-z0-9_])")
_ID = re.compile(r"[a-z0-9_.-]+:(?:[a-z0-9_.-]+/)*([a-z0-9_.#-]+)")


def namespace_of(names: Collection[str]) -> str:
    """The one that most of the names start with, such as "minecraft:", if none needs it to be told from another."""
    found = Counter(match[0] for match in map(_NAMESPACE.match, names) if match).most_common(1)
    prefix, count = found[0] if found else ("", 0)
    is_needless = 2 * count > len(names) and not any(prefix + name in names for name in names)
    return prefix if is_needless else ""


def last_part(name: str) -> str:
    """Of an id such as minecraft:chests/igloo, for where several must share a line."""
    return found[1] if (found := _ID.fullmatch(name)) else name


def entry_name(deck: Deck, table: str, position: int) -> str:
    """With its row, and its id or condition, if its table has another entry of that name."""
    entries = deck.tables[table].entries
    entry = entries[position]
    if sum(each.name == entry.name for each in entries) == 1:
        return last_part(entry.name)
    detail = entry.id or (entry.when and f"when {entry.when.text:.40}")
    return f"{last_part(entry.name)} (row {position + 1}{f', {detail}' if detail else ''})"


def route_name(deck: Deck, route: Route) -> str:
    names = [last_part(step.table) for step in route.steps[:1]]
    for step in route.steps:
        position = getattr(step, "position", None)
        is_placed = position is not None and step.table in deck.tables and deck.tables[step.table].entries
        names.append(entry_name(deck, step.table, position or 0) if is_placed else last_part(step.entry))
    return " › ".join(names) or str(route)
