"""Records how each amount of damage or healing came about, as the simulation works it out."""

from __future__ import annotations

import ast
import math
import re
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from editor.debugger.formatting import Json, buffs_on, format_value, name_of, owner_of, title_of
from editor.debugger.requests import HitRequest
from net.rooms.errors import RefusedError
from sim import Event
from sim.combat import blow as steps
from sim.combat.attack import Strike
from sim.combat.blow import Blow
from sim.combat.buff import Buff
from sim.combat.buff_definition import Effect
from sim.core.errors import ContentFault
from sim.core.geometry import Point, distance
from sim.core.scope import Scope
from sim.core.state import Definition
from sim.expressions.rule_formulas import Branch, RuleFormula
from sim.model.stats import INVULNERABLE
from sim.trees.node import ABORTED, RUNNING, Node
from sim.trees.tracer import Tracer
from sim.trees.tree import Tree
from sim.units.unit import Unit

MAX_HITS = 2000
_MISS_NOTE = "Makes it miss"
_MAX_STRIKES = 2000  # some never land


class _Actor(NamedTuple):
    scope: Scope | None
    definition: Definition


def _buff_title(buff: Buff) -> str:
    return title_of(buff.definition, buff.definition.describe)


def _step(label: str, amount: float, **more: object) -> Json:
    """Describe one step of a hit's arithmetic.

    `amount` is the result: the amount before, `times` a factor, `plus` an offset.
    """
    return {"label": label, "amount": amount, **more}


def _describe_unit(unit: Unit | None) -> Json | None:
    return None if unit is None else {"id": unit.id, "name": name_of(unit), "buffs": buffs_on(unit)}


class HitTracer(Tracer):
    """Keeps the latest blows, heals and stopped ones included, as plain data in `hits`."""

    def __init__(self) -> None:
        self.hits: deque[Json] = deque(maxlen=MAX_HITS)
        self._node: _Actor | None = None
        self._effects: list[_Actor] = []
        # The formulas evaluated since the last step. Each is a list of parts, each a list of terms.
        self._formulas: list[list[list[Json]]] = []
        self._shields: list[tuple[Buff, float, float]] = []
        self._strikes: dict[Strike, list[Json]] = {}
        self._miss: tuple[Blow, Json] | None = None  # the last attack that a buff cancelled
        # The first steps of the next blow, if it is a basic attack or lifesteal.
        self._first_steps: list[Json] | None = None
        self._open: dict[Blow, Json] = {}  # this tick's
        self._rewinds: dict[tuple[Unit | None, Unit], Json] = {}  # this tick's, by both units
        self._dealt_count = 0
        self._healed_count = 0

    def on_node(self, tree: Tree, node: Node, status: int) -> None:
        if status == RUNNING:
            self.on_wake(tree, node)
        elif status != ABORTED and node.parent is not None:
            self.on_wake(tree, node.parent)

    def on_wake(self, tree: Tree | None, node: Node) -> None:
        self._node = _Actor(tree, node)
        self._formulas = []

    def on_effect(self, buff: Buff, effect: Effect) -> None:
        self._effects.append(_Actor(buff, effect))

    def on_effect_done(self) -> None:
        del self._effects[-1:]
        self._formulas = []

    def on_formula(self) -> None:
        self._formulas.append([])

    def on_term(self, written: str, depth: int, value: object) -> None:
        """Record a term. A term arrives after its parts, and is shown before them."""
        parts = self._formulas[-1]
        within: list[Json] = []
        while parts and parts[-1][0]["depth"] > depth:
            within = parts.pop() + within
        parts.append([{"text": written, "depth": depth, "value": format_value(value)}, *within])

    def _take_terms(self) -> list[Json]:
        formulas, self._formulas = self._formulas, []
        return [term for formula in formulas for part in formula for term in part]

    def _by_effect(self, amount: float, **more: object) -> Json:
        buff, effect = self._effects[-1]
        assert isinstance(buff, Buff)
        place = {"ref": effect.ref, "origin": effect.origin}
        return _step(_buff_title(buff), amount, terms=self._take_terms(), **place, **more)

    def on_strike(self, strike: Strike, step: str, operand: float) -> None:
        if step == steps.ATTACK_BASE:
            self._strikes[strike] = [_step("Attack damage", operand)]
            if len(self._strikes) > _MAX_STRIKES:
                del self._strikes[next(iter(self._strikes))]
        elif step == steps.ATTACK_CRIT:
            self._strikes[strike].append(_step("Critical strike", strike.amount, times=operand))
        elif step == steps.ATTACK_MISSED:
            if strike in self._strikes and self._miss is not None:
                self._strikes[strike].append(self._miss[1])
        else:
            self._strikes[strike].append(self._by_effect(0.0, plus=operand))

    def on_landing(self, strike: Strike, blow: Blow) -> None:
        noted = self._strikes.pop(strike, None)
        if noted is None:  # it was in flight when the tracing began
            noted = [_step("Critical attack" if strike.crit else "Attack damage", strike.amount)]
            if strike.bonus:
                noted.append(_step("Empowered", 0.0, plus=strike.bonus))
        miss = _step("Missed", 0.0, times=0.0)
        if noted[-1].get("note") == _MISS_NOTE:
            miss = noted.pop()
        chain = [each for each in noted if "plus" not in each]
        if strike.replaced:
            chain.append(_step("Replaced by a buff's damage", 0.0, times=0.0))
        for each in noted:
            if "plus" in each:
                chain.append({**each, "amount": chain[-1]["amount"] + each["plus"]})
        self._first_steps = [*chain, miss] if strike.missed else chain

    def on_shield(self, buff: Buff, held: float, taken: float) -> None:
        if taken:
            self._shields.append((buff, held, taken))

    def on_rewind(self, caster: Unit, unit: Unit, ticks_ago: int, place: Point) -> None:
        clock = unit.match.clock
        self._rewinds[caster, unit] = {
            "tick": clock.now - ticks_ago,
            "ms": clock.ms(ticks_ago),
            "cm": distance(place, unit.position()),
        }

    def on_blow(self, blow: Blow, step: str, operands: list[float]) -> None:
        if step == steps.LIFE_STOLEN:
            lifesteal = _step("Lifesteal", blow.amount, times=operands[1])
            self._first_steps = [_step("Health that the hit took", operands[0]), lifesteal]
            return
        if step in (steps.BEGUN, steps.HEALING_BEGUN):
            self._begin(blow, is_heal=step == steps.HEALING_BEGUN)
            return
        hit = self._open.get(blow)
        if hit is None:  # a skill's hit, or an attack that may yet miss
            is_miss = step == steps.INTERCEPTED and blow.cancelled and "attack" in blow.tags
            if is_miss and (self._miss is None or self._miss[0] is not blow):
                self._miss = blow, self._by_effect(0.0, times=0.0, note=_MISS_NOTE)
            return
        chain = hit["steps"]
        if step == steps.SCALED and operands != [1.0, 0.0]:
            chain.append(self._by_effect(blow.amount, times=operands[0], plus=operands[1]))
        elif step == steps.INTERCEPTED:
            self._intercepted(blow, hit)
        elif step == steps.PENETRATED and operands[0] != operands[3] and not hit["stopped_by"]:
            worked = _worked_out(blow.target.match.pack.formulas.penetration, operands)
            note = f"{worked} = {format_value(operands[3])} resistance"
            chain.append(_step("Penetration", blow.amount, note=note))
        elif step == steps.RESISTED and not hit["stopped_by"]:
            chain.append(_resisted(blow, *operands))
        elif step == steps.ATTACK_MISSED:
            hit["stopped_by"] = chain[-1]["label"]
        elif step == steps.DEALT:
            self._dealt(blow, hit, *operands)
        elif step == steps.HEALING_DEALT and not hit["stopped_by"]:
            self._healed(blow, hit, *operands)
        elif step == steps.SURVIVED:
            hit["lost"] = operands[0]
            spared = operands[0] - chain[-1]["amount"]
            chain.append(_step("Death prevented", operands[0], plus=spared))

    def _begin(self, blow: Blow, is_heal: bool) -> None:
        target = blow.target
        first_steps, self._first_steps = self._first_steps, None
        terms = self._take_terms()
        if not target.alive or blow.amount <= 0.0:
            return
        may_rewind = blow.skill is not None and blow.skill.rewind_ms > 0.0
        hit: Json = {
            "tick": target.match.clock.now,
            # Once it is dealt, its place among the tick's damage events, or its heals.
            "index": -1 - len(self._open),
            "is_heal": is_heal,
            "source": _describe_unit(blow.source),
            "target": _describe_unit(target),
            "school": blow.school,
            "skill": None if blow.skill is None else title_of(blow.skill, blow.skill.describe),
            "tags": list(blow.tags),
            "crit": blow.crit,
            "rewind": self._rewinds.get((blow.source, target)) if may_rewind else None,
            "cause": None if first_steps else self._cause(),
            "steps": first_steps or [_step("Amount", blow.amount, terms=terms)],
            "amount": 0.0,
            "lost": 0.0,
            "health": target.health,
            "stopped_by": None,
        }
        self._open[blow] = hit
        self.hits.append(hit)
        if target.states & INVULNERABLE and not is_heal:
            hit["stopped_by"] = "Invulnerable"
            hit["steps"].append(_step("Invulnerable", 0.0, times=0.0))

    def _cause(self) -> Json | None:
        actor = self._effects[-1] if self._effects else self._node
        if actor is None:
            return None
        scope, definition = actor
        cause: Json = {"ref": definition.ref, "origin": definition.origin}
        if isinstance(scope, Buff):
            return {**cause, "buff": _buff_title(scope), "stacks": scope.stacks}
        root = definition
        while isinstance(root, Node) and root.parent is not None:
            root = root.parent
        return {
            **cause,
            "tree": f"{root.ref}#tree",
            "unit": 0 if scope is None else owner_of(scope),
        }

    def _intercepted(self, blow: Blow, hit: Json) -> None:
        """Record a cancel, or a change that an effect did not report, as a plug-in's may not."""
        if hit["stopped_by"]:
            return
        before = hit["steps"][-1]["amount"]
        if blow.cancelled:
            hit["steps"].append(self._by_effect(0.0, times=0.0, note="Cancels it"))
            hit["stopped_by"] = hit["steps"][-1]["label"]
        elif not math.isclose(blow.amount, before):
            hit["steps"].append(self._by_effect(blow.amount, plus=blow.amount - before))

    def _dealt(self, blow: Blow, hit: Json, absorbed: float, health: float, lost: float) -> None:
        chain = hit["steps"]
        chain[-1]["is_dealt"] = True
        hit.update(index=self._dealt_count, amount=blow.amount, lost=lost, health=health)
        self._dealt_count += 1
        left = blow.amount
        for buff, held, taken in self._shields:
            left -= taken
            note = f"A shield of {format_value(held)}"
            chain.append(_step(_buff_title(buff), left, plus=-taken, note=note))
        self._shields = []
        if lost < blow.amount - absorbed:
            note = f"It had {format_value(health)} health"
            chain.append(_step("Overkill", lost, plus=lost - left, note=note))

    def _healed(self, blow: Blow, hit: Json, offered: float) -> None:
        target = blow.target
        if offered <= 0.0:  # a buff scaled it to nothing
            hit["stopped_by"] = hit["steps"][-1]["label"]
            return
        if blow.amount < offered:
            note = f"It had {format_value(target.health)} of {format_value(target.max_health())}"
            hit["steps"].append(
                _step("Overheal", blow.amount, plus=blow.amount - offered, note=note)
            )
        if blow.amount <= 0.0:
            hit["stopped_by"] = "Full health"
            return
        hit["steps"][-1]["is_dealt"] = True
        hit.update(index=self._healed_count, amount=blow.amount, health=target.health)
        self._healed_count += 1

    def on_tick(self, events: list[Event]) -> None:
        self._open = {}
        self._rewinds = {}
        self._miss = None
        self._dealt_count = 0
        self._healed_count = 0
        self._effects = []
        self._node = None


def _resisted(blow: Blow, resistance: float, factor: float) -> Json:
    pack = blow.target.match.pack
    stat = pack.stats.names[pack.rules.schools[blow.school].resist].replace("_", " ").capitalize()
    note = _worked_out(pack.formulas.mitigation, [resistance, blow.amount])
    label = f"{stat} {format_value(resistance)}"
    return _step(label, blow.amount * factor, times=factor, note=note)


def _worked_out(formula: RuleFormula, values: list[float]) -> str:
    """Write the branch of a formula that these values take, with the values for its names."""
    text = " ".join(formula.text.split())
    node, body = ast.parse(text, mode="eval").body, formula.body
    while isinstance(node, ast.IfExp) and isinstance(body, Branch):
        try:
            holds = body.test.at(*[*values, 0.0][:3])
        except ContentFault:
            break
        node, body = (node.body, body.then) if holds else (node.orelse, body.otherwise)
    shown = {
        name: f"({format_value(value)})" if value < 0 else str(format_value(value))
        for name, value in zip(formula.parameters, values, strict=False)
    }
    taken = ast.get_source_segment(text, node) or text
    return re.sub(r"\w+", lambda word: shown.get(word[0], word[0]), taken)


def find_hit(hits: Iterable[Json], wanted: HitRequest, otherwise: str) -> Json:
    for hit in hits:
        if (hit["tick"], hit["index"], hit["is_heal"]) == (
            wanted.tick,
            wanted.index,
            wanted.is_heal,
        ):
            return hit
    raise RefusedError(404, "unknown_hit", otherwise)


def hit_summary(hit: Json) -> Json:
    """Return the summary of a hit that a list shows."""
    parties = {
        side: hit[side] and {"id": hit[side]["id"], "name": hit[side]["name"]}
        for side in ("source", "target")
    }
    names = ("tick", "index", "is_heal", "amount", "school", "crit", "stopped_by", "cause")
    cause = hit["cause"]
    uncaused = "Lifesteal" if hit["is_heal"] else "Attack"
    what = uncaused if cause is None else cause.get("buff") or hit["skill"]
    return {**{name: hit[name] for name in names}, **parties, "what": what}
