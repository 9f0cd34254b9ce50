package dev.assay.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Identity;
import dev.assay.e2e.cluster.TestCluster;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every bundle here is signed afresh by the real owner after it is changed, so only its contents can give it away. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AuditTest {
    @TempDir
    static Path folder;

    private static TestCluster cluster;
    private static Bundle honest;
    private static JobStatus result;

    @BeforeAll
    static void runAJobWithACheat() throws Exception {
        cluster = new TestCluster(folder.resolve("cluster"));
        cluster.drill("a", Drill.NOISE);
        cluster.honest("b", "c");
        honest = cluster.bundle(cluster.start("{'hosts': {'min': 3}, 'verify': {'checks': 4}}"));
        result = honest.status();
    }

    @AfterAll
    static void stop() throws Exception {
        cluster.close();
    }

    @Test
    void untouchedBundlePassesAndTellsOfTheConviction() throws IOException {
        AuditResult account = audit(honest);

        assertThat(account.checked().commitments()).isEqualTo(10);
        assertThat(String.join("\n", account.lines()))
                .contains("convicted     a in round 1, shard 0", "The audit passed");
    }

    @Test
    void bundleOfAnotherOwnerFailsAgainstThePinnedKey() {
        assertThatThrownBy(() ->
                        Audit.check(honest, Identity.generate().publicIdentity().fingerprint()))
                .hasMessageContaining("not by the pinned owner");
    }

    @Test
    void bundleSignedAfreshUnderAnotherKeyFails() {
        Identity forger = Identity.generate();
        Bundle claimed = new Bundle(forger.publicIdentity(), honest.hosts(), honest.result(), honest.histories());

        assertThatThrownBy(() -> Audit.check(reread(claimed, forger), null))
                .hasMessageContaining("another owner's key");
        assertThatThrownBy(() -> reread(honest, forger)).hasMessageContaining("the owner's signature is not valid");
    }

    @Test
    void fileChangedWithoutSigningFails() throws IOException {
        Path zip = Files.write(folder.resolve("changed.zip"), BundleFile.write(honest, cluster.owner));
        try (var inside = FileSystems.newFileSystem(zip)) {
            Files.writeString(inside.getPath("result.json"), " ", StandardOpenOption.APPEND);
        }

        assertThatThrownBy(() -> BundleFile.read(zip))
                .hasMessage("result.json: it is not the file that the owner signed");
    }

    @Test
    void verdictChangedInTheResultFails() {
        assertFails(
                withResult(changed -> ((ObjectNode) changed.at("/convictions/0")).put("host", "b")),
                "result.json",
                "convictions[0].host");
        assertFails(withResult(changed -> changed.putArray("convictions")), "result.json", "convictions[0]");
    }

    @Test
    void verdictChangedInTheHistoryFails() {
        assertFails(
                withChange(scheduled("Ban"), "\"host\":\"a\"", "\"host\":\"b\""), "round 1, shard 0", "Ban", "host");
    }

    @Test
    void commitmentChangedInOnePlaceFails() {
        ActivityCall training = call("Train", "round 2, shard 1");
        String hash = training.answer(HostActivities.Trained.class)
                .orElseThrow()
                .commitment()
                .boundaries()
                .get(4)
                .weights()
                .hex();

        assertFails(
                withChange(event -> event.hasActivityTaskCompletedEventAttributes(), hash, flipped(hash)),
                "round 2, shard 1",
                "signature on its commitment");
    }

    @Test
    void drawChangedInOnePlaceFails() {
        String seed = call("Inspect", "round 2, shard 1")
                .answer(Inspection.class)
                .orElseThrow()
                .draw()
                .hex();
        assertFails(withChange(event -> true, seed, flipped(seed)), "round 2, shard 1", "seeds the draw");

        ActivityCall replay = RunHistory.calls(RunHistory.all(honest.histories()), "Replay")
                .findFirst()
                .orElseThrow();
        assertFails(
                withChange(scheduled("Replay"), "\"ranges\":[{\"from\":", "\"ranges\":[{\"from\":1"),
                replay.place(),
                "input of Replay");
    }

    @Test
    void modelHashChangedInOnePlaceFails() {
        String second = result.rounds().get(1).weightsSha256().hex();

        assertFails(
                withChange(event -> event.hasActivityTaskCompletedEventAttributes(), second, flipped(second)),
                "round 2");
        assertFails(withResult(changed -> changed.put("weightsSha256", second)), "result.json", "weightsSha256");
        assertFails(withResult(changed -> changed.put("accuracy", 0.999)), "result.json", "accuracy");
    }

    @Test
    void missingRoundFails() {
        assertFails(withResult(changed -> changed.withArrayProperty("rounds").remove(1)), "round 2: it is missing");

        List<HistoryEvent> events = honest.histories().get(0).getEventsList();
        long[] aggregated = result.rounds().stream()
                .mapToLong(round -> RunHistory.calls(RunHistory.all(honest.histories()), "Aggregate")
                        .filter(call -> call.answer(Aggregation.class)
                                .orElseThrow()
                                .model()
                                .weights()
                                .sha256()
                                .equals(round.weightsSha256()))
                        .mapToLong(call -> call.closing().getEventId())
                        .max()
                        .orElseThrow())
                .toArray();
        History.Builder cut = History.newBuilder();
        events.stream()
                .filter(event -> event.getEventId() <= aggregated[0] || event.getEventId() > aggregated[1])
                .forEach(cut::addEvents);
        assertFails(withHistory(cut.build()), "round 2");
    }

    @Test
    void historyThatIsCutShortFails() {
        History whole = honest.histories().get(0);

        assertFails(
                withHistory(whole.toBuilder()
                        .removeEvents(whole.getEventsCount() - 1)
                        .build()),
                "does not end");
    }

    @Test
    void anyOneHashOrSignatureThatAHostSignedCannotBeChanged() {
        Random random = new Random(1);
        List<String> signed = Stream.of("Train", "Replay")
                .flatMap(type -> RunHistory.calls(RunHistory.all(honest.histories()), type))
                // The cheat may have been in the middle of a replay when it was dropped.
                .filter(call -> call.result() != null)
                .flatMap(call -> Pattern.compile("[0-9a-f]{64,}")
                        .matcher(call.result().getPayloads(0).getData().toStringUtf8())
                        .results())
                .map(MatchResult::group)
                .toList();

        for (int trial = 0; trial < 25; trial++) {
            String value = signed.get(random.nextInt(signed.size()));
            assertFails(
                    withChange(event -> event.hasActivityTaskCompletedEventAttributes(), value, flipped(value)), "");
        }
    }

    @Test
    void recomputingGivesTheSameBitsAndExposesOtherData() throws IOException {
        Recomputation again = new Recomputation(honest, Engines.installed(Numerics.DEFAULT), line -> {});
        Path digits = cluster.folder.resolve("digits.csv");
        again.fromStore(cluster.vault);
        again.fromFiles(digits);

        Path other = Files.writeString(
                folder.resolve("other.csv"), Files.readString(digits).replaceFirst("\n0,0,5,", "\n0,0,6,"));
        assertThatThrownBy(() -> again.fromFiles(other))
                .isInstanceOf(AuditException.class)
                .hasMessageStartingWith("round 1: training again gives");
    }

    private static void assertFails(Bundle changed, String... words) {
        assertThatThrownBy(() -> audit(changed))
                .isInstanceOf(AuditException.class)
                .hasMessageContainingAll(words);
    }

    private static AuditResult audit(Bundle bundle) throws IOException {
        return Audit.check(
                reread(bundle, cluster.owner), cluster.owner.publicIdentity().fingerprint());
    }

    private static Bundle reread(Bundle bundle, Identity signer) throws IOException {
        return BundleFile.read(Files.write(folder.resolve("audit.zip"), BundleFile.write(bundle, signer)));
    }

    private static Bundle withResult(Consumer<ObjectNode> change) {
        ObjectNode changed = honest.result().deepCopy();
        change.accept(changed);
        return new Bundle(honest.owner(), honest.hosts(), changed, honest.histories());
    }

    private static Bundle withHistory(History history) {
        return new Bundle(honest.owner(), honest.hosts(), honest.result(), List.of(history));
    }

    /** Replaces the text in the first of these events that has it. */
    private static Bundle withChange(Predicate<HistoryEvent> where, String from, String to) {
        History history = honest.histories().get(0);
        for (int index = 0; index < history.getEventsCount(); index++) {
            HistoryEvent event = history.getEvents(index);
            Message changed = where.test(event) ? replaced(event, from, to) : event;
            if (!changed.equals(event)) {
                return withHistory(history.toBuilder()
                        .setEvents(index, (HistoryEvent) changed)
                        .build());
            }
        }
        throw new AssertionError("no such event has " + from);
    }

    private static Message replaced(Message message, String from, String to) {
        if (message instanceof Payload payload) {
            String text = payload.getData().toStringUtf8().replaceFirst(Pattern.quote(from), to);
            return payload.toBuilder().setData(ByteString.copyFromUtf8(text)).build();
        }
        Message.Builder builder = message.toBuilder();
        message.getAllFields().forEach((field, value) -> {
            if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                builder.setField(
                        field,
                        value instanceof List<?> list
                                ? list.stream()
                                        .map(item -> replaced((Message) item, from, to))
                                        .toList()
                                : replaced((Message) value, from, to));
            }
        });
        return builder.build();
    }

    private static Predicate<HistoryEvent> scheduled(String type) {
        return honest.histories().get(0).getEventsList().stream()
                .filter(event -> type(event).equals(type))
                .findFirst()
                .orElseThrow()::equals;
    }

    private static String type(HistoryEvent event) {
        return event.getActivityTaskScheduledEventAttributes().getActivityType().getName();
    }

    private static ActivityCall call(String type, String place) {
        return RunHistory.calls(RunHistory.all(honest.histories()), type)
                .filter(call -> call.place().startsWith(place))
                .findFirst()
                .orElseThrow();
    }

    private static String flipped(String hex) {
        return (hex.startsWith("0") ? "1" : "0") + hex.substring(1);
    }
}
