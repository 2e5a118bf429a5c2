"""The source's requests to its target."""

from __future__ import annotations

import asyncio
import os
from typing import TypeVar

import aiohttp
from pydantic import BaseModel, ValidationError

from net.client.api import key_headers
from net.http import answers
from net.http.transfers import Accepted, Offer, Placed
from net.rooms.errors import RefusedError
from ops.transfer.files import Attempt

_CHECK_TIMEOUTS = 6  # a check may load a pack, and reads the whole journal
_MAX_ANSWER_BYTES = 1 << 16
_MAX_QUOTED = 500

_A = TypeVar("_A", bound=BaseModel)


def cause_of(error: RefusedError) -> str:
    return error.details.get("cause", error.code)


class Peer:
    """One attempt's connection. Whatever goes wrong is a `RefusedError` that names the cause."""

    def __init__(
        self, attempt: Attempt, to: str, key: str | None, own_key: str | None, timeout_s: float
    ) -> None:
        """`own_key` stands in for `key`. It is known after a restart, and so is never in a note."""
        self._attempt = attempt
        self.to = to
        self.key = key
        self._bearer = key or own_key
        self._timeout_s = timeout_s
        self._http = aiohttp.ClientSession(headers=key_headers(self._bearer))

    async def aclose(self) -> None:
        await self._http.close()

    async def offer(self, offer: Offer) -> Accepted:
        """From here on, `to` is the one server that took it."""
        accepted = await self._call("offer", "POST", "", Accepted, offer.model_dump_json().encode())
        if accepted.direct is not None:
            if self.to.startswith("https:") and not accepted.direct.startswith("https:"):
                raise self._unreachable("offer", f"it named {accepted.direct}, which has no TLS")
            self.to = accepted.direct
        return accepted

    async def put(self, file: str, offset: int, piece: bytes) -> None:
        path = f"/{self._attempt.id}/{file}?offset={offset}"
        await self._call(file, "PUT", path, answers.Status, piece)

    async def check(self) -> None:
        path = f"/{self._attempt.id}/check"
        await self._call("check", "POST", path, answers.Status, timeouts=_CHECK_TIMEOUTS)

    async def seal(self, offset: int, piece: bytes, tick: int) -> None:
        path = f"/{self._attempt.id}/seal?offset={offset}&tick={tick}"
        await self._call("seal", "POST", path, answers.Status, piece)

    async def commit(self) -> Placed:
        return await self._call("commit", "POST", f"/{self._attempt.id}/commit", Placed)

    async def abort(self) -> None:
        try:
            await self._call("abort", "DELETE", f"/{self._attempt.id}", answers.Status)
        except RefusedError as error:
            if cause_of(error) not in ("unknown_transfer", "already_here"):
                raise

    async def _call(
        self,
        step: str,
        method: str,
        path: str,
        answer: type[_A],
        body: bytes = b"",
        timeouts: int = 1,
    ) -> _A:
        url = f"{self.to}/v1/transfers/{self._attempt.match}{path}"
        media = "application/json" if step == "offer" else "application/octet-stream"
        seconds = self._timeout_s * timeouts
        try:
            async with asyncio.timeout(seconds):
                status, data = await self._exchange(method, url, media, body)
        except TimeoutError:
            raise self._unreachable(step, f"no answer within {seconds:g} s") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise self._unreachable(step, _fault_of(error)) from None
        try:
            if 200 <= status < 300:
                return answer.model_validate_json(data)
            problem = answers.Error.model_validate_json(data).error
        except ValidationError:
            how = "a redirect, which is not followed" if 300 <= status < 400 else "not a Tickwood's"
            raise self._unreachable(step, f"its answer, with status {status}, is {how}") from None
        code = self._quoted(problem.code)
        message = f"{self.to} refused the {step} ({code}): {self._quoted(problem.message)}"
        raise RefusedError(424, "target_refused", message, cause=code)

    async def _exchange(self, method: str, url: str, media: str, body: bytes) -> tuple[int, bytes]:
        # A redirect would take the key, and the match, to a server that nobody named.
        async with self._http.request(
            method, url, data=body, headers={"Content-Type": media}, allow_redirects=False
        ) as response:
            data = b""
            while len(data) < _MAX_ANSWER_BYTES and (piece := await response.content.readany()):
                data += piece
            return response.status, data

    def _quoted(self, text: str) -> str:
        return (text.replace(self._bearer, "[key]") if self._bearer else text)[:_MAX_QUOTED]

    def _unreachable(self, step: str, fault: str) -> RefusedError:
        message = f"the {step} to {self.to} failed: {self._quoted(fault)}"
        return RefusedError(424, "target_unreachable", message)


def _fault_of(error: Exception) -> str:
    """Never its `repr`, which may hold the request's headers."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        fault = error.certificate_error
        return f"its certificate is not trusted ({getattr(fault, 'verify_message', fault)})"
    if isinstance(error, aiohttp.ClientSSLError):
        return f"no TLS with it ({error.strerror})"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its name cannot be resolved"
    if isinstance(error, OSError) and error.errno is not None and error.errno > 0:
        return os.strerror(error.errno).lower()
    if isinstance(error, aiohttp.ClientResponseError):
        return "its answer is not HTTP"
    if isinstance(error, aiohttp.ServerDisconnectedError):
        return "it closed the connection"
    return type(error).__name__
