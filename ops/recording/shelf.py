"""The files that outlast a match's run: bundles by hash, and replays within a size limit."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path

import msgpack
import structlog

from content.bundle import Bundle
from content.bundle_file import BundleError, content_hash, read_bundle_file, unseal
from net.rooms.lobby import EndedMatch
from ops.recording.folder import PARTIAL, DataFolder, replacing
from ops.recording.metrics import RecordingMetrics
from ops.recording.records import FORMAT, RecordingError, unpack
from ops.recording.replay_writer import write_replay

_REPLAY = ".replay"
_ENDED = ".ended"


class Bundles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._checked: set[str] = set()
        self._lock = threading.Lock()

    def _path(self, pack_hash: str) -> Path:
        return self._folder / f"{pack_hash}.bundle"

    def store(self, bundle: Bundle) -> None:
        self.store_data(bundle.hash, lambda: bundle.data)

    def store_data(self, pack_hash: str, data: Callable[[], bytes]) -> None:
        """Writes it unless a sound copy is there."""
        if pack_hash in self._checked and self._path(pack_hash).exists():
            return
        with self._lock:
            try:
                self.read(pack_hash)
            except RecordingError:
                with replacing(self._path(pack_hash)) as file:
                    file.write(data())
            self._checked.add(pack_hash)

    def read(self, pack_hash: str) -> bytes:
        path = self._path(pack_hash)
        try:
            data = read_bundle_file(path)
            if content_hash(unseal(data)) != pack_hash:
                raise BundleError("it is of another pack")
        except BundleError as error:
            raise RecordingError(f"its bundle {path} cannot be used: {error}") from None
        return data

    def keep_only(self, hashes: set[str]) -> None:
        for path in self._folder.iterdir():
            if path.suffix == PARTIAL or (path.suffix == ".bundle" and path.stem not in hashes):
                with contextlib.suppress(OSError):
                    path.unlink()


class Replays:
    """For one thread at a time."""

    def __init__(
        self, folder: DataFolder, bundles: Bundles, max_bytes: int, metrics: RecordingMetrics
    ) -> None:
        self._folder = folder.replays
        self._bundles = bundles
        self._max_bytes = max_bytes
        self._metrics = metrics
        for path in self._folder.glob(f"*{PARTIAL}"):
            path.unlink()
        found = [(path.stat(), path.stem) for path in self._folder.glob(f"*{_REPLAY}")]
        found.sort(key=lambda each: each[0].st_mtime_ns)
        self._sizes = {id: stat.st_size for stat, id in found}  # oldest first
        self._total = sum(self._sizes.values())
        self._prune()

    def path(self, match_id: str) -> Path:
        return self._folder / f"{match_id}{_REPLAY}"

    def add(self, journal: Path, ended: EndedMatch | None, *, salvage: bool = False) -> None:
        id = journal.stem
        with replacing(self.path(id)) as file:
            digest = None if ended is None or salvage else ended.digest
            write_replay(journal, file, self._bundles.read, digest, salvage=salvage)
            size = file.tell()
        self._total += size - self._sizes.pop(id, 0)
        self._sizes[id] = size
        try:
            if ended is not None:
                # Beside the replay and not in it, since it has the tokens' hashes.
                fields = {**ended._asdict(), "token_hashes": sorted(ended.token_hashes)}
                with replacing(self.path(id).with_suffix(_ENDED)) as file:
                    file.write(msgpack.packb({"format": FORMAT, **fields}))
        finally:
            self._prune()

    def ended(self, most: int) -> dict[str, EndedMatch]:
        """The newest, oldest first."""
        found = {}
        for id in list(self._sizes)[-most:]:
            path = self.path(id).with_suffix(_ENDED)
            try:
                fields = unpack(path.read_bytes())
                if fields["format"] > FORMAT:
                    raise RecordingError(f"it has format {fields['format']}, of a later release")
                fields["token_hashes"] = frozenset(fields["token_hashes"])
                known = {name: fields[name] for name in EndedMatch._fields if name in fields}
                if fields["summary"]["id"] == id:
                    found[id] = EndedMatch(**known)
            except FileNotFoundError:
                pass  # its match was set aside
            except (OSError, RecordingError, TypeError, LookupError) as error:
                structlog.get_logger().warning("file skipped", file=str(path), cause=repr(error))
        return found

    def _prune(self) -> None:
        while self._total > self._max_bytes:
            id = next(iter(self._sizes))
            self._total -= self._sizes.pop(id)
            for suffix in (_ENDED, _REPLAY):
                with contextlib.suppress(OSError):
                    self.path(id).with_suffix(suffix).unlink()
            self._metrics.pruned.inc()
        self._metrics.replay_bytes.set(self._total)
