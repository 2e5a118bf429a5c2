"""Defines the `scenario` document."""

from __future__ import annotations

from contextlib import suppress

from content.compile.names import Binding, TypedExpr
from content.compile.scenario import Expectation, Scenario, Step
from content.compile.scheme import Field, Scheme
from content.compile.site import Site
from content.expressions import lookup, types
from content.expressions.compiler import Compiler
from content.expressions.field_values import compile_field_value
from content.fields.keys import assignment
from content.fields.kinds import (
    Flag,
    Integer,
    ListOf,
    MapOf,
    OneUnit,
    Part,
    PlainNumber,
    Position,
    Raw,
    Reference,
    Text,
    Vector,
    Word,
    entries,
)
from content.fields.references import CastSlot, SlotName
from content.nodes.base import Child, finish_tree
from content.problems import ReportedError, describe_value
from content.schemes.documents import Description, RootTree
from content.schemes.level import LevelBase, LevelDocument
from content.schemes.scenario_players import PlayerScheme
from sim.commands import ORDERS, REASONS, Command
from sim.expressions.base import Expr
from sim.expressions.names import Role
from sim.level.definition import LevelDefinition
from sim.nodes.flow.composites import Sequence
from sim.nodes.flow.set_blackboard import SetBlackboard
from sim.trees.definition import TreeDefinition
from sim.trees.node import Node

MAX_SCENARIO_MS = 4 * 60 * 60 * 1000
_ORDERS = [order.name for order in ORDERS]


class Expect(Field[Expectation]):
    """Compiles one expectation of a step."""

    takes = "bool"

    def export(self, data: object, site: Site) -> Expectation:
        compiler = Compiler(types.plain_text(data, site), site)
        return Expectation(compiler.text, site.mark, compiler.compile("bool"), compiler.comparisons)


class LogEntry(Field[tuple[float, str]]):
    """Reads one `[ms, message]` of a scenario's `expect_log`."""

    takes = "[ms, message]"

    def export(self, data: object, site: Site) -> tuple[float, str]:
        if not isinstance(data, list) or len(data) != 2:
            site.refuse(f"expected [ms, message], not {describe_value(data)}")
        return types.plain_number(data[0], site), types.plain_text(data[1], site)


class KeyWrites(Field[TreeDefinition]):
    """Compiles a step's `set` to one tree, so that watchers get all the keys together."""

    takes = "mapping of key to value"

    def export(self, data: object, site: Site) -> TreeDefinition:
        names = site.names.in_new_frame()
        writes: list[Node] = []
        for name, value, at in entries(data, site.with_names(names)):
            try:
                key = lookup.look_up_key(
                    name, site.with_names(names).at_key(data, name), to_write=True
                )
                written = assignment(key, value, at)
            except ReportedError:
                continue
            writes.append(SetBlackboard(written.key, written.value))
            at.register(writes[-1])
        root = Sequence(writes)
        site.register(root)
        return finish_tree(root, names, site)


class StepAction(Field[TreeDefinition]):
    """Compiles a step's `do` to a tree of its own."""

    takes = "node"

    def export(self, data: object, site: Site) -> TreeDefinition:
        names = site.names.in_new_frame()
        return finish_tree(Child().export(data, site.with_names(names)), names, site)


class StepScheme(Scheme):
    """One moment of a scenario. Orders are that tick's commands, in the order they are written."""

    label = "step"
    at_ms = PlainNumber("It becomes a tick as a duration does.", low=0, high=MAX_SCENARIO_MS)
    unit = Reference("key", "Who is given the order.").optional()
    summon = OneUnit("A controllable summon of `unit`, which gets the order instead.").optional()
    set = KeyWrites("Keys to write.").optional()
    do = StepAction("Runs once, with `unit` as `caster` and `holder`.").optional()
    cast = CastSlot("The slot to cast, or `item:ID` for an active.").optional()
    target = Reference("key", "For `cast`: a unit's name.").optional()
    toward = Raw("For `cast`: a point, or a unit's name.").optional()
    second = Position("For `cast`: the second point of a `vector`.").optional()
    approach = Flag("For `cast`: whether to walk into range.", False)
    seen = Integer("For `cast`: the tick that the player was looking at.", low=0).optional()
    release = CastSlot("A skill whose key to let go of.").optional()
    move = Position("A point to walk to.").optional()
    steer = Vector("A direction to walk in. `[0, 0]` stops.").optional()
    attack = Reference("key", "The name of a unit to attack.").optional()
    attack_move = Position("A point to fight towards.").optional()
    stop = Flag("Drops the unit's order.").optional()
    press = Text("A key to press.").optional()
    learn = SlotName("A skill to spend a point on.").optional()
    buy = Reference("buff", "An item to buy.").optional()
    sell = Reference("buff", "An item to sell.").optional()
    rejected = Word(REASONS, "The order must be refused, for this reason.").optional()
    expect = ListOf(Expect(), "Judged at the end of the tick.", [])

    def site_for(self, name: str, site: Site) -> Site:
        if name not in ("do", "set") or not self.has("unit"):
            return site
        names = site.names.inner("caster", "holder")
        names.bindings["caster"] = Binding(TypedExpr(Role("caster"), "unit"))
        return site.with_names(names)

    def step(self, ids: dict[str, int], number: int) -> Step:
        orders = [name for name in _ORDERS if self.has(name)]
        if len(orders) > 1:
            self.site.refuse(f"a step gives one order, not {' and '.join(orders)}")
        if orders and self.unit is None:
            self.site.refuse(f"`{orders[0]}` needs a `unit`")
        if self.rejected is not None and not orders:
            self.site.refuse("`rejected` needs an order", self.mark_of("rejected"))
        if self.cast is None and (self.has("target") or self.has("toward")):
            self.site.refuse("`target` and `toward` go with `cast`")
        for name in ("second", "seen"):
            if self.cast is None and self.has(name):
                self.site.refuse(f"`{name}` goes with `cast`")
        if self.summon is not None and not orders:
            self.site.refuse("`summon` needs an order", self.mark_of("summon"))
        unit = self._id_of("unit", ids) or 0
        target = self._unit_in_key("target", ids) or self._unit_in_key("attack", ids)
        trees = [tree for tree in (self.set, self.do) if tree is not None]
        commands = [Command("run", unit, name=tree.ref) for tree in trees]
        commands += [self._order(kind, unit, ids, number) for kind in orders]
        given = {
            "point": self._point(ids),
            "second": self.second,
            "direction": self.steer,
            "summon": self.summon,
            "target": target,
        }
        computed = {name: expr for name, expr in given.items() if expr is not None}
        actor = self._unit_in_key("unit", ids)
        return Step(
            self.at_ms, self.site.mark, commands, self.rejected, self.expect, computed, actor
        )

    def _unit_in_key(self, field: str, ids: dict[str, int]) -> Expr | None:
        """Compile a field that names no placed unit but a key, such as one that holds a summon."""
        name = getattr(self, field)
        site = self.site.at(field, self.mark_of(field))
        if name is None or name in ids or lookup.is_unknown(name, site):
            return None
        return compile_field_value(name, "unit", site)

    def _aims_at_unit(self, ids: dict[str, int]) -> bool:
        return isinstance(self.toward, str) and self.toward in ids

    def _point(self, ids: dict[str, int]) -> Expr | None:
        if self.toward is None or self._aims_at_unit(ids):
            return self.move or self.attack_move
        return compile_field_value(
            self.toward, "point", self.site.at("toward", self.mark_of("toward"))
        )

    def _id_of(self, field: str, ids: dict[str, int]) -> int | None:
        name = getattr(self, field)
        site = self.site.at(field, self.mark_of(field))
        if name is None or not (name in ids or lookup.is_unknown(name, site)):
            return None
        binding = site.names.find(name)
        site.mention("local", name, None if binding is None else binding.declared)
        return lookup.find_document("unit name", name, ids, site)

    def _order(self, kind: str, unit: int, ids: dict[str, int], number: int) -> Command:
        target = self._id_of("target", ids) or self._id_of("attack", ids)
        if self._aims_at_unit(ids):
            target = self._id_of("toward", ids)
        return Command(
            kind,
            unit,
            seq=number,
            slot=self.cast or self.release or self.learn or "",
            target=target,
            approach=self.approach,
            seen=self.seen,
            key=self.press or "",
            name=self.buy or self.sell or "",
        )


class ScenarioDocument(LevelBase):
    """A test. Its units don't think or respawn, and on open ground don't regenerate or crowd."""

    kind = "scenario"
    label = "a scenario"
    describe = Part(Description, "For people.", {})
    level = Reference("level", "A level to run in; by default open ground.").optional()
    seed = Integer("For the match's random numbers.", 0)
    bots = Flag("Whether bots fill the level's seats.", False)
    players = MapOf(Part(PlayerScheme), "Players in seats. Each name is a level key for the hero.")
    tree = RootTree("Loops, from before the first tick's steps.").optional()
    steps = ListOf(Part(StepScheme), "Orders and expectations.", [])
    until_ms = PlainNumber(
        "The last tick to run; by default the last step's.", low=0, high=MAX_SCENARIO_MS
    ).optional()
    expect_log = ListOf(LogEntry(), "Every `log` message of the run, exactly.").optional()

    def base_level(self) -> LevelDocument | None:
        """Return the level document that the scenario runs in, if it names one."""
        base_level = self.site.catalog.documents.get(("level", str(self.written("level"))))
        return base_level if isinstance(base_level, LevelDocument) else None

    def export_fields(self, early: bool = False) -> None:
        base_level = None if early else self.base_level()
        if base_level is not None:
            for name, key in base_level.level_keys.items():
                if name not in self.value_names.bindings:
                    self.value_names.bind_key(key, declared=base_level.key_marks[name])
        super().export_fields(early)

    def fill(self) -> None:
        catalog = self.site.catalog
        level = LevelDefinition(self.id)
        if self.level is not None:
            site = self.site.at("level", self.mark_of("level"))
            level = lookup.find_document("level", self.level, catalog.pack.levels, site).copy()
        self.site.register(level)
        level.looping_tree = self.tree
        joins = []
        for number, (name, player) in enumerate(self.players.items(), 1):
            with suppress(ReportedError):
                key = self.level_keys[name]
                joins.append(player.take_seat(level, number, key, self.level is None))
        with suppress(ReportedError):
            self.add_to_level(level, is_passive=True)
        # A unit that is at fault has no id, but its name must not be reported as unknown.
        named = [each.written("units") for each in (self.base_level(), self) if each is not None]
        ids = {name: 0 for units in named if isinstance(units, dict) for name in units}
        ids |= {key.name: placement.id for placement, key in level.placements if key is not None}
        ids |= {name: number for number, name in enumerate(self.players, 1)}
        steps = []
        for number, scheme in enumerate(self.steps):
            try:
                steps.append(scheme.step(ids, number))
            except ReportedError:
                continue
            if self.until_ms is not None and scheme.at_ms > self.until_ms:
                scheme.site.error(f"this step comes after `until_ms`, which is {self.until_ms:g}")
        last_ms = max((step.at_ms for step in steps), default=0.0)
        catalog.scenarios.append(
            Scenario(
                self.id,
                self.site.mark,
                level,
                self.seed,
                self.bots,
                steps,
                last_ms if self.until_ms is None else self.until_ms,
                self.expect_log,
                self.mark_of("expect_log"),
                joins,
            )
        )
