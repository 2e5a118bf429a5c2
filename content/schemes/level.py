"""Defines the `level` document, and what it shares with scenarios."""

from __future__ import annotations

from content.compile.names import Binding
from content.compile.scheme import Field, Scheme
from content.compile.site import Site
from content.expressions import lookup
from content.expressions.types import plain_number
from content.fields.declarations import SharedKeys, apply_options
from content.fields.keys import PlainUnitKeyValues
from content.fields.kinds import (
    Flag,
    Integer,
    ListOf,
    MapOf,
    Part,
    PlainNumber,
    PlainPoint,
    Reference,
    Text,
)
from content.fields.references import AppliedBuff, UnitId
from content.layers import ImportedMap
from content.nodes.base import NODES, LevelActionScheme
from content.polygons import Corner
from content.problems import Mark, ReportedError
from content.reading.data import Map, text_of
from content.reading.limits import MAX_MAP_CORNERS
from content.schemes.documents import DocumentScheme, RootTree
from content.schemes.level_geometry import warn_of_unsound_places, warn_of_unsound_polygons
from content.schemes.level_presentation import LevelDescription, LevelOption, Paint
from content.schemes.unit import Placed
from content.tiled.binding import DEFAULT_TILE_CM, MAX_TILE_CM, MIN_TILE_CM
from sim.core.geometry import Point
from sim.core.limits import MAX_TEAM, MAX_TICK_RATE, MAX_UNITS
from sim.level.center import MAX_POOL_CAPACITY
from sim.level.definition import LevelDefinition, PoolSize, Region, SeatDefinition, ShopItem
from sim.level.event import TickEvent
from sim.trees.blackboard import LevelKey
from sim.world.ground import Ground
from sim.world.polygon import Polygon


class PolygonField(Field[Polygon]):
    """Reads a polygon: a list of at least three plain points."""

    takes = "polygon (a list of points)"

    def export(self, data: object, site: Site) -> Polygon:
        return Polygon(ListOf(PlainPoint(), at_least=3).export(data, site))


class LiteralNumber(PlainNumber):
    """Reads a number that is written out, for a field that is used before values are known."""

    def export(self, data: object, site: Site) -> float:
        number = plain_number(data, site)
        self.check_range(number, site)
        return number


class TickEventType(Field[str]):
    """Reads the type of a level action that lasts over ticks, and so has a pool."""

    takes = "level action"

    def export(self, data: object, site: Site) -> str:
        pooled = [
            scheme.type_name
            for scheme in NODES.values()
            if issubclass(scheme, LevelActionScheme) and issubclass(scheme.event_class, TickEvent)
        ]
        return lookup.match_word(str(data), pooled, "pooled action", site)


class TeamKey(Field[int]):
    """Reads a team's number, which as a mapping's key is written as text."""

    takes = "team"

    def export(self, data: object, site: Site) -> int:
        is_digits = isinstance(data, str) and data.isascii() and data.isdigit() and len(data) < 9
        return Integer(low=0, high=MAX_TEAM).export(int(str(data)) if is_digits else data, site)


class Pool(Scheme):
    """The pool of one type of tick event."""

    label = "pool"
    capacity = Integer("How many can run at once, at first.", 4, low=0, high=MAX_POOL_CAPACITY)
    expandable = Flag("Whether it grows, by 4 at a time, up to 1,024.", True)


class LevelMap(Scheme):
    """The ground. A unit keeps its centre its `clearance` from walls."""

    label = "map"
    tiled = Text("A .tmx or .tmj file in the pack. It gives the bounds, and more.").optional()
    tile_cm = LiteralNumber(
        "The width of a tile of that file.", DEFAULT_TILE_CM, low=MIN_TILE_CM, high=MAX_TILE_CM
    )
    wall_layers = ListOf(Text(), "The layers of that file whose tiles are walls.", [])
    bounds = ListOf(PlainPoint(), "Two opposite corners.", [[-10000, -10000], [10000, 10000]])
    walls = ListOf(PolygonField(), "They stop walking and sight.", [])
    brush = ListOf(PolygonField(), "Who stands in one is seen only from within it.", [])
    paint = ListOf(Part(Paint), "Roads, water and floors, for clients to draw in order.", [])

    def ground(self) -> Ground:
        imported = self._imported()
        if len(self.bounds) != 2:
            self.site.refuse("`bounds` takes two points", self.mark_of("bounds"))
        a, b = self.bounds
        walls, brush = self.walls, self.brush
        corners = sum(len(each.corners) for each in walls + brush)
        if imported is not None:
            corners += sum(map(len, imported.walls + imported.brush))
        if corners > MAX_MAP_CORNERS:
            source = "this map" if imported is None else f"the map {self.tiled!r}"
            self.site.refuse(
                f"a map may have at most {MAX_MAP_CORNERS:,} corners, and {source} has {corners:,}"
            )
        warn_of_unsound_polygons(self, "walls", "wall", self.walls)
        warn_of_unsound_polygons(self, "brush", "brush", self.brush)
        if imported is not None:
            a, b = Point(0.0, 0.0), Point(*imported.size)
            walls, brush = _polygons(imported.walls) + walls, _polygons(imported.brush) + brush
        low, high = Point(min(a.x, b.x), min(a.y, b.y)), Point(max(a.x, b.x), max(a.y, b.y))
        return Ground(low, high, walls, brush)

    def _imported(self) -> ImportedMap | None:
        """Return the ground that the level's Tiled map gave when it was bound."""
        if self.tiled is None:
            for name in filter(self.has, ("tile_cm", "wall_layers")):
                self.site.error(f"`{name}` needs `tiled`, the map's file", self.mark_of(name))
            return None
        if self.has("bounds"):
            self.site.error("the Tiled map gives the bounds: remove these", self.mark_of("bounds"))
        owner = self.site.owner
        imported = self.site.catalog.layers[owner.layer].maps.get(owner.id)
        if imported is None:
            self.site.suppress_follow_on_error(self.tiled)
            self.site.refuse(f"the map {self.tiled!r} was not read", self.mark_of("tiled"))
        return imported


def _polygons(outlines: list[list[Corner]]) -> list[Polygon]:
    return [Polygon([Point(x, y) for x, y in outline]) for outline in outlines]


class RegionScheme(Scheme):
    """A named area: a circle or a polygon."""

    label = "region"
    at = PlainPoint("A circle's centre.").optional()
    radius = PlainNumber("Its radius.", 0, low=0)
    points = PolygonField("Or: a polygon.").optional()

    def region(self) -> Region:
        self.need_one_of("at", "points")
        center = self.at if self.points is None else self.points.center
        assert center is not None
        return Region(center, self.radius, self.points)


class SeatScheme(Scheme):
    """A place for a player or a bot."""

    label = "seat"
    team = Integer("Its team.", low=1, high=MAX_TEAM)
    at = PlainPoint("Where its hero appears.")
    hero = UnitId("Unless the player asks for another. By default one is drawn.").optional()
    blackboard = PlainUnitKeyValues("Values for its hero's unit keys.")


class Progression(Scheme):
    """How seats' heroes start and grow. Each level gained gives a skill point."""

    label = "progression"
    starting_level = Integer("Their first level.", 1, low=1, high=1000)
    starting_rank = Integer("Of every skill. With 0 they get a point a level.", 1, low=0, high=1)
    starting_gold = PlainNumber("Their first gold.", 0, low=0)
    experience = ListOf(PlainNumber(low=1), "What it takes to leave each level.", [])


class Shop(Scheme):
    """Items are buffs that last. A buff's `item` gives its recipe, stacking and active."""

    label = "shop"
    items = MapOf(PlainNumber(low=0), "Their whole prices in gold.", AppliedBuff())
    slots = Integer("How many inventory slots a unit has.", 6, low=0, high=100)
    sell_share = PlainNumber("The share of its price that selling gives.", 0.7, low=0, high=1)
    regions = MapOf(
        Reference("region"), "Where each team's living may trade; by default anywhere.", TeamKey()
    )


class LevelBase(DocumentScheme):
    """Base of levels and scenarios, which share a blackboard, named units and pools."""

    blackboard = SharedKeys("Level keys.", of_level=True)
    units = MapOf(Part(Placed), "Units that stand at the start. Each name is a level key.")
    pools = MapOf(Part(Pool), "Sizes of the level event pools.", TickEventType())
    tick_rate = Integer("Ticks a second; by default 30.", low=1, high=MAX_TICK_RATE).optional()

    def declare(self) -> None:
        super().declare()
        self.level_keys: dict[str, LevelKey] = {}
        self.key_marks: dict[str, Mark] = {}
        for name, declared in self.declarations("blackboard").items():
            self.key_marks[name] = declared.name_mark
            if declared.type:
                self.level_keys[name] = LevelKey(name, declared.type, declared.value)
                apply_options(self.level_keys[name], declared)
            else:
                self.value_names.bindings[name] = Binding(None, declared=declared.name_mark)
        for field in ("units", "players"):  # only a scenario has the second
            self._declare_unit_names(field)
        for key in self.level_keys.values():
            self.value_names.bind_key(key, declared=self.key_marks[key.name])

    def _declare_unit_names(self, field: str) -> None:
        """Declare a level key for each name in a field, to hold the unit of that name."""
        units = self.written(field)
        if isinstance(units, Map):
            for name in units:
                if name in self.level_keys:
                    self.site.error(f"{name!r} is both a unit and a key", units.key_marks[name])
                self.level_keys[name] = LevelKey(name, "unit", None)
                self.key_marks[name] = units.key_marks[name]
        elif units is not None:
            self.site.catalog.problems.note_unread(text_of(units))

    def add_to_level(self, level: LevelDefinition, is_passive: bool) -> None:
        """Add the keys, units and pools to `level`, whose seats are in place."""
        level.keys = {**level.keys, **self.level_keys}
        sizes = {
            name: PoolSize(pool.capacity, pool.expandable) for name, pool in self.pools.items()
        }
        level.pools = {**level.pools, **sizes}
        level.tick_rate = self.tick_rate or level.tick_rate
        level.placements = level.placements.copy()
        if len(self.units) > MAX_UNITS:
            self.site.refuse(f"more than {MAX_UNITS:,} units", self.mark_of("units"))
        for name, placed in self.units.items():
            try:
                placement = placed.placement()
            except ReportedError:
                continue
            placement.id = len(level.seats) + len(level.placements) + 1
            placement.has_ai = not is_passive
            placement.keeps_corpse = placement.keeps_corpse or is_passive
            level.placements.append((placement, self.level_keys[name]))
            _warn_if_unwalkable(level, placed.at, placed)


def _warn_if_unwalkable(level: LevelDefinition, at: Point, scheme: Scheme) -> None:
    if not level.ground.is_walkable(at.x, at.y):
        message = f"{at} is in a wall or off the map; the nearest free point will be used"
        scheme.site.warn(message, scheme.mark_of("at"))


class LevelDocument(LevelBase):
    """A map, its seats and its rules."""

    kind = "level"
    label = "a level"
    describe = Part(LevelDescription, "For clients.", {})
    options = ListOf(Part(LevelOption), "The keys that a lobby offers for a new match.", [])
    map = Part(LevelMap, "The ground.", {})
    regions = MapOf(Part(RegionScheme), "Named areas.")
    routes = MapOf(ListOf(PlainPoint(), at_least=1), "Named lists of points.")
    seats = ListOf(Part(SeatScheme), "The n-th seat's hero has the unit id n.", [])
    heroes = ListOf(UnitId(), "Who may be played; by default all heroes.", at_least=1).optional()
    fog = Flag("Whether each team sees only what its units see.", False)
    crowding = Flag("Whether a unit that stops on another steps aside.", True)
    solid_bodies = Flag("Whether living units block each other's way.", False)
    regeneration = Flag("Whether the `_regen` stats act, once a second.", True)
    progression = Part(Progression, "Levels, ranks and gold.", {})
    shop = Part(Shop, "Items.", {})
    tree = RootTree("Its rules. It runs once, from the first tick.").optional()
    bot = RootTree("Loops on each living hero that a bot plays.", "caster", "holder").optional()

    def declare(self) -> None:
        super().declare()
        self.definition = LevelDefinition(self.id)
        self.site.register(self.definition)
        self.site.catalog.pack.levels[self.id] = self.definition

    def fill(self) -> None:
        level = self.definition
        level.regions = {name: each.region() for name, each in self.regions.items()}
        for name in ("routes", "fog", "crowding", "solid_bodies", "regeneration", "tree", "bot"):
            setattr(level, name, getattr(self, name))
        for name, value in self.progression.exported().items():
            setattr(level, name, value)
        paint = [each.for_clients() for each in self.map.paint]
        level.options = [each.for_lobbies(self.level_keys) for each in self.options]
        level.describe = {**self.describe.for_clients(self.id), "paint": paint}
        level.ground = self.map.ground()
        warn_of_unsound_places(self, level)
        self._fill_seats(level)
        self._fill_shop(level)
        self.add_to_level(level, is_passive=False)

    def _fill_seats(self, level: LevelDefinition) -> None:
        units = self.site.catalog.pack.units.values()
        heroes = self.heroes or [unit for unit in units if "hero" in unit.tags and unit.skills]
        named = [seat.hero for seat in self.seats if seat.hero is not None]
        level.heroes = sorted({*heroes, *named}, key=lambda hero: hero.id)
        for seat in self.seats:
            level.seats.append(SeatDefinition(seat.team, seat.at, seat.hero, seat.blackboard))
            _warn_if_unwalkable(level, seat.at, seat)
        if self.seats and not level.heroes and not self.site.catalog.problems.has_errors():
            self.site.refuse("this level has seats, but no hero to play", self.mark_of("seats"))

    def _fill_shop(self, level: LevelDefinition) -> None:
        shop = self.shop
        level.items = {buff.id: ShopItem(buff, cost) for buff, cost in shop.items.items()}
        level.item_slots = shop.slots
        level.sell_share = shop.sell_share
        site = shop.site.at("regions", shop.mark_of("regions"))
        for team, name in shop.regions.items():
            level.shop_regions[team] = lookup.find_document("region", name, level.regions, site)
