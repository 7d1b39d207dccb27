package io.filebus.api;

import io.filebus.fault.Faults;
import io.filebus.ledger.Run;
import io.filebus.memory.Budget;
import io.filebus.runtime.Health;
import io.filebus.service.Nodes;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import io.filebus.store.Tallies;
import io.filebus.store.Tallies.Tally;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The metrics. Those of runs, files and rows are counted in the store at each scrape, so every node gives the same. */
@ApplicationScoped
public class Metrics {
    private static final Logger LOG = Logger.getLogger(Metrics.class.getName());

    private final PrometheusRegistry jvm = new PrometheusRegistry();

    @Inject
    private Health health;

    @Inject
    private Store store;

    @Inject
    private Tallies tallies;

    @Inject
    private RunStore runs;

    @Inject
    private Nodes nodes;

    @Inject
    private Budget budget;

    @PostConstruct
    void register() {
        JvmMemoryMetrics.builder().register(jvm);
        JvmGarbageCollectorMetrics.builder().register(jvm);
        JvmThreadsMetrics.builder().register(jvm);
        ProcessMetrics.builder().register(jvm);
    }

    MetricSnapshots scrape() {
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        jvm.scrape().forEach(all::metricSnapshot);
        all.metricSnapshot(gauge(
                "up",
                "Whether this node has the part.",
                health.checks().stream().map(check -> point(check.up() ? 1 : 0, "part", check.name()))));
        all.metricSnapshot(gauge("home_free_bytes", "Room on the home's disk.", Stream.of(point(health.freeBytes()))));
        all.metricSnapshot(gauge(
                "memory_budget_bytes", "The heap that loads and previews may fill.", Stream.of(point(budget.total()))));
        all.metricSnapshot(
                gauge("memory_used_bytes", "How much of that they have been given.", Stream.of(point(budget.used()))));
        all.metricSnapshot(gauge(
                "memory_waiting", "Loads and previews that wait for memory.", Stream.of(point(budget.waiting()))));
        try {
            counted().forEach(all::metricSnapshot);
        } catch (RuntimeException e) {
            LOG.warning("The metrics lack what the store knows. " + Faults.explain(e));
        }
        return all.build();
    }

    private List<GaugeSnapshot> counted() {
        List<Tally> ofRuns = tallies.runs();
        List<Tally> ofFiles = tallies.files();
        List<Run> queued = runs.open().stream()
                .filter(run -> run.status() == Run.Status.QUEUED)
                .toList();
        long waited = queued.isEmpty()
                ? 0
                : Duration.between(queued.getFirst().createdAt(), store.now()).toSeconds();
        List<Nodes.View> listed = nodes.list();
        return List.of(
                gauge("runs", "Runs in the store.", ofRuns.stream().map(each -> point(each.count(), each))),
                gauge(
                        "rows_accepted",
                        "Rows that those runs accepted.",
                        ofRuns.stream().map(each -> point(each.accepted(), each))),
                gauge(
                        "rows_rejected",
                        "Rows that those runs rejected.",
                        ofRuns.stream().map(each -> point(each.rejected(), each))),
                gauge("files", "Files in the ledger.", ofFiles.stream().map(each -> point(each.count(), each))),
                gauge(
                        "file_rows",
                        "Rows loaded from those files.",
                        ofFiles.stream().map(each -> point(each.accepted(), each))),
                gauge("queue_depth", "Runs that wait for a worker or for their turn.", Stream.of(point(queued.size()))),
                gauge("queue_oldest_seconds", "The age of the oldest of them.", Stream.of(point(waited))),
                gauge(
                        "nodes",
                        "Nodes that use the store.",
                        Stream.of(Nodes.State.values())
                                .map(state -> point(
                                        listed.stream()
                                                .filter(node -> node.state() == state)
                                                .count(),
                                        "state",
                                        state.word()))));
    }

    private static GaugeSnapshot gauge(String name, String help, Stream<GaugeDataPointSnapshot> points) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("filebus_" + name).help(help);
        points.forEach(gauge::dataPoint);
        return gauge.build();
    }

    private static GaugeDataPointSnapshot point(long value, Tally tally) {
        return point(value, "project", tally.project(), "state", tally.state());
    }

    private static GaugeDataPointSnapshot point(long value, String... labels) {
        return GaugeDataPointSnapshot.builder()
                .labels(Labels.of(labels))
                .value((double) value)
                .build();
    }
}
