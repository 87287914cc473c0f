"""What is live by its own keys, but always crowded out by `limits`, `distinct` or `max_drops`."""

from collections.abc import Iterator, Sequence

from lootwright.balance.checking.dead_entries import Deaths
from lootwright.balance.checking.remarks import Draft, draft
from lootwright.balance.measures import Subject, has_state
from lootwright.errors import LootwrightError, RollError
from lootwright.purse import NotExact, one_purse
from lootwright.tables import Deck, Table
from lootwright.tables.graph import reachable

_STATES = 20_000  # a check is quick, and says nothing of what is larger


def unfillable_cards(deck: Deck) -> Iterator[Draft]:
    for name, table in deck.tables.items():
        if table.slots:
            try:
                deck.dealer(0).roll(name)
            except RollError as error:
                cause, fix = error.reason if error.table == name else error.cause, error.fix
                if _is_settled(deck, name):
                    yield draft("error", "unfillable-card", table.origin, cause, fix)
                else:
                    yield draft("warning", "unfillable-card", table.origin, f"with the default inputs, {cause}", fix)
            except LootwrightError:
                continue  # a formula that has no value for the default inputs may have one for the game's


def crowded_out(deaths: Deaths, rolled: Sequence[str]) -> Iterator[Draft]:
    """Only where no input or state has a say, so that the odds of one roll are those of all."""
    deck = deaths.deck
    suspects: dict[tuple[str, int], str] = {}
    cleared: set[tuple[str, int]] = set()
    if not any(map(_can_crowd, deck.tables.values())):
        return
    for top in rolled or deck.top_tables:
        names = reachable([top], deaths.children)
        dropping = _dropping(deck, top) if any(_can_crowd(deck.tables[name]) for name in names) else None
        for name in names:
            for index, entry in enumerate(deck.tables[name].entries):
                if dropping is None or not entry.is_item or entry.name in dropping or index in deaths.of[name]:
                    cleared.add((name, index))
                else:
                    suspects.setdefault((name, index), top)
    for (name, index), top in suspects.items():
        if (name, index) not in cleared:
            table = deck.tables[name]
            cause = f'"{table.entries[index].name}" can never drop from "{top}": it is always ruled out first'
            fix = 'Check the "limits", "distinct", "max_drops" and slots\' "with" on the way to it.'
            yield draft("warning", "never-drops", table.entry_origin(index), cause, fix)


def _dropping(deck: Deck, top: str) -> set[str] | None:
    """None if that cannot be proved."""
    try:
        with one_purse() as purse, purse.exactly():
            if _is_settled(deck, top):
                return {Subject.item(each).name for each in deck.odds(top, max_states=_STATES)}
    except (LootwrightError, NotExact):
        pass
    return None


def _can_crowd(table: Table) -> bool:
    return bool(table.distinct or table.max_drops or table.slot_inputs) or any(entry.limits for entry in table.entries)


def _is_settled(deck: Deck, top: str) -> bool:
    for name in reachable([top], deck.children):
        for (key, *_), formula in deck.tables[name].all_formulas():
            if key not in ("values", "text") and (formula.is_function or not formula.names.isdisjoint(deck.inputs)):
                return False
    return not has_state(deck, top)
