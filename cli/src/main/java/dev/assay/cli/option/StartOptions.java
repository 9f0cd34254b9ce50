package dev.assay.cli.option;

import dev.assay.audit.text.Shell;
import dev.assay.client.console.Console;
import dev.assay.client.job.Jobs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that starts something, and follows it unless it is told not to. */
public final class StartOptions {
    @Option(names = "--id", paramLabel = "ID", description = "Default: the job's name, with a number.")
    private @Nullable String id;

    @Option(names = "--detach", description = "Return as soon as it has started.")
    private boolean detach;

    @Mixin
    public OutOption out = new OutOption();

    @Mixin
    public TrackingOption trackers = new TrackingOption();

    /** Refuses one that cannot be used. */
    public @Nullable String id() {
        if (id != null) {
            Jobs.requireValidId(id);
        }
        return id;
    }

    public boolean detaches() {
        return detach;
    }

    /** Says how to get what a command that returns at once does not give. */
    public void sayWhatIsLeft(String started) {
        if (out.isWanted()) {
            Console.say("A detached run writes no files. 'assay result " + Shell.word(started)
                    + " --out DIR' waits for them.");
        }
        trackers.sayWhatSends(started);
    }
}
