package dev.assay.temporal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramsTest {
    private static final String INSTALL =
            "echo \"$@\" >> \"$HOME/calls\"; mkdir -p \"$4/bin\"; : > \"$4/bin/ipfs\"; chmod +x \"$4/bin/ipfs\"";

    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();
    private final List<String> progress = new CopyOnWriteArrayList<>();

    @BeforeEach
    void emptyMachine() throws IOException {
        environment.put("HOME", home.toString());
        environment.put("PATH", Files.createDirectory(home.resolve("bin")).toString());
    }

    @Test
    void programOnThePathNeedsNoInstall() throws IOException {
        Path temporal = script("temporal", "");
        script("micromamba", INSTALL);
        assertThat(programs().find(Programs.TEMPORAL)).contains(temporal);
        assertThat(progress).isEmpty();
    }

    @Test
    void withoutProgramOrInstallerThereIsNothing() throws IOException {
        assertThat(programs().find(Programs.TEMPORAL)).isEmpty();
        assertThat(programs().find(Programs.KUBO)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"micromamba", "mamba", "conda"})
    void pinnedVersionIsInstalledFromCondaForgeAloneAndThenFoundWithoutTheInstaller(String name) throws IOException {
        Path installer = script(name, INSTALL);
        Path installed = programs().find(Programs.KUBO).orElseThrow();
        Files.delete(installer);

        assertThat(programs().find(Programs.KUBO)).contains(installed);
        assertThat(installed).isEqualTo(home.resolve(".cache/assay/kubo-0.40.1/bin/ipfs"));
        assertThat(Files.readAllLines(home.resolve("calls")))
                .singleElement()
                .asString()
                .endsWith("--override-channels --channel conda-forge kubo==0.40.1");
    }

    @ParameterizedTest
    @CsvSource({"XDG_CACHE_HOME, chosen/assay/kubo-0.40.1", "ASSAY_CACHE, chosen/kubo-0.40.1"})
    void environmentChoosesTheCache(String variable, String prefix) throws IOException {
        script("micromamba", INSTALL);
        environment.put("XDG_CACHE_HOME", home.resolve("other").toString());
        environment.put(variable, home.resolve("chosen").toString());
        assertThat(programs().find(Programs.KUBO)).contains(home.resolve(prefix).resolve("bin/ipfs"));
    }

    @Test
    void failedInstallShowsItsLastLinesAndLeavesNothingToFind() throws IOException {
        Path installer = script("micromamba", INSTALL + "; seq 1000 1100; echo 'no network' >&2; exit 3");
        assertThatThrownBy(() -> programs().find(Programs.KUBO))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("status 3")
                .hasMessageEndingWith("1100\nno network")
                .hasMessageNotContaining("\n1001\n");
        Files.delete(installer);
        assertThat(programs().find(Programs.KUBO)).isEmpty();
    }

    @Test
    void remainsOfInterruptedInstallsAreReplaced() throws IOException {
        Path draft = Files.createDirectories(home.resolve(".cache/assay/kubo-0.40.1.draft-1/bin"));
        Files.createDirectories(home.resolve(".cache/assay/kubo-0.40.1/share"));
        script("micromamba", INSTALL);
        assertThat(programs().find(Programs.KUBO).orElseThrow()).isExecutable();
        assertThat(draft).doesNotExist();
    }

    @Test
    void concurrentCallersShareOneInstall() throws Exception {
        script("micromamba", "sleep 0.2; " + INSTALL);
        Callable<Optional<Path>> find = () -> programs().find(Programs.KUBO);
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Optional<Path>> found : threads.invokeAll(Collections.nCopies(4, find))) {
                assertThat(found.get()).isPresent();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(Files.readAllLines(home.resolve("calls"))).hasSize(1);
        assertThat(progress).hasSize(1);
    }

    private Programs programs() {
        return new Programs(environment, progress::add);
    }

    private Path script(String name, String body) throws IOException {
        Path file = Files.writeString(home.resolve("bin").resolve(name), "#!/bin/sh\nPATH=/usr/bin:/bin\n" + body);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
