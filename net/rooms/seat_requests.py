"""Checks the hero and the blackboard that a backend asks a seat for, and repeats of a request."""

from __future__ import annotations

from collections.abc import Mapping

from net.rooms.errors import RefusedError
from sim import Command, Match
from sim.level.seats import Seat, seat_values

Blackboard = Mapping[str, object]


def check_request(match: Match, hero: str | None, blackboard: Blackboard | None) -> None:
    """Refuse a hero that the level lacks, or a blackboard that the pack's keys cannot take."""
    heroes = [definition.id for definition in match.level.heroes]
    if hero is not None and hero not in heroes:
        message = f"the level has no hero {hero!r}; its heroes: {', '.join(heroes)}"
        raise RefusedError(400, "unknown_hero", message)
    try:
        seat_values(match, blackboard or {})
    except ValueError as error:
        raise RefusedError(400, "bad_params", f"blackboard: {error}") from None


def hero_of(seat: Seat, waiting_join: Command | None) -> str | None:
    """Return the id of the hero that a seat has, or will have once its join has run."""
    if waiting_join is not None and waiting_join.hero:
        return waiting_join.hero
    return None if seat.hero is None else seat.hero.definition.id


def difference(
    seat: Seat, waiting_join: Command | None, hero: str | None, blackboard: Blackboard | None
) -> str | None:
    """Name the field in which a checked request differs from what its seat has, if any.

    A field that is left out asks for nothing. The first request may be repeated even after the
    level has changed the hero.
    """
    asked_hero = seat.asked_hero if waiting_join is None else waiting_join.hero
    if hero is not None and hero not in (asked_hero, hero_of(seat, waiting_join)):
        return "hero"
    waiting = None if waiting_join is None else waiting_join.others.get("blackboard")
    keys = seat_values(seat.match, waiting) if waiting else seat.keys
    if blackboard is not None and seat_values(seat.match, blackboard) != keys:
        return "blackboard"
    return None
