"""Keeps what an audience was last sent about one entity, and orders entities by their ids."""

from __future__ import annotations

from typing import Final, final

from net.sync.sent_facing import SentFacing
from net.sync.sent_motion import SentMotion
from net.sync.unit_records import NOTHING_SENT
from net.sync.writer import RecordWriter
from sim.model.entity import (
    Entity,
)
from sim.units.unit import Unit

_ID_START: Final = 2  # in a packed state record, after the array's head and the code
_INDEX_BITS: Final = 24
_INDEX_MASK: Final = (1 << _INDEX_BITS) - 1


def _packed_size(id: int) -> int:
    return 1 if id < 128 else 2 if id < 256 else 3 if id < 65536 else 5 if id < 1 << 32 else 9


def indexes_by_id(ids: list[int]) -> list[int]:
    """Give the indexes in `ids` from the lowest id to the highest, and leave out the id 0.

    Records go out in the order of their ids, since the match's own order depends on the fog.
    """
    keys = [id << _INDEX_BITS | index for index, id in enumerate(ids) if id != 0]
    if len(keys) > 1:
        keys.sort()
    for index, key in enumerate(keys):
        keys[index] = key & _INDEX_MASK
    return keys


@final
class ReplicatedEntity:
    """An entity in an audience's view, with what that audience was last sent about it."""

    def __init__(self, entity: Entity, id: int, writer: RecordWriter) -> None:
        self.entity = entity
        self.id = id  # as this audience knows it
        self._packed_id = b"" if id == entity.id else writer.pack(id)
        self._id_end = _ID_START + _packed_size(entity.id)
        self.first_tick = entity.match.clock.now
        self.kind = entity.kind_name()
        self.team = entity.team
        self.radius = entity.radius
        self.owner_id = 0
        self.indexed_owner_id = 0  # its owner's id in the match, in view or not
        self.sent_motion = SentMotion()
        self.sent_facing = SentFacing() if isinstance(entity, Unit) else None
        self.is_provisional = False
        self.sent = NOTHING_SENT.copy() if isinstance(entity, Unit) else NOTHING_SENT

    def with_audience_id(self, record: bytes) -> bytes:
        """Put this audience's id into a state record, which is cheaper than packing it again."""
        if len(self._packed_id) == 0:
            return record
        return b"".join([record[:_ID_START], self._packed_id, record[self._id_end :]])
