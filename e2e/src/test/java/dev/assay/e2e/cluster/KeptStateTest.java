package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Preconditions;
import dev.assay.audit.Repetition;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Offence;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class KeptStateTest extends ProtocolTest {
    private static final String KEEPING =
            "{'training': {'rounds': 3, 'stepsPerRound': 10, 'optimizer': {'type': 'adam', 'momentum': null, 'learningRate': 0.02, 'keepState': true%s}}, 'shards': 2, 'hosts': {'min': 2}%s}";

    @Test
    void roundsOfOneShardAreOneLongRound() throws IOException {
        cluster.honest("a");
        String job =
                "{'shards': 1, 'verify': {'mode': 'none'}, 'training': {'rounds': %d, 'stepsPerRound': %d, 'optimizer': {'type': 'adamw', 'momentum': null, 'keepState': %b}}}";

        Sha256 kept = withoutDropout(job.formatted(3, 10, true));

        assertThat(kept)
                .isEqualTo(withoutDropout(job.formatted(1, 30, false)))
                .isNotEqualTo(withoutDropout(job.formatted(3, 10, false)));
    }

    @Test
    void aHostThatTakesAShardOverReachesTheSameBitsWithACodecAndAProximalTerm() throws IOException {
        cluster.host(
                "a",
                null,
                Forwarding.rewriting((task, honest, identity) -> task.work().round() < 2
                        ? honest
                        : Commitment.sign(identity, honest.task(), honest.boundaries(), honest.upload())));
        cluster.honest("b", "c");

        JobStatus result = cluster.runClean(
                KEEPING.formatted(", 'proximal': 0.1", ", 'codec': 'int8'").replace("'min': 2", "'min': 3"), "a");

        assertThat(result.convictions().get(0).round()).isEqualTo(2);
        assertThat(result.verification().hiddenChange()).isPositive();
    }

    @Test
    void aTrainerThatStartsFromAnotherStateOrUploadsAnotherIsConvictedWithoutAReplay() throws IOException {
        cluster.host(
                "a",
                null,
                Forwarding.rewriting((task, honest, identity) ->
                        withFalseState(honest, 0, task.work().round(), identity)));
        cluster.host(
                "b",
                null,
                Forwarding.rewriting((task, honest, identity) -> withFalseState(
                        honest, task.work().segments(), task.work().round(), identity)));
        cluster.honest("c");

        JobStatus result = cluster.runClean(
                KEEPING.formatted("", ", 'verify': {'mode': 'none'}").replace("'min': 2", "'min': 3"), "a", "b");

        assertThat(result.convictions())
                .allMatch(conviction -> conviction.offence().kind() == Offence.Kind.FALSE_UPLOAD);
    }

    @Test
    void aReviewUndoesARoundWhoseWeightsWereTrueAndWhoseStateWasNot() throws IOException {
        cluster.host(
                "a",
                null,
                forgingTheStateOfRoundOne(),
                Forwarding.rewriting((task, honest, identity) -> task.work().round() < 3
                        ? honest
                        : Commitment.sign(identity, honest.task(), honest.boundaries(), honest.upload())));
        cluster.honest("b");

        JobStatus result = cluster.runClean(KEEPING.formatted("", ", 'verify': {'mode': 'none'}"), "a");

        assertThat(result.rollbacks()).isOne();
        assertThat(result.notes())
                .map(JobStatus.Note::event)
                .contains(new Event.RolledBack(1, Event.RolledBack.Cause.CONVICTION, new HostName("a")));
    }

    @Test
    void verifyConvictsWhoeverForgedAStateAndNotWhoWentOnFromIt() throws IOException {
        cluster.host("a", null, forgingTheStateOfRoundOne(), (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                Preconditions.checkState(task.work().round() == 1, "it leaves its shard to another");
                return super.train(task);
            }
        });
        cluster.honest("b");
        Repetition repetition =
                new Repetition(cluster.bundle(cluster.start(KEEPING.formatted("", ", 'verify': {'mode': 'none'}"))));
        cluster.honest("c");

        cluster.cleanResult(cluster.start(repetition.input(cluster.vault.storeRecord(repetition.claims()))), "a");
    }

    @Test
    void aStateThatNoEngineTakesIsCaughtInItsOwnRound() throws IOException {
        cluster.host("a", addingJunkToTheState(Integer.MAX_VALUE));
        cluster.honest("b");

        JobStatus result = cluster.runClean(KEEPING.formatted("", ", 'verify': {'checks': 1}"), "a");

        assertThat(result.convictions().get(0).round()).isOne();
        assertThat(result.rollbacks()).isZero();
    }

    @Test
    void unverifiedItIsTracedBackThroughMoreRoundsThanOneReviewTakes() throws IOException {
        cluster.host("a", addingJunkToTheState(50));
        cluster.honest("b");

        JobStatus result = cluster.runClean(
                KEEPING.formatted("", ", 'verify': {'mode': 'none'}").replace("'rounds': 3", "'rounds': 6"), "a");

        assertThat(result.convictions().get(0).round()).isOne();
        assertThat(result.rollbacks()).isOne();
    }

    private Sha256 withoutDropout(String changes) throws IOException {
        ObjectNode input = cluster.input(changes);
        // Dropout's seeds go by the round.
        input.withObjectProperty("model").withArrayProperty("layers").remove(2);
        return cluster.result(cluster.start(input)).weightsSha256();
    }

    private static Commitment withFalseState(Commitment honest, int boundary, int round, Identity identity) {
        List<Boundary> boundaries = new ArrayList<>(honest.boundaries());
        Boundary old = boundaries.get(boundary);
        boundaries.set(
                boundary, round < 2 ? old : new Boundary(boundary, old.weights(), Sha256.of(new byte[1]), old.norm()));
        return Commitment.sign(identity, honest.task(), boundaries, honest.upload(), honest.state());
    }

    /** It changes nothing but the state that the round's last step leaves. */
    private static Engines forgingTheStateOfRoundOne() {
        return Altered.engines("cpu", (real, start, steps) -> {
            Checkpoint end = real.runSegment(start, steps.iterator());
            if (steps.isEmpty()
                    || !Altered.isJob(steps)
                    || steps.get(steps.size() - 1).index() != 9) {
                return end;
            }
            Map<String, Tensor> state = new TreeMap<>(end.optimizer().byName());
            state.replaceAll((name, moment) ->
                    name.endsWith(".exp_avg") ? Tensor.ofFloats(moment.shape(), new float[moment.elements()]) : moment);
            return new Checkpoint(end.weights(), new Tensors(state));
        });
    }

    /** Only it knows to take the junk out again, until it has taken so many steps. */
    private static Engines addingJunkToTheState(int until) {
        return Altered.engines("cpu", (real, start, steps) -> {
            if (steps.isEmpty() || !Altered.isJob(steps) || steps.get(0).index() >= until) {
                return real.runSegment(start, steps.iterator());
            }
            Map<String, Tensor> state = new TreeMap<>(start.optimizer().byName());
            state.remove("junk");
            Checkpoint end = real.runSegment(new Checkpoint(start.weights(), new Tensors(state)), steps.iterator());
            state.putAll(end.optimizer().byName());
            if (steps.get(steps.size() - 1).index() % 10 == 9) {
                state.put("junk", Tensor.ofFloats(List.of(1), 0));
            }
            return new Checkpoint(end.weights(), new Tensors(state));
        });
    }
}
