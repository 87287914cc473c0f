"""lootwright serve"""

import os
import socket
from collections.abc import Callable

import click

from lootwright.cli import output
from lootwright.cli.options import with_loader
from lootwright.errors import UsageError
from lootwright.extras import require
from lootwright.tables import Deck


@click.command("serve")
@click.argument("file")
@click.option(
    "--db", metavar="URL", default="players.db", show_default=True, help="An SQLite file, or a PostgreSQL URL."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 is any that is free.")
@click.option("--force", is_flag=True, help="Put a new FILE live even if it strands some players' state.")
@with_loader
def command(load: Callable[[str], Deck], file: str, db: str, host: str, port: int, force: bool) -> None:
    """Roll for many players over HTTP, and keep their stock and pity in a database.

    Callers send LOOTWRIGHT_TOKEN as a bearer token. It belongs on the game's own server, never in its clients.
    """
    require("server")
    token = os.environ.get("LOOTWRIGHT_TOKEN", "").strip()
    if not token:
        fix = 'Set it to a long secret, such as one from: python -c "import secrets; print(secrets.token_urlsafe())"'
        raise UsageError("LOOTWRIGHT_TOKEN is not set, so anyone could roll", fix)
    from lootwright.server.app import Server, make_app
    from lootwright.store import Store

    deck = load(file)
    with _listener(host, port) as listener, Store(deck, db, force=force) as store:
        address = f"[{host}]" if ":" in host else host
        output.note(f"Serving deck {store.deck_id} on http://{address}:{listener.getsockname()[1]}")
        Server(make_app(store, token, lambda: load(file))).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    if not host.strip():  # which would mean every address
        raise UsageError("--host is empty", "Leave it out, or give an address.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise UsageError(
            f"cannot listen on {host}, port {port}: {error.strerror}", "Choose another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a kept connection waits 40 ms for each answer
    return listener
