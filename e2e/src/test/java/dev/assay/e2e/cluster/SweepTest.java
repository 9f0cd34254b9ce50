package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.activities.registry.RecordKeeper;
import dev.assay.audit.report.SweepReport;
import dev.assay.client.home.Home;
import dev.assay.client.job.Continuing;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.SweepHandle;
import dev.assay.client.packing.CheckedSweep;
import dev.assay.client.packing.SetOption;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.sweep.SweepResult;
import dev.assay.workflow.sweep.SweepSpec;
import dev.assay.workflow.sweep.SweepStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SweepTest extends ProtocolTest {
    private static final String RATES = "training.optimizer.learningRate=0.000001,0.05,0.0001";

    @Test
    void jobsShareOnePackingAndOneEscrowAndTheWorstIsStopped() throws Exception {
        LedgerClient credits = new LedgerClient(cluster.client, cluster.vault);
        credits.issue(new Funding(1_000_000, "start"));
        Gate second = new Gate(task -> task.work().round() == 2);
        for (String name : List.of("a", "b", "c")) {
            cluster.host(name, null, second);
        }
        SweepHandle sweep = start(
                "{'shards': 1, 'hosts': {'max': 1}, 'training': {'rounds': 4, 'stepsPerRound': 20, 'monitor': 'macroF1'}, 'pay': {'creditsPerTflop': 1e9}}",
                1,
                RATES);

        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> sweep.status().missing() > 0);
        sweep.deposit(new Funding(500_000, "all"));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sweep.status().members().stream().anyMatch(SweepStatus.Member::stoppedAsWorse));
        second.open();
        SweepResult result = end(sweep);

        assertThat(result.sweep().best()).isEqualTo("test-sweep-1.2");
        assertThat(result.jobs())
                .extracting(JobStatus::state)
                .containsExactlyInAnyOrder(JobState.STOPPED, JobState.COMPLETED, JobState.COMPLETED);
        assertThat(result.jobs().stream().map(job -> job.stored().dataset()).distinct())
                .hasSize(1);
        result.jobs().forEach(job -> cluster.result(cluster.handle(job).entry()));
        long paid = result.jobs().stream()
                .flatMap(job -> job.ledger().paid().values().stream())
                .mapToLong(Long::longValue)
                .sum();
        assertThat(paid).isPositive();
        assertThat(credits.books().escrows()).isEmpty();
        assertThat(credits.books().balance(Accounts.OWNER)).isEqualTo(1_000_000 - paid);
        assertThat(credits.entries().filter(entry -> entry.from().equals(Accounts.OWNER)))
                .hasSize(1);
        assertThat(SweepReport.of(result).html())
                .contains("macroF1 on held-out rows", "colour-2", "2: 0.05", "worse than most");
    }

    @Test
    void sitesServeOneJobAfterTheOtherAndTheBestCanBeContinued() throws Exception {
        for (String name : List.of("a", "b")) {
            cluster.site(name, cluster.folder.resolve("digits.csv"), null, (honest, identity) -> honest);
        }
        String job =
                "{'data': {'path': null, 'resident': 'digits'}, 'shards': null, 'verify': null, 'hosts': {'min': 2},"
                        + " 'training': {'rounds': %d, 'stepsPerRound': 5, 'keep': 'best', 'classWeights': {'3': 2}}}";

        SweepResult result = end(start(job.formatted(1), null, "training.optimizer.learningRate=90,0.02"));

        assertThat(result.sweep().best()).isEqualTo("test-sweep-1.2");
        assertThat(result.jobs()).extracting(JobStatus::modelRound).containsExactly(0, 1);
        assertThat(result.jobs()).allMatch(one -> one.rounds().get(0).included().size() == 2);
        JsonNode more = new Continuing(JobHandle.findOrBest(cluster.connection, "test-sweep-1")).input(1, List.of());
        assertThat(cluster.result(cluster.start(more)).weightsSha256())
                .isEqualTo(cluster.run(job.formatted(2)).weightsSha256());
        more.withObject("/hosts").put("min", 1).putArray("only").add("b");
        assertThat(cluster.result(cluster.start(more)).error()).contains("the sites or their rows are not those");
    }

    @Test
    void whateverEndsItItsJobsEndAndItsCreditsGoBack() throws Exception {
        LedgerClient credits = new LedgerClient(cluster.client, cluster.vault);
        credits.issue(new Funding(100, "start"));
        for (Operation operation : List.of(Operation.CANCEL, Operation.TERMINATE, Operation.RESET)) {
            SweepHandle sweep = start("{'pay': {'creditsPerTflop': 1}}", null, "training.seed=1,2");
            sweep.deposit(new Funding(100, "all"));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> sweep.jobs(sweep.status()).size() == 2);
            List<JobHandle> jobs = sweep.jobs(sweep.status());
            cluster.client.newUntypedWorkflowStub(sweep.id()).signal("jobNews");

            operation.on(cluster.client, sweep.id());

            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(500))
                    .ignoreExceptions()
                    .until(() -> {
                        new RecordKeeper(cluster.client, cluster.vault).windUpEndedSweeps();
                        return credits.books().balance(Accounts.OWNER) == 100
                                && sweep.status().state().ended()
                                && jobs.stream().allMatch(job -> job.status().state() == JobState.CANCELLED);
                    });
        }
    }

    @Test
    void jobThatIsWrongFailsTheSweepBeforeAnyStarts() throws Exception {
        ObjectNode wrong = cluster.input("{}").put("shard", 1);
        List<SweepSpec.Variant> jobs = Stream.of(cluster.input("{}"), wrong)
                .map(input -> new SweepSpec.Variant(Map.of(), input))
                .toList();

        SweepResult result = end(SweepHandle.start(cluster.connection, new SweepSpec(jobs, null, null), "test", null));

        assertThat(result.sweep().error()).startsWith("shard: unknown key");
        assertThat(cluster.jobs.all()).isEmpty();
    }

    private SweepHandle start(String changes, Integer judgedAfter, String set) throws IOException {
        var checked = new CheckedSweep(
                new Home(cluster.folder), cluster.file(changes), SetOption.combinations(List.of(set), 9), null, false);
        return SweepHandle.start(
                cluster.connection,
                new SweepSpec(checked.pack(cluster.vault, cluster.jobs), null, judgedAfter),
                "test",
                null);
    }

    private static SweepResult end(SweepHandle sweep) {
        sweep.awaitEnd(Duration.ofMinutes(2));
        return sweep.result(sweep.status());
    }
}
