"""Plays an audience's cues on the server, for the clients that have no tree runtime.

It reads only the records that those clients are sent, so no cue leaks anything. Clients share one
view and one set of client trees, unless that would change a cue:

- A client that joins starts with trees of its own, since the others' may be halfway through a cast.
  Its group merges with another once the two are in the same state.
- A private buff is kept apart for its player, and so are that buff's cues.
- If the pack's client trees read private data, each player keeps a group of their own.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import structlog

from net.protocol.records import BY_NAME, CUE_STATES
from net.replica.client_trees import ClientTrees
from net.replica.cue_inputs import cue_inputs
from net.replica.cue_state import cue_state, motion_state
from net.replica.lasting_cues import BuffCue, LastingCues, may_change_lasting_cues
from net.replica.record_reader import Fields, RecordReader
from net.replica.view import BuffView, View, apply_buff
from net.sync.audience import Audience
from net.sync.cue_filter import CueFilter
from net.sync.writer import RecordWriter
from sim import Pack

Rows = list[list[Any]]

_CUE = BY_NAME["cue"].code


class CueClient:
    """One client's part of a group: its private buffs, and the cues that it has on."""

    def __init__(self, private_records: list[bytes], cue_records: list[bytes]) -> None:
        self.private_records = private_records  # the audience fills these on each tick
        self.cue_records = cue_records  # and the resolver these
        self.private_rows: Rows = []
        self.private_buffs: dict[int, dict[int, BuffView]] = {}  # by unit and instance
        self.lasting = LastingCues()


class CueGroup:
    """Runs one view and its client trees, for the clients that would each have the same."""

    def __init__(self, pack: Pack, writer: RecordWriter, snapshot: Fields) -> None:
        self.clients: list[CueClient] = []
        self.view = View()
        self.view.apply(snapshot)
        self.trees = ClientTrees(pack, self.view)
        self._reader = RecordReader(snapshot)
        self._writer = writer

    def take_private_buffs(self, client: CueClient) -> None:
        """Move the private buffs of a snapshot out of the view, which others are to share."""
        for unit in self.view.units():
            for instance, buff in list(unit.buffs.items()):
                if buff.buff in self.trees.inputs.private_buffs:
                    client.private_buffs.setdefault(unit.id, {})[instance] = buff
                    del unit.buffs[instance]

    def play(self, events: list[Fields], tick: int) -> None:
        """Run the trees on the events of the view's last frame, and write each client's cues."""
        trees = self.trees
        trees.run(events, tick)
        is_due = trees.has_failed or may_change_lasting_cues(events, self.view)
        shared: list[BuffCue] | None = None
        switched: dict[CueClient, list[Fields]] = {}
        for client in self.clients:
            if is_due or client.private_rows:
                if shared is None:
                    shared = trees.cues_of_view()
                cues = shared
                if client.private_rows or client.private_buffs:
                    self._update_private_buffs(client)
                    cues = shared + trees.cues_of(client.private_buffs)
                if changes := client.lasting.switch_to(cues, tick):
                    switched[client] = changes
        if played := self._pack(trees.take_cues(), tick):
            for client in self.clients:
                client.cue_records += played
        for client, changes in switched.items():
            client.cue_records += self._pack(changes, tick)

    def _update_private_buffs(self, client: CueClient) -> None:
        for id in self.view.departed:
            client.private_buffs.pop(id, None)
        for record, fields in filter(None, map(self._reader.read, client.private_rows)):
            if record.name.startswith("buff") and fields["unit"] in self.view.entities:
                apply_buff(client.private_buffs.setdefault(fields["unit"], {}), record.name, fields)

    def _pack(self, events: list[Fields], tick: int) -> list[bytes]:
        """Pack the cues among the events, and log the faults."""
        records = []
        for event in events:
            if event["event"] == "cue":
                state = CUE_STATES.index(event["state"])
                row = [_CUE, event["unit"] or 0, event["kind"], event["name"], event["at"], state]
                records.append(self._writer.pack(row))
            else:
                where = {"origin": event["origin"], "tick": tick}
                structlog.get_logger().warning("client fault", message=event["message"], **where)
        return records


class CueResolver:
    """Resolves the cues of one audience. Call `resolve` once its records of a tick are complete."""

    def __init__(self, audience: Audience) -> None:
        self.groups: list[CueGroup] = []
        self._audience = audience
        self._pack = audience.match.pack
        self._clock = audience.match.clock
        inputs = cue_inputs(self._pack)
        self._filter = CueFilter(inputs.events, inputs.reads_units)
        self._can_share = audience.sight.sees_all or not inputs.reads_private
        self._next_merge_tick = 0

    def add(self, client: CueClient, snapshot_head: Fields, records: list[bytes]) -> None:
        """Start a client at its snapshot, and write the cues that go with that snapshot."""
        snapshot = {**snapshot_head, "r": self._filter.rows(records)}
        group = CueGroup(self._pack, self._audience.writer, snapshot)
        group.clients.append(client)
        if self._can_share and not self._audience.sight.sees_all:
            group.take_private_buffs(client)
        group.play([{"event": "snapshot"}], self._clock.now)
        self.groups.append(group)
        self._next_merge_tick = 0

    def remove(self, client: CueClient) -> None:
        group = next(each for each in self.groups if client in each.clients)
        group.clients.remove(client)
        if not group.clients:
            self._drop(group)

    def _drop(self, group: CueGroup) -> None:
        self.groups.remove(group)
        group.trees.close()

    def resolve(self) -> None:
        """Write each client's cues of the tick that has just run."""
        tick = self._clock.now
        rows = self._filter.rows(self._audience.records)
        removals = self._filter.rows(self._audience.removals)
        for group in self.groups:
            has_private = False
            for client in group.clients:
                client.cue_records.clear()
                client.private_rows = self._filter.rows(client.private_records)
                has_private = has_private or bool(client.private_rows)
            is_idle = not (rows or removals or has_private or group.trees.runtime.has_timers())
            if is_idle or group.trees.has_failed:
                continue
            private: Rows = []
            if not self._can_share:
                private, group.clients[0].private_rows = group.clients[0].private_rows, []
            frame = {"t": "tick", "tick": tick, "r": rows + private + removals}
            group.play(group.view.apply(frame), tick)
        if len(self.groups) > 1 and self._can_share and tick >= self._next_merge_tick:
            self._merge_equal_groups(tick)
            self._next_merge_tick = tick + self._clock.rate

    def _merge_equal_groups(self, tick: int) -> None:
        by_motions: dict[Hashable, list[CueGroup]] = {}
        for group in self.groups:
            by_motions.setdefault(motion_state(group.trees, tick), []).append(group)
        for alike in by_motions.values():
            by_state: dict[Hashable, CueGroup] = {}
            for group in alike if len(alike) > 1 else ():
                first = by_state.setdefault(cue_state(group.trees), group)
                if first is not group:
                    first.clients += group.clients
                    self._drop(group)
