package dev.assay.client.job;

import static java.util.Objects.requireNonNull;

import dev.assay.client.console.ClientException;
import dev.assay.crypto.AtomicFile;
import dev.assay.store.Vault;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Where a request's output goes: a table into a file, or the files that a model made into a folder. */
public record PredictionFiles(Path path) {
    /** Fails now, and not after hosts have been paid, if the place cannot take the output. */
    public void requireWritable(boolean files) {
        if (!files && Files.isDirectory(path)) {
            throw ClientException.badInput(
                    "--out: " + Text.harmless(path.toString()) + " is a folder. Name a file, such as predictions.csv.");
        }
        Path folder = files ? path : requireNonNull(path.toAbsolutePath().getParent());
        OutputFolder.requireWritable("--out", folder, files ? "Name another folder." : "Name another file.");
    }

    public void write(Vault vault, RequestStatus.Output output) throws IOException {
        requireWritable(output.files());
        byte[] bytes = vault.open(output.sealed(), PartResult.PURPOSE);
        if (!output.files()) {
            AtomicFile.write(path.toAbsolutePath(), bytes);
            return;
        }
        try (ZipInputStream archive = new ZipInputStream(new ByteArrayInputStream(bytes))) {
            for (ZipEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
                AtomicFile.write(path.resolve(Path.of(entry.getName()).getFileName()), archive.readAllBytes());
            }
        }
    }
}
