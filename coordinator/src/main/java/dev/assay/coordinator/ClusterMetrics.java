package dev.assay.coordinator;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.gateway.Gateway;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowQueryException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs and the hosts, at each scrape. Of a host that reports to another coordinator, or to none, it asks once a minute. */
final class ClusterMetrics implements MultiCollector {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterMetrics.class);
    // Prometheus gives up after ten seconds, and is to get this process's own metrics even if Temporal is down.
    private static final Duration LONGEST_SCRAPE = Duration.ofSeconds(7);

    private final ExecutorService asking = Executors.newSingleThreadExecutor(
            new ThreadFactoryBuilder().setNameFormat("metrics").setDaemon(true).build());
    private final WorkflowClient client;
    private final JobDirectory jobs;
    private final HostDirectory hosts;

    private final Gateway gateway;
    private final LoadingCache<HostName, HostDirectory.Contact> elsewhere;

    ClusterMetrics(WorkflowClient client, Vault vault, Gateway gateway) {
        this.gateway = gateway;
        this.client = client;
        this.jobs = new JobDirectory(client, vault);
        this.hosts = new HostDirectory(client, vault);
        this.elsewhere = CacheBuilder.newBuilder()
                .expireAfterWrite(Duration.ofMinutes(1))
                .build(CacheLoader.from(name -> hosts.contact(name)));
    }

    @Override
    public MetricSnapshots collect() {
        List<MetricSnapshot> all = new ArrayList<>();
        Future<List<MetricSnapshot>> answer = asking.submit(this::ask);
        try {
            all.addAll(Uninterruptibles.getUninterruptibly(answer, LONGEST_SCRAPE));
        } catch (ExecutionException | TimeoutException e) {
            answer.cancel(true);
            LOG.debug("The cluster gave no metrics", e);
        }
        all.add(GaugeSnapshot.builder()
                .name("assay_cluster_reachable")
                .help("Whether Temporal answered this scrape in time")
                .dataPoint(point(all.isEmpty() ? 0 : 1, Labels.EMPTY))
                .build());
        return new MetricSnapshots(all);
    }

    private List<MetricSnapshot> ask() {
        List<JobState> states = new ArrayList<>();
        Map<String, JobStatus> running = new TreeMap<>();
        for (JobEntry entry : jobs.all()) {
            if (entry.ending() != null) {
                states.add(entry.ending().state());
            } else {
                status(entry).ifPresent(status -> {
                    states.add(status.state());
                    running.put(Text.harmless(status.id()), status);
                });
            }
        }
        List<Presence.State> presences = hosts.names().stream()
                .flatMap(name ->
                        gateway.standingOf(name).map(standing -> contact(name).state(standing)).stream())
                .toList();
        return List.of(
                census("assay_jobs", "Jobs by state", JobState.values(), states),
                census("assay_hosts", "Hosts by state", Presence.State.values(), presences),
                byJob("rounds_finished", "Rounds finished", running, JobStatus::round),
                byJob("rounds_planned", "Rounds asked for", running, JobStatus::plannedRounds),
                byJob("accuracy", "The latest round's accuracy, from 0 to 1", running, JobStatus::accuracy),
                byJob("loss", "The latest round's loss", running, JobStatus::loss),
                byJob("hosts", "Hosts held", running, job -> job.hosts().size()),
                byJob(
                        "convictions",
                        "Hosts convicted",
                        running,
                        job -> job.convictions().size()),
                byJob("reassignments", "Shard-rounds handed to another host", running, JobStatus::reassignments),
                byJob(
                        "missing_credits",
                        "The deposit that it waits for",
                        running,
                        job -> Objects.requireNonNullElse(job.ledger().missing(), 0L)));
    }

    private HostDirectory.Contact contact(HostName host) {
        Optional<Presence> nearby = gateway.presenceOf(host);
        nearby.ifPresent(said -> elsewhere.invalidate(host));
        return nearby.map(said -> new HostDirectory.Contact(true, said, null))
                .orElseGet(() -> elsewhere.getUnchecked(host));
    }

    /** Empty for a job that was terminated, and is about to be archived. */
    private Optional<JobStatus> status(JobEntry entry) {
        try {
            return Optional.of(
                    client.newWorkflowStub(TrainingJob.class, entry.job().id()).status());
        } catch (WorkflowNotFoundException | WorkflowQueryException e) {
            return Optional.empty();
        }
    }

    private static MetricSnapshot census(String name, String help, Enum<?>[] all, List<? extends Enum<?>> found) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
        for (Enum<?> state : all) {
            gauge.dataPoint(point(
                    Collections.frequency(found, state),
                    Labels.of("state", state.name().toLowerCase(Locale.ROOT))));
        }
        return gauge.build();
    }

    /** The label is not {@code job}, which Prometheus keeps for its own. */
    private static MetricSnapshot byJob(
            String name, String help, Map<String, JobStatus> running, Function<JobStatus, @Nullable Number> figure) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("assay_job_" + name).help(help);
        running.forEach((id, job) -> Optional.ofNullable(figure.apply(job))
                .ifPresent(value -> gauge.dataPoint(point(value.doubleValue(), Labels.of("id", id)))));
        return gauge.build();
    }

    private static GaugeSnapshot.GaugeDataPointSnapshot point(double value, Labels labels) {
        return GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .value(value)
                .labels(labels)
                .build();
    }
}
