package dev.assay.dataset.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Comparator.comparing;

import com.google.common.base.Suppliers;
import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.FileContent;
import dev.assay.dataset.files.Place;
import dev.assay.workflow.spec.ReadingOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file or folder that a user named, and how it is to be read.
 *
 * @param label the job's {@code data.label}
 * @param model the kind of model that is to predict on it, or null if it is to be trained on
 * @param head a file's first bytes, decompressed, as Latin-1
 * @param files those directly in a folder, by name
 * @param tree a folder's files at any depth, by their names
 */
public record Source(
        Path path,
        @Nullable String label,
        ReadingOptions options,
        Encoding.@Nullable Kind model,
        String head,
        List<Path> files,
        Supplier<List<Entry>> tree) {
    public static final String SUPPORTED =
            "Set data.path to a CSV, TSV, JSONL, Parquet, text or NumPy file, or to a folder of records, images, NumPy files or IDX files.";
    private static final int HEAD_BYTES = 512;

    /** A file, with the names that lead to it from the folder. */
    public record Entry(Path file, List<String> names) {
        public String path() {
            return String.join("/", names);
        }
    }

    public static Source of(Path path, @Nullable String label, ReadingOptions options, Encoding.@Nullable Kind model) {
        if (Files.isDirectory(path)) {
            return new Source(path, label, options, model, "", list(path), Suppliers.memoize(() -> walk(path)));
        }
        if (!Files.isRegularFile(path)) {
            String wayOut = model == null
                    ? SUPPORTED
                    : "Name a table, a text, an image, an IDX or NumPy file, or a folder of them.";
            throw Files.exists(path)
                    ? Place.of(path).refuse("this is not a regular file or a folder", wayOut)
                    : Place.of(path).refuse(Fault.NO_SUCH_FILE, wayOut);
        }
        try (FileContent content = new FileContent(path)) {
            String head = new String(content.readNBytes(HEAD_BYTES), ISO_8859_1);
            return new Source(path, label, options, model, head, List.of(), List::of);
        }
    }

    public static String lowerCaseName(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    }

    public static List<Path> list(Path folder) {
        return regularFiles(folder, 1).stream()
                .sorted(comparing(Source::lowerCaseName))
                .toList();
    }

    /** One of a folder's files, to be read in the same way. */
    public Source part(Path file) {
        return file.equals(path) ? this : of(file, label, options, model);
    }

    public Place place() {
        return Place.of(path);
    }

    public InvalidDataException refuse(String cause, String wayOut) {
        return place().refuse(cause, wayOut);
    }

    /** Whether the job or the model says that it holds records, whatever else it looks like. */
    public boolean asksForRecords() {
        return model == null ? options.format() == ReadingOptions.Format.RECORDS : model == Encoding.Kind.RECORDS;
    }

    public boolean isFolder() {
        return Files.isDirectory(path);
    }

    public boolean startsWith(String regex) {
        return Pattern.compile(regex).matcher(head).lookingAt();
    }

    /** A URI gives the names as UTF-8 in any locale. */
    private static List<Entry> walk(Path folder) {
        int start = folder.toUri().getPath().length();
        return regularFiles(folder, Integer.MAX_VALUE).stream()
                .map(file -> new Entry(
                        file, List.of(file.toUri().getPath().substring(start).split("/", -1))))
                .sorted(comparing(Entry::path))
                .toList();
    }

    private static List<Path> regularFiles(Path folder, int depth) {
        try (Stream<Path> paths = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(Files::isRegularFile).toList();
        } catch (IOException | UncheckedIOException e) {
            throw Place.of(folder).unreadable(e.getCause() instanceof IOException cause ? cause : e);
        }
    }
}
