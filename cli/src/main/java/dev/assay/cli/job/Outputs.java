package dev.assay.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.cli.audit.Bundle;
import dev.assay.cli.audit.BundleFile;
import dev.assay.cli.cluster.Access;
import dev.assay.cli.cluster.WholeFile;
import dev.assay.cli.terminal.CommandException;
import dev.assay.cli.terminal.Console;
import dev.assay.cli.terminal.Output;
import dev.assay.cli.terminal.StatusText;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schema;
import dev.assay.store.BadBlobException;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} option: the files that an ended job leaves for its owner. */
public final class Outputs {
    static final String MODEL = "model.safetensors";

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write model.safetensors, inputs.json, result.json and audit.zip into this folder.")
    private @Nullable Path folder;

    public boolean isWanted() {
        return folder != null;
    }

    /** Fails now, and not after the training, if the folder cannot take the files. */
    public void requireWritable() {
        if (folder == null) {
            return;
        }
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(folder), ".assay", ".tmp"));
        } catch (IOException e) {
            throw CommandException.badInput(
                    "--out cannot be written to: " + CommandException.describe(e) + ". Name a folder.");
        }
    }

    /** Writes the files, shows the result, and returns the exit status that goes with it. */
    public int deliver(Access access, ArchivedJob job, Output output) throws IOException {
        return deliver(
                access,
                job,
                output,
                "'assay result " + Text.harmless(job.result().id()) + " --out DIR' writes the model.");
    }

    /** The same, with other words for how to get a model that was not asked for. */
    public int deliver(Access access, ArchivedJob job, Output output, String hint) throws IOException {
        JobStatus result = job.result();
        boolean hasModel = result.state().hasModel();
        if (folder != null) {
            write(Files.createDirectories(folder), access, job, hasModel ? result.stored() : null);
        }
        output.show(
                result,
                () -> StatusText.withoutError(result, classNames(access, result))
                        .forEach(Console::print));
        if (hasModel && folder == null) {
            Console.say(hint);
        } else if (!hasModel) {
            Console.say("assay: job " + Text.harmless(result.id())
                    + (result.error() == null
                            ? " was cancelled"
                            : " failed: " + StatusText.indented(result.error(), "  ")));
        }
        return hasModel ? 0 : CommandException.FAILED;
    }

    /** The names of the classes that a result's metrics count. They are part of the data, so only the store has them. */
    public static List<String> classNames(Access access, JobStatus result) {
        if (result.stored() == null || result.metrics() == null) {
            return List.of();
        }
        try {
            return Manifest.open(access.vault(), result.stored().dataset())
                    .schema()
                    .classes();
        } catch (BadBlobException e) {
            // The result stands without the data, and the classes then go by their index.
            return List.of();
        }
    }

    private static void write(Path into, Access access, ArchivedJob job, JobStatus.@Nullable Stored model)
            throws IOException {
        if (model != null) {
            Schema schema = Manifest.open(access.vault(), model.dataset()).schema();
            WholeFile.write(into.resolve(MODEL), access.vault().open(model.weights(), Purpose.WEIGHTS));
            WholeFile.write(into.resolve(Inputs.FILE), json(Inputs.of(schema)));
        } else if (Files.exists(into.resolve(MODEL))) {
            Console.say("This job has no model. The " + MODEL
                    + " in that folder is an earlier job's, and was left as it is.");
        }
        WholeFile.write(into.resolve("result.json"), json(job.result()));
        Bundle bundle = Bundle.of(
                access.owner().publicIdentity(), job.result(), access.jobs().histories(job));
        WholeFile.write(into.resolve("audit.zip"), BundleFile.write(bundle, access.owner()));
        Console.say("Wrote " + (model == null ? "" : MODEL + ", " + Inputs.FILE + ", ")
                + "result.json and audit.zip to " + Text.harmless(into.toString()));
    }

    private static byte[] json(Object document) {
        return (Json.pretty(document) + "\n").getBytes(UTF_8);
    }
}
