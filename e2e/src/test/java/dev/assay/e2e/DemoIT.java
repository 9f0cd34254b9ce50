package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.assay.bench.Command;
import dev.assay.bench.ScratchHome;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
class DemoIT {
    @Test
    void withNeitherProgramsNorInstallerItRunsInMemoryAndSaysSo(@TempDir Path bare) throws Exception {
        Path tools = Files.createDirectory(bare.resolve("bin"));
        for (String name :
                List.of("bash", "sh", "dirname", "find", "mkdir", "touch", "mv", "ln", "realpath", "setsid", "nohup")) {
            for (String folder : List.of("/usr/bin", "/bin")) {
                if (Files.exists(Path.of(folder, name)) && !Files.exists(tools.resolve(name))) {
                    Files.createSymbolicLink(tools.resolve(name), Path.of(folder, name));
                }
            }
        }
        try (ScratchHome assay = new ScratchHome(RealCluster.ROOT)) {
            assay.environment()
                    .putAll(Map.of("PATH", tools.toString(), "JAVA_HOME", javaHome(), "ASSAY_CACHE", bare.toString()));

            Command.Outcome demo = assay.run("demo", "--json");

            requireCatch(demo.json());
            assertThat(demo.err().lines().filter(line -> line.contains("not durable")))
                    .singleElement()
                    .asString()
                    .contains("micromamba");
        }
    }

    @Test
    void stoppedWhileItsClusterStartsItLeavesNothingBehind(@TempDir Path temporary) throws Exception {
        try (ScratchHome assay = new ScratchHome(RealCluster.ROOT)) {
            assay.environment().put("ASSAY_JAVA_OPTIONS", "-Djava.io.tmpdir=" + temporary);
            Path said = assay.folder().resolve("said");
            Process demo = assay.command("demo").redirectError(said.toFile()).start();
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> Files.readString(said).contains("drill-lazy"));
            List<ProcessHandle> started = await().atMost(Duration.ofMinutes(2))
                    .until(() -> demo.children().toList(), children -> children.size() > 1);
            try {
                demo.destroy();

                assertThat(demo.waitFor()).isNotZero();
                assertThat(Files.readString(said)).endsWith("Stopping the demo, and removing its cluster ...\n");
                await().until(() -> started.stream().noneMatch(ProcessHandle::isAlive));
                assertThat(temporary).isDirectoryNotContaining("glob:**/assay-demo*");
            } finally {
                started.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    /** The Java that the other tests' launchers find, under the same name, so that its archive of classes serves. */
    private static String javaHome() {
        return Optional.ofNullable(System.getenv("JAVA_HOME"))
                .or(() -> Splitter.on(File.pathSeparator)
                        .splitToStream(System.getenv("PATH"))
                        .filter(folder -> folder.endsWith("/bin") && Files.isExecutable(Path.of(folder, "java")))
                        .map(folder -> Path.of(folder).getParent().toString())
                        .findFirst())
                .orElse(System.getProperty("java.home"));
    }

    static void requireCatch(JsonNode result) {
        assertThat(result.path("accuracy").asDouble()).isGreaterThanOrEqualTo(0.94);
        assertThat(result.path("convictions").findValuesAsText("host")).containsExactly("drill-lazy");
        assertThat(result.path("reassignments").asInt()).isPositive();
    }
}
