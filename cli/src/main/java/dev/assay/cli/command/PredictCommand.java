package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.audit.text.Shell;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.Jobs;
import dev.assay.client.job.PredictionFiles;
import dev.assay.client.job.Requests;
import dev.assay.compute.prediction.RequestPacker;
import dev.assay.dataset.InvalidDataException;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay predict}. */
@Command(
        name = "predict",
        description = {"Run a job's model over new input.", "The hosts that do it check each other."},
        footer = {
            "assay predict digits-1 --data new.csv --out labels.csv",
            "assay predict digits-1 --data new.csv --agree 3 --reward 50 --out labels.csv"
        })
public final class PredictCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ID", description = "The job's id; with --resume, the request's.")
    private String id = "";

    @Option(
            names = "--data",
            paramLabel = "PATH",
            description = "The raw input: a file or a folder, with or without labels.")
    private @Nullable Path data;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Write the predictions into this CSV file; with --files, this folder.")
    private @Nullable Path out;

    @Option(names = "--files", description = "Have the model's own predict() make a file of each input.")
    private boolean files;

    @Option(
            names = "--part-rows",
            paramLabel = "N",
            description = "The rows in one host's task (default: by their size).")
    private @Nullable Integer partRows;

    @Option(
            names = "--print-input",
            description =
                    "Pack the input, and print what 'temporal workflow start --type InferenceJob --task-queue assay' takes.")
    private boolean printInput;

    @Option(names = "--resume", description = "Wait for a request that was started earlier, and write its output.")
    private boolean resume;

    @Option(
            names = "--share-model",
            description = "Let any host have the model of a federated job, which so far only its sites have seen.")
    private boolean shareModel;

    @Mixin
    private RequestOptions options = new RequestOptions();

    @Mixin
    private Output output = new Output();

    private int notesShown;

    @Override
    public Integer call() throws IOException {
        requireSense();
        try (CommandConnection access = CommandConnection.existing()) {
            String request = id;
            if (data != null) {
                JsonNode input = options.input(pack(access, data));
                if (printInput) {
                    Console.print(Json.pretty(input));
                    return 0;
                }
                access.needHosts();
                request = Requests.start(access.client(), id, input);
                Console.say("Started request " + Text.harmless(request) + ".");
            }
            return deliver(access, follow(access, request));
        }
    }

    private RequestStatus follow(CommandConnection access, String request) {
        String resuming = "assay predict " + Shell.word(request) + " --resume --out " + Shell.word(String.valueOf(out));
        return access.keepingOnInterrupt(
                "The request goes on. To wait for its output: " + resuming,
                () -> Requests.awaitEnd(access.client(), request, this::showProgress));
    }

    private void requireSense() {
        if (resume == (data != null) || (resume && printInput)) {
            throw ClientException.badInput(
                    resume
                            ? "--resume takes a request's id and --out, and no input."
                            : "--data is missing. Name the input to predict on.");
        }
        if (out == null && !printInput) {
            throw ClientException.badInput("--out is missing. Name the file for the predictions.");
        }
        if (partRows != null && partRows < 1) {
            throw ClientException.badInput("--part-rows takes a whole number above 0.");
        }
        if (out != null && data != null && !printInput) {
            if (out.toAbsolutePath().normalize().equals(data.toAbsolutePath().normalize())) {
                throw ClientException.badInput("--out would overwrite the input. Name another place.");
            }
            new PredictionFiles(out).requireWritable(files);
        }
    }

    private Sealed pack(CommandConnection access, Path input) {
        JobEntry job = JobHandle.find(access, id).entry();
        if (job.ending() == null && !new JobHandle(access, job).status().state().ended()) {
            throw ClientException.badInput(
                    "job " + Text.harmless(id) + " has not ended. 'assay result " + Shell.word(id) + "' waits for it.");
        }
        ArchivedJob ended = Jobs.awaitEnd(access.jobs(), job);
        if (ended.result().federation() != null && !shareModel) {
            throw ClientException.badInput("only the sites of job " + Text.harmless(id)
                    + " have seen its model, and a prediction gives it to any host. Add --share-model to allow that.");
        }
        RequestPacker.Trained model = Requests.model(access.jobs(), ended);
        try {
            return RequestPacker.pack(
                    access.vault(),
                    model,
                    new RequestPacker.Input(input, options.spec().reading(), files, partRows));
        } catch (InvalidDataException e) {
            throw ClientException.badInput(DataOptions.withFlags(String.valueOf(e.getMessage())));
        }
    }

    private void showProgress(RequestStatus status) {
        for (JobStatus.Note note : status.notes()) {
            if (note.number() > notesShown) {
                notesShown = note.number();
                Console.say(note.text());
            }
        }
        Console.flash(
                status.state() == RequestStatus.State.AWAITING_HOSTS
                        ? "Waiting for hosts ..."
                        : status.filledParts() + " of " + status.parts() + " parts are filled");
    }

    private int deliver(CommandConnection access, RequestStatus result) throws IOException {
        showProgress(result);
        if (result.output() != null) {
            new PredictionFiles(requireNonNull(out)).write(access.vault(), result.output());
        }
        output.show(result, () -> summarise(result));
        if (result.output() != null) {
            return 0;
        }
        Console.say("assay: request " + Text.harmless(result.id())
                + switch (result.state()) {
                    case EXPIRED ->
                        " expired: " + result.error()
                                + ". 'assay hosts' shows which are free, and --expires waits longer.";
                    case CANCELLED -> " was cancelled.";
                    default -> " failed: " + Text.passage(result.error());
                });
        return ClientException.FAILED;
    }

    private void summarise(RequestStatus result) {
        if (result.output() != null) {
            Console.print("Wrote predictions for " + result.rows() + " rows to " + Text.harmless(String.valueOf(out)));
            Console.print("Parts: " + result.parts() + ", of which the coordinator computed " + result.refereedParts()
                    + ". Matching hosts: " + result.hosts());
        }
        if (result.accuracy() != null) {
            Console.print(String.format(Locale.ROOT, "Accuracy: %.2f%%", 100 * result.accuracy()));
        }
        result.convictions().forEach(liar -> Console.print("Convicted " + liar.host() + ": " + liar.reason()));
        if (result.ledger().deposited() > 0) {
            Console.print("Paid " + result.ledger().paid() + ", refunded "
                    + result.ledger().refunded());
        }
        if (result.cid() != null) {
            Console.print("CID: " + result.cid());
        }
    }
}
