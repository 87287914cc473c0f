"""Lets in only the person who has the link."""

import secrets
from urllib.parse import parse_qs

from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"


class Gate:
    """The page lives under its token. A cookie would not do: browsers send those to every port of a host."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        self.port = port
        self.token = secrets.token_urlsafe(24)
        self._tickets: list[str] = []
        self._hosts = [name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")]

    def link(self, *, for_one_use: bool = False) -> str:
        """One that is handed to a browser shows in the list of processes, so it must not last."""
        if for_one_use:
            self._tickets.append(secrets.token_urlsafe(24))
        return f"http://{HOST}:{self.port}/?token={self._tickets[-1] if for_one_use else self.token}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message.get("headers", ()), *self._headers()]}
            await send(message)

        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
        elif self._is_from_here(scope) and _is_same(scope["path"].lstrip("/").partition("/")[0], self.token):
            await self.app(scope, receive, send_guarded)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        elif self._is_from_here(scope) and scope["path"] == "/" and self._takes_token(scope):
            await RedirectResponse(f"/{self.token}/", 303)(scope, receive, send_guarded)
        else:
            await PlainTextResponse("Open the link that lootwright design printed.", 403)(scope, receive, send_guarded)

    def _is_from_here(self, scope: Scope) -> bool:
        hosts, origins = (
            [value.decode("latin-1") for name, value in scope["headers"] if name == wanted]
            for wanted in (b"host", b"origin")
        )
        return len(hosts) == 1 and hosts[0] in self._hosts and origins in ([], [f"http://{hosts[0]}"])

    def _takes_token(self, scope: Scope) -> bool:
        given = parse_qs(scope["query_string"].decode("latin-1")).get("token", [""])[0]
        if any(_is_same(given, ticket) for ticket in self._tickets):
            self._tickets.remove(given)
            return True
        return _is_same(given, self.token)

    def _headers(self) -> list[tuple[bytes, bytes]]:
        """Vue needs inline scripts and eval. Whatever runs, it can reach no other address."""
        sockets = " ".join(f"ws://{host}" for host in self._hosts)
        policy = (
            "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
            f"connect-src 'self' {sockets}; frame-ancestors 'none'; form-action 'none'; base-uri 'none'"
        )
        return [
            (b"content-security-policy", policy.encode()),
            (b"referrer-policy", b"same-origin"),
            (b"x-content-type-options", b"nosniff"),
        ]


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
