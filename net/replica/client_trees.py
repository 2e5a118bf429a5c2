"""Runs a pack's client trees on a view's events, and evaluates the cues of the view's buffs."""

from __future__ import annotations

from net.protocol.values import centimetres
from net.replica.cue_inputs import cue_inputs
from net.replica.lasting_cues import BuffCue
from net.replica.proxy_units import ProxyUnits
from net.replica.record_reader import Fields
from net.replica.view import BuffView, View
from sim import Pack
from sim.core.errors import LimitError
from sim.core.geometry import Point
from sim.core.teardown import Teardown
from sim.cues.runtime import CueRuntime
from sim.events import CUE, FAULT
from sim.expressions.base import Constant
from sim.model.signals import SYNCED_SIGNALS
from sim.nodes.effects.modifiers import Cue


class ClientTrees:
    """Holds the client trees of one view, from a snapshot on. A passed limit stops them all."""

    def __init__(self, pack: Pack, view: View) -> None:
        self.view = view
        self.inputs = cue_inputs(pack)
        self.runtime = CueRuntime(pack, view.tick_rate, view.tick)
        self.proxies = ProxyUnits(self.runtime, self.inputs, view)
        self.has_failed = False
        self._pack = pack
        self._status_count = -1  # the view's, when the trees were last started
        self._failure: list[Fields] = []  # until it is taken

    def run(self, events: list[Fields], tick: int) -> None:
        """Fire the timers up to `tick`, and then give the trees a frame's events."""
        if self.has_failed:
            return
        self.proxies.begin_tick(tick)
        try:
            if self.runtime.has_timers():
                self.proxies.refresh()
            self.runtime.run_to(tick)
            if any(map(self._changes_keys, events)):
                self._copy_keys()
            if self._status_count != self.view.status_count:
                self._status_count = self.view.status_count
                self._start_trees_in_view()
            for event in events:
                if event["event"] == "skill_cast":
                    self._start(event["unit"], event["skill"])
                if event["event"] in self.inputs.events:
                    self._send(event)
            if self.view.departed:
                self.proxies.drop_departed()
        except LimitError as error:
            self._fail(error)

    def close(self) -> None:
        """Free the trees without a garbage collection. Nothing may be run or read afterwards."""
        units = [proxy.unit for proxy in self.proxies.by_id.values()]
        Teardown([self.runtime.match, *units]).finish()

    def _fail(self, error: LimitError) -> None:
        self.has_failed = True
        tick = self.runtime.match.clock.now
        self._failure = [
            {"event": "client_fault", "tick": tick, "origin": "", "message": str(error)}
        ]

    def _changes_keys(self, event: Fields) -> bool:
        name: str = event["event"]
        return (
            event["key"] in self.inputs.key_names if name == "key_changed" else name == "snapshot"
        )

    def _copy_keys(self) -> None:
        """Give client trees the synced keys of the level and of the units that they know."""
        match = self.runtime.match
        self.proxies.refresh()
        if (level := self._pack.levels.get(self.view.level)) is not None:
            self.runtime.copy_keys(match.blackboard, level.keys.values(), self.view.keys)
        self.proxies.copy_keys()
        match.cascade.settle()

    def _start_trees_in_view(self) -> None:
        """Start the client trees of every unit in view.

        Another player's granted skills are not sent, so the skills are those of the kind and form.
        """
        skills = self.inputs.skills_by_unit
        for entity in self.view.entities.values():
            if entity.kind in skills and entity.type == "unit":
                for skill in skills[entity.kind]:
                    self._start(entity.id, skill)
            if entity.form in skills and entity.form != entity.kind:
                for skill in skills[entity.form]:
                    self._start(entity.id, skill)

    def _start(self, id: int, skill: str) -> None:
        proxy = self.proxies.find(id) if skill in self.inputs.trees else None
        if proxy is not None and skill not in proxy.skills:
            proxy.skills.add(skill)
            self.proxies.refresh()
            self.runtime.start(proxy.unit, self._pack.skills[skill])

    def _send(self, event: Fields) -> None:
        kind = SYNCED_SIGNALS[event["event"]]
        named = dict.fromkeys(event.get(role) for role in ("unit", "source", "target", "killer"))
        for id in named:
            proxy = self.proxies.by_id.get(id or 0)
            if proxy is not None and any(
                kind in tree.definition.listeners for tree in proxy.unit.trees.trees
            ):
                self.proxies.refresh()
                values = [self._value(type, event.get(name)) for name, type in kind.fields.items()]
                self.runtime.send_signal(proxy.unit, kind, values)

    def _value(self, type_name: str, value: object) -> object:
        if isinstance(value, list):
            return Point(float(value[0]), float(value[1]))
        if type_name == "unit":
            proxy = self.proxies.find(value if isinstance(value, int) else None)
            return None if proxy is None else proxy.unit
        return float(value) if type_name == "number" and isinstance(value, int) else value

    def cues_of_view(self) -> list[BuffCue]:
        """List the cues that the buffs in view have on."""
        entities = self.view.entities
        return self.cues_of({id: each.buffs for id, each in entities.items() if each.buffs})

    def cues_of(self, buffs_by_unit: dict[int, dict[int, BuffView]]) -> list[BuffCue]:
        """List the cues that these buffs have on."""
        if self.has_failed:
            return []
        cues_by_buff = self.inputs.cues_by_buff
        try:
            return [
                (unit, instance, cue.kind, name)
                for unit, buffs in buffs_by_unit.items()
                for instance, buff in buffs.items()
                for cue in cues_by_buff.get(buff.buff, ())
                if (name := self._name_if_on(cue, unit, buff)) is not None
            ]
        except LimitError as error:
            self._fail(error)
            return []

    def _name_if_on(self, cue: Cue, unit: int, buff: BuffView) -> str | None:
        if cue.when is None and isinstance(cue.name, Constant):
            return str(cue.name.constant)
        self.proxies.refresh()
        holder, source = self.proxies.find(unit), self.proxies.find(buff.source)
        if holder is None:
            return None
        caster = None if source is None else source.unit
        definition = self._pack.buffs[buff.buff]
        proxy = self.runtime.make_proxy_buff(holder.unit, definition, buff.stacks, caster)
        return self.runtime.name_if_on(cue, proxy)

    def take_cues(self) -> list[Fields]:
        """Return the `cue` and `client_fault` events since the last call."""
        if self.has_failed:
            failure, self._failure = self._failure, []
            return failure
        played: list[Fields] = []
        for event in self.runtime.take_events():
            fields: Fields = event.as_dict()
            if event.kind is CUE:
                at = fields["at"] and [centimetres(part) for part in fields["at"]]
                played.append({**fields, "at": at, "state": "once"})
            elif event.kind is FAULT:
                told = {key: fields[key] for key in ("tick", "origin", "message")}
                played.append({"event": "client_fault", **told})
        return played
