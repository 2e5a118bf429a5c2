"""The results, in an SQLite file that only a thread of its own touches."""

from __future__ import annotations

import asyncio
import json
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import structlog

FORMAT = 1
"""Kept as the file's `user_version`, which is 0 until the tables are made."""

OWED_FACTOR = 10
"""Results that are not yet acknowledged outlast the others by this much."""

# AUTOINCREMENT, so that a `seq` is never given twice, whatever has been pruned.
_TABLES = """
CREATE TABLE IF NOT EXISTS results (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    match TEXT NOT NULL UNIQUE,
    external_id TEXT,
    json TEXT NOT NULL,
    is_owed INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS external_ids ON results (external_id);
CREATE INDEX IF NOT EXISTS owed ON results (failures, seq) WHERE is_owed;
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

_T = TypeVar("_T")


class Owed(NamedTuple):
    seq: int
    match: str
    json: str


def _with_seq(seq: int, text: str) -> str:
    return f'{{"seq": {seq}, {text[1:]}'


class ResultStore:
    """Its methods raise `sqlite3.Error` when the disk fails them."""

    def __init__(self, path: Path, set_aside: Path, most: int) -> None:
        self._path = path
        self._set_aside = set_aside
        self._most = most
        self._thread = ThreadPoolExecutor(1, "results")
        self._database: sqlite3.Connection | None = None

    def _open(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path)
        try:
            # The system caches the file anyway, and by default this copy would grow to 2 MB.
            database.execute("PRAGMA cache_size = -128")
            (format,) = database.execute("PRAGMA user_version").fetchone()
            if format > FORMAT:
                raise sqlite3.DatabaseError(
                    f"it has format {format}, and this release reads up to format {FORMAT}"
                )
            if format == 0:
                database.executescript(f"BEGIN; {_TABLES} PRAGMA user_version = {FORMAT}; COMMIT;")
        except sqlite3.Error:
            database.close()
            raise
        return database

    def _transact(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        self._database = self._database or self._open()
        with self._database:
            return work(self._database)

    def _close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def _with_sound_file(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        try:
            return self._transact(work)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
                raise
        self._close()
        aside = self._set_aside / f"{self._path.stat().st_mtime_ns}-{self._path.name}"
        self._path.rename(aside)
        structlog.get_logger().error("damaged results set aside", file=str(aside))
        # A poller's `after` must lie below all that follows, and no count outruns this clock.
        floor = aside.stat().st_mtime_ns // 1000
        restart = "INSERT INTO sqlite_sequence VALUES ('results', ?)"
        self._transact(lambda database: database.execute(restart, [floor]).close())
        return self._transact(work)

    def _submit(self, work: Callable[[sqlite3.Connection], _T]) -> asyncio.Future[_T]:
        """Queued at once, so that a later read sees an earlier write."""
        return asyncio.wrap_future(self._thread.submit(self._with_sound_file, work))

    def add(self, result: dict[str, Any], is_owed: bool) -> asyncio.Future[None]:
        """Done once it is on disk. A match that is already there stays as it is."""

        def add(database: sqlite3.Connection) -> None:
            if database.execute("SELECT 1 FROM results WHERE match = ?", [result["id"]]).fetchall():
                return
            insert = "INSERT INTO results (match, external_id, json, is_owed) VALUES (?, ?, ?, ?)"
            row = [result["id"], result["external_id"], json.dumps(result), is_owed]
            seq = database.execute(insert, row).lastrowid
            assert seq is not None
            prune = "DELETE FROM results WHERE seq <= ? AND is_owed = ?"
            database.execute(prune, [seq - self._most, False])
            if lost := database.execute(prune, [seq - self._most * OWED_FACTOR, True]).rowcount:
                structlog.get_logger().error("undelivered results dropped", count=lost)

        return self._submit(add)

    async def page(
        self, after: int, limit: int, match: str | None = None, external_id: str | None = None
    ) -> list[tuple[int, str]]:
        filters = {"match": match, "external_id": external_id}
        only = "".join(f"AND {k} = :{k} " for k, value in filters.items() if value is not None)
        query = f"SELECT seq, json FROM results WHERE seq > :after {only}ORDER BY seq LIMIT :limit"
        values = {"after": after, "limit": limit, **filters}
        rows = await self._submit(lambda database: database.execute(query, values).fetchall())
        return [(seq, _with_seq(seq, text)) for seq, text in rows]

    async def next_owed(self) -> Owed | None:
        """The one that has failed least, so that one which is always refused blocks no other."""
        query = "SELECT seq, match, json FROM results WHERE is_owed ORDER BY failures, seq LIMIT 1"
        rows = await self._submit(lambda database: database.execute(query).fetchall())
        return next((Owed(seq, match, _with_seq(seq, text)) for seq, match, text in rows), None)

    async def all_owed(self) -> list[str]:
        query = "SELECT seq, json FROM results WHERE is_owed ORDER BY seq"
        rows = await self._submit(lambda database: database.execute(query).fetchall())
        return [_with_seq(seq, text) for seq, text in rows]

    async def settle(self, seq: int, is_acknowledged: bool) -> None:
        change = "is_owed = 0" if is_acknowledged else "failures = failures + 1"
        update = f"UPDATE results SET {change} WHERE seq = ?"
        await self._submit(lambda database: database.execute(update, [seq]).close())

    async def close(self) -> None:
        """After all that was asked for is written."""
        await asyncio.wrap_future(self._thread.submit(self._close))
        self._thread.shutdown()
