"""ops/deploy/compose.fleet.yaml: read by Compose, and run as plain processes."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from ops.bench.store_process import free_port
from ops.settings import PREFIX, Settings
from support.serving import ServerProcess, http_to, until
from support.stores import confirmed_move, own_store, player
from support.transfers import end_and_verify

DEPLOY = Path(__file__).parents[2] / "ops" / "deploy"
FILE = DEPLOY / "compose.fleet.yaml"
KEY, PASSWORD = "a-key", "a pass/word"
GIVEN = {"TICKWOOD_API_KEY": KEY, "TICKWOOD_STORE_PASSWORD": PASSWORD, "GRAFANA_PASSWORD": "any"}
SERVERS = ("tickwood-a", "tickwood-b")


def services():
    """Read the file, with its variables replaced by `GIVEN` or their defaults."""
    variable = r"\$\{(\w+):[?-]([^}]*)\}"
    text = re.sub(variable, lambda found: GIVEN.get(found[1], found[2]), FILE.read_text())
    return yaml.safe_load(text)["services"]


def test_each_server_names_its_own_port_and_is_scraped():
    found = services()
    settings = {PREFIX + name.upper() for name in Settings.model_fields}
    for name in SERVERS:
        variables, (ports,) = found[name]["environment"], found[name]["ports"]
        assert {each for each in variables if not each.startswith("AWS_")} <= settings
        published = "http://" + ports.removesuffix(":7777")
        assert variables["TICKWOOD_PUBLIC_URL"] == variables["TICKWOOD_API_URL"] == published
        assert published.startswith("http://127.0.0.1:")
    assert found[SERVERS[0]]["volumes"] != found[SERVERS[1]]["volumes"]
    assert "ports" not in found["valkey"]
    config = DEPLOY / "prometheus" / found["prometheus"]["command"][0].rpartition("/")[2]
    (job,) = yaml.safe_load(config.read_text())["scrape_configs"]
    assert job["static_configs"] == [{"targets": [f"{name}:7777" for name in SERVERS]}]


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed")
def test_compose_reads_it_as_these_tests_do_and_asks_for_the_secrets():
    def config(file, variables):
        command = ["docker-compose", "-f", file, "config", "--format", "json"]
        variables = {"PATH": os.environ["PATH"], **variables}
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60)

    assert config(DEPLOY / "compose.yaml", GIVEN).returncode == 0
    theirs, ours = json.loads(config(FILE, GIVEN).stdout)["services"], services()
    for name in (*SERVERS, "valkey"):
        assert theirs[name]["environment"] == ours[name]["environment"]
    assert theirs["valkey"]["command"] == ours["valkey"]["command"]
    for missing in GIVEN:
        assert missing in config(FILE, {**GIVEN, missing: ""}).stderr


@pytest.mark.slow
@pytest.mark.cluster
@pytest.mark.soak
async def test_its_settings_carry_a_match_through_a_stop_a_kill_and_the_stores_restart():
    """Only the addresses and the data folders differ from the file's."""
    found, ports = services(), {"7777": free_port(), "7778": free_port()}

    async def start(name):
        variables = {
            key: re.sub(r"777[78]$", lambda port: str(ports[port[0]]), value)
            for key, value in found[name]["environment"].items()
            if value is not None
        }
        variables["TICKWOOD_STORE"] = variables["TICKWOOD_STORE"].replace(
            "valkey:6379", f"127.0.0.1:{store.port}"
        )
        port = ports[found[name]["ports"][0].split(":")[1]]
        return stack.enter_context(
            await asyncio.to_thread(ServerProcess, "--port", str(port), **variables)
        )

    def is_healthy():
        check = valkey["healthcheck"]["test"][1].replace(" ping", f" -p {store.port} ping")
        variables = {**os.environ, **valkey["environment"]}
        return subprocess.run(["sh", "-c", check], env=variables, timeout=60).returncode == 0

    valkey = found["valkey"]
    with contextlib.ExitStack() as stack:
        store = stack.enter_context(own_store(*valkey["command"][1:], password=PASSWORD))
        assert not shutil.which("valkey-cli") or await until(is_healthy)
        a, b = await asyncio.gather(*map(start, SERVERS))
        async with http_to(a.url, key=KEY) as http:
            match = await http.match()
            seat = await http.seat(match)
            async with player(seat) as client:
                await confirmed_move(client)
                a.process.terminate()
                await until(lambda: a.process.poll() is not None)
                await confirmed_move(client)
                restarted = await start(SERVERS[0])
                store.kill()
                store.start()
                await confirmed_move(client)
                b.process.kill()
                last = await confirmed_move(client)
            assert (await end_and_verify(http, match))[seat["unit"]] == [*range(last + 1)]
        assert a.process.returncode == 0
        assert PASSWORD not in a.log_text() + b.log_text() + restarted.log_text()
