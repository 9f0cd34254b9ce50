package dev.assay.host;

import com.google.protobuf.ByteString;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import io.temporal.api.workflowservice.v1.RecordActivityTaskHeartbeatRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCompletedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedRequest;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each task on disk from its delivery to its answer. After a restart it delivers those again that are still this
 * host's, as if the next polls had brought them, so a quick restart loses no task.
 */
final class OpenTasks implements ClientInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(OpenTasks.class);
    private static final Set<String> WORTH_KEEPING = Set.of(
            "Calibrate", "Train", "Sketch", "Open", "Replay", "Score", "CalibratePrediction", "Predict", "Release");

    private final Path folder;
    private final String queue;
    private final Queue<PollActivityTaskQueueResponse> again = new ConcurrentLinkedQueue<>();

    private record Task(Lease lease) {}

    OpenTasks(Path folder, HostName host) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.queue = host.queue();
    }

    /** Asks which of the tasks on disk are still open, and returns their leases. */
    List<Lease> recover(WorkflowClient client) throws IOException {
        again.clear();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                try {
                    var task = PollActivityTaskQueueResponse.parseFrom(Files.readAllBytes(file));
                    var unused = client.getWorkflowServiceStubs()
                            .blockingStub()
                            .recordActivityTaskHeartbeat(RecordActivityTaskHeartbeatRequest.newBuilder()
                                    .setTaskToken(task.getTaskToken())
                                    .build());
                    again.add(task);
                } catch (IOException damaged) {
                    Files.delete(file);
                } catch (StatusRuntimeException e) {
                    if (Set.of(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED)
                            .contains(e.getStatus().getCode())) {
                        throw e;
                    }
                    Files.delete(file);
                }
            }
        }
        return again.stream()
                .filter(task -> !task.getActivityType().getName().equals("Release"))
                .map(task -> Json.parse(task.getInput().getPayloads(0).getData().toByteArray(), Task.class).lease)
                .toList();
    }

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        return new SimpleForwardingClientCall<>(next.newCall(method, options)) {
            private volatile @Nullable PollActivityTaskQueueResponse redelivered;

            @Override
            public void start(Listener<A> listener, Metadata headers) {
                super.start(
                        new SimpleForwardingClientCallListener<>(listener) {
                            @Override
                            public void onMessage(A message) {
                                if (message instanceof PollActivityTaskQueueResponse task) {
                                    keep(task);
                                }
                                super.onMessage(message);
                            }

                            @Override
                            public void onClose(Status status, Metadata trailers) {
                                PollActivityTaskQueueResponse task = redelivered;
                                if (task != null) {
                                    super.onMessage(method.parseResponse(
                                            task.toByteString().newInput()));
                                }
                                super.onClose(task == null ? status : Status.OK, trailers);
                            }
                        },
                        headers);
            }

            @Override
            public void sendMessage(Q message) {
                if (message instanceof PollActivityTaskQueueRequest poll
                        && poll.getTaskQueue().getName().equals(queue)) {
                    redelivered = again.poll();
                } else if (message instanceof RespondActivityTaskCompletedRequest answer) {
                    drop(answer.getTaskToken());
                } else if (message instanceof RespondActivityTaskFailedRequest answer) {
                    drop(answer.getTaskToken());
                }
                if (redelivered == null) {
                    super.sendMessage(message);
                }
            }

            @Override
            public void halfClose() {
                if (redelivered == null) {
                    super.halfClose();
                } else {
                    super.cancel("a task from before the restart takes this poll's place", null);
                }
            }
        };
    }

    private void keep(PollActivityTaskQueueResponse task) {
        try {
            if (WORTH_KEEPING.contains(task.getActivityType().getName())) {
                Files.write(file(task.getTaskToken()), task.toByteArray());
            }
        } catch (IOException e) {
            LOG.debug("Cannot keep a task, so a restart would lose it", e);
        }
    }

    private void drop(ByteString token) {
        try {
            Files.deleteIfExists(file(token));
        } catch (IOException e) {
            LOG.debug("Cannot remove a task; the next start will", e);
        }
    }

    private Path file(ByteString token) {
        return folder.resolve(Sha256.of(token.toByteArray()).hex());
    }
}
