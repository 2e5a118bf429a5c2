"""Playing a client's cues on the server, for a client that has no tree runtime."""

from __future__ import annotations

import msgpack
import structlog

from net.mirror.cues import CuePlayer
from net.mirror.reader import Fields
from net.mirror.view import View
from net.sync import codes
from sim import Pack


class CueResolver:
    """Reads the very frames that its client gets, so a cue can give away nothing more."""

    def __init__(self, pack: Pack) -> None:
        self._view = View()
        self._player = CuePlayer(pack, self._view)

    def add_cues(self, data: bytes, tick: int) -> bytes:
        """The tick's frame, which may be no bytes, with that tick's cues added."""
        frame: Fields = msgpack.unpackb(data) if data else {"t": "tick", "tick": tick}
        rows = []
        for event in self._player.play(self._view.apply(frame), tick):
            if event["event"] == "cue":
                state = codes.CUE_STATES.index(event["state"])
                fields = [event["unit"] or 0, event["kind"], event["name"], event["at"], state]
                rows.append([codes.EVENTS["cue"].code, *fields])
            else:
                where = {"origin": event["origin"], "tick": tick}
                structlog.get_logger().warning("client fault", message=event["message"], **where)
        if not rows:
            return data
        frame["r"] = [*frame.get("r", ()), *rows]
        return msgpack.packb(frame, use_single_float=True)
