package dev.assay.dataset.rows;

import com.google.common.collect.Iterables;
import dev.assay.dataset.files.TextFile;
import java.util.List;

/** What people mistake for a table or for plain text, by how it starts when read as Latin-1. */
public record OtherFormat(String start, String name, String wayOut) {
    private static final List<OtherFormat> BINARY = List.of(
            new OtherFormat("PK\\x03\\x04", "a zip archive or a workbook", "Unpack it, or save the sheet as CSV."),
            new OtherFormat("\\xd0\\xcf\\x11\\xe0", "an Excel workbook", "Save the sheet as CSV."),
            new OtherFormat(
                    "\\x80[\\x02-\\x05]",
                    "a pickle, which could run code",
                    "Save the data as CSV or with numpy.savez."),
            new OtherFormat(
                    "PAR1\\x15", "Parquet", "Save the table as CSV. To train on records, end its name in .parquet."),
            new OtherFormat("%PDF-", "PDF", "Save its text or its table as a plain file."),
            new OtherFormat("version https://git-lfs", "a Git LFS pointer", "Fetch the data with git lfs pull."));

    /** Returns the source as text, unless it is one of the usual mistakes or of these others. */
    public static TextFile text(Source source, String expected, OtherFormat... others) {
        if (source.head().isEmpty()) {
            throw source.refuse("the file is empty", "Export or download it again.");
        }
        for (OtherFormat other : Iterables.concat(BINARY, List.of(others))) {
            if (source.startsWith(other.start)) {
                throw source.refuse("this is " + other.name + ", not " + expected, other.wayOut);
            }
        }
        TextFile text = TextFile.of(source.path(), source.options().charset());
        long controls = source.head()
                .chars()
                .filter(unit -> unit < ' ' && !Character.isWhitespace(unit))
                .count();
        // UTF-16 and UTF-32 are full of zero bytes.
        if (controls * 32 > source.head().length()
                && source.options().charset() == null
                && text.charset().encode("a").limit() == 1) {
            throw source.refuse("the format is unknown: it is not text", Source.SUPPORTED);
        }
        return text;
    }
}
