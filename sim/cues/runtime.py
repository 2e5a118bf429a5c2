"""Runs client trees in a small local match, on proxies of the units that a client sees."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import final

from sim.combat.buff import NEVER, Buff
from sim.combat.buff_definition import BuffDefinition
from sim.combat.skill_definition import SkillDefinition
from sim.core.errors import ContentFault
from sim.events import Event
from sim.level.definition import LevelDefinition
from sim.match import Match
from sim.model.signals import SignalKind, make_signal
from sim.model.stats import StatSheet
from sim.model.unit_definition import UnitDefinition
from sim.nodes.effects.modifiers import Cue
from sim.pack import Pack
from sim.trees.blackboard import Blackboard, BlackboardKey
from sim.trees.plain_values import plain_value
from sim.trees.tree import Tree
from sim.units.unit import Unit


@final
class CueRuntime:
    """Runs client trees and their timers, and nothing else. Its methods may raise `LimitError`."""

    def __init__(self, pack: Pack, tick_rate: int, tick: int) -> None:
        self.match = Match(pack, LevelDefinition("stage"), tick_rate=tick_rate)
        self.match.clock.now = tick

    def make_proxy_unit(self, definition: UnitDefinition, id: int) -> Unit:
        """Make a unit with no skills, buffs or AI at work, and in no roster."""
        unit = Unit(self.match, definition)
        unit.id = id
        unit.seen_by = -1
        unit.blackboard.values = definition.keys.copy()
        # A list of its own, since a replica changes it in place.
        unit.stats = unit.total_stats(StatSheet(len(unit.stats)))
        return unit

    def make_proxy_buff(
        self, unit: Unit, definition: BuffDefinition, stacks: int, source: Unit | None
    ) -> Buff:
        """Make a buff for expressions to read. None of its effects acts."""
        buff = Buff(self.match, definition)
        buff.holder = unit
        buff.target = unit
        buff.caster = source
        buff.skill = definition.skill
        buff.stacks = stacks
        buff.expiries = [NEVER]
        return buff

    def name_if_on(self, cue: Cue, buff: Buff) -> str | None:
        """Return the name of a buff's cue, or None if the cue is not to be shown now."""
        buff.buff = buff  # only meanwhile, since it is a cycle
        try:
            return cue.name.text(buff) if cue.when is None or cue.when.test(buff) else None
        except ContentFault as fault:
            self.match.report_fault(cue, fault)
            return None
        finally:
            buff.buff = None

    def copy_keys(
        self, blackboard: Blackboard, keys: Iterable[BlackboardKey], sent: Mapping[str, object]
    ) -> None:
        """Write the synced keys that a client was sent, but for those that hold units."""
        for key in keys:
            if key.sync != "none" and key.type_name not in ("unit", "units"):
                value = sent.get(key.name)
                with suppress(ValueError):  # the client's pack may be another than the server's
                    blackboard.write(key, key.default if value is None else plain_value(key, value))

    def start(self, unit: Unit, skill: SkillDefinition) -> Tree | None:
        """Start a skill's client tree on the unit, if the skill has one."""
        if skill.client is None:
            return None
        scope = unit.own_scope()
        scope.skill = skill
        tree = unit.trees.start(skill.client, scope)
        tree.loops = True
        self.match.cascade.settle()
        return tree

    def send_signal(self, unit: Unit, kind: SignalKind, values: list[object]) -> None:
        unit.trees.send(make_signal(self.match, kind, values))
        self.match.cascade.settle()

    def has_timers(self) -> bool:
        return self.match.clock.armed > 0

    def run_to(self, tick: int) -> None:
        """Advance the clock to `tick`, and fire the timers on the way."""
        clock = self.match.clock
        while clock.now < tick and clock.armed > 0:
            clock.now += 1
            clock.fire_due()
        clock.now = max(clock.now, tick)

    def take_events(self) -> list[Event]:
        """Return the cues played, and the faults met, since the last call."""
        events = self.match._events
        self.match._events = []
        return events
