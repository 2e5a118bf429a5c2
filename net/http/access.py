"""Who may call the server, and at what address its players reach it."""

from __future__ import annotations

import hmac
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from net.http.guards import local_only
from net.rooms.errors import RefusedError
from net.rooms.tickets import hash_token

_KEYED = ("/v1", "/tools")  # the API, and what the browser tools call


def bearer_hash(request: web.Request) -> bytes:
    """Of the request's bearer token. No token hashes to the empty value that stands for none."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return hash_token(token.strip()) if scheme.lower() == "bearer" and token.isascii() else b""


@dataclass(frozen=True)
class Access:
    api_key: str | None = field(default=None, repr=False)
    public_url: str | None = None  # http or https, with no slash at its end

    def base_url(self, request: web.Request) -> str:
        return self.public_url or f"{request.scheme}://{request.host}"

    def seat_url(self, request: web.Request, match_id: str) -> str:
        return f"ws{self.base_url(request).removeprefix('http')}/play/{match_id}"

    def guard(self) -> Middleware:
        if self.api_key is None:
            return local_only
        key_hash = hash_token(self.api_key)

        @web.middleware
        async def with_key(request: web.Request, handler: Handler) -> web.StreamResponse:
            # By the route that matched as well, however its path was spelled.
            resource = request.match_info.route.resource
            paths = (request.path, "" if resource is None else resource.canonical)
            is_keyed = any(path.startswith(_KEYED) for path in paths)
            if is_keyed and not hmac.compare_digest(bearer_hash(request), key_hash):
                message = (
                    "the API key is wrong"
                    if "Authorization" in request.headers
                    else "this server needs its API key, as `Authorization: Bearer KEY`"
                )
                raise RefusedError(401, "bad_key", message)
            return await handler(request)

        return with_key
