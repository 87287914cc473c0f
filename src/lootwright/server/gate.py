"""What every request passes first: the token, and the limits on its body."""

import asyncio
from hmac import compare_digest

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lootwright import limits

_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}


def refusal(status: int, cause: str, fix: str = "") -> JSONResponse:
    cause, fix = (text.encode(errors="replace").decode() for text in (cause, fix))
    return JSONResponse({"error": cause, "fix": fix}, status, _HEADERS.get(status))


class Gate:
    """Any body is taken for JSON, since many games' clients cannot say so. Names in the path stay quoted."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == "/health":
            return await self._app(scope, receive, send)
        headers = dict(scope["headers"])
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        if scheme.lower() != b"bearer" or not compare_digest(token.strip(), self._token):
            fix = "Send the header Authorization: Bearer, and then the server's LOOTWRIGHT_TOKEN."
            return await refusal(401, "the token is missing or wrong", fix)(scope, receive, send)
        try:
            async with asyncio.timeout(limits.BODY_SECONDS):
                body = await _body(receive)
        except TimeoutError:
            cause = f"the body did not come within the limit of {limits.BODY_SECONDS} seconds"
            return await refusal(408, cause, "Send the request again.")(scope, receive, send)
        if body is None:  # the caller has gone, and half a request must not be carried out
            return None
        if len(body) > limits.REQUEST_LETTERS:
            cause = f"the body is longer than the limit of {limits.REQUEST_LETTERS:,} bytes"
            return await refusal(413, cause, "Send only the table, its inputs and a key.")(scope, receive, send)

        async def again() -> Message:
            return {"type": "http.request", "body": body}

        scope["path"] = scope["raw_path"].decode("latin-1")  # or a name with a slash could pass for another's path
        scope["headers"] = list({**headers, b"content-type": b"application/json"}.items())
        await self._app(scope, again, send)


async def _body(receive: Receive) -> bytes | None:
    """It stops soon after the limit."""
    body, has_more = b"", True
    while has_more and len(body) <= limits.REQUEST_LETTERS:
        message = await receive()
        if message["type"] != "http.request":
            return None
        body, has_more = body + message.get("body", b""), message.get("more_body", False)
    return body
