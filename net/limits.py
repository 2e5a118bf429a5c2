"""The caps and timeouts that keep one client or match from harming the others."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict, Field

from sim.core.limits import MAX_TICK_RATE, MAX_UNITS

MAX_UNREAD_REJECTIONS = 4096
"""How many rejections the server keeps for a seat, and a client remembers to spot repeats.

That is more than the longest stall can bring. Beyond it the oldest is forgotten.
"""


class Limits(BaseModel):
    """Holds the server's configurable limits. docs/operators/serving.md explains each."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    max_frame_bytes: int = Field(default=4096, ge=256, le=1 << 24)
    max_frames_per_s: int = Field(default=120, ge=1)
    max_body_bytes: int = Field(default=65_536, ge=256)
    max_backlog_bytes: int = Field(default=262_144, ge=1)
    max_connections: int = Field(default=4096, ge=1)
    max_anonymous_connections: int = Field(default=1024, ge=1)
    max_matches: int = Field(default=256, ge=1)
    max_load: float = Field(default=0.6, gt=0)
    max_units: int = Field(default=MAX_UNITS, ge=1, le=MAX_UNITS)
    max_spectators: int = Field(default=64, ge=0)
    max_ended_matches: int = Field(default=1000, ge=1)
    hello_timeout_s: float = Field(default=5.0, gt=0)
    anonymous_timeout_s: float = Field(default=10.0, gt=0)
    body_timeout_s: float = Field(default=10.0, gt=0)
    seat_hold_s: float = Field(default=120.0, gt=0)
    unjoined_timeout_s: float = Field(default=120.0, gt=0)
    ready_timeout_s: float = Field(default=60.0, gt=0)
    max_lag_s: float = Field(default=10.0, ge=2)
    lag_timeout_s: float = Field(default=20.0, gt=0)
    max_catch_up_s: float = Field(default=0.5, ge=0)
    # Clients take a frame that is over a quarter of a second old for a stall.
    send_rate: int = Field(default=MAX_TICK_RATE, ge=5)
