"""Tracks what one team, or the spectators, have in view, and collects their records of a tick."""

from __future__ import annotations

from typing import cast, final

from net.sync.entity_writer import EntityWriter
from net.sync.level_event_filter import LevelEventFilter
from net.sync.record_cache import RecordCache
from net.sync.replicated_entity import ReplicatedEntity, indexes_by_id
from net.sync.sent_facing import SentFacing
from net.sync.synced_keys import KeyTable, KeyWriter
from net.sync.writer import RecordWriter
from sim.combat.assists import top_owner
from sim.combat.buff import Buff
from sim.combat.collider import Collider
from sim.combat.projectile import Projectile
from sim.fog.sight import Sight
from sim.match import Match
from sim.model.entity import (
    SPAWNED,
    STATS_CHANGED,
    Entity,
)
from sim.units.unit import Unit


def _has_buff_from_another(unit: Unit) -> bool:
    return any(buff.caster is not unit and buff.caster is not None for buff in unit.buffs.live)


@final
class Audience:
    """One team's clients, or the spectators.

    A client's frame holds `records`, then its seat's `private_records`, then `removals`.
    """

    def __init__(self, match: Match, writer: RecordWriter, keys: KeyTable, team: int) -> None:
        self.match = match
        self.writer = writer
        self.sight = Sight(match, team)
        self.level_events = LevelEventFilter(self.sight)
        self._keys = KeyWriter(keys, self.sight, writer) if keys.size > 0 else None
        self.viewers = 0
        self.records: list[bytes] = []
        self.removals: list[bytes] = []
        self.private_records: dict[int, list[bytes]] = {}  # by hero id, for connected seats
        self._entities = EntityWriter(
            writer, self.sight, self._keys, self.records, self.private_records
        )
        self.common_frame = b""
        self._has_tick = False
        # By the match's id, for each unit that this tick renamed: the id that its events use, or 0.
        self.former_ids: dict[int, int] = {}
        self._in_view: dict[int, ReplicatedEntity] = {}  # like the next two, by the match's ids
        self._owned: dict[int, list[ReplicatedEntity]] = {}  # by their owner's id
        self._buffed: dict[int, ReplicatedEntity] = {}  # those that may name a caster
        self._leaving: list[Entity] = []
        self._entered_or_left: list[Unit] = []  # into view or out of it, on this tick

    def clear_tick(self) -> None:
        """Drop the last tick's records, unless that is done."""
        if not self._has_tick:
            return
        self._has_tick = False
        self.common_frame = b""
        if self.records:
            self.records.clear()
        if self.removals:
            self.removals = []
        if self._leaving:
            self._leaving = []
        if self.former_ids:
            self.former_ids = {}
        for private in self.private_records.values():
            if private:
                private.clear()

    def sees_or_just_saw(self, entity: Entity) -> bool:
        """Tell whether the entity was in view before this tick or after it."""
        return self.sight.sees(entity) or entity in self._leaving

    def owner_records(self, entity: Entity) -> list[bytes] | None:
        """Return the list for the entity's private records, or None if nobody here gets them."""
        return self._entities.owner_records(entity)

    def update(self, caches: list[RecordCache]) -> None:
        """Write the state records of the entities that this tick changed."""
        self._has_tick = True
        if self.sight.sees_all:
            for cache in caches:
                self._update_one(cache)
            return
        renamed = self.match.team_ids.renamed
        if renamed:
            self._remove_renamed(renamed)
        for index in indexes_by_id([self.sight.id_of(each.entity) for each in caches]):
            self._update_one(caches[index])
        if self.former_ids:
            self._retarget_motions()

    def _remove_renamed(self, renamed: list[Unit]) -> None:
        """Remove the units that have new ids as if they had left sight, to be added afresh."""
        leaving: list[ReplicatedEntity] = []
        for unit in renamed:
            replicated = self._in_view.get(unit.id)
            if replicated is None or replicated.entity is not unit:
                if unit.team != self.sight.team:
                    self.former_ids[unit.id] = 0
            elif replicated.id != self.sight.id_of(unit):
                self.former_ids[unit.id] = replicated.id
                leaving.append(replicated)
        for index in indexes_by_id([each.id for each in leaving]):
            self._leave(RecordCache(self.writer, leaving[index].entity))

    def _retarget_motions(self) -> None:
        """Resend the motions that follow, or home on, a renamed unit."""
        for replicated in self._in_view.values():
            entity = replicated.entity
            target = entity.follows if isinstance(entity, Collider) else None
            if isinstance(entity, Projectile):
                target = entity.homing
            if target is not None and target.id in self.former_ids:
                self._entities.write_motion(replicated, RecordCache(self.writer, entity))

    def _update_one(self, cache: RecordCache) -> None:
        entity = cache.entity
        replicated = self._in_view.get(entity.id)
        if replicated is not None and self._has_changed_kind(replicated, entity):
            # No record changes a unit's kind, so the unit is removed and added again.
            self._index_by_owner(replicated, None)
            self.records.append(replicated.with_audience_id(self.writer.replacement(entity)))
            replicated = None
        if replicated is not None and replicated.entity is entity:
            if self.sight.sees(entity):
                self._entities.write_changes(replicated, cache)
                if entity.changed & STATS_CHANGED != 0:
                    self._index_by_owner(replicated, self.sight.owner_of(entity))
            else:
                self._leave(cache)
        elif self.sight.sees(entity) or self.sight.saw_briefly(entity):
            replicated = ReplicatedEntity(entity, self.sight.id_of(entity), self.writer)
            self._in_view[entity.id] = replicated
            self._add(replicated, cache, self.records, self.owner_records(entity))
            self._entities.write_motion(replicated, cache)
            self._entities.write_keys(entity, True)
            if entity.gone:
                self._leave(cache)
            elif isinstance(entity, Unit) and entity.changed & SPAWNED == 0:
                self._entered_or_left.append(entity)

    def _add(
        self,
        replicated: ReplicatedEntity,
        cache: RecordCache,
        out: list[bytes],
        private: list[bytes] | None,
    ) -> None:
        """Write an entity's state but for its motion, and index it by the units that it names."""
        entity = replicated.entity
        self._entities.write_entity(replicated, cache, out, private)
        self._index_by_owner(replicated, self.sight.owner_of(entity))
        if isinstance(entity, Unit) and _has_buff_from_another(entity):
            self._buffed[entity.id] = replicated

    def _has_changed_kind(self, replicated: ReplicatedEntity, entity: Entity) -> bool:
        if entity.changed & STATS_CHANGED == 0 or replicated.entity is not entity:
            return False
        return replicated.kind != entity.kind_name() and self.sight.sees(entity)

    def _leave(self, cache: RecordCache) -> None:
        entity = cache.entity
        replicated = self._in_view.pop(entity.id)
        self._index_by_owner(replicated, None)
        self._leaving.append(entity)
        removals = self.removals
        if isinstance(entity, Unit):
            self._buffed.pop(entity.id, None)
            if self._keys is not None:
                self._keys.forget(entity)
            self._entered_or_left.append(entity)
            # A seat's new hero has the old one's id, and must not be removed in its place.
            if entity.gone and self.sight.ref(self.match.roster.by_id.get(entity.id)) != 0:
                removals = self.records
        removals.append(replicated.with_audience_id(cache.removal()))

    def _index_by_owner(self, replicated: ReplicatedEntity, owner: Unit | None) -> None:
        owner_id = 0 if owner is None else owner.id
        if owner_id == replicated.indexed_owner_id:
            return
        if replicated.indexed_owner_id != 0:
            siblings = self._owned[replicated.indexed_owner_id]
            siblings.remove(replicated)
            if not siblings:
                del self._owned[replicated.indexed_owner_id]
        if owner_id != 0:
            self._owned.setdefault(owner_id, []).append(replicated)
        replicated.indexed_owner_id = owner_id

    def note_buff_on(self, holder: Entity) -> None:
        """Note that a buff event about `holder` was sent, which may have named the caster."""
        replicated = self._in_view.get(holder.id)
        if replicated is not None:
            self._buffed[holder.id] = replicated

    def resend_stale_records(self) -> None:
        """Write what changed for this audience alone: references, level keys and stale motions."""
        if self._keys is not None:
            self._keys.write_level(self.records, len(self._entered_or_left) > 0, False)
        if self._entered_or_left:
            self._update_references()
            self._entered_or_left = []
        self._entities.resend_stale_motions()

    def _update_references(self) -> None:
        """Resend the records that name a unit which came into view or left it."""
        entered_or_left = self._entered_or_left
        now = self.match.clock.now
        for unit in entered_or_left:
            owned = self._owned.get(unit.id)
            if owned is not None:
                for replicated in owned:
                    self._entities.check_identity(replicated)
        holders: list[ReplicatedEntity] = []
        for replicated in list(self._buffed.values()):
            unit = cast(Unit, replicated.entity)
            if not _has_buff_from_another(unit):
                del self._buffed[unit.id]
            elif replicated.first_tick != now and any(
                self._has_new_source(buff) for buff in unit.buffs.live
            ):
                holders.append(replicated)
        for index in indexes_by_id([each.id for each in holders]):
            replicated = holders[index]
            unit = cast(Unit, replicated.entity)
            buffs = [each for each in unit.buffs.live if self._has_new_source(each)]
            self._entities.write_buffs(replicated, buffs, self.records, self.owner_records(unit))
        if self._keys is not None:
            naming = list(self._keys.naming_units.values())
            for index in indexes_by_id([self.sight.id_of(each) for each in naming]):
                self._entities.write_keys(naming[index], False)

    def _has_new_source(self, buff: Buff) -> bool:
        return buff.caster is not buff.holder and buff.caster in self._entered_or_left

    def describe_all(self, hero_id: int) -> list[bytes]:
        """Write everything in view between two ticks, for that hero's seat or a spectator."""
        out: list[bytes] = []
        entities: list[Entity] = list(self.match.roster.units)
        entities.extend(self.match.colliders.live)
        for index in indexes_by_id([self.sight.ref(each) for each in entities]):
            entity = entities[index]
            replicated = self._in_view.get(entity.id)
            # The other clients keep the facing that they have, so the new one is followed apart.
            sent_facing = SentFacing() if isinstance(entity, Unit) else None
            if replicated is None:
                replicated = ReplicatedEntity(entity, self.sight.id_of(entity), self.writer)
                replicated.sent_facing = sent_facing
                self._in_view[entity.id] = replicated
            cache = RecordCache(self.writer, entity)
            is_owner = self.sight.sees_all or (
                isinstance(entity, Unit) and entity.seat_id() == hero_id
            )
            self._add(replicated, cache, out, out if is_owner else None)
            was_provisional = replicated.sent_motion.is_provisional()
            out.append(replicated.with_audience_id(replicated.sent_motion.renew(cache, self.sight)))
            self._entities.write_facing(replicated, sent_facing, True, out)
            if self._keys is not None and isinstance(entity, Unit):
                is_owner = self.sight.sees_all or top_owner(entity).id == hero_id
                self._keys.write_unit(entity, out, out if is_owner else None, True)
            if was_provisional:
                # The others still hold the older motion, so the next tick sends one to all.
                replicated.sent_motion.renew_on = self.match.clock.now + 1
            self._entities.note_if_provisional(replicated)
        if self._keys is not None:
            self._keys.write_level(out, False, True)
        return out
