package dev.assay.dataset.reading;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file that is known to hold text, and its character set. */
record TextFile(Path path, Charset charset, boolean guessed) {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final int HEAD_BYTES = 512;

    /** What people mistake for text, by how it starts when read as Latin-1. */
    private static final List<OtherFormat> NOT_TEXT = List.of(
            new OtherFormat("PK\\x03\\x04", "a zip archive or a workbook", "Unpack it, or save the sheet as CSV."),
            new OtherFormat("\\xd0\\xcf\\x11\\xe0", "an Excel workbook", "Save the sheet as CSV."),
            new OtherFormat(
                    "\\x00\\x00[\\x08-\\x0e][\\x01-\\x04]",
                    "one IDX file",
                    "Set data.path to the folder that holds the images and the labels."),
            new OtherFormat(
                    "\\x89PNG|\\xff\\xd8\\xff",
                    "one image",
                    "Set data.path to a folder that has a folder of images for each class."),
            new OtherFormat(
                    "\\x80[\\x02-\\x05]",
                    "a pickle, which could run code",
                    "Save the data as CSV or with numpy.savez."),
            new OtherFormat("PAR1\\x15", "Parquet", "Save the table as CSV."),
            new OtherFormat("%PDF-", "PDF", "Save its text or its table as a plain file."),
            new OtherFormat("version https://git-lfs", "a Git LFS pointer", "Fetch the data with git lfs pull."));

    private static final List<OtherFormat> NOT_TABLES = List.of(
            new OtherFormat("(?i)\\s*<(!doctype|html|\\?xml)", "HTML or XML", "Download the raw CSV file."),
            new OtherFormat("\\s*(\\[\\s*)?\\{\\s*\"", "JSON", "Save the table as CSV."));

    private record OtherFormat(String start, String name, String wayOut) {}

    /** The character set is detected unless one is named. */
    static TextFile table(Path path, @Nullable String charset) {
        return detect(
                path,
                charset,
                Stream.concat(NOT_TEXT.stream(), NOT_TABLES.stream()).toList(),
                "a CSV table");
    }

    static TextFile prose(Path path, @Nullable String charset) {
        return detect(path, charset, NOT_TEXT, "plain text");
    }

    private static TextFile detect(Path path, @Nullable String named, List<OtherFormat> others, String expected) {
        String head = head(path);
        if (head.isEmpty()) {
            throw Place.of(path).refuse("the file is empty", "Export or download it again.");
        }
        for (OtherFormat format : others) {
            if (Pattern.compile(format.start()).matcher(head).lookingAt()) {
                throw Place.of(path).refuse("this is " + format.name() + ", not " + expected, format.wayOut());
            }
        }
        if (named == null) {
            Charset charset = charset(path, head);
            return new TextFile(path, charset, charset.equals(WINDOWS_1252));
        }
        try {
            return new TextFile(path, Charset.forName(named), false);
        } catch (IllegalArgumentException e) {
            throw Place.of(path)
                    .refuse(
                            "there is no character set " + Excerpt.of(named),
                            "Set data.charset to a name such as UTF-8, windows-1250 or Shift_JIS.",
                            e);
        }
    }

    /** Bytes that are not of the character set become U+FFFD, which is refused where its line and column are known. */
    Reader open() {
        return new InputStreamReader(FileContent.open(path), charset);
    }

    Optional<String> note() {
        return guessed
                ? Optional.of(
                        "The file is not UTF-8, and was read as Windows-1252. If names look wrong, set data.charset.")
                : Optional.empty();
    }

    private static Charset charset(Path path, String head) {
        if (head.startsWith("\u00ff\u00fe\0\0") || head.startsWith("\0\0\u00fe\u00ff")) {
            return Charset.forName("UTF-32");
        }
        if (head.startsWith("\u00ff\u00fe") || head.startsWith("\u00fe\u00ff")) {
            return StandardCharsets.UTF_16;
        }
        // Digits and separators are ASCII, so in UTF-16 most high bytes are zero.
        if (mostlyZero(head, 0) != mostlyZero(head, 1)) {
            return mostlyZero(head, 0) ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
        }
        if (head.chars()
                                .filter(value -> value < ' ' && !Character.isWhitespace(value))
                                .count()
                        * 32
                > head.length()) {
            throw Place.of(path).refuse("the format is unknown: it is not text", Source.SUPPORTED);
        }
        return head.startsWith("\u00ef\u00bb\u00bf") || isUtf8(path) ? StandardCharsets.UTF_8 : WINDOWS_1252;
    }

    private static boolean mostlyZero(String head, int parity) {
        long zeros = IntStream.range(0, head.length())
                .filter(i -> i % 2 == parity && head.charAt(i) == 0)
                .count();
        return zeros * 4 > head.length();
    }

    /** Reads the whole file, since its only accent may be in the last row. */
    private static boolean isUtf8(Path path) {
        try (Reader reader = new InputStreamReader(FileContent.open(path), StandardCharsets.UTF_8.newDecoder())) {
            reader.transferTo(Writer.nullWriter());
            return true;
        } catch (CharacterCodingException e) {
            return false;
        } catch (IOException e) {
            throw FileContent.unreadable(path, e);
        }
    }

    /** A file's first bytes, decompressed, as Latin-1. */
    static String head(Path path) {
        try (FileContent content = FileContent.open(path)) {
            byte[] head = new byte[HEAD_BYTES];
            return new String(head, 0, content.fill(head, HEAD_BYTES), StandardCharsets.ISO_8859_1);
        }
    }
}
