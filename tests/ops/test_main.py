import os
import subprocess

import pytest

import sim
from support.offline import TICKWOOD, tickwood


def test_version_names_the_build():
    said = tickwood("--version").stdout
    assert ("compiled" in said, "interpreted" in said) == (sim.COMPILED, not sim.COMPILED)


def test_help_lists_the_commands():
    lines = tickwood("--help").stdout.split("Commands:")[1].splitlines()
    commands = {line.split()[0] for line in lines if line}
    assert {"serve", "client", "simulate", "check", "test", "bench"} <= commands


@pytest.mark.parametrize("arguments", [["--version"], ["simulate", "--ticks", "1"]])
@pytest.mark.slow
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*TICKWOOD, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_named():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*TICKWOOD, "--version"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"error: No space left on device\n")
