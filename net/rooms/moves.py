"""What the lobby knows of matches that have gone to another server, or are coming from one."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable
from typing import NamedTuple

from net.rooms.errors import RefusedError


class MovedMatch(NamedTuple):
    id: str
    external_id: str | None
    to: str  # the other server's API
    url: str  # the match's websocket there
    token_hashes: frozenset[bytes]

    def refusal(self) -> RefusedError:
        message = f"match {self.id} has moved to {self.to}"
        return RefusedError(409, "match_moved", message, match=self.id, to=self.to, url=self.url)


def still_moving(match_id: str) -> RefusedError:
    return RefusedError(409, "match_moving", f"match {match_id} is being transferred; try again")


class Moves:
    def __init__(self) -> None:
        self.gone: dict[str, MovedMatch] = {}
        # Being copied to here. Each has a place among the server's matches.
        self.expected: set[str] = set()
        # Stored whole, and waiting for the word that their source has let go. With `external_id`s.
        self.arriving: dict[str, str | None] = {}
        self._news = asyncio.Event()

    def arriving_as(self, external_id: str) -> str | None:
        return next((id for id, each in self.arriving.items() if each == external_id), None)

    def changed(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def wait_while(self, test: Callable[[], bool], most_s: float) -> None:
        if test():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(most_s):
                    while test():
                        await self._news.wait()
