"""The metrics of journals and replays. docs/operators/metrics.md lists them."""

from __future__ import annotations

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from ops.monitoring.counts import WriteCounts
from ops.monitoring.tick_metrics import WriteCollector

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0)


class RecordingMetrics:
    """Counts journal writes, snapshots, recoveries and replays."""

    def __init__(self, registry: CollectorRegistry) -> None:
        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(f"tickwood_{name}", text, labels, registry=registry)

        def gauge(name: str, text: str) -> Gauge:
            return Gauge(f"tickwood_{name}", text, registry=registry)

        def histogram(name: str, text: str) -> Histogram:
            return Histogram(f"tickwood_{name}", text, buckets=_BUCKETS, registry=registry)

        self.writes = WriteCounts(list(_BUCKETS))
        registry.register(WriteCollector(self.writes))
        self.stalls = counter("journal_stalls", "Times that frames stopped waiting for the disk.")
        self.snapshot_seconds = histogram("snapshot_seconds", "A snapshot's time on the loop.")
        self.failures = counter("recording_failures", "Journals, results or replays not written.")
        self.unrecorded = gauge("unrecorded_matches", "Running matches that a kill would rewind.")
        recoveries = counter("recoveries", "Journals found at the start.", "result")
        self.recoveries = {
            result: recoveries.labels(result) for result in ("resumed", "ended", "set_aside")
        }
        self.set_aside = gauge("set_aside_journals", "Journals that have been set aside.")
        self.replay_bytes = gauge("replay_bytes", "The size of the replays that are kept.")
        self.uploaded = counter("replays_uploaded", "Replays put in the replay store.")
        self.waiting = gauge(
            "waiting_replays", "Replays that the disk or the replay store refused."
        )
        self.pruned = counter("replays_pruned", "Replays deleted for the size limit.")
