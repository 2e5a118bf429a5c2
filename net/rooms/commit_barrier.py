"""Holds a room's frames back until the commands that they show are written."""

from __future__ import annotations

from typing import final

from net.rooms.link import Link


@final
class Hold:
    """Buffers the frames and close codes that wait for one journal write."""

    def __init__(self, holds: list[Hold]) -> None:
        self.items: list[tuple[Link, bytes | list[bytes] | int]] = []
        self._holds = holds
        self._is_released = False

    def release(self) -> None:
        """Send the buffered frames, once every earlier hold has been released too."""
        self._is_released = True
        holds = self._holds
        while holds and holds[0]._is_released:
            for link, item in holds.pop(0).items:
                if isinstance(item, bytes):
                    link.send(item)
                elif isinstance(item, list):
                    link.send_all(item)
                else:
                    link.close(item)


@final
class CommitBarrier:
    """Keeps a room's holds in order, so that no frame overtakes an earlier one."""

    def __init__(self) -> None:
        self.holds: list[Hold] = []  # oldest first

    def hold(self) -> Hold:
        """Hold back every frame from now on, until the returned hold is released."""
        hold = Hold(self.holds)
        self.holds.append(hold)
        return hold

    def discard(self) -> list[Link]:
        """Drop all that is held, and return the links that it was for."""
        links = [link for hold in self.holds for link, _ in hold.items]
        self.holds.clear()
        return links


@final
class BarrierLink:
    """Wraps a link, so that its frames and its close wait at a commit barrier."""

    def __init__(self, link: Link, barrier: CommitBarrier) -> None:
        self._link = link
        self._holds = barrier.holds

    @property
    def is_open(self) -> bool:
        return self._link.is_open

    def send(self, frame: bytes) -> int:
        if not self._holds:
            return self._link.send(frame)
        self._holds[-1].items.append((self._link, frame))
        return self._link.backlog()

    def send_all(self, frames: list[bytes]) -> int:
        if not self._holds:
            return self._link.send_all(frames)
        self._holds[-1].items.append((self._link, frames))
        return self._link.backlog()

    def backlog(self) -> int:
        return self._link.backlog()

    def close(self, code: int) -> None:
        if self._holds:
            self._holds[-1].items.append((self._link, code))
        else:
            self._link.close(code)
