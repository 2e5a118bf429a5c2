"""Carries out a unit's one standing order on each tick."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from sim.combat.attack import AttackCycle, can_be_attacked
from sim.combat.skill_definition import INTERRUPT_MOVE, LOCKS_MOVE
from sim.core.geometry import EAST, Point, direction, distance, length, shifted
from sim.core.state import EMPTY_LIST, State
from sim.model.entity import MOTION_CHANGED
from sim.model.motion import WALK, Motion, path_length, plan_motion
from sim.model.stats import FEARED, MOVE_SPEED, TAUNTED, UNSTOPPABLE
from sim.trees.node import FAILURE, SUCCESS
from sim.units.attachment import detach, detach_from_all
from sim.units.displacement import report_wall_impact
from sim.units.navigator import Navigator
from sim.units.steering import steer_ahead
from sim.units.targeting import attack_reach, can_reach, nearest_enemy
from sim.world.crowding import must_put_off_sidestep, sidestep_for
from sim.world.sliding import heading_of
from sim.world.terrain import Obstacle, Terrain

if TYPE_CHECKING:
    from sim.match import Match
    from sim.trees.completion import Completion
    from sim.units.unit import Unit

IDLE: Final = 0
MOVE: Final = 1
ATTACK: Final = 2
ATTACK_MOVE: Final = 3
CHASE: Final = 4
APPROACH: Final = 5  # to cast the skill that the unit's skill book holds ready
STEER: Final = 6

_ACQUIRE_EVERY_MS: Final = 250.0
_BLOCKED_RETRY_MS: Final = 500.0
_NEVER: Final = 1 << 60
_WALK_PER_WAIT: Final = 4  # a pursuer that waited for its path keeps it so many times as long


@final
class Orders(State):
    """Holds a unit's standing order, and walks and attacks to carry it out."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.unit: Unit | None = None  # None again once the unit has gone
        self.kind = IDLE
        self.target: Unit | None = None
        self.waypoints: list[Point] = EMPTY_LIST
        self.within = 0.0
        self.heading = EAST  # while it steers
        self.completion: Completion | None = None
        self.attacks = AttackCycle(match)
        # Where the current walk was meant to end, or None if it needs planning.
        self._goal: Point | None = None
        self._sidestepping = False
        self._has_free_spot = False
        self._feared_or_taunted = False
        self._is_ai_suspended = False
        self._next_scan_tick = 0
        self._next_plan_tick = 0
        self._navigator: Navigator | None = None  # only while a search outlasts its tick

    def give(
        self,
        kind: int,
        target: Unit | None,
        waypoints: list[Point],
        within: float = 0.0,
        completion: Completion | None = None,
    ) -> None:
        """Replace the standing order. The old order's `Completion` fails."""
        unit = self.unit
        if unit is None:
            return
        same_attack = kind == ATTACK and target is self.attack_target()
        self._finish(FAILURE)
        self.kind = kind
        self.target = target
        self.waypoints = waypoints.copy() or EMPTY_LIST
        self.within = within
        self.completion = completion
        self._next_scan_tick = 0
        if not same_attack and not self._feared_or_taunted:
            self.attacks.cancel()
            self.replan()
        if kind != IDLE:
            unit.skills.interrupt(INTERRUPT_MOVE)
        self.match.roster.activate(unit)

    def stop(self) -> None:
        self.give(IDLE, None, [])

    def steer(self, direction: Point) -> None:
        """Walk that way until another order, or stop for `[0, 0]`."""
        heading = heading_of(direction)
        if heading is None:
            self.stop()
        elif self.kind != STEER or heading != self.heading:
            self.give(STEER, None, [])
            self.heading = heading

    def suspend_ai(self, is_steered_by_player: bool) -> None:
        """Stop a summon's `ai` until its player's order is done, or the `ai` would replace that."""
        unit = cast("Unit", self.unit)
        is_steered_by_ai = self.kind == STEER and not is_steered_by_player
        has_order = self.kind != IDLE and self.completion is None and not is_steered_by_ai
        if unit.ai_trees and (has_order or unit.skills.casts):
            for tree in unit.ai_trees:
                tree.dispose()
            unit.ai_trees = []
            self._is_ai_suspended = True
            if is_steered_by_ai:
                self.stop()
            self.match.roster.activate(unit)

    def halt(self) -> None:
        """Drop the order and every motion, as death and teleports do."""
        self.stop()
        self.attacks.cancel()
        self._cancel_searches()
        unit = self.unit
        if unit is not None:
            unit.set_motion(None)
            if not unit.alive:
                detach_from_all(unit)

    def abandon(self, completion: Completion) -> None:
        """Drop the order, because the node that gave it was aborted.

        The walk or swing in hand ends at the next step, so a node that takes over with the same
        target doesn't start it again.
        """
        if self.completion is completion:
            cast("Unit", self.unit).skills.approaching = None
            self.completion = None
            self.kind = IDLE
            self.waypoints = EMPTY_LIST

    def attack_target(self) -> Unit | None:
        return None if self.kind in (MOVE, CHASE, APPROACH) else self.target

    def replan(self) -> None:
        """Have the path planned again at the next step."""
        self._goal = None
        self._sidestepping = False
        self._next_plan_tick = 0

    def put_off_steering(self, until_tick: int | None) -> None:
        """Plan no stretch of a steered walk before that tick, or with None, before `replan`."""
        self._next_plan_tick = _NEVER if until_tick is None else until_tick

    def is_steering_put_off(self) -> bool:
        return self._goal is not None and self._next_plan_tick == _NEVER

    def on_displaced(self) -> None:
        """Plan again and cancel the swing, after the unit was moved other than by walking."""
        self.replan()
        self._cancel_searches()
        self._has_free_spot = False
        self.attacks.cancel()
        if self.unit is not None:
            self.match.roster.activate(self.unit)

    def on_arrived(self, motion: Motion) -> None:
        if motion.kind != WALK:
            unit = cast("Unit", self.unit)
            if unit.attachment is None:
                report_wall_impact(unit, motion)
                self.on_displaced()
        elif self._sidestepping:
            self._sidestepping = False
            self._has_free_spot = True

    def on_control_changed(self) -> None:
        """End at once what the unit's states and cast locks now forbid."""
        unit = cast("Unit", self.unit)
        if unit.states & UNSTOPPABLE != 0:
            detach(unit)
        if not self._can_walk(unit):
            self._stop_walking(unit)
        if not self.attacks.allowed(unit):
            self.attacks.cancel()
        feared_or_taunted = unit.states & (FEARED | TAUNTED) != 0
        if feared_or_taunted != self._feared_or_taunted:
            self._feared_or_taunted = feared_or_taunted
            self.attacks.cancel()
            self.replan()
        self.match.roster.activate(unit)

    def on_wall_found(self, unit: Unit, wall: Obstacle) -> None:
        """Plan the walk again, but only if the newly seen wall blocks its path.

        Any other change of path would reveal the wall.
        """
        motion = unit.motion
        if motion is not None and motion.kind == WALK:
            if wall.obstructs_path(motion.path_left(unit), unit.clearance):
                self._drop_path(unit)

    def on_wall_gone(self, unit: Unit, wall: Obstacle) -> None:
        """Plan the walk again if the wall had moved its goal, cut it short or made it longer."""
        if self.kind == STEER:
            self.replan()
            return
        motion = unit.motion
        if motion is None or motion.kind != WALK or self._sidestepping:
            return
        goal = motion.points[-1] if self._goal is None else self._goal
        was_moved = goal not in self.waypoints and wall.is_beside(goal, unit.clearance)
        if was_moved:
            self._drop_path(unit)
            return
        navigator = Navigator(self.match) if self._navigator is None else self._navigator
        navigator.look_for_shortcut(unit, self._terrain(unit), wall, motion.path_left(unit), goal)
        self._take_shortcut(unit, navigator)

    def _take_shortcut(self, unit: Unit, navigator: Navigator) -> None:
        motion = unit.motion
        if motion is not None and navigator.take_shortcut(motion.points[-1]):
            self._drop_path(unit)
        self._navigator = None if navigator.is_idle() else navigator

    def _drop_path(self, unit: Unit) -> None:
        # Stopped where it last was, since this tick's step may lead into a new wall.
        unit.motion = None
        unit.mark_changed(MOTION_CHANGED)
        self.replan()

    def resting_place(self) -> Point | None:
        """Return the spot that the unit holds or steps to, or None while it passes through."""
        unit = cast("Unit", self.unit)
        motion = unit.motion
        if motion is None:
            return unit.position() if self._has_free_spot or unit.stats[MOVE_SPEED] <= 0.0 else None
        return motion.points[-1] if self._sidestepping else None

    def step(self, unit: Unit) -> bool:
        """Carry the order on by one tick. Return False if the unit can now rest."""
        motion = unit.motion
        if motion is not None and motion.kind != WALK and unit.attachment is None:
            return True
        if self._navigator is not None:
            self._take_shortcut(unit, self._navigator)
        if self._feared_or_taunted:
            self._obey_fear_or_taunt(unit)
            return True
        kind = self.kind
        if kind == MOVE:
            self._follow_waypoints(unit)
        elif kind == ATTACK:
            target = cast("Unit", self.target)
            if can_be_attacked(target, unit):
                self._attack(unit, target)
            else:
                self._finish(FAILURE if target.alive else SUCCESS)
        elif kind == ATTACK_MOVE:
            self._attack_move(unit)
        elif kind == STEER:
            self._steer(unit)
        elif kind != IDLE:
            self._close_in(unit)
        if self.kind != IDLE:
            return True
        self.target = None
        self.attacks.cancel()
        is_settled = self._come_to_rest(unit, None, 0.0)
        if self._is_ai_suspended:
            if unit.skills.casts:
                return True
            self._is_ai_suspended = False
            unit.restart_ai()
        return unit.motion is not None or not is_settled

    def _finish(self, status: int) -> None:
        if self.completion is not None:
            self.completion.resolve(status)
            self.completion = None
        if self.kind == APPROACH:
            cast("Unit", self.unit).skills.approaching = None
        self.kind = IDLE
        self.target = None
        self.waypoints = EMPTY_LIST

    def _follow_waypoints(self, unit: Unit) -> None:
        if unit.motion is not None and self._goal is not None:
            return
        while self.waypoints:
            goal = self._terrain(unit).nearest_walkable(self.waypoints[0], unit.clearance)
            if length(goal.x - unit.x, goal.y - unit.y) < 1e-6:
                self.waypoints.pop(0)
                self._goal = None
            elif self._walk(unit, goal):
                return
            else:
                self._finish(FAILURE)
                return
        self._finish(SUCCESS)

    def _steer(self, unit: Unit) -> None:
        """Start the next stretch of a steered walk, if the last one is over or outdated."""
        clock = self.match.clock
        if self._goal is not None and clock.now < self._next_plan_tick:
            return
        if not self._can_walk(unit):
            self._stop_walking(unit)
            return
        self._cancel_searches()
        self._has_free_spot = False
        self._goal, renew_tick = steer_ahead(unit, self._terrain(unit), self.heading)
        self.put_off_steering(renew_tick)

    def _attack_move(self, unit: Unit) -> None:
        clock = self.match.clock
        target = self.target
        if target is not None and not can_be_attacked(target, unit):
            target = None
            self._next_scan_tick = 0
        if clock.now >= self._next_scan_tick:
            self._next_scan_tick = clock.now + clock.ticks(_ACQUIRE_EVERY_MS)
            if target is None or not (self.attacks.is_swinging() or can_reach(unit, target)):
                target = nearest_enemy(unit)
        if target is not self.target:
            self.target = target
            self.attacks.cancel()
            self.replan()
        if target is None:
            self._follow_waypoints(unit)
        else:
            self._attack(unit, target)

    def _attack(self, unit: Unit, target: Unit) -> None:
        if self.attacks.is_swinging():
            return
        reach = attack_reach(unit, target)
        if unit.distance_to(target) > reach:
            if not self._sidestepping:
                self._pursue(unit, target.x, target.y, target.id)
            return
        self._come_to_rest(unit, target, reach)
        if unit.motion is None or unit.attachment is not None:
            self.attacks.try_swing(unit, target)

    def _close_in(self, unit: Unit) -> None:
        """Walk until within range, and then cast the skill that was waiting for that, if any."""
        target = self.target
        if target is not None and not (target.alive and target.is_seen_by(unit.team)):
            self._finish(FAILURE)
            return
        goal = self.waypoints[0] if target is None else target.position()
        if length(goal.x - unit.x, goal.y - unit.y) > self.within:
            self._pursue(unit, goal.x, goal.y, 0 if target is None else target.id)
            return
        command = unit.skills.approaching
        completion = self.completion
        self.completion = None
        self._finish(SUCCESS)
        self._stop_walking(unit)
        refused = command is not None and unit.skills.cast_later(command)
        if completion is not None:
            completion.resolve(FAILURE if refused else SUCCESS)

    def _obey_fear_or_taunt(self, unit: Unit) -> None:
        fleeing = unit.states & FEARED != 0
        source = unit.buffs.source_of(FEARED if fleeing else TAUNTED)
        if source is None or source is unit or not (fleeing or can_be_attacked(source, unit)):
            self._stop_walking(unit)
        elif not fleeing:
            self._attack(unit, source)
        elif unit.motion is None or self._goal is None:
            here = unit.position()
            away = shifted(
                here,
                direction(source.position(), here, unit.facing),
                self.match.pack.rules.flee_distance,
            )
            self._walk(unit, self._terrain(unit).last_clear_point(here, away, unit.clearance))

    def _pursue(self, unit: Unit, x: float, y: float, quarry_id: int) -> None:
        """Walk at a moving point, and plan again only when it has strayed from the plan."""
        goal = self._goal
        if goal is not None and unit.motion is not None:
            slack = max(60.0, 0.3 * length(x - unit.x, y - unit.y))
            if length(x - goal.x, y - goal.y) <= slack:
                return
        clock = self.match.clock
        if clock.now >= self._next_plan_tick and self._can_walk(unit):
            goal = self._terrain(unit).nearest_walkable(Point(x, y), unit.clearance)
            if not self._walk(unit, goal, quarry_id):
                self._next_plan_tick = clock.now + clock.ticks(_BLOCKED_RETRY_MS)

    def _terrain(self, unit: Unit) -> Terrain:
        return self.match.terrain.known_to(unit.team)

    def _can_walk(self, unit: Unit) -> bool:
        if unit.states != 0 and unit.states & self.match.pack.rules.blocks_move != 0:
            return False
        if unit.stats[MOVE_SPEED] <= 0.0:
            return False
        return unit.attachment is None and not unit.skills.locks(LOCKS_MOVE)

    def _walk(self, unit: Unit, goal: Point, quarry_id: int = 0) -> bool:
        """Set off, or wait for leave or a path. False if no step leads nearer to `goal`."""
        if not self._can_walk(unit):
            self._stop_walking(unit)
            return True
        path = self._path_to(unit, goal, quarry_id)
        if not path:
            unit.set_motion(None)
            self._goal = None
            return True
        if path[-1] != goal and distance(path[0], path[-1]) < 2.0:
            self._stop_walking(unit)
            return False
        unit.set_motion(plan_motion(self.match, WALK, path, unit.stats[MOVE_SPEED]))
        unit.face(path[1])
        self._goal = goal
        self._sidestepping = False
        self._has_free_spot = False
        return True

    def _path_to(self, unit: Unit, goal: Point, quarry_id: int) -> list[Point]:
        """Return the path to `goal`, or an empty list while the search for it goes on."""
        terrain = self._terrain(unit)
        here = unit.position()
        bodies = self.match.roster.bodies
        bypass = None if bodies is None else bodies.bypass(unit, terrain, goal)
        if bypass is None:
            return self._path_between(unit, terrain, here, goal, quarry_id)
        path = self._path_between(unit, bypass.terrain, bypass.start, bypass.end, quarry_id)
        return [here, *path] if path and path[0] != here else path

    def _path_between(
        self, unit: Unit, terrain: Terrain, start: Point, goal: Point, quarry_id: int
    ) -> list[Point]:
        if terrain.is_clear(start, goal, unit.clearance):
            self._cancel_searches()
            return [start, goal]
        navigator = Navigator(self.match) if self._navigator is None else self._navigator
        path = navigator.path_to(unit, terrain, start, goal, quarry_id)
        self._navigator = None if navigator.is_idle() else navigator
        if path and navigator.waited_ticks > 0:
            clock = self.match.clock
            walk_ticks = int(path_length(path) * clock.rate / unit.stats[MOVE_SPEED])
            keep_ticks = min(walk_ticks, _WALK_PER_WAIT * navigator.waited_ticks)
            self._next_plan_tick = clock.now + keep_ticks
        return path

    def _cancel_searches(self) -> None:
        if self._navigator is not None:
            self._navigator.cancel()
            self._navigator = None

    def _stop_walking(self, unit: Unit) -> None:
        self._cancel_searches()
        if unit.motion is not None and unit.motion.kind == WALK:
            unit.set_motion(None)
        self._goal = None
        self._sidestepping = False

    def _come_to_rest(self, unit: Unit, target: Unit | None, reach: float) -> bool:
        """Stop walking, or step aside if the spot is taken. False if that must wait a tick."""
        if self._sidestepping and unit.motion is not None:
            return True
        self._stop_walking(unit)
        if self._has_free_spot or not self.match.level.crowding or not self._can_walk(unit):
            return True
        if must_put_off_sidestep(unit):
            return False
        spot = sidestep_for(unit, target, reach)
        if spot is None:
            self._has_free_spot = True
        else:
            self._walk(unit, spot)
            self._sidestepping = True
        return True
