package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.dataset.Manifest;
import dev.assay.executor.ModelException;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.orchestration.activity.HostActivities.CalibrateTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.store.Vault;
import dev.assay.workflow.Events;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.Calibration;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class FaultsTest extends ProtocolTest {
    @Test
    void faultOfAHostOrOfItsUploadCostsThatHostItsTask() throws Exception {
        cluster.host("claims", Altered.engines("cpu", (real, start, steps) -> {
            if (Altered.isJob(steps)) {
                throw new ModelException("a kernel is missing");
            }
            return real.runSegment(start, steps.iterator());
        }));
        for (String name : List.of("corrupt", "missing")) {
            cluster.host(name, null, Forwarding.rewriting((task, honest, identity) -> {
                damage(honest.upload().blob(), name.equals("missing"));
                return honest;
            }));
        }
        Calibrator before = new Calibrator(Engines.installed(Numerics.DEFAULT));
        cluster.host(
                "restarted", null, Altered.rounding("cpu", 1.001), (restarted, identity) -> new Forwarding(restarted) {
                    @Override
                    public Calibration calibrate(CalibrateTask task) {
                        return before.calibrate(task.recipe());
                    }
                });

        Events events = runBeside(4);

        assertThat(events.firstLossOf("claims").claimsFault()).isTrue();
        assertThat(events.firstLossOf("claims").said()).contains("a kernel is missing");
        assertThat(events.firstLossOf("corrupt").cause()).isEqualTo(TaskLoss.Cause.UPLOAD_MISSING);
        assertThat(events.firstLossOf("missing").cause()).isEqualTo(TaskLoss.Cause.UPLOAD_MISSING);
        assertThat(events.firstLossOf("restarted").said()).contains("its numeric profile is no longer the job's");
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

        JobStatus result =
                cluster.runClean("{'shards': 1, 'training': {'rounds': 1}, 'timeouts': {'heartbeat': '3s'}}");

        assertThat(Events.of(result).losses()).isEmpty();
    }

    @Test
    void fullDiskCostsOneTask() throws Exception {
        Path full = Path.of("/dev/full");
        Assumptions.assumeTrue(Files.exists(full), "this system has no device that is always full");

        cluster.host(
                cluster.invite("a", false),
                TestCluster.ON_DISK,
                null,
                Engines.installed(Numerics.DEFAULT),
                (honest, identity) -> new Forwarding(honest) {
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

        assertThat(runBeside(1).firstLossOf("a").said()).contains("cannot write a checkpoint");
    }

    @Test
    void firstWeightsAndLaterOnesThatTheStoreLosesAreMadeAgain() throws Exception {
        Set<Integer> toLose = Sets.newConcurrentHashSet(List.of(1, 3));
        cluster.host("a", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                if (toLose.remove(task.work().round())) {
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

        assertThat(cluster.runClean("{}").rollbacks()).isOne();
        assertThat(toLose).isEmpty();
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

    @Test
    void replyThatIsOversizedOrUnreadableCostsOneTaskOnItsWayThroughTheGateway() throws Exception {
        Map<String, TestCluster.Tampering> replies = Map.of(
                "padded-100k", padded(100_000),
                "padded-1900k", padded(1_900_000),
                "padded-3m", padded(3_000_000),
                "padded-6m", padded(6_000_000),
                "undecodable", undecodableFailure(),
                "costly", costlyFailure(1),
                "deep", costlyFailure(400));
        for (String name : replies.keySet()) {
            cluster.host(name, null, replies.get(name));
        }
        cluster.drill("garbage", Drill.GARBAGE);

        assertThat(runBeside(8).all(Event.TaskLost.class))
                .map(lost -> lost.host().value())
                .containsAll(replies.keySet())
                .contains("garbage");
    }

    /** Gives each of so many faulty hosts a shard beside one honest host, and returns what happened. */
    private Events runBeside(int faulty) throws IOException {
        cluster.honest("z");
        JobStatus result = cluster.runClean(
                "{'shards': %d, 'hosts': {'min': %d}, 'verify': {'mode': 'none'}, 'training': {'rounds': 1}, 'timeouts': {'heartbeat': '4s'}}"
                        .formatted(faulty, faulty + 1));
        return Events.of(result);
    }

    private static TestCluster.Tampering padded(int padding) {
        return (honest, identity) -> new Forwarding(honest) {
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
        };
    }

    private static TestCluster.Tampering undecodableFailure() {
        return (honest, identity) -> new Forwarding(honest) {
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
        };
    }

    private static TestCluster.Tampering costlyFailure(int causes) {
        return (honest, identity) -> new Forwarding(honest) {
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
        };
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
}
