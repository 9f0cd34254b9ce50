package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.bench.ScratchHome;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Ctrl-C during a {@code run} that has started its own cluster. SIGTERM ends a JVM in the same way. */
@Timeout(value = 8, unit = TimeUnit.MINUTES)
class InterruptIT {
    @Test
    void clusterIsStoppedIfNoJobWasStartedAndOtherwiseKeptWithItsJob() throws Exception {
        try (RealCluster cluster = new RealCluster()) {
            ScratchHome assay = cluster.assay;
            Home home = new Home(assay.home());
            // It waits for a host that never comes, so it is running whenever the signal does.
            Path job = cluster.job(RealCluster.JOB + "hosts: {only: [absent]}");

            try (Service run = Service.start(assay.command("run", job, "--id", "early"), assay.folder())) {
                await().atMost(Duration.ofMinutes(2))
                        .pollInterval(Duration.ofMillis(10))
                        .until(() -> ClusterState.ifUp(home).isPresent());
                run.process().destroy();

                assertThat(run.awaitExit()).isNotZero();
                assertThat(run.log()).contains("Stopping the cluster").doesNotContain("goes on", "Started job");
                assertThat(ClusterState.ifUp(home)).isEmpty();
            }

            try (Service run = Service.start(assay.command("run", job, "--id", "late"), assay.folder())) {
                run.awaitLine("Started job").process().destroy();

                assertThat(run.awaitExit()).isNotZero();
                assertThat(run.log()).contains("assay watch late", "stays up");
                assertThat(ClusterState.ifUp(home).orElseThrow().temporary()).isFalse();
            }
            assertThat(assay.run("cancel", "late", "--json")
                            .json()
                            .path("state")
                            .asText())
                    .isEqualTo("CANCELLED");
            assertThat(assay.run("jobs", "--json").json().findValuesAsText("id"))
                    .containsExactly("late");
        }
    }
}
