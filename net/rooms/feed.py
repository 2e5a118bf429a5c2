"""One client's stream of snapshot and ticks, which pauses while the client lags."""

from __future__ import annotations

from net.limits import Limits
from net.mirror.resolver import CueResolver
from net.rooms.gate import Gate, GatedLink
from net.rooms.link import Link
from net.sync.publisher import Publisher, Viewer
from sim.level.seats import Seat


class Feed:
    def __init__(
        self,
        link: Link,
        seat: Seat | None,
        publisher: Publisher,
        limits: Limits,
        cues: bool,
        gate: Gate,
    ) -> None:
        self.link = link
        self.gated = GatedLink(link, gate)  # for whatever shows the match
        self.is_lagging = False
        self._seat = seat
        self._publisher = publisher
        self._resolver = CueResolver(publisher.match.pack) if cues else None
        self._max_backlog = limits.max_backlog_bytes
        self._max_lag_ticks = limits.max_lag_s * publisher.match.clock.rate
        self._timeout_ticks = limits.lag_timeout_s * publisher.match.clock.rate
        self._viewer: Viewer | None = None
        self._acked = 0
        self._paused_on = 0

    def push(self) -> int:
        """Send what the tick just published has for this client, and give its size."""
        viewer = self._viewer
        seat = self._seat
        if viewer is not None and seat is not None and seat.team != viewer.audience.sight.team:
            # The level has moved its hero to another team, whose view a new snapshot brings.
            self.stop()
            viewer = None
        if viewer is not None:
            frame = self._publisher.frame(viewer)
        elif self.is_lagging:
            return 0
        else:
            viewer = self._viewer = self._publisher.attach(self._seat)
            frame, viewer.snapshot = viewer.snapshot, b""
            self._acked = viewer.sent_tick
        if self._resolver is not None:
            frame = self._resolver.add_cues(frame, self._publisher.match.clock.now)
        if frame and self.gated.send(frame) > self._max_backlog:
            self._pause()
        return len(frame)

    def ack(self, tick: int) -> None:
        self._acked = max(self._acked, min(tick, self._publisher.match.clock.now))

    def judge(self) -> bool:
        """Pause or resume it by its acks. False once it has lagged for too long."""
        now = self._publisher.match.clock.now
        if not self.is_lagging:
            if self._viewer is not None and now - self._acked > self._max_lag_ticks:
                self._pause()
        elif self._paused_on - self._acked <= self._max_lag_ticks / 2 and not self.link.backlog():
            self.is_lagging = False
        return not self.is_lagging or now - self._paused_on < self._timeout_ticks

    def _pause(self) -> None:
        self.stop()
        self.is_lagging = True
        self._paused_on = self._publisher.match.clock.now

    def stop(self) -> None:
        if self._viewer is not None:
            self._publisher.detach(self._viewer)
            self._viewer = None
