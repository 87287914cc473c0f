"""What can fill a card's slot."""

from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.tables.entry import Limit

if TYPE_CHECKING:
    from lootwright.tables.deck import Deck

_MOST_ROUTES = 64  # by which one table is listed; they differ in the tags and limits gathered on the way


class Candidate(NamedTuple):
    """A possible part, with the tags and limits that it has by one route."""

    name: str
    tags: tuple[str, ...] = ()
    limits: tuple[tuple[str, Limit], ...] = ()
    is_card: bool = False

    def to_json(self) -> dict[str, Any]:
        limits = [{slot: limit.written()} for slot, limit in self.limits]
        return {"item": self.name, "card": self.is_card, "tags": list(self.tags), "limits": limits}


def candidates(deck: "Deck", table: str) -> list[Candidate]:
    """The items and cards that a table can give, through its nested tables."""
    found: dict[Candidate, None] = {}
    routes: dict[str, set[Candidate]] = {}
    waiting = [Candidate(table)]
    for route in waiting:
        if deck.tables[route.name].slots:
            found[route._replace(is_card=True)] = None
        for entry in deck.tables[route.name].entries:
            limits = tuple(dict.fromkeys((*route.limits, *entry.limits.items())))
            part = Candidate(entry.name, tuple(sorted({*route.tags, *entry.tags})), limits)
            if entry.table is None:
                found[part] = None
            elif part not in (known := routes.setdefault(part.name, set())) and len(known) < _MOST_ROUTES:
                known.add(part)
                waiting.append(part)
    return list(found)
