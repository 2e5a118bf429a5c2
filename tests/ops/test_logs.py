"""A log whose reader stalls, resumes or leaves."""

import asyncio
import contextlib
import json
import os
import socket
import subprocess
import sys

import aiohttp
import pytest

from ops.monitoring.log_writer import LogWriter
from support.serving import TICKWOOD, ServerProcess, clean_environment, http_to, next_frame, until


@pytest.fixture
def full_pipe():
    """Gives both ends of a pipe that takes no more. It is full of empty lines."""
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writing, b"\n" * 512)
    os.set_blocking(writing, True)
    with open(reading, "rb") as reader, open(writing, "wb") as writer:
        yield reader, writer


def lines_until(reader, text):
    lines = []
    while not lines or text not in lines[-1]:
        if line := next(reader).decode().strip():
            lines.append(line)
    return lines


def program(code, **streams):
    setup = "import logging, structlog; from ops.monitoring.logs import *; configure_logs('info')\n"
    return subprocess.Popen([sys.executable, "-c", setup + code], **streams)


@pytest.mark.parametrize("is_blocking", [True, False])
def test_lines_past_the_queue_are_counted_and_reported_once_the_stream_flows(
    full_pipe, is_blocking
):
    reader, stream = full_pipe
    os.set_blocking(stream.fileno(), is_blocking)
    writer = LogWriter(stream.fileno(), lambda count: writer.write(f"lost {count}"), 400)
    for number in range(1000):
        writer.write(f"{number:03}")
    assert writer.dropped == 900
    assert not writer.flush(0.01, 0.01)
    assert lines_until(reader, "lost") == [*(f"{n:03}" for n in range(100)), "lost 900"]
    assert writer.flush(10, 10)


def test_lines_for_a_reader_that_has_gone_are_counted(full_pipe):
    reader, stream = full_pipe
    reader.close()
    writer = LogWriter(stream.fileno())
    writer.write("one")
    writer.write("two")
    assert writer.flush(10, 10)
    assert writer.dropped == 2


@pytest.mark.slow
def test_processes_that_share_a_pipe_keep_their_lines_whole_and_flush_at_their_exit():
    code = "for n in range(1500): structlog.get_logger().info('a', n=n); logging.warning('b')"
    reading, writing = os.pipe()
    processes = [program(code, stderr=writing) for _ in range(2)]
    os.close(writing)
    with open(reading) as reader:
        assert sorted(json.loads(line)["event"] for line in reader) == ["a"] * 3000 + ["b"] * 3000
    assert [each.wait(30) for each in processes] == [0, 0]


def test_a_process_exits_although_nobody_reads_either_stream(full_pipe):
    code = "structlog.get_logger().info('a'); logging.warning('b'); announce('c')"
    assert program(code, stdout=full_pipe[1], stderr=full_pipe[1]).wait(30) == 0


@pytest.mark.slow
def test_the_metric_and_the_log_give_the_same_count_of_dropped_lines(full_pipe):
    code = """
from ops.monitoring.metrics import PrometheusMetrics
from types import SimpleNamespace
for _ in range(300): logging.warning('x' * 10_000)
registry = PrometheusMetrics(SimpleNamespace(level_events={})).registry
print(registry.get_sample_value('tickwood_log_dropped_lines_total'), flush=True)
input()
"""
    pipe = subprocess.PIPE
    with program(code, stdin=pipe, stdout=pipe, stderr=full_pipe[1]) as process:
        counted = float(process.stdout.readline())
        *kept, report = lines_until(full_pipe[0], "log overflowed")
        process.communicate(b"\n")
    assert json.loads(report)["dropped_lines"] == counted == 300 - len(kept) > 0


@pytest.mark.parametrize("workers", ["1", "2"])
@pytest.mark.slow
async def test_a_server_whose_log_is_never_read_plays_and_stops(full_pipe, workers):
    with ServerProcess("--workers", workers, stderr=full_pipe[1]) as server:
        async with http_to(server.url) as http, asyncio.timeout(60):
            match = await http.match()
            player = await http.socket(await http.seat(match))
            await http.call("DELETE", f"/v1/matches/{match}")
            assert (await next_frame(player))["t"] == "end"
        server.process.terminate()
        assert server.process.wait(30) == 0


@pytest.mark.slow
async def test_a_server_answers_although_its_address_cannot_be_printed(full_pipe, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process = await asyncio.create_subprocess_exec(
        *(*TICKWOOD, "serve", "--port", str(port), "--data-dir", tmp_path),
        stdout=full_pipe[1],
        stderr=full_pipe[1],
        env=clean_environment(),
    )
    try:
        async with http_to(f"http://127.0.0.1:{port}") as http:

            async def new_match():
                with contextlib.suppress(aiohttp.ClientConnectorError):
                    return await http.match()

            await http.socket(await http.seat(await until(new_match)))
    finally:
        process.kill()
        await process.wait()
