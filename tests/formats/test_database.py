"""Each test runs on SQLite, and on PostgreSQL and MariaDB servers that are started for it."""

import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import traceback
from functools import partial
from itertools import permutations

import pytest
import sqlalchemy as sql

import lootwright as lw
from lootwright.errors import UsageError
from lootwright.formats.database import schema
from lootwright.formats.database.connection import transaction
from lootwright.formats.document import to_document
from tests.postgres import FOLDERS, PASSWORD, Postgres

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
    program("initdb", FOLDERS)
    with Postgres(durable=False) as running:
        yield running.home


@pytest.fixture(scope="module")
def mariadb(program):
    """The URL of a database, by its name. The server listens on no address."""
    install, daemon = program("mariadb-install-db"), program("mariadbd", ["/usr/sbin"])
    with tempfile.TemporaryDirectory() as home:
        options = [
            "--no-defaults",
            f"--datadir={home}/data",
            "--innodb-log-file-size=4M",
            "--character-set-server=utf8mb4",
        ]
        options += ["--user=root"] * (os.geteuid() == 0)
        subprocess.run([install, *options, "--auth-root-authentication-method=normal"], check=True, capture_output=True)
        with subprocess.Popen(
            [daemon, *options, "--skip-networking", f"--socket={home}/socket"], stderr=subprocess.DEVNULL
        ) as process:
            while not os.path.exists(f"{home}/socket") and process.poll() is None:
                time.sleep(0.05)
            yield lambda database: f"mysql+pymysql://root@localhost/{database}?unix_socket={home}/socket"
            process.kill()


def postgres_url(server, database="postgres", password=PASSWORD):
    return f"postgresql://keeper:{password}@/{database}?host={server}"


def execute(url, *statements):
    url = url.replace("postgresql:", "postgresql+psycopg:")
    with sql.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sql.NullPool).connect() as connection:
        for statement in statements:
            result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


@pytest.fixture(params=["sqlite", *(pytest.param(name, marks=pytest.mark.slow) for name in ("postgresql", "mariadb"))])
def url(request, tmp_path):
    """Of an empty database."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/game.db"
    name = f"game{next(NUMBERS)}"
    if request.param == "mariadb":
        url_of, first = request.getfixturevalue("mariadb"), "mysql"
    else:
        url_of, first = partial(postgres_url, request.getfixturevalue("server")), "postgres"
    execute(url_of(first), f"CREATE DATABASE {name}")
    return url_of(name)


def rolls(deck):
    dealer = deck.dealer(1)
    return [[(drop.item, drop.quantity, drop.data) for drop in dealer.roll(name)] for name in list(deck.tables) * 30]


def test_the_manual_names_every_column(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/databases.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (`.*?) \|", manual)
    assert set(re.findall(r"\w+", " ".join(rows))) == {
        "name",
        "table_name",
        *schema.TABLE_COLUMNS,
        *schema.ENTRY_COLUMNS,
    }


def test_a_database_that_is_older_than_a_key_gains_its_column_when_it_is_needed(url):
    lw.save(lw.Deck({"chest": ["sword"]}), url)
    execute(url, "ALTER TABLE lootwright_entries DROP COLUMN stock")
    lw.save(lw.Deck({"chest": ["sword", "axe"]}), url)
    assert lw.load(url).dealer(1).left("chest") == {}
    lw.save(lw.Deck({"chest": [lw.Entry("sword", stock=2)]}), url)
    assert lw.load(url).dealer(1).left("chest") == {"sword": 2}


def test_a_database_that_is_older_than_variables(url):
    lw.save(lw.Deck({"chest": ["sword"]}), url)
    dropped = [f"ALTER TABLE lootwright_{name} DROP COLUMN set_formulas" for name in ("tables", "entries")]
    execute(url, "DROP TABLE lootwright_variables", *dropped)
    assert lw.load(url).variables == {}
    lw.save(lw.Deck({"chest": lw.Table(["sword"], set={"n": "n + 1"})}, variables={"n": -(10**15)}), url)
    assert lw.load(url).odds().variables["n"].distribution == {1 - 10**15: 1}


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
    if "mysql" not in url:  # which cannot take back the making of a table
        with pytest.raises(UsageError, match="lootwright_inputs"):
            lw.load(url)


def test_a_write_changes_only_what_differs(url):
    lw.save(lw.Deck({"chest": {"sword": 3, "shield": 1, "rope": 2}, "bag": ["gem"], "old": ["junk"]}), url)
    execute(
        url,
        "ALTER TABLE lootwright_entries ADD icon TEXT",
        "UPDATE lootwright_entries SET icon = item, is_unique = false",
        "CREATE TABLE spawns (name VARCHAR(500), FOREIGN KEY (name) REFERENCES lootwright_tables (name) ON DELETE CASCADE)",
        "INSERT INTO spawns VALUES ('chest'), ('bag')",
    )
    before = execute(url, "SELECT * FROM lootwright_entries WHERE item IN ('sword', 'gem') ORDER BY id")
    lw.save(lw.Deck({"chest": {"sword": 3, "shield": 9, "axe": 1}, "bag": lw.Table(["gem"], picks=2)}), url, force=True)
    assert execute(url, "SELECT * FROM lootwright_entries WHERE item IN ('sword', 'gem') ORDER BY id") == before
    assert execute(url, "SELECT id, item, weight, icon FROM lootwright_entries ORDER BY id") == [
        (1, "sword", 3, "sword"),
        (2, "shield", 9, "shield"),
        (4, "gem", 1, "gem"),
        (6, "axe", 1, None),
    ]
    assert execute(url, "SELECT count(*) FROM spawns") == [(2,)]


@pytest.mark.slow
def test_rows_keep_their_ids_in_any_order(url):
    chance, items, ids = random.Random(1), ["first", "last"], {}
    for number in range(45):
        if number < 25:  # until the gap between two places is used up
            items.insert(1, f"new {number}")
        else:
            items.insert(chance.randrange(len(items)), items.pop(chance.randrange(len(items))))
            items[chance.randrange(len(items))] = f"new {number}"
        deck = lw.Deck(dict.fromkeys(chance.sample("abc", 3), items))
        lw.save(deck, url)
        again = lw.load(url)
        assert list(again.tables) == list(deck.tables)
        assert [entry.item for entry in again.tables["b"].entries] == items
        for id, *entry in execute(url, "SELECT id, table_name, item FROM lootwright_entries"):
            assert ids.setdefault(tuple(entry), id) == id
    execute(url, "INSERT INTO lootwright_entries (table_name, item) VALUES ('b', 'typed')")
    assert lw.load(url).tables["b"].entries[-1].item == "typed"


def test_a_deck_is_not_written_over_itself_unasked(url):
    lw.save(lw.Deck({"chest": ["sword"]}), url)
    deck = lw.load(url, query="SELECT item FROM lootwright_entries")
    with pytest.raises(UsageError, match="being read") as error:
        lw.save(deck, url)
    assert PASSWORD not in str(error.value)
    lw.save(deck, url, force=True)
    assert list(lw.load(url).tables) == ["query"]


@pytest.mark.parametrize(
    "query",
    [
        "drop table fish",
        "TRUNCATE TABLE fish",
        "SELECT 1; COMMIT; DROP TABLE fish",
        "/* SELECT */ DELETE FROM fish",
        "WITH gone AS (DELETE FROM fish RETURNING item) SELECT item FROM gone",
    ],
)
def test_a_query_changes_nothing(url, query):
    execute(url, "CREATE TABLE fish (item TEXT)", "INSERT INTO fish VALUES ('a;b')")
    with pytest.raises(UsageError):
        lw.load(url, query=query)
    assert list(lw.load(url, query="-- it's all\n select item from fish where item = 'a;b';").item_names) == ["a;b"]


def test_a_reading_connection_cannot_drop_a_table(url):
    execute(url, "CREATE TABLE fish (item TEXT)")
    with pytest.raises(UsageError, match=r"(?i)read.?only"), transaction(url, writing=False) as connection:
        connection.exec_driver_sql("DROP TABLE fish")


def test_the_advice_for_a_missing_driver_names_its_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "MySQLdb", None)
    assert "pip install mysqlclient" in shown("mysql://keeper@/game")


def test_a_query_is_read_as_a_sheet(url):
    execute(
        url,
        "CREATE TABLE drops (mob TEXT, loot TEXT, rate NUMERIC(3, 2), price INTEGER)",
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
        "host={folder} password=hunter2 dbname=game.db",
        "host={folder} password = 'a b=hunter2'",
        "Server={folder};Pwd=a hunter2;Database=game",
        "Driver=x;PWD={{a;b=hunter2}}",
        "jdbc:postgresql://localhost/game?user=keeper&password=hunter2",
        "jdbc:mysql://keeper:hunter2@localhost/game",
        "jdbc:sqlserver://localhost;user=keeper;password=hunter2",
        "jdbc:oracle:thin:keeper/hunter2@localhost:1521/game",
        "keeper:hunter2@localhost/game",
    ],
)
def test_no_message_shows_a_password(address, tmp_path):
    message = shown(address.format(folder=tmp_path))
    assert "***" in message
    assert "hunter2" not in message
    with pytest.raises(UsageError) as error:
        lw.save(lw.Deck({"t": ["a"]}), address.format(folder=tmp_path))
    assert "hunter2" not in str(error.value)


def test_a_password_among_stray_words_is_not_shown(run):
    result = run("roll", "host=db", "user=keeper", "password=hunter2")
    assert (result.exit_code, "password=***" in result.stderr, "hunter2" in result.stderr) == (2, True, False)


def test_a_renamed_item_keeps_its_row_by_its_id(url):
    lw.save(lw.Deck({"t": ["axe", "bow"]}), url)
    lw.save(lw.Deck({"t": ["axe", lw.Entry("longbow", id="bow")]}), url)
    assert execute(url, "SELECT id, item FROM lootwright_entries ORDER BY id") == [(1, "axe"), (2, "longbow")]


@pytest.mark.parametrize("names", list(permutations(["{}", "sqlite:///{}", "sqlite:///file:{}?uri=true"], 2)))
def test_the_database_that_is_read_is_known_by_any_name(tmp_path, names):
    read, written = (name.format(tmp_path / "a.db") for name in names)
    lw.save(lw.Deck({"t": ["axe"]}), written)
    with pytest.raises(UsageError, match="being read"):
        lw.save(lw.load(read, query="SELECT item FROM lootwright_entries"), written)
    assert list(lw.load(read).tables) == ["t"]
