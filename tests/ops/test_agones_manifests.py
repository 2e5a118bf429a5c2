"""The files of ops/deploy/kubernetes, against the product and against a real API server.

The latter needs etcd and kube-apiserver on the PATH, and in TICKWOOD_TEST_AGONES a folder with
Agones' resource definitions as crds.yaml.gz.
"""

import asyncio
import contextlib
import copy
import gzip
import os
import re
import secrets
import shutil
import ssl
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import pytest
import trustme
import yaml

from ops.agones.gameserver import PORT_NAME, RETIRING_LABEL, ROOMS_COUNTER
from ops.bench.store_process import free_port
from ops.settings import PREFIX, Settings, read_settings
from support.serving import http_to
from support.sidecar import MANIFESTS, manifest

ROOT = Path(__file__).parents[2]
FOLDER = os.environ.get("TICKWOOD_TEST_AGONES")
FLEET = manifest("fleet")
GAME_SERVER = FLEET["spec"]["template"]["spec"]
POD = GAME_SERVER["template"]
(CONTAINER,) = POD["spec"]["containers"]
(VALKEY,) = manifest("store")["spec"]["template"]["spec"]["containers"]


@pytest.fixture
def settings():
    """What the container runs with: the image's variables, and then the Fleet's."""
    last_stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    variables = dict(re.findall(r"(TICKWOOD_\w+)=(\S+)", last_stage))
    variables |= {each["name"]: each.get("value", "secret") for each in CONTAINER["env"]}
    fields = {name.removeprefix(PREFIX).lower(): value for name, value in variables.items()}
    assert fields.keys() <= Settings.model_fields.keys()
    assert CONTAINER["args"] == ["serve", "--agones"]
    return read_settings(agones=True, **fields)


def test_ports_probe_and_mounts_fit_the_settings(settings):
    (port,) = GAME_SERVER["ports"]
    assert (port["name"], port["protocol"]) == (PORT_NAME, "TCP")
    probe = CONTAINER["readinessProbe"]["httpGet"]
    assert (probe["scheme"], probe["path"]) == ("HTTPS", "/readyz")
    assert "livenessProbe" not in CONTAINER  # with one, Agones would never check the pings
    service = manifest("service")["spec"]
    (exposed,) = service["ports"]
    assert port["containerPort"] == probe["port"] == exposed["targetPort"] == settings.port
    assert service["selector"] == POD["metadata"]["labels"]
    mounts = {Path(each["mountPath"]): each["name"] for each in CONTAINER["volumeMounts"]}
    volumes = {each["name"]: each for each in POD["spec"]["volumes"]}
    assert "emptyDir" in volumes[mounts[settings.data_dir]]
    assert (settings.tls_cert.name, settings.tls_key.name) == ("tls.crt", "tls.key")
    assert "secret" in volumes[mounts[settings.tls_cert.parent]]
    assert POD["spec"]["enableServiceLinks"] is False
    assert POD["spec"]["restartPolicy"] == "OnFailure"


def test_one_wildcard_certificate_covers_the_nodes_and_the_scrape(settings):
    (job,) = yaml.safe_load((MANIFESTS.parent / "prometheus/kubernetes.yml").read_text())[
        "scrape_configs"
    ]
    domain = re.fullmatch(r"https://[^.]+\.(.+):.+", settings.public_url)[1]
    assert job["tls_config"]["server_name"].partition(".")[2] == domain


def test_the_grace_period_holds_the_drain(settings):
    transfers_s = 8 * settings.transfer_timeout_s
    assert settings.drain_seconds + transfers_s <= POD["spec"]["terminationGracePeriodSeconds"]
    assert settings.result_url
    assert settings.replay_store


def test_the_servers_reach_one_store_that_keeps_its_data(settings):
    store, service = manifest("store")["spec"], manifest("store-service")
    labels = store["template"]["metadata"]["labels"]
    (port,), address = service["spec"]["ports"], urlsplit(settings.store)
    assert (address.hostname, address.port) == (service["metadata"]["name"], port["port"])
    assert (store["replicas"], address.password) == (1, None)
    policy = manifest("store-access")["spec"]
    assert service["spec"]["selector"] == policy["podSelector"]["matchLabels"] == labels
    assert labels != POD["metadata"]["labels"]
    (rule,) = policy["ingress"]
    assert rule["from"] == [{"podSelector": {"matchLabels": POD["metadata"]["labels"]}}]
    assert rule["ports"][0]["port"] == port["targetPort"] == VALKEY["ports"][0]["containerPort"]

    options = dict(zip(VALKEY["args"][::2], VALKEY["args"][1::2], strict=True))
    assert (options["--appendonly"], options["--maxmemory-policy"]) == ("yes", "noeviction")
    (mount,), (claim,) = VALKEY["volumeMounts"], store["volumeClaimTemplates"]
    assert (mount["mountPath"], mount["name"]) == (options["--dir"], claim["metadata"]["name"])
    most_gib = int(options["--maxmemory"].removesuffix("gb"))
    assert int(VALKEY["resources"]["limits"]["memory"].removesuffix("Gi")) >= 1.5 * most_gib
    (password,) = VALKEY["env"]
    assert options["--requirepass"] == f"$({password['name']})"
    assert {**password, "name": "TICKWOOD_STORE_PASSWORD"} in CONTAINER["env"]


def test_a_full_fleet_has_as_many_servers_as_its_store_carries(settings):
    page = (ROOT / "docs/operators/kubernetes.md").read_text()
    carried = int(re.search(r"Stores, each with (\d+) matches", page)[1])
    servers = manifest("autoscaler")["spec"]["policy"]["buffer"]["maxReplicas"]
    assert servers == carried // settings.max_matches
    assert f"up to {servers} servers in all" in page


def test_fleet_autoscaler_and_allocation_agree_on_the_counter(settings):
    assert GAME_SERVER["counters"] == {
        ROOMS_COUNTER: {"count": 0, "capacity": settings.max_matches}
    }
    assert FLEET["spec"]["allocationOverflow"]["labels"] == {RETIRING_LABEL: "true"}
    scaler, allocation = manifest("autoscaler")["spec"], manifest("allocation")["spec"]
    policy = scaler["policy"]["buffer"]
    assert scaler["fleetName"] == FLEET["metadata"]["name"]
    # Agones' webhook asks the last two of it; the first leaves a server for a drain.
    assert 1 < policy["bufferSize"] <= policy["minReplicas"] <= policy["maxReplicas"]
    assert allocation["counters"] == {ROOMS_COUNTER: {"action": "Increment", "amount": 1}}
    assert [each["key"] for each in allocation["priorities"]] == [ROOMS_COUNTER]
    applied = {path.name for path in MANIFESTS.iterdir()} - {
        "allocation.yaml",
        "kustomization.yaml",
        *manifest("kustomization")["configurations"],
    }
    assert set(manifest("kustomization")["resources"]) == applied


def test_the_manual_names_what_the_manifests_need():
    page = (ROOT / "docs/operators/kubernetes.md").read_text()
    keys = [each["valueFrom"]["secretKeyRef"] for each in CONTAINER["env"] if "valueFrom" in each]
    (tls,) = [each["secret"]["secretName"] for each in POD["spec"]["volumes"] if "secret" in each]
    for key in keys:
        assert f"secret generic {key['name']} --from-literal={key['key']}=" in page
    assert f"secret generic {CONTAINER['envFrom'][0]['secretRef']['name']} " in page
    assert f"secret tls {tls} " in page
    assert f"service {manifest('service')['metadata']['name']} " in page
    assert CONTAINER["image"] in page


@contextlib.asynccontextmanager
async def api_server(folder):
    authority, token = trustme.CA(), secrets.token_hex()
    leaf = authority.issue_cert("127.0.0.1")
    leaf.private_key_pem.write_to_path(folder / "key.pem")
    leaf.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    (folder / "tokens.csv").write_text(f"{token},tester,1,system:masters\n")
    etcd, peers, port = (f"http://127.0.0.1:{free_port()}" for _ in range(3))
    port = urlsplit(port).port
    commands = [
        f"etcd --listen-client-urls={etcd} --advertise-client-urls={etcd} "
        f"--listen-peer-urls={peers} --initial-advertise-peer-urls={peers} "
        f"--initial-cluster=default={peers}",
        f"kube-apiserver --etcd-servers={etcd} --bind-address=127.0.0.1 --secure-port={port} "
        "--advertise-address=127.0.0.1 --endpoint-reconciler-type=none "
        "--tls-cert-file=cert.pem --tls-private-key-file=key.pem --token-auth-file=tokens.csv "
        "--service-account-key-file=key.pem --service-account-signing-key-file=key.pem "
        f"--service-account-issuer=https://127.0.0.1:{port} --service-cluster-ip-range=10.0.0.0/24 "
        "--disable-admission-plugins=ServiceAccount",
    ]
    trust = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    async with contextlib.AsyncExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        for command in commands:
            process = await asyncio.create_subprocess_exec(
                *command.split(), cwd=folder, stdout=log, stderr=subprocess.STDOUT
            )
            stack.push_async_callback(process.wait)
            stack.callback(process.kill)
        connector = aiohttp.TCPConnector(ssl=trust)
        url = f"https://127.0.0.1:{port}"
        yield await stack.enter_async_context(http_to(url, key=token, connector=connector))


async def _served(http, path):
    while True:
        with contextlib.suppress(aiohttp.ClientError):
            if (await http.call("GET", path))[0] == 200:
                return
        await asyncio.sleep(0.5)


def _collection(document):
    version = document["apiVersion"]
    root = "apis" if "/" in version else "api"
    plural = re.sub("y$", "ie", document["kind"].lower()) + "s"
    return f"/{root}/{version}/namespaces/default/{plural}"


def _with(document, path, value):
    wrong = inner = copy.deepcopy(document)
    *steps, last = path.split(".")
    for step in steps:
        inner = inner[int(step) if step.isdigit() else step]
    inner[last] = value
    return wrong


@pytest.mark.skipif(
    not (FOLDER and shutil.which("etcd") and shutil.which("kube-apiserver")),
    reason="it needs TICKWOOD_TEST_AGONES, etcd and kube-apiserver",
)
async def test_a_real_api_server_accepts_them_and_refuses_wrong_ones(tmp_path):
    async def create(document):
        await _served(http, _collection(document))
        query = {"fieldValidation": "Strict", "dryRun": "All"}
        return await http.call("POST", _collection(document), document, params=query)

    definitions = gzip.decompress((Path(FOLDER) / "crds.yaml.gz").read_bytes())
    # The Fleet's schema checks its pod's shape. As a Pod, it meets the rest of the rules too.
    pod = {"apiVersion": "v1", "kind": "Pod", **_with(POD, "metadata.name", "tickwood")}
    scaler, service = manifest("autoscaler"), manifest("service")
    async with asyncio.timeout(240), api_server(tmp_path) as http:
        await _served(http, "/api/v1/namespaces/default")
        for definition in yaml.safe_load_all(definitions):
            path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
            assert (await http.call("POST", path, definition))[0] == 201
        store = [manifest(name) for name in ("store", "store-service", "store-access")]
        for document in (FLEET, scaler, service, pod, *store):
            status, answer = await create(document)
            assert status == 201, answer
        for document, path, value, complaint in [
            (FLEET, "spec.template.spec.counters.rooms.capacty", 1, "unknown field"),
            (FLEET, "spec.template.spec.template.spec.containers.0.arg", [], "unknown field"),
            (FLEET, "spec.template.spec.eviction.safe", "Maybe", "Unsupported value"),
            (scaler, "spec.policy.buffer.maxReplicas", "many", "must be of type integer"),
            (service, "spec.ports.0.port", 70000, "between 1 and 65535"),
            (pod, "spec.containers.0.volumeMounts.0.name", "absent", "Not found"),
        ]:
            status, answer = await create(_with(document, path, value))
            assert status in (400, 422), path
            assert complaint in answer["message"]
