"""What /metrics reports. Labels are our own names, never anything that a user typed."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from bot.lanes import Lanes
from core.corpus import runs
from core.corpus.database import Store
from core.home import MODEL_NAMES


class Metrics:
    def __init__(self, lanes: Lanes) -> None:
        self._lanes, self._registry = lanes, CollectorRegistry()
        registry = self._registry
        ProcessCollector(registry=registry)
        self.commands = Counter(
            "barsmith_commands", "Commands answered", ["command", "outcome"], registry=registry
        )
        self.seconds = Histogram(
            "barsmith_command_seconds", "Time to the full answer", ["command"], registry=registry
        )
        self._depth = Gauge(
            "barsmith_queue_depth", "Jobs waiting or running", ["queue"], registry=registry
        )
        labels = ["model", "outcome"]
        self._started = Gauge(
            "barsmith_last_training_start_seconds",
            "When the last run began, in Unix time",
            labels,
            registry=registry,
        )
        self._took = Gauge(
            "barsmith_last_training_duration_seconds", "How long it took", labels, registry=registry
        )

    def report(self, store: Store) -> bytes:
        for lane in self._lanes.all:
            self._depth.labels(lane.name).set(lane.waiting)
        self._started.clear()
        self._took.clear()
        for run in filter(None, (runs.last(store, model) for model in MODEL_NAMES)):
            self._started.labels(run.model, run.outcome).set(run.started_at)
            if run.finished_at:
                self._took.labels(run.model, run.outcome).set(run.finished_at - run.started_at)
        return generate_latest(self._registry)
