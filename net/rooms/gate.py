"""Holding a room's frames back until the commands that they show are written."""

from __future__ import annotations

from typing import final

from net.rooms.link import Link
from net.rooms.recording import Recording


@final
class Gate:
    def __init__(self) -> None:
        # For each write under way, the frames and close codes that came after it.
        self.held: list[list[tuple[Link, bytes | int]]] = []

    def hold_for(self, recording: Recording) -> None:
        self.held.append([])
        recording.when_written(self._release)

    def _release(self) -> None:
        for link, item in self.held.pop(0):
            if isinstance(item, bytes):
                link.send(item)
            else:
                link.close(item)


@final
class GatedLink:
    """A link whose frames and close wait their turn at a gate."""

    def __init__(self, link: Link, gate: Gate) -> None:
        self._link = link
        self._held = gate.held

    @property
    def is_open(self) -> bool:
        return self._link.is_open

    def send(self, frame: bytes) -> int:
        if not self._held:
            return self._link.send(frame)
        self._held[-1].append((self._link, frame))
        return self._link.backlog()

    def backlog(self) -> int:
        return self._link.backlog()

    def close(self, code: int) -> None:
        if self._held:
            self._held[-1].append((self._link, code))
        else:
            self._link.close(code)
