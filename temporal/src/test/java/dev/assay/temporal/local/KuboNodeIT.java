package dev.assay.temporal.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.temporal.testing.Daemons;
import dev.assay.temporal.testing.RealPrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KuboNodeIT {
    @TempDir
    Path folder;

    @Test
    void nodeKeepsItsRepositoryAcrossAKillAndListensOnlyOnItsNewPort() throws IOException {
        try (Daemons daemons = new Daemons(folder)) {
            int first = Ports.preferred(0);
            Daemon killed = start(daemons, first);
            String configuration = Files.readString(folder.resolve("kubo/config"));
            int second = Ports.preferred(first);
            Daemons.kill(killed);

            Daemon node = start(daemons, second);

            assertThat(KuboNode.isReady(first)).isFalse();
            assertThat(folder.resolve("kubo/config")).hasContent(configuration);
            assertThat(folder.resolve("kubo/telemetry_uuid")).doesNotExist();
            assertThat(Listeners.of(node)).containsExactly(Ports.onLoopback(second));
        }
    }

    private Daemon start(Daemons daemons, int port) throws IOException {
        return daemons.start(KuboNode.prepare(RealPrograms.ipfs(), folder, port), () -> KuboNode.isReady(port));
    }
}
