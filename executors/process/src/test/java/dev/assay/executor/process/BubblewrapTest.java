package dev.assay.executor.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.executor.Numerics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BubblewrapTest {
    @TempDir
    Path folder;

    @Test
    void aMissingOrBrokenProgramIsAnObstacle() throws IOException {
        assertThat(new Bubblewrap(folder.toString()).obstacle()).hasValue("there is no 'bwrap' on the PATH");

        Path broken = Files.writeString(folder.resolve("bwrap"), "#!/bin/sh\necho no namespaces >&2\nexit 1\n");
        assertThat(broken.toFile().setExecutable(true)).isTrue();
        assertThat(new Bubblewrap(folder.toString()).obstacle())
                .hasValue("bubblewrap does not work here (no namespaces)");
    }

    @Test
    void theHomeIsHiddenEvenInsideAFolderThatTheChildMayRead() throws IOException {
        assumeTrue(Sandbox.obstacle().isEmpty(), () -> Sandbox.obstacle().orElseThrow());
        Path home = Files.createDirectory(folder.resolve("home"));
        Files.writeString(home.resolve("key"), "secret");
        Files.writeString(folder.resolve("library"), "public");
        Launch launch = new Launch(
                List.of("/bin/sh", "-c", "cd \"$0\"; cat library home/key; echo >new", folder.toString()),
                Map.of(),
                List.of(folder));

        Process process = new ProcessBuilder(Bubblewrap.INSTALLED
                        .around(launch, Numerics.DEFAULT, home)
                        .command())
                .start();

        assertThat(process.getInputStream()).hasContent("public");
        assertThat(folder.resolve("new")).doesNotExist();
    }
}
