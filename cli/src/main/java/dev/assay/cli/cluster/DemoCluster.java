package dev.assay.cli.cluster;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.assay.audit.text.FileErrors;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.Home;
import java.io.IOException;
import java.nio.file.Files;

/** A cluster in a temporary home. Both are removed when this process ends, on Ctrl-C too. */
public final class DemoCluster implements AutoCloseable {
    private final Home home;
    private volatile boolean inUse = true;
    private volatile boolean ending;

    public DemoCluster() throws IOException {
        home = new Home(Files.createTempDirectory("assay-demo"));
        Runtime.getRuntime().addShutdownHook(new Thread(this::end));
    }

    public Home home() {
        return home;
    }

    /** Ctrl-C waits for this, since a process that started after the removal would run for ever. */
    public synchronized CommandConnection start(ClusterShape shape) throws IOException {
        requireNotEnding();
        new LocalCluster(home).up(shape, null, null);
        requireNotEnding();
        return CommandConnection.local(home, shape);
    }

    @Override
    public void close() {
        inUse = false;
    }

    private void requireNotEnding() {
        if (ending) {
            throw ClientException.failed("The demo was stopped.");
        }
    }

    private void end() {
        ending = true;
        if (inUse) {
            // The job would report each host that goes as a loss.
            Console.silenceOtherThreads();
            Console.say("Stopping the demo, and removing its cluster ...");
        }
        remove();
    }

    private synchronized void remove() {
        try {
            new LocalCluster(home).down();
            MoreFiles.deleteRecursively(home.root(), RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            Console.say("assay: could not clean up " + home.root() + ": " + FileErrors.describe(e));
        }
    }
}
