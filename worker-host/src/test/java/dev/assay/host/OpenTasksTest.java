package dev.assay.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.assay.orchestration.payload.Converter;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.ActivityType;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import io.temporal.api.workflowservice.v1.RecordActivityTaskHeartbeatResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCompletedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCompletedResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenTasksTest {
    private static final Lease LEASE = new Lease(new JobKey("job", "run"), 1, 1_000);
    private static final ByteString TOKEN = ByteString.copyFromUtf8("token");
    private static final String QUEUE = StandInGateway.NAME.queue();

    @TempDir
    Path folder;

    private OpenTasks open;
    private StandInGateway gateway;

    @BeforeEach
    void connect() throws IOException {
        open = new OpenTasks(folder, StandInGateway.NAME);
        gateway = new StandInGateway(open);
        gateway.answer(
                WorkflowServiceGrpc.getRecordActivityTaskHeartbeatMethod(),
                beat -> RecordActivityTaskHeartbeatResponse.getDefaultInstance());
        gateway.answer(
                WorkflowServiceGrpc.getRespondActivityTaskCompletedMethod(),
                answer -> RespondActivityTaskCompletedResponse.getDefaultInstance());
        gateway.answer(
                WorkflowServiceGrpc.getRespondActivityTaskFailedMethod(),
                answer -> RespondActivityTaskFailedResponse.getDefaultInstance());
    }

    @AfterEach
    void close() {
        gateway.close();
    }

    @Test
    void unansweredTaskComesOnceMoreAfterARestartAndOnlyOnTheHostsOwnQueue() throws IOException {
        PollActivityTaskQueueResponse task = deliver("Train");
        gateway.close();
        connect();
        gateway.answer(
                WorkflowServiceGrpc.getPollActivityTaskQueueMethod(),
                poll -> PollActivityTaskQueueResponse.getDefaultInstance());

        assertThat(open.recover(gateway.link.client())).containsExactly(LEASE);
        assertThat(poll(Queues.offers("layers")).getTaskToken()).isEmpty();
        assertThat(poll(QUEUE)).isEqualTo(task);
        assertThat(poll(QUEUE).getTaskToken()).isEmpty();
    }

    @Test
    void answeredTaskIsForgotten() {
        deliver("Train");
        assertThat(folder).isNotEmptyDirectory();
        var unused = temporal()
                .respondActivityTaskCompleted(RespondActivityTaskCompletedRequest.newBuilder()
                        .setTaskToken(TOKEN)
                        .build());
        assertThat(folder).isEmptyDirectory();

        deliver("Train");
        var unusedToo = temporal()
                .respondActivityTaskFailed(RespondActivityTaskFailedRequest.newBuilder()
                        .setTaskToken(TOKEN)
                        .build());
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void offerIsNotKept() {
        deliver("TakeOffer");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void releaseComesAgainButHoldsNoSlot() throws IOException {
        PollActivityTaskQueueResponse release = deliver("Release");
        List<PollActivityTaskQueueRequest> polls = gateway.refuse(
                WorkflowServiceGrpc.getPollActivityTaskQueueMethod(), Status.INTERNAL.asRuntimeException());
        assertThat(open.recover(gateway.link.client())).isEmpty();
        assertThat(poll(QUEUE)).isEqualTo(release);
        assertThat(polls).isEmpty();
    }

    @Test
    void taskThatHasEndedAndADamagedFileAreDropped() throws IOException {
        deliver("Train");
        Files.writeString(folder.resolve("damaged"), "no task");
        gateway.refuse(
                WorkflowServiceGrpc.getRecordActivityTaskHeartbeatMethod(), Status.NOT_FOUND.asRuntimeException());
        assertThat(open.recover(gateway.link.client())).isEmpty();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void taskOutlastsAnOutage() {
        deliver("Train");
        gateway.refuse(
                WorkflowServiceGrpc.getRecordActivityTaskHeartbeatMethod(), Status.UNAVAILABLE.asRuntimeException());
        assertThatThrownBy(() -> open.recover(gateway.link.client())).isInstanceOf(StatusRuntimeException.class);
        assertThat(folder).isNotEmptyDirectory();
    }

    private PollActivityTaskQueueResponse deliver(String type) {
        var task = PollActivityTaskQueueResponse.newBuilder()
                .setTaskToken(TOKEN)
                .setActivityType(ActivityType.newBuilder().setName(type))
                .setInput(Converter.JSON.toPayloads(Map.of("lease", LEASE)).orElseThrow())
                .build();
        gateway.answer(WorkflowServiceGrpc.getPollActivityTaskQueueMethod(), poll -> task);
        return poll(QUEUE);
    }

    private PollActivityTaskQueueResponse poll(String queue) {
        return temporal()
                .pollActivityTaskQueue(PollActivityTaskQueueRequest.newBuilder()
                        .setTaskQueue(TaskQueue.newBuilder().setName(queue))
                        .build());
    }

    private WorkflowServiceGrpc.WorkflowServiceBlockingStub temporal() {
        return gateway.link.client().getWorkflowServiceStubs().blockingStub();
    }
}
