"""What earlier releases sent and stored, which this one must still take."""

import json
import shutil
from pathlib import Path

import msgpack
import pytest
from aiohttp import web

from net.http.transfer_auth import proof_key
from ops.transfer.files import TransferNote
from support.recording import download, orders_in, player
from support.serving import eventually
from support.transfers import Proxy, Sent, running_on, server_for, transfer, web_server

SAMPLES = sorted(Path(__file__).parents[1].glob("samples/transfer_format_*"))
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)


def _wire(sample):
    return msgpack.unpackb((sample / "wire.msgpack").read_bytes())


async def _plays_on(first_server, last_server, seat):
    async with player({**seat, "url": f"{first_server.url}/play/{seat['match']}"}) as client:
        await client.stop()
        assert await client.settle(10)
    assert orders_in(await download(last_server, seat["match"]), seat["unit"]) == [0, 1, 2]


@each_sample
async def test_a_target_takes_an_earlier_sources_steps(sample):
    wire = _wire(sample)
    async with server_for() as target:
        proxy = Proxy(target.session, target.url)
        for step in wire["steps"]:
            status, answer = await proxy.deliver(Sent(*(step[name] for name in Sent._fields)))
            assert (status, answer.keys() >= step["answer"][1].keys()) == (step["answer"][0], True)
        await _plays_on(target, target, wire["seats"]["moved"])


@each_sample
async def test_a_source_takes_an_earlier_targets_answers(sample):
    answers = {step["step"]: step["answer"] for step in _wire(sample)["steps"]}

    async def earlier_target(request):
        await request.read()
        status, answer = answers.get(request.path.rpartition("/")[2], answers["offer"])
        return web.json_response(answer, status=status)

    async with server_for() as source, web_server(earlier_target) as url:
        status, moved = await transfer(source, await source.match(), url)
        assert (status, moved["url"]) == (200, answers["commit"][1]["url"])


def test_a_note_with_a_proof_key_still_has_the_key_that_its_target_checks():
    note = TransferNote.read(Path(__file__).parents[1] / "samples/proof_key_format_1.offered")
    assert (note.to, note.tick) == ("http://127.0.0.1:7778", 90)
    assert note.target_key == proof_key("theirs")


@each_sample
async def test_two_earlier_data_folders_finish_their_transfers(sample, tmp_path):
    seats = _wire(sample)["seats"]
    shutil.copytree(sample, tmp_path, dirs_exist_ok=True)
    async with server_for(data_dir=tmp_path / "target") as target:
        assert await running_on(target) == {seats["moved"]["match"]}
        for path in tmp_path.glob("source/transfers/*"):
            if path.suffix != ".handed":  # the addresses in it are of a server that is long gone
                url = f"{target.url.replace('http', 'ws')}/play/{path.name.partition('.')[0]}"
                path.write_text(
                    json.dumps({**json.loads(path.read_text()), "to": target.url, "url": url})
                )
        async with server_for(data_dir=tmp_path / "source") as source:
            for name, where in (("moved", target), ("in_doubt", target), ("given_up", source)):
                await _plays_on(source, where, seats[name])
            left = [".moved", ".moved", ".received", ".received"]
            await eventually(
                lambda: sorted(each.suffix for each in tmp_path.glob("*/transfers/*")) == left
            )
