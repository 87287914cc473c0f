import asyncio
import http.client
import os
import signal
import socket
import sys
import time
from urllib.parse import urlsplit

import pytest

from lootwright.designer.background import Lane
from lootwright.errors import UsageError
from tests.designer.conftest import need

SOCKET = "_nicegui_ws/socket.io/?EIO=4&transport="
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
DECK = "tables: {chest: {entries: [secret sword]}}"


def ask(link, path=None, **headers):
    parts = urlsplit(link)
    connection = http.client.HTTPConnection(parts.hostname, parts.port, timeout=30)
    try:
        connection.request("GET", path or f"/?{parts.query}", headers=headers)
        response = connection.getresponse()
        response.text = "" if response.status == 101 else response.read().decode()
        return response
    finally:
        connection.close()


def test_only_the_link_lets_anyone_in(serve, write):
    link = serve(write(DECK)).link
    here, port = link.partition("/?")[0], urlsplit(link).port
    assert here == f"http://127.0.0.1:{port}"
    home = ask(link).getheader("location")
    page = ask(link, home)
    assert "secret sword" in page.text
    assert "frame-ancestors 'none'" in page.getheader("content-security-policy")
    assert page.getheader("set-cookie") is None

    doors = {home: ({}, 200), f"{home}{SOCKET}polling": ({}, 200), f"{home}{SOCKET}websocket": (UPGRADE, 101)}
    for path, (headers, welcome) in doors.items():
        assert ask(link, path, **headers, Origin=here).status == welcome
        for origin in ("http://game.invalid", f"http://127.0.0.1:{port + 1}", "null"):
            assert ask(link, path, **headers, Origin=origin).status == 403
        assert ask(link, path, **headers, Host=f"game.invalid:{port}").status == 403
        for wrong in ("/", home[:-2] + "/", "/%C3%A9/"):
            assert ask(link, path.replace(home, wrong), **headers, Origin=here).status == 403
    assert ask(link, "/?token=wrong").status == ask(link, Host="game.invalid").status == 403
    assert urlsplit(serve(write(DECK)).link).query != urlsplit(link).query


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script as the browser")
def test_the_link_that_a_browser_is_given_works_once(serve, write, tmp_path):
    os.mkfifo(tmp_path / "opened")
    browser = write('#!/bin/sh\necho "$1" > opened\n', "browser")
    browser.chmod(0o755)
    printed = serve(write(DECK), "--port", "0", BROWSER=str(browser)).link
    given = (tmp_path / "opened").read_text().strip()
    assert [ask(link).status for link in (given, given, printed, printed)] == [303, 403, 303, 303]


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_ctrl_c_warns_once_about_unsaved_work(serve, write):
    process = serve(write("axe\nbow\n", "loot.txt"))
    process.send_signal(signal.SIGINT)
    assert any("unsaved work" in line for line in process.stderr)
    assert ask(process.link).status == 303
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0


def test_bad_input_gets_one_message(run, write):
    need("nicegui")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("design", write(DECK), "--port", taken.getsockname()[1])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Choose another" in result.stderr
    assert "no such folder" in run("design", write(DECK).with_name("lost") / "deck.yaml").stderr


def test_without_the_extra_it_says_how_to_get_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "nicegui", None)
    result = run("design")
    assert result.exit_code == 2
    assert 'pip install "lootwright[designer]"' in result.stderr


def test_an_endless_calculation_gives_way_to_the_next():
    async def scenario():
        lane = Lane()
        worker = await lane.run(os.getpid)
        endless = asyncio.create_task(lane.run(time.sleep, 10**6))
        await asyncio.sleep(0)
        assert await lane.run(os.getpid) not in (worker, os.getpid())
        assert endless.cancelled()
        with pytest.raises(UsageError, match="was stopped"):
            await lane.run(os._exit, 1)

    asyncio.run(scenario())
