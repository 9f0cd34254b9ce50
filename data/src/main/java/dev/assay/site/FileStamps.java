package dev.assay.site;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** The names, sizes and times of a dataset's files, which show a change without their being read. */
record FileStamps(int files, long sum) {
    /** Of files that are gone or cannot be listed. */
    static final FileStamps NONE = new FileStamps(0, 0);

    static FileStamps of(Path dataset) {
        try (Stream<Path> paths = Files.walk(dataset, FileVisitOption.FOLLOW_LINKS)) {
            int files = 0;
            long sum = 0;
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files++;
                sum += Objects.hash(file, Files.size(file), Files.getLastModifiedTime(file));
            }
            return new FileStamps(files, sum);
        } catch (IOException | UncheckedIOException e) {
            return NONE;
        }
    }
}
