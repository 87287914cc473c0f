"""Which deck is live. Every process on a database rolls that one."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import sqlalchemy as sql

from lootwright.dealing.rules import owner_of
from lootwright.dealing.stranding import KEEP_IT, Strand, at_risk, listed, stranded
from lootwright.errors import DeckError, StoreError, StrandedState
from lootwright.store.database import insert_if_absent
from lootwright.store.decks import Edition, read_edition
from lootwright.store.schema import DECKS, PLAYERS, STORE, WORLD
from lootwright.store.states import as_text, parsed
from lootwright.tables import Deck

_LIVE = sql.select(STORE.c.patches, STORE.c.deck, DECKS.c.document).outerjoin(DECKS, DECKS.c.id == STORE.c.deck)
_PLAYERS_SHOWN = 100  # whose stranded state is enough for a refusal to list


class Live(NamedTuple):
    """The edition that was live when there had been so many patches."""

    patches: int
    edition: Edition


def opened(connection: sql.Connection, edition: Edition, force: bool) -> Live:
    """For a process that starts with this edition."""
    connection.execute(sql.select(STORE.c.deck).with_for_update())
    is_new = connection.scalar(sql.select(DECKS.c.id).where(DECKS.c.id == edition.id)) is None
    if is_new or connection.execute(_LIVE).one().deck is None:
        return put_live(connection, edition, force)
    try:
        live = live_now(connection, edition)
    except StoreError:
        if force:
            return put_live(connection, edition, force)
        raise
    _add_world_rows(connection, live.edition)
    return live


def live_now(connection: sql.Connection, *at_hand: Edition) -> Live:
    patches, id, document = connection.execute(_LIVE).one()
    if edition := next((each for each in at_hand if each.id == id), None):
        return Live(patches, edition)
    cause, fix = "has Python in it that this process cannot read", "Start this process with that deck."
    if document is not None:
        try:
            return Live(patches, read_edition(id, document))
        except DeckError as error:  # an earlier release took some slips that are now refused
            cause, fix = f"no longer loads ({error.cause})", "Mend that deck, and start this process with it."
    raise StoreError(
        f"deck {id} has replaced deck {at_hand[0].id}, and {cause}",
        f"{fix} To go back to the older one, open the store with force=True.",
    )


def put_live(connection: sql.Connection, edition: Edition, force: bool) -> Live:
    connection.execute(sql.select(STORE.c.deck).with_for_update())
    patches, id, document = connection.execute(_LIVE).one()
    if id not in (None, edition.id) and not force:
        old = None
        with suppress(DeckError):
            old = document and read_edition(id, document).deck
        if strands := dict.fromkeys(_stranded(connection, old, edition.deck)):
            raise StrandedState(
                f"deck {edition.id} has no place for {listed(strands)}, so it was not put live",
                f"{KEEP_IT} To set the state aside, force the patch: force=True, --force or ?force=true.",
            )
    connection.execute(insert_if_absent(connection, DECKS).values(id=edition.id, document=edition.document))
    connection.execute(STORE.update().values(patches=patches + 1, deck=edition.id))
    _add_world_rows(connection, edition)
    return Live(patches + 1, edition)


def _add_world_rows(connection: sql.Connection, edition: Edition) -> None:
    for name in sorted(set(edition.world_rows).difference(connection.scalars(sql.select(WORLD.c.name)))):
        connection.execute(WORLD.insert().values(name=name, state=as_text({})))


def _stranded(connection: sql.Connection, old: Deck | None, new: Deck) -> Iterator[Strand]:
    """With no `old` deck to compare, it is all that the new one has no place for."""
    risks = None if old is None else at_risk(old, new, with_overrides=True)
    if risks == []:
        return
    query = sql.select(PLAYERS.c.player, PLAYERS.c.state).execution_options(yield_per=5_000)
    with connection.execute(query) as players:
        suspects = (each for each in players if each.state)
        if old is not None and risks is not None:  # to load every player would take fifty times as long
            keys, names = _signs_of(risks, old)
            suspects = (each for each in suspects if keys.search(each.state) and names.search(each.state))
        found = (stranded(old, new, parsed(it.state, f'player "{it.player}"')["tables"], False) for it in suspects)
        for strands in islice(filter(None, found), _PLAYERS_SHOWN):
            yield from strands
    for name, state in connection.execute(sql.select(WORLD).order_by(WORLD.c.name).with_for_update()).all():
        if old is None or name in {owner_of(table, old) for table in old.world_tables}:
            yield from stranded(old, new, parsed(state, f'the world\'s table "{name}"')["tables"], True)


def _signs_of(risks: list[Strand], old: Deck) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Patterns that a saved state matches if it has any of these. A table with no name may be saved under another."""
    keys = {each.key for each in risks} | {"forced"}
    names = {owner_of(each.id or each.table, old) for each in risks}
    first, second = ("|".join(re.escape(json.dumps(word)[:-1]) for word in words) for words in (keys, names))
    return re.compile(first), re.compile(second)
