package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.assay.activities.host.Conditions;
import dev.assay.activities.host.LeaseSlot;
import dev.assay.activities.registry.ChainSettler;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.activities.registry.Settlers;
import dev.assay.audit.Audit;
import dev.assay.audit.Bundle;
import dev.assay.audit.Recomputation;
import dev.assay.cli.command.DemoJob;
import dev.assay.client.connection.Connection;
import dev.assay.client.home.Home;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Jobs;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.compute.model.Engines;
import dev.assay.coordinator.Coordinator;
import dev.assay.crypto.Identity;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.gateway.wire.Invitation;
import dev.assay.host.Host;
import dev.assay.host.HostSettings;
import dev.assay.host.Policy;
import dev.assay.host.TokenPolicy;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.store.BlobStore;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A coordinator and hosts in this JVM, with real training and real encryption, in a namespace of their own. */
public final class TestCluster implements AutoCloseable {
    private static final String JOB = """
            {"name": "test", "data": {"path": "digits.csv", "label": "digit"},
             "model": {"layers": [{"linear": 16}, "relu", {"dropout": 0.1}, {"linear": 10}]},
             "training": {"rounds": 3, "batchSize": 16, "optimizer": {"type": "sgd", "momentum": 0.9}},
             "shards": 3, "verify": {"segments": 10}, "timeouts": {"late": "10m"}}
            """;

    /** Silenced as in a real coordinator, or each message that the gateway refuses to parse would print a stack trace. */
    private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

    /** Closing a cluster interrupts the gateway's look at a host's record, which its cache would report with a trace. */
    private static final Logger CACHE_LOG = Logger.getLogger("com.google.common.cache");

    static {
        GRPC_LOG.setLevel(Level.OFF);
        CACHE_LOG.setLevel(Level.OFF);
        // Netty passes each TLS key through a key store in memory, and stretching its empty password is slow.
        System.setProperty("keystore.pkcs12.keyPbeIterationCount", "1");
    }

    public final Identity owner = Identity.generate();
    public final Path folder;
    public final BlobStore store;
    public final Vault vault;
    public final WorkflowClient client;
    public final JobDirectory jobs;
    public final Connection connection;
    public final HostDirectory hosts;

    public final HostAndPort gateway;
    /** What the coordinator settles in tokens with, and by their names how the hosts that start afterwards take them. */
    public volatile ChainSettler chain;

    /** For a host that keeps no checkpoint in memory. */
    static final Policy ON_DISK = new Policy(null, Conditions.NONE, Policy.DEFAULT.cacheBytes(), false, null);

    public final Map<String, TokenPolicy> tokens = new HashMap<>();

    private final Map<String, Host> parts = new HashMap<>();
    private final Deque<AutoCloseable> running = new ArrayDeque<>();
    private final List<Host> started = new ArrayList<>();

    /** Stands between the server and an honest host's tasks. */
    public interface Tampering {
        HostActivities around(HostActivities honest, Identity identity);
    }

    public TestCluster(Path folder) throws IOException {
        this(folder, Engines.installed(Numerics.DEFAULT));
    }

    public TestCluster(Path folder, Engines coordinatorEngines) throws IOException {
        this(folder, coordinatorEngines, new DirectoryStore(folder.resolve("store")));
    }

    public TestCluster(Path folder, Engines coordinatorEngines, BlobStore store) throws IOException {
        this.folder = Files.createDirectories(folder);
        Namespace namespace = Namespace.create();
        running.push(namespace.connection());
        client = namespace.client();
        this.store = store;
        vault = new Vault(store, owner);
        jobs = new JobDirectory(client, vault);
        hosts = new HostDirectory(client, vault);
        connection = new Connection(client, owner, vault);
        Coordinator coordinator = new Coordinator(
                owner, client, store, coordinatorEngines, () -> chain == null ? Settlers.NO_CHAIN.get() : chain);
        coordinator.start();
        running.push(coordinator);
        gateway = HostAndPort.fromParts(
                "127.0.0.1", coordinator.listen(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0)));
        DemoJob.unpack(folder);
    }

    public void honest(String... names) throws IOException {
        for (String name : names) {
            host(name, null, (honest, identity) -> honest);
        }
    }

    public void drill(String name, Drill drill) throws IOException {
        host(name, drill, (honest, identity) -> honest);
    }

    public Host host(String name, Drill drill, Tampering tampering) throws IOException {
        return host(name, drill, Engines.installed(Numerics.DEFAULT), tampering);
    }

    public Host host(String name, Engines engines) throws IOException {
        return host(name, null, engines, (honest, identity) -> honest);
    }

    public Host host(String name, Drill drill, Engines engines, Tampering tampering) throws IOException {
        return host(invite(name, false), Policy.DEFAULT, drill, engines, tampering);
    }

    public Host host(String name, Policy policy, Engines engines) throws IOException {
        return host(invite(name, false), policy, null, engines, (honest, identity) -> honest);
    }

    public Invitation invite(String name, boolean trusted) {
        return Invitation.sign(
                owner,
                new Invitation.Terms(new HostName(name), trusted, System.currentTimeMillis(), Long.MAX_VALUE),
                gateway);
    }

    public Host host(Invitation invitation, Policy policy, Drill drill, Engines engines, Tampering tampering)
            throws IOException {
        return host(invitation, policy, drill, engines, tampering, Map.of());
    }

    /** A host that holds the file as the dataset "digits". */
    public Host site(String name, Path rows, Drill drill, Tampering tampering) throws IOException {
        return host(
                invite(name, false),
                Policy.DEFAULT,
                drill,
                Engines.installed(Numerics.DEFAULT),
                tampering,
                Map.of("digits", rows));
    }

    private Host host(
            Invitation invitation,
            Policy policy,
            Drill drill,
            Engines engines,
            Tampering tampering,
            Map<String, Path> datasets)
            throws IOException {
        String name = invitation.terms().name().value();
        var settings = new HostSettings(
                new HostName(name),
                folder.resolve(name),
                gateway,
                invitation.certificate(),
                false,
                null,
                policy,
                drill,
                datasets,
                tokens.getOrDefault(name, TokenPolicy.NONE));
        Host host = new Host(settings, engines, tampering::around);
        started.add(host);
        parts.put(name, host);
        host.start(invitation);
        await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).until(host::isPresent);
        return host;
    }

    public boolean isFree(String name) {
        return part(name, LeaseSlot.class).whenFree().isDone();
    }

    /** One of the things that a host is made of. */
    public <T> T part(String host, Class<T> type) {
        Host whole = parts.get(host);
        return Stream.of(whole.link(), whole.slot(), whole.traffic(), whole.earnings())
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow();
    }

    /** The workflow's input for the test job, with the changes merged in. They are JSON with single quotes. */
    public ObjectNode input(String changes) throws IOException {
        JobFile file = new JobFile(file(changes));
        try (CheckedJob checked = new CheckedJob(new Home(folder), file, null, false)) {
            return (ObjectNode) checked.pack(vault, jobs);
        }
    }

    /** That job as a file. */
    public Path file(String changes) throws IOException {
        JsonNode job = Json.MAPPER.readerForUpdating(Json.MAPPER.readTree(JOB)).readValue(changes.replace('\'', '"'));
        return Files.write(folder.resolve("test.json"), Json.bytes(job));
    }

    /** A job in YAML, with nothing of the test job's. */
    public JobEntry startYaml(String job) throws IOException {
        JobFile file = new JobFile(Files.writeString(folder.resolve("job.yaml"), job));
        try (CheckedJob checked = new CheckedJob(new Home(folder), file, null, false)) {
            return start(checked.pack(vault, jobs));
        }
    }

    public JobHandle handle(JobStatus job) {
        return JobHandle.find(connection, job.id());
    }

    public JobEntry start(JsonNode input) {
        return Jobs.start(client, jobs, input, "test", null);
    }

    public JobEntry start(String changes) throws IOException {
        return start(input(changes));
    }

    public TrainingJob workflow(JobEntry job) {
        return client.newWorkflowStub(TrainingJob.class, job.job().id());
    }

    public void awaitStatus(JobEntry job, Predicate<JobStatus> condition) {
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> condition.test(workflow(job).status()));
    }

    public Bundle bundle(JobEntry job) {
        ArchivedJob ended = Jobs.awaitEnd(jobs, job);
        return Bundle.of(owner.publicIdentity(), ended.result(), jobs.histories(ended));
    }

    /** The job's result. However it went, its evidence has to pass the audit. */
    public JobStatus result(JobEntry job) {
        return Audit.check(bundle(job), owner.publicIdentity().fingerprint()).result();
    }

    public JobStatus run(String changes) throws IOException {
        return result(start(changes));
    }

    public JobStatus runClean(String changes, String... convicted) throws IOException {
        return cleanResult(start(changes), convicted);
    }

    /** The result of a job that has to complete with exactly these convictions, and the bits of honest training. */
    public JobStatus cleanResult(JobEntry job, String... convicted) {
        Bundle bundle = bundle(job);
        JobStatus result =
                Audit.check(bundle, owner.publicIdentity().fingerprint()).result();
        assertThat(result.state()).as(Json.pretty(result)).isEqualTo(JobState.COMPLETED);
        assertThat(result.convictions().stream()
                        .map(conviction -> conviction.host().value()))
                .as(notes(result))
                .containsExactlyInAnyOrder(convicted);
        new Recomputation(bundle, Engines.installed(Numerics.DEFAULT), line -> {}).fromStore(vault);
        return result;
    }

    public static String notes(JobStatus status) {
        return status.notes().stream().map(JobStatus.Note::text).collect(Collectors.joining("\n"));
    }

    @Override
    public void close() throws Exception {
        // All at once, since the SDK takes most of a second to notice that a worker has stopped.
        List<FutureTask<Host>> closing = started.stream()
                .map(host -> new FutureTask<>(() -> {
                    host.close();
                    return host;
                }))
                .toList();
        started.clear();
        closing.forEach(task -> new Thread(task).start());
        for (FutureTask<Host> task : closing) {
            task.get();
        }
        while (!running.isEmpty()) {
            running.pop().close();
        }
    }
}
