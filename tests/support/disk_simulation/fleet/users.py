"""Simulates a backend and its players, who ask any server of the fleet and follow its answers."""

import asyncio
import json

import msgpack

from support.disk_simulation.users import Users

_SILENCE_S = 5.0
_MOST_RUNNING = 5
_EXPECTED_ERRORS = {"restarting", "taken_over", "revoked", "bad_token"}


class Player:
    """One connection. It goes on listening after its player has given it up for another."""

    def __init__(self, users, match_id, seat, life):
        self.is_open = True
        self.next_server = None
        self._users, self._match_id, self._seat, self._life = users, match_id, seat, life
        self._session = None
        self._has_snapshot = False
        self._unconfirmed = []
        self._heard_at = users.world.now
        life.start(self._connect())

    async def _connect(self):
        self._session = await self._life.process.open_socket(self._match_id, self)
        self._session.receive(msgpack.packb({"t": "hello", "token": self._seat.token}))

    @property
    def is_lost(self):
        is_silent = self._users.world.now - self._heard_at > _SILENCE_S
        return not self.is_open or is_silent or self._life.died.done()

    def act(self, rng):
        if self._has_snapshot and len(self._unconfirmed) < 3 and rng.random() < 0.6:
            seq = max(self._seat.sent, default=-1) + 1  # no two connections use the same
            self._seat.sent.add(seq)
            self._unconfirmed.append(seq)
            frame = msgpack.packb({"t": "move", "seq": seq, "to": [rng.randint(-900, 900), 0]})
            self._life.run(self._users.world.loop.call_soon, self._session.receive, frame)

    def send(self, data):
        frame, users = msgpack.unpackb(data), self._users
        if not self.is_open or users.world.is_over:
            return 0
        self._heard_at = users.world.now
        self._has_snapshot |= frame["t"] == "snapshot"
        if frame["t"] == "tick" and frame.get("seq") in self._unconfirmed:
            while self._unconfirmed and self._unconfirmed[0] <= frame["seq"]:
                users.checker.confirmed[self._seat.id].add(self._unconfirmed.pop(0))
            users.checker.show_seq(self._seat, frame["seq"])
        elif frame["t"] == "end":
            users.checker.announce(
                self._match_id, frame["reason"], frame["winner"], frame["tick"] + 1
            )
        elif frame["t"] == "redirect":
            users.world.seen["redirect"] += 1
            self.next_server = frame["url"].split("/")[2]
        elif frame["t"] == "error" and frame["reason"] not in _EXPECTED_ERRORS:
            users.world.crash(AssertionError(f"a player of {self._match_id} is told {frame}"))
        return 0

    def send_all(self, frames):
        return [self.send(frame) for frame in frames][-1]

    def backlog(self):
        return 0

    def close(self, code):
        self.is_open = False


class FleetUsers(Users):
    def __init__(self, world, checker, machines):
        super().__init__(world, checker, None)
        self._machines = machines

    def _life(self, name=None):
        """Give the process of that machine, or else any that serves."""
        lives = {each.name: each.life for each in self._machines if each.life.is_serving}
        return lives.get(name) or (self._rng.choice(list(lives.values())) if lives else None)

    def _check_ready(self):
        pass

    def _is_full(self):
        return sum(each.outcome is None for each in self.checker.matches.values()) >= _MOST_RUNNING

    def _play(self):
        for id, promised in self.checker.matches.items():
            for seat in promised.seats:
                player = self._players.get(seat.id)
                if player is not None and not player.is_lost:
                    player.act(self._rng)
                elif promised.outcome is None and seat.is_revoked is False:
                    life = self._life(player and player.next_server)
                    if life is not None:
                        self._players[seat.id] = Player(self, id, seat, life)
        if self._rng.random() < 0.03 and (life := self._life()) and life.process.lobby.rooms:
            room = self._rng.choice(list(life.process.lobby.rooms.values()))
            self._start(self._hand_over(life, room))

    async def _hand_over(self, life, room):
        if await life.outcome_of(life.process.hand_over(room)):
            self.world.seen["handed over"] += 1

    async def _call(self, route, body=None, query=None, **match_info):
        status, answer = 503, {"code": "no server"}
        for _ in range(3):
            if (life := self._life(answer.get("to"))) is None:
                break
            outcome = await life.outcome_of(life.process.call(route, body, query, match_info))
            status, answer = outcome or (503, {"code": "no answer"})
            if answer.get("code") != "match_moved":
                break
        if status >= 300:
            self.world.seen[answer["code"]] += 1
            assert answer["code"] != "unknown_match", f"{match_info} was confirmed, and is unknown"
            return status, answer["code"]
        self._note_results(answer)
        return status, answer

    async def create(self):
        if self._rng.random() < 0.2:  # the same request, to two servers at once
            body = {"level": "yard", "tick_rate": 4, "external_id": f"twin{self.world.now}"}
            for status, answer in await asyncio.gather(
                *(self._call("POST /v1/matches", body) for _ in range(2))
            ):
                if status < 300:
                    self.checker.confirm_match(answer)
        else:
            await super().create()

    async def deliver(self, failure_rate=0.3):
        life = self._life()
        return life and await life.outcome_of(self._deliver_from(life.process, failure_rate))

    async def _deliver_from(self, process, failure_rate):
        queue = process.results._queue()
        if (owed := await queue.next_undelivered()) is None:
            return False
        result = json.loads(owed.json)
        self.checker.announce(owed.match, result["reason"], result["winner"], result["ticks"])
        if is_acknowledged := self._rng.random() >= failure_rate:
            self.checker.delivered.add(owed.match)
        await queue.record_delivery(owed.seq, is_acknowledged)
        return True
