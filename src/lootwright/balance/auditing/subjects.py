"""What an audit asks about each roll: did it have this item, an item of this group, any drop at all?"""

from collections import defaultdict
from collections.abc import Iterable

from lootwright.balance.measures import EMPTY, Subject
from lootwright.tables import Deck
from lootwright.tables.graph import reachable

_MOST_GROUPS = 200


class Subjects:
    """Numbers those of some tables. The last is EMPTY; until the report it stands for its opposite, any drop."""

    def __init__(self, deck: Deck, tables: list[str]) -> None:
        self.items = {name: deck.items_under(name) for name in tables}
        self.listed = [Subject("item", name) for name in sorted(frozenset[str]().union(*self.items.values()))]
        self.numbers = {subject.name: number for number, subject in enumerate(self.listed)}
        memberships = defaultdict(list)
        for subject, items in _groups(deck, tables).items():
            for item in items:
                memberships[item].append(len(self.listed))
            self.listed.append(subject)
        self.counted_for = [[number, *memberships[name], len(self.listed)] for name, number in self.numbers.items()]
        self.listed.append(EMPTY)

    def of(self, items: Iterable[int]) -> set[int]:
        """Those that a roll with these items counts for."""
        return {subject for item in items for subject in self.counted_for[item]}


def _groups(deck: Deck, tables: list[str]) -> dict[Subject, frozenset[str]]:
    """The items of each tag and nested table. Together they can show a fault that each is too rare to show."""
    names = reachable(tables, deck.children)
    nested = list(dict.fromkeys(child for name in names for child in deck.children(name)))
    below = {name: deck.items_under(name) for name in nested[:_MOST_GROUPS]}
    groups: dict[Subject, set[str]] = {}
    for entry in (entry for name in names for entry in deck.tables[name].entries if not entry.nothing):
        for tag in entry.tags:
            groups.setdefault(Subject("tag", tag), set()).update(
                [entry.name] if entry.is_item else below.get(entry.table, ())
            )
    groups.update({Subject("table", name): set(items) for name, items in below.items()})
    cards = {name for name in names if deck.tables[name].slots}
    distinct: dict[frozenset[str], Subject] = {}
    for subject, items in groups.items():
        if len(items - cards) > 1 and len(distinct) < _MOST_GROUPS:
            distinct.setdefault(frozenset(items - cards), subject)
    return {subject: items for items, subject in distinct.items()}
