package dev.assay.temporal.local;

import static io.temporal.api.enums.v1.PendingActivityState.PENDING_ACTIVITY_STATE_STARTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.temporal.local.Counting.Count;
import dev.assay.temporal.testing.Daemons;
import io.temporal.api.workflowservice.v1.ListOpenWorkflowExecutionsRequest;
import io.temporal.client.WorkflowStub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What Assay needs of either kind of local server. */
@Timeout(300)
abstract class ServerContract {
    static final Duration EVENTUALLY = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    int port;
    Daemon server;
    private Daemons daemons;

    abstract ProgramCommand launch();

    @BeforeEach
    void startOnAFreePort() throws IOException {
        daemons = new Daemons(folder);
        port = Ports.preferred(0);
        assertThat(TemporalServer.isReady(port)).isFalse();
        start();
    }

    void start() throws IOException {
        server = daemons.start(launch(), () -> TemporalServer.isReady(port));
    }

    @AfterEach
    void kill() {
        daemons.close();
    }

    @Test
    void listensOnLoopbackAlone() throws IOException {
        assertThat(Listeners.of(server))
                .contains(Ports.onLoopback(port))
                .allMatch(address -> address.getAddress().getHostAddress().equals("127.0.0.1"));
    }

    @Test
    void workflowCanBeListedDescribedAwaitedAndQueriedAfterItsEnd() {
        try (Counting counting = new Counting(port)) {
            Count count;
            counting.gate.lock();
            try {
                count = counting.start("watched");
                await().atMost(EVENTUALLY).untilAsserted(() -> assertListedAsOpen(counting));
                await().atMost(EVENTUALLY).untilAsserted(() -> assertHeartbeatShows(WorkflowStub.fromTyped(count)));
                count.finish();
            } finally {
                counting.gate.unlock();
            }
            assertThat(WorkflowStub.fromTyped(count).getResult(Integer.class)).isEqualTo(1);
            assertThat(count.reached()).isEqualTo(1);
        }
    }

    private static void assertListedAsOpen(Counting counting) {
        assertThat(counting.connection
                        .client()
                        .getWorkflowServiceStubs()
                        .blockingStub()
                        .listOpenWorkflowExecutions(ListOpenWorkflowExecutionsRequest.newBuilder()
                                .setNamespace("default")
                                .build())
                        .getExecutionsList())
                .extracting(open -> Map.entry(
                        open.getExecution().getWorkflowId(), open.getType().getName()))
                .containsExactly(Map.entry("watched", "Count"));
    }

    private static void assertHeartbeatShows(WorkflowStub workflow) {
        assertThat(workflow.describe().getRawDescription().getPendingActivitiesList())
                .singleElement()
                .satisfies(activity -> {
                    assertThat(activity.getState()).isEqualTo(PENDING_ACTIVITY_STATE_STARTED);
                    assertThat(activity.hasLastHeartbeatTime()).isTrue();
                    assertThat(activity.getHeartbeatDetails().getPayloadsList())
                            .extracting(payload -> payload.getData().toStringUtf8())
                            .containsExactly("\"at 0\"");
                });
    }
}
