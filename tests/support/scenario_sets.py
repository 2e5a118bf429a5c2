"""Builds and runs short scenarios, many to a pack, since loading a pack is slow."""

import textwrap
from dataclasses import dataclass

from content.scenarios.runner import ScenarioRun
from support.packs import loaded_from

UNITS = """
units:
  a: {unit: dummy, team: 1, at: [0, 0]}
  b: {unit: dummy, team: 1, at: [200, 0]}
  c: {unit: dummy, team: 2, at: [400, 0]}
"""

# Logs how the node in its place ends, and then rests, so that the looping tree runs only once.
JUDGED = """
tree:
  type: sequence
  children:
    - type: selector
      children:
        - {type: sequence, children: [NODE, {type: log, message: success}]}
        - {type: log, message: failure}
    - {type: wait_until_stopped}
"""


def scenario(id, body, judge=None):
    """Return a scenario's YAML, with the units a, b and c unless `body` names its own."""
    body = textwrap.dedent(body)
    units = "" if "\nunits:" in f"\n{body}" else UNITS
    tree = "" if judge is None else JUDGED.replace("NODE", " ".join(judge.split()))
    return f"---\nkind: scenario\nid: {id}\n{units}{tree}\n{body}\n"


def steps(*steps, log=None, until_ms=6000, more=""):
    """Return the YAML of steps, each given as "MS UNIT VERB ARGUMENT" or "MS ? EXPECTATION"."""
    verbs = {
        "kill": "do: {{type: kill, target: {unit}}}",
        "put": "do: {{type: teleport, units: {unit}, to: {rest}}}",
    }
    lines = []
    for step in steps:
        ms, unit, said = step.split(" ", 2)
        verb, _, rest = said.partition(" ")
        order = verbs.get(verb, "{verb}: {rest}").format(unit=unit, verb=verb, rest=rest)
        what = f'expect: "{said}"' if unit == "?" else f"unit: {unit}, {order}"
        lines.append(f"{{at_ms: {ms}, {what}}}")
    logged = "" if log is None else f"expect_log: [[{log}]]\n"
    timing = f"steps: [{', '.join(lines)}]\nuntil_ms: {until_ms}\n"
    return f"blackboard: {{taker: 0}}\n{timing}{logged}{textwrap.dedent(more)}\n"


@dataclass
class ScenarioResult:
    match: object
    events: list
    failures: list

    def told(self, type_name):
        """Return the level events of a type, as (tick, state), or (tick, result) for an end."""
        return [
            (event["tick"], event.get("state", event.get("result")))
            for event in self.events
            if event["event"].startswith("level_event") and event["type"] == type_name
        ]


class ScenarioSet:
    def __init__(self, *documents):
        self.text = "".join(documents)
        lines = self.text.splitlines()
        self.ids = [lines[at + 1][4:] for at, line in enumerate(lines) if line == "kind: scenario"]

    def run(self, id):
        loaded = loaded_from(self.text)
        return ScenarioRun(loaded.pack, next(each for each in loaded.scenarios if each.id == id))

    def play(self, id):
        run = self.run(id)
        events = []
        while not run.is_over():
            events += [event.as_dict() for event in run.advance()]
        return ScenarioResult(run.match, events, run.finish().failures)

    def check(self, id):
        played = self.play(id)
        assert played.failures == []
        assert [event for event in played.events if event["event"] == "fault"] == []
