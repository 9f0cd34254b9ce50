package dev.assay.dataset.array;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Where one array lies: in a file of its own, or in an entry of an archive.
 *
 * @param name without {@code .npy}
 * @param idxDimensions those that it must have as an IDX file, or 0 for NumPy's
 */
record ArrayFile(String name, Path file, @Nullable String entry, int idxDimensions) {
    private static final Pattern SUFFIX = Pattern.compile("(?i)\\.npy(\\.gz)?$");

    /** The arrays of one split. Without labels, they are among the inputs or there are none. */
    record Pair(ArrayFile inputs, @Nullable ArrayFile labels) {
        ArrayFile labelsOrInputs() {
            return requireNonNullElse(labels, inputs);
        }
    }

    static ArrayFile of(Path file) {
        return new ArrayFile(stem(String.valueOf(file.getFileName())), file, null, 0);
    }

    /** Those of the files that are named as NumPy arrays. */
    static List<ArrayFile> among(List<Path> files) {
        return files.stream()
                .filter(file -> hasSuffix(Source.lowerCaseName(file)))
                .map(ArrayFile::of)
                .toList();
    }

    /** The arrays in a zip archive, by name. */
    static List<ArrayFile> inArchive(Path file) {
        try (ZipFile archive = new ZipFile(file.toFile())) {
            return archive.stream()
                    .map(ZipEntry::getName)
                    .filter(ArrayFile::hasSuffix)
                    .sorted()
                    .map(entry -> new ArrayFile(stem(entry), file, entry, 0))
                    .toList();
        } catch (IOException | IllegalArgumentException e) {
            throw Place.of(file).refuse("this zip archive is truncated or corrupt", "Download or save it again.", e);
        }
    }

    static String names(List<ArrayFile> arrays) {
        return Excerpt.of(Lists.transform(arrays, ArrayFile::name));
    }

    Place place() {
        return entry == null ? Place.of(file) : new Place(Excerpt.of(file) + ", array " + Excerpt.of(name), "");
    }

    ArrayHeader header() {
        try (ArrayReader reader = new ArrayReader(this)) {
            return reader.header();
        }
    }

    private static String stem(String fileName) {
        return SUFFIX.matcher(fileName).replaceFirst("");
    }

    private static boolean hasSuffix(String fileName) {
        return !fileName.startsWith(".") && SUFFIX.matcher(fileName).find();
    }
}
