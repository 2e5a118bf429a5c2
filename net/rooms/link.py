"""Declares a client's connection as the rooms use it, and sends replies and refusals on it."""

from __future__ import annotations

from typing import Protocol

from net.protocol import outbound
from net.rooms.metrics import Metrics


class Link(Protocol):
    """Carries frames to one client. No method waits, and none calls back into the room."""

    @property
    def is_open(self) -> bool: ...

    def send(self, frame: bytes) -> int:
        """Send a binary frame, and return the bytes that now wait to go out."""

    def send_all(self, frames: list[bytes]) -> int:
        """Send several frames in one write, and return what `send` would."""

    def backlog(self) -> int:
        """Return the bytes that wait to go out."""

    def close(self, code: int) -> None: ...


def reply(link: Link, metrics: Metrics, frame: bytes) -> None:
    """Send a frame, and count its bytes in the metrics."""
    link.send(frame)
    metrics.sent(len(frame))


def redirect(link: Link, metrics: Metrics, url: str) -> None:
    """Tell the client to connect to `url`, and close the link."""
    reply(link, metrics, outbound.redirect(url))
    link.close(outbound.CLOSE_NORMAL)


def refuse(link: Link, metrics: Metrics, reason: str, message: str, seq: int | None = None) -> None:
    """Send an `error`, and close the link if `reason` has a close code."""
    if link.is_open:
        metrics.error(reason)
        reply(link, metrics, outbound.error(reason, message, seq))
        if reason in outbound.CLOSE_CODES:
            link.close(outbound.CLOSE_CODES[reason])
