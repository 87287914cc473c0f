"""Each test runs on SQLite, and on a PostgreSQL server that is started for it."""

import glob
import itertools
import os
import shutil
import subprocess
import tempfile
import traceback
from pathlib import Path

import pytest
import sqlalchemy as sql

import lootwright as lw
from lootwright.errors import UsageError
from lootwright.formats.database import schema
from lootwright.formats.document import to_document
from lootwright.tables.entry import ENTRY_KEYS

PASSWORD = "open-sesame-9"
EVERYTHING = """
inputs: {level: 3, biome: cave, hard: false, sizes: [1, 2]}
tables:
  goblin:
    let: {roll: 2d6}
    picks: 1d3 + 1
    on_repeat: skip
    distinct: [rare]
    max_drops: 5
    refill: zone
    entries:
      - {item: "Robert'); DROP TABLE lootwright_entries;-- %s :x", weight: 2.5, cost: 2, unique: true, tags: [rare]}
      - {table: weapons, weight: level * 2, with: {level: level + 1}, when: roll > 6}
      - {nothing: true, weight: 70}
      - {item: "007", always: true, quantity: 2d6, data: {größe: [1, null]}, values: {worth: level}}
      - {item: crown, chance: 1/3, stock: 0, id: first}
      - {item: gold, chance: 100%}
  weapons: {once: true, entries: {dagger: 6, spear: 3, sword: 1}}
  body: {mode: first, entries: [{item: lizard, chance: 0.25, limits: {weapon: [spear]}}, {item: orc}]}
  enemy: {slots: {body: body, weapon: weapons}}
expect:
  - {table: weapons, item: sword, chance: 5%..15%}
"""
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def server(program):
    """The folder of its socket. It listens on no address."""
    folders = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)
    initdb, pg_ctl = program("initdb", folders), program("pg_ctl", folders)
    home = Path(tempfile.mkdtemp())  # pytest's own is closed to other users, and too long for a socket
    user = "postgres" if os.geteuid() == 0 else None
    (home / "password").write_text(PASSWORD)
    if user:
        shutil.chown(home, user)

    def run(*command):
        subprocess.run(command, user=user, cwd=home, check=True, stdout=subprocess.DEVNULL)

    try:
        run(initdb, "-D", "data", "-U", "keeper", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")
        run(pg_ctl, "-D", "data", "-l", "log", "-w", "-o", f"-k {home} -c listen_addresses= -c fsync=off", "start")
        yield home
        run(pg_ctl, "-D", "data", "-m", "immediate", "stop")
    finally:
        shutil.rmtree(home)


def postgres_url(server, database="postgres", password=PASSWORD):
    return f"postgresql://keeper:{password}@/{database}?host={server}"


def execute(url, *statements):
    url = url.replace("postgresql:", "postgresql+psycopg:")
    with sql.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sql.NullPool).connect() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    """Of an empty database."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/game.db"
    server, name = request.getfixturevalue("server"), f"game{next(NUMBERS)}"
    execute(postgres_url(server), f"CREATE DATABASE {name}")
    return postgres_url(server, name)


def rolls(deck):
    dealer = deck.dealer(1)
    return [[(drop.item, drop.quantity, drop.data) for drop in dealer.roll(name)] for name in list(deck.tables) * 30]


def test_the_schema_has_a_column_for_every_key():
    assert {key for key, _ in schema.ENTRY_COLUMNS.values()} == ENTRY_KEYS.keys()
    assert {key for key, _ in schema.TABLE_COLUMNS.values()} == lw.Table.READERS.keys() - {"entries", "extend"}


def test_a_deck_comes_back_the_same(url, write):
    deck = lw.load(write(EVERYTHING))
    lw.save(lw.Deck({"old": ["junk"]}), url)
    lw.save(deck, url)
    again = lw.load(url)
    assert to_document(again) == to_document(deck)
    assert rolls(again) == rolls(deck)


def test_a_studio_edits_it_with_sql(url):
    lw.save(lw.Deck({"chest": ["sword", "shield"]}), url)
    execute(
        url,
        "UPDATE lootwright_entries SET weight = weight * 3 WHERE item = 'sword'",
        "INSERT INTO lootwright_entries (table_name, item, chance, quantity) VALUES ('chest', 'gold', 1, '2d6')",
    )
    odds = lw.load(url).odds("chest")
    assert (odds["sword"].chance, odds["gold"].mean) == pytest.approx((0.75, 7))


@pytest.mark.parametrize(
    ("change", "message"),
    [("weight = -1", "is negative"), ("tags = '[a'", "tags is not JSON"), ("weight_formula = '2'", "both weight and")],
)
def test_a_bad_edit_is_placed_by_its_row(url, change, message):
    lw.save(lw.Deck({"chest": ["sword", "shield"]}), url)
    execute(url, f"UPDATE lootwright_entries SET {change} WHERE item = 'shield'")
    with pytest.raises(lw.DeckError, match=f"lootwright_entries id 2: .*{message}") as error:
        lw.load(url)
    assert PASSWORD not in str(error.value)


def test_a_write_that_fails_changes_nothing(url):
    lw.save(lw.Deck({"chest": ["sword"]}), url)
    execute(url, "CREATE UNIQUE INDEX one_of_each ON lootwright_entries (item)", "DROP TABLE lootwright_inputs")
    with pytest.raises(UsageError, match="Nothing was changed"):
        lw.save(lw.Deck({"a": ["twice"], "b": ["twice"]}), url)
    assert lw.load(url, query="SELECT item FROM lootwright_entries").dealer(1).pick("query") == "sword"
    with pytest.raises(UsageError, match="lootwright_inputs"):
        lw.load(url)


def test_a_query_is_read_as_a_sheet(url):
    execute(
        url,
        "CREATE TABLE drops (mob TEXT, loot TEXT, rate NUMERIC, price INTEGER)",
        "INSERT INTO drops VALUES ('wolf', 'pelt', 0.25, 4), ('wolf', 'a:b', 0.5, NULL), ('bat', 'wing', 0.1, 1)",
    )
    deck = lw.load(url, query="SELECT * FROM drops WHERE mob LIKE 'w%' AND loot <> ':x'")
    assert to_document(deck)["tables"] == {
        "wolf": {"entries": [{"item": "pelt", "chance": "25%", "data": {"price": 4}}, {"item": "a:b", "chance": "50%"}]}
    }
    with pytest.raises(UsageError, match="--query"):
        lw.load(url)
    with pytest.raises(UsageError):
        lw.load(url, query="DELETE FROM drops RETURNING loot")
    assert len(lw.load(url, query="SELECT loot FROM drops").item_names) == 3


def test_a_path_is_enough_for_sqlite_and_reading_makes_no_file(tmp_path):
    with pytest.raises(UsageError, match="there is no such database"):
        lw.load(tmp_path / "a?b.sqlite")
    assert not list(tmp_path.iterdir())
    lw.save(lw.Deck({"chest": ["sword"]}), tmp_path / "a?b.sqlite")
    assert lw.load(tmp_path / "a?b.sqlite").dealer(1).pick("chest") == "sword"


def shown(url):
    with pytest.raises(UsageError) as error:
        lw.load(url)
    return "".join(traceback.format_exception(error.value, limit=0))


def test_a_wrong_password_is_not_shown(server):
    message = shown(postgres_url(server, password="hunter%402"))
    assert "password authentication failed" in message
    assert "hunter" not in message


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://keeper:hunter2@/game?host={folder}",
        "postgresql://keeper@/game?host={folder}&password=hunter2",
        "postgresql://keeper:a@hunter2@/game?host={folder}",
        "postgresql://keeper:a/hunter2@:port/game",
        "postgresql:/keeper:hunter2@/game",
        "nosuchsql://keeper:hunter2@/game",
    ],
)
def test_no_message_shows_a_password(address, tmp_path):
    message = shown(address.format(folder=tmp_path))
    assert "***" in message
    assert "hunter2" not in message
