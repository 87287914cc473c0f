"""Servers in processes of their own, on loopback, and a light client for them."""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

GAME = Path(__file__).with_name("game.yaml")
TOKEN = "only-for-this-test"


class Server:
    """`words` start the process, which is to say its address on standard error."""

    def __init__(self, *words):
        self._words, self.port, self.process = words, 0, None
        self.start()

    @classmethod
    def of(cls, database, deck=GAME):
        return cls("-m", "lootwright", "serve", str(deck), "--db", database)

    def start(self):
        command, env = (
            [sys.executable, *self._words, "--port", str(self.port)],
            {**os.environ, "LOOTWRIGHT_TOKEN": TOKEN},
        )
        self.process = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True)
        self.said = ""
        for line in self.process.stderr:
            self.said += line
            if found := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                self.port = int(found[1])
                return
        raise AssertionError(self.said)

    def kill(self):
        """It gives all that the process has said."""
        if self.process.returncode is None:
            self.process.kill()
            self.said += self.process.communicate()[1]
        return self.said

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class Client:
    """One kept connection, which is made again after a failure."""

    def __init__(self, port):
        self._port, self._streams = port, None

    async def post(self, path, body):
        """The status and the answer; or 0, if the server could not be reached."""
        data = json.dumps(body).encode()
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n"
        try:
            self._streams = reader, writer = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
            writer.write(head.encode() + data)
            headers = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(int(re.search(rb"content-length: (\d+)", headers)[1]))
        except (OSError, asyncio.IncompleteReadError):
            self.close()
            return 0, None
        return int(headers[9:12]), answer

    def close(self):
        if self._streams:
            self._streams[1].close()
        self._streams = None
