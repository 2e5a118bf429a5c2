"""From an ended room to its stored result."""

from __future__ import annotations

import asyncio
import contextlib
import json
import sqlite3
from collections import deque
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from typing import Any

import structlog

from net.http.bodies import ResultFilter
from net.rooms.errors import RefusedError
from net.rooms.room import Room
from ops.recording.folder import DataFolder
from ops.results.courier import Courier
from ops.results.store import ResultStore
from ops.settings import Settings

_FACTS = (
    "id",
    "external_id",
    "reserved",
    "level",
    "pack",
    "pack_hash",
    "tick_rate",
    "seed",
    "bots",
)
_CATCH_UP_S = 1.0


def result_of(room: Room) -> dict[str, Any]:
    summary = room.summary()
    return {
        **{name: summary[name] for name in _FACTS},
        **summary["result"],
        "ended_at": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "ticks": summary["tick"],
        "digest": room.digest(),
        "seats": summary["seats"],
    }


class Results:
    def __init__(
        self,
        folder: DataFolder,
        settings: Settings,
        secret: str,
        under_way: Callable[[], Collection[asyncio.Task[None]]],
    ) -> None:
        """`under_way` gives the tasks that are about to call `keep`."""
        self._under_way = under_way
        most = settings.max_results
        self._store = ResultStore(folder.path / "results.sqlite", folder.set_aside, most)
        self._url = settings.result_url
        self._secret = secret
        self._courier: Courier | None = None
        self._storing = 0
        self._unstored: deque[dict[str, Any]] = deque(maxlen=most)

    def start(self, count_delivery: Callable[[str], None]) -> None:
        if self._url is not None:
            self._courier = Courier(self._store, self._url, self._secret, count_delivery)

    def keep(self, room: Room) -> asyncio.Future[None]:
        """It fails if the disk does, so that the match's journal is kept for the next start."""
        return self.add(result_of(room))

    def add(self, result: dict[str, Any]) -> asyncio.Future[None]:
        def done(stored: asyncio.Future[None]) -> None:
            self._storing -= 1
            if not stored.cancelled() and (error := stored.exception()) is not None:
                log = structlog.get_logger()
                log.error("result not stored", match=result["id"], message=str(error))
                self._unstored.append(result)
            elif self._courier is not None:
                self._courier.wake()

        stored = self._store.add(result, is_owed=self._url is not None)
        self._storing += 1
        stored.add_done_callback(done)
        return stored

    @property
    def are_delivered(self) -> bool:
        """Whether every ended match's result is stored and, with `--result-url`, acknowledged."""
        is_stored = not (self._under_way() or self._storing or self._unstored)
        return is_stored and (self._courier is None or self._courier.is_idle)

    def deliver_now(self) -> None:
        """Cuts short the pause after a failed delivery."""
        if self._courier is not None:
            self._courier.wake()

    async def undelivered(self) -> list[dict[str, Any]]:
        """Those that the backend has not acknowledged, as far as they can be read."""
        results = list(self._unstored)
        with contextlib.suppress(sqlite3.Error, OSError):
            results += map(json.loads, await self._store.all_owed())
        return results

    async def catch_up(self) -> None:
        if tasks := self._under_way():
            await asyncio.wait(tasks, timeout=_CATCH_UP_S)

    async def page(self, query: ResultFilter) -> list[tuple[int, str]]:
        try:
            return await self._store.page(query.after, query.limit, query.match, query.external_id)
        except (sqlite3.Error, OSError) as error:
            structlog.get_logger().error("results unreadable", message=str(error))
            raise RefusedError(503, "results_unreadable", f"the results' file: {error}") from None

    def retry(self) -> None:
        """Those that the disk had no room for."""
        for _ in range(len(self._unstored)):
            self.add(self._unstored.popleft())

    async def stop(self) -> None:
        self.retry()
        if self._courier is not None:
            await self._courier.stop()
        await self._store.close()
