package dev.assay.dataset.reading;

import dev.assay.dataset.ModelInputs;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's rows lie, whatever its {@code data} section says.
 *
 * @param kept an earlier model's encoding, in place of one that is fitted to these rows
 */
public record DataSources(
        Path rows,
        @Nullable Path validation,
        @Nullable Path test,
        @Nullable ModelInputs kept) {
    public DataSources(Path rows) {
        this(rows, null, null, null);
    }

    public DataSources keeping(@Nullable ModelInputs encoding) {
        return new DataSources(rows, validation, test, encoding);
    }

    public List<Path> paths() {
        return Stream.of(rows, validation, test).filter(Objects::nonNull).toList();
    }
}
