"""Updates of the shipped fleet: the real update-fleet.sh, against a model of Agones."""

import copy
import os
import shutil
import subprocess

import pytest
import yaml

from support.fleets import CANNOT_BE_PULLED, CRASHES, GOOD, NEEDS_A_NODE, Cluster
from support.sidecar import MANIFESTS, manifest

SCRIPT = MANIFESTS.parent / "update-fleet.sh"
FLEET, SHIPPED_AUTOSCALER, ALLOCATION = map(manifest, ("fleet", "autoscaler", "allocation"))
# With the limit raised, as in a fleet without a store, since `LOADS` need more servers.
AUTOSCALER = copy.deepcopy(SHIPPED_AUTOSCALER)
AUTOSCALER["spec"]["policy"]["buffer"]["maxReplicas"] = 40
COUNTER_POLICY = {"type": "Counter", "counter": {"bufferSize": 60}}
BY_COUNTER = {"spec": AUTOSCALER["spec"] | {"policy": COUNTER_POLICY}}

# Matches a second, before the update and from its start.
LOADS = {"idle": (0, 0.01), "steady": (0.3, 0.3), "rising": (0.1, 0.6), "ebbing": (0.6, 0.05)}
each_load = pytest.mark.parametrize("load", LOADS)

# Stands in for kubectl and for sleep, and hands each call to the test.
_STUB = """#!/usr/bin/env bash
echo "${0##*/} $*" >&"$CALLS"
read -r answer <&"$ANSWERS"
echo "$answer"
"""

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="the script needs bash")


def serving(load, autoscaler=AUTOSCALER):
    before, after = LOADS.get(load, load)
    cluster = Cluster(ALLOCATION, seed=1)
    cluster.apply("old", FLEET, autoscaler, GOOD)
    cluster.run(60)
    cluster.matches_per_s = before
    cluster.run(900)
    cluster.matches_per_s = after
    assert cluster.refused == 0
    return cluster


def _answer(cluster, words, name, image, autoscaler):
    fleets = cluster.fleets
    match words:
        case ["sleep", seconds]:
            cluster.run(int(seconds))
        case ["kubectl", "apply", "-k", folder, "-o", "name"] if folder == str(MANIFESTS):
            cluster.apply(name, FLEET, autoscaler, image)
            return f"fleet.agones.dev/{name}"
        case ["kubectl", "get", "fleets", "-l", label, "-o", "jsonpath={.items[*].metadata.name}"]:
            key, value = label.split("=")
            return " ".join(fleets) if FLEET["metadata"]["labels"][key] == value else ""
        case ["kubectl", "get", "fleet", each, "-o", path]:
            number = {
                "jsonpath={.spec.replicas}": fleets[each].wanted,
                "jsonpath={.status.replicas}": len(fleets[each].live),
                "jsonpath={.status.readyReplicas}": len(fleets[each].having("Ready")),
            }[path]
            return number or ""  # as for a Fleet that has no status yet
        case ["kubectl", "get", "fleetautoscaler", each, "-o", path]:
            assert path == "jsonpath={.spec.policy.buffer.bufferSize}"
            return fleets[each].autoscaler["policy"]["buffer"]["bufferSize"]
        case ["kubectl", "delete", "fleetautoscaler", each, "--ignore-not-found"]:
            fleets[each].autoscaler = None
        case ["kubectl", "scale", "fleet", each, replicas]:
            fleets[each].wanted = int(replicas.removeprefix("--replicas="))
        case ["kubectl", "delete", "fleet", each]:
            assert not fleets.pop(each).having("Allocated")
        case _:
            pytest.fail(f"the model has no {words}")
    return ""


@pytest.fixture
def update(tmp_path):
    """Runs the script for a Fleet of that name and image, and gives its exit code."""
    for command in ("kubectl", "sleep"):
        (tmp_path / command).write_text(_STUB)
        (tmp_path / command).chmod(0o755)

    def run(cluster, name, image, autoscaler=AUTOSCALER):
        (calls_out, calls_in), (answers_out, answers_in) = os.pipe(), os.pipe()
        variables = os.environ | {
            "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
            "CALLS": str(calls_in),
            "ANSWERS": str(answers_out),
            "READY_TIMEOUT_S": "240",
        }
        ends = calls_in, answers_out
        with subprocess.Popen(["bash", SCRIPT], env=variables, pass_fds=ends) as script:
            for end in ends:
                os.close(end)
            try:
                with open(calls_out) as calls, open(answers_in, "w", buffering=1) as answers:
                    for call in calls:
                        answer = _answer(cluster, call.split(), name, image, autoscaler)
                        print(answer, file=answers)
                return script.wait(30)
            finally:
                script.kill()

    return run


@each_load
def test_an_update_moves_all_new_matches_over_and_refuses_none(update, load):
    cluster = serving(load)
    assert update(cluster, "new", GOOD) == 0
    started = cluster.started
    cluster.run(901)
    assert not cluster.fleets["old"].live
    assert cluster.started > started
    assert update(cluster, "new", GOOD) == 0
    assert (list(cluster.fleets), cluster.refused) == (["new"], 0)


def test_an_update_refuses_no_match_in_a_fleet_at_the_shipped_limit(update):
    cluster = serving((0.22, 0.22), SHIPPED_AUTOSCALER)
    assert len(cluster.having("Ready")) < 3  # the limit has eaten into the buffer
    assert update(cluster, "new", GOOD, SHIPPED_AUTOSCALER) == 0
    cluster.run(901)
    assert (cluster.fleets["old"].live, cluster.refused) == ([], 0)


def test_an_update_waits_for_servers_that_each_need_a_new_node(update):
    cluster = serving("steady")
    assert update(cluster, "new", NEEDS_A_NODE) == 0
    assert cluster.refused == 0


@each_load
@pytest.mark.parametrize("image", [CRASHES, CANNOT_BE_PULLED], ids=["crashes", "not pulled"])
def test_a_broken_image_stops_no_match_and_the_old_file_undoes_it(update, capfd, load, image):
    cluster = serving(load)
    assert update(cluster, "broken", image) == 1
    assert "broken has 0 of 2 servers Ready" in capfd.readouterr().err
    started = cluster.started
    cluster.run(1800)
    assert cluster.started > started
    assert update(cluster, "old", GOOD) == 0
    assert (list(cluster.fleets), cluster.refused) == (["old"], 0)


@each_load
def test_a_good_image_stops_no_match_even_in_a_fleet_that_is_edited_in_place(load):
    cluster = serving(load)
    fleet = cluster.fleets["old"]
    fleet.edit_in_place(GOOD)
    cluster.run(1800)
    assert (fleet.sets[0].live, cluster.refused) == ([], 0)


def test_the_model_shows_why_the_autoscaler_counts_servers_and_not_rooms():
    for autoscaler, is_stopped in [(BY_COUNTER, True), (AUTOSCALER, False)]:
        cluster = serving("ebbing", autoscaler)
        cluster.run(400)
        assert bool(cluster.having("Ready")) != is_stopped
        cluster.fleets["old"].edit_in_place(NEEDS_A_NODE)
        cluster.run(300)
        assert bool(cluster.refused) == is_stopped


def test_the_model_shows_why_an_update_makes_a_new_fleet():
    cluster = serving("steady")
    cluster.fleets["old"].edit_in_place(CRASHES)
    cluster.run(1800)
    assert cluster.refused


def _built(folder):
    text = subprocess.check_output(["kubectl", "kustomize", folder], text=True, timeout=60)
    return {
        each["kind"]: each
        for each in yaml.safe_load_all(text)
        if each["metadata"]["name"] != manifest("store")["metadata"]["name"]
    }


@pytest.mark.skipif(not shutil.which("kubectl"), reason="kubectl is not installed")
@pytest.mark.slow
def test_any_change_to_the_fleets_file_makes_a_fleet_of_another_name(tmp_path):
    folder = shutil.copytree(MANIFESTS, tmp_path / "kubernetes")
    text = (folder / "fleet.yaml").read_text()
    names = []
    for old, new in [("", ""), (":0.2.0", ":0.3.0"), ("backend.example", "b.example"), ("", "")]:
        (folder / "fleet.yaml").write_text(text.replace(old, new))
        built = _built(folder)
        assert built.keys() == {"Fleet", "FleetAutoscaler", "Service"}
        name, scaler = built["Fleet"]["metadata"]["name"], built["FleetAutoscaler"]
        assert scaler["metadata"]["name"] == scaler["spec"]["fleetName"] == name
        names.append(name)
    assert (len(set(names)), names[0]) == (3, names[-1])
    assert (built["Fleet"]["spec"], built["Service"]) == (FLEET["spec"], manifest("service"))
