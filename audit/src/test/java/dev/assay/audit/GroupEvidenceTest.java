package dev.assay.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.assay.orchestration.simulation.Simulation;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.history.v1.History;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupEvidenceTest {
    @Test
    void groupsAreReplayedAndNoneCanBeLeftOutAddedOrAltered() {
        Bundle bundle;
        try (Simulation sim = new Simulation()) {
            sim.hosts("a", "b", "c", "d");
            bundle = SimulatedBundles.of(
                    sim,
                    sim.start(
                            "{'shards': 257, 'hosts': {'min': 4}, 'training': {'rounds': 1, 'stepsPerRound': 2}, 'verify': {'mode': 'full', 'rate': 0.1}}"));
        }
        List<History> histories = bundle.histories();

        assertThat(RunHistory.all(histories).get(0).groups()).hasSize(5);
        assertThat(Audit.check(bundle, null).checked().commitments()).isEqualTo(257);

        List<History> fewer = new ArrayList<>(histories);
        fewer.remove(1);
        assertFails(bundle, fewer, "the history of this group of shards is missing");
        List<History> more = new ArrayList<>(histories);
        more.add(5, histories.get(5));
        assertFails(bundle, more, "a group of shards that it did not start");

        History.Builder altered = histories.get(1).toBuilder();
        Payload.Builder report = altered.getEventsBuilder(altered.getEventsCount() - 1)
                .getWorkflowExecutionCompletedEventAttributesBuilder()
                .getResultBuilder()
                .getPayloadsBuilder(0);
        report.setData(ByteString.copyFromUtf8(
                report.getData().toStringUtf8().replace("\"proved\":false", "\"proved\":true")));
        List<History> forged = new ArrayList<>(histories);
        forged.set(1, altered.build());
        assertFails(bundle, forged, "the report that the job took");
    }

    private static void assertFails(Bundle bundle, List<History> histories, String why) {
        assertThatThrownBy(
                        () -> Audit.check(new Bundle(bundle.owner(), bundle.hosts(), bundle.result(), histories), null))
                .isInstanceOf(AuditException.class)
                .hasMessageContaining(why);
    }
}
