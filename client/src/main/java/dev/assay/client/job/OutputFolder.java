package dev.assay.client.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.audit.Bundle;
import dev.assay.audit.BundleFile;
import dev.assay.audit.report.Report;
import dev.assay.audit.text.ClassNames;
import dev.assay.audit.text.FileErrors;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.packing.ModelInputs;
import dev.assay.crypto.AtomicFile;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schema;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.history.v1.History;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The files that an ended job leaves for its owner. */
public record OutputFolder(Path path) {

    /** Fails now, and not after the training, if the folder cannot take files. */
    public void requireWritable() {
        requireWritable("--out", path, "Name a folder.");
    }

    static void requireWritable(String option, Path folder, String advice) {
        try {
            Files.delete(Files.createTempFile(
                    Files.isDirectory(folder) ? folder : Files.createDirectories(folder), ".assay", ".tmp"));
        } catch (IOException e) {
            throw ClientException.badInput(option + " cannot be written to: " + FileErrors.describe(e) + ". " + advice);
        }
    }

    /** Returns the names of the files, of which a job without a model leaves fewer. */
    public List<String> write(Connection cluster, ArchivedJob job) throws IOException {
        Files.createDirectories(path);
        JobStatus result = job.result();
        List<String> names = new ArrayList<>();
        JobStatus.Stored model = result.state().hasModel() ? result.stored() : null;
        if (model != null) {
            Schema schema = Manifest.open(cluster.vault(), model.dataset()).schema();
            names.add(put(ModelInputs.MODEL_FILE, cluster.vault().open(model.weights(), Purpose.WEIGHTS)));
            names.add(put(ModelInputs.FILE, json(ModelInputs.of(schema))));
        } else if (Files.exists(path.resolve(ModelInputs.MODEL_FILE))) {
            Console.say("This job has no model. The " + ModelInputs.MODEL_FILE
                    + " in that folder is an earlier job's, and was left as it is.");
        }
        names.add(put("result.json", json(result)));
        List<History> histories = cluster.jobs().histories(job);
        // The two take about as long, and by now the hosts have left the cores idle.
        CompletableFuture<Report> report = CompletableFuture.supplyAsync(
                () -> Report.of(result, histories, ClassNames.of(result, cluster.vault())));
        Bundle bundle = new Verifying(cluster, result).bundle(histories);
        names.add(put("audit.zip", BundleFile.write(bundle, cluster.owner())));
        names.addAll(write(report.join()));
        return names;
    }

    public List<String> write(Report report) throws IOException {
        return List.of(
                put("report.html", report.html().getBytes(UTF_8)),
                put("rounds.csv", report.roundsCsv().getBytes(UTF_8)));
    }

    private String put(String name, byte[] bytes) throws IOException {
        AtomicFile.write(path.resolve(name), bytes);
        return name;
    }

    private static byte[] json(Object document) {
        return (Json.pretty(document) + "\n").getBytes(UTF_8);
    }
}
