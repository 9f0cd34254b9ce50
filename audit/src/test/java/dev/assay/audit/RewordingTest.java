package dev.assay.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.assay.orchestration.activity.HostActivities.OpenTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.message.Json;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.history.v1.History;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A bundle whose English differs from the code's is what a reworded release leaves behind. Which text is the
 * workflow's own is not taken from its annotations here: it is every phrase that no activity's answer holds.
 */
class RewordingTest {
    private static final String REWORDED = "quite other words";

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void troubledJobOfTwoRunsPassesInOtherWords() {
        sim.host("a").cheats();
        sim.host("b").fails(OpenTask.class, new IllegalStateException("the disk is gone"));
        sim.host("c").computesOn("cpu", "another profile");
        sim.hosts("d", "e");
        SimulatedJob job = sim.start("{'hosts': {'min': 4}, 'verify': {'checks': 5}, 'sync': {'quorum': 3}}");
        job.await(status -> status.round() == 1);
        job.fillHistory();
        job.tellOfBan(sim.host("d"));
        Bundle bundle = SimulatedBundles.of(sim, job);

        assertThat(bundle.histories()).hasSizeGreaterThan(1);
        assertThat(bundle.status().notes())
                .map(note -> note.event().getClass().getSimpleName())
                .contains("Convicted", "HostRefused", "Reassigned");
        assertPassesInOtherWords(bundle);
    }

    @Test
    void federatedJobThatFailsPassesInOtherWords() {
        sim.host("a").holdsRows(100).fails(TrainTask.class, FailureType.JOB_FAULT.failure("the model is broken"));
        Bundle bundle = SimulatedBundles.of(sim, sim.startAtSites("{}"));

        assertThat(bundle.status().error()).contains("the model is broken");
        assertThat(bundle.status().tradeOffs()).isNotEmpty();
        assertPassesInOtherWords(bundle);
    }

    @Test
    void jobThatTheParserRefusedPassesInOtherWords() {
        Bundle bundle = SimulatedBundles.of(sim, sim.start("{'shards': 'many'}"));

        assertThat(bundle.status().error()).startsWith("shards");
        assertPassesInOtherWords(bundle);
        Bundle otherParser = changed(bundle, text -> text.startsWith("shards") ? REWORDED : text);
        assertThat(Audit.check(otherParser, null).result().error()).isEqualTo(REWORDED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rolled-back-after-a-conviction", "failed-as-diverged", "stopped-federated"})
    void bundleOfProtocolOnePassesInOtherWords(String name) throws IOException {
        assertPassesInOtherWords(BundleFile.read(Path.of("src/test/resources/histories", name + ".zip")));
    }

    @Test
    void factsBehindTheWordsAreStillEvidence() {
        sim.host("a").cheats();
        sim.hosts("b", "c");
        Bundle bundle = SimulatedBundles.of(sim, sim.start("{'hosts': {'min': 3}, 'training': {'rounds': 1}}"));

        assertThatThrownBy(() ->
                        Audit.check(changed(bundle, text -> text.replace("FALSE_SEGMENT", "FALSE_REPLAY")), null))
                .isInstanceOf(AuditException.class)
                .hasMessageContaining("offence.kind");
        assertThatThrownBy(() -> Audit.check(changed(bundle, text -> text.replace("Reassigned", "NotTested")), null))
                .isInstanceOf(AuditException.class)
                .hasMessageContaining("event.type");
        ObjectNode older = bundle.result().deepCopy();
        older.remove("protocol");
        assertThatThrownBy(
                        () -> Audit.check(new Bundle(bundle.owner(), bundle.hosts(), older, bundle.histories()), null))
                .isInstanceOf(AuditException.class)
                .hasMessageContaining("protocol is 1, and should be 2");
    }

    private static void assertPassesInOtherWords(Bundle bundle) {
        StringBuilder answers = new StringBuilder();
        for (RunHistory run : RunHistory.all(bundle.histories())) {
            run.calls().stream()
                    .filter(call -> call.closing() != null)
                    .forEach(call -> changed(call.closing(), text -> {
                        answers.append(text).append('\n');
                        return text;
                    }));
        }
        Bundle reworded = changed(bundle, text -> text.contains(" ") && answers.indexOf(text) < 0 ? REWORDED : text);

        assertThat(reworded.histories()).isNotEqualTo(bundle.histories());
        assertThat(Audit.check(reworded, null).result()).isEqualTo(bundle.status());
    }

    static Bundle changed(Bundle bundle, UnaryOperator<String> change) {
        List<History> runs = bundle.histories().stream()
                .map(run -> (History) changed(run, change))
                .toList();
        return new Bundle(bundle.owner(), bundle.hosts(), changed(bundle.result(), change), runs);
    }

    private static Message changed(Message message, UnaryOperator<String> change) {
        if (message instanceof Payload payload) {
            return payload.getData().isEmpty()
                    ? payload
                    : payload.toBuilder()
                            .setData(ByteString.copyFrom(Json.bytes(
                                    changed(Json.parse(payload.getData().toByteArray(), JsonNode.class), change))))
                            .build();
        }
        Message.Builder builder = message.toBuilder();
        if (builder instanceof Failure.Builder failure) {
            failure.setMessage(change.apply(failure.getMessage()));
        }
        message.getAllFields().forEach((field, value) -> {
            if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                builder.setField(
                        field,
                        value instanceof List<?> list
                                ? list.stream()
                                        .map(item -> changed((Message) item, change))
                                        .toList()
                                : changed((Message) value, change));
            }
        });
        return builder.build();
    }

    private static JsonNode changed(JsonNode tree, UnaryOperator<String> change) {
        if (tree.isObject()) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            tree.properties().forEach(field -> object.set(field.getKey(), changed(field.getValue(), change)));
            return object;
        }
        if (tree.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(tree.valueStream()
                            .map(item -> changed(item, change))
                            .toList());
        }
        return tree.isTextual() ? new TextNode(change.apply(tree.asText())) : tree;
    }
}
