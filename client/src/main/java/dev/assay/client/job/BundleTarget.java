package dev.assay.client.job;

import static java.util.Objects.requireNonNull;

import dev.assay.activities.registry.EndedRequest;
import dev.assay.audit.Bundle;
import dev.assay.audit.BundleFile;
import dev.assay.client.console.ClientException;
import dev.assay.crypto.AtomicFile;
import dev.assay.crypto.Identity;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file that a request's evidence goes into. */
public record BundleTarget(Path path) {
    /** Fails now, and not after hosts have been paid, if the file cannot be written. */
    public void requireWritable() {
        if (Files.isDirectory(path)) {
            throw ClientException.badInput(
                    "--bundle: " + Text.harmless(path.toString()) + " is a folder. Name a file, such as audit.zip.");
        }
        OutputFolder.requireWritable(
                "--bundle", requireNonNull(path.toAbsolutePath().getParent()), "Name another file.");
    }

    public void write(Identity owner, EndedRequest request) throws IOException {
        Bundle bundle = Bundle.of(owner.publicIdentity(), request.result(), request.history());
        AtomicFile.write(path.toAbsolutePath(), BundleFile.write(bundle, owner));
    }
}
