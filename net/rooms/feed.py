"""Streams a snapshot and then ticks to one client, and pauses while the client lags."""

from __future__ import annotations

from typing import final

from net.limits import Limits
from net.protocol import outbound
from net.rooms.commit_barrier import BarrierLink, CommitBarrier
from net.rooms.link import Link
from net.rooms.rejections import Rejection, Rejections
from net.sync.prediction import PredictionWriter
from net.sync.publisher import Publisher, Viewer
from sim.level.seats import Seat


@final
class Feed:
    """Sends one client its view of the match, and tracks how far behind the client is."""

    def __init__(
        self,
        link: Link,
        seat: Seat | None,
        publisher: Publisher,
        limits: Limits,
        cues: bool,
        barrier: CommitBarrier,
        rejections: Rejections,
    ) -> None:
        self.link = link
        self.barrier_link = BarrierLink(link, barrier)  # for all that shows the match's state
        self.is_lagging = False
        self.heard_at = 0.0
        self._seat = seat
        self._publisher = publisher
        self._wants_cues = cues
        self._max_backlog = limits.max_backlog_bytes
        self._max_lag_ticks = limits.max_lag_s * publisher.match.clock.rate
        self._timeout_ticks = limits.lag_timeout_s * publisher.match.clock.rate
        self._send_rate = limits.send_rate
        self._queued: list[bytes] | None = None  # frames that go out with the next one sent
        self._is_urgent = False  # whether those include a rejection
        self._viewer: Viewer | None = None
        self._prediction: PredictionWriter | None = None
        self._rejections = rejections
        self._has_snapshot = False
        self._has_unsent_rejections = True  # those from before the client's first snapshot
        self._silent_turns = 0  # turns without a tick since the client's last frame
        self._acked_tick = 0
        self._paused_tick = 0
        self._skipped_turns = 0  # not ticks, which stand still while the match is held
        self._sent_idle_state = ""  # the state last sent to this client while no tick ran
        self._idle_turns = 0
        self._fallback_urls: list[str] | None = None
        self._owes_fallback_urls = False

    def set_fallback_urls(self, urls: list[str] | None) -> None:
        """Send the client this list with its next frame, and with each snapshot."""
        self._fallback_urls = urls
        self._owes_fallback_urls = True

    def start_prediction(self) -> None:
        """Send `predict` frames too, unless the client is a spectator."""
        if self._seat is not None:
            self._prediction = PredictionWriter(self._publisher.match, self._seat)

    def push(self) -> int:
        """Send this client its frame of the tick just published, and return the bytes sent."""
        viewer = self._viewer
        seat = self._seat
        if viewer is not None and seat is not None and seat.team != viewer.audience.sight.team:
            # The level has moved its hero to another team, whose view a new snapshot brings.
            self.stop()
            viewer = None
        is_snapshot = viewer is None
        is_due = is_snapshot or self._is_urgent or self._is_send_tick()
        if viewer is not None:
            is_due = is_due or (seat is not None and seat.last_seq != viewer.sent_seq)
            frame = self._publisher.frame(viewer)
        elif self.is_lagging:
            self._skipped_turns += 1
            self.flush()  # of rejections
            return 0
        else:
            viewer = self._viewer = self._publisher.attach(self._seat, self._wants_cues)
            frame, viewer.snapshot = viewer.snapshot, b""
            self._acked_tick = viewer.sent_tick
            self._has_snapshot = self._owes_fallback_urls = True
        if self._sent_idle_state:
            self._sent_idle_state = ""
            frame = frame or outbound.bare_tick(self._publisher.match.clock.now)
        sent = 0
        if self._prediction is not None:
            sent = self._queue(self._prediction.frame(viewer.audience.sight, is_snapshot))
        frame = self._with_fallback_urls(frame)
        sent += self._send(frame) if is_due else self._queue(frame)
        return sent + self._send_unsent_rejections() if self._has_unsent_rejections else sent

    def _is_send_tick(self) -> bool:
        """Tell whether this is one of the `send_rate` ticks of its second."""
        clock = self._publisher.match.clock
        return clock.now * self._send_rate % clock.rate < self._send_rate

    def push_idle(self, state: str) -> int:
        """Keep the client informed while no tick runs: a snapshot if due, and a frame a second."""
        self.flush()
        sent = self.push() if self._viewer is None else self._send_unsent_rejections()
        self._silent_turns += 1
        clock = self._publisher.match.clock
        self._idle_turns += 1
        is_due = state != self._sent_idle_state or self._idle_turns >= clock.rate * 9 // 10
        if is_due and not self.is_lagging:
            self._sent_idle_state = state
            self._idle_turns = 0
            sent += self._send(self._with_fallback_urls(outbound.bare_tick(clock.now, state)))
        return sent

    def _with_fallback_urls(self, frame: bytes) -> bytes:
        if self._owes_fallback_urls and frame:
            self._owes_fallback_urls = False
            if self._fallback_urls is not None:
                return outbound.with_fallback_urls(frame, self._fallback_urls)
        return frame

    def _queue(self, frame: bytes) -> int:
        if len(frame) > 0:
            if self._queued is None:
                self._queued = [frame]
            else:
                self._queued.append(frame)
        return len(frame)

    def flush(self) -> int:
        """Send the queued frames, and return the link's backlog."""
        queued = self._queued
        if queued is None:
            return 0
        self._queued = None
        self._is_urgent = False
        return self.barrier_link.send_all(queued)

    def _send(self, frame: bytes) -> int:
        """Send the queued frames and then this one, and return this one's size."""
        if self._queued is None and len(frame) > 0:
            backlog = self.barrier_link.send(frame)
        else:
            self._queue(frame)
            backlog = self.flush()
        if backlog > self._max_backlog:
            self._pause()
        return len(frame)

    def reject(self, rejection: Rejection) -> int:
        """Queue `rejected`, for the next `push` or `flush`, and return its size."""
        if not self._has_snapshot:
            self._rejections.add_unsent(rejection)
            return 0
        frame = outbound.rejected(rejection.seq, rejection.reason, rejection.tick)
        self._rejections.note_sent(rejection, self._publisher.match.clock.now)
        self._is_urgent = True
        return self._queue(frame)

    def _send_unsent_rejections(self) -> int:
        sent = 0
        if self._has_unsent_rejections:
            for rejection in self._rejections.take_unsent():
                sent += self.reject(rejection)
            self.flush()
            self._has_unsent_rejections = self._rejections.has_unsent
        return sent

    def note_heard(self, now: float) -> None:
        """Note that a frame of any kind has come from the client."""
        self.heard_at = now
        self._silent_turns = 0

    def ack(self, tick: int) -> None:
        """Note that the client has read the frames up to `tick`."""
        tick = min(tick, self._publisher.match.clock.now)
        self._acked_tick = max(self._acked_tick, tick)
        self._rejections.note_ack(tick)

    def check_lag(self) -> bool:
        """Pause or resume the feed by its acks. Return False once it has lagged for too long."""
        # Acks cannot fall behind a tick that stands still, so a held match goes by silence.
        if self._silent_turns > self._max_lag_ticks + self._timeout_ticks:
            return False
        now = self._publisher.match.clock.now
        if not self.is_lagging:
            if self._viewer is not None and now - self._acked_tick > self._max_lag_ticks:
                self._pause()
        elif (
            self._paused_tick - self._acked_tick <= self._max_lag_ticks / 2
            and not self.link.backlog()
        ):
            self.is_lagging = False
        return not self.is_lagging or self._skipped_turns < self._timeout_ticks

    def _pause(self) -> None:
        self.stop()
        self.is_lagging = True
        self._paused_tick = self._publisher.match.clock.now
        self._skipped_turns = 0

    def stop(self) -> None:
        """Detach the feed from the publisher. A later `push` starts with a new snapshot."""
        self.flush()
        if self._viewer is not None:
            self._publisher.detach(self._viewer)
            self._viewer = None


def push_all(feeds: list[Feed]) -> int:
    """Push the published tick to every feed, and return the bytes sent."""
    sent = 0
    for feed in feeds:
        sent += feed.push()
    return sent
