"""Keyed rolls over HTTP, beside a bare endpoint that makes the same reads and writes. It starts its own PostgreSQL."""

import asyncio
import sys
from itertools import count
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from timing import duration

import lootwright as lw
from lootwright.formats.database.connection import transaction

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.postgres import Postgres
from tests.store.servers import GAME, Client, Server

ROUNDS, SECONDS = 4, 2.5
KEYS, RANDOM = count(), Random(1)


def fill(database, players):
    """Each has a copy of one real player's state and row of the log."""
    with lw.Store(GAME, database) as store:
        store.roll("p0", "pull", key="first")
    numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {players - 1})"
    with transaction(database, writing=True) as connection:
        for table, columns in [
            ("lootwright_players", "state, refills, logged, trail, salt"),
            ("lootwright_log", "number, request_key, rolled_at, deck, request, rolls, state_before"),
        ]:
            connection.exec_driver_sql(f"{numbers} INSERT INTO {table} SELECT 'p' || i, {columns} FROM n, {table}")
        connection.exec_driver_sql("ANALYZE")


async def latencies(server, players, clients, seconds):
    found, end = [], perf_counter() + seconds

    async def play():
        client = Client(server.port)
        while (start := perf_counter()) < end:
            request = {"table": "pull", "inputs": {"level": 3}, "key": f"k{next(KEYS)}"}
            status, answer = await client.post(f"/players/p{RANDOM.randrange(players)}/rolls", request)
            assert status == 200, answer
            found.append(perf_counter() - start)
        client.close()

    await asyncio.gather(*[play() for _ in range(clients)])
    return found


def measure(name, servers, players, clients):
    found = [[] for _ in servers]
    for turn in range(ROUNDS + 1):  # they take turns, and the first only warms them up
        for server, times in zip(servers, found, strict=True):
            times += asyncio.run(latencies(server, players, clients, SECONDS if turn else 0.5)) * bool(turn)
    cells = [
        f"{len(times) / ROUNDS / SECONDS:,.0f} | {duration(cuts[49])} | {duration(cuts[98])}"
        for times in found
        for cuts in [quantiles(times, n=100)]
    ]
    ratio = f"{len(found[0]) / len(found[1]):.2f}×" if found[1:] else ""
    print(
        f"| {name}, {players:,} players, {clients} at a time | {' | '.join([*cells, ' | | '][:2])} | {ratio} |",
        flush=True,
    )


if __name__ == "__main__":
    print("| work | rolls a second | median | 99% | the floor's | median | 99% | ratio |\n" + "|---" * 8 + "|")
    with Postgres() as postgres:
        for players in (5_000, 500_000):
            fill(database := postgres.new_database(), players)
            with Server.of(database) as ours, Server(Path(__file__).with_name("serve_floor.py"), database) as floor:
                for clients in (1, 16):
                    measure("PostgreSQL", [ours, floor], players, clients)
    with TemporaryDirectory() as folder:
        fill(database := f"{folder}/players.db", 500_000)
        with Server.of(database) as ours:
            measure("SQLite", [ours], 500_000, 16)
