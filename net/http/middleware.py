"""Holds the middleware that checks Host and Origin, and that turns errors into JSON."""

from __future__ import annotations

import ipaddress
from urllib.parse import urlsplit

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from net.protocol import websocket
from net.rooms.errors import RefusedError
from net.rooms.metrics import Metrics

_CODES = {404: "not_found", 405: "method_not_allowed", 413: "body_too_large"}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _loopback_port(url: str) -> int | None:
    """Return the port of `url`, or None unless `url` is just a loopback host and port."""
    try:
        parts = urlsplit(url)
        if parts.username is not None or parts.path or parts.query or parts.fragment:
            return None
        return (parts.port or 80) if is_loopback(parts.hostname or "") else None
    except ValueError:
        return None


def _is_players_route(request: web.Request) -> bool:
    """Tell whether the request matched a seat's websocket or one of its downloads."""
    resource = request.match_info.route.resource
    return resource is not None and "/play/{id}" in resource.canonical


def local_only(*page_ports: int) -> Middleware:
    """Make the middleware that keeps a web page from driving a server on its visitor's machine.

    It stops DNS rebinding too. The server's own pages come from the port that is asked, or from one
    of `page_ports`. A page from any other loopback port, such as a game's on its development
    server, may use only the players' routes, which need a seat's token.
    """

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        port = _loopback_port(f"//{request.headers.get('Host', 'localhost')}")
        if port is None:
            message = "this server answers only to localhost and loopback addresses in `Host`"
            raise RefusedError(403, "foreign_host", message)
        origin = request.headers.get("Origin")
        page_port = port if origin is None else _loopback_port(origin)
        is_own_page = page_port in (port, *page_ports)
        if not is_own_page and (page_port is None or not _is_players_route(request)):
            message = "this server answers only to its own pages, and to loopback pages on /play/"
            raise RefusedError(403, "foreign_origin", message)
        return await handler(request)

    return middleware


def _error(status: int, code: str, message: str, **details: str) -> web.Response:
    problem = {"code": code, "message": message, **details}
    return web.json_response({"error": problem}, status=status)


def refusal_response(error: RefusedError) -> web.Response:
    """Turn a refusal into its JSON response."""
    response = _error(error.status, error.code, str(error), **error.details)
    if error.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif error.code == "not_websocket":
        response.headers["Sec-WebSocket-Version"] = websocket.VERSION
    return response


@web.middleware
async def json_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Answer a refusal with JSON, in an app that has no metrics."""
    try:
        return await handler(request)
    except RefusedError as error:
        return refusal_response(error)


def json_errors(metrics: Metrics) -> Middleware:
    """Make the middleware that answers every error with JSON, and counts it."""

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except RefusedError as error:
            response = refusal_response(error)
        except web.HTTPClientError as error:
            # The router keeps this error, so its frames would wait for a garbage collection.
            error.__traceback__ = None
            code = _CODES.get(error.status, "bad_request")
            response = _error(error.status, code, error.text or error.reason)
            if "Allow" in error.headers:
                response.headers["Allow"] = error.headers["Allow"]
        except Exception:
            structlog.get_logger().exception("request failed", method=request.method)
            metrics.error("internal_error")
            return _error(500, "internal_error", "the server failed; its log says why")
        if response.status < 500:
            metrics.error("bad_request")
        return response

    return middleware
