package dev.assay.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.assay.orchestration.Workflows;
import dev.assay.orchestration.payload.Converter;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.status.JobState;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Histories that a real server recorded. A change that fails here would break running jobs and old bundles. */
class StoredHistoriesTest {
    private static final Path HISTORIES = Path.of("src/test/resources/histories");

    /** By the first word of a bundle's name. The others completed. */
    private static final Map<String, JobState> ENDINGS = Map.of(
            "stopped",
            JobState.STOPPED,
            "cancelled",
            JobState.CANCELLED,
            "failed",
            JobState.FAILED,
            "terminated",
            JobState.FAILED);

    private static final Set<String> NEVER_TRAINED = Set.of(
            "failed-as-refused.zip",
            "stopped-awaiting-funds.zip",
            "stopped-awaiting-hosts.zip",
            "stopped-awaiting-sites.zip");

    @ParameterizedTest
    @MethodSource("bundles")
    void storedBundlePassesItsAudit(Path bundle) throws IOException {
        AuditResult account = Audit.check(BundleFile.read(bundle), null);

        String name = bundle.getFileName().toString();
        assertThat(account.result().state())
                .isEqualTo(ENDINGS.getOrDefault(name.split("[-.]", 2)[0], JobState.COMPLETED));
        assertThat(account.result().rollbacks() > 0).isEqualTo(name.startsWith("rolled-back"));
        assertThat(account.checked().commitments() == 0).isEqualTo(NEVER_TRAINED.contains(name));
    }

    @ParameterizedTest
    @MethodSource("histories")
    void storedHistoryReplays(Path history) {
        TestEnvironmentOptions options = TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Converter.JSON)
                        .build())
                .build();
        try (TestWorkflowEnvironment environment = TestWorkflowEnvironment.newInstance(options)) {
            Worker worker = environment.newWorker(Queues.COORDINATOR);
            Workflows.register(worker);

            assertThatCode(() -> worker.replayWorkflowExecution(Files.readString(history)))
                    .doesNotThrowAnyException();
        }
    }

    static List<Path> bundles() throws IOException {
        return endingIn(".zip");
    }

    static List<Path> histories() throws IOException {
        return endingIn(".json");
    }

    private static List<Path> endingIn(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(HISTORIES)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }
}
