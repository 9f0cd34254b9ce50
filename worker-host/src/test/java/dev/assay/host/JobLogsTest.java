package dev.assay.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLimits;
import dev.assay.workflow.message.JobKey;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobLogsTest {
    private static final JobKey JOB = new JobKey("job", "run-1");
    private static final Duration LIMIT = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    private StandInGateway gateway;
    private JobLogs logs;
    private List<byte[]> sent;

    @BeforeEach
    void connect() throws IOException {
        gateway = new StandInGateway();
        sent = gateway.answer(GatewayApi.LOG, text -> new GatewayApi.Done());
        logs = new JobLogs(folder, gateway.link);
        logs.vouch(JOB, new byte[] {1});
    }

    @AfterEach
    void close() {
        gateway.close();
    }

    @Test
    void wholeLogIsSentAgainOnlyWhenItHasGrown() {
        logs.append(JOB, "one");
        logs.send(Optional.empty(), LIMIT);
        logs.send(Optional.empty(), LIMIT);
        logs.append(JOB, "two");
        logs.send(Optional.empty(), LIMIT);
        assertThat(sent).map(text -> new String(text, UTF_8)).containsExactly("one\n", "one\ntwo\n");
    }

    @Test
    void logWaitsWhileItsJobIsUnderWayAndGoesOnceThatLetsGo() {
        logs.append(JOB, "one");
        // Each sending doubles the pause, which soon outlasts any test.
        for (int line = 0; line < 8; line++) {
            logs.send(Optional.empty(), LIMIT);
            logs.append(JOB, "more");
        }
        logs.send(Optional.of(JOB), LIMIT);
        assertThat(sent).hasSize(8);
        logs.send(Optional.of(new JobKey("job", "run-2")), LIMIT);
        assertThat(sent).hasSize(9);
    }

    @Test
    void failedSendingIsNotRepeatedAtOnce() {
        for (int line = 0; line < 8; line++) {
            logs.append(JOB, "more");
            logs.send(Optional.empty(), LIMIT);
        }
        List<byte[]> tried = gateway.refuse(GatewayApi.LOG, Status.RESOURCE_EXHAUSTED.asRuntimeException());
        logs.append(JOB, "last");
        logs.send(Optional.empty(), LIMIT);
        logs.send(Optional.empty(), LIMIT);
        assertThat(tried).hasSize(1);
    }

    @Test
    void longLogIsCutToItsLastWholeLines() {
        String padding = "x".repeat(1_000);
        for (int line = 0; line < 500; line++) {
            logs.append(JOB, line + padding);
        }
        logs.send(Optional.empty(), LIMIT);
        assertThat(sent.get(0)).hasSizeBetween(GatewayLimits.LOG_BYTES - 1_100, GatewayLimits.LOG_BYTES);
        List<String> lines = new String(sent.get(0), UTF_8).lines().toList();
        assertThat(lines.get(0)).contains("dropped");
        assertThat(lines.subList(1, lines.size()))
                .allMatch(line -> line.matches("4\\d\\dx{1000}"))
                .endsWith("499" + padding);
        assertThat(folder.resolve("run-1.log").toFile().length()).isLessThan(3L * GatewayLimits.LOG_BYTES);
    }

    @Test
    void oneLineCannotFillTheLog() {
        logs.append(JOB, "x".repeat(100_000));
        assertThat(folder.resolve("run-1.log")).hasSize(4_001);
    }

    @Test
    void onlyTheLatestJobsKeepTheirFiles() throws IOException {
        for (int run = 0; run < 25; run++) {
            logs.append(new JobKey("job", "run-" + run), "line");
            Files.setLastModifiedTime(folder.resolve("run-" + run + ".log"), FileTime.fromMillis(1_000L * run));
        }
        assertThat(folder.toFile().list()).hasSize(20).contains("run-5.log", "run-24.log");
    }
}
