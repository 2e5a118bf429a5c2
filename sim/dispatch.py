"""Carries out the commands that sim/commands.py declares, each by its handler.

A handler returns the reason for refusing its command, or "". A refused command changes nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, cast

from sim.combat.attack import can_be_attacked
from sim.commands import (
    ARGUMENT_TYPES,
    BAD_COMMAND,
    BAD_TARGET,
    BY_TEAM_IDS,
    DEAD,
    DISABLED,
    ORDERS,
    Command,
)
from sim.core.scope import Scope
from sim.events import REJECTED
from sim.level.seats import BOT, PLAYER, Seat
from sim.level.shop import buy, sell
from sim.model.signals import PRESSED
from sim.model.stats import ATTACK_SPEED
from sim.trees.definition import TreeDefinition
from sim.trees.plain_values import KeyValueError, plain_point, plain_value
from sim.units.held_input import release_input, release_key
from sim.units.orders import ATTACK, ATTACK_MOVE, MOVE
from sim.units.skill_book import CastOrder
from sim.units.stopping import stop_on_step
from sim.units.unit import Unit

if TYPE_CHECKING:
    from sim.match import Match


_WHILE_DEAD: Final = [order.name for order in ORDERS if order.while_dead]


def apply_command(match: Match, command: Command) -> None:
    """Carry out a command, or emit `rejected`. A `seq` that its seat has used is ignored."""
    seq = command.seq
    if seq is not None:
        seat = _seat_of(match, command)
        if seat is not None:
            if seq <= seat.last_seq:
                return
            seat.last_seq = seq
    message = ""
    try:
        reason = _call_handler(match, command)
    except KeyValueError as error:
        reason, message = BAD_COMMAND, str(error)
    if reason:
        values: list[object] = [command.unit, seq, command.kind, reason]
        match.emit(REJECTED, None, None, values).message = message


def _call_handler(match: Match, command: Command) -> str:
    # No table, since a compiled call through one costs as much as writing a key.
    kind = command.kind
    if kind == "set":
        return _set(match, command)
    if kind == "set_keys":
        return _write_level_keys(match, command.others.get("keys"))
    if kind == "join":
        return _take_seat(match, command, PLAYER)
    if kind == "bot":
        return _take_seat(match, command, BOT)
    if kind == "leave":
        return _leave(match, command)
    if kind == "disconnect":
        return _disconnect(match, command)
    if kind == "run":
        return _run(match, command)
    if kind == "end":
        match.end(command.name or "ended", None)
        return ""
    return _apply_order(match, command)


def _apply_order(match: Match, command: Command) -> str:
    """Make the checks that all orders share, and call the order's handler."""
    unit = match.roster.by_id.get(command.unit)
    if unit is None:
        return DEAD if 0 < command.unit < match.next_id else BAD_COMMAND
    if "summon" in command.others:
        summon = _unit_of(unit, command, cast(int, command.others["summon"]))
        if summon is None or summon.owner is not unit or not summon.is_controllable:
            return BAD_TARGET
        unit = summon
    if command.kind not in _WHILE_DEAD:
        if not unit.alive:
            return DEAD
        if _has_bad_point(command):
            return BAD_TARGET
    handler = ORDER_HANDLERS.get(command.kind)
    reason = BAD_COMMAND if handler is None else handler(unit, command)
    if unit.is_controllable and not reason:
        unit.orders.suspend_ai(command.kind == "steer")
    return reason


def _move(unit: Unit, command: Command) -> str:
    return _walk(unit, MOVE, command)


def _attack(unit: Unit, command: Command) -> str:
    target = _unit_of(unit, command, command.target)
    if target is None or not target.alive:
        target = _remains_of_target(unit, command)
    if target is None or not can_be_attacked(target, unit):
        return BAD_TARGET
    if unit.stats[ATTACK_SPEED] <= 0.0:
        return DISABLED
    unit.skills.buffered = None
    unit.orders.give(ATTACK, target, [])
    return ""


def _attack_move(unit: Unit, command: Command) -> str:
    return _walk(unit, ATTACK_MOVE, command)


def _stop(unit: Unit, command: Command) -> str:
    unit.skills.buffered = None
    stop_on_step(unit, plain_point(command.others.get("place")))
    unit.orders.stop()
    return ""


def _cast(unit: Unit, command: Command) -> str:
    order = CastOrder(unit.match)
    order.slot = command.slot
    order.target = _unit_of(unit, command, command.target)
    order.toward = plain_point(command.point)
    order.approach = command.approach
    order.second = plain_point(command.others.get("second"))
    seen = cast("int | None", command.others.get("seen"))
    if seen is not None and seen < unit.match.clock.now and unit.match.pack.rules.rewind_ms > 0.0:
        order.seen = max(0, seen)
    order.seq = command.seq
    order.commanded_id = command.unit
    return unit.skills.cast(order)


def _steer(unit: Unit, command: Command) -> str:
    direction = plain_point(command.others.get("direction"))
    if direction is None:
        return BAD_TARGET
    if direction.x == 0.0 and direction.y == 0.0:
        stop_on_step(unit, plain_point(command.others.get("place")))
    unit.orders.steer(direction)
    return ""


def _release(unit: Unit, command: Command) -> str:
    return release_key(unit, command.slot)


def _press(unit: Unit, command: Command) -> str:
    unit.match.level_events.press(unit, command.key)
    unit.send_signal(PRESSED, [command.key])
    return ""


def _learn(unit: Unit, command: Command) -> str:
    return unit.skills.learn(command.slot)


def _buy(unit: Unit, command: Command) -> str:
    return buy(unit, command.name)


def _sell(unit: Unit, command: Command) -> str:
    return sell(unit, command.name)


ORDER_HANDLERS: Final[dict[str, Callable[[Unit, Command], str]]] = {
    "move": _move,
    "attack": _attack,
    "attack_move": _attack_move,
    "stop": _stop,
    "cast": _cast,
    "steer": _steer,
    "release": _release,
    "press": _press,
    "learn": _learn,
    "buy": _buy,
    "sell": _sell,
}


def _leave(match: Match, command: Command) -> str:
    seat = _seat_of(match, command)
    if seat is None:
        return BAD_COMMAND
    if seat.controller == PLAYER:
        _disconnect(match, command)
    seat.leave()
    return ""


def _disconnect(match: Match, command: Command) -> str:
    seat = _seat_of(match, command)
    if seat is None:
        return BAD_COMMAND
    if seat.hero is not None:
        release_input(seat.hero)
    return ""


def _set(match: Match, command: Command) -> str:
    if command.unit == 0:
        return _write_level_keys(match, {command.key: command.value})
    unit = match.roster.by_id.get(command.unit)
    key = None if unit is None else unit.definition.declared_keys.get(command.key)
    if unit is None or key is None:
        return BAD_COMMAND
    key.write_on(unit, plain_value(key, command.value))
    return ""


def _write_level_keys(match: Match, given: object) -> str:
    for key, value in match.level.checked_values(given):
        match.blackboard.write(key, value)
    return ""


def _run(match: Match, command: Command) -> str:
    unit = match.roster.by_id.get(command.unit)
    definition = match.pack.definitions.get(command.name)
    if not isinstance(definition, TreeDefinition) or definition.layout.captures:
        return BAD_COMMAND
    if unit is not None:
        unit.trees.start(definition, unit.own_scope())
    elif command.unit == 0:
        match.trees.start(definition, Scope(match))
    else:
        return DEAD
    return ""


def _walk(unit: Unit, order_kind: int, command: Command) -> str:
    point = plain_point(command.point)
    if point is None:
        return BAD_TARGET
    unit.skills.buffered = None
    unit.orders.give(order_kind, None, [point])
    return ""


def _take_seat(match: Match, command: Command, controller: str) -> str:
    seat = _seat_of(match, command)
    if seat is None:
        return BAD_COMMAND
    return seat.take(controller, command.name, command.hero, command.others.get("blackboard"))


def _seat_of(match: Match, command: Command) -> Seat | None:
    return match.seats[command.unit - 1] if 0 < command.unit <= len(match.seats) else None


def _has_bad_point(command: Command) -> bool:
    """Tell whether the command has a `point` argument that is no point within the limits."""
    if command.point is not None and plain_point(command.point) is None:
        return True
    return any(
        ARGUMENT_TYPES[name] == "point" and plain_point(value) is None
        for name, value in command.others.items()
    )


def _unit_of(ordered: Unit, command: Command, id: int | None) -> Unit | None:
    """Find the unit that an `id` argument names, by the match's ids or by the team's."""
    if id is None:
        return None
    units = ordered.match.roster.by_id
    if BY_TEAM_IDS in command.others:
        return ordered.match.team_ids.find(units[command.unit].team, id)
    return units.get(id)


def _remains_of_target(attacker: Unit, command: Command) -> Unit | None:
    """Find the attacker's summon that stands for the dead target."""
    by_team_id = BY_TEAM_IDS in command.others
    for summon in reversed(attacker.summons):
        dead_id = summon.remains_of_team_id if by_team_id else summon.remains_of
        if dead_id != 0 and dead_id == command.target:
            return summon
    return None
