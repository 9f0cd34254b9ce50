package dev.assay.cli.option;

import dev.assay.audit.text.Shell;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.Console;
import dev.assay.client.home.Home;
import dev.assay.client.tracking.Tracking;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --tensorboard} option. MLflow needs none, since it has its own variables. */
public final class TrackingOption {
    @Option(names = "--tensorboard", paramLabel = "DIR", description = "Write curves for TensorBoard into this folder.")
    private @Nullable Path folder;

    public Tracking start(Connection cluster) throws IOException {
        return new Tracking(
                cluster, System.getenv(), folder, Home.fromEnvironment().file("scratch"));
    }

    /** For a command that does not follow its job. */
    public void sayWhatSends(String id) {
        if (folder != null || System.getenv("MLFLOW_TRACKING_URI") != null) {
            Console.say("Trackers hear of it only from a command that follows it, such as 'assay watch "
                    + Shell.word(id) + "'.");
        }
    }
}
