"""Serves the page, on this machine only."""

import gc
import os
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from types import FrameType

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from lootwright.designer.gate import HOST, Gate
from lootwright.designer.page.desk import Desk
from lootwright.designer.page.frame import ICON, build_page
from lootwright.designer.workspace import Workspace
from lootwright.errors import UsageError


def serve(workspace: Workspace, drafts: Path, port: int, open_browser: bool, note: Callable[[str], None]) -> None:
    """Prints the link once it is listening, and returns when it is interrupted. Port 0 is any that is free.

    Unsaved work is kept in the folder `drafts`.
    """
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise UsageError(f"port {port} cannot be used: {cause}", "Choose another, or leave --port out.") from None
    os.environ["PYTHONSAFEPATH"] = "1"  # a worker must not take a game's random.py for Python's
    os.environ["PYTHONWARNINGS"] = "ignore"  # or workers would print them again at each edit
    desk = Desk(workspace, drafts)
    site = FastAPI(openapi_url=None)
    gate = Gate(site, listener.getsockname()[1])
    ui.page("/", response_timeout=60)(lambda tab="": build_page(desk, tab))
    app.on_startup(desk.watch_disk)
    app.on_startup(desk.keep_drafts)
    ui.run_with(
        site,
        mount_path=f"/{gate.token}",
        title="lootwright",
        favicon=ICON,
        dark=None,
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=30,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )

    class Server(uvicorn.Server):
        warned_at: int | None = None

        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            gc.freeze()  # or each collection would walk through every library, in the middle of an edit
            print(gate.link(), flush=True)
            note("The designer is at the link above. Keep it to yourself. Ctrl+C stops it.")
            if open_browser:
                threading.Thread(target=webbrowser.open, args=[gate.link(for_one_use=True)], daemon=True).start()

        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            if sig == signal.SIGINT and desk.workspace.unsaved and self.warned_at != desk.revision:
                self.warned_at = desk.revision
                fate = "leave it for next time" if desk.is_draft_kept else "lose it"
                note(f"There is unsaved work. Save it in the page, or press Ctrl+C again to {fate}.")
            else:
                self.force_exit, self.should_exit = self.should_exit, True

    config = uvicorn.Config(gate, log_level="error", proxy_headers=False, ws="wsproto", timeout_graceful_shutdown=2)
    with listener:
        Server(config).run([listener])
    desk.keep_draft()
