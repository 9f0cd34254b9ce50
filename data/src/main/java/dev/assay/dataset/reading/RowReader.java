package dev.assay.dataset.reading;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a text file that has the given separator. */
final class RowReader implements AutoCloseable {
    private static final char BYTE_ORDER_MARK = '\ufeff';

    private final Path path;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private long line = 1;
    private long rowCharacters;
    private long rowsRead;

    RowReader(TextFile file, char separator) {
        path = file.path();
        // Empty lines are skipped here and not by the parser, so that each row knows the line on which it starts.
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get();
        try {
            parser = format.parse(new MeteredReader(file.open()));
        } catch (IOException e) {
            throw FileContent.unreadable(path, e);
        }
        records = parser.iterator();
    }

    /** The next row that is not blank, or null at the end. */
    @Nullable
    Row next() {
        while (true) {
            line = parser.getCurrentLineNumber() + 1;
            rowCharacters = 0;
            if (!hasRecord()) {
                return null;
            }
            Row row = new Row(line, records.next().stream().map(Names::unpad).toList());
            if (row.width() > 0) {
                rowsRead++;
                return row;
            }
        }
    }

    /** The row on a line that an earlier reading found one on. */
    Row skipTo(long wanted) {
        for (Row row = next(); row != null; row = next()) {
            if (row.line() == wanted) {
                return row;
            }
        }
        throw Place.of(path).changed();
    }

    long rowsRead() {
        return rowsRead;
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw FileContent.unreadable(path, e);
        }
    }

    private boolean hasRecord() {
        try {
            return records.hasNext();
        } catch (UncheckedIOException e) {
            // The file's own failures arrive as refusals, which leaves the parser's complaints about quotes.
            throw Place.of(path)
                    .line(line)
                    .refuse(
                            "a quote is not closed, or text follows its closing quote",
                            "Put quotes around the whole cell, and double each quote inside it.",
                            e);
        }
    }

    /** Stops a row that never ends before the parser has it in memory, and hides the byte order mark from it. */
    private final class MeteredReader extends Reader {
        private final Reader text;
        private boolean started;

        MeteredReader(Reader text) {
            this.text = text;
        }

        @Override
        public int read(char[] target, int offset, int length) throws IOException {
            if (rowCharacters > Limits.ROW_CHARACTERS) {
                throw Place.of(path)
                        .line(line)
                        .refuse(
                                "the row is longer than the limit of " + Limits.ROW_CHARACTERS + " characters",
                                "Look for a quote that is not closed, or use fewer columns.");
            }
            int count = text.read(target, offset, length);
            if (!started && count > 0 && target[offset] == BYTE_ORDER_MARK) {
                target[offset] = ' ';
            }
            started = true;
            rowCharacters += count;
            return count;
        }

        @Override
        public void close() throws IOException {
            text.close();
        }
    }
}
