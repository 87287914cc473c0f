"""The requests that the server takes. Each is one call to the store."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from time import monotonic
from typing import Annotated, Any
from urllib.parse import unquote

import uvicorn
from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException

from lootwright import __version__, limits
from lootwright.errors import (
    DeckError,
    KeyConflict,
    LootwrightError,
    RollError,
    SaveError,
    StoreError,
    StrandedState,
    UnknownName,
    UsageError,
    did_you_mean,
    whole_number,
)
from lootwright.server.calculator import Busy, Calculator
from lootwright.server.gate import Gate, refusal
from lootwright.store import Store
from lootwright.store.states import as_text
from lootwright.tables import Deck, Drop
from lootwright.tables.inputs import typed_input

_ROLLERS = limits.PATIENT_CALLS + 8
_STATUSES = {
    KeyConflict: 409,
    StrandedState: 409,
    UnknownName: 404,
    RollError: 422,
    DeckError: 422,
    Busy: 429,
    StoreError: 503,
    SaveError: 500,
}


Name = Annotated[str, AfterValidator(partial(unquote, errors="strict"))]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class RollRequest(_Body):
    table: str | None = Field(None, description="It may be left out if only one is not used by another.")
    inputs: dict[str, Any] | Annotated[list[Any], Field(max_length=0)] | None = Field(
        None, description="Lua's empty table may be []."
    )
    key: str | int | None = Field(None, description="The player's key again gives the same answer, and moves nothing.")
    count: int | float | None = Field(None, description=f"So many rolls, up to {limits.REQUEST_ROLLS:,}: all or none.")
    only: list[str] | None = None
    exclude: list[str] | None = None


class RefillRequest(_Body):
    event: str
    key: str | int | None = Field(None, description="The event's key again does nothing.")


class DropAnswer(BaseModel):
    item: str
    quantity: int
    data: Any
    text: str | None = None
    tags: list[str] = []
    parts: dict[str, list["DropAnswer"]] = {}


class RollAnswer(BaseModel):
    drops: list[DropAnswer]
    rolls: list[list[DropAnswer]] | None = Field(None, description="With a count: the same drops, roll by roll.")


class Refusal(BaseModel):
    error: str
    fix: str


def make_app(store: Store, token: str, reload: Callable[[], Deck]) -> FastAPI:
    """`reload` reads the deck's file again."""
    calculator = Calculator()
    rollers = ThreadPoolExecutor(_ROLLERS)  # their own, so that no other kind of request can take them all

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        rollers.shutdown()

    refusals: dict[int | str, Any] = {kind: {"model": Refusal} for kind in ("4XX", "5XX")}
    app = FastAPI(
        title="lootwright", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan, responses=refusals
    )
    app.state.calculator = calculator
    app.add_middleware(Gate, token=token)
    for kind in (LootwrightError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refused)

    @app.post("/players/{player}/rolls", response_model=RollAnswer)
    async def roll(player: Name, body: RollRequest) -> Response:
        """Roll a table for a player. The answer is sent once it is committed."""
        count: Any = 1 if body.count is None else int(body.count) if body.count % 1 == 0 else body.count
        options: dict[str, Any] = {"key": body.key, "inputs": body.inputs, "only": body.only, "exclude": body.exclude}
        work = partial(store.rolls, player, body.table, count, **options)
        rolled = await asyncio.wrap_future(rollers.submit(_unless_late, work, monotonic()))
        rolls = [[drop.to_json() for drop in drops] for drops in rolled]
        answer = {"drops": [drop for drops in rolls for drop in drops]} | (
            {} if body.count is None else {"rolls": rolls}
        )
        return _json(answer)

    @app.get("/players/{player}/odds/{table:path}")
    async def player_odds(player: Name, table: Name, request: Request) -> Response:
        """The odds of the player's next roll. The query may give the deck's inputs, and `rolls`."""
        return await odds_of(player, table, request)

    @app.get("/odds/{table:path}")
    async def odds(table: Name, request: Request) -> Response:
        """The odds of a new player's first roll. The query may give the deck's inputs, and `rolls`."""
        return await odds_of(None, table, request)

    async def odds_of(player: str | None, table: str, request: Request) -> Response:
        dealer = await run_in_threadpool(store.peek, player)
        query, inputs = dict(request.query_params), dealer.deck.inputs
        if len(query) < len(request.query_params.multi_items()):
            raise UsageError("the query gives a name more than once", "Keep one.")
        text = "1" if "rolls" in inputs else query.pop("rolls", "1")
        rolls = whole_number(
            "rolls", int(text) if text.isdecimal() and len(text) < 20 else text, 1, limits.REQUEST_ROLLS
        )
        given = {name: typed_input(inputs, name, text) for name, text in query.items()}
        return _json(await calculator.odds(dealer, dealer.deck.table_name(table), given, rolls))

    @app.get("/players/{player}/rolls")
    def history(player: Name, most: int = 100, before: int | None = None) -> Response:
        """What the player's requests gave, the newest first."""
        return _json({"history": [each._asdict() for each in store.history(player, most=most, before=before)]})

    @app.get("/players/{player}")
    def export(player: Name) -> Response:
        """All that is kept about the player, but their streams."""
        return _json(store.export(player))

    @app.delete("/players/{player}")
    def delete(player: Name) -> dict[str, bool]:
        """Forget the player, with their history and keys."""
        return {"deleted": store.delete(player)}

    @app.post("/refills")
    def refill(body: RefillRequest) -> dict[str, str]:
        """Fire an event for the world and every player."""
        store.refill(body.event, key=body.key)  # type: ignore[arg-type]
        return {"event": body.event}

    @app.post("/deck/reload")
    def patch(force: bool = False) -> dict[str, str]:
        """Read this server's deck file again, and put it live on every server. A broken one changes nothing.

        Nor, without `force`, does one that would strand state.
        """
        return {"deck": store.patch(reload(), force=force)}

    @app.get("/health", openapi_extra={"security": []})
    async def health() -> dict[str, str]:
        """That the process is up. It needs no token, and does not ask the database."""
        return {"status": "ok"}

    described = app.openapi()
    described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    described["security"] = [{"token": []}]
    return app


def _unless_late(work: Callable[[], list[list[Drop]]], asked: float) -> list[list[Drop]]:
    """Or a queue behind a silent database would take its turns one by one, long after its callers had gone."""
    if monotonic() - asked > limits.LOCK_SECONDS:
        raise StoreError(f"the roll had no turn within {limits.LOCK_SECONDS} seconds, and was not made", "Try again.")
    return work()


def _json(answer: Any) -> Response:
    return Response(as_text(answer), media_type="application/json")


async def _refused(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, str(error.detail), "GET /openapi.json lists the requests.")
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return refusal(400, f"the body is not JSON: {first['ctx']['error']}", 'Send it as in {"table": "chest"}.')
        name = str(first["loc"][:2][-1])
        fix = ""
        if first["type"] == "extra_forbidden":
            keys = (RollRequest if request.url.path.endswith("/rolls") else RefillRequest).model_fields
            fix = did_you_mean(name, keys, "keys")
        return refusal(400, f'"{name:.80}": {first["msg"]}', fix or "GET /openapi.json describes the requests.")
    assert isinstance(error, LootwrightError)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
    return refusal(status, str(error) if isinstance(error, DeckError) else error.cause, error.fix)


class Server(uvicorn.Server):
    """When it is stopped, it finishes the rolls in hand, but not the odds."""

    def __init__(self, app: FastAPI) -> None:
        super().__init__(uvicorn.Config(app, log_level="warning", ws="none", server_header=False))
        self._calculator = app.state.calculator

    async def shutdown(self, sockets: Any = None) -> None:
        self._calculator.close()
        asyncio.get_running_loop().call_later(limits.SILENT_SECONDS + limits.BODY_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """On callers who do not read their answers."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
