package dev.assay.dataset.reading;

import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.Format;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Tells which format a path holds. */
final class Formats {
    private static final Pattern TABLE_NAME = Pattern.compile("(?is).*\\.[ct]sv(\\.gz)?");
    private static final Pattern TEXT_NAME = Pattern.compile("(?is).*\\.(txt|text|md)(\\.gz)?");

    private Formats() {}

    static Source ofFile(Path file, DataSpec data) {
        return isProse(file, data) ? new TextSource(file) : new TableSource(file);
    }

    static Source ofFolder(Path path) {
        if (!Files.isDirectory(path)) {
            String cause =
                    Files.exists(path) ? "this is not a regular file or a folder" : "there is no such file or folder";
            throw Place.of(path).refuse(cause, Source.SUPPORTED);
        }
        return IdxFolder.find(path);
    }

    /** Spreadsheets save tables as .txt too, so that name alone does not decide. */
    private static boolean isProse(Path file, DataSpec data) {
        ReadingOptions options = data.reading();
        String name = String.valueOf(file.getFileName());
        if (options.format() != null) {
            return options.format() == Format.TEXT;
        }
        if (data.label() != null
                || options.separator() != null
                || options.header() != null
                || TABLE_NAME.matcher(name).matches()) {
            return false;
        }
        return options.context() != null
                || (TEXT_NAME.matcher(name).matches() && !Layout.looksTabular(TextFile.prose(file, options.charset())));
    }
}
