"""Builds a match's `snapshot` and `tick` frames, from records that are packed once."""

from __future__ import annotations

from typing import Final, cast, final

from net.protocol.frames import PROTOCOL_VERSION
from net.sync.audience import Audience
from net.sync.cue_resolver import CueClient, CueResolver
from net.sync.level_event_filter import State
from net.sync.name_table import NameTable
from net.sync.record_cache import RecordCache
from net.sync.synced_keys import KeyTable
from net.sync.writer import EventPlan, RecordWriter, point_in
from sim.core.geometry import Point
from sim.events import (
    EVERYONE,
    LEVEL_EVENT,
    LEVEL_EVENT_ENDED,
    LEVEL_EVENT_HIDDEN,
    OWNER,
    SEAT_CHANGED,
    SERVER,
    SKILL_CAST,
    UNIT_DIED,
    Event,
    EventKind,
)
from sim.fog.sight import SPECTATORS
from sim.level.event import shown_id
from sim.level.seats import Seat
from sim.match import Match

# Pieces of msgpack: maps of two to four entries that open with `t: "tick", tick:`, and two keys.
_TICK_HEADS: Final = [bytes([0x82 + extra]) + b"\xa1t\xa4tick\xa4tick" for extra in range(3)]
_SEQ_KEY: Final = b"\xa3seq"
_RECORDS_KEY: Final = b"\xa1r"
_SHORT_ARRAYS: Final = [bytes([0x90 + count]) for count in range(16)]


def _array_head(count: int) -> bytes:
    if count < 16:
        return _SHORT_ARRAYS[count]
    if count < 65536:
        return b"\xdc" + count.to_bytes(2, "big")
    return b"\xdd" + count.to_bytes(4, "big")


@final
class Viewer:
    """One client's subscription to a match's frames, from its snapshot on."""

    def __init__(self, audience: Audience, seat: Seat | None) -> None:
        self.audience = audience
        self.seat = seat
        self.snapshot = b""
        self.private_records: list[bytes] = []
        self.cue_records: list[bytes] = []
        self.cue_client: CueClient | None = None  # if the server resolves its cues
        self.sent_seq = -1 if seat is None else seat.last_seq
        self.sent_tick = audience.match.clock.now


@final
class Publisher:
    """Builds the frames of one match's viewers. Call `publish` after every step.

    A team that has no viewer costs nothing.
    """

    def __init__(self, match: Match, names: NameTable) -> None:
        self.match = match
        self.writer = RecordWriter(names)
        self._keys = KeyTable(match)
        self._audiences: list[Audience] = []
        self.cue_resolvers: dict[int, CueResolver] = {}  # by team, while a viewer wants cues
        self._tick = b""
        # A little under a second, so that a late tick doesn't stretch the gap past one.
        self._quiet_ticks = max(1, match.clock.rate * 9 // 10)

    def attach(self, seat: Seat | None, wants_cues: bool = False) -> Viewer:
        """Start a seat's one viewer, or a spectator's, after a tick has been published."""
        audience = self._audience_of(SPECTATORS if seat is None else seat.team)
        audience.viewers += 1
        viewer = Viewer(audience, seat)
        head = self._snapshot_head(seat)
        records = self._snapshot_records(audience, seat)
        if wants_cues:
            team = audience.sight.team
            if team not in self.cue_resolvers:
                self.cue_resolvers[team] = CueResolver(audience)
            client = CueClient(viewer.private_records, viewer.cue_records)
            self.cue_resolvers[team].add(client, head, records)
            viewer.cue_client = client
            records.extend(viewer.cue_records)
        # The head's last byte is its empty list, and the records take that list's place.
        viewer.snapshot = (
            self.writer.pack(head)[:-1] + _array_head(len(records)) + b"".join(records)
        )
        if seat is not None:
            audience.private_records[seat.unit_id] = viewer.private_records
        return viewer

    def detach(self, viewer: Viewer) -> None:
        audience = viewer.audience
        audience.viewers -= 1
        if viewer.seat is not None:
            del audience.private_records[viewer.seat.unit_id]
        if viewer.cue_client is not None:
            resolver = self.cue_resolvers[audience.sight.team]
            resolver.remove(viewer.cue_client)
            if not resolver.groups:
                del self.cue_resolvers[audience.sight.team]
        if audience.viewers == 0:
            self._audiences.remove(audience)

    def _audience_of(self, team: int) -> Audience:
        for audience in self._audiences:
            if audience.sight.team == team:
                return audience
        self._audiences.append(Audience(self.match, self.writer, self._keys, team))
        return self._audiences[-1]

    def _snapshot_records(self, audience: Audience, seat: Seat | None) -> list[bytes]:
        match = self.match
        records = audience.describe_all(0 if seat is None else seat.unit_id)
        for each in match.seats:
            hero = "" if each.hero is None else each.hero.definition.id
            values: list[object] = [each.unit_id, each.team, hero, each.name, each.controller]
            records.append(self._pack_event(SEAT_CHANGED, values))
        for event in match.level_events.running:
            is_told = seat is None or event.shown_to is None or seat.unit_id in event.shown_to
            state = event.shown() if event.is_shown and is_told else None
            if state is not None:
                id = shown_id(event, 0 if seat is None else seat.unit_id)
                state = audience.level_events.current(id, event.type_name(), state)
                records.append(self._pack_event(LEVEL_EVENT, [id, event.type_name(), state]))
        return records

    def _snapshot_head(self, seat: Seat | None) -> dict[str, object]:
        match = self.match
        head: dict[str, object] = {
            "t": "snapshot",
            "tick": match.clock.now,
            "you": None if seat is None else seat.unit_id,
            "team": None if seat is None else seat.team,
            "seq": -1 if seat is None else seat.last_seq,
            "protocol": PROTOCOL_VERSION,
            "pack": match.pack.id,
            "level": match.level.id,
            "tick_rate": match.clock.rate,
            "names": self.writer.names.table,
            "stats": match.pack.stats.names,
            "slots": match.pack.rules.slots,
            "innate_slots": match.pack.rules.innate_slots,
            "states": list(match.pack.rules.states),
            "resources": [resource.name for resource in match.pack.stats.resources],
        }
        if self._keys.size > 0:
            head["keys"] = self._keys.describe()
        if match.pack.rules.rewind_ms > 0.0:
            head["rewind_ms"] = match.pack.rules.rewind_ms
        head["r"] = []
        return head

    def _pack_event(self, kind: EventKind, values: list[object]) -> bytes:
        """Pack an event that is about no unit, from its values alone."""
        plan = self.writer.plan(kind)
        assert plan is not None
        return self.writer.event(plan, Event(kind, 0, None, None, values), 0, 0, 0, None, None)

    def publish(self, events: list[Event]) -> None:
        """Collect each audience's records for the tick that has just run."""
        audiences = self._audiences
        if not audiences:
            return
        self._tick = self.writer.pack(self.match.clock.now)
        caches = [RecordCache(self.writer, entity) for entity in self.match.changed]
        for audience in audiences:
            audience.clear_tick()
            audience.update(caches)
            audience.resend_stale_records()
        for event in events:
            if event.to is not None:
                self._publish_to_seats(event, event.to)
            elif event.kind is LEVEL_EVENT:
                self._publish_level_event(event)
            elif event.audience != SERVER:
                plan = self.writer.plan(event.kind)
                if plan is not None:
                    self._publish_event(event, plan)
                if event.kind is LEVEL_EVENT_ENDED:
                    for audience in audiences:
                        audience.level_events.tracked.pop(cast(int, event.values[0]), None)
        for audience in audiences:
            for id, tracked in audience.level_events.tracked.items():
                self._write_level_event(
                    audience, id, tracked.type_name, audience.level_events.refresh(tracked)
                )
        for resolver in self.cue_resolvers.values():
            resolver.resolve()

    def end_tick(self) -> None:
        """Drop the tick's records, once every viewer has its frame.

        Left for the next `publish`, they would be freed when they are no longer in cache.
        """
        for audience in self._audiences:
            audience.clear_tick()

    def _publish_to_seats(self, event: Event, seats: list[int]) -> None:
        """Give an event that names no unit to some seats, and to the spectators."""
        is_hiding = event.kind is LEVEL_EVENT_HIDDEN
        kind = LEVEL_EVENT_ENDED if is_hiding else event.kind
        record = self._pack_event(kind, event.values)
        for audience in self._audiences:
            if audience.sight.sees_all and not is_hiding:
                audience.records.append(record)
            for seat in seats:
                private = audience.private_records.get(seat)
                if private is not None and event.seat_ids:
                    values: list[object] = [event.seat_ids[seat], *event.values[1:]]
                    private.append(self._pack_event(kind, values))
                elif private is not None:
                    private.append(record)

    def _publish_level_event(self, event: Event) -> None:
        id, type_name = cast(int, event.values[0]), cast(str, event.values[1])
        for audience in self._audiences:
            state = audience.level_events.update(id, type_name, cast(State, event.values[2]))
            self._write_level_event(audience, id, type_name, state)

    def _write_level_event(
        self, audience: Audience, id: int, type_name: str, state: State | None
    ) -> None:
        if state is not None:
            audience.records.append(self._pack_event(LEVEL_EVENT, [id, type_name, state]))

    def _publish_event(self, event: Event, plan: EventPlan) -> None:
        """Give an event to the audiences that may know it, packed again only where they differ."""
        subject = event.subject
        other = event.other
        point = point_in(event, plan.point_source)
        second = point_in(event, plan.second_point_source)
        record = b""
        record_subject_id = -1
        record_other_id = -1
        record_instance = -1
        record_point: Point | None = None
        record_second: Point | None = None
        for audience in self._audiences:
            sight = audience.sight
            out: list[bytes] | None = audience.records
            if subject is not None and plan.client_keeps_other:
                audience.note_buff_on(subject)
            if subject is not None and event.audience != EVERYONE:
                if not audience.sees_or_just_saw(subject):
                    continue
                if event.audience == OWNER:
                    out = audience.owner_records(subject)
            if out is None:
                continue
            other_id = sight.ref(other)
            if other_id == 0 and other is not None and not plan.client_keeps_other:
                other_id = sight.id_of(other) if audience.sees_or_just_saw(other) else 0
            shown_point = point
            if point is not None and not sight.sees_point(point, event.place_known_to):
                if subject is None:
                    continue  # it has nothing to show but its place
                if event.kind is not SKILL_CAST or subject.team != sight.team:
                    shown_point = None
            shown_second = second
            if second is not None and subject is not None and subject.team != sight.team:
                shown_second = second if sight.sees_point(second, 0) else None
            subject_id = 0 if subject is None else sight.id_of(subject)
            if (
                other is not None
                and other.is_disguised
                and (plan.client_keeps_other or event.kind is UNIT_DIED)
            ):
                other_id = sight.lasting_ref(other)  # a clone's kills are its owner's
            if audience.former_ids:
                # Under its new id, an event would tell which unit is the one that was there before.
                if subject is not None and subject.id in audience.former_ids:
                    subject_id = audience.former_ids[subject.id]
                    if subject_id == 0 or event.buff is not None:
                        continue
                if other is not None and not plan.client_keeps_other:
                    other_id = audience.former_ids.get(other.id, other_id)
            instance = 0 if event.buff is None else sight.instance_of(event.buff)
            if (
                subject_id != record_subject_id
                or other_id != record_other_id
                or instance != record_instance
                or shown_point is not record_point
                or shown_second is not record_second
            ):
                record = self.writer.event(
                    plan, event, subject_id, other_id, instance, shown_point, shown_second
                )
                record_subject_id = subject_id
                record_instance = instance
                record_other_id = other_id
                record_point = shown_point
                record_second = shown_second
            out.append(record)

    def frame(self, viewer: Viewer) -> bytes:
        """Return the viewer's frame of the tick just published, or no bytes if none is due."""
        audience = viewer.audience
        now = self.match.clock.now
        seat = viewer.seat
        if seat is not None and seat.last_seq != viewer.sent_seq:
            viewer.sent_seq = seat.last_seq
            frame = self._join_frame(viewer, self.writer.pack(seat.last_seq))
        elif viewer.private_records or viewer.cue_records:
            frame = self._join_frame(viewer, b"")
        elif audience.records or audience.removals or now - viewer.sent_tick >= self._quiet_ticks:
            if len(audience.common_frame) == 0:
                audience.common_frame = self._join_frame(viewer, b"")
            frame = audience.common_frame
        else:
            return b""
        viewer.sent_tick = now
        return frame

    def _join_frame(self, viewer: Viewer, seq: bytes) -> bytes:
        audience = viewer.audience
        count = len(audience.records) + len(audience.removals)
        count += len(viewer.private_records) + len(viewer.cue_records)
        parts = [_TICK_HEADS[(1 if len(seq) > 0 else 0) + (1 if count > 0 else 0)], self._tick]
        if len(seq) > 0:
            parts.append(_SEQ_KEY)
            parts.append(seq)
        if count > 0:
            parts.append(_RECORDS_KEY)
            parts.append(_array_head(count))
            parts.extend(audience.records)
            parts.extend(viewer.private_records)
            parts.extend(audience.removals)
            parts.extend(viewer.cue_records)
        return b"".join(parts)
