"""The HTTP calls by which a client gets itself a seat."""

from __future__ import annotations

from typing import Any
from urllib.parse import quote, urlsplit

import aiohttp

from net.client.errors import ClientError

_TIMEOUT = aiohttp.ClientTimeout(total=10)
_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}
_SEAT_IS_GONE = ("match_full", "team_full", "match_ended", "unknown_match")


def _base_url(server: str) -> str:
    try:
        parts = urlsplit(server if "://" in server else f"http://{server}")
        if parts.scheme in _SCHEMES and parts.hostname and parts.port != 0:
            return f"{_SCHEMES[parts.scheme]}://{parts.netloc}{parts.path.rstrip('/')}"
    except ValueError:
        pass
    raise ClientError("bad_url", f"{server!r} is not an address such as http://127.0.0.1:7777")


class _Api:
    def __init__(self, http: aiohttp.ClientSession, server: str) -> None:
        self._http = http
        self._base = _base_url(server)

    async def call(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        given = body and {name: value for name, value in body.items() if value is not None}
        try:
            async with self._http.request(method, self._base + path, json=given) as response:
                answer = await response.json()
                if response.status >= 400:
                    raise ClientError(answer["error"]["code"], answer["error"]["message"])
                return answer
        except (aiohttp.ContentTypeError, ValueError, LookupError, TypeError):
            message = f"{self._base} does not answer as a Tickwood server does"
            raise ClientError("bad_server", message) from None
        except (aiohttp.ClientError, OSError) as error:
            message = f"cannot reach {self._base}: {str(error) or 'no answer in time'}"
            raise ClientError("unreachable", message) from None

    async def seat(self, match: str, wish: dict[str, Any]) -> dict[str, Any]:
        seat = await self.call("POST", f"/v1/matches/{quote(match, safe='')}/seats", wish)
        return {**seat, "match": match}

    async def seat_in_any(self, wish: dict[str, Any]) -> dict[str, Any] | None:
        for match in (await self.call("GET", "/v1/matches?state=running"))["matches"]:
            try:
                return await self.seat(match["id"], wish)
            except ClientError as error:
                if error.code not in _SEAT_IS_GONE:
                    raise
        return None

    async def smallest_level(self) -> str:
        levels = [
            each for each in (await self.call("GET", "/v1/levels"))["levels"] if each["seats"]
        ]
        if not levels:
            raise ClientError("unknown_level", "the server has no level with a seat")
        return str(min(levels, key=lambda level: len(level["seats"]))["id"])


async def take_seat(
    server: str, *, match: str | None, level: str | None, bots: bool, wish: dict[str, Any]
) -> dict[str, Any]:
    """In `match`; or in a new match of `level`; or in any match, which is made if need be."""
    async with aiohttp.ClientSession(timeout=_TIMEOUT) as http:
        api = _Api(http, server)
        if match is not None:
            return await api.seat(match, wish)
        if level is None and (seat := await api.seat_in_any(wish)):
            return seat
        body = {"level": level or await api.smallest_level(), "bots": bots}
        made = (await api.call("POST", "/v1/matches", body))["id"]
        try:
            return await api.seat(made, wish)
        except ClientError:
            await api.call("DELETE", f"/v1/matches/{made}")
            raise
