package dev.assay.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.orchestration.activity.HostActivities.PredictTask;
import dev.assay.orchestration.payload.Converter;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Examples;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.Payments;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowStub;
import io.temporal.common.WorkflowExecutionHistory;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A changed bundle stands for one that a dishonest owner has signed afresh. */
class RequestAuditTest {
    private static final HostName A = new HostName("a");
    private static final HostName LIAR = new HostName("liar");
    private static final Sha256 OTHER = Examples.hash("other");

    private static Identity owner;
    /** Of a rewarded request with an honest host, a liar, and one that signs nothing. */
    private static Bundle bundle;

    @TempDir
    Path folder;

    @BeforeAll
    static void predict() {
        try (Simulation sim = new Simulation()) {
            sim.hosts("a");
            sim.host("liar")
                    .answers(PredictTask.class, (host, task) -> host.signPrediction(task, Examples.hash("zeros")));
            sim.host("garbage").answers(PredictTask.class, (host, task) -> "garbage");
            bundle = SimulatedBundles.of(sim, sim.predict("{'reward': 600, 'hosts': {'min': 3}}"));
            owner = sim.owner.identity;
        }
    }

    @Test
    void bundlePassesFromItsFileForItsOwnerAlone() throws IOException {
        RequestAuditResult account = RequestAudit.check(
                BundleFile.read(written(owner)), owner.publicIdentity().fingerprint());

        assertThat(account.result()).isEqualTo(bundle.requestStatus());
        assertThat(account.result().convictions()).map(RequestStatus.Liar::host).containsExactly(LIAR);
        assertThat(account.result().ledger().paid()).isEqualTo(Map.of(A, 600L));
        assertThat(account.checked().results()).isGreaterThan(3);
        assertThatThrownBy(() -> RequestAudit.check(bundle, OTHER)).hasMessageContaining("pinned owner");
        assertThatThrownBy(() -> BundleFile.read(written(Identity.generate())))
                .hasMessageContaining("owner's signature");
    }

    @Test
    void bundleHasAFormatOfItsOwn() throws IOException {
        Path file = written(owner);
        try (FileSystem zip = FileSystems.newFileSystem(file)) {
            Path name = zip.getPath("manifest.json");
            ObjectNode manifest = Json.parse(Files.readAllBytes(name), ObjectNode.class);
            assertThat(manifest.path("version").asInt()).isEqualTo(2);
            Files.write(name, Json.bytes(manifest.put("version", 1)));
        }

        assertThatThrownBy(() -> BundleFile.read(file)).hasMessageContaining("format 1");
    }

    @Test
    void otherKeysFail() {
        PublicIdentity stranger = Identity.generate().publicIdentity();
        Map<HostName, PublicIdentity> hosts = new TreeMap<>(bundle.hosts());
        hosts.put(A, stranger);

        assertFails(new Bundle(stranger, bundle.hosts(), bundle.result(), bundle.histories()), "another owner's key");
        assertFails(new Bundle(bundle.owner(), hosts, bundle.result(), bundle.histories()), "the list of hosts");
    }

    @Test
    void resultThatItsHostDidNotSignFails() {
        assertFails(replaced(Examples.hash("zeros").hex(), OTHER.hex()), "no valid signature");
    }

    @Test
    void convictionOfAnHonestHostFails() {
        assertFails(
                withResult(result -> ((ObjectNode) result.at("/convictions/0")).put("host", "a")), "a signed nothing");
    }

    @Test
    void convictionThatIsLeftOutFails() {
        assertFails(withResult(result -> result.putArray("convictions")), "convictions[0]");
    }

    @Test
    void convictionAfterTheModelFailedToRepeatItselfFails() {
        assertFails(withAnswer("RepeatsPart", false), "does not come to this");
    }

    @Test
    void otherPaymentsFail() {
        assertFails(
                withResult(result ->
                        result.withObject("/ledger/paid").put("a", 300).put("liar", 300)),
                "yet is paid");
        assertFails(withResult(result -> result.withObject("/ledger/paid").put("a", 599)), "do not add up");
        assertFails(
                withResult(result ->
                        result.withObject("/ledger/paid").put("a", 300).put("garbage", 300)),
                "the settlement does not follow");
        assertFails(withAnswer("Deposit", 700), "700 credits deposited");
        assertFails(withAnswer("Settle", owner.sign(Statement.of("other"))), "signature on the settlement");
    }

    @Test
    void underpaymentThatTheOwnerSignedFails() {
        Settlement less = Settlement.of(600, Map.of(A, 1L));
        JobKey key = call("Settle").argument(0, JobKey.class);
        History.Builder events = withAnswer("Settle", owner.sign(less.statement(key))).histories().get(0).toBuilder();
        events.getEventsBuilder(indexOf(call("Settle").opening()))
                .getActivityTaskScheduledEventAttributesBuilder()
                .setInput(Converter.JSON.toPayloads(key, less).orElseThrow());
        JsonNode stated = withResult(result -> result.set("ledger", Trees.of(Payments.settled(less))))
                .result();

        assertFails(
                new Bundle(bundle.owner(), bundle.hosts(), stated, List.of(events.build())),
                "paid.a is 1, and should be 600");
    }

    @Test
    void otherOutputFails() throws IOException {
        assertFails(
                withResult(result -> result.withObject("/output").put("sha256", OTHER.hex())), "result.json, output");

        Path other = Files.writeString(folder.resolve("labels.csv"), "row,label");
        assertThatExceptionOfType(AuditException.class)
                .isThrownBy(() -> RequestAudit.check(bundle, null).afterComparing(other))
                .withMessageContaining("its hash is");
    }

    @Test
    void outputOfOtherResultsFails() {
        ActivityCall deliver = call("Deliver");
        List<PartResult> swapped = Lists.reverse(List.of(deliver.argument(1, PartResult[].class)));
        History.Builder events = bundle.histories().get(0).toBuilder();
        events.getEventsBuilder(indexOf(deliver.opening()))
                .getActivityTaskScheduledEventAttributesBuilder()
                .setInput(Converter.JSON
                        .toPayloads(deliver.argument(0, Sealed.class), swapped, false)
                        .orElseThrow());

        assertFails(withHistories(events.build()), "the input of Deliver");
    }

    @Test
    void historyThatIsNotWholeFails() {
        History run = bundle.histories().get(0);

        assertFails(withHistories(run.toBuilder().removeEvents(20).build()), "event 21: it is missing");
        assertFails(
                withHistories(
                        run.toBuilder().removeEvents(run.getEventsCount() - 1).build()),
                "does not end");
        assertFails(withHistories(run, run), "one run");
    }

    @Test
    void wordsAreNoEvidence() {
        Bundle reworded = RewordingTest.changed(bundle, text -> text.contains(" ") ? "quite other words" : text);

        assertThat(reworded.result()).isNotEqualTo(bundle.result());
        assertThat(RequestAudit.check(reworded, null).result()).isEqualTo(bundle.requestStatus());
    }

    @Test
    void requestPassesHoweverItEnds() {
        try (Simulation sim = new Simulation()) {
            WorkflowStub expired = sim.predict("{'reward': 10}");
            WorkflowStub refused = sim.predict("{'agre': 3}");
            WorkflowStub cancelled = sim.predict("{'reward': 10}");
            WorkflowStub terminated = sim.predict("{'reward': 10}");
            sim.runFor(Duration.ofSeconds(5));
            sim.send(cancelled::cancel);
            sim.send(() -> terminated.terminate("enough"));

            assertThat(List.of(expired, refused, cancelled, terminated))
                    .map(request -> RequestAudit.check(SimulatedBundles.of(sim, request), null)
                            .result())
                    .map(RequestStatus::state, result -> result.ledger().refunded())
                    .containsExactly(
                            tuple(RequestStatus.State.EXPIRED, 10L),
                            tuple(RequestStatus.State.FAILED, 0L),
                            tuple(RequestStatus.State.CANCELLED, 10L),
                            tuple(RequestStatus.State.FAILED, 10L));
        }
    }

    @Test
    void requestOfProtocolOnePasses() throws IOException {
        History run = WorkflowExecutionHistory.fromJson(
                        Files.readString(Path.of("src/test/resources/histories/request.json")))
                .getHistory();
        List<RunHistory> runs = RunHistory.all(List.of(run));
        RequestPlan plan = RunHistory.calls(runs, "PrepareRequest")
                .findFirst()
                .orElseThrow()
                .answer(RequestPlan.class)
                .orElseThrow();
        Payloads closing = runs.get(0)
                .close()
                .getWorkflowExecutionCompletedEventAttributes()
                .getResult();
        RequestStatus result =
                Json.MAPPER.convertValue(Trees.ofPayloads(closing).get(0), RequestStatus.class);

        assertThat(RequestAudit.check(Bundle.of(plan.owner(), result, run), null)
                        .result())
                .isEqualTo(result);
    }

    private static void assertFails(Bundle changed, String flaw) {
        assertThatExceptionOfType(AuditException.class)
                .isThrownBy(() -> RequestAudit.check(changed, null))
                .withMessageContaining(flaw);
    }

    private Path written(Identity signer) throws IOException {
        return Files.write(folder.resolve("audit.zip"), BundleFile.write(bundle, signer));
    }

    private static Bundle replaced(String text, String other) {
        return RewordingTest.changed(bundle, found -> found.equals(text) ? other : found);
    }

    private static Bundle withResult(Consumer<ObjectNode> change) {
        ObjectNode result = bundle.result().deepCopy();
        change.accept(result);
        return new Bundle(bundle.owner(), bundle.hosts(), result, bundle.histories());
    }

    private static Bundle withAnswer(String activity, Object answer) {
        History.Builder events = bundle.histories().get(0).toBuilder();
        events.getEventsBuilder(indexOf(call(activity).closing()))
                .getActivityTaskCompletedEventAttributesBuilder()
                .setResult(Converter.JSON.toPayloads(answer).orElseThrow());
        return withHistories(events.build());
    }

    private static Bundle withHistories(History... runs) {
        return new Bundle(bundle.owner(), bundle.hosts(), bundle.result(), List.of(runs));
    }

    private static ActivityCall call(String activity) {
        return RunHistory.calls(RunHistory.all(bundle.histories()), activity)
                .findFirst()
                .orElseThrow();
    }

    private static int indexOf(HistoryEvent event) {
        return (int) event.getEventId() - 1;
    }
}
