package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Boundary;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.failure.v1.ApplicationFailureInfo;
import io.temporal.api.failure.v1.CanceledFailureInfo;
import io.temporal.api.failure.v1.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest {
    private static final String THREE_HOSTS = "{'hosts': {'min': 3}, 'training': {'rounds': 1}}";
    private final RuntimeException modelError = FailureType.JOB_FAULT.failure("a kernel is missing");

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void divergingLossFailsTheJobAndBlamesNoHost() {
        UnaryOperator<Boundary> diverged = boundary -> CheatsTest.withNorm(boundary, Double.POSITIVE_INFINITY);
        List<FakeHost> hosts =
                List.of(sim.host("a").declares(diverged), sim.host("b").declares(diverged));
        sim.owner.refereeReaches = diverged;

        JobStatus result = sim.start("{}").result();

        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).contains("round 1", "diverged", "learningRate");
        assertThat(result.convictions()).isEmpty();
        assertThat(Events.of(result).losses()).isEmpty();
        assertThat(hosts).allMatch(FakeHost::isFree);
    }

    @Test
    void aggregateOfTrueUpdatesThatHasNoFiniteLossFailsTheJob() {
        sim.hosts("a", "b");
        sim.owner.loss = round -> round == 2 ? Double.NaN : 0.5;

        JobStatus result = sim.start("{}").result();

        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).contains("round 2", "diverged");
        assertThat(result.round()).isOne();
        assertThat(result.convictions()).isEmpty();
    }

    @Test
    void modelErrorThatTheRefereeMeetsTooFailsTheJobWithItsCause() {
        sim.host("a").fails(TrainTask.class, modelError);
        sim.owner.refereeReaches = boundary -> {
            throw modelError;
        };

        JobStatus result = sim.start("{}").result();

        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).contains("a kernel is missing");
        assertThat(Events.of(result).losses()).isEmpty();
    }

    @Test
    void hostThatOnlyClaimsAModelErrorCannotFailTheJob() {
        sim.host("a").fails(TrainTask.class, modelError);
        sim.hosts("b", "c");

        assertThat(Events.of(sim.runClean(THREE_HOSTS)).firstLossOf("a"))
                .isEqualTo(new TaskLoss(TaskLoss.Cause.CLAIMED_FAULT, "a kernel is missing"));
    }

    @Test
    void taskThatOutlastsTheHeartbeatTimeoutIsKeptWhileItsHostLives() {
        sim.host("a").slowerBy(25);

        JobStatus result = sim.runClean(
                "{'shards': 1, 'training': {'rounds': 1, 'stepsPerRound': 30}, 'timeouts': {'heartbeat': '3s'}}");

        assertThat(result.rounds().get(0).seconds()).isGreaterThan(7);
        assertThat(Events.of(result).losses()).isEmpty();
    }

    @Test
    void hostThatDiesInATaskLosesItAfterTheHeartbeatTimeout() {
        sim.hosts("a", "b", "c");
        SimulatedJob job = sim.start(THREE_HOSTS);
        sim.runUntil(() -> !sim.host("a").received(TrainTask.class).isEmpty());

        sim.host("a").die();

        JobStatus result = job.cleanResult();
        assertThat(Events.of(result).firstLossOf("a").cause()).isEqualTo(TaskLoss.Cause.SILENCE);
        assertThat(result.rounds().get(0).seconds()).isBetween(10.0, 12.0);
    }

    @Test
    void hostThatHangsLosesItsTaskAtTheDeadline() {
        sim.host("a").holdsBack(TrainTask.class, task -> true);
        sim.hosts("b", "c");

        assertThat(Events.of(sim.runClean(THREE_HOSTS)).firstLossOf("a").cause())
                .isEqualTo(TaskLoss.Cause.DEADLINE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void hostThatLostATaskRestsUnlessTheOwnersSideWasDown(boolean outage) {
        AtomicBoolean failed = new AtomicBoolean();
        FakeHost a = sim.host("a")
                .answers(TrainTask.class, (host, task) -> failed.getAndSet(true) ? host.train(task) : null);
        sim.hosts("b");
        sim.owner.hadOutage = outage;

        sim.runClean("{'shards': 2, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}}");

        assertThat(a.received(TrainTask.class).size() > 1)
                .as("it got more work")
                .isEqualTo(outage);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void uploadThatTheStoreLosesCostsOneTask(boolean beforeItIsInspected) {
        List<BlobRef> uploads = new ArrayList<>();
        sim.host("a").answers(TrainTask.class, (a, task) -> {
            Trained trained = a.train(task);
            uploads.add(trained.commitment().upload().blob());
            if (beforeItIsInspected) {
                sim.store.remove(uploads.get(0));
            }
            return trained;
        });
        sim.host("b").slowerBy(2);
        SimulatedJob job = sim.start("{'shards': 2, 'hosts': {'min': 2}}");
        sim.runUntil(() -> !uploads.isEmpty());

        sim.store.remove(uploads.get(0));

        assertThat(Events.of(job.cleanResult()).losses())
                .containsExactly(beforeItIsInspected ? TaskLoss.Cause.UPLOAD_MISSING : TaskLoss.Cause.UPLOAD_GONE);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void weightsThatTheStoreLosesAreTrainedAgain(int round) {
        AtomicBoolean lost = new AtomicBoolean();
        sim.host("a").answers(TrainTask.class, (a, task) -> {
            if (task.work().round() == round && !lost.getAndSet(true)) {
                sim.store.remove(a.granted(task).stretches().get(0).start().blob());
            }
            return a.train(task);
        });

        assertThat(sim.runClean("{'shards': 2}").rollbacks()).isEqualTo(round == 1 ? 0 : 1);
        assertThat(lost).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, 1_900_000})
    void paddedReplyCostsOneTask(int padding) {
        sim.host("a")
                .answers(
                        TrainTask.class,
                        (a, task) -> Json.MAPPER
                                .<ObjectNode>valueToTree(a.train(task))
                                .put("padding", "x".repeat(padding)));

        requireOneLostTask();
    }

    @Test
    void failureThatTheSdkCannotDecodeCostsOneTask() {
        Failure.Builder cause = Failure.newBuilder()
                .setSource("JavaSDK")
                .setStackTrace("a.b(c.java:99999999999999999999)")
                .setEncodedAttributes(Payload.newBuilder().setData(ByteString.copyFromUtf8("{")))
                .setCanceledFailureInfo(CanceledFailureInfo.getDefaultInstance());
        sim.host("a")
                .answers(TrainTask.class, (a, task) -> failure().setCause(cause).build());

        requireOneLostTask();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 40})
    void failureThatIsCostlyToReadCostsOneTask(int causes) {
        sim.host("a").answers(TrainTask.class, (a, task) -> {
            Failure failure = failure().build();
            for (int depth = 0; depth < causes; depth++) {
                failure = failure()
                        .setStackTrace(".(".repeat(20_000 / causes))
                        .setCause(failure)
                        .build();
            }
            return failure;
        });

        requireOneLostTask();
    }

    private void requireOneLostTask() {
        sim.hosts("b");

        JobStatus result = sim.runClean("{'shards': 1, 'hosts': {'min': 2}, 'training': {'rounds': 2}}");

        assertThat(Events.of(result).all(Event.TaskLost.class))
                .map(lost -> lost.host().value())
                .containsExactly("a");
    }

    private static Failure.Builder failure() {
        return Failure.newBuilder()
                .setSource("JavaSDK")
                .setApplicationFailureInfo(ApplicationFailureInfo.getDefaultInstance());
    }
}
