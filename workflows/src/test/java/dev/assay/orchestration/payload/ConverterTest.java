package dev.assay.orchestration.payload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.assay.crypto.DataKey;
import dev.assay.crypto.Identity;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.Examples;
import dev.assay.workflow.Mutations;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.host.Acceptance;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.Calibration;
import io.temporal.api.common.v1.Payload;
import io.temporal.common.converter.DataConverterException;
import java.io.UncheckedIOException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConverterTest {
    private static final Identity HOST = Identity.generate();
    private static final List<Boundary> BOUNDARIES = Examples.boundaries(0, 1.5);
    private static final Presence PRESENCE =
            new Presence(Presence.State.TRAINING, "job", "round 1, shard 0", "cpu, 1 thread", null);

    /** All that a host sends into a workflow. */
    static List<Record> answers() {
        return List.of(
                Acceptance.sign(new HostName("host-1"), HOST, new Lease(Examples.JOB, 1, 1000)),
                new Calibration(Examples.hash("profile"), true, 0.25, "cpu, 1 thread"),
                new HostActivities.Trained(Commitment.sign(HOST, Examples.TASK, BOUNDARIES, Examples.UPLOAD), 10),
                new HostActivities.Sketched(
                        Sketches.sign(HOST, Examples.TASK, Examples.hash("seed"), Examples.UPLOAD),
                        List.of(Examples.sealed(1))),
                new HostActivities.Opened(List.of(Examples.sealed(1), Examples.sealed(2))),
                new HostActivities.Replayed(Replay.sign(HOST, Examples.TASK, BOUNDARIES), 10));
    }

    @ParameterizedTest
    @MethodSource("answers")
    void answerArrivesAsItWasSent(Record answer) {
        assertThat(decode(Converter.JSON.toPayload(answer).orElseThrow(), answer.getClass()))
                .isEqualTo(answer);
    }

    @ParameterizedTest
    @MethodSource("answers")
    void damagedAnswerIsRefusedOrComplete(Record answer) throws ReflectiveOperationException {
        for (Record decoded : survivors(answer)) {
            assertComplete(decoded, answer.getClass().getSimpleName());
        }
    }

    @Test
    void damagedPresenceIsRefusedOrHasAState() {
        assertThat(decode(Converter.JSON.toPayload(PRESENCE).orElseThrow(), Presence.class))
                .isEqualTo(PRESENCE);
        assertThat(survivors(PRESENCE))
                .allMatch(decoded -> ((Presence) decoded).state() != null && ((Presence) decoded).numerics() != null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "binary/plain", "binary/protobuf", "json/protobuf"})
    void hostCannotPickAnotherDecoder(String encoding) {
        assertThatThrownBy(() -> decode(payload(encoding, Json.bytes(PRESENCE)), Presence.class))
                .isInstanceOf(DataConverterException.class);
    }

    @Test
    void endlessNestingAndTrailingDocumentsAreRefused() {
        for (String json : List.of("{\"state\":\"idle\",\"x\":" + "[".repeat(200_000), Json.pretty(PRESENCE) + "{}")) {
            assertThatThrownBy(() -> decode(payload("json/plain", json.getBytes(UTF_8)), Presence.class))
                    .isInstanceOf(DataConverterException.class);
        }
    }

    @Test
    void propertyOfANewerHostIsSkipped() {
        ObjectNode tree = Json.MAPPER.valueToTree(PRESENCE);
        assertThat(decode(payload("json/plain", Json.bytes(tree.put("battery", 80))), Presence.class))
                .isEqualTo(PRESENCE);
    }

    @ParameterizedTest
    @ValueSource(doubles = {-1, 86_401, Double.NaN, Double.POSITIVE_INFINITY})
    void speedThatNoDeadlineCanFollowFromIsRefused(double secondsPerStep) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Calibration(Examples.hash("profile"), true, secondsPerStep, "cpu"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"../", "/", ".", "?", " ", "\n"})
    void namesThatBecomePathsCannotLeaveTheirFolder(String prefix) {
        String name = prefix + "a".repeat(32);
        assertThatIllegalArgumentException().isThrownBy(() -> new BlobRef(name, 1, Examples.hash("blob")));
        assertThatIllegalArgumentException().isThrownBy(() -> new HostName(name));
        assertThatIllegalArgumentException().isThrownBy(() -> new JobKey("job", name));
    }

    @Test
    void secretsDoNotTurnIntoPayloadsOrJson() {
        for (Object secret : List.of(HOST, DataKey.generate(), Map.of("key", DataKey.generate()))) {
            assertThatThrownBy(() -> Converter.JSON.toPayload(secret)).isInstanceOf(DataConverterException.class);
            assertThatThrownBy(() -> Json.bytes(secret)).isInstanceOf(UncheckedIOException.class);
        }
    }

    /** The damaged copies that still decode to a value. Any failure but the converter's own fails the test. */
    private static List<Record> survivors(Record message) {
        Random random = new Random(1);
        byte[] json = Json.bytes(message);
        List<byte[]> damaged = new ArrayList<>();
        Mutations.trees(Json.parse(json, JsonNode.class), random, 300).forEach(tree -> damaged.add(Json.bytes(tree)));
        Stream.generate(() -> Mutations.bytes(json, random)).limit(1_000).forEach(damaged::add);

        List<Record> survivors = new ArrayList<>();
        int refused = 0;
        for (byte[] bytes : damaged) {
            try {
                Optional.ofNullable(decode(payload("json/plain", bytes), message.getClass()))
                        .ifPresent(survivors::add);
            } catch (DataConverterException e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
        assertThat(survivors).anyMatch(survivor -> !survivor.equals(message));
        return survivors;
    }

    private static void assertComplete(Object value, String place) throws ReflectiveOperationException {
        assertThat(value).as(place).isNotNull();
        if (value instanceof List<?> list) {
            for (Object element : list) {
                assertComplete(element, place + "[]");
            }
        } else if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                Object part = component.getAccessor().invoke(value);
                if (part != null || !component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    assertComplete(part, place + "." + component.getName());
                }
            }
        }
    }

    private static Payload payload(String encoding, byte[] data) {
        return Payload.newBuilder()
                .putMetadata("encoding", ByteString.copyFromUtf8(encoding))
                .setData(ByteString.copyFrom(data))
                .build();
    }

    private static <T> T decode(Payload payload, Class<T> type) {
        return Converter.JSON.fromPayload(payload, type, type);
    }
}
