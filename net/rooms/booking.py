"""What a matchmaker asked for when it made a match."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Booking:
    external_id: str | None = None
    # Of the seats that were made with the match, in the order asked for.
    ticket_ids: list[str] = field(default_factory=list)
    player_ids: list[str | None] = field(default_factory=list)

    @property
    def is_reserved(self) -> bool:
        """Whether it is kept from players who ask for any match."""
        return self.external_id is not None or bool(self.ticket_ids)
