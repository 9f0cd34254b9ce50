package dev.assay.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.crypto.AtomicFile;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.workflow.message.JobKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Remembers which rows each job has surveyed, across restarts of the host. Other rows would be split anew, so that
 * trained rows were scored as held-out ones. The hashes never leave the host.
 */
record SurveyedRows(Path folder) {
    static Sha256 hash(ParsedRows rows) {
        Statement statement = Statement.of("assay/site-rows/1").hash(rows.sha256(rows.draft()));
        rows.variables().forEach(variable -> statement.text(variable.name()));
        return statement.sha256();
    }

    void remember(JobKey job, Sha256 rows) {
        try {
            AtomicFile.write(
                    Files.createDirectories(folder).resolve(job.run()),
                    rows.hex().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For a job whose survey is not remembered, the first rows count. */
    void requireSame(JobKey job, Sha256 rows) {
        try {
            if (!Files.readString(folder.resolve(job.run())).equals(rows.hex())) {
                throw new InvalidDataException(
                        "has changed since the job began. Put back the files that the job started with, or start a new job.",
                        Fault.CHANGED,
                        "");
            }
        } catch (NoSuchFileException e) {
            remember(job, rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
