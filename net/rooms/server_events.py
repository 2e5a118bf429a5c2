"""Passes on the events that a match addresses to the server: to seats, the log and the metrics."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from structlog.typing import FilteringBoundLogger

from net.rooms.metrics import Metrics
from net.rooms.orders import Orders
from sim import Event
from sim.events import FAULT, LOG, POOL_EXHAUSTED, REJECTED

MAX_LOG_LINES_PER_TICK = 100
MAX_KEPT_NOTES = 40
MAX_NOTE_CHARACTERS = 400


def keep_notes(notes: list[dict[str, Any]], events: list[Event]) -> None:
    """Add one tick's faults and log lines to a match's latest, which the browser tools show."""
    for event in events:
        if event.kind is LOG or event.kind is FAULT:
            is_fault = event.kind is FAULT
            text = f"{event.values[0]}: {event.values[2]}" if is_fault else str(event.values[0])
            notes.append(
                {"tick": event.tick, "text": text[:MAX_NOTE_CHARACTERS], "fault": is_fault}
            )
    if len(notes) > MAX_KEPT_NOTES:
        # A node's fault is told only once, so log lines go first.
        kept = sorted(notes, key=lambda note: note["fault"])[-MAX_KEPT_NOTES:]
        notes[:] = sorted(kept, key=lambda note: note["tick"])


def report_server_events(
    events: list[Event], orders: Orders, metrics: Metrics, log: Callable[[], FilteringBoundLogger]
) -> None:
    """Send one tick's rejections to their seats, and log its faults and its content's lines."""
    lines = 0
    for event in events:
        if event.kind is REJECTED:
            values: list[Any] = event.values
            orders.reject(values[0], values[1], values[3])
            continue
        fields: dict[str, Any] = event.as_dict()
        if event.kind is FAULT:
            metrics.error("content_fault")
            where = {"origin": fields["origin"], "node": fields["node"]}
            log().warning("content fault", message=fields["message"], **where)
        elif event.kind is POOL_EXHAUSTED:
            metrics.pool_exhausted(fields["type"])
            lines += 1
            if lines <= MAX_LOG_LINES_PER_TICK:
                log().warning("event pool exhausted", type=fields["type"])
        elif event.kind is LOG:
            lines += 1
            if lines <= MAX_LOG_LINES_PER_TICK:
                log().info("content log", message=fields["message"], unit=fields["unit"])
    if lines > MAX_LOG_LINES_PER_TICK:
        log().warning("log lines dropped", count=lines - MAX_LOG_LINES_PER_TICK)
