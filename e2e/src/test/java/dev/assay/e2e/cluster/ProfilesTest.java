package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.executor.Step;
import dev.assay.executor.drill.Drill;
import dev.assay.host.Policy;
import dev.assay.workflow.Events;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.status.JobStatus;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Machines that round differently are played by an altered executor, so that one JVM can hold several profiles. */
class ProfilesTest extends ProtocolTest {
    private static final String ALTERED = "'model': {'executor': 'djl'}}";

    @Test
    void calibrationShowsAHostThatRoundsDifferentlyAndOneThatCannotRepeatItself() throws Exception {
        cluster.host("b", Altered.rounding("cpu", 1.001));
        Random random = new Random(1);
        cluster.host(
                "a",
                Altered.engines(
                        "cpu",
                        (real, start, steps) -> real.runSegment(
                                start,
                                steps.stream()
                                        .map(step -> new Step(
                                                step.index(), random.nextLong(), step.learningRate(), step.batch()))
                                        .iterator())));

        JobEntry job = cluster.start("{}");

        cluster.awaitStatus(
                job,
                status -> Events.of(status)
                        .refusals()
                        .equals(Map.of("a", Objection.Cause.NOT_REPEATABLE, "b", Objection.Cause.OTHER_PROFILE)));
    }

    @Test
    void trustedHostSetsTheProfileAndIsTheRefereeOnADeviceThatTheCoordinatorLacks() throws Exception {
        cluster.host("a", Drill.NOISE, Altered.rounding("cuda:0", 1), (honest, identity) -> honest);
        cluster.host(
                cluster.invite("t", true),
                Policy.DEFAULT,
                null,
                Altered.rounding("cuda:0", 1),
                (honest, identity) -> honest);
        cluster.host("x", Altered.rounding("cuda:0", 1.001));
        cluster.honest("on-a-cpu");

        JobStatus result = cluster.runClean(
                "{'shards': 2, 'training': {'rounds': 1}, 'hosts': {'min': 2, 'device': 'cuda'}, " + ALTERED, "a");

        assertThat(Events.of(result).refusals()).containsKey("x").doesNotContainKey("on-a-cpu");
    }

    @Test
    void withoutARefereeAMismatchConvictsNobodyAndOthersTrainTheShard() throws Exception {
        cluster.host("a", Drill.NOISE, Altered.rounding("cuda:0", 1), (honest, identity) -> honest);
        for (String name : List.of("b", "c", "d")) {
            cluster.host(name, Altered.rounding("cuda:0", 1));
        }

        JobStatus result = cluster.runClean(
                "{'shards': 1, 'training': {'rounds': 1}, 'hosts': {'min': 4, 'device': 'cuda'}, " + ALTERED);

        assertThat(Events.of(result).all(Event.Reassigned.class))
                .map(moved -> moved.from().value())
                .contains("a");
    }
}
