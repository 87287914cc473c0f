"""The store: a dealer for each player, kept in a database."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import sqlalchemy as sql

from lootwright import limits
from lootwright.dealing import Dealer
from lootwright.dealing.rules import dealer_with
from lootwright.errors import KeyConflict, RollError, UnknownName, UsageError, did_you_mean, whole_number
from lootwright.files import FilePath, file_name
from lootwright.formats.comparing import first_difference
from lootwright.formats.loading import as_deck
from lootwright.sampling import seed_text
from lootwright.store import schema
from lootwright.store.database import Database
from lootwright.store.decks import Edition, read_edition
from lootwright.store.log import LoggedRolls, as_drop
from lootwright.store.schema import DECKS, LOG, PLAYERS, REFILLS, STORE, WORLD
from lootwright.store.states import World, as_text, without_streams, written
from lootwright.store.visit import Visit, request_of
from lootwright.tables import Deck, Drop
from lootwright.tables.inputs import checked_inputs

Player = str | int
_COUNTS = STORE.c.refills.label("all_refills"), STORE.c.patches
_IS_PLAYER = PLAYERS.c.player == sql.bindparam("who")
_READ = sql.select(PLAYERS, *_COUNTS).join(STORE, sql.true()).where(_IS_PLAYER)
_LOCK = _READ.with_for_update(of=PLAYERS)
_OF_PLAYER = LOG.c.player == sql.bindparam("who")
_ANSWERED = sql.select(LOG.c.request, LOG.c.rolls).where(_OF_PLAYER, LOG.c.request_key == sql.bindparam("key"))


class Store:
    """`database` is an SQLite file, which is made if need be, or a PostgreSQL URL. Threads and processes may share one.

    Each call is one transaction. A player is named by text or a whole number, and is new until their first roll.
    """

    def __init__(self, deck: Deck | FilePath, database: FilePath) -> None:
        edition = Edition(as_deck(deck))
        self._database = Database(file_name(database))
        with self._database.transaction() as connection:
            schema.set_up(connection)
            schema.check_version(connection, self._database.name)
            store = connection.execute(sql.select(STORE)).one()
            self._admit(connection, edition)
        self._secret = bytes.fromhex(store.secret)
        self._live: tuple[int, Edition] = store.patches, edition
        self.last_patch: str | None = store.deck  # the id of the deck that was last put live, when this was opened

    @property
    def deck(self) -> Deck:
        """The one that it last rolled with, or was given."""
        return self._live[1].deck

    @property
    def deck_id(self) -> str:
        return self._live[1].id

    def roll(
        self,
        player: Player,
        table: str | None = None,
        *,
        key: str | None = None,
        inputs: Mapping[str, Any] | None = None,
        only: Any = None,
        exclude: Any = None,
    ) -> list[Drop]:
        """The drops of one roll, once they are committed. The same `key` gives them again, and moves nothing."""
        return self.rolls(player, table, 1, key=key, inputs=inputs, only=only, exclude=exclude)[0]

    def rolls(
        self,
        player: Player,
        table: str | None,
        count: int,
        *,
        key: str | None = None,
        inputs: Mapping[str, Any] | None = None,
        only: Any = None,
        exclude: Any = None,
    ) -> list[list[Drop]]:
        """Several rolls, which are all made or none is."""
        player, key = _name("a player", player), None if key is None else _name("a key", key)
        count, inputs = whole_number("count", count, 1, limits.REQUEST_ROLLS), inputs or {}
        if not isinstance(inputs, Mapping):
            raise UsageError(f"inputs are a dict, not {inputs!r:.40}", 'Write inputs={"level": 3}.')
        request = request_of(table, inputs, count, only, exclude)
        with self._database.transaction() as connection:
            row = self._lock(connection, player)
            if key is not None and (answered := connection.execute(_ANSWERED, {"who": player, "key": key}).first()):
                if json.loads(answered.request) != request:
                    cause = f'the key "{key}" was used for another request: {answered.request:.300}'
                    raise KeyConflict(cause, "Give each request a key of its own.")
                return [list(map(as_drop, drops)) for drops in json.loads(answered.rolls)["rolls"]]
            edition = self._edition(connection, row.patches)
            name, inputs = edition.deck.table_name(table), checked_inputs(edition.deck.inputs, inputs)
            while True:  # a second try has the world's rows locked, so there is no third
                visit = Visit(connection, edition, self._secret, player, row, edition.world_rows_of(name))
                add = visit.begin(name, request, key)
                try:
                    add(rolled := _rolled(visit.dealer, name, count, {**inputs, "only": only, "exclude": exclude}))
                except RollError as error:
                    visit.write_only_streams()
                    failure = error
                    break
                if visit.world.try_to_hold_changed():
                    visit.write()
                    return rolled
        raise failure

    @contextmanager
    def dealer(self, player: Player) -> Iterator[Dealer]:
        """The player's dealer, for several calls. All are committed and logged if the block ends well, or else none."""
        player = _name("a player", player)
        with self._database.transaction() as connection:
            row = self._lock(connection, player)
            edition = self._edition(connection, row.patches)
            visit = Visit(connection, edition, self._secret, player, row, edition.world_rows)
            with visit.lent() as dealer:
                yield dealer
            visit.write()

    @contextmanager
    def world(self) -> Iterator[Dealer]:
        """The world's dealer, to read, refill or override the tables with `scope: world`."""
        with self._database.transaction() as connection:
            edition = self._edition(connection, connection.scalar(sql.select(STORE.c.patches)))
            with _whole_world(connection, edition) as dealer:
                yield dealer

    def peek(self, player: Player | None = None) -> Dealer:
        """A dealer with a player's state, or a new one's, and the world's: for odds(), left() and misses().

        It locks nothing and is not kept. Its rolls tell nothing of the player's.
        """
        with self._database.transaction(writing=False) as connection:
            row: Any = None if player is None else connection.execute(_READ, {"who": _name("a player", player)}).first()
            if row is None:
                counts = connection.execute(sql.select(*_COUNTS)).one()
                row = SimpleNamespace(state=None, refills=counts.all_refills, deck=None, **counts._mapping)
            edition = self._edition(connection, row.patches)
            visit = Visit(connection, edition, b"", str(player), row, edition.world_rows)
        return dealer_with(edition.deck, visit.tables())

    def refill(self, event: str, *, key: str | None = None) -> None:
        """For the world at once, and for each player at their next call. The event's `key` again does nothing."""
        key = None if key is None else _name("a key", key)
        with self._database.transaction() as connection:
            store = connection.execute(sql.select(*_COUNTS).with_for_update()).one()
            edition = self._edition(connection, store.patches)
            if event not in edition.deck.events:
                raise UsageError(f'no table refills on "{event}"', did_you_mean(event, edition.deck.events, "events"))
            fired = sql.select(REFILLS).where(REFILLS.c.event == event, REFILLS.c.request_key == key)
            if key is not None and connection.execute(fired).first():
                return
            number = store.all_refills + 1
            tables = [name for name, it in edition.deck.tables.items() if it.refill == event]
            connection.execute(STORE.update().values(refills=number))
            connection.execute(
                REFILLS.insert().values(number=number, event=event, request_key=key, tables=as_text(tables))
            )
            with _whole_world(connection, edition) as dealer:
                dealer.refill(event)

    def patch(self, deck: Deck | FilePath) -> str:
        """Put a deck live, here and in every store that is open on this database, and give its id."""
        edition = Edition(as_deck(deck))
        again = None if edition.document is None else read_edition(edition.id, edition.document).deck
        if again is None or first_difference(Deck(edition.deck.tables, edition.deck.inputs), again):
            cause = "this deck cannot be written down whole, so other processes could not read it"
            raise UsageError(cause, "Use formulas and names in place of Python's functions and objects.")
        with self._database.transaction() as connection:
            connection.execute(STORE.update().values(patches=STORE.c.patches + 1, deck=edition.id))
            patches = connection.scalar(sql.select(STORE.c.patches))
            self._admit(connection, edition)
        self._take_up(patches, edition)
        return edition.id

    def history(self, player: Player, *, most: int = 100, before: int | None = None) -> list[LoggedRolls]:
        """The newest first. To read on, give the last one's `number` as `before`."""
        query = sql.select(LOG).where(_OF_PLAYER).order_by(LOG.c.number.desc())
        query = query.limit(whole_number("most", most, 1, limits.REQUEST_ROLLS))
        if before is not None:
            query = query.where(LOG.c.number < whole_number("before", before, 1, 2**62))
        with self._database.transaction(writing=False) as connection:
            return list(map(LoggedRolls.of, connection.execute(query, {"who": _name("a player", player)})))

    def export(self, player: Player) -> dict[str, Any]:
        """All that is kept about a player, as plain JSON values; but not their streams."""
        who = {"who": (player := _name("a player", player))}
        with self._database.transaction(writing=False) as connection:
            if (row := connection.execute(_READ, who).first()) is None:
                raise UnknownName(f'there is no player "{player}"', "A player is kept from their first roll on.")
            query = sql.select(LOG).where(_OF_PLAYER, LOG.c.number <= row.logged).order_by(LOG.c.number)
            history = [LoggedRolls.of(each)._asdict() for each in connection.execute(query, who)]
            visit = Visit(connection, self._edition(connection, row.patches), b"", player, row, [])
        return {"player": player, "tables": without_streams(written(visit.dealer)["tables"]), "history": history}

    def delete(self, player: Player) -> bool:
        """Forget a player, with their history and keys. False if there was none."""
        who = {"who": _name("a player", player)}
        with self._database.transaction() as connection:
            was_there = connection.execute(PLAYERS.delete().where(_IS_PLAYER), who).rowcount > 0
            if was_there:
                connection.execute(LOG.delete().where(_OF_PLAYER), who)
        return was_there

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store in {self._database.name}, with deck {self.deck_id}>"

    def _lock(self, connection: sql.Connection, player: str) -> Any:
        while (row := connection.execute(_LOCK, {"who": player}).first()) is None:
            refills = sql.select(STORE.c.refills).scalar_subquery()
            connection.execute(
                self._database.insert_if_absent(PLAYERS).values(player=player, refills=refills, logged=0)
            )
        return row

    def _edition(self, connection: sql.Connection, patches: Any) -> Edition:
        """The one to roll with, when there have been so many patches."""
        if patches > self._live[0]:
            query = sql.select(STORE.c.patches, DECKS).join(DECKS, DECKS.c.id == STORE.c.deck)
            patches, id, document = connection.execute(query).one()
            edition = self._live[1] if id == self._live[1].id else read_edition(id, document)
            self._take_up(patches, edition)
        return self._live[1]

    def _take_up(self, patches: Any, edition: Edition) -> None:
        """Unless another thread has taken up a later one."""
        self._live = max(self._live, (patches, edition), key=lambda live: live[0])

    def _admit(self, connection: sql.Connection, edition: Edition) -> None:
        connection.execute(self._database.insert_if_absent(DECKS).values(id=edition.id, document=edition.document))
        for name in edition.world_rows:
            connection.execute(self._database.insert_if_absent(WORLD).values(name=name, state=as_text({})))


@contextmanager
def _whole_world(connection: sql.Connection, edition: Edition) -> Iterator[Dealer]:
    """The world's dealer with all its rows locked. They are written if the block ends well."""
    world = World(connection, edition.deck, edition.world_rows)
    world.hold(edition.world_rows)
    yield world.dealer
    world.write()


def _rolled(dealer: Dealer, table: str, count: int, options: dict[str, Any]) -> list[list[Drop]]:
    rolls, size = [], 0
    for _ in range(count):
        rolls.append(dealer.roll(table, **options))
        if (size := size + len(rolls[-1])) > limits.REQUEST_DROPS:
            raise RollError(f"the rolls give more than the limit of {limits.REQUEST_DROPS:,} drops", "Ask for fewer.")
    return rolls


def _name(what: str, given: Any) -> str:
    if isinstance(given, bool) or (not isinstance(given, str) and not hasattr(given, "__index__")):
        raise UsageError(f"{what} is named by text or a whole number, not {given!r:.40}")
    name = seed_text(given)
    if (
        not name.strip()
        or len(name) > limits.NAME_LETTERS
        or any(it < " " or "\ud800" <= it <= "\udfff" for it in name)
    ):
        raise UsageError(f"{what} needs a name of 1 to {limits.NAME_LETTERS} letters, with no control characters")
    return name
