"""One team's clients, or the spectators: what they have in view, and this tick's news for them."""

from __future__ import annotations

from typing import Final, final

from net.sync import codes
from net.sync.course import Course
from net.sync.notices import Notices
from net.sync.portrait import Portrait
from net.sync.sight import Sight
from net.sync.writer import Writer, has_resources
from sim.combat.buff import Buff
from sim.combat.collider import Collider
from sim.match import Match
from sim.units.entity import (
    HEALTH_CHANGED,
    JUMPED,
    MOTION_CHANGED,
    RESOURCES_CHANGED,
    SKILLS_CHANGED,
    SPAWNED,
    STATES_CHANGED,
    STATS_CHANGED,
    Entity,
)
from sim.units.unit import Unit

_PRIVATE_CHANGES: Final = RESOURCES_CHANGED | SKILLS_CHANGED | STATS_CHANGED


@final
class Shown:
    """An entity in view, with what was last sent of the parts that one change bit shares."""

    def __init__(self, entity: Entity) -> None:
        self.entity = entity
        self.since = entity.match.clock.now
        self.team = entity.team
        self.radius = entity.radius
        self.owner_id = 0
        self.listed_under = 0  # its owner's id, in view or not
        self.course = Course()
        self.is_watched = False
        self.status = b""
        self.resources = b""
        self.purse = b""
        self.stats = b""


@final
class Audience:
    """A frame holds `records`, then its seat's own tail, then `removals`."""

    def __init__(self, match: Match, writer: Writer, team: int) -> None:
        self.match = match
        self.writer = writer
        self.sight = Sight(match, team)
        self.notices = Notices(self.sight)
        self.viewers = 0
        self.records: list[bytes] = []
        self.removals: list[bytes] = []
        self.tails: dict[int, list[bytes]] = {}  # by hero id, for the seats that are watching
        self.common_frame = b""
        self._shown: dict[int, Shown] = {}
        self._owned: dict[int, list[Shown]] = {}  # by their owner's id
        self._buffed: dict[int, Shown] = {}  # those that may name a caster
        self._watched: list[Shown] = []  # those whose course is provisional
        self._leaving: list[Entity] = []
        self._crossed: list[Unit] = []  # into view or out of it, on this tick

    def begin_tick(self) -> None:
        self.common_frame = b""
        if self.records:
            self.records = []
        if self.removals:
            self.removals = []
        if self._leaving:
            self._leaving = []
        for tail in self.tails.values():
            if tail:
                tail.clear()

    def witnesses(self, entity: Entity) -> bool:
        """Whether it was in view before this tick or after it."""
        return self.sight.sees(entity) or entity in self._leaving

    def confidants(self, entity: Entity) -> list[bytes] | None:
        """Where records go that are for its player and the spectators; None if neither is here."""
        return self.records if self.sight.sees_all else self.tails.get(entity.id)

    def update(self, portrait: Portrait) -> None:
        entity = portrait.entity
        shown = self._shown.get(entity.id)
        if shown is not None and shown.entity is entity:
            if self.sight.sees(entity):
                self._change(shown, portrait)
            else:
                self._leave(portrait)
        elif self.sight.sees(entity) or self._is_glimpsed(entity):
            shown = Shown(entity)
            self._shown[entity.id] = shown
            self._describe(shown, portrait, self.records, self.confidants(entity))
            self._plot(shown, portrait)
            if entity.gone:
                self._leave(portrait)
            elif isinstance(entity, Unit) and entity.changed & SPAWNED == 0:
                self._crossed.append(entity)

    def _is_glimpsed(self, entity: Entity) -> bool:
        """It came into sight and went within one tick, as the collider of a single blow does."""
        if not entity.gone or entity.seen_by & self.sight.bits == 0:
            return False
        if isinstance(entity, Unit):
            return entity.id not in self.match.roster.by_id
        if entity.changed & SPAWNED == 0:
            return False
        centre = self.sight.unit_at(entity.x, entity.y)
        return centre is None or self.sight.sees(centre)

    def _leave(self, portrait: Portrait) -> None:
        entity = portrait.entity
        self._list_under(self._shown.pop(entity.id), None)
        self._leaving.append(entity)
        removals = self.removals
        if isinstance(entity, Unit):
            self._buffed.pop(entity.id, None)
            self._crossed.append(entity)
            # A seat's new hero has the old one's id, and must not be removed in its place.
            if entity.gone and self.sight.ref(self.match.roster.by_id.get(entity.id)) != 0:
                removals = self.records
        removals.append(portrait.removal())

    def _list_under(self, shown: Shown, owner: Unit | None) -> None:
        owner_id = 0 if owner is None else owner.id
        if owner_id == shown.listed_under:
            return
        if shown.listed_under != 0:
            siblings = self._owned[shown.listed_under]
            siblings.remove(shown)
            if not siblings:
                del self._owned[shown.listed_under]
        if owner_id != 0:
            self._owned.setdefault(owner_id, []).append(shown)
        shown.listed_under = owner_id

    def _describe(
        self, shown: Shown, portrait: Portrait, out: list[bytes], private: list[bytes] | None
    ) -> None:
        """All but its motion."""
        entity = shown.entity
        shown.owner_id = self.sight.ref(entity.owner)
        out.append(portrait.arrival(shown.owner_id))
        self._list_under(shown, entity.owner)
        if not isinstance(entity, Unit):
            return
        if entity.buffs.live:
            self._buffed[entity.id] = shown
        shown.status = portrait.status(entity)
        shown.resources = portrait.resources(entity)
        out.append(shown.status)
        out.append(portrait.health(entity))
        if has_resources(entity):
            out.append(shown.resources)
        if entity.states != 0:
            out.append(portrait.states(entity))
        for buff in entity.buffs.live:
            self._tell_buff(buff, out, private)
        if private is not None:
            shown.purse = b""
            shown.stats = b""
            self._confide(shown, entity, _PRIVATE_CHANGES, private)

    def note_buff_on(self, holder: Entity) -> None:
        """An event has told of it, and so may have named its caster."""
        shown = self._shown.get(holder.id)
        if shown is not None:
            self._buffed[holder.id] = shown

    def _tell_buff(self, buff: Buff, out: list[bytes], private: list[bytes] | None) -> None:
        sync = buff.definition.sync
        if sync == "all":
            out.append(self.writer.buff(buff, self.sight.ref(buff.caster)))
        elif sync == "owner" and private is not None:
            private.append(self.writer.buff(buff, self.sight.ref(buff.caster)))

    def _change(self, shown: Shown, portrait: Portrait) -> None:
        entity = shown.entity
        changed = entity.changed
        out = self.records
        if changed & STATS_CHANGED != 0:
            if entity.team != shown.team:
                changed |= MOTION_CHANGED  # a new ally's path is no longer cut short
            self._check_identity(shown)
            self._list_under(shown, entity.owner)
        if changed & JUMPED != 0:
            out.append(self.writer.spot(entity, codes.BLINK))
            shown.course = Course()
            if entity.motion is not None:
                self._plot(shown, portrait)
        elif changed & MOTION_CHANGED != 0 and not isinstance(entity, Collider):
            # A collider moves only with the unit that it follows.
            self._plot(shown, portrait)
        if not isinstance(entity, Unit):
            return
        if changed & HEALTH_CHANGED != 0:
            out.append(portrait.health(entity))
        if changed & STATES_CHANGED != 0:
            out.append(portrait.states(entity))
        if changed & STATS_CHANGED != 0 and portrait.status(entity) != shown.status:
            shown.status = portrait.status(entity)
            out.append(shown.status)
        if changed & (STATS_CHANGED | RESOURCES_CHANGED) != 0:
            resources = portrait.resources(entity)
            if resources != shown.resources:
                shown.resources = resources
                out.append(resources)
        if changed & _PRIVATE_CHANGES != 0:
            private = self.confidants(entity)
            if private is not None:
                self._confide(shown, entity, changed, private)

    def _confide(self, shown: Shown, unit: Unit, changed: int, out: list[bytes]) -> None:
        if unit.id > len(self.match.seats):
            return
        if changed & SKILLS_CHANGED != 0:
            out.append(self.writer.skills(unit))
        if changed & RESOURCES_CHANGED != 0:
            purse = self.writer.purse(unit)
            if purse != shown.purse:
                shown.purse = purse
                out.append(purse)
        if changed & STATS_CHANGED != 0:
            stats = self.writer.stats(unit)
            if stats != shown.stats:
                shown.stats = stats
                out.append(stats)

    def _check_identity(self, shown: Shown) -> None:
        entity = shown.entity
        owner_id = self.sight.ref(entity.owner)
        if owner_id != shown.owner_id or entity.team != shown.team or entity.radius != shown.radius:
            shown.owner_id = owner_id
            shown.team = entity.team
            shown.radius = entity.radius
            self.records.append(self.writer.identity(entity, owner_id))

    def _plot(self, shown: Shown, portrait: Portrait) -> None:
        self.records.append(shown.course.plot(portrait, self.sight))
        self._watch(shown)

    def _watch(self, shown: Shown) -> None:
        if not shown.is_watched and shown.course.is_provisional():
            shown.is_watched = True
            self._watched.append(shown)

    def follow_up(self) -> None:
        """What changed for this audience alone, once every changed entity has been seen to."""
        if self._crossed:
            self._mend_references()
            self._crossed = []
        if not self._watched:
            return
        watched = self._watched
        self._watched = []
        for shown in watched:
            entity = shown.entity
            shown.is_watched = False
            if self.sight.sees(entity):
                if shown.course.is_stale(entity, self.sight):
                    self._plot(shown, Portrait(self.writer, entity))
                else:
                    self._watch(shown)

    def _mend_references(self) -> None:
        """A unit is named only while it is in view, so retell whatever names one that crossed."""
        crossed = self._crossed
        for body in self.match.colliders.followers:
            if body.changed == 0 and body.follows in crossed:
                self.update(Portrait(self.writer, body))
        now = self.match.clock.now
        for unit in crossed:
            owned = self._owned.get(unit.id)
            if owned is not None:
                for shown in owned:
                    self._check_identity(shown)
        for shown in self._buffed.values():
            entity = shown.entity
            if shown.since != now and isinstance(entity, Unit):
                for buff in entity.buffs.live:
                    if buff.caster is not entity and buff.caster in crossed:
                        self._tell_buff(buff, self.records, self.confidants(entity))

    def describe_all(self, hero_id: int) -> list[bytes]:
        """Everything in view between two ticks, for the seat of that hero or a spectator."""
        out: list[bytes] = []
        entities: list[Entity] = list(self.match.roster.units)
        entities.extend(self.match.colliders.live)
        for entity in entities:
            if not self.sight.sees(entity):
                continue
            shown = self._shown.get(entity.id)
            if shown is None:
                shown = Shown(entity)
                self._shown[entity.id] = shown
            portrait = Portrait(self.writer, entity)
            is_confidant = self.sight.sees_all or entity.id == hero_id
            self._describe(shown, portrait, out, out if is_confidant else None)
            was_provisional = shown.course.is_provisional()
            out.append(shown.course.plot(portrait, self.sight))
            if was_provisional:
                # The others still hold the older course, so the next tick sends one to all.
                shown.course.renew_on = self.match.clock.now + 1
            self._watch(shown)
        return out
