"""Three servers on one PostgreSQL, under load, while they are killed and it crashes. Run: python -m tests.store.proof

Each player pulls twice, every tenth also tries for a relic, and every fifth request goes to two servers at once.
A request that gets no answer is sent again with its key, as a game would.
"""

import asyncio
import hmac
import json
from collections import Counter
from contextlib import ExitStack
from random import Random
from time import monotonic

import sqlalchemy as sql

import lootwright as lw
from lootwright.formats.database.connection import transaction
from lootwright.store.schema import LOG, PLAYERS, STORE
from tests.postgres import Postgres
from tests.store.servers import GAME, Client, Server

CLIENTS = 16


def seed_of(database, player):
    return seeds_in(database)[player]


def seeds_in(database):
    with transaction(database, writing=False) as connection:
        secret = bytes.fromhex(connection.scalar(sql.select(STORE.c.secret)))
        salts = connection.execute(sql.select(PLAYERS.c.player, PLAYERS.c.salt))
        return {player: hmac.digest(secret, f"{player}\0{salt}".encode(), "sha256").hex() for player, salt in salts}


class Load:
    def __init__(self, servers, players, tries_for_relics):
        self.answers = {}  # by player and key
        self.counts = Counter()
        self._servers, self._random = servers, Random(1)
        self._players = iter(range(players))
        self._tries_for_relics = tries_for_relics

    async def play(self):
        clients = [Client(server.port) for server in self._servers]
        for number in self._players:
            requests = [{"table": "pull", "count": 6, "inputs": {"level": 1 + number % 5}, "key": key} for key in "ab"]
            for request in requests + [{"table": "relic", "key": "c"}] * self._tries_for_relics(number):
                first, second = self._random.sample(clients, 2)
                doubled = [[first], [second]] if self._random.random() < 0.2 else [[first, second]]
                answers = await asyncio.gather(*[self._ask(each, f"p{number}", request) for each in doubled])
                assert answers[0] == answers[-1]
                self.answers[f"p{number}", request["key"]] = answers[0]
                self.counts["sent to two servers at once"] += len(doubled) - 1
            self.counts["players"] += 1
        for client in clients:
            client.close()

    async def _ask(self, clients, player, request):
        for attempt in range(1200):
            status, answer = await clients[attempt % len(clients)].post(f"/players/{player}/rolls", request)
            if status == 200:
                return json.loads(answer)["drops"]
            assert status in (0, 503), answer
            self.counts["sent again, since " + ("the database was down" if status else "no server answered")] += 1
            await asyncio.sleep(0.05)
        raise AssertionError("no answer for a minute")

    async def disturb(self, postgres, players, times):
        for turn in range(times):
            while self.counts["players"] < players * (turn + 1) / (times + 1):
                await asyncio.sleep(0.01)
            server = self._servers[turn % len(self._servers)]
            stop, start = (postgres.crash, postgres.start) if turn % 2 else (server.kill, server.start)
            await asyncio.to_thread(stop)
            await asyncio.to_thread(start)
            self.counts["crashes of the database" if turn % 2 else "servers killed"] += 1


def prove(postgres, players, disturbances):
    """It gives the counts of what happened."""
    database = postgres.new_database()

    async def run(load):
        await asyncio.gather(load.disturb(postgres, players, disturbances), *[load.play() for _ in range(CLIENTS)])

    with ExitStack() as stack:
        servers = [stack.enter_context(Server.of(database)) for _ in range(3)]
        load = Load(servers, players, lambda number: number % 10 == 0 or players < 5_000)
        asyncio.run(run(load))
        assert not any("Traceback" in server.kill() for server in servers)
    with transaction(database, writing=False) as connection:
        states = dict(connection.execute(sql.select(PLAYERS.c.player, PLAYERS.c.state)).all())
        rows = connection.execute(sql.select(LOG.c.player, LOG.c.request_key, LOG.c.rolls)).all()

    logged = {
        (player, key): [it for drops in json.loads(rolls)["rolls"] for it in drops] for player, key, rolls in rows
    }
    assert (logged, len(rows), len(states)) == (load.answers, len(load.answers), players), "a roll was lost or doubled"
    deck, seeds = lw.load(GAME), seeds_in(database)
    for number in range(players):
        dealer = deck.dealer(seeds[player := f"p{number}"])
        serial = [it.to_json() for _ in range(12) for it in dealer.roll("pull", level=1 + number % 5)]
        assert serial == load.answers[player, "a"] + load.answers[player, "b"], player
        assert json.loads(states[player])["tables"]["pull"] == dealer.save()["tables"]["pull"], player
    load.counts["crowns"] = sum(len(drops) for (_, key), drops in load.answers.items() if key == "c")
    assert load.counts["crowns"] == 100
    assert lw.audit(deck, database, alpha=1e-6).passed  # the secret is new each time
    return load.counts + Counter(requests=len(rows))


if __name__ == "__main__":
    started = monotonic()
    with Postgres() as running:
        for what, count in prove(running, 50_000, 8).items():
            print(f"{count:>9,} {what}")
    print(f"All held, in {monotonic() - started:.0f} s.")
