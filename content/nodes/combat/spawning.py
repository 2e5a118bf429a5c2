"""Defines the nodes that put colliders, projectiles, summons and cues on the map."""

from __future__ import annotations

from typing import Any

from content.compile.scheme import Scheme
from content.compile.site import Site
from content.expressions.types import constant_of
from content.fields.computed import ComputedList, ComputedUnit, fixed_texts
from content.fields.keys import KeyName, UnitKeyValues
from content.fields.kinds import (
    ComputedText,
    Flag,
    ListOf,
    Number,
    OneUnit,
    Part,
    PlainOffset,
    Position,
    Test,
    Units,
    Word,
)
from content.nodes.arguments import with_it_in_scope
from content.nodes.base import NodeScheme, TreeField
from content.nodes.combat.base import CUE_KINDS, Filtering
from sim.combat.collider import ColliderDefinition, HitTest
from sim.core.limits import MAX_TEAM
from sim.expressions.base import Constant, Expr, NumberConstant
from sim.nodes.combat import spawning
from sim.nodes.flow.composites import Sequence
from sim.trees.definition import TreeDefinition
from sim.world.shapes import ShapeDefinition

_SIZES = {
    "circle": ("radius",),
    "ring": ("radius", "inner_radius"),
    "sector": ("radius", "angle_deg"),
    "box": ("length", "width"),
    "polygon": ("points",),
}


class ShapeScheme(Scheme):
    """A collider's shape. It hits a unit whose circle it overlaps."""

    label = "shape"
    type = Word(_SIZES, "Its kind.")
    radius = Number("For a circle, ring or sector.", low=0).optional()
    inner_radius = Number("For a ring.", low=0).optional()
    angle_deg = Number("For a sector: its whole opening.", low=0, high=360).optional()
    length = Number(
        "For a box, which is centred on the collider: along its facing.", low=0
    ).optional()
    width = Number("For a box: across.", low=0).optional()
    points = ListOf(
        PlainOffset(), "For a polygon: x leads ahead, y to the left.", at_least=3
    ).optional()

    def definition(self) -> ShapeDefinition:
        given = {name: value for name, value in self.exported().items() if value is not None}
        del given["type"]
        if set(given) != set(_SIZES[self.type]):
            self.site.refuse(f"a {self.type} takes exactly {' and '.join(_SIZES[self.type])}")
        points = given.pop("points", None)
        return ShapeDefinition(self.type, given, None if points is None else Constant(points))


class Spawning(NodeScheme):
    """Base of the nodes that put things on the map, or change them."""

    group = "Colliders, projectiles and summons"


def named_body(name: Expr, default: str) -> ColliderDefinition:
    """Make the definition of a collider or a projectile, whose name may be computed."""
    fixed = constant_of(name)
    body = ColliderDefinition(str(fixed or default))
    body.computed_name = name if fixed is None else None
    return body


class BodyScheme(Spawning, Filtering):
    """Base of the nodes that spawn a collider or a projectile."""

    where = Test(
        "A further test at each touch, with the unit as `it`, and the new one as `holder`."
    ).optional()
    name = ComputedText("What clients know it by.", "")
    tags = ComputedList(ComputedText(), "Its own tags.", [])
    team = Number("By default the caster's.", low=0, high=MAX_TEAM).optional()
    hidden = Flag("Whether other teams never see it.", False)
    key = KeyName("Gets the new one.", "unit").optional()
    tree = TreeField("Runs once, with it as `holder`, and hears `collided`.", "holder").optional()
    on_hit = TreeField("Runs for each unit hit, as `target`.", "holder", "target").optional()
    on_end = TreeField("Runs when it ends, however it does.", "holder").optional()

    def site_for(self, name: str, site: Site) -> Site:
        if name != "where":
            return site
        # The test outlives the spawning tree, so it gets slots of its own, as `on_hit` does.
        self.where_site = with_it_in_scope(site.with_names(site.names.in_new_frame("holder")))
        return self.where_site

    def _hit_test(self) -> HitTest | None:
        if self.where is None:
            return None
        names = self.where_site.names
        root = Sequence([])
        self.where_site.register(root)
        scope = TreeDefinition(root, names.frame.layout)
        self.where_site.register(scope, "#scope")
        return HitTest(self.where, names.frame.it(), scope)

    def body(self) -> ColliderDefinition:
        body = named_body(self.name, self.site.owner.id)
        self.site.register(body, "#body")
        tags = fixed_texts(self.tags)
        body.tags = tags or []
        body.computed_tags = self.tags if tags is None else None
        body.filter = self.unit_filter()
        body.where = self._hit_test()
        body.hidden = self.hidden
        body.tree, body.on_hit, body.on_end = self.tree, self.on_hit, self.on_end
        return body

    def pick(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("team", "key", *names)}


class SpawnCollider(BodyScheme, type="spawn_collider", runtime=spawning.SpawnCollider):
    """Puts a shape on the map, which hits on this tick, nearest first. Succeeds at once."""

    shape = Part(ShapeScheme, "Its shape.")
    at = Position("Its centre; by default the holder's.").optional()
    toward = Position("What it faces; by default as the holder does.").optional()
    follow = OneUnit("It stays on this unit, and ends when that dies.").optional()
    turns = Flag("With `follow`: whether it always faces as that unit does.", False)
    duration_ms = Number("With 0 it lasts this tick only.", 0, low=0)
    rehit_ms = Number("It hits all inside again on this interval. With 0, each once.", 0, low=0)
    max_hits = Number("It ends after so many hits. 0 is no limit.", 0, low=0)
    blocks_walking = Flag("Whether it is a wall to all units.", False)
    blocks_projectiles = Flag(
        "Whether it destroys other teams' projectiles. Its `tree` hears each as `blocked`.", False
    )
    blocks_sight = Flag("Whether no team sees across its outline, on a level with `fog`.", False)

    def arguments(self) -> dict[str, Any]:
        body = self.body()
        body.blocks_walking = self.blocks_walking
        body.blocks_projectiles = self.blocks_projectiles
        body.blocks_sight = self.blocks_sight
        if self.blocks_walking and self.follow is not None:
            self.site.refuse("a collider that blocks walking cannot follow a unit")
        body.turns = self.turns
        if self.turns and (self.follow is None or self.toward is not None):
            self.site.refuse("`turns` needs `follow`, and no `toward`", self.mark_of("turns"))
        if self.turns and self.blocks_sight:
            self.site.refuse("a collider that blocks sight cannot turn", self.mark_of("turns"))
        blocks = self.blocks_walking or self.blocks_projectiles or self.blocks_sight
        if blocks and not self.has("duration_ms"):
            self.site.warn("this collider blocks for one tick only: give it a `duration_ms`")
        at = self.at or self.follow or Position().export("holder", self.site)
        picked = self.pick("toward", "follow", "duration_ms", "rehit_ms", "max_hits")
        return {**picked, "body": body, "shape": self.shape.definition(), "at": at}


class SpawnProjectile(BodyScheme, type="spawn_projectile", runtime=spawning.SpawnProjectile):
    """Fires a projectile, which hits in path order, one at a time. Succeeds at once."""

    from_ = Position("Where it starts.", "holder")
    toward = Position("Its direction.").optional()
    target = OneUnit("Or: the unit that it homes on, and ends on.").optional()
    speed = Number("Centimetres a second.", low=1)
    range = Number("How far it flies. A homing one needs none.", low=0).optional()
    radius = Number("Half its width.", 0, low=0)
    max_hits = Number("It ends after so many hits. 0 pierces all.", 1, low=0)
    only_target = Flag("Whether a homing one passes through all but its target.", True)
    stops_at_walls = Flag("Whether walls end it.", False)
    bounces = Number(
        "With `stops_at_walls`: how many walls it first bounces off, within its one `range`.",
        0,
        low=0,
    )
    barrier_damage = Number("The `amount` that a collider hears if it blocks this shot.", 0, low=0)

    def arguments(self) -> dict[str, Any]:
        self.need_one_of("toward", "target")
        if self.range is None and self.target is None:
            self.site.refuse("a projectile that doesn't home needs a `range`")
        if self.has("bounces") and (self.target is not None or not self.stops_at_walls):
            needs = "`bounces` needs `stops_at_walls: true`, and no `target` to home on"
            self.site.refuse(needs, self.mark_of("bounces"))
        body = self.body()
        body.only_target = self.only_target
        body.stops_at_walls = self.stops_at_walls
        picked = self.pick(
            "toward", "target", "speed", "radius", "max_hits", "bounces", "barrier_damage"
        )
        reach = self.range or NumberConstant(1e15)
        return {**picked, "body": body, "start_at": self.from_, "range": reach}


class ChangeProjectile(Spawning, type="change_projectile", runtime=spawning.ChangeProjectile):
    """Resizes or redirects projectiles. A change in a hit's own reaction counts on that tick."""

    projectile = Units("Which.", "holder")
    radius = Number("The new half width.", low=0).optional()
    toward = Position("A new direction, in which it flies its range again.").optional()
    target = OneUnit("Or: a unit to home on.").optional()
    range = Number("The range for the new course.", low=0).optional()
    take_over = Flag("Makes it the caster's, and the caster's team's.", False)


class Summon(Spawning, type="summon", runtime=spawning.Summon):
    """Spawns a unit at the caster's level. The caster gets its kills, and takes it when gone."""

    unit = ComputedUnit("What to spawn. It runs its own `ai`.").optional()
    clone_of = OneUnit(
        "Or: a living unit to copy, but for its skills. Other teams can't tell the two apart."
    ).optional()
    at = Position("Where.", "holder")
    duration_ms = Number("By default, until it dies.", low=0).optional()
    team = Number("By default the caster's.", low=0, high=MAX_TEAM).optional()
    with_ = UnitKeyValues("Values for its unit keys.")
    tree = TreeField("Runs once, with it as `holder` and the same `caster`.", "holder").optional()
    key = KeyName("Gets the new unit.", "unit").optional()
    remains_of = OneUnit("The caster's orders to attack this dead unit go to it.").optional()
    controllable = Flag(
        "Whether the caster's player may give it orders; by default as its document says."
    ).optional()

    def arguments(self) -> dict[str, Any]:
        self.need_one_of("unit", "clone_of")
        arguments = self.exported()
        arguments["arguments"] = arguments.pop("with_")
        return arguments


class Despawn(Spawning, type="despawn", runtime=spawning.Despawn):
    """Takes units, colliders or projectiles off the map. Nobody dies of it."""

    target = Units("Which.")


class PlayCue(Spawning, type="play_cue", runtime=spawning.PlayCue):
    """Has clients show or play something once."""

    group = "Events and data"
    on_client = True
    kind = Word(CUE_KINDS, "What it is.", "effect")
    name = ComputedText("What the client knows it by.")
    on = OneUnit("On whom; by default the holder.").optional()
    at = Position("Where, if not on that unit.").optional()
