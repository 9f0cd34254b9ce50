package dev.assay.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compute.model.Engines;
import dev.assay.e2e.cluster.TestCluster;
import dev.assay.executor.Model;
import dev.assay.executor.Numerics;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Builds the example plug-in as a third party would: against the API alone, into a jar. */
class PluginTest {
    private static final Path EXAMPLE = Path.of("../examples/plugin/src/main");

    @TempDir
    static Path built;

    @TempDir
    Path plugins;

    @BeforeAll
    static void buildJar() throws Exception {
        Path api = Path.of(
                Model.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        String classes = built.resolve("classes").toString();
        run(
                "javac",
                "-cp",
                api.toString(),
                "-sourcepath",
                EXAMPLE.resolve("java").toString(),
                "-d",
                classes,
                EXAMPLE.resolve("java/com/example/linear/LinearExecutor.java").toString());
        String resources = EXAMPLE.resolve("resources").toString();
        run("jar", "cf", built.resolve("linear.jar").toString(), "-C", classes, ".", "-C", resources, ".");
        run("jar", "cf", built.resolve("hollow.jar").toString(), "-C", resources, ".");
    }

    @Test
    @Timeout(180)
    void aJarInTheFolderTrainsAndIsVerified(@TempDir Path folder) throws Exception {
        Files.copy(built.resolve("linear.jar"), plugins.resolve("linear.jar"));
        Engines engines = Engines.installed(plugins, Numerics.DEFAULT);
        assertThat(Engines.installed(folder.resolve("none"), Numerics.DEFAULT).names())
                .containsExactly("djl", "huggingface", "pytorch");

        try (TestCluster cluster = new TestCluster(folder, engines)) {
            cluster.host("a", engines);
            ObjectNode input = cluster.input("{'training': {'rounds': 2}}");
            input.putObject("model").put("executor", "linear");

            JobStatus result = cluster.result(cluster.start(input));

            assertThat(result.state()).as(Json.pretty(result)).isEqualTo(JobState.COMPLETED);
            assertThat(result.convictions()).isEmpty();
            assertThat(result.accuracy()).isGreaterThan(0.8);
        }
    }

    @Test
    void aFileThatIsNoJarIsNamed() throws IOException {
        Files.writeString(plugins.resolve("broken.jar"), "half a download");

        assertThatThrownBy(() -> Engines.installed(plugins, Numerics.DEFAULT))
                .hasMessageContainingAll(plugins.toString(), "broken.jar is not a readable jar");
    }

    @Test
    void aJarThatLacksItsClassIsRefused() throws IOException {
        Files.copy(built.resolve("hollow.jar"), plugins.resolve("hollow.jar"));

        assertThatThrownBy(() -> Engines.installed(plugins, Numerics.DEFAULT))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("com.example.linear.LinearExecutor", "Replace or remove the jar");
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
