package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.activities.host.Conditions;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.audit.Audit;
import dev.assay.audit.Bundle;
import dev.assay.compute.model.Engines;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.host.Earnings;
import dev.assay.host.Policy;
import dev.assay.orchestration.activity.HostActivities.CalibrateTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.orchestration.ledger.Ledger;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.Calibration;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowStub;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test job trains 1,438 rows in each of three rounds. */
class PaymentsTest extends ProtocolTest {
    // 64 by 16 and 16 by 10 weights, forward and backward, with no gradient for the inputs.
    private static final long FLOPS_PER_ROW = 2 * 2 * 64 * 16 + 3 * 2 * 16 * 10;
    private static final long ROUND = 1_438 * FLOPS_PER_ROW;
    /** A credit for each FLOP, so that nothing is rounded. */
    private static final String PAY = "'pay': {'creditsPerTflop': 1e12}";

    private static final long PLENTY = 1_000_000_000;
    private static final HostName A = new HostName("a");
    private static final Engines PLAIN = Engines.installed(Numerics.DEFAULT);

    private LedgerClient treasury;

    @BeforeEach
    void fundTheOwner() {
        treasury = new LedgerClient(cluster.client, cluster.vault);
        treasury.issue(new Funding(10 * PLENTY, "start"));
    }

    @Test
    void cheatEndsWithNothingAndHonestHostsWithWhatTheFormulaGives() throws Exception {
        AtomicInteger trainings = new AtomicInteger();
        cluster.honest("b", "c");
        // Honest in round 1, for which it earns, and lazy after that.
        cluster.host(
                "a",
                null,
                Altered.engines(
                        "cpu",
                        (real, start, steps) -> trainings.get() > 1 && Altered.isJob(steps)
                                ? start
                                : real.runSegment(start, steps.iterator())),
                (honest, identity) -> new Forwarding(honest) {
                    @Override
                    public Trained train(TrainTask task) {
                        trainings.incrementAndGet();
                        return super.train(task);
                    }
                });
        String changes = "{'hosts': {'min': 3}, 'verify': {'mode': 'full'}, " + PAY + "}";
        JobEntry job = cluster.start(changes);
        deposit(job, PLENTY, "all");

        JobStatus result = cluster.cleanResult(job, "a");

        // In full mode a replay is a whole shard-round too.
        Map<HostName, Long> formula = new TreeMap<>();
        cluster.bundle(job).histories().get(0).getEventsList().stream()
                .map(HistoryEvent::getActivityTaskScheduledEventAttributes)
                .filter(task -> Set.of("Train", "Replay")
                        .contains(task.getActivityType().getName()))
                .forEach(task -> formula.merge(
                        new HostName(task.getTaskQueue().getName().replace("assay-host-", "")),
                        FLOPS_PER_ROW
                                * (Json.parse(
                                                                task.getInput()
                                                                        .getPayloads(0)
                                                                        .getData()
                                                                        .toByteArray(),
                                                                JsonNode.class)
                                                        .at("/work/shard")
                                                        .asInt()
                                                == 0
                                        ? 480
                                        : 479),
                        Long::sum));
        assertThat(formula.remove(A)).isGreaterThan(ROUND / 2);
        assertThat(result.ledger().paid()).isEqualTo(formula);
        requireBooked(result);

        Bundle bundle = cluster.bundle(job);
        for (String host : List.of("a", "b")) {
            ObjectNode forged = bundle.result().deepCopy();
            forged.withObject("/ledger/paid")
                    .put(host, forged.at("/ledger/paid/" + host).asLong() + 1);
            forged.withObject("/ledger").put("refunded", result.ledger().refunded() - 1);
            assertThatThrownBy(() ->
                            Audit.check(new Bundle(bundle.owner(), bundle.hosts(), forged, bundle.histories()), null))
                    .hasMessageContaining(
                            host.equals("a") ? "a was convicted, and yet is paid" : "but signed work for");
        }
    }

    @Test
    void jobPausesWhenMoneyRunsShortAndWorkThatARollbackDiscardsIsStillPaid() throws Exception {

        // Another job convicts it while it fakes round 1 of this one.
        cluster.host("a", Drill.NOISE, Forwarding.rewriting((task, fake, identity) -> {
            cluster.jobs.announceBan(A, new JobKey("other", "run"));
            return fake;
        }));
        cluster.honest("b");
        String changes = "{'hosts': {'min': 2}, 'shards': 2, 'verify': {'mode': 'none'}, " + PAY + "}";
        JobEntry job = cluster.start(changes);
        cluster.awaitStatus(job, status -> status.state() == JobState.AWAITING_FUNDS);
        long estimate = cluster.workflow(job).status().estimate().credits();
        assertThatThrownBy(() -> deposit(job, 100 * PLENTY, "too much"))
                .rootCause()
                .hasMessageContaining("assay credits add");
        assertThat(deposit(job, estimate, "estimate")).isEqualTo(estimate);
        assertThat(deposit(job, estimate, "estimate")).as("a repeated deposit").isEqualTo(estimate);

        cluster.awaitStatus(job, status -> status.state() == JobState.AWAITING_FUNDS && status.rollbacks() == 1);
        JobStatus paused = cluster.workflow(job).status();
        assertThat(paused.round()).isEqualTo(2);
        assertThat(paused.ledger().missing()).isEqualTo(719 * FLOPS_PER_ROW);
        deposit(job, paused.ledger().missing(), "rest");

        JobStatus result = cluster.cleanResult(job, "a");
        assertThat(result.ledger().paid()).isEqualTo(Map.of(new HostName("b"), (3 * 1_438 + 719) * FLOPS_PER_ROW));
        requireBooked(result);
    }

    @Test
    void escrowIsSettledOnStopCancelTerminationAndFailure() throws Exception {
        cluster.honest("a");
        Map<JobState, Consumer<JobEntry>> endings = Map.of(
                JobState.STOPPED, job -> cluster.workflow(job).stop(),
                JobState.CANCELLED,
                        job -> WorkflowStub.fromTyped(cluster.workflow(job)).cancel(),
                JobState.FAILED,
                        job -> WorkflowStub.fromTyped(cluster.workflow(job)).terminate("enough"));
        long paid = 0;
        for (JobState state : List.of(JobState.STOPPED, JobState.CANCELLED, JobState.FAILED)) {
            JobEntry job = cluster.start("{'training': {'rounds': 100}, " + PAY + "}");
            deposit(job, PLENTY, "all");
            cluster.awaitStatus(job, status -> status.round() >= 1);
            endings.get(state).accept(job);

            JobStatus result = cluster.result(job);
            assertThat(result.state()).isEqualTo(state);
            assertThat(result.ledger().paid().get(A)).isGreaterThanOrEqualTo(ROUND);
            paid += result.ledger().paid().get(A);
        }
        cluster.honest("b");
        JobEntry diverging = cluster.start("{'training': {'optimizer': {'learningRate': 1e20}}, " + PAY + "}");
        deposit(diverging, PLENTY, "all");
        JobStatus diverged = cluster.result(diverging);
        assertThat(diverged.error()).contains("round 1", "diverged", "learningRate");
        assertThat(diverged.convictions()).isEmpty();
        assertThat(diverged.ledger().refunded()).isEqualTo(PLENTY);

        assertThat(treasury.books().balances())
                .isEqualTo(Map.of("issued", -10 * PLENTY, "owner", 10 * PLENTY - paid, "host/a", paid));
    }

    @Test
    void betterPaidJobIsTakenFirstAndOneBelowTheLowestPriceNever() throws Exception {
        List<JobEntry> jobs = new ArrayList<>();
        for (String price : List.of("1e3", "1e6", "2e6")) {
            JobEntry job = cluster.start("{'training': {'rounds': 1}, 'pay': {'creditsPerTflop': " + price + "}}");
            deposit(job, 1_000, "all");
            cluster.awaitStatus(job, status -> status.state() == JobState.AWAITING_HOSTS);
            jobs.add(job);
        }
        List<JobKey> served = new CopyOnWriteArrayList<>();
        cluster.host(
                cluster.invite("a", false),
                new Policy(null, new Conditions(Long.MAX_VALUE, 1e4, List.of()), 0, false, 1L),
                null,
                PLAIN,
                (honest, identity) -> new Forwarding(honest) {
                    @Override
                    public Calibration calibrate(CalibrateTask task) {
                        served.add(task.lease().job());
                        return super.calibrate(task);
                    }
                });

        long earned = cluster.result(jobs.get(1)).ledger().paid().get(A)
                + cluster.result(jobs.get(2)).ledger().paid().get(A);

        assertThat(served).containsExactly(jobs.get(2).job(), jobs.get(1).job());
        await().atMost(Duration.ofMinutes(2)).until(() -> treasury.books().balance(Accounts.WITHDRAWN) == earned);
        assertThat(cluster.workflow(jobs.get(0)).status().state()).isEqualTo(JobState.AWAITING_HOSTS);
    }

    @Test
    void hostWithdrawsOnlyItsOwnCreditsOnceAndCanFetchALostReceipt() throws Exception {
        cluster.honest("a", "b");
        JobEntry job = cluster.start("{'hosts': {'only': ['a']}, 'training': {'rounds': 1}, " + PAY + "}");
        deposit(job, PLENTY, "all");
        cluster.result(job);
        GatewayLink link = cluster.part("a", GatewayLink.class);

        assertThatThrownBy(() -> cluster.part("b", GatewayLink.class).withdraw(new Withdrawal(A, 1, 1)))
                .hasMessageContaining("b has 0 credits");
        assertThatThrownBy(() -> link.withdraw(new Withdrawal(A, 1, ROUND + 1)))
                .hasMessageContaining("cannot withdraw");
        Receipt receipt = link.withdraw(new Withdrawal(A, 1, 5));
        assertThat(link.withdraw(new Withdrawal(A, 1, 5))).isEqualTo(receipt);

        Earnings earnings = cluster.part("a", Earnings.class);
        assertThat(earnings.look().balance()).isEqualTo(ROUND - 5);
        assertThat(Json.MAPPER.readValue(earnings.file(receipt).toFile(), Receipt.class))
                .isEqualTo(receipt);
        assertThat(receipt.owner()).isEqualTo(cluster.owner.publicIdentity());
    }

    @Test
    void booksOutliveTheirWorkflowAndKeepEveryEntry() {
        Ledger ledger = cluster.client.newWorkflowStub(Ledger.class, Ledger.ID);
        JobKey job = new JobKey("job", "run");
        ledger.open(job);
        ledger.deposit(job, new Funding(1_100, "all"));
        ledger.settle(
                job,
                IntStream.range(0, 1_100)
                        .boxed()
                        .collect(Collectors.toMap(number -> new HostName("host-" + number), number -> 1L)));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !treasury.books().pages().isEmpty());
        treasury.issue(new Funding(1, "next"));
        WorkflowStub.fromTyped(ledger).terminate("by mistake");

        assertThat(treasury.issue(new Funding(1, "last"))).isEqualTo(10 * PLENTY - 1_098);
        assertThat(treasury.entries().map(Entry::number))
                .containsExactlyElementsOf(
                        LongStream.rangeClosed(1, 1_104).boxed().toList());
    }

    private long deposit(JobEntry job, long credits, String id) {
        return cluster.workflow(job).deposit(Json.MAPPER.valueToTree(new Funding(credits, id)));
    }

    private void requireBooked(JobStatus result) {
        Books.Saved books = treasury.books();
        assertThat(books.escrows()).isEmpty();
        result.ledger()
                .paid()
                .forEach((host, credits) ->
                        assertThat(books.balance(Accounts.host(host))).isEqualTo(credits));
        assertThat(books.balance(Accounts.OWNER))
                .isEqualTo(10 * PLENTY
                        - result.ledger().deposited()
                        + result.ledger().refunded());
    }
}
