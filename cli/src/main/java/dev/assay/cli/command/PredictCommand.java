package dev.assay.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.activities.registry.EndedRequest;
import dev.assay.audit.text.Shell;
import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.option.Output;
import dev.assay.cli.option.ReadingFlags;
import dev.assay.cli.option.RequestOptions;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.job.BundleTarget;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.PredictionFiles;
import dev.assay.client.job.RequestHandle;
import dev.assay.client.job.Requests;
import dev.assay.compute.prediction.RequestPacker;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.reading.InputFindings;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
            "assay predict digits-1 --data new.csv --agree 3 --reward 50 --out labels.csv --bundle audit.zip"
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

    @Option(
            names = "--bundle",
            paramLabel = "FILE.zip",
            description = "Write the evidence, which 'assay audit' checks.")
    private @Nullable Path bundle;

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

    @Option(
            names = "--allow-unknown",
            description = "Go on though a column holds only categories that training never saw.")
    private boolean allowUnknown;

    @Mixin
    private ReadingFlags reading = new ReadingFlags();

    @Mixin
    private RequestOptions options = new RequestOptions();

    @Mixin
    private Output output = new Output();

    private int notesShown;

    @Override
    public Integer call() throws IOException {
        requireSense();
        try (CommandConnection cluster = CommandConnection.existing()) {
            if (data == null) {
                return deliver(cluster, follow(cluster, RequestHandle.find(cluster, id)));
            }
            JsonNode input = options.input(pack(cluster, data));
            if (printInput) {
                Output.print(Json.pretty(input));
                return 0;
            }
            cluster.needHosts();
            RequestHandle request = new RequestHandle(cluster, Requests.start(cluster.client(), id, input));
            Console.say("Started request " + Text.harmless(request.id()) + ".");
            return deliver(cluster, follow(cluster, request));
        }
    }

    private EndedRequest follow(CommandConnection cluster, RequestHandle request) {
        String resuming = "assay predict " + Shell.word(request.id()) + " --resume"
                + (out == null ? "" : " --out " + Shell.word(out.toString()))
                + (bundle == null ? "" : " --bundle " + Shell.word(bundle.toString()));
        return cluster.keepingOnInterrupt(
                "The request goes on. To wait for its output: " + resuming, () -> request.awaitEnd(this::showProgress));
    }

    private void requireSense() {
        if (resume == (data != null) || (resume && printInput)) {
            throw ClientException.badInput(
                    resume
                            ? "--resume takes a request's id with --out or --bundle, and no input."
                            : "--data is missing. Name the input to predict on.");
        }
        if (out == null && !printInput && !(resume && bundle != null)) {
            throw ClientException.badInput("--out is missing. Name the file for the predictions.");
        }
        if (partRows != null && partRows < 1) {
            throw ClientException.badInput("--part-rows takes a whole number above 0.");
        }
        if (out != null && data != null && !printInput) {
            if (isSame(out, data)) {
                throw ClientException.badInput("--out would overwrite the input. Name another place.");
            }
            new PredictionFiles(out).requireWritable(files);
        }
        if (bundle != null) {
            if (printInput) {
                throw ClientException.badInput("--print-input starts no request. Give --bundle with --resume.");
            }
            if (isSame(bundle, data) || isSame(bundle, out)) {
                throw ClientException.badInput(
                        "--bundle would overwrite the input or the predictions. Name another file.");
            }
            new BundleTarget(bundle).requireWritable();
        }
    }

    private static boolean isSame(Path one, @Nullable Path other) {
        return other != null
                && one.toAbsolutePath()
                        .normalize()
                        .equals(other.toAbsolutePath().normalize());
    }

    private Sealed pack(CommandConnection cluster, Path input) {
        JobHandle job = JobHandle.find(cluster, id);
        if (job.isRunning()) {
            throw ClientException.badInput(
                    "job " + Text.harmless(id) + " has not ended. 'assay result " + Shell.word(id) + "' waits for it.");
        }
        ArchivedJob ended = job.awaitEnd();
        if (ended.result().federation() != null && !shareModel) {
            throw ClientException.badInput("only the sites of job " + Text.harmless(id)
                    + " have seen its model, and a prediction gives it to any host. Add --share-model to allow that.");
        }
        RequestPacker.Trained model = Requests.model(cluster.jobs(), ended);
        try {
            return RequestPacker.pack(
                    cluster.vault(),
                    model,
                    new RequestPacker.Input(input, reading.spec().reading(), files, partRows),
                    findings -> review(findings, input));
        } catch (InvalidDataException e) {
            throw ClientException.badInput(ReadingFlags.withFlags(String.valueOf(e.getMessage())));
        }
    }

    private void review(InputFindings findings, Path input) {
        if (!allowUnknown) {
            findings.requireKnownColumns(
                    Place.of(input), "Spell them as in training, or add --allow-unknown to predict without them.");
        }
        findings.allNotes().forEach(note -> Console.say("note: " + ReadingFlags.withFlags(note)));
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

    private int deliver(CommandConnection cluster, EndedRequest ended) throws IOException {
        RequestStatus result = ended.result();
        showProgress(result);
        if (result.output() != null && out != null) {
            new PredictionFiles(out).write(cluster.vault(), result.output());
        }
        if (bundle != null) {
            new BundleTarget(bundle).write(cluster.owner(), ended);
            Console.say("Wrote the evidence to " + Text.harmless(bundle.toString()) + ".");
        }
        if (ended.wasRefused()) {
            throw FailureType.INVALID_JOB.failure(String.valueOf(result.error()));
        }
        output.show(result, () -> summary(result));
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

    private List<String> summary(RequestStatus result) {
        List<String> lines = new ArrayList<>();
        if (result.output() != null && out != null) {
            lines.add("Wrote predictions for " + result.rows() + " rows to " + Text.harmless(out.toString()));
        }
        if (result.output() != null) {
            lines.add("Parts: " + result.parts() + ", of which the coordinator computed " + result.refereedParts()
                    + ". Matching hosts: " + result.hosts());
        }
        if (result.accuracy() != null) {
            lines.add("Accuracy: " + StatusText.percent(result.accuracy()));
        }
        result.convictions().forEach(liar -> lines.add("Convicted " + liar.host() + ": " + liar.reason()));
        if (result.ledger().deposited() > 0) {
            lines.add("Paid " + result.ledger().paid() + ", refunded "
                    + result.ledger().refunded());
        }
        if (result.cid() != null) {
            lines.add("CID: " + result.cid());
        }
        return lines;
    }
}
