package dev.assay.cli.cluster;

import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import dev.assay.temporal.local.Ports;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Which of this user's homes has which port. A port that is free may still be another home's: its server may be about
 * to start, or may have died while its coordinator and hosts go on calling that port.
 */
final class PortClaims {
    private final Home home;

    PortClaims(Home home) {
        this.home = home;
    }

    /** The wanted port if it is free and no other home's, and otherwise another. It is this home's from now on. */
    int claim(int wanted) throws IOException {
        Path folder = Path.of(System.getProperty("user.home"), ".cache", "assay", "ports");
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            // A user without a home folder still gets a free port.
            return Ports.preferred(wanted);
        }
        try (FileChannel lock =
                FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            Path claim = folder.resolve(Integer.toString(wanted));
            int port = Ports.preferred(Files.exists(claim) && isInUse(Path.of(Files.readString(claim))) ? 0 : wanted);
            // A port that the system picked is not one that another home will ask for.
            if (port == wanted) {
                Files.writeString(claim, home.root().toString());
            }
            return port;
        }
    }

    private boolean isInUse(Path other) {
        if (other.equals(home.root())) {
            return false;
        }
        try (FileChannel starting = FileChannel.open(other.resolve(LocalCluster.LOCK), StandardOpenOption.WRITE)) {
            return starting.tryLock() == null
                    || ClusterState.ifUp(new Home(other)).isPresent();
        } catch (IOException e) {
            // That home is gone.
            return false;
        }
    }
}
