package dev.assay.e2e.cluster;

import static dev.assay.e2e.cluster.TestCluster.notes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.dataset.Manifest;
import dev.assay.executor.ModelException;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.TaskId;
import io.temporal.activity.Activity;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.failure.v1.ApplicationFailureInfo;
import io.temporal.api.failure.v1.CanceledFailureInfo;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedRequest;
import io.temporal.failure.ApplicationFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest extends ProtocolTest {
    @Test
    void divergingLossFailsTheJobAndBlamesNoHost() throws Exception {
        cluster.honest("a", "b");

        JobStatus result = cluster.run("{'training': {'optimizer': {'learningRate': 1e20}}}");

        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).contains("round 1", "diverged", "learningRate");
        assertThat(result.convictions()).isEmpty();
        assertThat(notes(result)).doesNotContain("lost its task");
        assertThat(cluster.isFree("a") && cluster.isFree("b")).isTrue();
    }

    @Test
    void modelErrorThatTheRefereeMeetsTooFailsTheJobWithItsCause() throws Exception {
        try (TestCluster broken = new TestCluster(folder.resolve("broken"), failingOnRealRows("cpu"))) {
            broken.host("a", failingOnRealRows("cpu"));

            JobStatus result = broken.run("{}");

            assertThat(result.state()).isEqualTo(JobState.FAILED);
            assertThat(result.error()).contains("a kernel is missing");
            assertThat(notes(result)).doesNotContain("lost its task");
        }
    }

    @Test
    void hostThatOnlyClaimsAModelErrorCannotFailTheJob() throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", failingOnRealRows("cpu"));

        assertThat(notes(cluster.runClean(THREE_HOSTS))).contains("a lost its task", "a kernel is missing");
    }

    @Test
    void stepThatOutlastsTheHeartbeatTimeoutKeepsItsTask() throws Exception {
        AtomicBoolean slept = new AtomicBoolean();
        cluster.host("a", Altered.engines("cpu", (real, start, steps) -> {
            if (Altered.isJob(steps) && !slept.getAndSet(true)) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(7));
            }
            return real.runSegment(start, steps.iterator());
        }));

        assertThat(notes(cluster.runClean("{'timeouts': {'heartbeat': '3s'}}"))).doesNotContain("lost its task");
    }

    @Test
    void fullDiskCostsOneTask() throws Exception {
        Path full = Path.of("/dev/full");
        Assumptions.assumeTrue(Files.exists(full), "this system has no device that is always full");
        cluster.honest("b", "c");
        cluster.host("a", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                TaskId id = task.id();
                try {
                    Path shelf = Files.createDirectories(cluster.folder.resolve("a/checkpoints"));
                    Files.createSymbolicLink(
                            shelf.resolve(id.job().run() + "." + id.round() + "." + id.attempt() + ".2"), full);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return super.train(task);
            }
        });

        assertThat(notes(cluster.runClean(THREE_HOSTS))).contains("a lost its task", "cannot write a checkpoint");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void missingOrCorruptUploadCostsOneTask(boolean missing) throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", null, Forwarding.rewriting((task, honest, identity) -> {
            damage(honest.upload().blob(), missing);
            return honest;
        }));

        assertThat(notes(cluster.runClean(THREE_HOSTS)))
                .contains("a lost its task (round 1, shard 0): its upload is missing or damaged");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void weightsThatTheStoreLosesAreTrainedAgain(int round) throws Exception {
        AtomicBoolean lost = new AtomicBoolean();
        cluster.host("a", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                if (task.work().round() == round && !lost.getAndSet(true)) {
                    damage(
                            Grant.open(new Vault(cluster.store, identity), task.grant())
                                    .starts()
                                    .get(0)
                                    .blob(),
                            true);
                }
                return super.train(task);
            }
        });

        assertThat(cluster.runClean("{}").rollbacks()).isEqualTo(round == 1 ? 0 : 1);
        assertThat(lost).isTrue();
    }

    @Test
    void lostChunkFailsTheJobWithTheWayOut() throws Exception {
        cluster.honest("a");
        ObjectNode input = cluster.input("{}");
        damage(
                Manifest.open(cluster.vault, JobParser.parse(input).data().packed())
                        .shards()
                        .get(0)
                        .get(0)
                        .chunk()
                        .blob(),
                false);

        JobStatus result = cluster.result(cluster.start(input));

        assertThat(result.error()).contains("--repack");
        assertThat(result.convictions()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, 1_900_000, 3_000_000, 6_000_000})
    void oversizedReplyCostsOneTask(int padding) throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                ObjectNode padded = Json.MAPPER.valueToTree(super.train(task));
                ActivityExecutionContext context = Activity.getExecutionContext();
                context.doNotCompleteOnReturn();
                context.getWorkflowClient()
                        .newActivityCompletionClient()
                        .complete(context.getTaskToken(), padded.put("padding", "x".repeat(padding)));
                return null;
            }
        });

        assertThat(notes(cluster.runClean("{'hosts': {'min': 3}, 'timeouts': {'heartbeat': '4s'}}")))
                .contains("a lost its task");
    }

    @Test
    void failureThatTheSdkCannotDecodeCostsOneTask() throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                var failure = Failure.newBuilder()
                        .setSource("JavaSDK")
                        .setStackTrace("a.b(c.java:99999999999999999999)")
                        .setEncodedAttributes(Payload.newBuilder().setData(ByteString.copyFromUtf8("{")))
                        .setCanceledFailureInfo(CanceledFailureInfo.getDefaultInstance());
                var asApplication = Failure.newBuilder()
                        .setApplicationFailureInfo(ApplicationFailureInfo.getDefaultInstance())
                        .setCause(failure);
                ActivityExecutionContext context = Activity.getExecutionContext();
                context.doNotCompleteOnReturn();
                var unused = context.getWorkflowClient()
                        .getWorkflowServiceStubs()
                        .blockingStub()
                        .respondActivityTaskFailed(RespondActivityTaskFailedRequest.newBuilder()
                                .setTaskToken(ByteString.copyFrom(context.getTaskToken()))
                                .setFailure(asApplication)
                                .build());
                return null;
            }
        });

        assertThat(notes(cluster.runClean(THREE_HOSTS))).contains("a lost its task");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 400})
    void failureThatIsCostlyToReadCostsOneTask(int causes) throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                ApplicationFailure failure = null;
                for (int depth = 0; depth < causes; depth++) {
                    failure = ApplicationFailure.newFailureWithCause("no", "Deep", failure);
                    failure.setStackTrace(
                            new StackTraceElement[] {new StackTraceElement(".(".repeat(20_000 / causes), "\n", null, 1)
                            });
                }
                throw failure;
            }
        });

        assertThat(notes(cluster.runClean(THREE_HOSTS))).contains("a lost its task");
    }

    private void damage(BlobRef blob, boolean remove) {
        try {
            Path file = cluster.folder.resolve("store").resolve(blob.id());
            Files.delete(file);
            if (!remove) {
                Files.write(file, new byte[(int) blob.size()]);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Engines failingOnRealRows(String device) {
        return Altered.engines(device, (real, start, steps) -> {
            if (Altered.isJob(steps)) {
                throw new ModelException("a kernel is missing");
            }
            return real.runSegment(start, steps.iterator());
        });
    }
}
