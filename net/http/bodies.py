"""Declares and reads requests' bodies and queries. The OpenAPI document is made from the models."""

from __future__ import annotations

import asyncio
import unicodedata
from typing import Annotated, Any, Literal, Self, TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from net.limits import Limits
from net.rooms.errors import RefusedError
from net.rooms.run_state import MAX_STEPS
from sim.core.limits import MAX_TICK_RATE

_PROBLEMS_SHOWN = 5


def _without_controls(text: str) -> str:
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise ValueError("it must have no control characters")
    return text


_NO_CONTROLS = Field(json_schema_extra={"pattern": r"^[^\u0000-\u001f\u007f-\u009f]*$"})
Name = Annotated[
    str, Field(min_length=1, max_length=64), _NO_CONTROLS, AfterValidator(_without_controls)
]
ExternalId = Annotated[
    str, Field(min_length=1, max_length=256), _NO_CONTROLS, AfterValidator(_without_controls)
]
PackId = Annotated[str, Field(max_length=256)]
State = Literal["waiting", "running", "paused", "recovering", "ended"]


class Body(BaseModel):
    """Validates a JSON body strictly, and refuses unknown fields."""

    model_config = ConfigDict(strict=True, extra="forbid")


class Player(Body):
    name: Name = "player"
    player_id: ExternalId | None = Field(default=None, description="Yours. No client sees it.")
    team: int | None = Field(default=None, description="By default, the one with fewest players.")
    hero: PackId | None = None
    blackboard: dict[str, Any] | None = Field(default=None, description="For its hero's unit keys.")


class NewSeat(Player):
    name: Name = Field()
    spectator: bool = False

    @model_validator(mode="after")
    def _spectator_only_watches(self) -> Self:
        if self.spectator and (self.team is not None or self.hero is not None or self.blackboard):
            raise ValueError("a spectator has no team, no hero and no blackboard")
        return self


class Join(Player):
    name: Name = Field()
    level: PackId
    bots: bool = Field(default=False, description="Only matches with the same value are joined.")


class NewMatch(Body):
    level: PackId
    seed: int | None = Field(
        default=None,
        ge=-(2**63),
        lt=2**64,
        description="Random by default. Only its low 64 bits count.",
    )
    bots: bool = Field(default=False, description="Bots play every seat that no player holds.")
    params: dict[str, Any] | None = Field(default=None, description="For the level's blackboard.")
    tick_rate: int | None = Field(default=None, ge=1, le=MAX_TICK_RATE)
    external_id: ExternalId | None = Field(default=None, description="A repeat gives that match.")
    seats: list[Player] = Field(default=[], description="Taken at once: all of them, or no match.")
    start: Literal["now", "when_ready"] = "now"
    ready_timeout_s: float | None = Field(default=None, gt=0, le=3600, allow_inf_nan=False)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        ids = [seat.player_id for seat in self.seats if seat.player_id is not None]
        if len(set(ids)) < len(ids):
            raise ValueError("two seats have the same player_id")
        if self.ready_timeout_s is not None and self.start != "when_ready":
            raise ValueError("ready_timeout_s needs start: when_ready")
        return self


class KeyWrite(Body):
    keys: dict[str, Any] = Field(description="Values for level keys, by name.")


class Step(Body):
    ticks: int = Field(default=1, ge=1, le=MAX_STEPS)


class Query(BaseModel):
    """Validates a query string, and refuses unknown parameters."""

    model_config = ConfigDict(extra="forbid")


class MatchFilter(Query):
    state: State | None = None
    external_id: str | None = None


class ResultFilter(Query):
    after: int = Field(default=0, ge=0, le=2**63 - 1, description="The last `seq` that you have.")
    limit: int = Field(default=100, ge=1, le=500)
    match: str | None = None
    external_id: str | None = None


_B = TypeVar("_B", bound=Body)
_Q = TypeVar("_Q", bound=Query)


def _refusal(error: ValidationError) -> RefusedError:
    problems = error.errors()[:_PROBLEMS_SHOWN]
    message = "; ".join(
        f"{'.'.join(map(str, each['loc'])) or 'the body'}: {each['msg']}" for each in problems
    )
    if problems[0]["type"] == "json_invalid":
        return RefusedError(400, "bad_json", message)
    return RefusedError(400, "bad_field", message)


def needs_body(model: type[Body]) -> bool:
    """Tell whether a model has a required field, so that the body cannot be left out."""
    return any(field.is_required() for field in model.model_fields.values())


async def read_bytes(request: web.Request, limits: Limits) -> bytes:
    """Read a request's body within the time limit, or refuse the request."""
    try:
        async with asyncio.timeout(limits.body_timeout_s):
            return await request.read()
    except TimeoutError:
        message = f"the body did not arrive within {limits.body_timeout_s:g} s"
        raise RefusedError(408, "body_timeout", message) from None
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        raise RefusedError(400, "bad_json", "the body is cut off or badly encoded") from None


async def read_body(request: web.Request, model: type[_B], limits: Limits) -> _B:
    """Parse a request's JSON body as `model`, or refuse the request."""
    data = await read_bytes(request, limits)
    # A generated Go client sends null for a body that its caller left out.
    if not needs_body(model) and data.strip() in (b"", b"null"):
        data = b"{}"
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        raise _refusal(error) from None


def read_query(request: web.Request, model: type[_Q]) -> _Q:
    """Parse a request's query string as `model`, or refuse the request."""
    query = dict(request.query)
    if query.get("after") == "":  # a poller that has no cursor yet
        query["after"] = "0"
    try:
        return model.model_validate(query)
    except ValidationError as error:
        raise _refusal(error) from None
