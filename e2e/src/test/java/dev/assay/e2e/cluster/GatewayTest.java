package dev.assay.e2e.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Authenticator;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.TlsIdentity;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Numerics;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Invitation;
import dev.assay.gateway.wire.Tls;
import dev.assay.host.Policy;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.Events;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.status.JobStatus;
import io.grpc.CallOptions;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.temporal.activity.Activity;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflowservice.v1.GetSystemInfoRequest;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import io.temporal.api.workflowservice.v1.RecordActivityTaskHeartbeatRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCanceledRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCompletedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc.WorkflowServiceBlockingStub;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an enrolled host can get out of the gateway, tried while another host is in the middle of a real task. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GatewayTest {
    private static final String JOB =
            "{'hosts': {'only': ['worker']}, 'timeouts': {'heartbeat': '5m'}, 'training': {'rounds': 1}}";
    private static final Set<String> A_WORKERS_CALLS = Set.of(
            "PollActivityTaskQueue",
            "RecordActivityTaskHeartbeat",
            "RespondActivityTaskCompleted",
            "RespondActivityTaskFailed",
            "RespondActivityTaskCanceled",
            "GetSystemInfo",
            "DescribeNamespace",
            "RecordWorkerHeartbeat",
            "ShutdownWorker");

    private final List<GatewayLink> links = new ArrayList<>();
    private final CountDownLatch goOn = new CountDownLatch(1);
    private TestCluster cluster;
    private JobEntry job;
    private GatewayLink worker;
    private GatewayLink other;
    private byte[] token;
    private HostActivities.TrainTask task;
    private KeyedBlob grant;

    @BeforeAll
    void holdATask(@TempDir Path folder) throws Exception {
        cluster = new TestCluster(folder);
        other = joined("other", Identity.generate());
        CountDownLatch held = new CountDownLatch(1);
        cluster.host("worker", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask given) {
                if (held.getCount() > 0) {
                    token = Activity.getExecutionContext().getTaskToken();
                    task = given;
                    grant = new Vault(cluster.store, identity).unlock(given.grant(), Purpose.GRANT);
                    held.countDown();
                    Uninterruptibles.awaitUninterruptibly(goOn);
                }
                return super.train(given);
            }
        });
        worker = cluster.part("worker", GatewayLink.class);
        job = cluster.start(JOB);
        held.await();
    }

    /** Whatever was tried, it has left the job as it was. A slow machine may have missed the held task's deadline. */
    @AfterAll
    void finishTheJob() throws Exception {
        goOn.countDown();
        try {
            assertThat(Events.of(cluster.cleanResult(job)).losses()).isSubsetOf(TaskLoss.Cause.DEADLINE);
        } finally {
            links.forEach(GatewayLink::close);
            cluster.close();
        }
    }

    @Test
    void hostCannotReadStartSignalOrTerminateAWorkflow() {
        WorkflowClient client = other.client();
        WorkflowStub stub = client.newUntypedWorkflowStub(job.job().id());
        WorkflowOptions options =
                WorkflowOptions.newBuilder().setTaskQueue(Queues.COORDINATOR).build();

        assertDenied(() -> client.fetchHistory(job.job().id()));
        assertDenied(() -> stub.query("status", JobStatus.class));
        assertDenied(
                () -> client.newUntypedWorkflowStub(TrainingJob.TYPE, options).start());
        assertDenied(() -> stub.signal("stop"));
        assertDenied(stub::cancel);
        assertDenied(() -> stub.terminate("no"));
        assertThat(cluster.workflow(job).status().state().ended()).isFalse();
    }

    @Test
    void everyCallOfTemporalButAWorkersIsDenied() {
        List<MethodDescriptor<?, ?>> forbidden = Stream.of(
                        WorkflowServiceGrpc.getServiceDescriptor(), OperatorServiceGrpc.getServiceDescriptor())
                .flatMap(service -> service.getMethods().stream())
                .filter(method -> !A_WORKERS_CALLS.contains(method.getBareMethodName()))
                .toList();

        assertThat(forbidden)
                .extracting(MethodDescriptor::getBareMethodName)
                .contains("PollWorkflowTaskQueue", "RespondActivityTaskCompletedById");
        forbidden.forEach(method -> assertDenied(() -> callEmpty(method)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "assay-host-worker",
                "assay",
                "assay-archive",
                "assay-host-other/1",
                "/_sys/assay/1",
                "assay-offers-",
                ""
            })
    void hostCannotPollAnothersQueue(String queue) {
        assertDenied(() -> temporal(other)
                .pollActivityTaskQueue(PollActivityTaskQueueRequest.newBuilder()
                        .setTaskQueue(TaskQueue.newBuilder().setName(queue))
                        .build()));
    }

    @Test
    void copiedTokenIsWorthNothing() {
        assertTokenDenied(other, token);
        // The same call with the same token gets past the gateway for the host that polled it.
        assertThat(code(() -> heartbeat(worker, token, 0))).isIn(Status.Code.OK, Status.Code.NOT_FOUND);
    }

    @Test
    void madeUpOrAlteredTokenIsWorthNothing() throws IOException {
        JsonNode ticket = Json.MAPPER.readTree(Arrays.copyOfRange(token, Authenticator.TAG_BYTES, token.length));
        byte[] temporalsOwn = Base64.getDecoder().decode(ticket.path("token").asText());
        assertThat(new String(temporalsOwn, UTF_8)).contains(job.job().id());
        byte[] greedy = new String(token, ISO_8859_1)
                .replace("\"uploads\":1", "\"uploads\":9")
                .getBytes(ISO_8859_1);
        assertThat(greedy).isNotEqualTo(token);

        for (byte[] madeUp : List.of(temporalsOwn, greedy, new byte[0], new byte[100])) {
            assertTokenDenied(other, madeUp);
            assertTokenDenied(worker, madeUp);
        }
    }

    @Test
    void hostFetchesWhatItsTaskNamesAndNothingElse() throws IOException {
        Manifest manifest = Manifest.open(
                cluster.vault, JobParser.parse(cluster.input(JOB)).data().packed());
        BlobRef own = manifest.shards().get(task.work().shard()).get(0).chunk().blob();

        assertThat(Sha256.of(fetch(worker, token, new GatewayApi.Fetch(own, grant.key()))))
                .isEqualTo(own.sha256());
        for (BlobRef foreign : List.of(
                manifest.shards()
                        .get((task.work().shard() + 1) % 3)
                        .get(0)
                        .chunk()
                        .blob(),
                manifest.test().get(0).chunk().blob(),
                new BlobRef(manifest.test().get(0).chunk().blob().id(), own.size(), own.sha256()))) {
            assertDenied(() -> fetch(worker, token, new GatewayApi.Fetch(foreign, grant.key())));
        }
        assertDenied(() -> fetch(other, token, new GatewayApi.Fetch(own, grant.key())));
    }

    @Test
    void uploadIsHeldToTheSizeOfTheModel() {
        int size = (int) task.lease().modelBytes();

        assertThat(worker.upload(token, ByteBuffer.wrap(new byte[size])).size()).isEqualTo(size);
        assertThatThrownBy(() -> worker.upload(token, ByteBuffer.wrap(new byte[size + (3 << 20)])))
                .hasMessageContaining("a blob of this task may have");
        assertDenied(() -> worker.collect(token, new BlobRef("a".repeat(64), 1L << 30, Sha256.of(new byte[0]))));
    }

    @Test
    void downloadGoesOnFromAnOffset() {
        BlobRef blob = task.grant().blob();
        ByteBuffer rest = ByteBuffer.allocate((int) blob.size() - 10);

        worker.fetch(token, new GatewayApi.Fetch(blob, null, 10L), rest);

        assertThat(rest.array()).isEqualTo(Arrays.copyOfRange(cluster.store.get(blob), 10, (int) blob.size()));
    }

    @Test
    void uploadThatWasCutGoesOnWhereItWas() throws Exception {
        byte[] bytes = new byte[3_000];
        new Random(1).nextBytes(bytes);
        var content = new GatewayApi.Content(bytes.length, Sha256.of(bytes));
        Metadata headers = new Metadata();
        headers.put(GatewayApi.TASK_HEADER, token);
        headers.put(GatewayApi.UPLOAD_HEADER, content.sha256().hex() + " 0");
        var cut = ClientCalls.blockingClientStreamingCall(
                ClientInterceptors.intercept(
                        worker.client().getWorkflowServiceStubs().getRawChannel(),
                        MetadataUtils.newAttachHeadersInterceptor(headers)),
                GatewayApi.UPLOAD,
                CallOptions.DEFAULT);
        assertThat(cut.write(Arrays.copyOf(bytes, 1_000))).isTrue();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> worker.ask(token, GatewayApi.RECEIVED, content).bytes() == 1_000);
        cut.cancel("the link is gone", null);

        assertThat(code(() -> worker.upload(token, ByteBuffer.wrap(bytes), content.sha256(), 999)))
                .isEqualTo(Status.Code.ABORTED);
        assertThat(cluster.store.get(worker.upload(token, ByteBuffer.wrap(bytes), content.sha256(), 1_000)))
                .isEqualTo(bytes);
    }

    @Test
    void passIsGivenOnlyForWhatTheTaskNamesOrMakes() {
        assertDenied(() -> worker.ask(
                token, GatewayApi.LOCATE, new GatewayApi.Fetch(cluster.store.put(new byte[] {7}), grant.key())));
        assertDenied(
                () -> worker.ask(token, GatewayApi.RESERVE, new GatewayApi.Content(1L << 30, Sha256.of(new byte[0]))));
        assertDenied(() -> other.ask(
                token, GatewayApi.LOCATE, new GatewayApi.Fetch(task.grant().blob(), null)));
    }

    @Test
    void keyHasOnlySoManyConnections() {
        Identity keys = Identity.generate();
        joined("greedy", keys);
        for (int more = 1; more < GatewayLimits.CONNECTIONS_OF_A_KEY; more++) {
            link("greedy", keys).greet();
        }

        assertThat(code(link("greedy", keys)::greet)).isNotIn(Status.Code.OK, Status.Code.UNAUTHENTICATED);
        assertThat(code(other::greet)).isEqualTo(Status.Code.OK);
    }

    @Test
    void longMessagesAreRefusedWithTheLimit() {
        assertThatThrownBy(() -> heartbeat(worker, token, 10_000))
                .hasMessageContaining("a heartbeat may have 8192 bytes");
        assertThatThrownBy(() -> heartbeat(worker, token, 2 << 20))
                .hasMessageContaining("exceeds maximum size 1048576");
        assertThatThrownBy(() -> worker.log(token, new byte[70_000], Duration.ofMinutes(1)))
                .hasMessageContaining("65536 bytes");
        Payloads padded = Payloads.newBuilder()
                .addPayloads(Payload.getDefaultInstance())
                .addPayloads(Payload.getDefaultInstance())
                .build();
        assertThatThrownBy(() -> temporal(worker)
                        .respondActivityTaskCompleted(RespondActivityTaskCompletedRequest.newBuilder()
                                .setTaskToken(ByteString.copyFrom(token))
                                .setResult(padded)
                                .build()))
                .hasMessageContaining("an answer is one payload");
    }

    @Test
    void hostThatCallsTooOftenIsToldSoAndOthersAreNot() {
        GatewayLink hasty = joined("hasty", Identity.generate());

        // Without a task each is refused at once, but counts.
        assertThat(Stream.generate(
                                () -> catchThrowable(() -> hasty.log(new byte[0], new byte[0], Duration.ofMinutes(1)))
                                        .getMessage())
                        .limit(1_000)
                        .filter(message -> message.startsWith("RESOURCE_EXHAUSTED"))
                        .findFirst())
                .hasValueSatisfying(message -> assertThat(message).contains("60 times a minute"));
        assertThat(other.greet().peers()).isEmpty();
    }

    @Test
    void usedInvitationIsRefused() {
        Invitation once = cluster.invite("once", false);
        link("once", Identity.generate()).join(once);

        GatewayLink second = link("once", Identity.generate());
        assertThatThrownBy(() -> second.join(once)).hasMessageContaining("the invitation has been used");
        assertThatThrownBy(second::greet).hasMessageContaining("knows no host once with these keys");
    }

    @Test
    void usedInvitationDoesNotServeItsOwnHostForAnotherCertificate() {
        Identity keys = Identity.generate();
        joined("twice", keys);
        HostFile file = cluster.hosts.file(new HostName("twice"));
        Enrolment first = file.standing().enrolment();

        assertThat(file.refusal(first)).isEmpty();
        assertThat(file.refusal(
                        new Enrolment(first.identity(), Sha256.of(new byte[0]), false, first.invitedEpochMillis())))
                .isPresent();
    }

    @Test
    void ofManyHostsThatRaceWithOneInvitationOneGetsIn() {
        Invitation once = cluster.invite("raced", false);
        List<GatewayLink> racers = Stream.generate(() -> link("raced", Identity.generate()))
                .limit(4)
                .toList();

        List<CompletableFuture<Status.Code>> outcomes = racers.stream()
                .map(racer -> CompletableFuture.supplyAsync(
                        () -> code(() -> racer.join(once)), race -> new Thread(race).start()))
                .toList();

        assertThat(outcomes).map(CompletableFuture::join).containsOnlyOnce(Status.Code.OK);
    }

    @Test
    void expiredAlteredAndForeignInvitationsAreRefused() {
        GatewayLink late = link("late", Identity.generate());
        long now = System.currentTimeMillis();
        Invitation expired = Invitation.sign(
                cluster.owner,
                new Invitation.Terms(new HostName("late"), false, now - 2_000, now - 1_000),
                cluster.gateway);
        var lasting = new Invitation.Terms(new HostName("late"), false, now - 2_000, Long.MAX_VALUE);

        assertThatThrownBy(() -> late.join(expired)).hasMessageContaining("the invitation expired at");
        assertThatThrownBy(() -> late.join(
                        new Invitation(lasting, expired.address(), expired.certificate(), expired.signature())))
                .hasMessageContaining("has been altered");
        assertThatThrownBy(() -> late.join(Invitation.sign(Identity.generate(), lasting, cluster.gateway)))
                .hasMessageContaining("not this owner's");
        assertThatThrownBy(() -> late.join(cluster.invite("another", false))).hasMessageContaining("UNAUTHENTICATED");
        assertThat(cluster.hosts.standing(new HostName("late"))).isEmpty();
    }

    @Test
    void unknownKeyIsRefusedUnderAnyName() {
        for (String name : List.of("stranger", "worker")) {
            GatewayLink stranger = link(name, Identity.generate());
            assertThat(code(() -> heartbeat(stranger, token, 0))).isEqualTo(Status.Code.UNAUTHENTICATED);
            assertThatThrownBy(stranger::greet).hasMessageContaining("knows no host");
        }
    }

    @Test
    void revokedKeyIsRefusedUntilItIsInvitedAfresh() {
        GatewayLink leaving = link("leaving", Identity.generate());
        Invitation first = cluster.invite("leaving", false);
        leaving.join(first);
        leaving.greet();

        cluster.hosts.revoke(new HostName("leaving"), Instant.now());

        await().atMost(Duration.ofMinutes(1))
                .until(() -> code(() -> temporal(leaving).getSystemInfo(GetSystemInfoRequest.getDefaultInstance()))
                        == Status.Code.UNAUTHENTICATED);
        assertThat(leaving.shutOut().join()).hasMessageContaining("the owner has revoked leaving");
        assertThatThrownBy(() -> leaving.join(first)).hasMessageContaining("revoked this invitation");
        leaving.join(cluster.invite("leaving", false));
        assertThat(code(leaving::greet)).isEqualTo(Status.Code.OK);
    }

    @Test
    void invitationThatIsRevokedBeforeItsUseIsRefused() {
        Invitation unused = cluster.invite("never", false);
        cluster.hosts.revoke(new HostName("never"), Instant.now());

        assertThatThrownBy(() -> link("never", Identity.generate()).join(unused))
                .hasMessageContaining("revoked this invitation");
    }

    @ParameterizedTest
    @CsvSource({"0, Upgrade this host", "2, Upgrade the coordinator"})
    void otherProtocolVersionIsToldWhichSideToUpgrade(String version, String advice) throws InterruptedException {
        ManagedChannel channel = NettyChannelBuilder.forAddress(cluster.gateway.getHost(), cluster.gateway.getPort())
                .sslContext(
                        Tls.client(new TlsIdentity(Identity.generate()), new TlsIdentity(cluster.owner).fingerprint()))
                .build();
        Metadata headers = new Metadata();
        headers.put(GatewayApi.VERSION_HEADER, version);
        try {
            assertThatThrownBy(() -> ClientCalls.blockingUnaryCall(
                            ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers)),
                            GatewayApi.GREET,
                            CallOptions.DEFAULT,
                            new GatewayApi.Done()))
                    .hasMessageContaining(advice);
        } finally {
            channel.shutdownNow().awaitTermination(1, TimeUnit.MINUTES);
        }
    }

    @Test
    void hostRefusesAGatewayWithAnotherCertificate() {
        Invitation foreign = Invitation.sign(
                Identity.generate(),
                new Invitation.Terms(new HostName("misled"), false, 0, Long.MAX_VALUE),
                cluster.gateway);

        assertThatThrownBy(() -> cluster.host(
                        foreign,
                        Policy.DEFAULT,
                        null,
                        Engines.installed(Numerics.DEFAULT),
                        (honest, identity) -> honest))
                .hasMessageContaining("it shows another certificate");
    }

    private static void assertTokenDenied(GatewayLink host, byte[] used) {
        ByteString bytes = ByteString.copyFrom(used);
        Failure forged = Failure.newBuilder().setMessage("forged").build();
        assertDenied(() -> temporal(host)
                .respondActivityTaskCompleted(RespondActivityTaskCompletedRequest.newBuilder()
                        .setTaskToken(bytes)
                        .build()));
        assertDenied(() -> temporal(host)
                .respondActivityTaskFailed(RespondActivityTaskFailedRequest.newBuilder()
                        .setTaskToken(bytes)
                        .setFailure(forged)
                        .build()));
        assertDenied(() -> temporal(host)
                .respondActivityTaskCanceled(RespondActivityTaskCanceledRequest.newBuilder()
                        .setTaskToken(bytes)
                        .build()));
        assertDenied(() -> heartbeat(host, used, 0));
        assertDenied(() -> host.upload(used, ByteBuffer.wrap(new byte[1])));
    }

    private static void heartbeat(GatewayLink host, byte[] used, int detailBytes) {
        var unused = temporal(host)
                .recordActivityTaskHeartbeat(RecordActivityTaskHeartbeatRequest.newBuilder()
                        .setTaskToken(ByteString.copyFrom(used))
                        .setDetails(Payloads.newBuilder()
                                .addPayloads(Payload.newBuilder().setData(ByteString.copyFrom(new byte[detailBytes]))))
                        .build());
    }

    private <Q> void callEmpty(MethodDescriptor<Q, ?> method) {
        ClientCalls.blockingUnaryCall(
                other.client().getWorkflowServiceStubs().getRawChannel(),
                method,
                CallOptions.DEFAULT,
                method.parseRequest(InputStream.nullInputStream()));
    }

    private static WorkflowServiceBlockingStub temporal(GatewayLink host) {
        return host.client().getWorkflowServiceStubs().blockingStub();
    }

    private static void assertDenied(ThrowingCallable call) {
        assertThat(code(call)).isEqualTo(Status.Code.PERMISSION_DENIED);
    }

    private static Status.Code code(ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        return thrown == null ? Status.Code.OK : Status.fromThrowable(thrown).getCode();
    }

    private GatewayLink joined(String name, Identity identity) {
        GatewayLink link = link(name, identity);
        link.join(cluster.invite(name, false));
        return link;
    }

    private GatewayLink link(String name, Identity identity) {
        GatewayLink link = new GatewayLink(
                cluster.gateway, new TlsIdentity(cluster.owner).fingerprint(), new HostName(name), identity);
        links.add(link);
        return link;
    }

    private static byte[] fetch(GatewayLink link, byte[] task, GatewayApi.Fetch request) {
        ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(request.blob().size()));
        link.fetch(task, request, bytes);
        return bytes.array();
    }
}
