"""Connects and disconnects a room's clients, and sends them their last frames."""

from __future__ import annotations

from collections.abc import Callable

from net.limits import Limits
from net.protocol import outbound
from net.rooms.commit_barrier import CommitBarrier, Hold
from net.rooms.feed import Feed
from net.rooms.link import Link, redirect, refuse, reply
from net.rooms.metrics import Metrics
from net.rooms.reservations import Reservations, SeatReservation
from net.sync.publisher import Publisher


class RoomClients:
    """Keeps a feed for each connected reservation, behind the room's commit barrier."""

    def __init__(
        self,
        reservations: Reservations,
        publisher: Publisher,
        limits: Limits,
        metrics: Metrics,
        clock: Callable[[], float],
        on_drop: Callable[[SeatReservation], None],
    ) -> None:
        self.feeds: list[Feed] = []
        self.barrier = CommitBarrier()
        self._reservations = reservations
        self._publisher = publisher
        self._limits = limits
        self._metrics = metrics
        self._clock = clock
        self._on_drop = on_drop
        self._end_hold: Hold | None = None  # keeps the last frames until the result is stored
        self._links_at_end: list[Link] = []
        self._fallback_urls: list[str] | None = None

    def connect(self, reservation: SeatReservation, link: Link, wants_cues: bool) -> Feed:
        """Start a reservation's feed on `link`, in place of any connection that it has."""
        self.kick(reservation, "taken_over", "another connection has used this token")
        reservation.rejections.mark_unsent()
        reservation.feed = Feed(
            link,
            reservation.seat,
            self._publisher,
            self._limits,
            wants_cues,
            self.barrier,
            reservation.rejections,
        )
        reservation.feed.set_fallback_urls(self._fallback_urls)
        self.feeds.append(reservation.feed)
        return reservation.feed

    def set_fallback_urls(self, urls: list[str]) -> None:
        """Tell every client, now and when it connects, where else to ask for the match."""
        self._fallback_urls = urls
        for feed in self.feeds:
            feed.set_fallback_urls(urls)

    def disconnect(self, reservation: SeatReservation, feed: Feed) -> None:
        """Stop a feed and start its seat's hold, unless a newer connection has taken over."""
        if reservation.feed is feed:
            self._stop_feed(reservation, feed)
            self._on_drop(reservation)

    def _stop_feed(self, reservation: SeatReservation, feed: Feed) -> None:
        feed.stop()
        self.feeds.remove(feed)
        reservation.feed = None
        reservation.heard_at = feed.heard_at
        reservation.absent_since = self._clock()

    def kick(self, reservation: SeatReservation, reason: str, message: str) -> None:
        """Disconnect a reservation's client, if it has one, with an error."""
        if (feed := reservation.feed) is not None:
            self.disconnect(reservation, feed)
            refuse(feed.link, self._metrics, reason, message)

    def kick_lagging(self) -> None:
        """Check every feed's lag, and disconnect the clients that have lagged for too long."""
        for reservation in self._reservations.by_hash.values():
            if reservation.feed is not None and not reservation.feed.check_lag():
                self.kick(reservation, "lagging", "frames were not read and acknowledged in time")

    def disconnect_all(self) -> list[Link]:
        """Stop every feed, and return the links, still open and behind the barrier."""
        links: list[Link] = []
        for reservation in self._reservations.by_hash.values():
            if (feed := reservation.feed) is not None:
                self._stop_feed(reservation, feed)
                links.append(feed.barrier_link)
        return links

    def abandon(self, url: str | None) -> None:
        """Drop every held frame, and redirect the clients to `url` or tell them to come back."""
        connected = self.disconnect_all()  # first, so that their queued frames are dropped too
        for link in (*self.barrier.discard(), *self._links_at_end, *connected):
            if url is None:
                refuse(link, self._metrics, "restarting", "the match is waiting for a server")
            elif link.is_open:
                redirect(link, self._metrics, url)
        self._links_at_end = []

    def hold_last_frames(self) -> None:
        """Hold back every frame from now on, until `send_end` or `abort_end`."""
        self._end_hold = self._end_hold or self.barrier.hold()

    def stop_for_end(self) -> None:
        """Stop every feed, and keep the links until the match's end may be told."""
        self.hold_last_frames()
        self._links_at_end += self.disconnect_all()

    def send_end(self, end_frame: bytes, error: str | None, close_code: int) -> None:
        """Send the held frames, then any error and the `end` frame, and close the links."""
        for link in self._links_at_end:
            if error:
                reply(link, self._metrics, outbound.error("match_error", error))
            reply(link, self._metrics, end_frame)
            link.close(close_code)
        self._release_end()

    def abort_end(self) -> None:
        """Drop the held frames, and tell the clients to ask again: the result is not stored."""
        assert self._end_hold is not None
        self._end_hold.items.clear()
        for link in self._links_at_end:
            refuse(link, self._metrics, "restarting", "the server is waiting for its disk")
        self._release_end()

    def _release_end(self) -> None:
        assert self._end_hold is not None
        self._end_hold.release()
        self._links_at_end = []
