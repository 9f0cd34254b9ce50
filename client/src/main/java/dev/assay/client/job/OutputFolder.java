package dev.assay.client.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.audit.Bundle;
import dev.assay.audit.BundleFile;
import dev.assay.audit.RunHistory;
import dev.assay.audit.report.Report;
import dev.assay.audit.report.SweepReport;
import dev.assay.audit.text.ClassNames;
import dev.assay.audit.text.FileErrors;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.EngineSetup;
import dev.assay.compute.model.ModelFolders;
import dev.assay.crypto.AtomicFile;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.ModelInputs;
import dev.assay.dataset.Schema;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.Numerics;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.sweep.SweepResult;
import io.temporal.api.history.v1.History;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        List<History> histories = cluster.jobs().histories(job);
        List<String> names = new ArrayList<>();
        EarlierModel earlier = new EarlierModel(path);
        List<String> stale = new ArrayList<>(earlier.files());
        if (result.state().hasModel() && result.stored() != null) {
            names.addAll(writeModel(cluster.vault(), histories, result));
        }
        stale.removeAll(names);
        earlier.setAside(stale);
        names.add(put("result.json", json(result)));

        // The two take about as long, and by now the hosts have left the cores idle.
        CompletableFuture<Report> report = CompletableFuture.supplyAsync(
                () -> Report.of(result, histories, ClassNames.of(result, cluster.vault())));
        Bundle bundle = new Verifying(cluster, result).bundle(histories);
        names.add(put("audit.zip", BundleFile.write(bundle, cluster.owner())));
        names.addAll(write(report.join()));
        return names;
    }

    /** A sweep's result and report, and in {@code best} the files of its best job. */
    public List<String> write(Connection cluster, SweepResult result) throws IOException {
        Files.createDirectories(path);
        List<String> names = new ArrayList<>(List.of(put("sweep.json", json(result))));
        names.addAll(write(SweepReport.of(result)));
        for (JobStatus job : result.jobs()) {
            if (job.id().equals(result.sweep().best())) {
                new OutputFolder(path.resolve("best"))
                        .write(
                                cluster,
                                JobHandle.find(cluster, job.key().address()).awaitEnd())
                        .forEach(name -> names.add("best/" + name));
            }
        }
        return names;
    }

    public List<String> write(Report report) throws IOException {
        return List.of(
                put("report.html", report.html().getBytes(UTF_8)),
                put("rounds.csv", report.roundsCsv().getBytes(UTF_8)));
    }

    /** Only the model of a job that has one, and what it takes to load it. */
    public List<String> writeModel(Vault vault, List<History> histories, JobStatus result) throws IOException {
        JobSpec job = RunHistory.job(RunHistory.all(histories.subList(0, 1)));
        JobStatus.Stored model = requireNonNull(result.stored());
        Manifest data = Manifest.open(vault, model.dataset());
        Optional<FileExecutor.SavedModel> saved = saved(vault, job, data.schema());
        String weightsFile = saved.map(FileExecutor.SavedModel::weightsFile).orElse(ModelInputs.MODEL_FILE);
        List<String> names = new ArrayList<>();
        AtomicFile.write(path.resolve(weightsFile), vault.read(model.weights(), Purpose.WEIGHTS));
        names.add(weightsFile);
        names.add(put(ModelInputs.FILE, json(ModelInputs.of(data.schema()))));
        if (saved.isPresent()) {
            for (Map.Entry<String, byte[]> file : saved.get().beside().entrySet()) {
                names.add(put(file.getKey(), file.getValue()));
            }
            new EarlierModel(path).setAside(saved.get().misleading());
            Path card = path.resolve(ModelCard.FILE);
            boolean isAnothers = Files.exists(card) && !ModelCard.isAt(card);
            names.add(put(
                    isAnothers ? ModelCard.OTHER_FILE : ModelCard.FILE,
                    ModelCard.of(saved.get().card(), job, result, data).getBytes(UTF_8)));
        }
        return names;
    }

    private static Optional<FileExecutor.SavedModel> saved(Vault vault, JobSpec job, Schema schema) {
        if (PackedFolder.in(job.model()).isEmpty()) {
            return Optional.empty();
        }
        return EngineSetup.installed(Numerics.DEFAULT).executor(job.executor()) instanceof FileExecutor executor
                ? executor.save(
                        PackedFolder.without(job.model()),
                        schema.classes(),
                        () -> ModelFolders.ofOwner(vault).of(job.model()))
                : Optional.empty();
    }

    private String put(String name, byte[] bytes) throws IOException {
        AtomicFile.write(path.resolve(name), bytes);
        return name;
    }

    private static byte[] json(Object document) {
        return (Json.pretty(document) + "\n").getBytes(UTF_8);
    }
}
