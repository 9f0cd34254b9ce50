package dev.assay.orchestration.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.crypto.Sha256;
import dev.assay.orchestration.Workflows;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.payload.Converter;
import dev.assay.workflow.Examples;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.client.WorkflowTargetOptions;
import io.temporal.common.interceptors.WorkerInterceptor;
import io.temporal.internal.testservice.SteppedServer;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A coordinator's workflows with fakes all around them. Nothing happens but while a test waits, so between two waits a
 * test may look at anything and change anything. Shards go to hosts in the order of their names.
 */
public final class Simulation implements AutoCloseable {
    public static final long OWNERS_CREDITS = 10_000_000_000L;

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(30);
    private static final int MOST_STEPS = 20_000;
    private static final String JOB = """
            {'data': {}, 'model': {'layers': [{'linear': 2}]}, 'training': {'rounds': 3, 'batchSize': 16},
             'shards': 3, 'verify': {'segments': 10}, 'timeouts': {'late': '10m'}}""";
    private static final String JOB_AT_SITES = """
            {'data': {'resident': 'rows'}, 'model': {'layers': [{'linear': 2}]},
             'training': {'rounds': 3, 'batchSize': 16}}""";

    public final FakeStore store = new FakeStore();
    public final FakeOwner owner;
    public final FakeRequests predictions;
    public final Books books;
    public final FakeChain chain;
    public final WorkflowClient client;

    private final SteppedServer server;
    private final WorkerFactory workers;
    private final Dispatcher dispatcher;
    private final Map<HostName, FakeHost> hosts = new TreeMap<>();
    private final List<SimulatedJob> jobs = new ArrayList<>();
    private int requests;

    public Simulation(WorkerInterceptor... interceptors) {
        try {
            server = new SteppedServer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        owner = new FakeOwner(store, hosts, this::tellOtherJobs);
        FakeBank bank = new FakeBank(owner.identity, store);
        books = bank.books;
        books.issue(new Funding(OWNERS_CREDITS, "start"));
        chain = new FakeChain(books);
        predictions = new FakeRequests(owner, store);
        List<Object> ownersSide = List.of(
                owner,
                bank,
                chain,
                new FakeArchive(store),
                predictions,
                new FakeLine(hosts.values(), owner.banned, server::now));
        dispatcher = new Dispatcher(server, ownersSide, hosts.values());
        client = WorkflowClient.newInstance(
                WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                        .setChannel(server.channel())
                        .setRpcTimeout(Duration.ofMinutes(1))
                        .setRpcQueryTimeout(Duration.ofMinutes(1))
                        .build()),
                WorkflowClientOptions.newBuilder()
                        .setDataConverter(Converter.JSON)
                        .build());
        workers = WorkerFactory.newInstance(
                client,
                WorkerFactoryOptions.newBuilder()
                        .setWorkerInterceptors(interceptors)
                        .build());
        Worker worker = workers.newWorker(
                Queues.COORDINATOR,
                WorkerOptions.newBuilder()
                        .setLocalActivityWorkerOnly(true)
                        // One at a time, so that the fakes need no locks.
                        .setMaxConcurrentLocalActivityExecutionSize(1)
                        .setMaxConcurrentWorkflowTaskPollers(2)
                        .setDefaultDeadlockDetectionTimeout(
                                Duration.ofMinutes(1).toMillis())
                        .build());
        Workflows.register(worker);
        worker.registerActivitiesImplementations(ownersSide.toArray());
        workers.start();
    }

    /** The host of this name, which joins if it has not yet. */
    public FakeHost host(String name) {
        return hosts.computeIfAbsent(new HostName(name), known -> new FakeHost(known, store));
    }

    public void hosts(String... names) {
        Stream.of(names).forEach(this::host);
    }

    /** The test job of three rounds on three shards, with the changes merged in. They are JSON with single quotes. */
    public ObjectNode input(String changes) {
        ObjectNode job = merged(JOB, changes);
        job.withObjectProperty("data").set("packed", Json.MAPPER.valueToTree(Examples.UPLOAD));
        return job;
    }

    public SimulatedJob start(String changes) {
        return start(input(changes));
    }

    /** Starts a job on the rows that hosts hold. */
    public SimulatedJob startAtSites(String changes) {
        return start(merged(JOB_AT_SITES, changes));
    }

    public SimulatedJob start(JsonNode input) {
        SimulatedJob job = new SimulatedJob(this, start(TrainingJob.TYPE, "job-" + (jobs.size() + 1), input), input);
        jobs.add(job);
        return job;
    }

    /** Runs a job that has to complete with the honest model, and with exactly these convictions. */
    public JobStatus runClean(String changes, String... convicted) {
        return start(changes).cleanResult(convicted);
    }

    /** Starts a request for predictions with these keys. */
    public WorkflowStub predict(String keys) {
        return start(
                InferenceJob.TYPE,
                "request-" + ++requests,
                merged("{}", keys).set("packed", Json.MAPPER.valueToTree(Examples.UPLOAD)));
    }

    public static Sha256 honestPredictions(long seed) {
        return FakeRequests.honestOutput(seed);
    }

    public WorkflowStub start(String type, String id, Object... arguments) {
        WorkflowStub workflow = client.newUntypedWorkflowStub(
                type,
                WorkflowOptions.newBuilder()
                        .setWorkflowId(id)
                        .setTaskQueue(Queues.COORDINATOR)
                        .build());
        send(() -> workflow.start(arguments));
        return workflow;
    }

    /** Sends a signal or the like, and lets the workflow take it in. */
    public void send(Runnable message) {
        message.run();
        server.awaitWorkflows();
    }

    public void runUntil(BooleanSupplier condition) {
        long limit = now() + LONGEST_WAIT.toMillis();
        for (int step = 0; !condition.getAsBoolean(); step++) {
            if (step == MOST_STEPS || now() > limit) {
                throw new AssertionError("it does not happen, and the jobs stand at "
                        + Json.pretty(jobs.stream().map(SimulatedJob::status).toList()));
            }
            server.step(dispatcher::dispatch);
        }
    }

    public void runFor(Duration time) {
        long until = now() + time.toMillis();
        server.wakeAfter(time);
        runUntil(() -> now() >= until);
    }

    public long now() {
        return server.now();
    }

    /**
     * Waits for a workflow to close, and returns its last status. Each of its runs is replayed for that, so a workflow
     * that is not deterministic fails here.
     */
    public <T> T lastStatus(WorkflowStub workflow, Class<T> type) {
        String id = workflow.getExecution().getWorkflowId();
        runUntil(() -> server.isClosed(id));
        List<T> statuses = runs(id).stream()
                .map(run -> client.newUntypedWorkflowStub(WorkflowTargetOptions.newBuilder()
                                .setWorkflowExecution(run)
                                .build())
                        .query("status", type))
                .toList();
        return statuses.get(statuses.size() - 1);
    }

    public boolean isClosed(String workflowId) {
        return server.isClosed(workflowId);
    }

    public List<WorkflowExecution> runs(String workflowId) {
        return server.runs(workflowId);
    }

    @Override
    public void close() {
        workers.shutdownNow();
        client.getWorkflowServiceStubs().shutdownNow();
        server.close();
    }

    private void tellOtherJobs(JobKey convicting, HostName host) {
        jobs.stream()
                .filter(job -> !job.id().equals(convicting.id()) && !isClosed(job.id()))
                .forEach(job ->
                        client.newWorkflowStub(TrainingJob.class, job.id()).hostBanned(host));
    }

    private static ObjectNode merged(String base, String changes) {
        try {
            return Json.MAPPER
                    .readerForUpdating(Json.MAPPER.readTree(base.replace('\'', '"')))
                    .readValue(changes.replace('\'', '"'));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
