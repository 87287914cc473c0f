"""A bare endpoint that makes the reads and writes of a keyed roll, and rolls nothing: serve_floor.py URL --port N"""

import socket
import sys
from datetime import UTC, datetime

import sqlalchemy as sql
import uvicorn
from fastapi import FastAPI, Response

engine = sql.create_engine(sys.argv[1].replace("postgresql:", "postgresql+psycopg:"), pool_size=16)
app = FastAPI()
LOCK = sql.text(
    "SELECT * FROM lootwright_players, lootwright_store WHERE player = :player FOR UPDATE OF lootwright_players"
)
ANSWERED = sql.text("SELECT request, rolls FROM lootwright_log WHERE player = :player AND request_key = :key")
WRITE = sql.text("UPDATE lootwright_players SET state = :state, logged = :number WHERE player = :player")
LOG = sql.text("INSERT INTO lootwright_log VALUES (:player, :number, :key, :now, 'floor', :answer, :answer)")
ANSWER = '{"drops": [{"item": "blade", "quantity": 1, "data": {}}]}'


@app.post("/players/{player}/rolls")
def roll(player: str, body: dict):
    with engine.begin() as connection:
        row = connection.execute(LOCK, {"player": player}).one()
        connection.execute(ANSWERED, {"player": player, "key": body["key"]}).first()
        values = {"player": player, "number": row.logged + 1}
        connection.execute(WRITE, {**values, "state": row.state})
        connection.execute(LOG, {**values, "key": body["key"], "now": datetime.now(UTC), "answer": ANSWER})
    return Response(ANSWER, media_type="application/json")


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", int(sys.argv[-1])))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
