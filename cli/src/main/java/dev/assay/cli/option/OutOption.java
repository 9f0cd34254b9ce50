package dev.assay.cli.option;

import dev.assay.audit.text.ClassNames;
import dev.assay.audit.text.Shell;
import dev.assay.audit.text.StatusText;
import dev.assay.audit.text.SweepText;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.job.OutputFolder;
import dev.assay.client.job.Verifying;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.sweep.SweepResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} option, and how a command ends once its job has. */
public final class OutOption {
    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write the model, the result, the report and the evidence into this folder.")
    private @Nullable Path folder;

    public boolean isWanted() {
        return folder != null;
    }

    public void requireWritable() {
        if (folder != null) {
            new OutputFolder(folder).requireWritable();
        }
    }

    /** Writes the files, shows the result, and returns the exit status that goes with it. */
    public int deliver(Connection cluster, ArchivedJob job, Output output) throws IOException {
        String id = Shell.word(job.result().id());
        return deliver(cluster, job, output, "'assay result " + id + " --out DIR' writes the model and a report.");
    }

    /** The same, with other words for how to get a model that was not asked for. */
    public int deliver(Connection cluster, ArchivedJob job, Output output, String hint) throws IOException {
        JobStatus result = job.result();
        boolean hasModel = result.state().hasModel();
        if (folder != null) {
            List<String> written = new OutputFolder(folder).write(cluster, job);
            Console.say("Wrote to " + Text.harmless(folder.toString()) + ": " + String.join(", ", written));
        } else if (hasModel) {
            Console.say(hint);
        }
        // The summary comes last, since its last line says how sure the result is.
        output.show(result, () -> {
            List<String> summary = StatusText.withoutError(result, ClassNames.of(result, cluster.vault()));
            return new Verifying(cluster, result)
                    .verdict()
                    .map(verdict -> verdict.over(summary))
                    .orElse(summary);
        });
        if (!hasModel) {
            Console.say("assay: job " + Text.harmless(result.id())
                    + (result.error() == null
                            ? " was cancelled"
                            : " failed: " + StatusText.indented(result.error(), "  ")));
        }
        return hasModel ? 0 : ClientException.FAILED;
    }

    /** The same for a sweep. */
    public int deliver(Connection cluster, SweepResult result, Output output) throws IOException {
        if (folder != null) {
            List<String> written = new OutputFolder(folder).write(cluster, result);
            Console.say("Wrote to " + Text.harmless(folder.toString()) + ": " + String.join(", ", written));
        }
        output.show(result, () -> SweepText.summary(result));
        return result.sweep().state().hasModel() ? 0 : ClientException.FAILED;
    }
}
