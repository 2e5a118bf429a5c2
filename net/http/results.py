"""/v1/results"""

from __future__ import annotations

import json
from typing import Any, Protocol

from aiohttp import web

from net.http.bodies import ResultFilter, read_query
from net.rooms.errors import RefusedError

_OUTCOME = ("reason", "winner", "error")


class Results(Protocol):
    async def page(self, query: ResultFilter) -> list[tuple[int, str]]:
        """Each result's `seq` and JSON, oldest first. Raises `RefusedError` if the disk fails."""

    async def catch_up(self) -> None:
        """Waits, briefly, until the matches that have just ended are stored."""


async def remembered_match(results: Results, query: ResultFilter) -> dict[str, Any] | None:
    """An ended match as /v1/matches shows it. Results are kept for longer than the lobby's are."""
    try:
        page = await results.page(query)
    except RefusedError:
        return None  # a failing disk must not stop new matches
    if not page:
        return None
    match: dict[str, Any] = json.loads(page[-1][1])
    del match["seq"], match["ended_at"]
    outcome = {name: match.pop(name) for name in _OUTCOME}
    match.update(state="ended", tick=match.pop("ticks"), result=outcome)
    return match


class ResultRoutes:
    def __init__(self, results: Results) -> None:
        self._results = results

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/v1/results", self._list)]

    async def _list(self, request: web.Request) -> web.Response:
        query = read_query(request, ResultFilter)
        await self._results.catch_up()
        page = await self._results.page(query)
        results = ", ".join(text for _, text in page)
        cursor = page[-1][0] if page else query.after
        return web.json_response(text=f'{{"results": [{results}], "next": {cursor}}}')
