package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.activities.Heartbeat;
import dev.assay.activities.registry.BankTasks;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.activities.registry.RecordKeeper;
import dev.assay.activities.registry.RequestDirectory;
import dev.assay.activities.registry.Settlers;
import dev.assay.audit.report.Report;
import dev.assay.client.job.Jobs;
import dev.assay.client.job.Requests;
import dev.assay.compute.prediction.RequestPacker;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.HostActivities.PredictTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.archive.JobArchive;
import dev.assay.orchestration.archive.JobIndex;
import dev.assay.orchestration.host.HostRecord;
import dev.assay.orchestration.job.JobEstimate;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.ledger.Ledger;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.temporal.activity.Activity;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.EventType;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowUpdateException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The table in {@code docs/temporal.md}: each of Temporal's operations on each of Assay's workflows. */
@Timeout(value = 8, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OperationsTest extends ProtocolTest {
    private static final HostName A = new HostName("a");
    private static final long ISSUED = 1_000_000_000;
    private static final long DEPOSIT = 100_000_000;

    /** At a credit for each FLOP. */
    private static final long A_ROUNDS_PAY = 1_438L * (2 * 2 * 64 * 16 + 3 * 2 * 16 * 10);

    private static final String PAID =
            "{'shards': 1, 'verify': {'mode': 'none'}, 'timeouts': {'heartbeat': '5m'}, 'pay': {'creditsPerTflop': 1e12}}";

    private static final Set<Operation> ENDINGS = EnumSet.complementOf(EnumSet.of(Operation.SIGNAL));

    /** The runs whose task the host has sat on: any of a second round, and a request's second part. */
    private final Set<String> stuck = ConcurrentHashMap.newKeySet();

    private HostActivities host;
    private LedgerClient ledger;

    @BeforeEach
    void startAHostThatGetsStuck() throws IOException {
        assumeTrue(Namespace.isOnARealServer(), "the server in memory can neither reset nor delete");
        ledger = new LedgerClient(cluster.client, cluster.vault);
        ledger.issue(new Funding(ISSUED, "start"));
        cluster.host("a", null, (honest, identity) -> {
            host = honest;
            return new Forwarding(honest) {

                @Override
                public Trained train(TrainTask task) {
                    return task.work().round() == 1 ? super.train(task) : sitOnIt(Trained.class);
                }

                @Override
                public SignedResult predict(PredictTask task) {
                    return task.part().index() == 0 ? super.predict(task) : sitOnIt(SignedResult.class);
                }
            };
        });
    }

    @Test
    void jobEndsWithItsHostPaidWhateverIsDoneToItOrToItsArchive() throws Exception {
        JsonNode input = cluster.input(PAID);
        long earned = 0;
        for (Operation operation : ENDINGS) {
            JobEntry job = cluster.start(input);
            String id = job.job().id();
            cluster.workflow(job).deposit(Json.MAPPER.valueToTree(DEPOSIT));
            await().atMost(Operation.LONG).until(() -> stuck.contains(job.job().run()));
            awaitHeldPay(A_ROUNDS_PAY);
            for (String workflow : List.of(id, JobArchive.id(job.job()))) {
                Operation.SIGNAL.on(cluster.client, workflow);
            }
            assertThat(cluster.workflow(job).status().round()).isEqualTo(1);

            operation.on(cluster.client, JobArchive.id(job.job()));
            if (operation == Operation.RESET) {
                // With the second round's task open, which Temporal then hands out again.

                long signalled = cluster.client
                        .streamHistory(id)
                        .filter(HistoryEvent::hasWorkflowExecutionSignaledEventAttributes)
                        .findFirst()
                        .orElseThrow()
                        .getEventId();
                assertThat(Operation.resetTo(
                                cluster.client,
                                id,
                                event -> event.getEventId() > signalled
                                        && event.hasWorkflowTaskCompletedEventAttributes()))
                        .contains("cannot be reset");
            } else {
                operation.on(cluster.client, id);
            }

            // Nobody waits for the job, so it is the coordinator's round that finds it.
            earned += A_ROUNDS_PAY;
            await().atMost(Operation.LONG).until(() -> {
                new RecordKeeper(cluster.client, cluster.vault).restartArchives();
                return ledger.books().escrows().isEmpty();
            });
            assertBooks(operation, earned);
            ArchivedJob archive = Jobs.awaitEnd(cluster.jobs, job);
            JobStatus result = operation == Operation.DELETE ? archive.result() : cluster.result(job);
            if (operation == Operation.DELETE) {
                assertThat(Report.of(result, cluster.jobs.histories(archive), List.of())
                                .html())
                        .contains(id);
            }
            assertThat(result.state())
                    .as("%s", operation)
                    .isEqualTo(operation == Operation.CANCEL ? JobState.CANCELLED : JobState.FAILED);
            assertThat(result.ledger().paid()).as("%s", operation).isEqualTo(Map.of(A, A_ROUNDS_PAY));
            assertThat(result.ledger().refunded()).isEqualTo(DEPOSIT - A_ROUNDS_PAY);
            if (operation == Operation.RESET) {
                assertThat(archive.result().error()).contains("reset");
            }
            assertThat(cluster.jobs.find(job.job().address()).map(JobEntry::job))
                    .contains(job.job());
            assertThat(cluster.jobs.find(id).orElseThrow().job().equals(job.job()))
                    .isEqualTo(operation != Operation.START_AGAIN);
            free(job.job());
        }
        assertThat(stuck).as("runs that had a host work").hasSameSizeAs(ENDINGS);
    }

    @Test
    void requestEndsWithItsFilledPartPaidWhateverIsDoneToItOrToItsWatch() throws Exception {
        JobEntry trained = cluster.start("{'shards': 1, 'training': {'rounds': 1}, 'verify': {'mode': 'none'}}");
        ArchivedJob model = Jobs.awaitEnd(cluster.jobs, trained);
        assertThat(Operation.resetTo(
                        cluster.client, trained.job().id(), HistoryEvent::hasWorkflowTaskCompletedEventAttributes))
                .contains("cannot be reset");
        assertThat(cluster.jobs.awaitArchive(
                        cluster.jobs.find(trained.job().id()).orElseThrow()))
                .isEqualTo(model);

        Sealed packed = RequestPacker.pack(
                cluster.vault,
                Requests.model(cluster.jobs, model),
                new RequestPacker.Input(cluster.folder.resolve("digits.csv"), ReadingOptions.DETECTED, false, 900));
        JsonNode input = Json.MAPPER.valueToTree(
                Map.of("packed", packed, "reward", 1_797, "agree", 1, "timeouts", Map.of("heartbeat", "5m")));
        RequestDirectory requests = new RequestDirectory(cluster.client, cluster.vault);
        long earned = 0;
        for (Operation operation : ENDINGS) {
            JobKey request = Requests.start(cluster.client, "test", input).job();
            await().atMost(Operation.LONG).until(() -> stuck.contains(request.run()));
            long share = awaitHeldPay(1);
            for (String workflow : List.of(JobArchive.id(request), request.id())) {
                Operation.SIGNAL.on(cluster.client, workflow);
                operation.on(cluster.client, workflow);
            }

            earned += share;
            JobEntry ended = await().atMost(Operation.LONG)
                    .until(
                            () -> {
                                new RecordKeeper(cluster.client, cluster.vault).restartArchives();
                                return requests.find(request.address()).orElseThrow();
                            },
                            entry -> entry.ending() != null);
            assertBooks(operation, earned);
            assertThat(requests.status(ended).ledger().paid())
                    .as("%s", operation)
                    .isEqualTo(Map.of(A, share));
            free(request);
        }
        assertThat(stuck).as("runs that had a host work").hasSameSizeAs(ENDINGS);
    }

    @Test
    void recordsComeBackAsTheyStoodWhateverIsDoneToThem() throws Exception {
        JobEntry job = cluster.start(
                "{'shards': 1, 'training': {'rounds': 1}, 'verify': {'mode': 'none'}, 'pay': {'creditsPerTflop': 1e12}}");
        cluster.workflow(job).deposit(Json.MAPPER.valueToTree(DEPOSIT));
        Jobs.awaitEnd(cluster.jobs, job);
        cluster.hosts.ban(A, "for the record");
        List<JobEntry> jobs = cluster.jobs.all();
        HostFile file = cluster.hosts.file(A);
        GatewayLink link = cluster.part("a", GatewayLink.class);
        int withdrawn = 0;
        for (Operation operation : Operation.values()) {
            link.withdraw(new Withdrawal(A, ++withdrawn, 1));
            Books.Saved books = ledger.books();

            for (String id : List.of(Ledger.ID, JobIndex.ID, HostRecord.id(A))) {
                String run = cluster.client
                        .newUntypedWorkflowStub(id)
                        .describe()
                        .getExecution()
                        .getRunId();
                operation.on(cluster.client, id);
                if (operation == Operation.CANCEL && !id.equals(Ledger.ID)) {
                    Operation.awaitClose(cluster.client, id, run);
                }
            }

            assertThat(ledger.books()).as("%s", operation).isEqualTo(books);
            assertThat(cluster.jobs.all()).as("%s", operation).isEqualTo(jobs);
            assertThat(cluster.hosts.file(A)).as("%s", operation).isEqualTo(file);
        }
        await().atMost(Operation.LONG).until(() -> cluster.hosts.contact(A).online());

        Books.Saved books = ledger.books();
        assertThat(books.balance(Accounts.host(A))).isEqualTo(A_ROUNDS_PAY - withdrawn);
        for (String type : List.of("Ledger", TrainingJob.TYPE)) {
            WorkflowExecution forged = Operation.startInItsPlace(cluster.client, type, Ledger.ID, Books.Saved.EMPTY);
            assertThat(Operation.awaitClose(cluster.client, Ledger.ID, forged.getRunId())
                            .hasWorkflowExecutionTerminatedEventAttributes())
                    .isTrue();
            assertThat(ledger.books()).isEqualTo(books);
        }
        for (String update : List.of("issue", "open", "deposit", "hold", "settle", "withdraw")) {
            assertThatThrownBy(() ->
                            cluster.client.newUntypedWorkflowStub(Ledger.ID).update(update, Object.class))
                    .isInstanceOf(WorkflowUpdateException.class);
        }
        assertThat(ledger.books()).isEqualTo(books);

        BankTasks bank = new BankTasks(cluster.owner, cluster.client, cluster.vault, Settlers.NO_CHAIN);
        Settlement made = Settlement.of(DEPOSIT, Map.of(A, A_ROUNDS_PAY));
        cluster.owner.publicIdentity().verify(made.statement(job.job()), bank.settle(job.job(), made));
        assertThatThrownBy(() -> bank.settle(job.job(), Settlement.of(DEPOSIT, Map.of(A, 2 * A_ROUNDS_PAY))))
                .as("a settlement that the books do not have is not signed")
                .matches(FailureType.JOB_FAULT::matches);
    }

    @Test
    void estimateEndsAndMovesNoCredit() throws Exception {
        JsonNode input = cluster.input(PAID);
        Books.Saved books = ledger.books();
        // An estimate waits for a store that is away.
        Files.move(cluster.folder.resolve("store"), cluster.folder.resolve("away"));
        for (Operation operation : ENDINGS) {
            String id = JobEstimate.ID_PREFIX + operation;
            String run = Operation.startInItsPlace(cluster.client, "JobEstimate", id, input)
                    .getRunId();
            Operation.SIGNAL.on(cluster.client, id);

            operation.on(cluster.client, id);

            if (operation != Operation.DELETE) {
                assertThat(Operation.awaitClose(cluster.client, id, run).getEventType())
                        .isEqualTo(
                                operation == Operation.CANCEL
                                        ? EventType.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED
                                        : EventType.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED);
            }
        }
        assertThat(ledger.books()).isEqualTo(books);
    }

    private <T> T sitOnIt(Class<T> answer) {
        stuck.add(Activity.getExecutionContext().getInfo().getWorkflowRunId());
        return Heartbeat.during(heartbeat -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException e) {
                // Its run has closed.
            }
            throw new CancellationException("no " + answer.getSimpleName() + " comes");
        });
    }

    /** Sooner than its lease would lapse. */
    private void free(JobKey job) {
        host.release(new HostActivities.Release(new Lease(job, Integer.MAX_VALUE, 0), "the test goes on", false));
    }

    private long awaitHeldPay(long least) {
        return await().atMost(Operation.LONG)
                .until(
                        () -> ledger.books().escrows().stream()
                                .mapToLong(escrow -> escrow.held().getOrDefault(A, 0L))
                                .sum(),
                        held -> held >= least);
    }

    private void assertBooks(Operation after, long earned) {
        assertThat(ledger.books().balances())
                .as("after %s", after)
                .isEqualTo(Map.of(Accounts.ISSUED, -ISSUED, Accounts.OWNER, ISSUED - earned, Accounts.host(A), earned));
    }
}
