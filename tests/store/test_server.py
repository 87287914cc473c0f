"""The server as a game meets it: a process of its own, over HTTP."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from http.client import HTTPConnection
from itertools import islice
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lootwright as lw
from tests.store.proof import seed_of
from tests.store.servers import GAME, TOKEN, Server

SLOW = "  slow:\n    entries:\n" + "".join(f"      - {{item: i{n}, weight: {n} + misses}}\n" for n in range(1, 7))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "game.yaml").write_text(GAME.read_text() + SLOW)
    return folder


@pytest.fixture(scope="module")
def server(home):
    with Server.of(str(home / "players.db"), home / "game.yaml") as running:
        yield running
        assert "Traceback" not in running.kill()


def call(server, request, body=None, token=TOKEN):
    """It sends no content type, like many games."""
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    connection.request(*request.split(" "), data, {} if token is None else {"Authorization": f"Bearer {token}"})
    response = connection.getresponse()
    answer = response.status, json.loads(response.read())
    connection.close()
    return answer


def test_rolls_are_as_the_command_prints_them(server, home, run):
    player, request = "Zoë/1+", {"table": "hero", "inputs": {"level": 7}, "key": "a"}
    path = f"POST /players/{quote(player, safe='')}/rolls"
    status, answer = call(server, path, request)
    printed = run(
        "roll", GAME, "hero", "--set", "level=7", "--json", "--seed", seed_of(str(home / "players.db"), player)
    )
    assert (status, answer) == (200, {"drops": json.loads(printed.stdout)}) == call(server, path, request)
    assert call(server, path, request | {"table": "pull"})[0] == 409
    _, several = call(server, path, {"table": "daily", "count": 3.0, "inputs": []})
    assert ([len(each) for each in several["rolls"]], len(several["drops"])) == ([1, 1, 0], 2)


def test_odds_are_as_the_command_prints_them(server, run):
    printed = run("odds", GAME, "pull", "--set", "level=3", "--rolls", 4, "--json").stdout
    assert call(server, "GET /odds/pull?level=3&rolls=4") == (200, json.loads(printed))
    assert call(server, "GET /players/nobody/odds/five%20star")[1]["items"]["queen"]["chance"] == 0.5
    call(server, "POST /players/odd/rolls", {"table": "pull", "count": 9, "exclude": ["five star"]})
    assert call(server, "GET /players/odd/odds/pull")[1]["items"]["queen"]["chance"] == 0.5
    assert call(server, "GET /players/nobody")[0] == 404


def test_slow_odds_hold_up_no_roll(server):
    with ThreadPoolExecutor(1) as pool:
        slow, rolled = pool.submit(call, server, "GET /odds/slow?rolls=50"), 0
        while not slow.done():
            rolled += call(server, "POST /players/busy/rolls", {"table": "pull"})[0] == 200
    assert (slow.result()[1]["method"], rolled > 5) == ("estimated", True)


def test_what_an_operator_does(server):
    call(server, "POST /players/op/rolls", {"table": "daily", "count": 3, "key": 1})
    assert call(server, "POST /refills", {"event": "day"}) == (200, {"event": "day"})
    assert len(call(server, "POST /players/op/rolls", {"table": "daily"})[1]["drops"]) == 1
    assert [each["key"] for each in call(server, "GET /players/op/rolls?before=2")[1]["history"]] == ["1"]
    exported = call(server, "GET /players/op")[1]
    assert (exported["tables"], len(exported["history"])) == ({"daily": {"hits": {"gem": 1}}}, 2)
    assert [call(server, "DELETE /players/op")[1] for _ in range(2)] == [{"deleted": True}, {"deleted": False}]


@pytest.mark.slow
def test_a_patch_goes_live_on_every_server_and_a_broken_one_on_none(write, tmp_path, run):
    text, database = "tables: {t: {entries: [old]}}", str(tmp_path / "players.db")
    with Server.of(database, write(text)) as first, Server.of(database, write(text, "other.yaml")) as second:

        def items():
            return [call(it, "POST /players/ann/rolls", {})[1]["drops"][0]["item"] for it in (first, second)]

        write("tables: {t: {entries: [{table: gone}]}}")
        status, answer = call(first, "POST /deck/reload")
        assert (status, 'no table "gone"' in answer["error"], items()) == (422, True, ["old", "old"])
        patched = write(text.replace("old", "new"))
        assert (call(first, "POST /deck/reload")[0], items()) == (200, ["new", "new"])
        assert list(call(second, "GET /odds/t")[1]["items"]) == ["new"]
        second.kill()
        second.start()
        assert ("has been replaced by" in second.said, items()) == (True, ["new", "new"])
    result = run("audit", patched, database)
    assert (result.exit_code, "are left out" in result.output) == (0, True)


@pytest.mark.parametrize("token", [None, "", "wrong", TOKEN + "x", "é"])
def test_only_health_needs_no_token(server, token):
    paths = call(server, "GET /openapi.json")[1]["paths"]
    requests = [
        f"{method.upper()} {path.replace('{', '').replace('}', '')}" for path in paths for method in paths[path]
    ]
    statuses = {request: call(server, request, {}, token)[0] for request in [*requests, "GET /openapi.json"]}
    assert (len(statuses), statuses.pop("GET /health"), set(statuses.values())) == (10, 200, {401})


@pytest.mark.parametrize(
    ("request_line", "body", "status", "cause"),
    [
        ("POST /players/a/rolls", b"{table: pull}", 400, "not JSON"),
        ("POST /players/a/rolls", b"\xff\xfe\x00", 400, "body"),
        ("POST /players/a/rolls", b"[" * 30_000, 400, "body"),
        ("POST /players/a/rolls", b" " * 70_000, 413, "65,536 bytes"),
        ("POST /players/a/rolls", b"", 400, "required"),
        ("POST /players/a/rolls", [], 400, "body"),
        ("POST /players/a/rolls", {}, 400, "say which table"),
        ("POST /players/a/rolls", {"table": "pul"}, 400, 'no table "pul"'),
        ("POST /players/a/rolls", {"table": "\ud800"}, 400, "table"),
        ("POST /players/a/rolls", {"table": 7}, 400, '"table"'),
        ("POST /players/a/rolls", {"tabel": "pull"}, 400, 'Did you mean "table"'),
        ("POST /players/a/rolls", {"table": "pull", "count": 1001}, 400, "from 1 to 1,000"),
        ("POST /players/a/rolls", {"table": "pull", "count": 1.5}, 400, "count must be"),
        ("POST /players/a/rolls", {"table": "pull", "count": float("inf")}, 400, "count must be"),
        ("POST /players/a/rolls", {"table": "pull", "key": "\0"}, 400, "control characters"),
        ("POST /players/a/rolls", {"table": "pull", "inputs": {"level": "high"}}, 400, 'input "level"'),
        ("POST /players/a/rolls", {"table": "pull", "inputs": {"level": {"a": 1}}}, 400, 'input "level"'),
        ("POST /players/a/rolls", {"table": "pull", "inputs": {"only": "queen"}}, 400, 'no input "only"'),
        ("POST /players/a/rolls", {"table": "pull", "count": 99, "inputs": {"level": -1}}, 422, "is empty"),
        ("POST /players/%00/rolls", {"table": "pull"}, 400, "control characters"),
        ("POST /players/Ren%E9/rolls", {"table": "pull"}, 400, "utf-8"),
        ("POST /players/a/rolls", {"table": "pull", "level": 3}, 400, "inputs"),
        ("GET /players/a%2Frolls", None, 404, 'no player "a/rolls"'),
        ("POST /refills", {"event": "dya"}, 400, 'Did you mean "day"'),
        ("GET /odds/pul", None, 400, 'no table "pul"'),
        ("GET /odds/pull?levl=2", None, 400, 'Did you mean "level"'),
        ("GET /odds/pull?rolls=1001", None, 400, "from 1 to 1,000"),
        ("GET /odds/pull?level=-1", None, 422, "is empty"),
        ("GET /players/a/rolls?most=x", None, 400, '"most"'),
        ("GET /nowhere", None, 404, "openapi.json"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_bad_input_is_refused_with_its_cause(server, request_line, body, status, cause):
    found, answer = call(server, request_line, body)
    assert (found, cause in f"{answer['error']} {answer['fix']}") == (status, True), answer


def test_it_does_not_start_without_a_token_or_on_a_port_in_use(run, tmp_path, monkeypatch):
    words = "serve", GAME, "--db", tmp_path / "players.db"
    monkeypatch.setenv("LOOTWRIGHT_TOKEN", " ")
    assert "LOOTWRIGHT_TOKEN is not set" in run(*words).stderr
    monkeypatch.setenv("LOOTWRIGHT_TOKEN", TOKEN)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(*words, "--port", taken.getsockname()[1])
    assert (result.exit_code, "cannot listen on 127.0.0.1" in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_odds_that_take_too_long_or_are_too_many_are_refused(monkeypatch):
    import asyncio

    from lootwright.server.calculator import Busy, Calculator

    monkeypatch.setattr(lw.limits, "ODDS_SECONDS", 0.01)
    monkeypatch.setattr(lw.limits, "WAITING_ODDS", 1)
    dealer, calculator = lw.Deck({"t": {f"i{n}": f"{n} + misses" for n in range(1, 7)}}).dealer(1), Calculator()

    async def ask():
        found = await asyncio.gather(*[calculator.odds(dealer, "t", {}, 50) for _ in range(2)], return_exceptions=True)
        monkeypatch.setattr(lw.limits, "ODDS_SECONDS", 20)
        return *found, await calculator.odds(lw.Deck({"t": ["a"]}).dealer(1), "t", {}, 1)

    late, busy, answer = asyncio.run(ask())
    calculator.close()
    assert ("longer than the limit" in str(late), type(busy), answer["items"]["a"]["chance"]) == (True, Busy, 1)


@pytest.mark.slow
def test_a_patch_that_strands_state_goes_live_only_by_force(write, tmp_path):
    text = "tables: {t: {entries: [{item: crown, stock: 1}]}}"
    with Server.of(str(tmp_path / "players.db"), write(text)) as server:
        call(server, "POST /players/ann/rolls", {})
        write(text.replace("crown", "Crown"))
        status, answer = call(server, "POST /deck/reload")
        assert (status, "id: crown" in answer["fix"]) == (409, True)
        assert call(server, "POST /players/ann/rolls", {})[1]["drops"] == []
        assert call(server, "POST /deck/reload?force=true")[0] == 200
        assert call(server, "POST /players/ann/rolls", {})[1]["drops"][0]["item"] == "Crown"


@pytest.mark.slow
def test_stopping_does_not_wait_for_ever_on_half_a_request(tmp_path):
    head = f"POST /players/a/rolls HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: 99\r\n\r\n"
    with Server.of(str(tmp_path / "players.db")) as server, ExitStack() as stack:
        callers = [stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 60)) for _ in range(2)]
        callers[0].sendall(f"{head}{{".encode())
        callers[1].sendall(head[:40].encode())
        assert call(server, "GET /health")[0] == 200
        server.process.terminate()
        assert (server.process.communicate(timeout=60)[1], callers[0].recv(12)) == ("", b"HTTP/1.1 408")


def test_those_who_wait_behind_a_stalled_holder_hold_up_nobody_else(postgres):
    database = postgres.new_database()
    with Server.of(database) as server, lw.Store(GAME, database) as store, ThreadPoolExecutor(60) as pool:
        with store.world():
            relics = {"table": "relic", "count": 30}
            waiting = [pool.submit(call, server, f"POST /players/p{n}/rolls", relics) for n in range(60)]
            refused = [each.result()[0] for each in islice(as_completed(waiting), 60 - lw.limits.PATIENT_CALLS)]
            assert call(server, "POST /players/other/rolls", {"table": "pull"})[0] == 200
            assert (set(refused), sum(not each.done() for each in waiting)) == ({503}, lw.limits.PATIENT_CALLS)
        assert [each.result()[0] for each in waiting].count(200) == lw.limits.PATIENT_CALLS


@pytest.mark.slow
def test_stopping_does_not_wait_for_odds(home, tmp_path):
    with Server.of(str(tmp_path / "players.db"), home / "game.yaml") as server, ThreadPoolExecutor(4) as pool:
        assert call(server, "GET /odds/pull")[0] == 200
        slow = [pool.submit(call, server, f"GET /odds/slow?rolls={rolls}") for rolls in range(997, 1001)]
        next(as_completed(slow))
        server.process.terminate()
        assert (server.process.communicate()[1], 429 in [each.result()[0] for each in slow]) == ("", True)


WORDS = st.sampled_from(["pull", "hero", "day", "level", "queen", "", "\0", "\ud800", "../x", "1", "nan"]) | st.text(
    max_size=4
)
VALUES = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers(-2, 12) | st.sampled_from([10**30, 0.5, float("inf")]),
    lambda it: st.lists(it, max_size=2) | st.dictionaries(WORDS, it, max_size=2),
    max_leaves=4,
)
BODIES = st.fixed_dictionaries(
    {"table": st.just("hero") | VALUES}, optional=dict.fromkeys(["inputs", "key", "count", "only", "exclude"], VALUES)
)
PATHS = [
    "POST /players/{}/rolls",
    "POST /refills?{}",
    "GET /players/a/rolls?most={}",
    "GET /players/{}",
    "GET /odds/daily?rolls={}",
]


@given(
    st.sampled_from(PATHS),
    WORDS,
    BODIES | st.dictionaries(st.sampled_from(["event", "key"]), VALUES) | VALUES | st.binary(max_size=9),
)
def test_any_request_gets_an_answer_or_a_refusal(server, path, word, body):
    status, answer = call(server, path.format(quote(word, safe="", errors="surrogatepass")), body)
    assert status == 200 or (400 <= status < 500 and answer["error"])
