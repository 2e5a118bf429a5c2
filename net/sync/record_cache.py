"""Keeps an entity's packed records for one tick, so that all audiences share them."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from net.protocol.records import MOTION_KINDS as WIRE_MOTION_KINDS
from net.sync.paths import path_ahead
from net.sync.unit_records import NO_RECORDS, UnitRecord
from net.sync.writer import RecordWriter
from sim.core.geometry import Point
from sim.model.entity import Entity
from sim.model.motion import MOTION_KINDS, Motion
from sim.units.unit import Unit

_WIRE_KINDS: Final = [WIRE_MOTION_KINDS.index(name) for name in MOTION_KINDS]
REST: Final = WIRE_MOTION_KINDS.index("rest")
BLINK: Final = WIRE_MOTION_KINDS.index("blink")
FLY: Final = WIRE_MOTION_KINDS.index("fly")
FOLLOW: Final = WIRE_MOTION_KINDS.index("follow")


def wire_kind(motion: Motion) -> int:
    return _WIRE_KINDS[motion.kind]


@final
@mypyc_attr(acyclic=True)
class RecordCache:
    """Packs each record of one entity when it is first asked for."""

    def __init__(self, writer: RecordWriter, entity: Entity) -> None:
        self.writer = writer
        self.entity = entity
        self._addition = b""
        self._addition_owner_id = -1
        self._removal = b""
        self._motion = b""
        self.path: list[Point] | None = None  # that of `whole_motion`, once it is packed
        self._unit_records = NO_RECORDS  # by code; copied before the first write

    def addition(self, owner_id: int) -> bytes:
        if owner_id != self._addition_owner_id:
            self._addition = self.writer.addition(self.entity, owner_id)
            self._addition_owner_id = owner_id
        return self._addition

    def removal(self) -> bytes:
        if len(self._removal) == 0:
            self._removal = self.writer.removal(self.entity)
        return self._removal

    def whole_motion(self) -> bytes:
        """Return the motion with all of the path that lies ahead."""
        if len(self._motion) == 0:
            entity = self.entity
            motion = entity.motion
            if motion is None or entity.gone:
                self._motion = self.writer.point_motion(entity, REST)
            else:
                ahead = path_ahead(entity, motion)
                self.path = ahead
                self._motion = self.writer.motion(entity, wire_kind(motion), ahead, motion.speed, 0)
        return self._motion

    def homing(self, target: Unit, target_id: int, speed: float) -> bytes:
        line = [self.entity.position(), target.position()]
        return self.writer.motion(self.entity, FLY, line, speed, target_id)

    def unit_record(self, record: UnitRecord, unit: Unit) -> bytes:
        packed = self._unit_records[record.code]
        if len(packed) == 0:
            packed = self.writer.unit_record(record, unit)
            if self._unit_records is NO_RECORDS:
                self._unit_records = NO_RECORDS.copy()
            self._unit_records[record.code] = packed
        return packed
