"""Plug-ins, installed as a game team would install them, and used from other processes."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import sim

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"
STORM = str(EXAMPLE / "storm.yaml")

PLAY = """
import json, sys
import sim
from content.loading.loader import load
from content.scenarios.runner import ScenarioRun

loaded = load(sys.argv[1])
run = ScenarioRun(loaded.pack, loaded.scenarios[0])
first, last, file = int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
if first:
    run.match, run.tick = sim.Match.restore(loaded.pack, open(file, "rb").read()), first
while run.tick < last:
    run.advance()
open(file, "wb").write(run.match.snapshot())
free = run.match.level_events.pools["thunderstorm"].free
print(json.dumps({
    "compiled": sim.COMPILED,
    "digest": run.match.digest(),
    "failures": run.outcome.failures + run.outcome.notes,
    "shown": [event.shown() for event in run.match.level_events.running],
    "free": [[event.bolts, len(event.struck)] for event in free],
}))
"""


def python(*arguments, site=None):
    paths = [str(site or ""), os.environ.get("PYTHONPATH", "")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def tickwood(*arguments, site=None):
    done = python("-m", "ops", *arguments, site=site)
    assert "Traceback" not in done.stdout + done.stderr
    return done.returncode, done.stdout + done.stderr


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    # From a copy, since a build leaves files beside its source.
    source = shutil.copytree(EXAMPLE, folder / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    done = python("-m", "pip", "install", *offline, "--target", folder / "site", source)
    assert done.returncode == 0, done.stderr
    return folder / "site"


def handmade(folder, name, source):
    (folder / f"{name}.py").write_text(textwrap.dedent(source))
    info = folder / f"{name}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[tickwood.plugins]\n{name}_entry = {name}\n")


@pytest.mark.slow
def test_its_types_are_unknown_until_it_is_installed(site):
    status, said = tickwood("check", STORM)
    assert status == 1
    for name in ("node type 'thunderstorm'", "node type 'swap_places'", "effect type 'crescendo'"):
        assert f"unknown {name}" in said
    assert tickwood("check", STORM, site=site) == (0, "0 errors, 0 warnings\n")


@pytest.mark.slow
def test_its_fields_are_checked_like_any_others(site, tmp_path):
    text = Path(STORM).read_text().replace("bolts:", "bolt:").replace("step: 10", "step: -1")
    (tmp_path / "wrong.yaml").write_text(text.replace("swap_places", "swap_place"))
    status, said = tickwood("check", tmp_path / "wrong.yaml", site=site)
    assert status == 1
    assert "`thunderstorm` has no field 'bolt'; did you mean 'bolts'?" in said
    assert "`step` is -1, and must be at least 0" in said
    assert "did you mean 'swap_places'?" in said


@pytest.mark.parametrize("command", ["reference", "schema"])
@pytest.mark.slow
def test_it_appears_in(command, site):
    status, said = tickwood(command, site=site)
    assert status == 0
    for help in ("Magic damage for each bolt.", "Has two units change places.", "each stronger"):
        assert help in said


@pytest.mark.slow
def test_its_scenario_passes(site):
    assert tickwood("test", STORM, site=site) == (0, "1 passed, 0 failed\n")


@pytest.mark.slow
def test_a_snapshot_from_mid_run_goes_on_the_same_in_another_process(site, tmp_path):
    def play(first, last):
        done = python("-c", PLAY, STORM, first, last, tmp_path / "snapshot", site=site)
        assert done.returncode == 0, done.stderr
        result = json.loads(done.stdout)
        assert (result["compiled"], result["failures"]) == (sim.COMPILED, [])
        return result

    straight = play(0, 121)
    (storm,) = play(0, 40)["shown"]
    assert (storm["bolts"], len(storm["units"])) == (4, 2)
    assert play(40, 121) == straight
    assert straight["free"] == [[0, 0]] * 4


def test_the_example_imports_only_the_public_module():
    lines = [line for file in EXAMPLE.rglob("*.py") for line in file.read_text().splitlines()]
    modules = {line.split()[1] for line in lines if line.startswith(("from ", "import "))}
    assert modules == {"content.plugin_api", "tickwood_storm", "typing"}


@pytest.mark.slow
def test_each_plug_in_that_fails_to_import_is_reported_by_name(tmp_path):
    api = "from content.plugin_api import *\n"
    sources = {
        "missing": "import no_such_library",
        "quitting": "raise SystemExit(3)",
        "no_runtime": api + "class A(NodeScheme, type='a'): pass",
        "wrong_runtime": api + "class B(LevelActionScheme, type='b', runtime=Node): pass",
        "owner": api + "class C(NodeScheme, type='c', runtime=Node): pass",
        "rival": api + "class C(NodeScheme, type='C', runtime=Node): pass",
    }
    for name, source in sources.items():
        handmade(tmp_path, name, source)
    status, said = tickwood("check", "arena", site=tmp_path)
    assert status == 1
    reported = {line.split("'")[1]: line for line in said.splitlines() if "plug-in" in line}
    assert set(reported) == {f"{name}_entry" for name in sources if name != "owner"}
    assert "no_such_library" in reported["missing_entry"]
    assert "needs a `runtime`" in reported["no_runtime_entry"]
    assert "InstantEvent or TickEvent" in reported["wrong_runtime_entry"]
    assert "already defined by owner" in reported["rival_entry"]
