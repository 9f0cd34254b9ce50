package dev.assay.dataset.reading;

import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.Format;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which format a path holds. */
final class Formats {
    private static final Pattern TABLE_NAME = Pattern.compile("(?is).*\\.[ct]sv(\\.gz)?");
    private static final Pattern TEXT_NAME = Pattern.compile("(?is).*\\.(txt|text|md)(\\.gz)?");
    private static final Pattern WHOLE_DATASET_NAME = Pattern.compile("(?is)[^.].*\\.([ct]sv(\\.gz)?|npz)");

    private Formats() {}

    static Source ofFile(Path file, DataSpec data) {
        String head = TextFile.head(file);
        if (head.startsWith(ArrayHeader.MAGIC)) {
            requireNoLabelsBeside(file, data);
            return new NumpySource(file, List.of(ArrayFile.of(file)));
        }
        // A file with no name for its format, and no arrays in it, is refused below as the archive that it is.
        List<ArrayFile> arrays = head.startsWith("PK\3\4") && (name(file).endsWith(".npz") || head.contains(".npy"))
                ? ArrayFile.inArchive(file)
                : List.of();
        if (!arrays.isEmpty()) {
            return new NumpySource(file, arrays);
        }
        return isProse(file, data) ? new TextSource(file) : new TableSource(file);
    }

    static Source ofFolder(Path folder) {
        if (!Files.isDirectory(folder)) {
            String cause =
                    Files.exists(folder) ? "this is not a regular file or a folder" : "there is no such file or folder";
            throw Place.of(folder).refuse(cause, Source.SUPPORTED);
        }
        List<Path> files = list(folder);
        Optional<IdxSource> idx = IdxFolder.find(folder, files);
        if (idx.isPresent()) {
            return idx.get();
        }
        List<ArrayFile> arrays = ArrayFile.among(files);
        Optional<ImageSource> images =
                arrays.stream().anyMatch(ArraySplits::namesInputs) ? Optional.empty() : ImageFolder.find(folder);
        if (images.isPresent()) {
            return images.get();
        }
        if (!arrays.isEmpty()) {
            return new NumpySource(folder, arrays);
        }
        throw Place.of(folder)
                .refuse(
                        "the folder has no folders of PNG or JPEG images, no .npy files, and no IDX files with names like train-images-idx3-ubyte.gz",
                        files.stream()
                                .filter(file ->
                                        WHOLE_DATASET_NAME.matcher(name(file)).matches())
                                .findFirst()
                                .map(file -> "For a table or an archive, set data.path to the file itself, such as "
                                        + Excerpt.of(file) + ".")
                                .orElse(Source.SUPPORTED));
    }

    /** Otherwise the last column of X.npy would pass for the labels that lie in y.npy. */
    private static void requireNoLabelsBeside(Path file, DataSpec data) {
        Path folder = file.toAbsolutePath().getParent();
        if (folder != null
                && data.label() == null
                && data.reading().tokens() == null
                && ArraySplits.namesInputs(ArrayFile.of(file))
                && ArrayFile.among(list(folder)).stream().anyMatch(ArraySplits::namesLabels)) {
            throw Place.of(file)
                    .refuse(
                            "its labels seem to lie in a file beside it",
                            "Set data.path to their folder, or set data.label to the number of the column that holds them.");
        }
    }

    /** Spreadsheets save tables as .txt too, so that name alone does not decide. */
    private static boolean isProse(Path file, DataSpec data) {
        ReadingOptions options = data.reading();
        if (options.format() != null) {
            return options.format() == Format.TEXT;
        }
        if (data.label() != null
                || options.separator() != null
                || options.header() != null
                || TABLE_NAME.matcher(name(file)).matches()) {
            return false;
        }
        return options.context() != null
                || (TEXT_NAME.matcher(name(file)).matches()
                        && !Layout.looksTabular(TextFile.prose(file, options.charset())));
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(Files::isRegularFile)
                    .sorted(Comparator.comparing(Formats::name))
                    .toList();
        } catch (IOException e) {
            throw FileContent.unreadable(folder, e);
        } catch (UncheckedIOException e) {
            throw FileContent.unreadable(folder, new IOException(e.getMessage(), e));
        }
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    }
}
