"""The status in Prometheus's text format."""

from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from inbound.metrics import STAGE_BUCKETS
from inbound.operations.status.report import Status

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def exposition(status: Status) -> bytes:
    return generate_latest(_StatusCollector(status))


@dataclass(frozen=True)
class _StatusCollector(Collector):
    status: Status

    def collect(self) -> Iterator[Metric]:
        status = self.status
        for name, meaning, outcomes in (
            ("inbound_accepts", "Messages offered at any entrance.", status.accepts),
            ("inbound_attempts", "Attempts at processing a mail.", status.attempts),
        ):
            counter = CounterMetricFamily(name, meaning, labels=["outcome"])
            for outcome, total in outcomes.items():
                counter.add_metric([outcome], total)
            yield counter

        histogram = HistogramMetricFamily("inbound_stage_seconds", "Time in each stage.", labels=["stage"])
        for stage in status.stages:
            buckets = list(zip(map(floatToGoString, STAGE_BUCKETS), stage.within, strict=True))
            histogram.add_metric([stage.name], buckets, stage.total_seconds)
        yield histogram

        for name, meaning, value in (
            ("queue_depth", "Accepted mail that is not yet processed.", status.queue_depth),
            ("oldest_wait_seconds", "Age of the oldest waiting mail.", status.oldest_wait_seconds),
            ("dead_letters", "Mail that could not be processed.", status.dead_letters),
            ("held_mail", "Mail that waits to be released.", status.held),
            ("live_workers", "Workers with a recent heartbeat.", status.live_workers),
            ("owed_deliveries", "Webhook deliveries still to be tried.", status.owed_deliveries),
            ("given_up_deliveries", "Webhook deliveries that were given up.", status.given_up_deliveries),
            ("problems", "Things that need a person; `inbound status` names them.", len(status.problems)),
        ):
            yield GaugeMetricFamily(f"inbound_{name}", meaning, value)
