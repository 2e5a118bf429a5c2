"""A server with many players reads their sockets in batches, and they see no difference."""

import asyncio
import sys

import msgpack
import pytest

from net.http.batch_reader import BATCH_FROM, BatchReader
from support.serving import eventually, http_to, local_server, next_frame

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="batches need epoll")


class Reading(asyncio.Protocol):
    transport = None

    def __init__(self, batches):
        self.batches, self.data, self.is_lost = batches, b"", False

    def connection_made(self, transport):
        self.transport = transport
        self.descriptor = self.batches.add(transport, self.data_received)

    def data_received(self, data):
        self.data += data

    def connection_lost(self, _):
        self.batches.remove(self.descriptor, self.transport)
        self.is_lost = True


async def test_sockets_are_taken_over_while_they_are_many_and_lose_nothing():
    batches, served, writers = BatchReader(), [], []

    def accept():
        served.append(Reading(batches))
        return served[-1]

    async def connect(count):
        for _ in range(count):
            writers.append((await asyncio.open_connection(*server.sockets[0].getsockname()))[1])
            await eventually(lambda: len(served) == len(writers) and served[-1].transport)

    async with await asyncio.get_running_loop().create_server(accept, "127.0.0.1", 0) as server:
        await connect(BATCH_FROM - 1)
        assert all(each.transport.is_reading() for each in served)
        await connect(2)
        assert not any(each.transport.is_reading() for each in served)
        writers[0].write(b"now")
        batches.read_all()
        assert served[0].data == b"now"
        for writer in writers[1:]:
            writer.write(b"last")
            writer.close()
        await eventually(lambda: all(each.is_lost for each in served[1:]))
        assert {each.data for each in served[1:]} == {b"last"}
        assert served[0].transport.is_reading()
        writers[0].close()
        await eventually(lambda: served[0].is_lost)


async def test_orders_pings_floods_and_closes_are_handled_in_batches():
    async with local_server() as server, http_to(server.url) as http:
        match = await http.match()
        crowd = [
            await http.socket(await http.seat(match, spectator=True)) for _ in range(BATCH_FROM)
        ]
        ann = await http.socket(await http.seat(match))
        room = server.lobby.rooms[match]
        # An order that is sent after one tick runs in the next.
        turned, late = asyncio.Event(), 0
        room.after_turn = turned.set
        for seq in range(12):
            turned.clear()
            await ann.send_bytes(msgpack.packb({"t": "stop", "seq": seq}))
            await turned.wait()
            late += all(seat.last_seq != seq for seat in room.match.seats)
        assert late == 0
        # Over the budget of bytes, so that reading pauses and then goes on.
        for _ in range(40):
            await ann.send_bytes(msgpack.packb({"t": "ping", "padding": "x" * 4000}))
        await ann.send_bytes(msgpack.packb({"t": "ping", "seq": 9}))
        while (frame := await next_frame(ann))["t"] != "pong":
            assert frame["reason"] == "bad_frame"
        assert frame["seq"] == 9
        await crowd.pop().close()
        await eventually(lambda: len(room.feeds) == BATCH_FROM)
        await asyncio.gather(*(socket.close() for socket in (ann, *crowd)))
