"""Records what the server tells its clients, and checks its later answers against that."""

import dataclasses
import io
from collections import deque

from net.rooms.reservations import hash_token
from ops.recording.replay import Replay
from ops.recording.verify import verify
from support.disk_simulation.process import FOLDER, content
from support.recording import orders_in

_SYNC_SLACK_S = 1.5


@dataclasses.dataclass
class Seat:
    id: str
    unit: int
    token: str
    is_revoked: bool | None = False  # None while a request has left that open
    sent: set = dataclasses.field(default_factory=set)  # `seq`s
    survives_kill: int = -1  # the highest `seq` that must
    survives_power_cut: int = -1
    shown: deque = dataclasses.field(default_factory=deque)  # times and `seq`s, not yet synced


@dataclasses.dataclass
class Promised:
    external_id: str
    seats: list = dataclasses.field(default_factory=list)
    is_paused: bool | None = False
    outcome: tuple | None = None  # once its end has been announced
    may_be_lost: bool = False
    is_busy: bool = False  # with a request, so that no two change it at once


class PromiseChecker:
    def __init__(self, world, sync_every_s):
        self.matches = {}  # by id: those that were confirmed
        self.cursor = 0  # a poller's
        self.polled = {}  # its results, by match
        self.delivered = set()
        self._world = world
        self._sync_s = sync_every_s + _SYNC_SLACK_S

    def confirm_match(self, answer):
        id, external_id = answer["id"], answer["external_id"]
        twins = [k for k, each in self.matches.items() if each.external_id == external_id]
        assert twins in ([], [id]), f"{external_id} was confirmed as two matches"
        return self.matches.setdefault(id, Promised(external_id))

    def show_seq(self, seat, seq):
        """Note that a client sees its orders applied up to `seq`."""
        world = self._world
        if world.calm_s < 0:
            seat.shown.clear()
            return
        if seq not in seat.sent:
            return  # it is the last player's, until a tick has run this one's join
        seat.survives_kill = max(seat.survives_kill, seq)
        seat.shown.append((world.now, seq))
        while seat.shown[0][0] < world.now - self._sync_s:
            seat.survives_power_cut = max(seat.survives_power_cut, seat.shown.popleft()[1])

    def announce(self, id, reason, winner, ticks):
        if (promised := self.matches.get(id)) is not None:
            outcome = (reason, winner, ticks if reason != "lost" else None)
            assert promised.outcome in (None, outcome), f"{id}: {promised.outcome}, then {outcome}"
            assert reason != "lost" or promised.may_be_lost, f"{id} is lost, with a sound journal"
            promised.outcome = outcome

    def poll(self, page):
        for result in page["results"]:
            assert result["id"] not in self.polled, f"{result['id']} has a second result"
            self.polled[result["id"]] = result
            self.announce(result["id"], result["reason"], result["winner"], result["ticks"])
        self.cursor = page["next"]

    def cut_power(self):
        for id, promised in self.matches.items():
            # A write that follows a failed sync, before its failure is known, lies beyond a hole.
            journal = self._world.storage.files.get(FOLDER.journals / f"{id}.journal")
            promised.may_be_lost |= journal is not None and journal.has_dropped_writes
            for seat in promised.seats:
                seat.survives_kill = seat.survives_power_cut

    def check_start(self, lobby):
        for id, promised in self.matches.items():
            room = lobby.rooms.get(id)
            assert room is None or promised.outcome is None, f"{id} had ended, and runs again"
            for seat in promised.seats:
                seat.shown.clear()
            if room is not None and not promised.may_be_lost:
                self._check_room(room, promised)
                self._world.seen["resumed"] += 1

    def _check_room(self, room, promised):
        assert promised.is_paused in (None, room.run_state.is_paused), (
            f"{room.id}: its pause is undone"
        )
        for seat in promised.seats:
            reservation = room.reservations.find(hash_token(seat.token))
            assert seat.is_revoked in (None, reservation is None), f"{room.id}: {seat} is undone"
            if reservation is not None:
                assert reservation.last_seq >= seat.survives_kill, f"{room.id}: {seat} lost orders"

    def check_end(self):
        """Make the final checks, once every match has ended on a healthy disk."""
        files = self._world.storage.files
        assert not [path for path in files if path.parent == FOLDER.journals]
        for id, promised in self.matches.items():
            assert id in self.polled, f"{id} has no result"
            assert id in self.delivered, f"the result of {id} was never delivered"
            result = self.polled[id]
            self._world.seen[f"result {result['reason']}"] += 1
            if not promised.may_be_lost:
                assert result["external_id"] == promised.external_id
                self._check_replay(files[FOLDER.replays / f"{id}.replay"].data, result, promised)

    def _check_replay(self, data, result, promised):
        replay = Replay(io.BytesIO(data))
        replay.content = content()  # spares loading its bundle
        missing = sum(gap.end - gap.start for gap in replay.gaps)
        verdict = verify(replay)
        assert (verdict.first_difference, verdict.difference) == (None, "")
        assert verdict.verified_ticks + missing == result["ticks"]
        assert (replay.end.reason, replay.end.digest) == (result["reason"], result["digest"])
        self._world.seen["gap"] += bool(replay.gaps)
        for seat in promised.seats:
            if not replay.gaps:
                last = max(orders_in(replay, seat.unit), default=-1)
                assert last >= seat.survives_kill, f"{result['id']}: {seat} lost orders"
