"""Installs the lowest version that pyproject.toml allows of each dependency, and tests on those.

Usage: python try_lowest.py FOLDER, where FOLDER is for a new virtual environment.
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TEST_TOOLS = (
    *("hypothesis", "jsonschema", "openapi-spec-validator"),
    *("pytest", "pytest-asyncio", "pytest-xdist", "trustme"),
)
# The server, the commands, and the dependencies that those import only when needed.
MODULES = (
    *("ops.serving.server", "ops.cli", "ops.console.terminal", "ops.serving.pack_watcher"),
    *("openpyxl", "python_calamine", "rapidfuzz", "uvloop", "zstandard"),
)
# Every dependency does its work in at least one of these.
TESTS = (
    # aiohttp, uvloop, msgpack, mypy-extensions, structlog, pydantic-settings, prometheus-client,
    # psutil
    "tests/ops/test_serve.py",
    "tests/net/test_openapi.py",  # pydantic, and every route
    "tests/ops/test_watch.py",  # watchfiles
    "tests/ops/test_main.py",  # typer
    "tests/ops/test_sheet_command.py",  # rich
    "tests/content/test_sheet_reading.py",  # python-calamine, webencodings
    "tests/content/test_sheet_values.py",  # openpyxl
    "tests/content/test_messages.py",  # PyYAML, rapidfuzz
    "tests/content/test_bundle.py",  # zstandard
    # redis and obstore
    "tests/ops/test_store.py::test_a_cut_off_servers_matches_spread_and_their_players_follow",
    "tests/ops/test_store_faults.py::test_a_password_and_tls_work_and_the_password_is_never_shown",
    "tests/ops/test_replay_store.py::test_a_replay_outlives_its_server_and_is_found_from_another",
)


def lowest(requirement: str) -> str:
    """Pins a requirement to its lower bound, so that bounds which conflict fail the install."""
    pinned, count = re.subn(r"^([\w.\[\]-]+) *>=", r"\1==", requirement)
    if not count:
        sys.exit(f"pyproject.toml must give {requirement!r} a lower bound, with >=")
    return pinned


def main(folder: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = [lowest(each) for each in project["dependencies"]]
    print(*pins, sep="\n", flush=True)
    python = str(folder / "bin" / "python")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    install = [*uv, "pip", "install", "--python", python, *pins]
    subprocess.run(install, check=True)
    # Before the test tools, which may bring a package that a dependency needs and doesn't declare.
    subprocess.run([python, "-c", f"import {', '.join(MODULES)}"], cwd=ROOT, check=True)
    subprocess.run([*install, *TEST_TOOLS], check=True)
    tests = [python, "-m", "pytest", "-q", "-n", "2", "--dist=worksteal", "-m", "not soak", *TESTS]
    # The servers that the tests start run in other folders, and need the source too.
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TICKWOOD_TEST_BUILD": "interpreted"}
    sys.exit(subprocess.run(tests, cwd=ROOT, env=environment).returncode)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
