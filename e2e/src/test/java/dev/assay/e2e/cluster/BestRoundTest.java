package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.audit.Audit;
import dev.assay.audit.Bundle;
import dev.assay.audit.Recomputation;
import dev.assay.audit.text.StatusText;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Numerics;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.status.Finish;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Commitment;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The job's rate is so high that its held-out loss soon goes up and down. */
class BestRoundTest extends ProtocolTest {
    private static final String TRAINING = "'stepsPerRound': 6, 'optimizer': {'learningRate': 0.6}";

    @Test
    void earlyStopDeliversTheSameBestRoundAfterARollbackAndInALaterRun() throws Exception {
        String job = "{'hosts': {'min': 2}, 'shards': 2, 'verify': {'mode': 'none'}, 'training': {" + TRAINING
                + ", 'rounds': 40, 'earlyStopping': {'patience': 2}, 'schedule': {'type': 'cosine', 'warmupSteps': 8}}}";
        AtomicBoolean cheated = new AtomicBoolean();
        cluster.host(
                "a",
                null,
                Altered.engines(
                        "cpu",
                        (real, start, steps) -> steps.get(0).learningRate() > 0.01 && !cheated.getAndSet(true)
                                ? start
                                : real.runSegment(start, steps.iterator())),
                Forwarding.rewriting((task, honest, identity) -> task.work().round() < 3
                        ? honest
                        : Commitment.sign(
                                identity, task.id(), honest.boundaries().subList(1, 3), honest.upload())));
        JobEntry started = cluster.start(job);
        fillHistory(started);
        cluster.honest("b");

        JobStatus result = cluster.cleanResult(started, "a");

        RoundStatus best = Collections.min(result.rounds(), Comparator.comparingDouble(RoundStatus::loss));
        assertThat(result.rollbacks()).isEqualTo(1);
        assertThat(result.finish()).isEqualTo(Finish.EARLY_STOPPING);
        assertThat(result.modelRound()).isEqualTo(best.round()).isEqualTo(result.round() - 2);
        assertThat(result.loss()).isEqualTo(best.loss());
        assertThat(Sha256.of(cluster.vault.open(result.stored().weights(), Purpose.WEIGHTS)))
                .isEqualTo(best.weightsSha256())
                .isEqualTo(result.weightsSha256());
        assertThat(((Metrics.Classification) result.metrics()).accuracy()).isEqualTo(best.accuracy());
        assertThat(String.join("\n", StatusText.summary(result, List.of("zero"))))
                .contains("had stopped falling", "from round " + best.round(), "#0 zero");
        Bundle bundle = cluster.bundle(started);
        assertThat(bundle.histories()).hasSizeGreaterThan(1);
        Engines engines = Engines.installed(Numerics.DEFAULT);

        assertThatThrownBy(() -> Audit.check(changed(bundle, "", "modelRound", result.round()), null))
                .hasMessageContaining("weightsSha256 is not the hash that round " + result.round());
        assertThatThrownBy(() -> new Recomputation(changed(bundle, "/rounds/0", "loss", 0), engines, line -> {})
                        .fromStore(cluster.vault))
                .hasMessageStartingWith("round 1: the loss on the held-out rows is");
    }

    /** Signals that the job ignores make it continue as new far sooner than rounds would. */
    private void fillHistory(JobEntry job) {
        for (int i = 0; i < 9; i++) {
            cluster.client.newUntypedWorkflowStub(job.job().id()).signal("filler", "x".repeat(1_000_000));
        }
    }

    private static Bundle changed(Bundle bundle, String pointer, String field, int value) {
        JsonNode result = bundle.result().deepCopy();
        ((ObjectNode) result.at(pointer)).put(field, value);
        return new Bundle(bundle.owner(), bundle.hosts(), result, bundle.histories());
    }
}
