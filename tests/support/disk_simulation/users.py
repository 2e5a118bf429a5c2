"""Simulates a backend and its players, which pass every answer to the checker."""

import asyncio
import contextlib
import itertools
import json

import msgpack

from net.rooms.session import Session
from ops.results.store import DISK_ERRORS
from support.disk_simulation.checker import Seat

_MATCH = "/v1/matches/{id}"
_MOST_RUNNING = 3
_ANSWER_S = 10.0
_numbers = itertools.count()


class Player:
    def __init__(self, users, match_id, seat):
        self.is_open = True
        self._users, self._match_id, self._seat = users, match_id, seat
        self._shown = self._sent = self._tick = None
        self._session = Session(users.process.lobby, match_id, self)
        self._say(t="hello", token=seat.token)

    def _say(self, **frame):
        self._session.receive(msgpack.packb(frame))

    def act(self, rng):
        if self._shown is not None:
            self._users.checker.show_seq(self._seat, self._shown)
            if self._sent < self._shown + 3 and rng.random() < 0.6:
                self._sent += 1
                self._seat.sent.add(self._sent)
                self._say(t="move", seq=self._sent, to=[rng.randint(-900, 900), 0])

    def send(self, data):
        frame, checker = msgpack.unpackb(data), self._users.checker
        if not self._users.world.is_alive:
            return 0
        if frame["t"] == "snapshot":
            self._sent = frame["seq"]
        if frame["t"] in ("snapshot", "tick") and "seq" in frame:
            self._shown = frame["seq"]
            checker.show_seq(self._seat, self._shown)
        elif frame["t"] == "end":
            checker.announce(self._match_id, frame["reason"], frame["winner"], frame["tick"] + 1)
        return 0

    def send_all(self, frames):
        return [self.send(frame) for frame in frames][-1]

    def backlog(self):
        return 0

    def close(self, code):
        self.is_open = False


class Users:
    def __init__(self, world, checker, process):
        self.world, self.checker, self.process = world, checker, process
        self._rng = world.rng
        self._players = {}
        self._tasks = set()

    async def act(self):
        """Make random requests until cancelled."""
        requests = [self.create] * 3 + [self.poll, self.deliver] * 2
        changes = [self._seat, self._revoke, self._pause, self._inspect, self.end]
        while True:
            await asyncio.sleep(self._rng.uniform(0.05, 0.45))
            self._play()
            self._check_ready()
            if self._rng.random() < 0.25:
                self._start(self._rng.choice(requests)())
            free = [id for id, each in self.checker.matches.items() if not each.is_busy]
            if free and self._rng.random() < 0.25:
                change = self._rng.choices(changes, [3, 2, 3, 2, 2])[0]
                self._start(self._change(change, self._rng.choice(free[-4:])))

    def _check_ready(self):
        if self.world.calm_s > 0:
            assert self.process.lobby.refusal() is None, "it is not ready, on a sound disk"

    def _is_full(self):
        return len(self.process.lobby.rooms) >= _MOST_RUNNING

    def _start(self, work):
        def done(task):
            self._tasks.discard(task)
            if not task.cancelled() and task.exception() is not None:
                self.world.crash(task.exception())

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(done)

    async def finish(self):
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _play(self):
        for id, promised in self.checker.matches.items():
            for seat in promised.seats:
                player = self._players.get(seat.id)
                if player is not None and player.is_open:
                    player.act(self._rng)
                elif promised.outcome is None and seat.is_revoked is False:
                    self._players[seat.id] = Player(self, id, seat)

    async def _call(self, route, body=None, query=None, **match_info):
        world, began = self.world, self.world.now
        status, answer = await self.process.call(route, body, query, **match_info)
        if not world.is_alive:
            raise asyncio.CancelledError
        assert world.now - began < _ANSWER_S, f"{route} took {world.now - began} s"
        if status == 503:
            assert answer in ("not_stored", "results_unreadable")
            assert world.calm_s < world.now - began, f"{route} is refused, on a sound disk"
            world.seen["not_stored"] += 1
        elif status < 300:
            self._note_results(answer)
            # A kill hurts most just after a confirmation.
            if route.startswith(("POST", "DELETE")) and self._rng.random() < 0.04:
                world.kill_after(self._rng.randint(1, 20))
        return status, answer

    def _note_results(self, answer):
        for match in answer.get("matches", [answer]):
            if result := match.get("result"):
                self.checker.announce(
                    match["id"], result["reason"], result["winner"], match["tick"]
                )

    async def create(self):
        known = [each.external_id for each in self.checker.matches.values() if not each.may_be_lost]
        is_repeat = known and self._rng.random() < 0.2
        if not is_repeat and self._is_full():
            return
        external_id = self._rng.choice(known) if is_repeat else f"x{next(_numbers):09}"
        body = {"level": "yard", "tick_rate": 4, "external_id": external_id}
        status, answer = await self._call("POST /v1/matches", body)
        if status < 300:
            self.checker.confirm_match(answer)
            if status == 201:
                await self._change(self._seat, answer["id"])

    async def _change(self, change, id):
        promised = self.checker.matches[id]
        if not promised.is_busy:
            promised.is_busy = True
            try:
                await change(id, promised)
            finally:
                promised.is_busy = False

    async def _seat(self, id, promised):
        status, answer = await self._call(f"POST {_MATCH}/seats", {"name": "a"}, id=id)
        if status == 201:
            promised.seats.append(Seat(answer["id"], answer["unit"], answer["token"]))

    async def _revoke(self, id, promised):
        if seats := [each for each in promised.seats if not each.is_revoked]:
            seat = self._rng.choice(seats)
            seat.is_revoked = None
            _, answer = await self._call(f"DELETE {_MATCH}/seats/{{seat}}", id=id, seat=seat.id)
            if answer == "unknown_seat" or isinstance(answer, dict):
                seat.is_revoked = True

    async def _pause(self, id, promised):
        wish = promised.is_paused is False and self._rng.random() < 0.5
        promised.is_paused = None
        status, _ = await self._call(f"POST {_MATCH}/{'pause' if wish else 'resume'}", id=id)
        if status == 200:
            promised.is_paused = wish

    async def _inspect(self, id, promised):
        status, _ = await self._call(f"GET {_MATCH}", id=id)
        assert status != 404, f"{id} was confirmed, and is unknown"
        await self._call("GET /v1/matches")

    async def end(self, id, promised=None):
        await self._call(f"DELETE {_MATCH}", id=id)

    async def poll(self):
        cursor = self.checker.cursor
        status, page = await self._call("GET /v1/results", query={"after": str(cursor)})
        if status == 200 and cursor == self.checker.cursor:
            self.checker.poll(page)

    async def deliver(self, failure_rate=0.3):
        """Deliver a result as the webhook's sender does. Return False if none is waiting."""
        with contextlib.suppress(*DISK_ERRORS):
            return await self._deliver(self.process.results._store, failure_rate)
        return True

    async def _deliver(self, store, failure_rate):
        if (owed := await store.next_undelivered()) is None or not self.world.is_alive:
            return False
        result = json.loads(owed.json)
        self.checker.announce(owed.match, result["reason"], result["winner"], result["ticks"])
        if is_acknowledged := self._rng.random() >= failure_rate:
            self.checker.delivered.add(owed.match)
        await store.record_delivery(owed.seq, is_acknowledged)
        return True
