package dev.assay.temporal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.assay.temporal.testing.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DaemonTest {
    @TempDir
    Path folder;

    private Daemons daemons;

    @BeforeEach
    void open() {
        daemons = new Daemons(folder);
    }

    @AfterEach
    void close() {
        daemons.close();
    }

    @Test
    void pidIsTheProgramsOwnAndItsOutputIsAppendedToTheLog() throws IOException {
        Files.writeString(folder.resolve("daemons.log"), "earlier\n");
        Daemon daemon = start("cat; echo $$ $ADDED; echo ready >&2; exec sleep 600");
        assertThat(daemons.log()).isEqualTo("earlier\n" + daemon.pid() + " added\nready\n");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void programLeadsASessionOfItsOwn() throws IOException {
        Daemon daemon = start("cut -d ' ' -f 5,6 /proc/$$/stat; echo ready; exec sleep 600");
        assertThat(daemons.log()).startsWith(daemon.pid() + " " + daemon.pid() + "\n");
    }

    @Test
    void stopLetsTheProgramEndByItself() throws IOException {
        Daemon daemon = start("trap 'echo goodbye; exit' TERM; echo ready; while :; do sleep 0.05; done");
        daemon.stop(Duration.ofMinutes(1));
        assertThat(daemon.alive()).isFalse();
        assertThat(daemons.log()).endsWith("goodbye\n");
    }

    @Test
    void stopKillsASuspendedProgramThatIgnoresTheRequest() throws Exception {
        Daemon daemon = start("trap '' TERM; echo ready; exec sleep 600");
        Daemons.signal(daemon, "STOP");
        assertThat(daemon.alive()).isTrue();
        daemon.stop(Duration.ofMillis(100));
        assertThat(daemon.alive()).isFalse();
    }

    @Test
    void laterProcessWithTheSamePidIsLeftAlone() throws IOException {
        Daemon later = start("echo ready; exec sleep 600");
        Daemon earlier = new Daemon(later.pid(), later.started() - 1);
        assertThat(earlier.alive()).isFalse();
        earlier.stop(Duration.ZERO);
        assertThat(later.alive()).isTrue();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void zombieIsDead() throws IOException {
        Daemon parent = start("sleep 60 & echo $!; echo ready; exec sleep 600");
        long pid = Long.parseLong(daemons.log().lines().findFirst().orElseThrow());
        Daemon child = new Daemon(pid, ProcessTable.started(pid).orElseThrow());
        // Only once the shell has become `sleep` is there nobody to reap the child.
        await().until(() ->
                Files.readString(Path.of("/proc/" + parent.pid() + "/comm")).startsWith("sleep"));

        child.stop(Duration.ofMinutes(1));

        assertThat(Files.readString(Path.of("/proc/" + pid + "/stat"))).contains(") Z ");
        assertThat(child.alive()).isFalse();
    }

    @Test
    void missingProgramIsRefused() {
        ProgramCommand launch =
                new ProgramCommand(List.of(folder.resolve("absent").toString()), Map.of());
        assertThatThrownBy(() -> Daemon.start(launch, folder.resolve("log")))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("no such program");
    }

    private Daemon start(String script) throws IOException {
        return daemons.start(
                new ProgramCommand(List.of("sh", "-c", script), Map.of("ADDED", "added")),
                () -> daemons.log().contains("ready"));
    }
}
