package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.orchestration.activity.HostActivities.PredictTask;
import dev.assay.orchestration.activity.HostActivities.Release;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.Examples;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import io.temporal.client.WorkflowStub;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceTest {
    private static final HostName A = new HostName("a");
    private static final HostName B = new HostName("b");

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void liarIsBannedAndUnpaid() {
        sim.hosts("a");
        sim.host("b").answers(PredictTask.class, InferenceTest::zeros);

        RequestStatus result = completed(sim.predict("{'reward': 600, 'hosts': {'min': 2}}"));

        assertThat(result.convictions()).map(RequestStatus.Liar::host).containsExactly(B);
        assertThat(sim.owner.banned).containsExactly(B);
        assertThat(result.ledger().paid()).isEqualTo(Map.of(A, 600L));
        assertThat(sim.books.balance(Accounts.host(A))).isEqualTo(600);
    }

    @Test
    void matchingHostsShareTheRewardAndNeitherAHungHostNorGarbageHoldsThemUp() {
        sim.hosts("a", "b");
        FakeHost hung = sim.host("hung").holdsBack(PredictTask.class, task -> true);
        sim.host("garbage").answers(PredictTask.class, (host, task) -> "garbage");
        long started = sim.now();

        RequestStatus result = completed(sim.predict("{'reward': 101, 'hosts': {'min': 4}}"));

        assertThat(result.ledger().settlement()).isEqualTo(new Settlement(101, Map.of(A, 50L, B, 50L), 1));
        assertThat(result.refereedParts()).isZero();
        assertThat(result.convictions()).isEmpty();
        assertThat(hung.received(PredictTask.class)).isNotEmpty();
        assertThat(hung.isFree()).isTrue();
        assertThat(sim.now() - started).isLessThan(5_000);
    }

    @Test
    void lazyHostsThatMatchEachOtherAreBothConvicted() {
        sim.host("a").answers(PredictTask.class, InferenceTest::zeros);
        sim.host("b").answers(PredictTask.class, InferenceTest::zeros);

        RequestStatus result = completed(sim.predict("{'hosts': {'min': 2}}"));

        assertThat(result.convictions()).map(RequestStatus.Liar::host).containsExactlyInAnyOrder(A, B);
        assertThat(sim.predictions.repeatedParts).as("once for both").hasSize(1);
    }

    @Test
    void modelThatDoesNotRepeatItselfFailsTheRequestAndConvictsNobody() {
        sim.predictions.repeatable = false;
        sim.hosts("a");
        sim.host("b").answers(PredictTask.class, InferenceTest::zeros);

        WorkflowStub request = sim.predict("{'reward': 600, 'hosts': {'min': 2}}");
        RequestStatus result = end(request);

        assertThat(result.state()).isEqualTo(RequestStatus.State.FAILED);
        assertThatThrownBy(() -> request.getResult(RequestStatus.class))
                .cause()
                .matches(FailureType.JOB_FAULT::matches);
        assertThat(result.convictions()).isEmpty();
        assertThat(sim.owner.banned).isEmpty();
        assertThat(sim.books.save().escrows()).isEmpty();
    }

    @Test
    void coordinatorStandsInForAHostThatIsMissingOrWhoseUploadIs() {
        sim.hosts("a");
        sim.host("b").answers(PredictTask.class, (b, task) -> {
            SignedResult signed = b.predict(task);
            sim.store.remove(signed.result().upload().blob());
            return signed;
        });

        RequestStatus result = completed(sim.predict("{}"));

        assertThat(result.refereedParts()).isEqualTo(3);
        assertThat(sim.predictions.repeatedParts).as("nobody stands accused").isEmpty();
        assertThat(result.hosts()).containsExactly(A);
        assertThat(result.convictions()).isEmpty();
    }

    @Test
    void requestExpiresWithoutHostsAndOneThatRoundsDifferentlyGetsNoWorkAndNoBan() {
        RequestStatus expired = end(sim.predict("{'reward': 10}"));
        assertThat(expired.state()).isEqualTo(RequestStatus.State.EXPIRED);
        assertThat(expired.ledger().refunded()).isEqualTo(10);

        FakeHost odd = sim.host("a").computesOn("cpu", "another cpu");
        WorkflowStub request = sim.predict("{'reward': 10}");
        sim.runUntil(() -> !odd.received(Release.class).isEmpty());
        sim.send(request::cancel);

        RequestStatus cancelled = end(request);
        assertThat(cancelled.state()).isEqualTo(RequestStatus.State.CANCELLED);
        assertThat(new Events(cancelled.notes()).refusals()).isEqualTo(Map.of("a", Objection.Cause.OTHER_PROFILE));
        assertThat(cancelled.requestHash()).isNotEqualTo(expired.requestHash());
        assertThat(odd.received(PredictTask.class)).isEmpty();
        assertThat(sim.books.balance(Accounts.OWNER)).isEqualTo(Simulation.OWNERS_CREDITS);
        assertThat(sim.owner.banned).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"a, b", "b, a"})
    void rivalsNeverHoldARequestTogether(String wary, String rival) {
        sim.host(wary).avoids(sim.host(rival));
        WorkflowStub request = sim.predict("{'hosts': {'min': 2}}");

        sim.runFor(Duration.ofSeconds(10));

        assertThat(request.query("status", RequestStatus.class).state()).isEqualTo(RequestStatus.State.AWAITING_HOSTS);
        assertThat(sim.host(wary).received(Release.class))
                .singleElement()
                .satisfies(release -> assertThat(release.reason()).contains("does not compete with " + rival));
        assertThat(sim.host(rival).isFree()).isFalse();
    }

    @Test
    void requestWithARewardIsClosedByItsWatchEvenIfItIsTerminated() {
        WorkflowStub request = sim.predict("{'reward': 10}");
        sim.runFor(Duration.ofSeconds(5));
        assertThat(sim.books.balance(Accounts.OWNER)).isEqualTo(Simulation.OWNERS_CREDITS - 10);
        assertThat(sim.store.all(JobKey.class)).isEmpty();

        sim.send(() -> request.terminate("enough"));
        sim.runFor(Duration.ofSeconds(1));

        assertThat(sim.store.all(JobKey.class))
                .containsExactly(sim.books.save().escrows().get(0).job());
    }

    @Test
    void requestThatIsCancelledAtOnceIsStillListedAndClosedByItsWatch() {
        WorkflowStub request = sim.predict("{}");
        sim.send(request::cancel);

        assertThat(end(request).state()).isEqualTo(RequestStatus.State.CANCELLED);
        sim.runFor(Duration.ofSeconds(1));
        assertThat(sim.predictions.listed).hasSize(1).isEqualTo(sim.store.all(JobKey.class));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"{'agre': 3} | agree", "{'reward': 10000000005} | assay credits add 5"})
    void badRequestIsRefusedWithItsWayOut(String keys, String wayOut) {
        WorkflowStub request = sim.predict(keys);

        assertThat(end(request).error()).contains(wayOut);
        assertThatThrownBy(() -> request.getResult(RequestStatus.class))
                .cause()
                .matches(FailureType.INVALID_JOB::matches);
    }

    private static SignedResult zeros(FakeHost host, PredictTask task) {
        return host.signPrediction(task, Examples.hash("zeros"));
    }

    private RequestStatus completed(WorkflowStub request) {
        RequestStatus result = end(request);
        assertThat(result.state()).as(Json.pretty(result)).isEqualTo(RequestStatus.State.COMPLETED);
        assertThat(result.output().sha256()).isEqualTo(Simulation.honestPredictions(0));
        return result;
    }

    private RequestStatus end(WorkflowStub request) {
        return sim.lastStatus(request, RequestStatus.class);
    }
}
