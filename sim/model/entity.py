"""Defines `Entity`, the base of units, colliders and projectiles, and its change bits."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from sim.core.clock import TimerOwner
from sim.core.geometry import EAST, Point, direction, length

if TYPE_CHECKING:
    from sim.match import Match
    from sim.model.motion import Motion
    from sim.model.signals import Signal
    from sim.trees.manager import RuntimeTreeManager
    from sim.units.unit import Unit

# The bits of `Entity.changed`: what the tick that has just run did to it.
SPAWNED: Final = 1
GONE: Final = 2
MOTION_CHANGED: Final = 4  # a motion began or was cut short; one that arrives sets nothing
JUMPED: Final = 8  # set with MOTION_CHANGED by a blink, teleport or revival
HEALTH_CHANGED: Final = 16  # health, shield or `alive`
RESOURCES_CHANGED: Final = 32  # resources or experience
STATS_CHANGED: Final = 64  # stats, level, form, team, items, or a collider's size
STATES_CHANGED: Final = 128
SKILLS_CHANGED: Final = 256
SIGHT_CHANGED: Final = 512
FACING_CHANGED: Final = 1024  # by `face`; a motion that turns the entity sets nothing
KEYS_CHANGED: Final = 2048  # a unit key that clients are sent

ENTITY_CACHES: Final = (
    "changed",
    *("last_viewer", "sighted_x", "sighted_y", "viewer_x", "viewer_y"),
    "tags",
    "always_visible",
    "swept_motion",
    "was_untargetable",
)


def id_for_team(team_ids: list[int], team: int) -> int:
    """Read a team's entry in a list of ids by team, or 0 if it has none."""
    return team_ids[team] if team < len(team_ids) else 0


class Entity(TimerOwner):
    """Base of all that has a place on the map, a team and trees of its own."""

    def __init__(self, match: Match, trees: RuntimeTreeManager) -> None:
        self.match = match
        self.trees = trees
        self.id = 0
        self.team_ids: list[int] = []  # by team: the id its players are told. See `TeamIds`
        self.in_view = 0  # a bit for each seated team that had it in view when the last tick ended
        self.facing = EAST
        self.owner: Unit | None = None
        self.tags: list[str] = []
        self.changed = 0
        # These two say how the tick began, for the sweep of projectiles, and are cleared after it.
        self.swept_motion: Motion | None = None
        self.was_untargetable = False
        self.is_disguised = False  # true of a clone and its model. See `TeamIds.disguise`
        # Every tick reads the attributes below. They lie together, to fill few cache lines.
        self.team = 0
        self.x = 0.0
        self.y = 0.0
        self.radius = 0.0
        self.motion: Motion | None = None
        self.states = 0
        self.seen_by = 0  # a bit for each team
        self.revealed_to = 0  # and for each that sees it wherever it is
        self.last_viewer: Unit | None = None
        # The ends of the last line of sight to it that the fixed map left clear.
        self.sighted_x = math.inf
        self.sighted_y = 0.0
        self.viewer_x = 0.0
        self.viewer_y = 0.0
        self.alive = True
        self.gone = False
        self.always_visible = False

    def as_unit(self) -> Unit | None:
        return None

    def kind_name(self) -> str:
        """Return the name by which clients know this kind of entity."""
        raise NotImplementedError

    def hit_count(self) -> int:
        return 0

    def despawn(self) -> None:
        """Leave the match without dying."""
        raise NotImplementedError

    def receive_signal(self, signal: Signal) -> None:
        self.trees.send(signal)

    def mark_changed(self, change: int) -> None:
        """Set bits of `changed`, and list the entity among this tick's changed ones."""
        if self.changed == 0:
            self.match.changed.append(self)
        self.changed |= change

    def position(self) -> Point:
        return Point(self.x, self.y)

    def distance_to(self, other: Entity) -> float:
        return length(other.x - self.x, other.y - self.y)

    def face(self, point: Point) -> None:
        old = self.facing
        self.facing = direction(self.position(), point, old)
        if self.facing.x != old.x or self.facing.y != old.y:
            self.mark_changed(FACING_CHANGED)

    def is_disguised_from(self, team: int) -> bool:
        return self.is_disguised and team != self.team

    def is_seen_by(self, team: int) -> bool:
        return self.seen_by & (1 << team) != 0
