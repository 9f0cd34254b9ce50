package dev.assay.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.WholeFile;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a process that serves until it is stopped: a coordinator or a host. */
public final class ServiceOptions {
    @Option(names = "--ready-file", hidden = true)
    private @Nullable Path readyFile;

    /** Whether {@code assay up} started this process. */
    public boolean isPartOfLocalCluster() {
        return readyFile != null;
    }

    /** Tells {@code assay up} to wait no longer: this process is ready, or else is leaving for this reason. */
    public void report(String whyLeaving) throws IOException {
        if (readyFile != null) {
            WholeFile.write(readyFile, whyLeaving.getBytes(UTF_8));
        }
    }

    public static void closeAtExit(AutoCloseable service) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                service.close();
            } catch (Exception e) {
                Console.say("assay: " + ClientException.explaining(e).getMessage());
            }
        }));
    }
}
