"""Proxies a request from the front to a worker, and the answer back."""

from __future__ import annotations

from collections.abc import AsyncIterator

import aiohttp
from aiohttp import web
from aiohttp.http import HttpProcessingError
from multidict import CIMultiDict
from yarl import URL

from net.http.forwarding import forwarded_headers
from net.rooms.errors import RefusedError
from ops.workers.handle import WorkerHandle

WORKER_HEADER = "Tickwood-Worker"

# The front has already answered `Expect`, and aiohttp has unpacked the body.
_BODY_HEADERS = ("Expect", "Content-Encoding", "Content-Length")
_MUTATING = ("POST", "DELETE")


def _request_headers(request: web.Request, is_streamed: bool) -> CIMultiDict[str]:
    headers = forwarded_headers(request.headers, *_BODY_HEADERS)
    if is_streamed and request.content_length and "Content-Encoding" not in request.headers:
        headers["Content-Length"] = str(request.content_length)
    headers["Host"] = request.host  # seats' URLs are made from it
    # Bytes that are not UTF-8 could not be written again.
    return CIMultiDict(
        (name, text.encode(errors="replace").decode()) for name, text in headers.items()
    )


def _answer_headers(answer: aiohttp.ClientResponse, worker: WorkerHandle) -> CIMultiDict[str]:
    headers = forwarded_headers(answer.headers)
    headers[WORKER_HEADER] = str(worker.number)
    return headers


class _Upload:
    """Streams a request's body. The worker enforces the limits on its size and its pace."""

    def __init__(self, request: web.Request) -> None:
        self.is_broken = False
        self._request = request

    async def pieces(self) -> AsyncIterator[bytes]:
        try:
            while piece := await self._request.content.readany():
                yield piece
        except (OSError, HttpProcessingError, web.RequestPayloadError):
            self.is_broken = True
            raise


class WorkerProxy:
    """Forwards HTTP requests to the workers' private API ports."""

    def __init__(self) -> None:
        self._http = aiohttp.ClientSession(
            # Without limits, since a long poll or a stuck worker must not hold up the others.
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
        )

    async def close(self) -> None:
        await self._http.close()

    async def _send(
        self, worker: WorkerHandle, request: web.Request, path: str, body: bytes | _Upload | None
    ) -> aiohttp.ClientResponse:
        if not worker.is_up:
            raise worker.down_error()
        try:
            return await self._http.request(
                request.method,
                URL(worker.api_url + path, encoded=True),
                headers=_request_headers(request, isinstance(body, _Upload)),
                data=body.pieces() if isinstance(body, _Upload) else body,
                allow_redirects=False,
            )
        except (aiohttp.ClientError, OSError):
            if isinstance(body, _Upload) and body.is_broken:
                raise RefusedError(
                    400, "bad_json", "the body is cut off or badly encoded"
                ) from None
            raise worker.down_error() from None

    async def fetch(
        self, worker: WorkerHandle, request: web.Request, body: bytes | None = None, path: str = ""
    ) -> web.Response:
        """Forward a request with that body and an optional path, and return the whole answer."""
        async with await self._send(worker, request, path or _path_of(request), body) as answer:
            try:
                data = await answer.read()
            except (aiohttp.ClientError, OSError):
                raise worker.down_error() from None
        headers = _answer_headers(answer, worker)
        return web.Response(status=answer.status, headers=headers, body=data)

    async def stream(self, worker: WorkerHandle, request: web.Request) -> web.StreamResponse:
        """Forward a request and its answer, holding neither body in memory."""
        body = _Upload(request) if request.body_exists else None
        async with await self._send(worker, request, _path_of(request), body) as answer:
            if request.method in _MUTATING and request.path.startswith("/v1/"):
                await worker.ask("report")  # so that the caller's next request finds the change
            headers = _answer_headers(answer, worker)
            response = web.StreamResponse(status=answer.status, headers=headers)
            try:
                await response.prepare(request)
                while piece := await answer.content.readany():
                    await response.write(piece)
            except (aiohttp.ClientError, OSError):
                # One of the two has gone. The caller must not take a part for the whole.
                if request.transport is not None:
                    request.transport.abort()
        return response


def _path_of(request: web.Request) -> str:
    return request.rel_url.raw_path_qs
