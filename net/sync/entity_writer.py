"""Writes the state records of the entities that an audience has in view."""

from __future__ import annotations

from typing import final

from net.sync.record_cache import BLINK, RecordCache
from net.sync.replicated_entity import ReplicatedEntity, indexes_by_id
from net.sync.sent_facing import NO_TURN, SentFacing, facing_step
from net.sync.sent_motion import SentMotion
from net.sync.synced_keys import KeyWriter
from net.sync.unit_records import PRIVATE, PUBLIC, RecordGroup
from net.sync.writer import RecordWriter
from sim.combat.assists import top_owner
from sim.combat.buff import Buff
from sim.combat.collider import Collider
from sim.fog.sight import Sight
from sim.model.entity import (
    FACING_CHANGED,
    JUMPED,
    KEYS_CHANGED,
    MOTION_CHANGED,
    STATS_CHANGED,
    Entity,
)
from sim.model.motion import WALK
from sim.units.unit import Unit


@final
class EntityWriter:
    """Writes an entity's whole state, or its changes, into one audience's lists of records."""

    def __init__(
        self,
        writer: RecordWriter,
        sight: Sight,
        keys: KeyWriter | None,
        records: list[bytes],
        private_records: dict[int, list[bytes]],
    ) -> None:
        self.writer = writer
        self.sight = sight
        self.records = records
        self.private_records = private_records
        self._keys = keys
        self._provisional: list[ReplicatedEntity] = []  # those whose sent motion is provisional

    def owner_records(self, entity: Entity) -> list[bytes] | None:
        """Return the list for the entity's private records, or None if nobody here gets them."""
        if self.sight.sees_all:
            return self.records
        return self.private_records.get(entity.seat_id()) if isinstance(entity, Unit) else None

    def write_entity(
        self,
        replicated: ReplicatedEntity,
        cache: RecordCache,
        out: list[bytes],
        private: list[bytes] | None,
    ) -> None:
        """Write all of an entity's state but its motion, as for one that comes into view."""
        entity = replicated.entity
        replicated.owner_id = self.sight.lasting_ref(self.sight.owner_of(entity))
        out.append(replicated.with_audience_id(cache.addition(replicated.owner_id)))
        if not isinstance(entity, Unit):
            return
        self._write_unit_records(PUBLIC, replicated, cache, entity, out)
        if entity.buffs.live:
            self.write_buffs(replicated, entity.buffs.live, out, private)
        if private is not None and entity.seat_id() != 0:
            self._write_unit_records(PRIVATE, replicated, cache, entity, private)

    def _write_unit_records(
        self,
        group: RecordGroup,
        replicated: ReplicatedEntity,
        cache: RecordCache,
        unit: Unit,
        out: list[bytes],
    ) -> None:
        for record in group.on_addition:
            if not record.is_empty(unit):
                packed = cache.unit_record(record, unit)
                out.append(replicated.with_audience_id(packed))
                if record.skips_repeats:
                    replicated.sent[record.sent_index] = packed
            elif record.skips_repeats:
                replicated.sent[record.sent_index] = b""

    def _write_changed_unit_records(
        self,
        group: RecordGroup,
        replicated: ReplicatedEntity,
        cache: RecordCache,
        unit: Unit,
        out: list[bytes],
    ) -> None:
        changed = unit.changed
        for record in group.on_change:
            if changed & record.changes != 0:
                packed = cache.unit_record(record, unit)
                if record.skips_repeats:
                    sent = replicated.sent[record.sent_index]
                    if packed == sent or (len(sent) == 0 and record.is_empty(unit)):
                        continue
                    replicated.sent[record.sent_index] = packed
                out.append(replicated.with_audience_id(packed))

    def write_buffs(
        self,
        replicated: ReplicatedEntity,
        buffs: list[Buff],
        out: list[bytes],
        private: list[bytes] | None,
    ) -> None:
        instances = [self.sight.instance_of(buff) for buff in buffs]
        for index in indexes_by_id(instances):
            buff = buffs[index]
            sync = buff.definition.sync
            records = out if sync == "all" else private if sync == "owner" else None
            if records is not None:
                source_id = self.sight.lasting_ref(buff.caster)
                records.append(self.writer.buff(buff, replicated.id, instances[index], source_id))

    def write_changes(self, replicated: ReplicatedEntity, cache: RecordCache) -> None:
        entity = replicated.entity
        changed = entity.changed
        out = self.records
        if changed & STATS_CHANGED != 0:
            if entity.team != replicated.team:
                changed |= MOTION_CHANGED  # a new ally's path is no longer cut short
            self.check_identity(replicated)
        if changed & JUMPED != 0:
            out.append(replicated.with_audience_id(self.writer.point_motion(entity, BLINK)))
            replicated.sent_motion = SentMotion()
            if entity.motion is not None:
                self.write_motion(replicated, cache)
            else:
                self.write_facing(replicated, replicated.sent_facing, True, out)
        elif changed & MOTION_CHANGED != 0 and not isinstance(entity, Collider):
            # A collider moves only with the unit that it follows.
            self.write_motion(replicated, cache)
        elif changed & FACING_CHANGED != 0 and isinstance(entity, Collider):
            turn = self.writer.facing(entity, facing_step(entity.facing))
            out.append(replicated.with_audience_id(turn))
        elif changed & FACING_CHANGED != 0:
            self.write_facing(replicated, replicated.sent_facing, False, out)
        if not isinstance(entity, Unit):
            return
        if changed & KEYS_CHANGED != 0:
            self.write_keys(entity, False)
        if changed & PUBLIC.changes != 0:
            self._write_changed_unit_records(PUBLIC, replicated, cache, entity, out)
        if changed & PRIVATE.changes != 0 and entity.seat_id() != 0:
            private = self.owner_records(entity)
            if private is not None:
                self._write_changed_unit_records(PRIVATE, replicated, cache, entity, private)

    def check_identity(self, replicated: ReplicatedEntity) -> None:
        entity = replicated.entity
        owner_id = self.sight.lasting_ref(self.sight.owner_of(entity))
        if (
            owner_id != replicated.owner_id
            or entity.team != replicated.team
            or entity.radius != replicated.radius
        ):
            replicated.owner_id = owner_id
            replicated.team = entity.team
            replicated.radius = entity.radius
            self.records.append(replicated.with_audience_id(self.writer.identity(entity, owner_id)))

    def write_motion(self, replicated: ReplicatedEntity, cache: RecordCache) -> None:
        self.records.append(
            replicated.with_audience_id(replicated.sent_motion.renew(cache, self.sight))
        )
        self.write_facing(replicated, replicated.sent_facing, True, self.records)
        self.note_if_provisional(replicated)

    def write_facing(
        self,
        replicated: ReplicatedEntity,
        sent: SentFacing | None,
        follows_motion: bool,
        out: list[bytes],
    ) -> None:
        """Write a unit's facing, unless clients can work it out from what they were sent."""
        if sent is None:
            return
        unit = replicated.entity
        if follows_motion:
            is_walking = unit.motion is not None and unit.motion.kind == WALK
            sent.on_motion(unit, replicated.sent_motion.path if is_walking else None)
        angle = sent.correction(unit)
        if angle != NO_TURN:
            out.append(replicated.with_audience_id(self.writer.facing(unit, angle)))

    def write_keys(self, entity: Entity, is_addition: bool) -> None:
        if self._keys is not None and isinstance(entity, Unit):
            private = self.owner_records(top_owner(entity))
            self._keys.write_unit(entity, self.records, private, is_addition)

    def note_if_provisional(self, replicated: ReplicatedEntity) -> None:
        if not replicated.is_provisional and replicated.sent_motion.is_provisional():
            replicated.is_provisional = True
            self._provisional.append(replicated)

    def resend_stale_motions(self) -> None:
        """Send again each provisional motion that no longer holds."""
        if not self._provisional:
            return
        provisional = self._provisional
        self._provisional = []
        for replicated in provisional:
            entity = replicated.entity
            replicated.is_provisional = False
            if self.sight.sees(entity):
                if replicated.sent_motion.is_stale(entity, self.sight):
                    self.write_motion(replicated, RecordCache(self.writer, entity))
                else:
                    self.note_if_provisional(replicated)
