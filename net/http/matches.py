"""/v1/matches"""

from __future__ import annotations

import asyncio
import unicodedata
from typing import Annotated, Any, TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from net.rooms.errors import RefusedError
from net.rooms.lobby import Lobby
from net.rooms.room import Room
from sim.match import MAX_TICK_RATE

_PROBLEMS_SHOWN = 5


def _without_controls(name: str) -> str:
    if any(unicodedata.category(character) == "Cc" for character in name):
        raise ValueError("it must have no control characters")
    return name


class _Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class NewMatch(_Body):
    level: str = Field(max_length=256)
    seed: int | None = Field(default=None, ge=-(2**63), lt=2**64)
    bots: bool = False
    params: dict[str, Any] | None = None
    tick_rate: int | None = Field(default=None, ge=1, le=MAX_TICK_RATE)


class NewSeat(_Body):
    name: Annotated[str, Field(min_length=1, max_length=64), AfterValidator(_without_controls)]
    team: int | None = None
    hero: str | None = Field(default=None, max_length=256)
    spectator: bool = False


_B = TypeVar("_B", bound=_Body)


class MatchRoutes:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/matches", self._create),
            web.get("/v1/matches", self._list),
            web.get("/v1/matches/{id}", self._inspect),
            web.delete("/v1/matches/{id}", self._end),
            web.post("/v1/matches/{id}/seats", self._seat),
        ]

    async def _read(self, request: web.Request, model: type[_B]) -> _B:
        seconds = self._lobby.limits.body_timeout_s
        try:
            async with asyncio.timeout(seconds):
                data = await request.read()
        except TimeoutError:
            message = f"the body did not arrive within {seconds:g} s"
            raise RefusedError(408, "body_timeout", message) from None
        except (OSError, HttpProcessingError, web.RequestPayloadError):
            raise RefusedError(400, "bad_json", "the body is cut off or badly encoded") from None
        try:
            return model.model_validate_json(data)
        except ValidationError as error:
            problems = error.errors()[:_PROBLEMS_SHOWN]
            code = "bad_json" if problems[0]["type"] == "json_invalid" else "bad_field"
            message = "; ".join(
                f"{'.'.join(map(str, each['loc'])) or 'the body'}: {each['msg']}"
                for each in problems
            )
            raise RefusedError(400, code, message) from None

    def _described(self, id: str) -> dict[str, Any]:
        if (ended := self._lobby.ended.get(id)) is not None:
            return {**ended.summary, "digest": ended.digest}
        room = self._running(id)
        return {**room.summary(), "digest": room.digest()}

    def _running(self, id: str) -> Room:
        if id in self._lobby.ended:
            raise RefusedError(409, "match_ended", f"match {id} has ended")
        if id not in self._lobby.rooms:
            raise RefusedError(404, "unknown_match", f"there is no match {id!r}")
        return self._lobby.rooms[id]

    async def _create(self, request: web.Request) -> web.Response:
        body = await self._read(request, NewMatch)
        room = self._lobby.create(
            body.level, seed=body.seed, bots=body.bots, tick_rate=body.tick_rate, params=body.params
        )
        await room.written()
        headers = {"Location": f"/v1/matches/{room.id}"}
        return web.json_response(self._described(room.id), status=201, headers=headers)

    async def _list(self, request: web.Request) -> web.Response:
        """Without digests: each takes a whole snapshot, and all of them would stall the ticks."""
        state = request.query.get("state")
        if state not in (None, "running", "ended"):
            raise RefusedError(400, "bad_field", "state must be running or ended")
        matches = []
        if state != "ended":
            matches += [room.summary() for room in self._lobby.rooms.values()]
        if state != "running":
            matches += [ended.summary for ended in self._lobby.ended.values()]
        return web.json_response({"matches": matches})

    async def _inspect(self, request: web.Request) -> web.Response:
        return web.json_response(self._described(request.match_info["id"]))

    async def _end(self, request: web.Request) -> web.Response:
        id = request.match_info["id"]
        if id not in self._lobby.ended:
            room = self._running(id)
            room.end("deleted")
            await room.written()
        return web.json_response(self._described(id))

    async def _seat(self, request: web.Request) -> web.Response:
        body = await self._read(request, NewSeat)
        # Looked up after the wait for the body, during which the match may have ended.
        room = self._running(request.match_info["id"])
        if not body.spectator:
            token, ticket = room.seat_player(body.name, body.team, body.hero)
        elif body.team is None and body.hero is None:
            token, ticket = room.seat_spectator(body.name)
        else:
            raise RefusedError(400, "bad_field", "a spectator has no team and no hero")
        await room.written()
        seat = ticket.seat
        answer = {
            "url": f"ws://{request.host}/play/{room.id}",
            "token": token,
            "unit": seat and seat.unit_id,
            "team": seat and seat.team,
        }
        return web.json_response(answer, status=201, headers={"Cache-Control": "no-store"})
