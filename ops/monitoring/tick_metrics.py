"""Exports the counts of ticks and of journal writes as Prometheus metrics."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from ops.monitoring.counts import BucketCounts, TickCounts, WriteCounts


def _histogram(name: str, text: str, counts: BucketCounts) -> Metric:
    buckets = zip([*map(str, counts.bounds), "+Inf"], accumulate(counts.counts), strict=True)
    return HistogramMetricFamily(name, text, buckets=list(buckets), sum_value=counts.total)


class TickCollector(Collector):
    def __init__(self, counts: TickCounts) -> None:
        self._counts = counts

    def collect(self) -> Iterator[Metric]:
        counts = self._counts
        text = "Ticks run, over all matches."
        yield CounterMetricFamily("tickwood_ticks", text, sum(counts.durations.counts))
        text = "Bytes of frames sent to clients."
        yield CounterMetricFamily("tickwood_sent_bytes", text, counts.sent_bytes)
        text = "One match's tick, with its packing."
        yield _histogram("tickwood_tick_seconds", text, counts.durations)
        text = "A tick's start after its time."
        yield _histogram("tickwood_tick_lateness_seconds", text, counts.lateness)
        orders = CounterMetricFamily("tickwood_commands", "Orders from clients.", labels=["result"])
        for result, count in counts.orders.items():
            orders.add_metric([result], count)
        yield orders


class WriteCollector(Collector):
    def __init__(self, counts: WriteCounts) -> None:
        self._counts = counts

    def collect(self) -> Iterator[Metric]:
        text = "Bytes written to journals."
        yield CounterMetricFamily("tickwood_journal_bytes", text, self._counts.written_bytes)
        text = "Frames' wait for a write."
        yield _histogram("tickwood_journal_wait_seconds", text, self._counts.waits)
