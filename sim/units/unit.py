"""Defines `Unit`: its health, stats and place. Its orders, skills and buffs are its parts."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final, cast, final

from sim.combat.buff_list import BuffList
from sim.combat.rewind import RewindHistory
from sim.core.clock import ORDINARY, Timer
from sim.core.geometry import Point
from sim.core.scope import Scope
from sim.core.state import EMPTY_DICT, EMPTY_LIST
from sim.events import LEVEL_UP
from sim.model.entity import (
    ENTITY_CACHES,
    HEALTH_CHANGED,
    JUMPED,
    MOTION_CHANGED,
    RESOURCES_CHANGED,
    SIGHT_CHANGED,
    STATES_CHANGED,
    STATS_CHANGED,
    Entity,
)
from sim.model.motion import WALK, Motion
from sim.model.rules import HISTORY, TRAVEL
from sim.model.signals import LEVELED_UP, Signal, SignalKind, make_signal
from sim.model.stats import (
    ATTACK_RANGE,
    HEALTH_REGEN,
    MAX_HEALTH,
    MOVE_SPEED,
    PHASED,
    SIGHT_RANGE,
    UNSTOPPABLE,
    StatSheet,
)
from sim.model.unit_definition import UnitDefinition
from sim.trees.blackboard import Blackboard
from sim.trees.manager import RuntimeTreeManager
from sim.trees.node import FAILURE
from sim.trees.tree import Tree
from sim.units import stat_totals
from sim.units.attachment import Attachment, detach
from sim.units.displacement import land_beside_wall, run_on, stop_at_wall
from sim.units.history import History
from sim.units.orders import Orders
from sim.units.skill_book import SkillBook
from sim.units.travel import report_jump
from sim.world.placement import room_on_own_side, way_out

if TYPE_CHECKING:
    from sim.match import Match
    from sim.world.terrain import Obstacle

_LIFETIME: Final = "lifetime"
_LONG_AGO: Final = -1_000_000_000


@final
class Unit(Entity):
    """Holds a hero, minion, structure or summon: its health, stats, resources and parts."""

    UNSAVED: ClassVar[tuple[str, ...]] = (
        *(*ENTITY_CACHES, "stats", "resources"),
        *("cell", "sight", "attack_range", "clearance"),
    )

    def __init__(self, match: Match, definition: UnitDefinition) -> None:
        super().__init__(match, RuntimeTreeManager(match))
        # What every tick reads comes first, where it shares the entity's cache lines.
        self.is_active = False
        self.has_ai = True
        self.is_bot = False
        self.keeps_corpse = False
        self.is_controllable = False  # for a summon: whether its owner's player may order it
        self.cell = -1
        self.sight = 0.0
        self.attack_range = 0.0
        self.health = 0.0
        self.orders = Orders(match)
        self.definition = definition
        self.blackboard = Blackboard(match)
        self.tags = definition.tags
        self.radius = definition.radius
        self.clearance = definition.clearance
        # Where its last dash or knock would end but for walls. None for a leap, which clears them.
        self.dash_goal: Point | None = None
        self.attachment: Attachment | None = None  # while another unit carries it
        self.always_visible = definition.always_visible
        self.level = 1
        self.experience = 0.0
        self.stats = match.pack.stats.defaults  # replaced and never changed, so units can share it
        self.resources = [0.0] * len(match.pack.stats.resources)
        self.base_overrides: dict[str, float] = EMPTY_DICT
        # By each maximum that buffs hold down: how far, and how much that took from the unit.
        self.cuts: dict[str, list[float]] | None = None
        # During a `borrow`: the other unit's definition and base stats.
        self.form = definition
        self.borrowed_base: dict[str, float] | None = None
        self.buffs = BuffList(match)
        self.skills = SkillBook(match)
        self.items: list[str] = EMPTY_LIST
        self.summons: list[Unit] = EMPTY_LIST
        self.clone_of: Unit | None = None
        self.remains_of = 0  # for a summon: the id of the dead unit that it stands for
        self.remains_of_team_id = 0  # and the id by which its owner's team knew that unit
        self.ai_trees: list[Tree] = []
        self.killer: Unit | None = None
        self.last_attacker: Unit | None = None
        self.damaged_tick = _LONG_AGO
        # By a unit's id: when it last hurt or aided this one. Both are kept only if the pack asks.
        self.touches: dict[str, int] | None = None
        self.history: History | None = None
        self.rewind_history: RewindHistory | None = None  # if a skill of the pack has `rewind_ms`
        self.travelled_from: Point | None = None  # while it lives, if the pack listens for `moved`
        self.counts_as_kill: bool | None = None  # in place of its document's
        self.kills = 0
        self.deaths = 0
        self.damage_dealt = 0.0
        self.lifetime: Timer | None = None
        self.regeneration: Timer | None = None

    def as_unit(self) -> Unit | None:
        return self

    def kind_name(self) -> str:
        return self.definition.id

    def despawn(self) -> None:
        self.match.roster.remove(self)

    def seat_id(self) -> int:
        """Return the number of the seat whose player controls this unit, or 0 if none does."""
        id = self.owner.id if self.is_controllable and self.owner is not None else self.id
        return id if id <= len(self.match.seats) else 0

    def own_scope(self) -> Scope:
        """Make a scope with this unit as its caster and holder."""
        scope = Scope(self.match)
        scope.caster = self
        scope.holder = self
        return scope

    def listens_for(self, kind: SignalKind) -> bool:
        """Tell whether anything listens for a built-in signal, which else need not be made."""
        return (self.trees.signal_mask | self.buffs.signal_mask) & kind.bit != 0

    def receive_signal(self, signal: Signal) -> None:
        self.buffs.receive_signal(signal)
        self.trees.send(signal)

    def send_signal(
        self, kind: SignalKind, values: list[object], other: Entity | None = None
    ) -> None:
        if self.listens_for(kind):
            self.receive_signal(make_signal(self.match, kind, values, other))

    def restart_ai(self) -> None:
        """Restart the AI tree, and the bots' trees, that the unit should have now."""
        for tree in self.ai_trees:
            tree.dispose()
        self.ai_trees = []
        wanted = [self.definition.ai] if self.has_ai else []
        if self.is_bot:
            wanted += [self.match.level.bot, self.definition.bot]
        for definition in wanted:
            if definition is not None and self.alive:
                tree = self.trees.start(definition, self.own_scope())
                tree.loops = True
                self.ai_trees.append(tree)

    def max_health(self) -> float:
        return self.stats[MAX_HEALTH]

    def base_stat(self, index: int) -> float:
        return stat_totals.base_stat(self, index, stat_totals.growth_factor(self))

    def total_stats(self, sheet: StatSheet) -> list[float]:
        return stat_totals.total_stats(self, sheet)

    def recompute(self) -> None:
        """Derive stats and states from the base and the live buffs."""
        if self.gone:
            return
        sheet = self.buffs.stat_sheet()
        states = sheet.states
        if states & UNSTOPPABLE != 0:
            states &= ~self.match.pack.rules.control
        old = self.stats
        stats = self.total_stats(sheet)
        if stats != old:
            self.stats = self.match.roster.shared_stats(self.definition, stats)
            self._stats_changed(old, sheet)
        elif self.cuts is not None or sheet.set_to or sheet.lowered_add or sheet.lowered_percent:
            self._fit_to_maxima(old, sheet)  # a cut may be deeper, or shallower, all the same
        if sheet.revealed_to != self.revealed_to:
            self.revealed_to = sheet.revealed_to
            self.mark_changed(SIGHT_CHANGED)
        if states != self.states:
            gained = states & ~self.states
            self.states = states
            self.mark_changed(STATES_CHANGED)
            self.skills.interrupt(gained)
            self.orders.on_control_changed()

    def _stats_changed(self, old: list[float], sheet: StatSheet) -> None:
        self.mark_changed(STATS_CHANGED)
        self.rebuild()
        self._fit_to_maxima(old, sheet)
        if self.stats[MOVE_SPEED] != old[MOVE_SPEED]:
            self.orders.replan()
        self.keep_regenerating()

    def _fit_to_maxima(self, old: list[float], sheet: StatSheet) -> None:
        """Adjust health and resources to their maxima, which were as in `old`."""
        health = stat_totals.amount_under_new_maximum(
            self, sheet, MAX_HEALTH, old[MAX_HEALTH], self.health, True
        )
        if self.alive:
            self.set_health(health)
        for index, resource in enumerate(self.match.pack.stats.resources):
            stat = resource.max_stat
            amount = stat_totals.amount_under_new_maximum(
                self, sheet, stat, old[stat], self.resources[index], resource.starts_full
            )
            self.set_resource(index, amount)

    def set_alive(self, is_alive: bool) -> None:
        self.alive = is_alive
        self.match.roster.life_changes += 1

    def set_health(self, health: float) -> None:
        health = min(max(0.0, health), self.stats[MAX_HEALTH])
        if health != self.health:
            self.health = health
            self.mark_changed(HEALTH_CHANGED)
            self.keep_regenerating()

    def set_resource(self, index: int, amount: float) -> None:
        most = self.stats[self.match.pack.stats.resources[index].max_stat]
        amount = max(0.0, min(amount, most))
        if amount != self.resources[index]:
            self.resources[index] = amount
            self.mark_changed(RESOURCES_CHANGED)
            self.keep_regenerating()

    def refill(self) -> None:
        """Fill health, and each resource that starts full."""
        self.set_health(self.max_health())
        stat_totals.forget_taken(self, MAX_HEALTH)
        for index, resource in enumerate(self.match.pack.stats.resources):
            if resource.starts_full:
                self.set_resource(index, self.stats[resource.max_stat])
                stat_totals.forget_taken(self, resource.max_stat)

    def begin_history(self) -> None:
        """Start the records of a new life, if the pack reads units' pasts or their travel."""
        self.rewind_history = None
        if self.alive and self.match.pack.rules.tracks(TRAVEL, self.match.level):
            self.travelled_from = self.position()
        if self.match.pack.rules.tracks(HISTORY, self.match.level):
            self.history = History(self.match)
            self.history.begin(self)

    def keep_regenerating(self) -> None:
        """Arm the next pulse if it would change anything, so that a full unit costs nothing."""
        if self.regeneration is not None or self.gone or not self.match.level.regeneration:
            return
        stats = self.stats
        wanted = self.alive and stats[HEALTH_REGEN] > 0.0 and self.health < stats[MAX_HEALTH]
        for index, resource in enumerate(self.match.pack.stats.resources):
            rate = stats[resource.regen_stat]
            if rate != 0.0:
                goal = stats[resource.max_stat] if rate > 0.0 else 0.0
                wanted = wanted or self.resources[index] != goal
        if wanted:
            clock = self.match.clock
            due = clock.now + clock.ticks(self.match.pack.rules.regeneration_ms)
            self.regeneration = clock.arm(due, ORDINARY, self)

    def set_lifetime(self, ms: float) -> None:
        """Have the unit despawn after `ms`."""
        clock = self.match.clock
        self.lifetime = clock.arm(clock.now + clock.ticks(ms), ORDINARY, self, _LIFETIME)

    def on_timer(self, timer: Timer) -> None:
        if timer.purpose == _LIFETIME:
            self.despawn()
            return
        seconds = self.match.pack.rules.regeneration_ms / 1000.0
        if self.alive:
            self.set_health(self.health + max(0.0, self.stats[HEALTH_REGEN]) * seconds)
        for index, resource in enumerate(self.match.pack.stats.resources):
            gain = self.stats[resource.regen_stat] * seconds
            self.set_resource(index, self.resources[index] + gain)
        self.regeneration = None
        self.keep_regenerating()

    def gain_experience(self, amount: float) -> None:
        needed = self.match.level.experience
        self.experience += amount
        self.mark_changed(RESOURCES_CHANGED)
        while self.level <= len(needed) and self.experience >= needed[self.level - 1]:
            self.experience -= needed[self.level - 1]
            self.level += 1
            self.mark_changed(STATS_CHANGED)
            self.skills.grant_points_for(self.level)
            self.recompute()
            self.buffs.reevaluate_permanent()
            self.match.emit(LEVEL_UP, self, None, [self.level])
            self.send_signal(LEVELED_UP, [float(self.level)])

    def set_motion(self, motion: Motion | None) -> None:
        """Replace the unit's motion. The old motion first brings it to its place on this tick."""
        old = self.motion
        if old is None and motion is None:
            return
        self.sync_position()
        self.motion = motion
        self.mark_changed(MOTION_CHANGED)
        if old is not None and old.completion is not None:
            old.completion.resolve(FAILURE)
        self.match.roster.activate(self)

    def sync_position(self) -> Point:
        """Bring the unit's position up to this tick, even before movement, and return it."""
        if self.motion is not None:
            self.motion.advance(self)
            self.match.grid.moved(self)
        return self.position()

    def jump_to(self, point: Point) -> None:
        """Put the unit on the walkable point nearest to `point`, at once, and off any carrier."""
        detach(self)
        self._land_on(self.match.terrain.nearest_walkable(point, self.clearance))

    def _land_on(self, landing: Point) -> None:
        self.set_motion(None)
        start = self.position()
        self.x = landing.x
        self.y = landing.y
        self.match.grid.moved(self)
        self.mark_changed(MOTION_CHANGED | JUMPED)
        report_jump(self, start)
        self.orders.on_displaced()

    def on_wall_raised(self, wall: Obstacle) -> None:
        """Step out from under a new wall, or change a dash or leap that it is in the way of."""
        if self.attachment is not None:
            return
        motion = self.motion
        here = self.position()
        if motion is not None and motion.kind != WALK and self.dash_goal is None:
            land_beside_wall(self, motion, wall)
        elif self.alive and wall.obstructs(here, here, self.clearance):
            # With no room on its own side, the unit stays under the wall until that falls.
            room = way_out(self.match.terrain, wall, here, self.clearance)
            self._land_on(here if room is None else room)
        elif motion is not None and motion.kind != WALK:
            stop_at_wall(self, motion, wall)

    def on_wall_fallen(self, wall: Obstacle) -> None:
        """Run on if the wall had cut a dash short, or take the room that the unit had lacked."""
        if self.attachment is not None:
            return
        motion = self.motion
        terrain = self.match.terrain
        if motion is not None and motion.kind != WALK and motion.points[0] != motion.points[-1]:
            run_on(self, motion, wall)
        elif self.alive and wall.wall_index.box.gap(self.x, self.y) < 10.0 * self.clearance:
            if not terrain.is_walkable(self.x, self.y, self.clearance):
                room = room_on_own_side(terrain, self.position(), self.clearance)
                if room is not None:
                    self._land_on(room)

    def save_named(self) -> dict[str, object] | None:
        table = self.match.pack.stats
        stats: dict[str, object] = {}
        for index, value in enumerate(self.stats):
            if value != table.defaults[index]:
                stats[table.names[index]] = value
        resources = {each.name: self.resources[at] for at, each in enumerate(table.resources)}
        saved: dict[str, object] = {"stats": stats, "resources": resources}
        if self.states > PHASED:  # the bit of a pack's own state depends on those before it
            saved["states"] = self.match.pack.rules.state_names(self.states)
        return saved

    def load_named(self, saved: dict[str, object]) -> None:
        table = self.match.pack.stats
        stats = table.defaults.copy()
        for name, value in cast(dict[str, float], saved["stats"]).items():
            stats[table.index[name]] = value
        stat_totals.share_equal_values(stats, self.definition.base)
        self.stats = self.match.roster.shared_stats(self.definition, stats)
        for name, value in cast(dict[str, float], saved["resources"]).items():
            self.resources[table.resource_index[name]] = value
        if "states" in saved:
            self.states = self.match.pack.rules.state_bits(cast(list[str], saved["states"]))

    def tag_if_clone(self) -> None:
        """Give a clone its tags. It passes for a hero, but its death earns nothing as one."""
        if self.clone_of is not None:
            kept = [tag for tag in self.definition.tags if tag != "hero" or self.deaths == 0]
            self.tags = [*kept, "clone"]

    def rebuild(self) -> None:
        self.tag_if_clone()
        self.sight = self.stats[SIGHT_RANGE]
        self.attack_range = self.stats[ATTACK_RANGE]
        vision = self.match.vision
        vision.longest_sight = max(vision.longest_sight, self.sight)
