"""The server's Prometheus metrics. docs/operators/metrics.md lists them."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    GCCollector,
    Info,
    PlatformCollector,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from net.rooms.metrics import COMMAND_RESULTS, ERROR_KINDS, LobbyTotals
from ops.monitoring.agones_metrics import AgonesMetrics
from ops.monitoring.counts import TickCounts
from ops.monitoring.logs import dropped_lines
from ops.monitoring.store_metrics import StoreMetrics
from ops.monitoring.tick_metrics import TickCollector
from sim import COMPILED, RULES_VERSION, Pack
from sim.level.event import TickEvent

ENTITY_SAMPLE_S = 15.0
"""How often a public server counts entities. A player who polled could see each hidden cast."""

_ENTITY_GAUGES = ("units", "colliders", "trees", "timers", "buffs")
_GAUGES = {
    "matches": "Running matches.",
    "full": "1 while new matches are refused.",
    "draining": "1 while the server is stopping.",
    "clients": "Connections that hold a seat or spectate.",
    "lagging_clients": "Clients whose frames are being skipped.",
    "units": "Units in running matches.",
    "colliders": "Colliders and projectiles in running matches.",
    "trees": "Running behaviour trees.",
    "timers": "Armed timers on the matches' clocks.",
    "buffs": "Buffs on units.",
}


class _TotalsCollector(Collector):
    """Counts the lobby's matches, clients and entities."""

    def __init__(
        self, totals: Callable[[], LobbyTotals], pool_types: list[str], is_public: bool
    ) -> None:
        self._totals = totals
        self._pool_types = pool_types
        self._sample_s = ENTITY_SAMPLE_S if is_public else 0.0
        self._sample = LobbyTotals()
        self._sampled_at = float("-inf")

    def collect(self) -> Iterator[GaugeMetricFamily]:
        totals, now = self._totals(), time.monotonic()
        if now - self._sampled_at >= self._sample_s or totals.matches != self._sample.matches:
            self._sample, self._sampled_at = totals, now
        for name, text in _GAUGES.items():
            source = self._sample if name in _ENTITY_GAUGES else totals
            yield GaugeMetricFamily(f"tickwood_{name}", text, value=getattr(source, name))
        text = "Free level events in the pools of running matches."
        free = GaugeMetricFamily("tickwood_event_pool_free", text, labels=["type"])
        for type_name in self._pool_types:
            free.add_metric([type_name], self._sample.pool_free[type_name])
        yield free


class _LogCollector(Collector):
    def collect(self) -> Iterator[CounterMetricFamily]:
        text = "Log lines lost because standard error did not take them."
        yield CounterMetricFamily("tickwood_log_dropped_lines", text, dropped_lines())


class PrometheusMetrics:
    """Holds a server's registry, and takes the counts that the lobby reports.

    Labels' values are known at the start, so each series is there from the first scrape.
    """

    def __init__(self, pack: Pack) -> None:
        counts = TickCounts(list(COMMAND_RESULTS))
        # Bound to the compiled class, so that a tick runs none of this one's code.
        self.ticked, self.commands, self.sent = counts.ticked, counts.commands, counts.sent
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = registry = CollectorRegistry()
        registry.register(TickCollector(counts))
        registry.register(_LogCollector())
        for collector in (ProcessCollector, PlatformCollector, GCCollector):
            collector(registry=registry)
        Info("tickwood_build", "How this server was built.", registry=registry).info(
            {"build": "compiled" if COMPILED else "interpreted", "rules": str(RULES_VERSION)}
        )
        self.agones = AgonesMetrics(registry)
        self.store = StoreMetrics(registry)
        self._pool_types = [
            name for name, kind in pack.level_events.items() if issubclass(kind, TickEvent)
        ]
        self._dropped = self._counter("ticks_dropped", "Ticks too late to catch up with.")
        self._errors = self._labelled("errors", "Refusals and faults.", "kind", list(ERROR_KINDS))
        self._reloads = self._labelled(
            "pack_reloads", "Saves that --watch saw.", "result", ["applied", "failed", "mended"]
        )
        self._posts = self._labelled(
            "result_posts", "Results sent to the backend.", "result", ["delivered", "failed"]
        )
        text = "1 while the pack's files fail their checks."
        self._broken = Gauge("tickwood_pack_broken", text, registry=registry)
        # These values are for a single process. A front replaces them with its own.
        Gauge("tickwood_workers", "Processes that are to run matches.", registry=registry).set(1)
        Gauge("tickwood_workers_up", "Those of them that answer.", registry=registry).set(1)
        self._counter("worker_restarts", "Worker processes started in place of dead ones.")
        self._exhausted = self._labelled(
            "event_pool_exhausted", "Level events that found no free one.", "type", self._pool_types
        )

    def _counter(self, name: str, text: str) -> Counter:
        return Counter(f"tickwood_{name}", text, registry=self.registry)

    def _labelled(self, name: str, text: str, label: str, values: list[str]) -> dict[str, Counter]:
        family = Counter(f"tickwood_{name}", text, [label], registry=self.registry)
        return {value: family.labels(value) for value in values}

    def watch(self, totals: Callable[[], LobbyTotals], is_public: bool = False) -> None:
        """Register the gauges that `totals` fills."""
        self.registry.register(_TotalsCollector(totals, self._pool_types, is_public))

    def ticks_dropped(self, count: int) -> None:
        self._dropped.inc(count)

    def error(self, kind: str) -> None:
        self._errors[kind].inc()

    def reloaded(self, result: str) -> None:
        self._reloads[result].inc()
        self._broken.set(result == "failed")

    def result_posted(self, result: str) -> None:
        self._posts[result].inc()

    def pool_exhausted(self, type_name: str) -> None:
        self._exhausted[type_name].inc()
