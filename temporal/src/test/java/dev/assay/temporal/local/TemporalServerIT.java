package dev.assay.temporal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.temporal.local.Counting.Count;
import dev.assay.temporal.testing.Daemons;
import dev.assay.temporal.testing.RealPrograms;
import io.temporal.client.WorkflowStub;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TemporalServerIT extends ServerContract {
    /** Starts the server among settings that are meant for another one. */
    @Override
    ProgramCommand launch() {
        ProgramCommand launch =
                TemporalServer.launch(RealPrograms.temporal(), folder.resolve("state"), port, Ports.preferred(0));
        Map<String, String> environment = new HashMap<>(Map.of(
                "TEMPORAL_NAMESPACE", "other",
                "TEMPORAL_TLS", "true",
                "TEMPORAL_PROFILE", "absent",
                "TEMPORAL_ENV", "absent"));
        environment.putAll(launch.environment());
        return new ProgramCommand(launch.command(), environment);
    }

    @Test
    void runningWorkflowAndItsFollowerGoOnAfterTheServerIsKilled() throws Exception {
        try (Counting counting = new Counting(port)) {
            Count count = counting.start("durable");
            CompletableFuture<Integer> result = WorkflowStub.fromTyped(count).getResultAsync(Integer.class);
            int before = await().atMost(EVENTUALLY).until(count::reached, reached -> reached >= 5);

            Daemons.kill(server);
            start();

            int after = count.reached();
            assertThat(after).isGreaterThanOrEqualTo(before);
            await().atMost(EVENTUALLY).until(() -> count.reached() > after + 5);
            count.finish();
            assertThat(result.get()).isGreaterThan(after + 5);
        }
    }

    @Test
    void stateSurvivesAMoveToAnotherPort() throws IOException {
        int reached;
        try (Counting counting = new Counting(port)) {
            Count count = counting.start("moved");
            count.finish();
            reached = WorkflowStub.fromTyped(count).getResult(Integer.class);
        }
        Daemons.kill(server);
        port = Ports.preferred(0);
        start();

        try (Counting counting = new Counting(port)) {
            assertThat(counting.connection
                            .client()
                            .newUntypedWorkflowStub("moved")
                            .getResult(Integer.class))
                    .isEqualTo(reached);
            Count next = counting.start("next");
            next.finish();
            assertThat(WorkflowStub.fromTyped(next).getResult(Integer.class)).isPositive();
        }
    }
}
