"""The interface between the recorder and whatever keeps its journals, bundles and replays."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import BinaryIO, Protocol, TypeVar

from net.rooms.ended_match import EndedMatch
from ops.recording.write import Write

T = TypeVar("T")


class ReplayStoreError(OSError):
    """The replay store has failed. The message names the cause, and holds no credentials."""

    def __init__(self, cause: str, is_refusal: bool = False) -> None:
        super().__init__(cause)
        self.is_refusal = is_refusal  # waiting will not mend it


class ReplayStore(Protocol):
    """Keeps finished replays beyond the data folder. Its methods may raise `ReplayStoreError`."""

    async def put(self, match_id: str, read: Callable[[], Awaitable[bytes]]) -> None:
        """Store the replay that `read` gives, which is called only when the upload can begin.

        The journal is kept until this returns, and the call may be repeated.
        """

    async def get(self, match_id: str) -> BinaryIO | None:
        """Open a replay, or return None if there is none. The caller closes it."""


class Storage(Protocol):
    """Keeps journals, bundles and replays for the recorder.

    No method blocks the event loop. Any method may take for ever, or raise `OSError`. The recorder
    has at most one write and one sync under way for each journal, and neither while it deletes or
    archives that journal.
    """

    def write(self, writes: list[Write]) -> None:
        """Start these writes. Each one's `done` is called once it would survive a kill."""

    async def sync(self, match_id: str) -> None:
        """Make a journal's finished writes survive a power cut."""

    async def check(self) -> None:
        """Probe the storage. Raise `OSError` if writes would fail."""

    async def release_spare_space(self) -> int:
        """Free the disk space that was reserved for shutdown, and return its size in bytes."""

    async def journals(self) -> list[str]:
        """List the matches whose first write has finished. Called once, at the start."""

    async def read(self, match_id: str, reader: Callable[[BinaryIO], T]) -> T:
        """Run `reader` on a journal's bytes, off the event loop."""

    async def delete(self, match_id: str) -> None:
        """Delete a journal, and keep nothing of it."""

    async def archive(self, match_id: str, ended: EndedMatch | None, fault: str = "") -> None:
        """Turn a journal into a replay. With a `fault`, keep the journal too, set aside."""

    async def open_replay(self, match_id: str) -> BinaryIO | None:
        """Open a match's replay; for a match that has a journal, its replay so far."""

    async def ended_matches(self, most: int) -> dict[str, EndedMatch]:
        """Give the newest archived matches, oldest first."""

    async def bundle(self, pack_hash: str) -> bytes:
        """Give a pack's bundle. Raises `RecordingError` if there is no intact one."""

    async def prune_bundles(self, in_use: set[str]) -> None:
        """Delete the bundles that no journal needs."""
