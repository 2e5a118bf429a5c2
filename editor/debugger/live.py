"""Traces running matches. A match has a tracer only while a page keeps asking about it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import structlog

from editor.debugger.formatting import Json
from editor.debugger.hit_tracer import find_hit
from editor.debugger.inspection import TreeIndex, describe_tick
from editor.debugger.requests import ControlRequest, HitRequest, WatchRequest
from editor.debugger.trace import Breakpoint, Trace
from net.http.matches import require_changeable, running_room
from net.rooms.errors import RefusedError
from net.rooms.lobby import Lobby
from net.rooms.room import Room

LEASE_S = 15.0
MAX_VIEWERS = 8
_POLL_EVERY_S = 0.08


@dataclass
class _Viewer:
    breakpoints: list[Breakpoint]
    lease: asyncio.TimerHandle


def _guarded(hook: Callable[..., None]) -> Any:
    """Wrap a tracer's hook, so that an exception detaches the tracer and is logged."""

    def call(trace: _GuardedTrace, *arguments: object) -> None:
        try:
            if not trace.has_failed:
                hook(trace, *arguments)
        except Exception:
            trace.has_failed = True
            trace.detach()
            structlog.get_logger().exception("tracing failed")

    return call


class _GuardedTrace(Trace):
    """Traces a live match and catches its own exceptions, which would otherwise end the match."""

    has_failed = False

    on_node = _guarded(Trace.on_node)
    on_term = _guarded(Trace.on_term)
    on_strike = _guarded(Trace.on_strike)
    on_landing = _guarded(Trace.on_landing)
    on_blow = _guarded(Trace.on_blow)
    on_tick = _guarded(Trace.on_tick)


class _TracedMatch:
    """Holds a live match's trace, and the pages that are viewing it."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.viewers: dict[str, _Viewer] = {}
        self.index = TreeIndex(room.match.pack)
        self.trace = _GuardedTrace(room.match, room.publisher.writer.names)
        self.trace.notes = room.notes.copy()
        self.trace.on_break = self.pause

    def pause(self) -> None:
        if not self.room.run_state.is_paused:
            self.room.run_state.pause(is_persistent=False)
            self.room.log().info("match paused", by="debugger")

    def release(self) -> None:
        """Detach the tracer, and end the debugger's pause. A pause that the API asked for stays."""
        self.trace.detach()
        self.trace.on_break = lambda: None  # or the cycle would keep the room
        pace = self.room.run_state
        if pace.is_paused and not pace.is_pause_persistent:
            pace.resume()
            self.room.log().info("match resumed", by="debugger")

    def gather_breakpoints(self) -> None:
        self.trace.break_on(each for viewer in self.viewers.values() for each in viewer.breakpoints)

    def version(self) -> str:
        return f"{self.room.match.ticks} {self.room.run_state.state}"


class LiveMatches:
    """Answers the debugger's requests about running matches."""

    def __init__(self, lobby: Lobby, lease_s: float = LEASE_S) -> None:
        self._lobby = lobby
        self._lease_s = lease_s
        self._traced: dict[str, _TracedMatch] = {}

    def _renew(self, id: str, request: WatchRequest | ControlRequest) -> _TracedMatch:
        """Renew a viewer's lease and breakpoints, and trace the match from now on."""
        room = running_room(self._lobby, id)
        traced = self._traced.get(id)
        # A match that was moved away and back has another room.
        if traced is not None and (traced.room is not room or traced.trace.has_failed):
            self._drop(id)
            traced = None
        if traced is not None and request.viewer in traced.viewers:
            traced.viewers[request.viewer].lease.cancel()
        elif sum(len(each.viewers) for each in self._traced.values()) >= MAX_VIEWERS:
            message = f"{MAX_VIEWERS} pages are debugging this server's matches already"
            raise RefusedError(503, "too_many_viewers", message)
        if traced is None:
            traced = self._traced[id] = _TracedMatch(room)
        loop = asyncio.get_running_loop()
        lease = loop.call_later(self._lease_s, self._leave, id, request.viewer)
        traced.viewers[request.viewer] = _Viewer(request.breakpoints, lease)
        traced.gather_breakpoints()
        return traced

    def _leave(self, id: str, viewer: str) -> None:
        traced = self._traced.get(id)
        if traced is not None and viewer in traced.viewers:
            traced.viewers.pop(viewer).lease.cancel()
            traced.gather_breakpoints()
            if not traced.viewers:
                self._drop(id)

    def _drop(self, id: str) -> None:
        traced = self._traced.pop(id)
        for viewer in traced.viewers.values():
            viewer.lease.cancel()
        traced.release()

    def close(self) -> None:
        for id in list(self._traced):
            self._drop(id)

    async def view(self, id: str, question: WatchRequest) -> Json:
        """Return the current view, waiting for a change if the page has seen it.

        This long poll spares the page a timer, which a tab in the background would slow.
        """
        traced = self._renew(id, question)
        if question.seen is not None:
            for _ in range(int(self._lease_s / 4 / _POLL_EVERY_S) + 1):
                await asyncio.sleep(_POLL_EVERY_S)
                if traced.version() != question.seen or self._traced.get(id) is not traced:
                    break
        running_room(self._lobby, id)
        state = {"version": traced.version(), "state": traced.room.run_state.state}
        return {**describe_tick(traced.trace, traced.index, question.unit), **state}

    async def control(self, id: str, order: ControlRequest) -> None:
        if order.action == "leave":
            self._leave(id, order.viewer)
            return
        traced = self._renew(id, order)
        room = require_changeable(traced.room)
        if order.action == "continue":
            was_kept = room.run_state.is_paused and room.run_state.is_pause_persistent
            room.run_state.resume()
            if was_kept:
                await room.journal_state()
            return
        traced.pause()
        if order.action == "step":
            room.run_state.step(1)

    def hit(self, id: str, question: HitRequest) -> Json:
        traced = self._traced.get(id)
        hits = () if traced is None else traced.trace.hits
        otherwise = "this hit is no longer kept: open the match's past to see it"
        return find_hit(hits, question, otherwise)
