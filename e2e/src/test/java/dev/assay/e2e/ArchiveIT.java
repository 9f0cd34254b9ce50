package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.bench.Command;
import dev.assay.bench.ScratchHome;
import dev.assay.crypto.Sha256;
import dev.assay.executor.pytorch.RealTools;
import dev.assay.temporal.testing.RealPrograms;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked far from the checkout under a path with spaces. */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
@Order(1)
class ArchiveIT {
    /** The demo has a test of its own, and the others take a checkout. */
    private static final String LEFT_OUT = "(?m)^(\\./assay demo|mvn|bench/run) ?.*$";

    @TempDir
    static Path folder;

    private static Path root;

    @BeforeAll
    static void unpack() throws Exception {
        root = Files.createDirectory(folder.resolve("my programs"));
        Path archive = Path.of("../cli/target", "assay-" + System.getProperty("assay.version") + ".tar.gz");
        assertThat(Command.run(new ProcessBuilder(
                                "tar", "-xzf", archive.toString(), "--strip-components=1", "-C", root.toString()))
                        .status())
                .isZero();
        Files.createSymbolicLink(root.resolve("assay"), Path.of("bin/assay"));
    }

    @Test
    void demoCatchesItsCheatAndLeavesNothingBehind() throws Exception {
        try (ScratchHome assay = sandbox()) {
            Path scratch = Files.createTempDirectory("assay-test");
            assay.environment().put("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + scratch);
            // As in NVIDIA's container images.
            assay.environment().put("PYTORCH_VERSION", "2.1.0a0+32f93b1");

            Command.Outcome demo = assay.run("demo", "--json", "--out", "out");

            DemoIT.requireCatch(demo.json());
            assertThat(demo.err())
                    .contains("drill-lazy is convicted", "is reassigned from drill-lazy")
                    .doesNotContain("not durable");
            assertThat(ProcessHandle.allProcesses()
                            .filter(process ->
                                    process.info().commandLine().orElse("").contains(scratch.toString())))
                    .isEmpty();
            assertThat(scratch).isEmptyDirectory();
            Files.delete(scratch);
            assertThat(assay.home()).doesNotExist();
            assertThat(Sha256.of(Files.readAllBytes(assay.folder().resolve("out/model.safetensors")))
                            .hex())
                    .isEqualTo(RealCluster.hash(demo.json()));
            assertThat(assay.folder().resolve("out/report.html")).content().contains("drill-lazy is convicted");
        }
    }

    /** The README's come first and leave the job {@code digits-1}. The other pages find a cluster up. */
    @Test
    void commandsOfTheManualRun() throws Exception {
        try (ScratchHome assay = sandbox()) {
            // What the launcher is told for these tests, for the page that starts a Java of its own.
            assay.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
            assay.environment().put("TEMPORAL", RealPrograms.temporal().toString());
            assay.environment().put("ASSAY_DIR", root.toString());
            for (Manual.Block block : Manual.blocks()) {
                if (!block.page().endsWith(Manual.ROOT.resolve("README.md"))
                        && !assay.environment().containsKey("ADDRESS")) {
                    // With what a later page asks for, which would otherwise restart every process.
                    assay.environment()
                            .put(
                                    "ADDRESS",
                                    assay.run("up", "--metrics", "--json")
                                            .json()
                                            .path("temporal")
                                            .asText());
                }
                if (block.runnable()) {
                    // Other tests have clusters too, so this one may not have the usual port.
                    String script = "temporal() { \"$TEMPORAL\" \"$@\" --address \"$ADDRESS\"; }\n"
                            + block.script().replaceAll(LEFT_OUT, "");
                    Command.Outcome outcome = Command.run(assay.command()
                            .command("bash", "-euxo", "pipefail", "-c", script)
                            .directory(root.toFile()));
                    assertThat(outcome.status())
                            .as("%s:%n%s%s", block.page(), outcome.err(), outcome.out())
                            .isZero();
                }
            }
            assertThat(assay.run("jobs", "--json").json().findValuesAsText("state"))
                    .hasSizeGreaterThan(3)
                    .containsOnly("COMPLETED");
            String tutorial = Files.readString(Manual.ROOT.resolve("docs/tutorial.md"))
                    .replaceAll("(?s).*```python\n(.*?)```.*", "$1");
            Command.Outcome accuracy = Command.run(
                    new ProcessBuilder(RealTools.python().toString(), "-c", tutorial).directory(root.toFile()));
            assertThat(accuracy.json().asDouble()).isGreaterThan(0.95);
        }
    }

    /** With a cache of its own, so that nothing of this copy stays behind in the user's. */
    private static ScratchHome sandbox() throws IOException {
        Path cache = Files.createDirectories(folder.resolve("cache"));
        ScratchHome assay = new ScratchHome(root);
        assay.environment().put("ASSAY_CACHE", cache.toString());
        assay.environment()
                .put(
                        "PATH",
                        String.join(
                                File.pathSeparator,
                                RealPrograms.temporal().getParent().toString(),
                                RealPrograms.ipfs().getParent().toString(),
                                root.resolve("bin").toString(),
                                System.getenv("PATH")));
        return assay;
    }
}
