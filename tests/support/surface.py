"""Lists the public surface: for each name, route or frame, the facts that programs rely on.

`PYTHONPATH=.:tests python -P tests/support/surface.py` adds what is new to the list, and takes
nothing off it.
"""

import asyncio
import dataclasses
import dis
import inspect
import json
from collections import defaultdict
from pathlib import Path

import msgpack
import typer
from prometheus_client.parser import text_string_to_metric_families

import content
import net
import sim
from content import plugin_api
from content.compile.scheme import REQUIRED
from content.compiler import DOCUMENTS
from content.default_rules import default_rules_pack
from content.expressions.functions import FUNCTIONS
from content.fields.kinds import ListOf, MapOf, Part, Word
from content.fields.references import RulesWord
from content.nodes.base import EFFECTS, NODES
from content.nodes.plugins import load_plugins
from content.schemes.manifest import PackDocument
from net.http import openapi
from net.http.operations import CODES, OPERATIONS
from net.protocol import inbound, outbound, records
from net.replica import view
from ops.cli import app
from ops.settings import PREFIX, Settings
from sim import events
from sim.core.clock import Clock
from sim.core.rng import Rng
from support.serving import local_server, next_frame

FILE = Path(__file__).parents[1] / "public_surface.txt"

# The members that the docs present. "()" stands for the constructor.
MEMBERS = {
    sim.Match: "() step observe snapshot restore digest ticks ended end_reason winner error clock "
    "rng result_keys seats",
    **{
        cls: " ".join(field.name for field in dataclasses.fields(cls))
        for cls in (getattr(sim, name) for name in sim.__all__ if name.startswith("Observ"))
    },
    sim.Command: "()",
    sim.Event: "name tick as_dict",
    sim.Pack: "id levels",
    content.Problem: "file line column severity message",
    content.ContentError: "problems",
    net.ClientError: "code",
    net.Client: "() join connect close __aenter__ __aexit__ move attack attack_move stop cast "
    "steer release learn buy sell press settle ready ping events wait_for tick_now view match "
    "result",
    view.View: "tick tick_rate level you team seq state entities units hero position seats "
    "level_events slots innate_slots states keys synced_keys facing controllable_summons",
    view.EntityView: "type id kind team owner radius motion shape form level health max_health "
    "shield alive states items resources buffs skills skill_points gold experience stats keys",
    view.MotionView: "kind start points speed target",
    view.BuffView: "buff stacks source expires",
    Clock: "now ticks",
    Rng: "random below",
    plugin_api.Blow: "()",
    plugin_api.Buff: "match caster unit stacks added_tick slots arm",
    plugin_api.BuffDefinition: "reserve",
    plugin_api.Effect: "() link on_added on_applied on_removed wake",
    plugin_api.Expr: "number point unit units text",
    plugin_api.Fields: "has number ticks point text flag units living part parts",
    plugin_api.InstantEvent: "match execute",
    plugin_api.TickEvent: "() match started_tick begin advance on_press end shown show fields",
    plugin_api.Node: "() start",
    plugin_api.Tree: "match",
    plugin_api.Point: "() x y",
    plugin_api.Unit: "id team alive health position jump_to",
    plugin_api.Map: "spelling",
    plugin_api.Scheme: "on_fix",
    **{
        getattr(plugin_api, name): "() optional"
        for name in (
            *("Child", "ComputedText", "Flag", "ListOf", "Number", "OneUnit", "Part"),
            *("Position", "Text", "Units", "Word"),
        )
    },
}


def parameters(function):
    """List a function's parameters. An optional one adds a fact; a required one changes `needs`."""
    taken = inspect.signature(function).parameters.values()
    taken = [each for each in taken if each.name != "self"]
    named = [each for each in taken if each.kind != each.VAR_KEYWORD]
    yield f"needs {sum(each.default is each.empty for each in named)}"
    if inspect.iscoroutinefunction(function):
        yield "async"
    for position, each in enumerate(taken):
        default = "" if each.default is each.empty else f"={each.default!r}"
        default = "" if each.default is REQUIRED else default
        place = {each.KEYWORD_ONLY: "", each.VAR_KEYWORD: "**"}.get(each.kind, f"{position}:")
        yield f"{place}{each.name}{default}"


def has_attribute(cls, name):
    """Tell whether a class has an attribute, which an interpreted class may set in `__init__`."""
    if hasattr(cls, name):
        return True
    if dataclasses.is_dataclass(cls):
        return name in {field.name for field in dataclasses.fields(cls)}
    return any(
        step.opname == "STORE_ATTR" and step.argval == name
        for base in cls.__mro__
        if inspect.isfunction(base.__init__)
        for step in dis.get_instructions(base.__init__)
    )


def python():
    for module in (sim, content, net, plugin_api):
        for name in module.__all__:
            value = getattr(module, name)
            yield f"module {module.__name__}", [name]
            if inspect.isroutine(value):
                yield f"call {name}", parameters(value)
            elif inspect.isclass(value) and issubclass(value, Exception):
                bases = [base.__name__ for base in value.__mro__ if base.__module__ == "builtins"]
                yield f"class {name}", [f"is {bases[0]}"]
    for cls, names in MEMBERS.items():
        for name in names.split():
            if name == "()":
                yield f"call {cls.__name__}", parameters(cls)
            elif has_attribute(cls, name):
                yield f"class {cls.__name__}", [name]
                member = getattr(cls, name, None)
                if inspect.isroutine(member) and callable(member) and "__" not in name:
                    yield f"call {cls.__name__}.{name}", parameters(member)
    for kind in vars(events).values():
        if isinstance(kind, events.EventKind):
            yield (
                f"event {kind.name}",
                filter(None, ["tick", kind.subject, kind.other, *kind.fields]),
            )


def commands(command=None, path="tickwood"):
    command = command or typer.main.get_command(app)
    shown = [each for each in command.params if not getattr(each, "hidden", False)]
    arguments = [each for each in shown if each.param_type_name == "argument"]
    facts = [f"needs {sum(each.required for each in shown)}"]
    facts += [f"{position}:{each.name}" for position, each in enumerate(arguments)]
    for each in shown:
        if each not in arguments:
            facts += [flag + ("" if each.is_flag else "=") for flag in each.opts]
            facts += each.secondary_opts
    yield f"command {path}", facts
    for name, below in getattr(command, "commands", {}).items():
        if not below.hidden:
            yield from commands(below, f"{path} {name}")


def routes():
    document = json.loads(openapi.document())
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            facts = [operation["operationId"], *operation["responses"]]
            facts += [each["name"] for each in operation.get("parameters", ())]
            yield f"route {method.upper()} {path}", facts
    for name, schema in document["components"]["schemas"].items():
        yield f"json {name}", schema.get("properties", ())
    for route, operation in OPERATIONS.items():
        for model in filter(None, (operation.body, operation.query)):
            needed = sum(field.is_required() for field in model.model_fields.values())
            yield f"route {route}", [f"{model.__name__} needs {needed}"]
    for status, names in CODES.items():
        yield f"status {status}", names


def _server_frame(frame):
    return f"server frame {frame['t']}", list(frame)


def frames():
    for name, (required, optional) in inbound.FRAMES.items():
        yield f"client frame {name}", [f"needs {len(required)}", *required, *optional]
    for packed in (
        *(outbound.error("", "", 1), outbound.rejected(1, "", 1), outbound.pong(1, 1)),
        *(outbound.bare_tick(1, "paused"), outbound.redirect("")),
    ):
        yield _server_frame(msgpack.unpackb(packed))
    for record in (*records.RECORDS, records.SKILL_ROW):
        fields = enumerate(record.fields.items())
        yield f"record {record.code} {record.name}", [f"{at}:{n}:{t}" for at, (n, t) in fields]
    for name in ("MOTION_KINDS", "CUE_STATES", "STATE_NAMES"):
        yield f"codes {name.lower()}", [f"{at}:{n}" for at, n in enumerate(getattr(records, name))]
    yield "codes close", [f"{code}:{name}" for name, code in outbound.CLOSE_CODES.items()]


def _fields(scheme, subject):
    fields = scheme.fields.values()
    yield subject, [f"needs {sum(field.default is REQUIRED for field in fields)}"]
    for field in fields:
        yield subject, [name := field.name]
        while isinstance(field, ListOf | MapOf):
            field = field.item if isinstance(field, ListOf) else field.value
        if isinstance(field, Word):
            yield subject, [f"{name}={choice}" for choice in field.choices]
        elif isinstance(field, RulesWord):
            yield subject, [f"{name}={each}" for each in field.names(default_rules_pack().rules)]
        elif isinstance(field, Part):
            yield from _fields(field.scheme, f"{subject}.{name}")


def packs():
    load_plugins()
    for kind, scheme in {"pack": PackDocument, **DOCUMENTS}.items():
        yield from _fields(scheme, f"document {kind}")
    for what, registry in (("node", NODES), ("effect", EFFECTS)):
        for scheme in registry.values():
            if scheme.__module__.startswith("content."):
                yield from _fields(scheme, f"{what} {scheme.type_name}")
    for name, function in FUNCTIONS.items():
        needed = sum(not each.is_optional for each in function.parameters)
        types = [f"{at}:{each.type}" for at, each in enumerate(function.parameters)]
        yield f"function {name}", [f"needs {needed}", *types]


async def served():
    """List what only a running server shows: its metrics, and a match's first and last frames."""
    async with local_server() as http:
        seat = await http.seat(await http.match("duel"))
        async with http.session.ws_connect(seat["url"]) as socket:
            await socket.send_bytes(msgpack.packb({"t": "hello", "token": seat["token"]}))
            found = [_server_frame(await next_frame(socket))]
            await http.call("DELETE", f"/v1/matches/{seat['match']}")
            found.append(_server_frame(await next_frame(socket)))
        _, text = await http.call("GET", "/metrics")
    return found + [
        (f"metric {sample.name}", [family.type, *sample.labels])
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.name.startswith("tickwood_")
    ]


async def current():
    settings = [(f"setting {PREFIX}{name.upper()}", ["read"]) for name in Settings.model_fields]
    surface = defaultdict(set)
    for part in (python(), commands(), settings, routes(), frames(), packs(), await served()):
        for subject, facts in part:
            surface[subject].update(facts)
    return {subject: facts for subject, facts in surface.items() if facts}


def listed():
    lines = [line.partition(" | ") for line in FILE.read_text().splitlines()]
    return {subject: set(facts.split(", ")) for subject, _, facts in lines}


def lacking(some, others):
    """Return the lines of the surface that are in `some` and not in `others`."""
    left = {subject: facts - others.get(subject, set()) for subject, facts in some.items()}
    return [f"{name} | {', '.join(sorted(left[name]))}" for name in sorted(left) if left[name]]


if __name__ == "__main__":
    merged = defaultdict(set, listed())
    for subject, facts in asyncio.run(current()).items():
        merged[subject] |= facts
    FILE.write_text("".join(f"{line}\n" for line in lacking(merged, {})))
