"""The store: a dealer for each player, kept in a database."""

import json
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from secrets import token_hex
from types import SimpleNamespace
from typing import Any

import sqlalchemy as sql

from lootwright import limits
from lootwright.dealing import Dealer
from lootwright.dealing.rules import dealer_with
from lootwright.errors import KeyConflict, RollError, UnknownName, UsageError, did_you_mean, whole_number
from lootwright.files import FilePath, file_name
from lootwright.formats.loading import as_deck
from lootwright.sampling import seed_text
from lootwright.store import patching, schema
from lootwright.store.database import Database, insert_if_absent
from lootwright.store.decks import Edition
from lootwright.store.log import LoggedRolls, as_drop
from lootwright.store.patching import Live
from lootwright.store.schema import LOG, PLAYERS, REFILLS, STORE
from lootwright.store.states import PATCHES, World, as_text, without_streams, written
from lootwright.store.visit import Visit, request_of
from lootwright.tables import Deck, Drop
from lootwright.tables.inputs import checked_inputs

Player = str | int
_COUNTS = STORE.c.refills.label("all_refills"), STORE.c.patches
_IS_PLAYER = PLAYERS.c.player == sql.bindparam("who")
_READ = sql.select(PLAYERS, *_COUNTS).join(STORE, sql.true()).where(_IS_PLAYER)
_OF_PLAYER = LOG.c.player == sql.bindparam("who")
_ANSWERED = sql.select(LOG.c.request, LOG.c.rolls).where(_OF_PLAYER, LOG.c.request_key == sql.bindparam("key"))
# This saves most rolls the trip for _ANSWERED. It sees the log as it was before any wait for the lock.
_LAST_ROW = sql.select(sql.func.max(LOG.c.number)).where(_OF_PLAYER).scalar_subquery().label("last_row")
_LOCK = _READ.add_columns(_ANSWERED.exists().label("is_answered"), _LAST_ROW).with_for_update(of=PLAYERS)


class Store:
    """`database` is an SQLite file, which is made if need be, or a PostgreSQL URL. Threads and processes may share one.

    Each call is one transaction. A player is named by text or a whole number, and is new until their first roll.

    A deck that is new to the database goes live for all, as by patch(). One that a later deck has replaced does not.
    """

    def __init__(self, deck: Deck | FilePath, database: FilePath, *, force: bool = False) -> None:
        self._own = Edition(as_deck(deck))
        self._database = Database(file_name(database))
        with self._database.transaction(is_long=True) as connection:
            schema.set_up(connection, self._database.name)
            self._secret = bytes.fromhex(connection.execute(sql.select(STORE.c.secret)).scalar_one())
            self._live = patching.opened(connection, self._own, force)
        if self.deck_id != self._own.id:
            warnings.warn(
                f"Deck {self._own.id} has been replaced by deck {self.deck_id}, which is rolled in its place. "
                "To go back to it, put it live as a patch.",
                stacklevel=2,
            )

    @property
    def deck(self) -> Deck:
        """The one that was live at its last call."""
        return self._live.edition.deck

    @property
    def deck_id(self) -> str:
        return self._live.edition.id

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
            row = self._lock(connection, player, key)
            is_unused = key is None or (not row.is_answered and (row.last_row or 0) == row.logged)
            if not is_unused and (answered := connection.execute(_ANSWERED, {"who": player, "key": key}).first()):
                if json.loads(answered.request) != request:
                    cause = f'the key "{key}" was used for another request: {answered.request:.300}'
                    raise KeyConflict(cause, "Give each request a key of its own.")
                return [list(map(as_drop, drops)) for drops in json.loads(answered.rolls)["rolls"]]
            patches = row.patches
            while True:  # a second try has the world's rows locked, so only a patch can make a third
                live = self._live_at(connection, patches)
                name, given = live.edition.deck.table_name(table), checked_inputs(live.edition.deck.inputs, inputs)
                visit = Visit(connection, live, self._secret, player, row, live.edition.world_rows_of(name))
                add = visit.begin(name, request, key)
                try:
                    add(rolled := _rolled(visit.dealer, name, count, {**given, "only": only, "exclude": exclude}))
                except RollError as error:
                    visit.write_only_streams()
                    failure = error
                    break
                if visit.world.try_to_hold_changed():
                    visit.write()
                    return rolled
                patches = connection.scalar(PATCHES)
        raise failure

    @contextmanager
    def dealer(self, player: Player) -> Iterator[Dealer]:
        """The player's dealer, for several calls. All are committed and logged if the block ends well, or else none."""
        player = _name("a player", player)
        with self._database.transaction(is_lent=True) as connection:
            row = self._lock(connection, player)
            live = self._live_at(connection, row.patches)
            visit = Visit(connection, live, self._secret, player, row, live.edition.world_rows)
            with visit.lent() as dealer:
                yield dealer
            visit.write()

    @contextmanager
    def world(self) -> Iterator[Dealer]:
        """The world's dealer, to read, refill or override the tables with `scope: world`."""
        with self._database.transaction(is_lent=True) as connection:
            live = self._live_at(connection, connection.scalar(PATCHES))
            with _whole_world(connection, live) as dealer:
                yield dealer

    def peek(self, player: Player | None = None) -> Dealer:
        """A dealer with a player's state, or a new one's, and the world's: for odds(), left() and misses().

        It locks nothing and is not kept. Its rolls tell nothing of the player's.
        """
        with self._database.transaction(writing=False) as connection:
            row: Any = None if player is None else connection.execute(_READ, {"who": _name("a player", player)}).first()
            if row is None:
                counts = connection.execute(sql.select(*_COUNTS)).one()
                row = SimpleNamespace(state=None, refills=counts.all_refills, trail=None, salt=None, **counts._mapping)
            live = self._live_at(connection, row.patches)
            visit = Visit(connection, live, b"", str(player), row, live.edition.world_rows)
        return dealer_with(live.edition.deck, visit.tables())

    def refill(self, event: str, *, key: str | None = None) -> None:
        """For the world at once, and for each player at their next call. The event's `key` again does nothing."""
        key = None if key is None else _name("a key", key)
        with self._database.transaction() as connection:
            store = connection.execute(sql.select(*_COUNTS).with_for_update()).one()
            live = self._live_at(connection, store.patches)
            if event not in (deck := live.edition.deck).events:
                raise UsageError(f'no table refills on "{event}"', did_you_mean(event, deck.events, "events"))
            fired = sql.select(REFILLS).where(REFILLS.c.event == event, REFILLS.c.request_key == key)
            if key is not None and connection.execute(fired).first():
                return
            number = store.all_refills + 1
            tables = [name for name, it in deck.tables.items() if it.refill == event]
            connection.execute(STORE.update().values(refills=number))
            connection.execute(
                REFILLS.insert().values(number=number, event=event, request_key=key, tables=as_text(tables))
            )
            with _whole_world(connection, live) as dealer:
                dealer.refill(event)

    def patch(self, deck: Deck | FilePath, *, force: bool = False) -> str:
        """Put a deck live, here and in every store that is open on this database, and give its id.

        Without `force`, it is refused if it has no place for some player's state or the world's.
        """
        edition = Edition(as_deck(deck))
        if edition.document is None and not force:
            cause = "this deck cannot be written down whole, so other processes could not read it"
            raise UsageError(cause, "Use formulas and names in place of Python's functions and objects.")
        with self._database.transaction(is_long=True) as connection:
            live = patching.put_live(connection, edition, force)
        self._own = edition
        self._take_up(live)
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
            visit = Visit(connection, self._live_at(connection, row.patches), b"", player, row, [])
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

    def _lock(self, connection: sql.Connection, player: str, key: str | None = None) -> Any:
        while (row := connection.execute(_LOCK, {"who": player, "key": key}).first()) is None:
            refills = sql.select(STORE.c.refills).scalar_subquery()
            new = {"player": player, "refills": refills, "logged": 0, "salt": token_hex(8)}
            connection.execute(insert_if_absent(connection, PLAYERS).values(new))
        return row

    def _live_at(self, connection: sql.Connection, patches: Any) -> Live:
        """What to roll with, when there have been so many patches."""
        if patches > self._live.patches:
            self._take_up(patching.live_now(connection, self._own, self._live.edition))
        return self._live

    def _take_up(self, live: Live) -> None:
        """Unless another thread has taken up a later one."""
        self._live = max(self._live, live, key=lambda each: each.patches)


@contextmanager
def _whole_world(connection: sql.Connection, live: Live) -> Iterator[Dealer]:
    """The world's dealer with all its rows locked. They are written if the block ends well."""
    world = World(connection, live.edition.deck, live.patches, live.edition.world_rows)
    world.hold(live.edition.world_rows)
    try:
        yield world.dealer
    finally:
        world.loan.is_open = False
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
