"""Serves /v1/matches: creating, finding, ending, pausing and stepping matches."""

from __future__ import annotations

import asyncio
from typing import Any

from aiohttp import web

from net.http.access import Access
from net.http.bodies import (
    KeyWrite,
    MatchFilter,
    NewMatch,
    ResultFilter,
    Step,
    read_body,
    read_query,
)
from net.http.directory import moved_error
from net.http.results import Results, find_ended_match
from net.rooms.booking import Booking
from net.rooms.digests import digest_in_slices
from net.rooms.errors import RefusedError
from net.rooms.lobby import Lobby
from net.rooms.recording import not_stored_error
from net.rooms.room import Room
from net.rooms.transfers import match_moving_error

NO_STORE = {"Cache-Control": "no-store"}  # for answers that hold a token
_STEP_POLL_S = 0.01
_UNMEASURED_MATCHES = 4
_MEASURING_POLLS = 20
_MEASURING_POLL_S = 0.1


def running_room(lobby: Lobby, id: str) -> Room:
    """Return a running match's room, or refuse the request.

    Call it again after any wait, during which the match may have ended.
    """
    if id in lobby.ended:
        raise RefusedError(409, "match_ended", f"match {id} has ended")
    if id not in lobby.rooms:
        raise missing_match_error(lobby, id)
    return lobby.rooms[id]


def missing_match_error(lobby: Lobby, id: str) -> RefusedError:
    """Make the refusal for a match that does not run here: moved, arriving or unknown."""
    if id in lobby.transfers.departed:
        return lobby.transfers.departed[id].refusal()
    if id in lobby.transfers.arriving:
        return match_moving_error(id)
    return RefusedError(404, "unknown_match", f"there is no match {id!r}")


def require_changeable(room: Room) -> Room:
    """Return the room, or refuse the request if a transfer or a kill would undo a change."""
    if room.run_state.is_frozen:
        raise match_moving_error(room.id)
    if (fault := room.recording.fault) is not None:
        raise not_stored_error(fault)
    return room


async def store_or_discard(lobby: Lobby, room: Room) -> None:
    """Wait until a room's state is on disk. Discard a new room that gets `not_stored`."""
    try:
        await room.journal_state()
    except RefusedError:
        lobby.discard(room)
        raise


async def room_to_change(lobby: Lobby, id: str) -> Room:
    """Return a room that may be changed now, after a brief wait for any transfer or end."""
    await lobby.until_settled(id)
    lobby.check_end_confirmed(id)
    return require_changeable(running_room(lobby, id))


async def wait_for_load_estimate(lobby: Lobby, level: str) -> None:
    """Wait briefly until new matches' CPU cost is measured, before admitting more."""
    for _ in range(_MEASURING_POLLS):
        if lobby.count_unmeasured(level) < _UNMEASURED_MATCHES:
            return
        await asyncio.sleep(_MEASURING_POLL_S)


def seat_addresses(lobby: Lobby, access: Access, request: web.Request, id: str) -> dict[str, Any]:
    """Return a seat's `url`, and in a fleet its `fallback_urls`."""
    url = {"url": access.seat_url(request, id)}
    if lobby.directory is None:
        return url
    return {**url, "fallback_urls": lobby.directory.fallback_urls(id)}


async def _check_other_servers(lobby: Lobby, external_id: str | None) -> None:
    """Refuse a new match whose external id is that of a match on another server of the fleet."""
    if lobby.directory is not None and external_id is not None:
        id = await lobby.directory.find_external_id(external_id)
        if id is not None and (error := moved_error(await lobby.directory.locate(id))):
            raise error


def _check_repeat(body: NewMatch, summary: dict[str, Any], booking: Booking | None) -> None:
    """Refuse a request that repeats an `external_id` but asks for a different match.

    That is the matchmaker's bug, and must not pass unseen.
    """
    asked = [seat.player_id for seat in body.seats]
    if body.level != summary["level"]:
        fault = f"is of the level {summary['level']!r}"
    elif asked and booking is not None and asked != booking.player_ids:
        fault = "was made with other seats"
    else:
        return
    message = f"match {summary['id']} has this external_id, and {fault}"
    raise RefusedError(409, "external_id_conflict", message)


def _check_repeated_seats(body: NewMatch, room: Room) -> None:
    """Refuse a repeat that asks a booked seat for another hero or blackboard."""
    held = {each.id: each.seat for each in room.reservations.players.values()}
    for asked, id in zip(body.seats, room.booking.reservation_ids, strict=False):
        seat = held.get(id)
        if seat and (field := room.seat_difference(seat, asked.hero, asked.blackboard)):
            message = f"match {room.id} has this external_id, and a seat with another {field}"
            raise RefusedError(409, "external_id_conflict", message)


class MatchRoutes:
    """Handles the routes that create, list and control matches."""

    def __init__(self, lobby: Lobby, access: Access, results: Results) -> None:
        self._results = results
        self._lobby = lobby
        self._access = access

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/matches", self._create),
            web.get("/v1/matches", self._list),
            web.get("/v1/matches/{id}", self._inspect),
            web.delete("/v1/matches/{id}", self._end),
            web.post("/v1/matches/{id}/keys", self._write_keys),
            web.post("/v1/matches/{id}/pause", self._pause),
            web.post("/v1/matches/{id}/resume", self._resume),
            web.post("/v1/matches/{id}/step", self._step),
        ]

    async def _create(self, request: web.Request) -> web.Response:
        lobby = self._lobby
        body = await read_body(request, NewMatch, lobby.limits)
        await _check_other_servers(lobby, body.external_id)
        stored = None
        if body.external_id is not None:
            stored = await find_ended_match(
                self._results, ResultFilter(external_id=body.external_id)
            )
        await wait_for_load_estimate(lobby, body.level)
        if body.external_id is not None:
            if (arriving := lobby.transfers.find_arriving(body.external_id)) is not None:
                await lobby.until_settled(arriving)  # its source already sends repeats to here
            await lobby.until_thawed(lambda room: room.booking.external_id == body.external_id)
            # No wait from here until the match exists, so that two repeats at once make only one.
            for room in lobby.rooms.values():
                if room.booking.external_id == body.external_id:
                    _check_repeat(body, room.summary(), room.booking)
                    _check_repeated_seats(body, room)
                    return await self._respond_with_tokens(request, require_changeable(room), 200)
            for id, ended in lobby.ended.items():
                if ended.summary["external_id"] == body.external_id:
                    _check_repeat(body, ended.summary, None)
                    await lobby.until_settled(id)
                    return await self._respond_with_match(id)
            if stored is not None:
                _check_repeat(body, stored, None)
                return web.json_response(stored)
            for moved in lobby.transfers.departed.values():
                if moved.external_id == body.external_id:
                    raise moved.refusal()
            if (arriving := lobby.transfers.find_arriving(body.external_id)) is not None:
                raise match_moving_error(arriving)
        room = lobby.create(
            body.level,
            seed=body.seed,
            bots=body.bots,
            tick_rate=body.tick_rate,
            params=body.params,
            prepare=lambda room: self._book_seats(room, body),
        )
        try:
            return await self._respond_with_tokens(request, room, 201)
        except RefusedError:
            await _check_other_servers(lobby, body.external_id)  # one may have been quicker
            raise

    def _book_seats(self, room: Room, body: NewMatch) -> None:
        """Reserve the seats that a new match was asked with, and set when it starts."""
        # Those who ask for a team go first, or the others could fill it.
        ordered = sorted(enumerate(body.seats), key=lambda pair: pair[1].team is None)
        reservation_ids: dict[int, str] = {}
        for at, seat in ordered:
            _, reservation = room.seat_player(
                seat.name, seat.team, seat.hero, seat.player_id, seat.blackboard
            )
            reservation_ids[at] = reservation.id
        room.booking = Booking(
            body.external_id,
            [reservation_ids[at] for at in sorted(reservation_ids)],
            [seat.player_id for seat in body.seats],
        )
        if body.start == "when_ready":
            players = 1 if body.seats or body.bots else len(room.match.seats)
            timeout_s = body.ready_timeout_s or self._lobby.limits.ready_timeout_s
            room.run_state.wait_for(players, timeout_s, self._lobby.clock())

    async def _respond_with_tokens(
        self, request: web.Request, room: Room, status: int
    ) -> web.Response:
        """Respond with the match, and the URL and token of each booked seat that is still held."""
        answer, digest = room.summary(), digest_in_slices(room)
        for row in answer["seats"]:
            reservation = room.reservations.players.get(row["unit"])
            if reservation is not None and reservation.id in room.booking.reservation_ids:
                row |= seat_addresses(self._lobby, self._access, request, room.id)
                row["token"] = room.reservations.reissue_token(reservation, self._lobby.clock())
        await store_or_discard(self._lobby, room)
        headers = {"Location": f"/v1/matches/{room.id}", **NO_STORE}
        return web.json_response({**answer, "digest": await digest}, status=status, headers=headers)

    async def _list(self, request: web.Request) -> web.Response:
        """List the matches without digests, each of which would cost a snapshot."""
        wanted = read_query(request, MatchFilter).model_dump(exclude_none=True).items()
        summaries = [room.summary() for room in self._lobby.rooms.values()]
        summaries += map(self._lobby.summary_of_ended, self._lobby.ended)
        matches = [each for each in summaries if all(each[k] == value for k, value in wanted)]
        return web.json_response({"matches": matches})

    async def _respond_with_match(self, id: str) -> web.Response:
        self._lobby.check_end_confirmed(id)
        if (ended := self._lobby.ended.get(id)) is not None:
            return web.json_response({**ended.summary, "digest": ended.digest})
        room = running_room(self._lobby, id)
        return web.json_response({**room.summary(), "digest": await digest_in_slices(room)})

    async def _room(self, request: web.Request) -> Room:
        return await room_to_change(self._lobby, request.match_info["id"])

    async def _respond_when_written(self, room: Room) -> web.Response:
        if room.result is not None:
            await self._lobby.until_settled(room.id)
            return await self._respond_with_match(room.id)
        summary, digest = room.summary(), digest_in_slices(room)
        await room.journal_state()
        return web.json_response({**summary, "digest": await digest})

    async def _inspect(self, request: web.Request) -> web.Response:
        id = request.match_info["id"]
        if id not in self._lobby.rooms:
            await self._lobby.until_settled(id)
        is_here = id in self._lobby.rooms or id in self._lobby.ended
        if not is_here and (
            stored := await find_ended_match(self._results, ResultFilter(match=id))
        ):
            return web.json_response(stored)
        return await self._respond_with_match(id)

    async def _end(self, request: web.Request) -> web.Response:
        id = request.match_info["id"]
        await self._lobby.until_settled(id)
        if id in self._lobby.transfers.arriving:
            raise missing_match_error(self._lobby, id)
        if (room := self._lobby.rooms.get(id)) is None:
            return await self._inspect(request)
        room.end("deleted")
        return await self._respond_when_written(room)

    async def _write_keys(self, request: web.Request) -> web.Response:
        body = await read_body(request, KeyWrite, self._lobby.limits)
        room = await self._room(request)
        room.write_keys(body.keys)
        answer = {"match": room.id, "tick": room.match.ticks, "keys": body.keys}
        await room.journal_state()
        return web.json_response(answer)

    async def _pause(self, request: web.Request) -> web.Response:
        room = await self._room(request)
        room.run_state.pause()
        room.log().info("match paused")
        return await self._respond_when_written(room)

    async def _resume(self, request: web.Request) -> web.Response:
        room = await self._room(request)
        room.run_state.resume()
        room.log().info("match resumed")
        return await self._respond_when_written(room)

    async def _step(self, request: web.Request) -> web.Response:
        body = await read_body(request, Step, self._lobby.limits)
        room = await self._room(request)
        room.run_state.step(body.ticks)
        while room.run_state.steps_left and room.result is None:
            if self._lobby.rooms.get(room.id) is not room:
                raise missing_match_error(self._lobby, room.id)
            await asyncio.sleep(_STEP_POLL_S)
        return await self._respond_when_written(room)
